import numpy as np
import pytest

from scenarios.debugger.base import FrameTrace, Span, Write
from scenarios.studio.frame_events import SPAN_COLOURS, WRITE_COLOURS, FrameEvents, Grid
from tests.studio.helpers import WALK, settle

GRID = Grid(lines=10, line_cycles=100, first_line=8, picture=(0, 2, 80, 8), pixel_cycles=1)
BEGAN = 5000
SCROLL = Write(BEGAN + 390, "BG0HOFS", 1, 0, "video", "wave")
COLOUR = Write(BEGAN + 720, "PALETTE", 2, None, "palette", "DMA 0")
SPANS = [
    Span(BEGAN + 150, BEGAN + 160, "DMA 0", "dma"),
    Span(BEGAN - 50, BEGAN + 250, "halt", "waiting"),
]


def events(hidden=(), search="", writes=(SCROLL, COLOUR)):
    trace = FrameTrace(BEGAN, BEGAN + 1000, list(writes), SPANS, [], [])
    return FrameEvents(trace, GRID, BEGAN, hidden, search)


def test_a_write_is_painted_and_found_at_its_line_and_cycle():
    pixels = events().paint((0, 0, 100, 10), (100, 100), radius=1)
    for write, (x, y) in (SCROLL, (90, 35)), (COLOUR, (20, 75)):
        found = np.argwhere((pixels[..., :3] == WRITE_COLOURS[write.kind]).all(axis=-1))
        assert len(found) == 9 and found.mean(axis=0).tolist() == [y, x]
    assert events().nearest((92, 3.5), reach=(2, 1)) == SCROLL
    assert events().nearest((93, 3.5), reach=(2, 1)) is None
    assert GRID.line(3) == 1


def test_zooming_moves_the_dots_and_drops_those_out_of_sight():
    pixels = events().paint((80, 3, 20, 1), (200, 10), radius=0)
    assert tuple(pixels[5, 105, :3]) == WRITE_COLOURS["video"]
    assert np.count_nonzero(pixels[..., 3]) == 9  # the dot and its edge


def test_a_span_wraps_over_lines_and_a_dma_shows_over_a_wait():
    pixels = events(writes=()).paint((0, 0, 100, 10), (100, 10), radius=1).reshape(-1, 4)
    waiting, dma = (list(SPAN_COLOURS[kind]) for kind in ("waiting", "dma"))
    assert pixels[:250].tolist() == [waiting] * 150 + [dma] * 10 + [waiting] * 90
    assert not pixels[250:].any()
    assert [events().span_at(1, 55), events().span_at(0, 0), events().span_at(2, 50)] == [
        *SPANS,
        None,
    ]


def test_filters_go_by_kind_register_and_author():
    assert events(hidden={"video"}).writes == events(search=" dma").writes == [COLOUR]
    assert events(search="hofs").writes == [SCROLL]
    assert events(hidden={"dma"}).span_at(1, 55).name == "halt"
    assert events(search="nothing").nearest((0, 0), (1, 1)) is None


def test_the_picture_lies_where_the_beam_draws_it(studio, machine):
    state = studio(WALK)
    state.set_machine(machine)
    run = settle(state).scene.playback.run
    grid, (width, height) = Grid.of(run), run.backend.monitor_size
    left, top, _, _ = grid.picture
    for x, y in (0, 0), (width // 2, 90), (width - 8, height - 1):
        line, cycle = run.inspector().beam_at(x, y)
        drawn = (line - grid.first_line) % grid.lines * grid.line_cycles + cycle - 1
        assert (top + y) * grid.line_cycles + left + x * grid.pixel_cycles == pytest.approx(drawn)


def test_changes_are_against_the_previous_stop(studio):
    state = studio(WALK)

    def changed_at(frame, **values):
        state.scene.seek(frame)
        return settle(state).stops.changed("page", values)

    assert changed_at(0, a=1, b=1) == {}
    assert changed_at(1, a=2, b=1, new=5) == changed_at(1, a=2, b=1, new=5) == {"a": 1}
    state.scene.play()
    assert state.stops.changed("page", {"a": 7, "b": 7}) == {}
    assert changed_at(4, a=2, b=3) == {"b": 1}
