"""A scene's debugger, on both machines: authors, breakpoints, steps, the listing and watches."""

import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from beamcore.errors import InputError
from scenarios.debugger.choice import open_debugger
from scenarios.runtime.loading import find, start
from tests.scenario.art import noise

SCRIPT = """
    TABLE = [3, 5, 8]

    def paint(stage, colour):
        "Change the colour behind everything."
        stage.write("{register}", colour)

    def play(stage):
        count = 0
        while True:
            for line in 50, 70:
                yield stage.line(line, 20)
                count += 1
                paint(stage, count)
            yield
"""
HERO = """
[sheets.hero]
file = "hero.png"
size = [32, 32]

[animations.down]
sheet = "hero"
dy = 1
every = 1

[actors.hero]
at = [40, 12]
play = "down"
vars = { score = 7 }
"""
COLOUR = {"gba": "PALETTE 0", "cpc": "INK 0"}
AS_WRITTEN = {"gba": "BACKDROP", "cpc": "INK0"}


def debug(path, machine=None, frames=1):
    run = start(path, machine=machine)
    run.step(frames)
    return open_debugger(run)


def hits_of(debugger, text):
    return [hit.cycle for hit in debugger.trace_frame([debugger.breakpoint(text)]).hits]


def text_at(debugger, place):
    return next(line.text.strip() for line in debugger.listing().lines if line.place == place)


@pytest.fixture
def painter(write, machine):
    """Opens a new run of a script that changes a colour on two lines, before frame 1."""
    path = write(HERO, SCRIPT.format(register=AS_WRITTEN[machine]))
    return lambda: debug(path, machine)


def test_a_scripts_write_has_its_line_cycle_and_function(painter, machine):
    debugger = painter()
    writes = [it for it in debugger.trace_frame().writes if it.register == COLOUR[machine]]
    assert [(it.before, it.value, it.kind) for it in writes] == [
        (2, 3, "palette"),
        (3, 4, "palette"),
    ]
    assert {it.author for it in writes} == {"paint, logic.py line 5"}
    assert text_at(debugger, writes[0].place).startswith("stage.write(")
    run = painter().run
    run.advance(writes[0].cycle)
    assert (run.machine.line, run.backend.dot) == (50, 20)


def test_a_breakpoint_on_a_write_stops_just_after_it(painter, machine):
    first, second = hits_of(painter(), AS_WRITTEN[machine].lower())
    debugger = painter()
    for cycle, value in (first - 1, 2), (first, 3), (second - 1, 3), (second, 4):
        debugger.run.advance(cycle)
        assert int(debugger.watch(COLOUR[machine]).split()[0], 0) == value


@pytest.mark.parametrize("text", ["paint", "3", "line 5", "logic.py:4"])
def test_a_breakpoint_on_a_function_stops_before_it_runs(painter, text):
    tracer = sys.gettrace()
    first, second = hits_of(painter(), text)
    assert sys.gettrace() is tracer
    debugger = painter()
    for cycle, count in (first, "2"), (second, "3"):
        debugger.run.advance(cycle)
        assert debugger.watch("count") == count
        assert text_at(debugger, debugger.listing().current) == "yield stage.line(line, 20)"


def test_a_step_is_one_resumption_of_the_script(painter):
    debugger = painter()
    began = debugger.run.machine.cycle
    assert debugger.step_unit == "resumption"
    assert debugger.trace_steps() == [began + 1, *hits_of(painter(), "paint")]


def test_without_a_script_a_step_is_one_write(write, machine):
    path = write(f'backdrop = ["#000000", "#ffffff"]\n{HERO}')
    debugger = debug(path, machine)
    writes = debug(path, machine).trace_frame().writes
    assert debugger.step_unit == "write"
    assert debugger.trace_steps() == sorted({write.cycle + 1 for write in writes})
    assert len(writes) >= 160


