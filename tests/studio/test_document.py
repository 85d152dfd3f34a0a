import copy
import errno
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scenarios
from beamcore.errors import InputError
from scenarios.examples import FOLDER, bundled
from scenarios.studio.document import Document
from scenarios.studio.toml_text import put, rename
from tests.studio.helpers import WALK, changed_lines, open_studio, save, settle

AT = ("actors", "hero", "at")
FORMS = {
    "plain": WALK.encode(),
    "BOM and CRLF": b"\xef\xbb\xbf" + WALK.replace("\n", "\r\n").encode(),
    "CR": WALK.replace("\n", "\r").encode(),
    "mixed line ends": WALK.replace("\n", "\r\n", 5).encode(),
    "trailing spaces": WALK.replace("\n", " \t\n").encode() + b"\n\n",
    "no last newline": WALK.rstrip().encode(),
    "Latin-1 comment": WALK.replace("six", "s\xe9is").encode("latin-1"),
    "interleaved entries": (
        f'{WALK}[[timeline]]\nframe=1\nfade=0\n[[expect]]\ntext=""\n[[timeline]]\nframe=2\nfade=0\n'
    ).encode(),
    "dotted": b'actors . "hero".at=[40,12] # here\ntitle = """\n[a]\nat = [40"""\n',
    "inline": b"[actors]\nhero={at=[ 40, 12 ],vars={a='#}'}}  # [40]\n",
}
TANGLE = """\
# top
a = 1
b.c = [1, 2]  # pair
[t]
i = { x = 1, y = { z = [1] }, p.q = 2 }
s = '''
[fake]
k = 1'''

# about u
[u.v]
k = [
  [1, 2],  # row
  [3, 4],
]
[[e]]
n = 1
[u.w]
"odd key" = "]"
[[e]]
n = 2"""
TABLES = [(), ("b",), ("t",), ("t", "i"), ("t", "i", "y"), ("t", "i", "p"), ("u", "v")]
TABLES += [("u", "w"), ("u", "new"), ("new", "é é"), ("e", 0), ("e", 1), ("u",), ("b", "new")]


@pytest.mark.parametrize("form", FORMS)
def test_one_edit_changes_only_its_own_bytes(folder, form):
    save(path := folder / "scene.toml", FORMS[form])
    document = Document(path)
    document.move_aside()
    assert document.path.read_bytes() == FORMS[form]
    document.edit("Move", {AT: [47, 12]})
    document.save()
    assert document.path.read_bytes() == FORMS[form].replace(b"40", b"47", 1)


@pytest.mark.parametrize("name", bundled())
def test_an_example_is_saved_as_an_exact_copy(folder, name):
    original = bundled()[name].read_bytes()
    document = Document(bundled()[name])
    document.save()
    assert document.path == folder / name / f"{name}.toml"
    assert document.path.read_bytes() == original
    document.edit("Retitle", {("title",): "Mine"})
    document.save()
    gone, new = changed_lines(original.decode(), document.path.read_text("utf-8"))
    assert (gone[:9], new[:16]) == ("- title =", '+ title = "Mine"')
    assert bundled()[name].read_bytes() == original


def test_a_second_copy_of_an_example_leaves_the_first_and_runs(folder):
    for _ in range(2):
        (document := Document(FOLDER / "walk" / "walk.toml")).save()
    assert document.path == folder / "walk-2" / "walk.toml"
    assert scenarios.load(document.path).actors["hero"].x == 40


def _pruned(tables):
    pruned = {k: _pruned(v) if isinstance(v, dict) else v for k, v in tables.items()}
    return {key: value for key, value in pruned.items() if value != {}}


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(TABLES),
            st.sampled_from(["a", "c", "k", "n", "q", "s", "x", "z", "odd key"]),
            st.sampled_from([None, 7, "a\"'#\n", [], [5, 6, 7], [[1, 2, 3]], [[9, 2], [3, 4]]]),
        ),
        max_size=5,
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_edits_of_any_shape_give_those_values_and_keep_comments(edits, newline):
    text = TANGLE.replace("\n", newline)
    expected = tomllib.loads(text)
    for table, name, value in edits:
        text, holder = put(text, (*table, name), value), expected
        for part in table:
            holder = holder[part] if isinstance(holder, list) else holder.setdefault(part, {})
        holder[name] = copy.deepcopy(value)
        if value is None:
            del holder[name]
        assert _pruned(tomllib.loads(text)) == _pruned(expected)
    assert "# top" in text and "# about u" in text
    assert text.count("\n") == text.count(newline)


