import tomllib

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.studio import key_names, settings
from scenarios.studio.bindings import Draft, bindings, unbind
from scenarios.studio.scene_edits import add_actor
from scenarios.studio.toml_text import append
from tests.studio.helpers import SHEET, WALK, changed_lines, settle

FIGHTER = f"""\
{SHEET}
[animations]
walk = {{ sheet = "hero", images = [0, 1, 2], every = 4 }}
punch = {{ sheet = "hero", images = [4, 5], every = 4 }}

[actors.hero]
at = [40, 12]
play = "walk"
"""


def bind(state, key, animation, *, protected=None, changing=None, **chosen):
    binding = None if changing is None else bindings(state.document, "hero")[changing]
    draft = Draft(state.document, state.art, "hero", binding)
    draft.choose_key(key)
    draft.choose_animation(animation)
    for field, value in chosen.items():
        draft.choose(field, value)
    draft.protected = draft.protected if protected is None else protected
    draft.apply()


def played(state, machine, keys):
    """The hero's image, x and flip on each frame, under each frame's keys."""
    state.save()
    run = scenarios.load("scene.toml", machine=machine)
    hero, held, seen = run.actors["hero"], set(), []
    for now in map(set, map(str.split, keys)):
        for key in now ^ held:
            (run.press if key in now else run.release)(key)
        held = now
        run.step()
        seen.append((hero.image, hero.x, hero.flip))
    return seen


@pytest.mark.parametrize("punch_first", [False, True])
def test_a_walk_waits_for_its_key_and_for_a_protected_punch(studio, machine, punch_first):
    state = studio(f'machine = "{machine}"\n{FIGHTER}')
    fire = "a" if machine == "gba" else "joy_fire"
    for name in ("punch", "walk") if punch_first else ("walk", "punch"):
        bind(state, fire if name == "punch" else "right", name, protected=name == "punch")
    assert len(state.document.undoable) == 2
    keys = [""] * 6 + ["right"] * 5 + ["", fire] + ["right"] * 8 + ["", fire] + [""] * 8
    images, xs, _ = zip(*played(state, machine, keys), strict=True)
    assert "".join(map(str, images)) == "0000000000104444555500444455550"
    assert list(xs) == [40] * 6 + [41, 42, 43, 44] + [45] * 10 + [46] * 11


def test_a_punch_that_is_not_protected_is_cut_short(studio):
    state = studio(FIGHTER)
    bind(state, "right", "walk")
    bind(state, "a", "punch", protected=True)
    bind(state, "a", "punch", protected=False, changing=1)
    assert [seen[0] for seen in played(state, "gba", ["a", "right"])] == [4, 0]
    assert state.art.animations["punch"].end == "hold"


def test_one_walk_serves_both_ways_and_a_punch_keeps_the_facing(studio):
    state = studio(FIGHTER)
    for key, name in ("right", "walk"), ("left", "walk"), ("a", "punch"):
        bind(state, key, name)
    seen = played(state, "gba", ["left", "a", "right"])
    assert seen == [(0, 39, "x"), (4, 39, "x"), (0, 40, "none")]


def test_the_second_arrow_turns_back_an_actor_that_the_first_mirrored(studio):
    state = studio(FIGHTER)
    bind(state, "left", "walk", flip="x")
    bind(state, "right", "walk")
    assert [seen[2] for seen in played(state, "gba", ["left", "right"])] == ["x", "none"]


def test_trying_a_joystick_binding_makes_the_arrows_a_joystick_on_the_cpc_alone(studio):
    state = studio(f'machine = "cpc"\n{FIGHTER}')
    bind(state, "joy_left", "walk")
    state.try_keys()
    state.scene.seek(0)
    settle(state).keyboard.press("LEFT", {})
    state.scene.seek(3)
    assert settle(state).scene.playback.run.actors["hero"].x == 37
    state.set_machine("gba")
    assert not state.keyboard.joystick


def test_an_animation_that_moves_gets_no_second_move(studio):
    state = studio(WALK)
    bind(state, "right", "walk")
    assert state.document.get("keys") == [
        {"key": "right", "when": "held", "actor": "hero", "play": "walk"}
    ]
    draft = state.begin_binding("hero")
    draft.choose_animation("walk")
    draft.choose_key("left")
    assert draft.goes_backwards and draft.flip is None


def test_changing_a_binding_keeps_the_rest_of_its_entry(studio):
    entry = '[[keys]]\nkey = ["a", "x", "joy_fire"]  # hit\nactor = "hero"\nadd = { hits = 1 }\n'
    state = studio(FIGHTER + entry)
    bind(state, "b", "punch", changing=0)
    assert changed_lines(FIGHTER + entry, state.document.text) == [
        '- key = ["a", "x", "joy_fire"]  # hit',
        '+ key = ["b", "z", "joy_fire"]  # hit',
        '+ play = "punch"',
    ]
    assert bindings(state.document, "hero")[0].effect == "punch · add"


