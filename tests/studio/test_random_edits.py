"""Random edits leave every example loading, and undoing them all restores its bytes.

To add an edit, write a function of the studio's state and a `random.Random`, under `@edit`. One
that raises `InputError` was refused. For a longer search, set BEAMSTEP_EDIT_RUNS, to 100 or so.
"""

import contextlib
import os
import random
import shutil
import tomllib

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.examples import bundled
from scenarios.runtime.loading import start
from scenarios.studio import bindings, inks, map_edits, map_resize, naming, scene_edits, settings
from scenarios.studio.files import open_file
from scenarios.studio.state import StudioState
from tests.studio.helpers import WALK, figure, save, sheet

RUNS = int(os.environ.get("BEAMSTEP_EDIT_RUNS", "1"))
EDITS_PER_RUN = 10
NAMES = ("ada", "hero", "walk", "two words", "é", "0", "loop", "a:b", 'a"b', "a\\b", "a.b", "")
EDITS = {}


def edit(function):
    EDITS[function.__name__] = function
    return function


def one_of(rng, choices):
    if not (choices := list(choices)):
        raise InputError("this example has nothing to make the edit on")
    return rng.choice(choices)


def any_named(state, rng, tables=naming.NOUNS):
    scenario = state.document.source.scenario
    return one_of(rng, [(table, name) for table in tables for name in getattr(scenario, table)])


def any_image(state, rng):
    return rng.choice(one_of(rng, state.art.images.values()))


def any_phase(state, rng):
    state.animator.select(one_of(rng, state.art.animations))
    state.animator.index = rng.randrange(len(state.animator.phases))
    return state.animator


def scene_run(state):
    run = start(state.document.path, state.document.plain, machine=state.machine)
    if not run.scene:
        raise InputError("this example has no scene")
    return run


@edit
def rename(state, rng):
    state.rename(*any_named(state, rng), rng.choice(NAMES))


@edit
def remove(state, rng):
    state.remove(*any_named(state, rng))


@edit
def duplicate(state, rng):
    state.duplicate(*any_named(state, rng), mirrored=rng.random() < 0.5)


@edit
def mirror(state, rng):
    state.mirror(*any_named(state, rng))


@edit
def import_a_picture(state, rng):
    state.import_picture(state.document.path.with_name(rng.choice(["new.png", "other.png"])))
    state.importing.change(
        kind=state.importing.settings.kind
        if state.importing.existing
        else rng.choice(["sheets", "layers"]),
        size=rng.choice([(32, 32), (16, 16), (30, 30)]),
        spacing=rng.choice([None, 2]),
        cpc_mode=rng.randrange(3),
    )
    state.accept_import()


@edit
def change_the_inks(state, rng):
    rng.choice([inks.lock, inks.unlock])(state.document)
    if rng.random() < 0.5:
        inks.set_ink(state.document, rng.randrange(4), rng.randrange(27))


@edit
def change_the_machine(state, rng):
    machine = rng.choice(["gba", "cpc"])
    if not state.document.load_error(state.document.text, machine):
        state.set_machine(machine)
        if rng.random() < 0.5:
            state.keep_machine()


@edit
def begin_an_animation(state, rng):
    state.animator.begin(rng.choice(NAMES[:-1]))
    state.animator.insert([any_image(state, rng)])


@edit
def change_the_phases(state, rng):
    animator = any_phase(state, rng)
    rng.choice(
        [
            animator.repeat,
            animator.delete,
            lambda: animator.insert([any_image(state, rng)]),
            lambda: animator.swap(any_image(state, rng)),
            lambda: animator.reorder(rng.randrange(8), "drag"),
            lambda: animator.move(rng.randint(-128, 127), rng.randint(-9, 9), "drag"),
            lambda: animator.move_all(rng.randint(-4, 4), rng.randint(-4, 4)),
            lambda: animator.cancel_jitter(animator.corrections(), replace=rng.random() < 0.5),
            lambda: animator.retime(rng.randint(1, 40), every_phase=rng.random() < 0.5),
        ]
    )()


@edit
def change_an_animation(state, rng):
    animator = any_phase(state, rng)
    rng.choice(
        [
            lambda: animator.change_unit(20),
            lambda: animator.protect(rng.random() < 0.5),
            lambda: animator.change("end", rng.choice(["hold", "remove", *state.art.animations])),
            lambda: animator.change("flip", rng.choice(["none", "x", "y", "xy"])),
        ]
    )()


@edit
def add_an_actor(state, rng):
    play = rng.choice([None, *state.art.animations])
    scene_edits.add_actor(state.document, any_image(state, rng), play)


@edit
def drag_an_actor(state, rng):
    run = scene_run(state)
    drag = scene_edits.Drag(state.document, run, one_of(rng, run.world.actors.declared))
    for _ in range(2):
        drag.by(rng.randint(-90, 90), rng.randint(-90, 90))


@edit
def bind_a_key(state, rng):
    actor = any_named(state, rng, ["actors"])[1]
    draft = state.begin_binding(
        actor, rng.choice([None, *bindings.bindings(state.document, actor)])
    )
    draft.choose_key(rng.choice(["left", "right", "up"]))
    draft.choose_animation(rng.choice([None, *state.art.animations]))
    draft.protected = rng.random() < 0.3
    options = {
        "when": ["pressed", "held"],
        "move": [(0, 0), (-1.5, 2)],
        "flip": [None, *settings.FLIPS],
        "jump": [None, 4] if draft.can_jump else [None],
        "rest": [None, bindings.STAND, *state.art.animations],
    }
    for field in rng.sample(sorted(options), 2):
        draft.choose(field, rng.choice(options[field]))
    draft.apply()