def test_an_action_is_the_author_of_its_write_and_can_be_stopped_at(write, machine):
    path = write(f"\n[[timeline]]\nframe = 1\nwrite = {{ {AS_WRITTEN[machine]} = 6 }}\n")
    debugger = debug(path, machine)
    trace = debugger.trace_frame([debugger.breakpoint("4")])
    assert [(it.register, it.value, it.author) for it in trace.writes] == [
        (COLOUR[machine], 6, "timeline, line 2")
    ]
    assert text_at(debugger, trace.writes[0].place) == "[[timeline]]"
    assert [hit.cycle for hit in trace.hits] == [trace.began + 1]
    assert hits_of(debugger, "4") == []


def test_layers_effects_and_actors_are_authors_on_the_gba(write):
    text = f"""{HERO}
[layers.sky]
file = "sky.png"
speed = [1, 0]

[[timeline]]
frame = 1
fade = 0.5
"""
    debugger = debug(write(text, sky=noise(256, 256) // 255 * 255), "gba")
    writes = {it.register: it for it in debugger.trace_frame().writes}
    assert writes["BG0HOFS"].author == "layer sky"
    assert text_at(debugger, writes["BG0HOFS"].place) == "[layers.sky]"
    assert writes["BLDY"].author == "fade"


def test_an_anima_label_can_be_stopped_at_and_its_variables_watched():
    debugger = debug(find("salvage"), frames=3)
    before = int(debugger.watch("T"))
    hits = [hits_of(debugger, "steer") for _ in range(12)]
    assert 0 < sum(map(len, hits)) == int(debugger.watch("t")) - before
    assert text_at(debugger, debugger.listing().current) == "PAUSE"


def test_the_profile_of_8bp_has_its_commands_with_their_callers():
    debugger = debug(find("sequences"), frames=60)  # once the fort is drawn
    traces = [debugger.trace_frame() for _ in range(4)]
    costs = [cost for trace in traces for cost in trace.profile]
    assert any(it.name.startswith("|") and "sequences.py line" in it.name for it in costs)
    for trace in traces:
        spent = sum(cost.cycles for cost in trace.profile)
        assert spent == sum(span.end - span.start for span in trace.spans)
        assert spent <= trace.ended - trace.began


def test_watches(painter):
    debugger = painter()
    texts = "hero.x", "hero.score", "TABLE", "TABLE[-1]", "count"
    assert [debugger.watch(text) for text in texts] == ["40", "7", "[3, 5, 8]", "8", "2"]


@pytest.mark.parametrize(
    ("method", "text", "said"),
    [
        ("breakpoint", "piant", "paint"),
        ("breakpoint", "99", "Use 1 to 14"),
        ("breakpoint", "logik.py:3", "logic.py"),
        ("breakpoint", "scene.toml:3", "nothing runs at line 3"),
        ("watch", "hero.scroe", "score"),
        ("watch", "TABLE[3]", "It has 3"),
        ("watch", "hero.remove()", "cannot be watched"),
    ],
)
def test_a_mistake_is_explained(painter, method, text, said):
    with pytest.raises(InputError, match=said):
        getattr(painter(), method)(text)


@pytest.mark.parametrize("name", ["raster", "split"])
def test_any_text_gives_an_answer_or_an_input_error(name):
    debugger = debug(find(name))
    words = "boat", "stage", "OAM", "VRAM", "INK", "PORT", "SCREEN", "R", "line", "0x", "FFFF", "IE"
    pieces = st.sampled_from([*words, *" .[]-&:_x019", "99999999", "\0", "\N{SUPERSCRIPT TWO}"])

    @given(st.lists(pieces, max_size=5).map("".join))
    @example("0x05000400")
    @example("PPI")
    def check(text):
        for ask in debugger.watch, debugger.address_of:
            try:
                ask(text)
            except InputError as error:
                assert error.cause
        try:
            wanted = debugger.breakpoint(text)
        except InputError:
            return
        assert all(hit.breakpoint == wanted for hit in debugger.trace_frame([wanted]).hits)

    check()