def test_new_keys_and_tables_stand_with_their_kind():
    text = put(put(WALK, ("animations", "walk", "dy"), 2), ("animations", "run", "sheet"), "hero")
    assert 'every = 4\ndy = 2\n\n[animations.run]\nsheet = "hero"\n\n# The one actor\n' in text
    assert put(put(text, ("animations", "run"), None), ("animations", "walk", "dy"), None) == WALK
    assert put("#:schema s\n\n[a]\n", ("seed",), 1) == "#:schema s\nseed = 1\n\n[a]\n"


def test_a_key_is_renamed_wherever_it_is_spelt():
    text = "a.'b'.c = 1\n[x]\nb = 1\n[a.b.d] # b\nb = 2\n"
    renamed = 'a."n n".c = 1\n[x]\nb = 1\n[a."n n".d] # b\nb = 2\n'
    assert rename(text, ("a", "b"), "n n") == renamed


def test_a_value_changes_in_the_machines_own_table_if_it_is_there(studio):
    document = studio(f"{WALK}[on.cpc]\nactors.hero.at = [8, 8]\n").document
    document.edit("Move", {AT: [41, 12]})
    document.edit("Machine", {("machine",): "cpc"})
    assert document.get(*AT) == [8, 8]
    document.edit("Move", {AT: [9, 8]})
    assert [document.get(*AT, machine=name) for name in ("gba", "cpc")] == [[41, 12], [9, 8]]


def test_a_drag_is_one_step_of_undo(studio):
    document = studio().document
    for x in range(41, 50):
        document.edit("Move", {AT: [x, 12]}, "drag")
    document.end_gesture()
    document.edit("Move", {AT: [60, 12]}, "drag")
    document.undo()
    assert document.get(*AT) == [49, 12]
    document.undo()
    assert (document.text, document.dirty, document.undoable) == (WALK, False, [])
    document.redo()
    assert document.get(*AT) == [49, 12] and document.dirty
    for x in 50, 49:
        document.edit("Move", {AT: [x, 12]}, "drag")
    document.end_gesture()
    assert (len(document.undoable), document.redoable) == (1, [])


def test_an_edit_that_breaks_the_format_is_refused_whole(studio):
    document = studio().document
    with pytest.raises(InputError, match="priority"):
        document.edit("Bad", {AT: [1, 1], ("animations", "walk", "priority"): 999})
    assert document.text == WALK


def test_a_full_disk_leaves_the_file_and_the_edits(studio, folder, monkeypatch):
    state = studio()
    state.document.edit("Move", {AT: [1, 1]})

    def fail(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    with state.guarded():
        state.save()
    assert state.message.bad and "scene.toml: cannot write it: No space" in state.message.text
    assert state.document.dirty and (folder / "scene.toml").read_text() == WALK
    assert sorted(path.name for path in folder.iterdir()) == ["hero.png", "scene.toml"]


THEIRS = WALK.replace("40", "99")


@pytest.fixture
def clash(studio, folder):
    document = studio().document
    document.edit("Move", {AT: [1, 1]})
    save(folder / "scene.toml", THEIRS)
    with pytest.raises(InputError, match="another program"):  # even before it is next polled
        document.save()
    assert document.conflict and document.path.read_text() == THEIRS
    return document


def test_after_loading_theirs_undo_brings_mine_back(clash):
    clash.load_theirs()
    assert (clash.text, clash.dirty, clash.conflict) == (THEIRS, False, False)
    clash.undo()
    assert clash.get(*AT) == [1, 1] and clash.dirty


def test_keeping_mine_writes_only_on_the_next_save(clash):
    clash.keep_mine()
    assert clash.dirty and clash.path.read_text() == THEIRS
    clash.save()
    assert "at = [1, 1]" in clash.path.read_text()


def test_keeping_both_makes_a_copy(clash, folder):
    clash.move_aside()
    assert (folder / "scene.toml").read_text() == THEIRS and not clash.conflict
    assert scenarios.load("scene-copy.toml").actors["hero"].y == 1


def test_a_deleted_file_can_be_saved_again(studio, folder):
    state = studio()
    (folder / "scene.toml").unlink()
    settle(state).save()
    assert (folder / "scene.toml").read_text() == WALK


def test_unsaved_work_is_rescued_beside_the_file(studio, folder):
    state = studio()
    assert state.rescue() is None
    state.document.edit("Move", {AT: [1, 1]})
    assert state.rescue() == folder / "scene-unsaved.toml"
    assert open_studio("scene-unsaved.toml").document.get(*AT) == [1, 1]
    assert (folder / "scene.toml").read_text() == WALK
