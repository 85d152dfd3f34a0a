"""The debugger of a ROM, held to runs that were never debugged."""

import shutil

import pytest

from beamcore.errors import InputError
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT
from scenarios.debugger.choice import open_debugger
from scenarios.runtime.loading import find, start
from tests.roms.building import needs_arm
from tests.roms.late_write import build_late_write

pytestmark = needs_arm
FRAME = 4


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return build_late_write(tmp_path_factory.mktemp("late"))


@pytest.fixture
def bare_rom(rom, tmp_path):
    shutil.copy(rom, tmp_path)
    return tmp_path / rom.name


def debug(path, text=None):
    run = start(path, text)
    run.step(FRAME)
    return open_debugger(run)


def hits_of(rom, text):
    debugger = debug(rom)
    return debugger.trace_frame([debugger.breakpoint(text)]).hits


def position(cycle):
    return divmod(cycle % CYCLES_PER_FRAME, CYCLES_PER_LINE)


def source_line(rom, text):
    lines = rom.with_suffix(".c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def code(debugger, name):
    """The text of a function's lines."""
    lines = debugger.listing(debugger.breakpoint(name).target).lines
    first = next(n for n, line in enumerate(lines) if line.label == name)
    end = next((n for n in range(first + 1, len(lines)) if lines[n].label), None)
    return "\n".join(" ".join(line.text.split()) for line in lines[first:end])


def test_a_late_write_has_its_cycle_and_function_and_a_breakpoint_stops_there(rom):
    debugger = debug(rom)
    trace = debugger.trace_frame([debugger.breakpoint("PALETTE 0")])
    writes = [write for write in trace.writes if write.register == "PALETTE 0"]
    assert [hit.cycle for hit in trace.hits] == [write.cycle for write in writes]
    write = next(write for write in writes if position(write.cycle)[0] == 50)
    assert (write.value, write.before, write.author) == (50, 49, "too_late")
    assert any(
        span.start < write.cycle < span.end and span.name == "H-blank interrupt"
        for span in trace.spans
    )

    other = debug(rom)
    other.run.advance(write.cycle - 8)
    assert other.watch("BACKDROP") == "0x0031"
    other.run.advance(write.cycle)
    assert other.watch("BACKDROP") == "0x0032"
    assert other.run.machine.record["cycle"] == write.cycle
    assert other.listing().current == write.place + 4
    assert other.registers()["mode"] == "IRQ"
    other.run.step()  # the beam shows it: the line changes colour part of the way along
    row = other.run.machine.frame[50]
    change = next(x for x in range(1, len(row)) if (row[x] != row[0]).any())
    assert 0 < position(write.cycle)[1] - 4 * change < 64


def test_writes_name_their_authors_and_the_values_that_they_replace(rom):
    trace = debug(rom).trace_frame()
    found = {(it.register, it.value, it.before, it.author) for it in trace.writes}
    assert found >= {
        ("BG0HOFS", FRAME - 1, FRAME - 2, "scroll"),
        ("BG0VOFS", 7, 7, "scroll"),  # the other half of the same word
        ("BG1HOFS", 100, 99, "DMA 0 for start_waves"),
        ("DMA3CNT_H", 0x8000, 0, "copy_waves"),
        ("OAM 0-7", 0, None, "BIOS CpuFastSet for show_sprites"),
        ("IME", 0, 1, "BIOS IntrWait for main"),
    }
    assert "BIOS IntrWait" not in {write.author for write in trace.writes}
    assert sum(span.name == "DMA 0" for span in trace.spans) == HEIGHT
    assert {span.name for span in trace.spans if span.kind == "waiting"} == {"halted", "polling"}
    assert sum(cost.cycles for cost in trace.profile) == trace.ended - trace.began
    assert next(cost.name for cost in trace.profile if cost.place) == "too_late"


def test_the_scenario_is_the_author_of_its_own_writes(rom):
    entry = f"[[timeline]]\nframe = {FRAME}\nwrite = {{ BLDY = 9 }}\nline = 30"
    trace = debug(rom.with_suffix(".toml"), f'gba.rom = "{rom.name}"\n{entry}').trace_frame()
    (write,) = (write for write in trace.writes if write.register == "BLDY")
    assert (position(write.cycle)[0], write.value, write.author) == (30, 9, "the scenario")


@pytest.mark.parametrize("text", ["too_late", "scroll", "scroll+4", "wait_for_line+4", "0x18"])
def test_a_run_advanced_to_each_hit_is_about_to_run_the_place(rom, text):
    hits, other = hits_of(rom, text), debug(rom)
    assert hits
    for hit in hits[:: 1 + len(hits) // 50]:
        other.run.advance(hit.cycle)
        console = other.run.machine
        assert console.registers["pc"] == hit.breakpoint.target
        assert console.record["cycle"] == hit.cycle
    if text.startswith("wait"):
        assert len(hits) > 1000 and console.record["skipped_cycles"] > 0


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *[("hero.x", 1), ("hero", 1), ("hero.y", 0), ("frames", 1), ("copy", 1), ("copy[63]", 1)],
        *[("reg_bg0vofs", 1), ("BG1HOFS", HEIGHT), ("OAM 7", 1), ("OAM[8]", 0), ("0x04000013", 1)],
    ],
)
def test_a_write_breakpoint_is_met_once_by_each_instruction_or_transfer(rom, text, count):
    assert len(hits_of(rom, text)) == count


