"""The Z80 in the CPC: its timing, its interrupts, the bus, and the video that runs behind it."""

import random

import numpy as np
import pytest

from beamcore import snapshots
from beamcore.errors import InputError
from cpcsim import Machine, z80_state
from cpcsim.assembler import assemble_text
from cpcsim.cpu import Z80, Stop
from cpcsim.firmware.keyboard import Keyboard
from cpcsim.hardware import FRAME_CYCLES, GATE_ARRAY, LINE_CYCLES, OUT, RAM
from cpcsim.video.state import SAVED_WITH_Z80
from tests.cpc.random_code import busy_machine, noise_machine

START = 0x8000
PERIOD = 52 * LINE_CYCLES
FIRST_INTERRUPT = 33 * LINE_CYCLES + 60  # as the 34th horizontal sync ends


def loaded(source):
    """A machine with a trap after the code."""
    machine = Machine()
    assembly = assemble_text(f"org {START}\n{source}\nfinish:")
    for address, data in assembly.segments:
        machine.load(address, data)
    cpu = Z80(machine)
    cpu.pc, cpu.traps[assembly.labels["FINISH"]] = START, 1
    return machine, cpu


def finished(source):
    machine, cpu = loaded(source)
    assert cpu.run(10 * FRAME_CYCLES) == Stop.TRAP
    return machine, cpu


# The CPC's well-known table. All flags are clear, and B and BC run out only after many repeats.
MICROSECONDS = {
    1: "nop|ld a,b|exx|ex de,hl|jp (hl)|daa|ei",
    2: "ld a,(hl)|inc hl|add a,1|ld sp,hl|jr z,$|ret z|rlc b|neg|ld a,ixh|jp (ix)",
    3: "ld (hl),1|inc (hl)|add hl,de|jr $|jp z,0|ret|pop bc|call z,0|out (1),a|in a,(1)"
    "|bit 0,(hl)|ld a,i|inc ix",
    4: "push bc|rst 8|ret nz|djnz $|ld a,(0)|out (c),c|in a,(c)|sbc hl,de|set 0,(hl)|cpi|reti",
    5: "call 0|ld hl,(0)|ld (0),hl|ldi|outi|ini|rld|ld a,(ix+1)|ld (ix+1),a|push ix",
    6: "ex (sp),hl|ld bc,(0)|ldir|otir|inir|ld (ix+1),2|inc (ix+1)|bit 0,(ix+1)",
    7: "ex (sp),ix|set 0,(ix+1)",
}


@pytest.mark.parametrize("time", MICROSECONDS)
def test_instruction_times(time):
    for instruction in MICROSECONDS[time].split("|"):
        machine, cpu = loaded(instruction)
        cpu.step()
        assert machine.cycle == time, instruction


@pytest.mark.parametrize(
    ("instruction", "write"),
    [
        ("out (c),a", (2, GATE_ARRAY, 0x4C, OUT)),
        ("out (0),a", (2, GATE_ARRAY, 0x4C, OUT)),
        ("inc b:outi", (5, GATE_ARRAY, 0x4C, OUT)),
        ("ld (de),a", (1, 0xC000 + 42, 0x4C, RAM)),
        ("ld (&c02a),a", (3, 0xC000 + 42, 0x4C, RAM)),
    ],
)
@pytest.mark.parametrize("delay", range(17, 22))
def test_a_write_lands_in_its_microsecond(instruction, write, delay):
    machine, cpu = loaded(f"defs {delay}\n{instruction}\njr $")
    cpu.a, cpu.bc, cpu.de, cpu.hl = 0x4C, GATE_ARRAY, 0xC000 + 42, 0x100
    machine.write(0x100, 0x4C)
    cpu.run(FRAME_CYCLES)
    expected = Machine()
    expected.schedule([(delay + write[0], *write[1:])])
    expected.step(FRAME_CYCLES)
    assert np.array_equal(machine.frame, expected.frame)


@pytest.mark.parametrize(("mode", "handler", "time"), [(0, 0x38, 5), (1, 0x38, 5), (2, 0x1234, 7)])
def test_an_interrupt_ends_halt(mode, handler, time):
    machine, cpu = loaded(f"im {mode}:ei:halt")
    machine.load(0x20FF, b"\x34\x12")
    cpu.i, cpu.traps[handler] = 0x20, 1
    assert cpu.run(FRAME_CYCLES) == Stop.TRAP
    assert (cpu.pc, cpu.pop(), machine.cycle) == (handler, START + 4, FIRST_INTERRUPT + time)
    assert (cpu.iff1, cpu.halted, cpu.halted_cycles) == (0, 0, FIRST_INTERRUPT - 4)


def test_a_late_interrupt_waits_for_the_instruction_after_ei_and_delays_the_next():
    machine, cpu = loaded("jr $")
    cpu.run(FIRST_INTERRUPT + 40 * LINE_CYCLES)
    machine.load(0x100, b"\xfb\x00\x00")
    machine.load(0x38, b"\xfb\x76")
    cpu.pc, cpu.traps[0x38] = 0x100, 1
    assert (cpu.run(FRAME_CYCLES), cpu.pop()) == (Stop.TRAP, 0x102)
    cpu.run(FRAME_CYCLES, skip_trap=True)
    assert machine.cycle == FIRST_INTERRUPT + PERIOD + 32 * LINE_CYCLES + 5


