import subprocess
import sys
import tomllib

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.studio.brush import FILL, PENCIL, PICK, RECTANGLE, Brush
from scenarios.studio.map_edits import EMPTY, InlineMap, add_map
from scenarios.studio.map_resize import resize
from scenarios.studio.scene_edits import Drag
from tests.paths import ROOT
from tests.studio.helpers import SHEET, WALK, changed_lines, save, settle

ROOM = f"""\
{SHEET}
[map]
sheet = "hero"
tile = [32, 32]
orientation = "orthogonal"
solid = ["walls"]
blocked = [[0, 2], [3, 0]]
layers.floor = [
    [0, 0, 1, 0],  # 1 is a crack
    [0, 1, 0, 0],
    [1, 0, 0, 0],
]  # the floor
layers.walls = [
    [-1, -1, -1,  2],
    [-1, -1, -1,  2],
    [-1, -1, -1, -1],
]

[actors.a]
sheet = "hero"
cell = [3, 2]

[[events]]
who = "a"
enters = [1, 1]
remove = "self"
"""
TORCH = '\n[actors.torch]\nsheet = "hero"\nat = [100, 60]\n'


def held(state):
    return InlineMap.of(state.document, settle(state).scene.playback.run)


def stroke(state, brush, *cells, blocks=False, erases=False):
    inline, tilemap = held(state), state.scene.playback.run.world.view.map
    brush.press(inline, tilemap, tilemap.cell_centre(cells[0]), blocks=blocks, erases=erases)
    for cell in cells[1:]:
        brush.drag(inline, tilemap, tilemap.cell_centre(cell))
    brush.release(inline)


def test_a_map_is_started_painted_and_blocked(studio, machine):
    state = studio(f'machine = "{machine}"\n{SHEET}[actors.a]\nsheet = "hero"\n')
    assert held(state) is None
    add_map(state.document, state.art.images["hero"][0], "isometric", (240, 160))
    state.document.edit("Place", {("actors", "a", "cell"): [0, 0]})
    inline, before, brush = held(state), state.document.text, Brush()
    brush.image = 3
    stroke(state, brush, (1, 2), (4, 2))
    lines = zip(before.splitlines(), state.document.text.splitlines(), strict=True)
    assert [new for old, new in lines if new != old] == ["    [0, 3, 3, 3, 3, 0],"]
    inline.paint("ground", [(5, 5), (6, 0), (-1, 0)], EMPTY)
    stroke(state, brush, (0, 1), (0, 2), blocks=True)
    stroke(state, brush, (0, 1), blocks=True)
    inline.set_listed("solid", 3, True)
    run = settle(state).scene.playback.run
    Drag(state.document, run, run.world.actors["a"]).by(16, 8)
    run = settle(state).scene.playback.run
    shut = [(x, y) for y in range(6) for x in range(6) if not run.world.view.enterable((x, y))]
    assert shut == [(0, 2), (1, 2), (2, 2), (3, 2), (4, 2), (5, 5)]
    assert run.world.actors["a"].cell == (1, 0)


def test_a_new_orthogonal_map_covers_the_screen(studio):
    state = studio(SHEET)
    add_map(state.document, state.art.images["hero"][2], "orthogonal", (240, 160))
    assert held(state).table.layers == {"ground": [[2] * 8] * 5}
    assert state.scene.playback.run.world.view.map.cells_box == (0, 0, 256, 160)


def test_each_shape_is_one_step_of_undo_and_keeps_comments_and_columns(studio):
    state, brush = studio(ROOM), Brush()
    brush.shape, brush.image = FILL, 4
    stroke(state, brush, (0, 0))  # it does not leak through the diagonal
    brush.shape, brush.layer, brush.image = RECTANGLE, "walls", 5
    stroke(state, brush, (2, 1), (0, 0), (9, 9))
    brush.shape = PENCIL
    stroke(state, brush, (3, 0), erases=True)
    assert [line for line in changed_lines(ROOM, state.document.text) if line[0] == "+"] == [
        "+     [4, 4, 1, 0],  # 1 is a crack",
        "+     [4, 1, 0, 0],",
        "+     [-1, -1,  5,  5],",
        "+     [-1, -1,  5,  5],",
    ]
    assert held(state).table.layers["walls"] == [[-1] * 4, [-1, -1, 5, 5], [-1, -1, 5, 5]]
    assert len(state.document.undoable) == 3


