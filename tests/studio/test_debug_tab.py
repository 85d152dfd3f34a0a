from scenarios.debugger.choice import open_debugger
from scenarios.runtime.loading import find, start
from scenarios.studio.debug_view import DebugView
from tests.basic.debugger.programs import SPLIT, write_listing
from tests.roms.building import needs_arm
from tests.roms.late_write import build_late_write
from tests.studio.helpers import open_studio, settle
from tests.studio.test_window import walk


@needs_arm
def test_a_late_write_shows_with_its_function_and_a_breakpoint_stops_there(folder, display):
    build_late_write(folder)
    walk("late_write", display, "debug_walks")


def test_a_write_shows_with_its_basic_line_and_a_breakpoint_stops_there(folder, display):
    write_listing(folder, SPLIT)
    walk("late_line", display, "debug_walks")


def test_a_scenes_write_is_made_when_it_is_clicked_and_chosen_when_it_stops_play(folder):
    state = open_studio("raster")
    view = DebugView(state)
    view.update()
    write = next(it for it in view.trace.writes if it.author.endswith("line 29"))
    view.choose(write)
    settle(state)
    view.update()
    assert view.chosen == write
    assert view.debugger.watch(write.register) == view.hex(write.value) != view.hex(write.before)

    view.toggle_write_breakpoint(write)
    state.scene.play()
    settle(state, lambda: state.debugging.stopped_by)
    view.update()
    assert view.chosen.register == write.register and view.chosen.cycle > write.cycle


def test_play_stops_at_each_hit_in_turn_with_its_whole_frame_traced(folder):
    debugger = open_debugger(start(find("cartridge")))
    stop = debugger.breakpoint("depth")
    traces = [debugger.trace_frame([stop]) for _ in range(64)][1:]
    expected = [(hit.cycle, trace) for trace in traces for hit in trace.hits]
    assert 2 <= len(expected) < 10
    state = open_studio("cartridge")
    state.debugging.add_breakpoint("depth")
    for cycle, trace in expected:
        state.scene.play()
        settle(state, lambda: state.debugging.stopped_by)
        assert (state.scene.cycle, state.debugging.trace) == (cycle, trace)