def test_a_variable_has_just_been_written_at_its_hit(rom):
    (hit,), other = hits_of(rom, "hero.x"), debug(rom)
    mirror = other.run.backend.variables.address("hero.x") + 0xFF_8000
    assert [it.cycle for it in hits_of(rom, hex(mirror))] == [hit.cycle]
    steps = debug(rom).trace_steps()
    other.run.advance(max(cycle for cycle in steps if cycle < hit.cycle))
    assert other.watch("hero") == "{x: 0, y: 40, mood: ANGRY (1)}"
    other.run.advance(hit.cycle)
    assert other.watch("hero.x") == "1"
    assert other.listing().title.startswith("scroll, late.c:")


def test_steps_are_the_times_at_which_an_undebugged_run_starts_its_instructions(rom):
    steps, other = debug(rom).trace_steps(), debug(rom)
    assert steps == sorted(set(steps))
    for cycle in steps[:400] + steps[400::97]:
        other.run.advance(cycle)
        assert other.run.machine.record["cycle"] == cycle


def test_a_source_line_is_a_place(rom):
    line = source_line(rom, "hero.x++")
    (hit,), other = hits_of(rom, f"source/late.c:{line}"), debug(rom)
    other.run.advance(hit.cycle)
    assert other.listing().title.startswith("scroll")
    assert (hit.breakpoint.label, other.watch("hero.x")) == (f"late.c:{line}", "0")


@pytest.mark.parametrize("game", ["late", "cartridge"])
def test_tracing_changes_neither_the_console_nor_an_open_budget(rom, game):
    results = []
    for traced in False, True:
        run = start(rom if game == "late" else find(game))
        budget, debugger = run.open_budget(), open_debugger(run)
        for frame in range(8):
            debugger.trace_frame() if traced and frame != 5 else run.step()
            budget.measure()
        profile = budget.cpu_profile()
        results.append((run.machine.snapshot(), profile.busy, profile.shares, budget.finish()))
    assert results[0] == results[1]


def test_the_listing_names_targets_constants_registers_and_lines(rom):
    debugger = debug(rom)
    main = code(debugger, "main")
    assert "bl scroll" in main and "svc #5 ; VBlankIntrWait" in main
    assert "=0x04000010 ; BG0HOFS" in code(debugger, "scroll")
    assert "; hero" in code(debugger, "scroll") and ".word 0x04000010" in code(debugger, "scroll")
    handler = code(debugger, "too_late")
    assert "; VCOUNT" in handler and "; PALETTE 0" in handler
    assert f"late.c:{source_line(rom, 'n--')}" in handler


@pytest.mark.parametrize("name", ["too_late", "start_waves"])
def test_arm_and_thumb_are_told_apart_without_symbols(rom, bare_rom, name):
    place = debug(rom).breakpoint(name).target
    known, guessed = (
        [line.text.split()[0] for line in debug(path).listing(place).lines if line.place >= place]
        for path in (rom, bare_rom)
    )
    assert guessed[:8] == known[:8]


def test_without_symbols_an_author_is_an_address(rom, bare_rom):
    debugger = debug(bare_rom)
    write = next(it for it in debugger.trace_frame().writes if it.register == "BG0HOFS")
    assert write.author == f"{write.place:#010x}"
    assert len(debugger.trace_frame([debugger.breakpoint(write.author)]).hits) == 1
    with pytest.raises(InputError, match="no symbols"):
        debugger.breakpoint("scroll")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scrol", '"scroll"'),
        ("BG0HOF", '"BG0HOFS"'),
        ("hero.z", "no member"),
        ("OAM 128", "0 to 127"),
        ("0x10000000", "no memory"),
        ("late.c:9999", "no code"),
        (" ", "empty"),
    ],
)
def test_a_wrong_name_gets_advice(rom, text, message):
    with pytest.raises(InputError, match=message):
        debug(rom).breakpoint(text)


def test_reading_changes_nothing(rom):
    debugger = debug(rom)
    before = debugger.run.machine.snapshot()
    for region in debugger.regions():
        assert len(debugger.read(region.start, region.size)) == region.size
        assert debugger.listing(region.start).lines
        assert debugger.listing(region.start + region.size - 1).lines
    assert not debugger.listing(0x1000_0000).lines
    assert debugger.watch("on_interrupt").endswith("(too_late)")
    assert debugger.watch("waves") == "[0, 1, 2, 3, 4, 5, 6, 7, ...]"
    assert debugger.watch("VCOUNT") == "0x00A0"
    assert debugger.run.machine.snapshot() == before


def test_a_listing_in_the_bios_names_the_games_call():
    debugger = debug(find("cartridge"))
    assert debugger.registers()["state"] == "halted"
    routine, caller = debugger.listing().title.split(", called from ")
    place = debugger.breakpoint(caller).target
    call = next(line for line in debugger.listing(place).lines if line.place == place)
    assert routine == "BIOS IntrWait" and call.text.startswith("svc")
