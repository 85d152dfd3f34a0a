"""New scenarios, and saving one under another name or in another folder."""

import shutil

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.examples import bundled
from scenarios.studio.document import Document
from scenarios.studio.files import new_file, scenario_path
from tests.studio.helpers import WALK


@pytest.mark.parametrize("example", bundled())
def test_a_scenario_saved_in_another_folder_still_finds_its_files(folder, example):
    original = bundled()[example]
    shutil.copytree(original.parent, folder / "old")
    document = Document(folder / "old" / original.name)
    machines = document.machines
    document.save_as(folder / "new/deeper/moved.toml")
    moved = Document(folder / "new/deeper/moved.toml")
    assert [moved.load_error(moved.text, machine) for machine in machines] == [None] * len(machines)
    assert (folder / "old" / original.name).read_bytes() == original.read_bytes()


def test_an_example_takes_its_files_along(folder):
    document = Document(bundled()["island"])
    document.save_as(folder / "mine/game.toml")
    assert document.path.read_bytes() == bundled()["island"].read_bytes()
    assert not document.bundled and "hero" in scenarios.load(document.path).actors


def test_undo_goes_back_past_a_move_with_paths_that_still_work(studio, folder):
    state = studio()
    state.remove("sheets", "hero")
    state.save_as(folder / "sub/other.toml")
    state.document.undo()
    state.save()
    assert (folder / "sub/other.toml").read_text() == WALK.replace("hero.png", "../hero.png")
    assert (folder / "scene.toml").read_text() == WALK


def test_no_file_is_replaced(studio, folder):
    state = studio(other_toml="# mine\n")
    for make in state.save_as, lambda path: new_file(path, "gba"):
        with pytest.raises(InputError, match=r"already a other\.toml"):
            make(folder / "other.toml")
    assert (folder / "other.toml").read_text() == "# mine\n"
    assert state.document.path.name == "scene.toml"


@pytest.mark.parametrize("typed", ["", " ", "..", "sub/", ".toml", "a\0b"])
def test_a_scenario_needs_a_name(folder, typed):
    with pytest.raises(InputError, match="Give it a name"):
        scenario_path(folder, typed)


def test_a_name_that_the_system_refuses_is_reported(studio, folder):
    state = studio()
    for typed in "x" * 300, "hero.png/scene":
        with pytest.raises(InputError):
            state.save_as(scenario_path(folder, typed))
        with pytest.raises(InputError):
            new_file(scenario_path(folder, typed), "gba").document.save()
    assert state.document.path.name == "scene.toml"