@edit
def unbind_a_key(state, rng):
    bound = bindings.bindings(state.document, any_named(state, rng, ["actors"])[1])
    bindings.unbind(state.document, one_of(rng, bound))


def any_value(state, rng, setting):
    def several(choices):
        values = [rng.choice(choices) for _ in setting.parts]
        return values or rng.choice(choices)

    return {
        "numbers": lambda: rng.choice([None, *[several([0, 1, 2, 16, 0.5, -3, 100_000])] * 3]),
        "switch": lambda: several([False, True]),
        "switches": lambda: several([False, True]),
        "word": lambda: rng.choice(NAMES) or None,
        "choice": lambda: one_of(rng, setting.choices),
        "animation": lambda: rng.choice([None, *state.art.animations]),
        "actor": lambda: rng.choice([None, *state.document.source.scenario.actors]),
    }[setting.kind]()


@edit
def change_a_setting(state, rng):
    table, name = any_named(state, rng, settings.PAGES)
    page = one_of(rng, settings.PAGES[table])
    setting = rng.choice(settings.shown(state.document, table, name, page))
    value = any_value(state, rng, setting)
    settings.change(state.document, state.art, table, name, setting.key, value)


def any_map(state, rng):
    """The map that the scenario holds, which is added if it has none."""
    if not scene_run(state).world.view.maps:
        orientation = rng.choice(["orthogonal", "isometric"])
        map_edits.add_map(state.document, any_image(state, rng), orientation, (160, 96))
    inline = one_of(rng, filter(None, [map_edits.InlineMap.of(state.document, scene_run(state))]))
    return inline, one_of(rng, inline.table.layers)


@edit
def paint_the_map(state, rng):
    inline, layer = any_map(state, rng)
    first, last = (tuple(rng.randint(-1, side) for side in inline.size) for _ in range(2))
    cells = rng.choice([map_edits.rectangle(first, last), inline.region(layer, first)])
    if rng.random() < 0.3:
        inline.block(cells, rng.random() < 0.7)
    else:
        inline.paint(layer, cells, rng.randint(map_edits.EMPTY, 3))


@edit
def change_the_map(state, rng):
    inline, layer = any_map(state, rng)
    size, anchor = (rng.randint(1, 24), rng.randint(1, 24)), (rng.randrange(3), rng.randrange(3))
    listing = rng.choice(map_edits.LAYER_LISTS), rng.choice([layer, 0, 1]), rng.random() < 0.7
    rng.choice(
        [
            inline.add_layer,
            lambda: inline.remove_layer(layer),
            lambda: inline.rename_layer(layer, rng.choice(NAMES)),
            lambda: inline.move_layer(layer, rng.choice([-1, 1])),
            lambda: inline.set_listed(*listing),
            lambda: map_resize.resize(inline, size, anchor),
        ]
    )()


@edit
def undo_or_redo(state, rng):
    state.document.undo()
    if rng.random() < 0.5:
        state.document.redo()


def attempt(state, name, seed):
    print(name, seed)  # shown with a failure
    state.art.update()
    with contextlib.suppress(InputError):
        EDITS[name](state, random.Random(seed))
    state.document.end_gesture()


def add_pictures(folder):
    for name in "new.png", "other.png":
        save(folder / name, sheet([figure(len(name)), figure(1)]))


@pytest.mark.parametrize("name", EDITS)
def test_each_edit_is_sometimes_made_and_not_refused(studio, folder, name):
    add_pictures(folder)
    state = studio(f'keys = [{{ key = "a", actor = "hero", play = "walk" }}]\n{WALK}')
    state.duplicate("actors", "hero")
    before = state.document.text
    for seed in range(20):
        attempt(state, name, seed)
        if state.document.text != before:
            return
    pytest.fail("it never changed the scenario")


def test_an_actor_that_the_map_places_can_be_clicked_but_not_dragged():
    state = StudioState(open_file("platformer"))
    run = scene_run(state)
    carrot = next(actor for actor in run.world.actors.declared if actor.name.startswith("carrot#"))
    drag = scene_edits.Drag(state.document, run, carrot)
    with pytest.raises(InputError, match="Move it in the map"):
        drag.by(4, 4)
    assert not state.document.dirty


def machines_that_load(path):
    loading = set()
    for machine in "gba", "cpc":
        with contextlib.suppress(InputError):
            scenarios.load(path, machine=machine)
            loading.add(machine)
    return loading


@pytest.mark.parametrize("example", bundled())
def test_random_edits_load_and_undo(example, tmp_path):
    shutil.copytree(bundled()[example].parent, tmp_path, dirs_exist_ok=True)
    add_pictures(tmp_path)
    path = tmp_path / bundled()[example].name
    original, machines = path.read_bytes(), machines_that_load(path)
    # Not hypothesis: its draws depend on which modules are loaded, and shrinking takes minutes.
    for run in range(RUNS):
        path.write_bytes(original)
        state = StudioState(open_file(str(path)))
        document, rng = state.document, random.Random(f"{example} {run}")
        for name in rng.choices(sorted(EDITS), k=EDITS_PER_RUN):
            attempt(state, name, rng.randrange(1 << 16))
        document.save()
        scenarios.load(path)
        written_for = {document.own_machine, *tomllib.loads(document.plain).get("on", {})}
        assert machines_that_load(path) >= machines & written_for
        while document.undoable:
            document.undo()
        document.save()
        assert path.read_bytes() == original
