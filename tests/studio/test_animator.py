import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scenarios
from beamcore.errors import InputError
from scenarios.format.values import MAX_STEPS
from scenarios.studio import jitter
from scenarios.studio.animation_preview import preview
from tests.studio.helpers import SHEET, WALK, changed_lines, figure, save, settle, sheet

SHIFTS = [(0, 0), (3, -2), (-5, 1), (0, 6), (7, 7), (-8, -6)]


def table(state, name="walk"):
    return state.document.get("animations", name)


def test_a_first_animation_brings_its_actor(studio):
    state = studio(SHEET)
    for number in 2, 0:
        state.animator.insert([state.art.images["hero"][number]])
    assert table(state) == {"sheet": "hero", "images": [2, 0], "every": 8}
    assert settle(state).scene.playback.run.world.actors["hero"].image == 2


def test_moving_a_phase_changes_one_line(studio):
    state = studio()
    state.animator.index = 2
    state.animator.move(5, 0)
    assert changed_lines(WALK, state.document.text) == [
        "- dx = 1  # to the right",
        "+ dx = [1, 1, 5, 1, 1, 1]  # to the right",
    ]
    assert state.animator.places[2:4] == [(7, 0), (8, 0)]


def test_later_phases_can_stay_in_place_and_offsets_stay_in_a_byte(studio):
    animator = studio().animator
    before, animator.pin_later, animator.index = animator.places, True, 1
    animator.move(4, -3)
    assert animator.places == [before[0], (5, -3), *before[2:]]
    animator.move(500, -500)
    assert animator.phases[1][1:3] == (127, -128)


def test_a_phase_takes_its_offset_and_time_along(studio):
    state = studio()
    animator = state.animator
    animator.move(9, 0)
    animator.retime(20)
    animator.reorder(2)
    animator.repeat()
    animator.index = 0
    animator.delete()
    assert table(state) == {
        "sheet": "hero",
        "images": [2, 0, 0, 3, 4, 5],
        "dx": [1, 9, 9, 1, 1, 1],
        "every": [4, 20, 20, 4, 4, 4],
    }


def test_times_convert_and_sheets_mix(studio):
    state = studio(WALK + SHEET.replace("sheets.hero", "sheets.other"))
    state.animator.change_unit(20)
    state.animator.insert([state.art.images["other"][3]])
    assert table(state) == {
        "sheet": "hero",
        "images": [0, "other:3", 1, 2, 3, 4, 5],
        "dx": 1,
        "ms": 80,
    }


def test_a_priority_does_not_change_the_ending(studio):
    state = studio()
    state.animator.change("priority", 2)
    assert (state.animator.animation.priority, state.animator.animation.end) == (2, "loop")


def test_the_number_of_phases_has_a_limit(studio):
    state = studio()
    state.animator.insert(state.art.images["hero"][:1] * (MAX_STEPS - 6))
    with pytest.raises(InputError, match="the limit is 255"):
        state.animator.repeat()
    assert len(state.animator.phases) == MAX_STEPS


def test_an_aseprite_tag_gets_a_table_when_it_is_edited(studio):
    frames = [
        {"frame": {"x": 32 * n, "y": 0, "w": 32, "h": 32}, "duration": 50 + n} for n in range(6)
    ]
    tag = {"name": "hop", "from": 1, "to": 2, "direction": "forward", "repeat": "1"}
    export = json.dumps({"frames": frames, "meta": {"image": "hero.png", "frameTags": [tag]}})
    state = studio('sheets.hero.file = "hero.json"\nactors.a.play = "hop"\n', hero_json=export)
    state.animator.select("hero:hop")
    state.animator.move(3, 0)
    expected = {"sheet": "hero", "images": [1, 2], "ms": [51, 52], "end": "hold", "dx": [3, 0]}
    assert table(state, "hero:hop") == expected
    assert settle(state).scene.playback.run.world.actors["a"].x == 3


def test_a_new_name_is_followed_everywhere(studio):
    text = f"""{WALK}gaits = {{ left = "walk" }}
[animations.start]
sheet = "hero"
end = "walk"
[[timeline]]
frame = 0
spawn = "walk"
[[timeline]]
frame = 1
actor = "hero"
play = "walk"
[on.cpc]
animations.walk.dx = 2
"""
    state = studio(f'title = "walk"\n{text}')
    state.animator.rename("stroll")
    assert state.document.text == f'title = "walk"\n{text.replace("walk", "stroll")}'
    with pytest.raises(InputError, match="cannot be called"):
        state.animator.rename("start")


def test_deleting_an_animation_leaves_a_scene_that_runs(studio):
    state = studio(f'{WALK}[animations.start]\nsheet = "hero"\nend = "walk"\n')
    state.animator.remove()
    assert not settle(state).scene.problem and table(state) is None
    assert state.scene.playback.run.world.actors["hero"].playing is None
    assert "# The one actor" in state.document.text


def test_the_preview_is_the_machines_own_picture(studio, machine):
    shown = preview(studio().document, "walk", machine)
    run = scenarios.load("scene.toml", machine=machine)
    for _ in range(9):
        shown.step(3), run.step(3)
        assert shown.backend.picture().any() and np.array_equal(
            shown.backend.picture(), run.picture()
        )


def test_an_actor_off_the_screen_is_previewed_in_the_middle(studio):
    shown = preview(studio(WALK.replace("[40,", "[280,")).document, "walk", "gba")
    assert shown.world.actors["actor"].at == (104, 64)


@pytest.mark.parametrize("flip", [False, True])
def test_the_proposal_is_the_shifts_negated_and_cancels_them(studio, folder, flip):
    save(folder / "hero.png", sheet([figure()] * 6, SHIFTS))
    state = studio(WALK.replace("every", f"flip = {str(flip).lower()}\nevery"))
    corrections = state.animator.corrections()
    assert corrections == [(dx if flip else -dx, -dy) for dx, dy in SHIFTS]
    state.animator.cancel_jitter(corrections, replace=True)
    state.save()
    run, pictures = scenarios.load("scene.toml"), set()
    for _ in range(13):  # more than two laps
        run.step(4)
        pictures.add(run.picture().tobytes())
    assert len(pictures) == 1 and run.picture().any()


def test_a_proposal_can_keep_the_movement(studio, folder):
    save(folder / "hero.png", sheet([figure()] * 6, SHIFTS))
    animator = studio().animator
    animator.cancel_jitter(animator.corrections(), replace=False)
    seen = np.add(animator.places, SHIFTS)
    assert np.diff(seen, axis=0).tolist() == [[1, 0]] * 5


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(-8, 10), st.integers(-6, 8)), min_size=2, max_size=4))
def test_shifts_are_found_though_the_legs_differ_or_the_paper_is_opaque(shifts):
    figures = [np.vstack([figure()[:12], figure(n + 1)[12:]]) for n in range(len(shifts))]
    expected = [(shifts[0][0] - dx, shifts[0][1] - dy) for dx, dy in shifts]
    assert jitter.corrections(np.hsplit(sheet(figures, shifts), len(shifts))) == expected
    papered = np.pad(sheet(figures, shifts), ((1, 0), (0, 0), (0, 0))) | np.uint8([0, 0, 0, 255])
    assert jitter.corrections(np.hsplit(papered, len(shifts))) == expected


def test_the_size_of_a_picture_to_line_up_has_a_limit():
    assert jitter.corrections([figure(0, jitter.MAX_SIDE, 2)]) == [(0, 0)]
    with pytest.raises(InputError, match="the limit is 512"):
        jitter.corrections([figure(0, jitter.MAX_SIDE + 1, 2)])