def test_a_machines_own_keys_are_edited_in_its_table(studio):
    entry = 'key = "up"\nactor = "hero"\nplay = "punch"\n'
    state = studio(f"{FIGHTER}[[keys]]\n{entry}[[on.cpc.keys]]\n{entry}")
    state.set_machine("cpc")
    bind(state, "q", "punch")
    assert [binding.table.key for binding in bindings(state.document, "hero")] == [["up"], ["q"]]
    for _ in range(2):
        unbind(state.document, bindings(state.document, "hero")[0])
    assert not bindings(state.document, "hero")
    assert len(state.document.get("keys", machine="gba")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "a = 1",
        "keys = []\n",
        'keys = [\r\n  { key = "up" },  # first\r\n]\r\n',
        '[[keys]]\r\nkey = "up"\r\n[keys.set]\r\nn = 1\r\n\r\n# The end\r\n[z]\r\n',
    ],
)
def test_an_entry_is_added_to_a_list_in_any_form(text):
    entry, before = {"key": ["a", "x"], "move": [1, 0.5]}, tomllib.loads(text)
    after = append(text, ("keys",), entry)
    assert tomllib.loads(after) == before | {"keys": [*before.get("keys", []), entry]}
    assert after.count("#") == text.count("#")
    assert after.count("\r") in (0, after.count("\n"))


def test_no_key_of_one_machine_works_another_button_of_the_other():
    for button in key_names.keys_of("gba"):
        keys = key_names.rebound([], button, "gba", "gba")
        assert key_names.usable(keys, "gba") == [button]
    assert key_names.usable(["a", "x"], "cpc") == ["x"]
    assert key_names.rebound(["a", "x"], "space", "cpc", "gba") == ["a", "space"]
    assert key_names.rebound(["a"], "space", "cpc", "cpc") == ["space"]


def test_a_draft_of_an_older_text_is_refused(studio):
    state = studio(FIGHTER)
    bind(state, "right", "walk")
    draft = state.begin_binding("hero", bindings(state.document, "hero")[0])
    state.document.undo()
    with pytest.raises(InputError, match="changed meanwhile"):
        draft.apply()


def test_settings_are_set_and_their_defaults_left_out(studio):
    text = WALK + '[layers.sky]\nfile = "hero.png"\n'
    state = studio(text)
    for table, name, key, value in (
        ("actors", "hero", "visible", False),
        ("actors", "hero", "type", "foe"),
        ("actors", "hero", "chase.target", "hero"),
        ("actors", "hero", "gaits.left", "walk"),
        ("actors", "hero", "within", [0, 0, 240, 160]),
        ("layers", "sky", "speed", [0.5, 0]),
        ("layers", "sky", "repeat", [True, False]),
    ):
        before = settings.value_of(state.document, table, name, key)
        settings.change(state.document, state.art, table, name, key, value)
        assert settings.value_of(state.document, table, name, key) == value != before
        settings.change(state.document, state.art, table, name, key, before)
        assert state.document.text == text, key


def test_a_default_that_replaces_a_machines_own_value_leaves_the_shared_one(studio):
    state = studio(WALK + "order = 3\n[on.gba]\nactors.hero.order = 5\n")
    settings.change(state.document, state.art, "actors", "hero", "order", 0)
    orders = [state.document.get("actors", "hero", "order", machine=m) for m in ("gba", "cpc")]
    assert orders == [0, 3]


def test_an_actor_with_no_animation_left_keeps_its_picture(studio):
    state = studio(FIGHTER.replace('play = "walk"', 'play = "punch"'))
    settings.change(state.document, state.art, "actors", "hero", "play", None)
    assert state.document.get("actors", "hero") == {"at": [40, 12], "sheet": "hero", "image": 4}


def test_an_actor_is_added_with_a_still_image(studio):
    state = studio(WALK)
    name = add_actor(state.document, state.art.images["hero"][3])
    state.save()
    assert scenarios.load("scene.toml").actors[name].image == 3


def test_a_setting_that_would_not_load_is_refused(studio):
    state = studio(WALK)
    with pytest.raises(InputError, match="only an actor with gravity"):
        settings.change(state.document, state.art, "actors", "hero", "patrol", True)
    assert state.document.text == WALK


def test_swapping_an_image_keeps_the_offsets_and_times(studio):
    text = WALK.replace("dx = 1", "dx = [1, 2, 3, 4, 5, 6]")
    state = studio(text)
    state.animator.index = 2
    state.animator.swap(state.art.images["hero"][5])
    assert state.document.text == text.replace("[0, 1, 2,", "[0, 1, 5,")
