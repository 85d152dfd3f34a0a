"""Removing, renaming and saving leave a scenario that loads."""

import tomllib

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.examples import bundled
from scenarios.studio import naming
from scenarios.studio.art import Art
from scenarios.studio.document import Document
from scenarios.studio.state import ANIMATE, IMPORT
from tests.studio.helpers import WALK, figure, save, settle

USES = f"""\
keys = [{{ key = "a", actor = "hero", play = "walk", move = [1, 0] }}, {{ key = "b", fade = 1 }}]
texts.score.say = "Score {{hero.score}}"
{WALK}vars.score = 0
gaits = {{ left = "walk" }}

[actors.dog]
sheet = "hero"
chase = {{ target = "hero" }}

[[expect]]
actor = "hero"
playing = "walk"

[[on.cpc.keys]]
key = "a"
remove = ["hero"]

[on.cpc.actors.hero]
at = [0, 0]
"""


@pytest.mark.parametrize("example", bundled())
def test_each_kind_of_name_in_an_example_can_be_removed_and_renamed(example):
    document = Document(bundled()[example])
    art, original, scenario = Art(document), document.text, document.source.scenario
    for table in naming.NOUNS:
        for name in list(getattr(scenario, table))[:2]:
            naming.rename(document, art, table, name, "other-name")
            assert document.get(table, "other-name") and not document.get(table, name)
            if table == "sheets" and document.get("map", "sheet") == "other-name":
                with pytest.raises(InputError, match="there is no map"):  # and actors on its cells
                    naming.remove(document, art, table, "other-name")
            else:
                naming.remove(document, art, table, "other-name")
                assert "other-name" not in document.text and not document.load_error(document.text)
                document.undo()
            document.undo()
            assert document.text == original


def test_removing_an_actor_takes_only_what_depends_on_it(studio):
    state = studio(USES)
    state.remove("actors", "hero")
    tables = tomllib.loads(state.document.text)
    assert tables["keys"] == [{"key": "b", "fade": 1}] and "expect" not in tables
    assert tables["actors"] == {"dog": {"sheet": "hero"}}
    assert tables["texts"]["score"]["say"] == "Score " and tables["on"] == {"cpc": {"keys": []}}


def test_removing_an_animation_keeps_the_rest_of_an_entry(studio):
    state = studio(USES)
    state.remove("animations", "walk")
    assert state.document.get("keys")[0] == {"key": "a", "actor": "hero", "move": [1, 0]}
    assert "walk" not in state.document.text


def test_renaming_an_actor_leaves_the_sheet_of_its_name(studio):
    state = studio(USES)
    state.rename("actors", "hero", "ada")
    assert state.document.text.count("ada") == 7
    assert state.document.text.replace("ada", "hero") == USES


@pytest.mark.parametrize("tab", [ANIMATE, IMPORT])
def test_an_edit_that_does_not_load_shows_and_is_not_saved(studio, folder, tab):
    state = studio()
    state.tab = tab
    save(folder / "extra.png", figure())
    state.document.edit("Add", {("images", "extra", "file"): "extra.png"})
    settle(state)
    (folder / "extra.png").unlink()
    state.update()
    assert 'no "extra.png"' in state.problem
    for write in state.save, lambda: state.save_copy("copy"):
        with pytest.raises(InputError, match="not saved"):
            write()
    assert [path.read_text() for path in folder.glob("*.toml")] == [WALK]
    state.document.undo()
    state.update()
    assert not state.problem


def test_a_file_that_was_already_broken_is_not_called_saved(studio):
    state = studio(WALK.replace('play = "walk"', 'play = "nothing"'))
    state.document.edit("Move", {("actors", "hero", "at"): [1, 1]})
    state.save()
    assert state.message.bad and "Saved" not in state.message.text and not state.document.dirty


def test_looking_at_the_other_machine_is_no_edit(studio):
    state = studio()
    state.set_machine("cpc")
    assert settle(state).scene.playback.run.source.scenario.machine == "cpc"
    assert state.document.text == WALK and not state.document.undoable
    state.keep_machine()
    assert state.document.own_machine == "cpc"


def test_a_copy_has_its_name_and_the_original_stays_open(studio, folder):
    state = studio()
    state.document.edit("Move", {("actors", "hero", "at"): [1, 7]})
    state.save_copy("v1.2")
    assert scenarios.load("v1.2.toml").actors["hero"].y == 7
    assert state.document.path.name == "scene.toml" and state.document.dirty
    for name in "v1.2.toml", "scene", "", "../up":
        with pytest.raises(InputError):
            state.save_copy(name)
    assert (folder / "scene.toml").read_text() == WALK