def test_the_gate_array_can_withdraw_its_interrupt():
    machine, cpu = loaded("jr $")
    cpu.run(PERIOD)
    assert cpu.interrupt_pending
    machine.out(GATE_ARRAY, 0x9D)
    assert not cpu.interrupt_pending


@pytest.mark.parametrize(
    ("configuration", "banks"), [(1, "0127"), (2, "4567"), (3, "0327"), (6, "0623")]
)
def test_banks(configuration, banks):
    machine = Machine()
    for bank in range(8):  # LD A,(HL), then the bank's number
        machine.memory[bank << 14 :][:2] = 0x7E, bank
    machine.out(GATE_ARRAY, 0xC0 + configuration)
    cpu = Z80(machine)
    for page, bank in enumerate(banks):
        cpu.pc, cpu.hl = 0, page << 14 | 1
        cpu.step()
        assert cpu.a == machine.peek(cpu.hl) == int(bank)


def test_roms_cover_reads_but_not_writes():
    machine, cpu = loaded("ld bc,&7f81:out (c),c:ld (&ffff),bc:ld hl,(&ffff):jp 5")
    machine.upper_rom[-1], machine.lower_rom[0], cpu.lower_rom_traps[5] = 0x34, 0x12, 1
    assert (cpu.run(100), cpu.pc, cpu.hl) == (Stop.TRAP, 5, 0x1234)
    assert (machine.read(0xFFFF), machine.read(0)) == (0x81, 0x7F)


def outs(*words):
    return "".join(f"ld bc,{word}:out (c),c\n" for word in words)


def test_the_keyboard_is_read_through_the_sound_chip():
    scan = outs(0xF40E, 0xF6C0, 0xF600, 0xF792, 0xF645) + "ld b,&f4:in a,(c)"
    machine, cpu = loaded(scan)
    Keyboard(machine.keys).press("space")
    cpu.run(1000)
    assert cpu.a == 0x7F


def test_sound_registers_keep_only_their_bits():
    machine, _ = finished(outs(0xF401, 0xF6C0, 0xF600, 0xF4FF, 0xF680, 0xF600))
    assert machine.psg[:3] == (0, 15, 0)


def test_the_crtc_reads_back_only_its_cursor():
    read = "ld b,&bf:in {},(c)\n".format
    _, cpu = finished(outs(0xBC0F, 0xBD55) + read("d") + outs(0xBC01) + read("e"))
    assert cpu.de == 0x5500


def test_the_disc_controller_stops_a_run_but_its_motor_does_not():
    _, cpu = loaded(outs(0xFA7E) + "inc b:in a,(c):nop")
    assert (cpu.run(100), cpu.last_pc) == (Stop.DISC, START + 6)


def test_the_profile_and_the_screen_observer():
    machine, cpu = loaded("ld b,3:again:ld (&c000),a:ld (&4000),a:ld a,9:djnz again")
    profile = machine.profile = np.zeros(len(machine.memory), np.int64)
    seen = []
    cpu.screen_observer = lambda rows, _: seen.extend(rows.tolist())
    cpu.run(100)
    assert (profile[START + 10], profile.sum()) == (4 + 4 + 3, machine.cycle)
    assert seen == [[19, 0xC000, 9, RAM]]


MACHINES = {
    "screen": lambda seed: busy_machine(seed, crtc=False),
    "crtc": lambda seed: busy_machine(seed, crtc=True),
    "noise": noise_machine,
}


def run_to(cpu, end):
    while cpu.run(end) != Stop.TIME:
        pass


@pytest.mark.parametrize("kind", MACHINES)
@pytest.mark.parametrize("seed", range(4))
def test_splitting_a_run_changes_nothing(kind, seed):
    """In runs of an instruction or two, the video never lags, so this also holds lazy to eager."""
    (whole, cpu), (split, split_cpu) = MACHINES[kind](seed), MACHINES[kind](seed)
    end, rng = 2 * FRAME_CYCLES, random.Random(seed)
    run_to(cpu, end)
    for pause in end // 2, end:
        while split.cycle < pause:
            split_cpu.run(min(split.cycle + rng.randint(1, 4), pause))
        snapshot = split.snapshot()
        split, split_cpu = MACHINES[kind](seed)
        split.restore(snapshot)
    ours, theirs = (snapshots.unpack("CPC", each.snapshot()) for each in (whole, split))
    assert [name for name in ours if not np.array_equal(ours[name], theirs[name])] == []


def test_a_snapshot_from_before_the_z80_opens_and_a_partial_one_does_not():
    machine, cpu = finished(outs(0x7FC4) + "ld (&4000),bc")
    arrays = snapshots.unpack("CPC", machine.snapshot())
    del arrays["extra_ram"]
    with pytest.raises(InputError, match="extra_ram"):
        machine.restore(snapshots.pack("CPC", arrays))
    for name in *SAVED_WITH_Z80, *(f"z80_{name}" for name in z80_state.SAVED):
        del arrays[name]
    machine.restore(snapshots.pack("CPC", arrays))
    assert (machine.ram_configuration, cpu.pc, machine.read(START)) == (0, 0, 1)
    assert not machine.memory[0x10000:].any()
