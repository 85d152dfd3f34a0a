import numpy as np
import pytest

from scenarios.runtime.loading import find, start
from scenarios.studio import map_pictures
from scenarios.studio.map_pictures import CHUNK, EVENT, ONE_WAY, SOLID, Chunks
from scenarios.studio.zoom import Zoom
from tests.studio.helpers import SHEET


def test_a_side_view_shows_the_pixels_that_stop_an_actor(machine):
    run = start(find("platformer"), machine=machine)
    tilemap, grid = run.world.view.map, run.world.view.collisions()
    kinds = map_pictures.collisions(run, (0, 0, *tilemap.pixel_size))
    assert (kinds == SOLID).any() and (kinds == ONE_WAY).any()
    for x in range(0, kinds.shape[1], 37):
        column = kinds[:, x]
        solid = [grid.overlaps(x, y, x + 1, y + 1) for y in range(len(column))]
        assert (column == SOLID).tolist() == solid
        for y in np.flatnonzero((column[1:] == ONE_WAY) & (column[:-1] != ONE_WAY)) + 1:
            assert grid.floor(x, x + 1, y, y) == y


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered"])
@pytest.mark.parametrize("tile", [[16, 8], [15, 9]])
def test_a_view_from_above_shows_blocked_cells_and_those_of_events(studio, orientation, tile):
    state = studio(f"""\
events = [{{ who = "a", enters = [1, 1], remove = "self" }}]
actors.a.cell = [0, 0]
[map]
sheet = "hero"
tile = {tile}
orientation = "{orientation}"
solid = 1
blocked = [[2, 2]]
layers.ground = [[0, 1, 0], [-1, 0, 1], [1, 0, 0]]
{SHEET}""")
    run = state.scene.playback.run
    expected = dict.fromkeys([(1, 0), (0, 1), (2, 1), (0, 2), (2, 2)], SOLID) | {(1, 1): EVENT}
    cell_at = run.world.view.map.cell_at
    kinds = [[expected.get(cell_at(x, y), 0) for x in range(-3, 57)] for y in range(2, 32)]
    assert map_pictures.collisions(run, (-3, 2, 60, 30)).tolist() == kinds


def test_chunks_join_up_and_are_made_again_when_the_map_changes():
    run, chunks = start(find("island")), Chunks(map_pictures.art)
    area = CHUNK, 0, 2 * CHUNK, CHUNK
    assert len(chunks.within(run, area, seconds=0)) == 1
    made = chunks.within(run, area, seconds=60)
    assert np.array_equal(np.hstack(list(made.values())), map_pictures.art(run, area))
    assert chunks.within(run, area)[CHUNK, 0] is made[CHUNK, 0]
    tilemap = run.world.view.map
    tilemap.fill(-1)
    assert not np.array_equal(chunks.within(run, area)[CHUNK, 0], made[CHUNK, 0])


def test_zooming_keeps_the_point_under_the_pointer_and_panning_stops_at_the_edge():
    zoom, viewport, content = Zoom(), (10, 20, 800, 500), (0, 0, 240, 160)
    zoom.lay_out(viewport, content)
    assert (zoom.scale, zoom.corner) == (3, (50, 30))
    for steps, scale in (1, 4), (3, 8), (99, 32), (-10, 2):
        zoom.step(steps, (350, 240))
        zoom.lay_out(viewport, content)
        assert (zoom.scale, zoom.corner) == (scale, (350 - 100 * scale, 240 - 70 * scale))
    zoom.pan(-7, 9999)
    zoom.lay_out(viewport, content)
    assert zoom.corner == (143, 270)
    zoom.fitting = True
    zoom.lay_out(viewport, (0, 0, 1600, 100))
    assert zoom.scale == 0.5
