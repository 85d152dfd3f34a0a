"""The debugger on machine code."""

import pytest

from cpcsim.assembler import assemble_text, opcodes
from cpcsim.assembler.disassembler import disassemble
from tests.basic.debugger.programs import GAME, debug, stopped_at, trace, write_disc, write_listing

BOOTED = 60  # frames
LABELS = assemble_text(GAME).labels

#: A frame flyback event that asks the firmware for the time.
EVENT = """\
10 MEMORY &7FFF:FOR a=&8000 TO &800E:READ b:POKE a,b:NEXT:CALL &8000
20 n=n+1:GOTO 20
30 DATA &21,0,&81,&06,&81,&11,&0B,&80,&C3,&D7,&BC,&CD,&0D,&BD,&C9
"""


@pytest.fixture
def disc(tmp_path):
    return write_disc(tmp_path)


def current_line(debugger):
    listing = debugger.listing()
    return next(line for line in listing.lines if line.place == listing.current)


def test_a_write_in_an_interrupt_has_its_routine(disc):
    traced = trace(disc, frame=BOOTED)
    late = [write for write in traced.writes if write.register == "BORDER"][-1]
    assert (late.author, late.before, late.value) == ("SPLIT+7", 0, 6)
    interrupts = [span for span in traced.spans if span.kind == "interrupt"]
    assert len(interrupts) == 6
    assert interrupts[2].start < late.cycle < interrupts[2].end
    assert sum(cost.cycles for cost in traced.profile) == traced.ended - traced.began


def test_with_no_source_an_author_is_an_address(tmp_path):
    writes = trace(write_disc(tmp_path, labelled=False), frame=BOOTED).writes
    assert writes[-1].author == f"&{LABELS['SPLIT'] + 7:04X}"


def test_a_breakpoint_on_a_routine_stops_before_it(disc):
    debugger = stopped_at(disc, "split", BOOTED)
    line = current_line(debugger)
    assert (line.label, line.text) == ("SPLIT", "ld bc,&7F10")
    assert debugger.registers()["PC"] == f"{LABELS['SPLIT']:04X}"
    assert debugger.read(debugger.address_of("ticks"), 1) == b"\3"


@pytest.mark.parametrize(("typed", "watched"), [("write offset", "offset"), ("r13", "crtc r13")])
def test_a_breakpoint_on_a_write_stops_just_after_it(disc, typed, watched):
    before = int(debug(disc, BOOTED).watch(watched).split()[0])
    assert int(stopped_at(disc, typed, BOOTED).watch(watched).split()[0]) == before + 1


def test_each_step_is_one_instruction(disc):
    steps, debugger = debug(disc, BOOTED).trace_steps(), stopped_at(disc, "scroll", BOOTED)
    texts = []
    for cycle in steps[steps.index(debugger.run.machine.cycle) :][:8]:
        debugger.run.advance(cycle)
        texts.append(current_line(debugger).text)
    assert "/".join(texts) == (
        "ld hl,OFFSET/inc (hl)/ld bc,&BC0D/out (c),c/inc b/ld a,(hl)/out (c),a/ret"
    )


def test_a_breakpoint_stops_at_a_firmware_call_that_an_event_makes(tmp_path):
    debugger = stopped_at(write_listing(tmp_path, EVENT), "kl time please")
    assert current_line(debugger).label == "KL_TIME_PLEASE"


def test_every_instruction_disassembles_to_text_that_assembles_to_it():
    for form, encoding in opcodes.forms().items():
        operands = {opcodes.Field.WORD: b"\x34\x12"}
        code = b"".join(
            bytes([part]) if isinstance(part, int) else operands.get(part, b"\xf5")
            for part in encoding
        )
        size, text = disassemble(code + b"\0\0\0", 0x4000)
        ((_, assembled),) = assemble_text(f"org &4000\n{text}").segments
        assert (size, bytes(assembled)) == (len(code), code), form
