"""The firmware as machine code sees it. Expected registers are those of an emulated 6128."""

import random

import pytest

import scenarios
from beamcore.errors import InputError
from cpcsim import Machine
from cpcsim.assembler import assemble_text
from cpcsim.disc import BASIC, BINARY, Disc, DiscFile
from cpcsim.firmware import Firmware, entries, jump_block, rom
from cpcsim.firmware.registers import Registers
from cpcsim.work_clock import WorkClock
from tests.basic.running import finish, interpreter, started

RESULT = 0x9F00
SAVE = "ld (#9F00),hl:ld (#9F02),de:ld (#9F04),bc:push af:pop hl:ld (#9F06),hl:ret"


def loaded(folder, source, listing="CALL &9000"):
    run = started(folder, f"1 MEMORY &3FFF:FRAME:FRAME:FRAME\n{listing}")
    run.step()
    for address, data in assemble_text(f"org #9000\n{source}").segments:
        run.machine.load(address, data)
    return run


def word(run, address=RESULT):
    return int.from_bytes(run.machine.ram[address : address + 2], "little")


def registers_after(folder, source):
    run = finish(loaded(folder, f"{source}\n{SAVE}"))
    hl, de, bc, af = (word(run, RESULT + 2 * place) for place in range(4))
    return Registers(af, bc, de, hl)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("call #BC11", {"a": 1, "carry": 0, "zero": 1}),
        ("call #BC17", {"bc": 0x2718}),
        ("call #BBD8", {"de": 398, "hl": 1}),
        ("ld de,19:ld hl,900:call #BBCF:call #BBD5", {"de": 16, "hl": 639}),
        ("ld de,10:ld hl,20:call #BBC9:ld de,-6:ld hl,8:call #BD4F", {"de": 2, "hl": 14}),
        ("ld hl,#0502:ld de,#0A04:call #BB66:call #BB69", {"hl": 0x0502, "de": 0x0A04, "carry": 1}),
        ("ld hl,#2919:call #BB87", {"hl": 0x0119, "b": 0xFF, "carry": 0}),
        ("ld a,3:call #BBB4:ld a,6:call #BB90:call #BB93", {"a": 2}),
        ("ld a,65:call #BBA5", {"hl": 0x3A08, "carry": 0}),
        ("ld a,241:call #BBA5", {"hl": 0xA684, "carry": 1}),
        ("ld a,65:call #BB5A:ld a,8:call #BB5A:call #BB60", {"a": 65, "carry": 1}),
        ("ld hl,#C7FF:call #BC20", {"hl": 0xC000}),
        ("ld hl,#C020:call #BC29", {"hl": 0xFFD0}),
        ("ld a,#40:call #BC08:ld hl,#0101:call #BC1A", {"hl": 0x4052, "b": 2}),
        ("ld a,69:call #BB30", {"a": ord("A")}),
        ("ld a,77:call #BB0C:xor a:call #BB09", {"a": 77, "carry": 1}),
        ("ld a,1:call #BCAD", {"a": 4}),
        ("ld c,7:ld de,#40:ld hl,#ABFF:call #BCCE", {"hl": 0xA6FB, "de": 0x40}),
        ("ld a,4:call #BD5B:xor a:call #BD5B", {"a": 4}),
        ("ld c,0:call #B915", {"a": 0x80, "hl": 0x0201}),
        ("ld de,7:ld hl,#8000:call #BD10:ld de,0:call #BD0D", {"de": 7, "h": 0x80}),
        # RAM LAM reads under the ROM, and a far call passes registers both ways.
        ("ld hl,#3A08:ld (hl),9:call #B906:rst #20:push af:call #B909:pop af", {"a": 9}),
        ("ld b,4:rst #18:dw far:jr on\nfar:dw up:db 255\nup:inc b:ret\non:", {"b": 5}),
    ],
)
def test_registers(source, expected, tmp_path):
    registers = registers_after(tmp_path, source)
    assert {name: getattr(registers, name) for name in expected} == expected


def test_only_the_listed_entries_are_lacking():
    in_z80 = {entry for entry in entries.NAMES if f"CALL_{entry:04X}" in rom.build().labels}
    lacking = entries.NAMES.keys() - jump_block.ROUTINES.keys() - in_z80
    assert lacking <= {0xBBB1, 0xBC9E, 0xBCA1, 0xBCA4, *range(0xBD5E, entries.INDIRECTIONS)}


def test_any_registers_give_a_result_or_a_message():
    chance = random.Random(1)
    for _ in range(8):
        machine = Machine()
        firmware = Firmware(WorkClock(machine, instant=True))
        for address in chance.sample(sorted(jump_block.ROUTINES), len(jump_block.ROUTINES)):
            r = Registers(
                *(chance.getrandbits(16) & chance.choice((0xFFFF, 0x0F0F)) for _ in "12345")
            )
            try:
                jump_block.ROUTINES[address].action(firmware, r)
            except InputError:
                continue
            assert all(type(pair) is int for pair in (r.af, r.bc, r.de, r.hl)), hex(address)


def test_the_font_is_in_the_lower_rom(tmp_path):
    source = "call #B906:ld hl,8*65+#3800:ld de,#9F00:ld bc,8:ldir:jp #B90C"
    run = finish(loaded(tmp_path, source, 'MODE 2:PRINT "A":CALL &9000'))
    glyph = run.machine.ram[RESULT : RESULT + 8].tolist()
    assert any(glyph)
    assert glyph == run.machine.ram[0xC000::0x800].tolist()