def test_picking_takes_the_chosen_layer_or_else_the_top_one_with_a_tile(studio):
    state, brush = studio(ROOM), Brush()
    for cell, picked in ((3, 0), ("walls", 2)), ((2, 0), ("floor", 1)), ((3, 0), ("floor", 0)):
        brush.shape, brush.layer = PICK, brush.layer or "walls"
        stroke(state, brush, cell)
        assert (brush.layer, brush.image, brush.shape) == (*picked, PENCIL)
    assert state.document.text == ROOM


def test_a_fill_on_a_staggered_map_crosses_edges_only(studio):
    inline = held(studio(ROOM.replace("orthogonal", "staggered")))
    assert inline.region("floor", (1, 1)) == [(1, 1), (2, 0)]


def test_layers_are_added_moved_renamed_and_removed(studio):
    state = studio(ROOM)
    inline = held(state)
    assert inline.add_layer() == "layer"
    inline.move_layer("floor", 1)
    inline.move_layer("layer", 1)
    inline.rename_layer("walls", "low walls")
    layers = settle(state).scene.playback.run.world.view.map.layers
    assert [(it.name, it.enterable) for it in layers] == [
        ("low walls", False),
        ("floor", None),
        ("layer", None),
    ]
    assert "]  # the floor" in state.document.text
    inline.remove_layer("low walls")
    inline.remove_layer("layer")
    assert (list(inline.table.layers), inline.table.solid) == (["floor"], [])
    with pytest.raises(InputError, match="needs a layer"):
        inline.remove_layer("floor")


def test_a_map_in_an_inline_table_is_edited_too(studio):
    inline = held(
        studio(f'map = {{ sheet = "hero", layers = {{ a = [[0]], b = [[1]] }} }}\n{SHEET}')
    )
    inline.paint("a", [(0, 0)], 3)
    inline.move_layer("a", 1)
    resize(inline, (2, 1))
    assert list(inline.table.layers.items()) == [("b", [[1, -1]]), ("a", [[3, -1]])]


def test_an_edit_that_would_not_load_changes_nothing(studio):
    text = ROOM.replace("cell = [3, 2]", 'place = "walls"')
    inline = held(studio(text))
    with pytest.raises(InputError, match="stop it from loading on the GBA"):
        inline.paint("walls", [(3, 0), (3, 1)], EMPTY)
    with pytest.raises(InputError, match="stop it from loading on the GBA"):
        inline.remove_layer("walls")
    assert inline.document.text == text


def test_cutting_a_map_moves_what_stood_there_to_the_edge(studio):
    state = studio(ROOM)
    assert resize(held(state), (3, 4), (0, 2)) == ["actors.a"]
    tables = tomllib.loads(state.document.text)
    assert tables["map"]["layers"]["floor"] == [[-1] * 3, [0, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert tables["map"]["blocked"] == [[0, 3]] and "camera" not in tables["map"]
    assert (tables["actors"]["a"]["cell"], tables["events"][0]["enters"]) == ([2, 3], [1, 2])
    assert len(state.document.undoable) == 1


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered"])
def test_growing_a_map_changes_no_pixel_on_either_machine(studio, folder, orientation):
    own = "\n[on.cpc]\nmap.layers.floor = [[3, 3, 3, 3], [4, 4, 4, 4], [5, 5, 5, 5]]\n"
    state = studio(ROOM.replace("orthogonal", orientation) + TORCH + own)

    def frames():
        runs = [scenarios.load("scene.toml", machine=name) for name in ("gba", "cpc")]
        for run in runs:
            run.step(8)
        return [run._runner.backend.monitor().tobytes() for run in runs]

    before = frames()
    assert resize(held(state), (9, 6), (2, 2)) == []
    held(state).add_layer()
    state.save()
    assert held(state).size == (9, 6) and frames() == before


def test_a_map_larger_than_the_screen_is_built_by_mouse(folder, display):
    save(folder / "scene.toml", WALK)
    command = [sys.executable, "-m", "tests.studio.map_walk"]
    done = subprocess.run(
        command, env=display | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    tables = tomllib.loads((folder / "scene.toml").read_text())
    assert tables["actors"]["hero"]["at"] == [50, 17]
    assert tables["map"]["layers"]["ground"] == [[1] * 20] * 5
    upper = [row[16:] for row in tables["map"]["layers"]["layer"][:3]]
    assert upper == [[-1, -1, -1, -1], [-1, 3, 3, 3], [-1, 3, -1, 3]]