def test_a_patch_gets_basics_characters_and_passes_them_on(tmp_path):
    source = """ld hl,#BB5A:ld de,old:ld bc,3:ldir:ld a,#C3:ld (#BB5A),a:ld hl,new:ld (#BB5B),hl:ret
        new: cp "a":jr nz,old:ld a,"o"
        old: ds 3"""
    run = loaded(tmp_path, source, 'CALL &9000:PRINT "cat":CALL &BD37:PRINT "cat"')
    assert finish(run).text == "cot\ncat\n"


COUNTER = "counter: ld hl,(#9F00):inc hl:ld (#9F00),hl:ret"


@pytest.mark.parametrize("kind", ["#81", "#C1", "#80", "#01"])
def test_a_ticker_runs_each_class_of_event_beside_basic(kind, tmp_path):
    source = f"""ld hl,#9F16:ld bc,256*{kind}+255:ld de,counter:call #BCEF
        ld hl,#9F10:ld de,5:ld bc,10:jp #BCE9
        {COUNTER}"""
    run = finish(loaded(tmp_path, source, "CALL &9000:t=TIME:WHILE TIME<t+300:WEND"))
    assert word(run) == 5


def test_the_time_of_events_is_taken_from_basic(tmp_path):
    source = """ld hl,#9F10:ld bc,#8100:ld de,slow:jp #BCE0
        slow: ld b,0:djnz $:ret"""
    loop = "t=TIME:FOR i=1 TO 1000:NEXT:PRINT TIME-t"
    run = finish(loaded(tmp_path, source, f"{loop}:CALL &9000:{loop}"))
    alone, beside = map(int, run.text.split())
    assert beside / alone == pytest.approx(539 / 314, rel=0.03)  # as on a 6128


def test_inks_are_left_alone_once_a_game_has_the_interrupt(tmp_path):
    source = "di:ld hl,#C9FB:ld (#38),hl:ei:ld bc,#7F00:out (c),c:ld a,#4C:out (c),a:jr $"
    run = loaded(tmp_path, source)
    run.step(30)
    assert run.machine.pens[0] == 12


def test_machine_code_waits_for_a_key(tmp_path):
    run = loaded(tmp_path, "call #BB06:jp #BB5A")
    run.step(20)
    assert not run.finished
    interpreter(run).firmware.keyboard.type("k")
    assert finish(run).text == "k"


def test_mc_sound_register_writes_the_chip(tmp_path):
    assert finish(loaded(tmp_path, "ld a,8:ld c,13:jp #BD34")).machine.psg[8] == 13


def test_a_reset_ends_the_run(tmp_path):
    assert finish(loaded(tmp_path, "rst 0", 'PRINT "a":CALL &9000:PRINT "b"')).text == "a\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("call #BBB1", "calls &BBB1, TXT GET CONTROLS"),
        ("call #B906:call #1234", "at &9003 goes to &1234 in the lower ROM"),
        ("ld c,7:call #B90F:jp #C666", "goes to &C666 in the disc ROM"),
        ("ld bc,#FB7E:in a,(c)", "at &9003 uses the disc controller"),
    ],
)
def test_what_is_lacking_stops_the_run(source, message, tmp_path):
    with pytest.raises(InputError, match=message):
        finish(loaded(tmp_path, source))


@pytest.mark.parametrize(
    "program",
    [
        b"\x09\0\0\0\x83\x1c\x90\x01\0",  # 0 CALL &190
        b"\x10\0\x0a\0\x01\xc0\0\x09\0\x0f\0\x83\x1c\x90\x01\0",  # 10 ', which hides 15 CALL &190
    ],
)
def test_a_saved_program_may_carry_machine_code_after_its_end(program, tmp_path):
    code = assemble_text('org #190\nld a,"k":jp #BB5A').segments[0].data
    disc = Disc.blank()
    disc.write(DiscFile("DISC.BAS", BASIC, program.ljust(0x20, b"\0") + code))
    (tmp_path / "game.dsk").write_bytes(disc.to_bytes())
    assert finish(scenarios.load(tmp_path / "game.dsk")).text == "k"


def test_a_loader_reads_a_sector_through_the_disc_rom(tmp_path):
    source = """org #9000:ld hl,name:call #BCD4:ld (far),hl:ld a,c:ld (far+2),a
        ld de,0:ld c,#C1:ld hl,#8000:rst #18:dw far:ld a,(#8001):call #BB5A:rst 0
        name: db #84
        far: ds 3"""
    disc = Disc.blank()
    disc.write(
        DiscFile("ZAP.BIN", BINARY, assemble_text(source).segments[0].data, 0x9000, entry=0x9000)
    )
    (tmp_path / "game.dsk").write_bytes(disc.to_bytes())
    assert finish(scenarios.load(tmp_path / "game.dsk")).text == "Z"  # from the directory


def test_frames_pass_under_a_stack_full_of_rom_entries(tmp_path):
    run = loaded(tmp_path, "call #B906:di:ld sp,#4000:ret")
    run.machine.load(0x4000, entries.rom_address(0xBC11).to_bytes(2, "little") * 0x2800)
    cpu, firmware = None, interpreter(run).firmware
    while cpu is None or not 0x4000 < cpu.sp < 0x9000:  # a frame ends among the returns
        run.step()
        cpu = firmware.cpu
    assert cpu.iff1 == 0
