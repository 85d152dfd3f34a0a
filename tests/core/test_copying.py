import weakref

import numpy as np
import pytest

from beamcore.copying import CannotCopyError, Frozen
from beamcore.errors import InputError
from cpcsim.basic.tokens import END


class Thing:
    pass


def test_views_of_one_array_share_the_memory_of_its_copy():
    records = np.zeros(3, [("a", np.int64), ("b", np.uint8, 8)])
    words = records.view(np.uint8).data.cast("q")
    frozen = Frozen((records, records[1], words[2:], records["b"][::-1].T))
    words[0] = 7
    copy, record, later_words, turned = Frozen(frozen.copy()).copy()
    later_words[0], turned[5, 0] = 9, 3
    assert (copy["a"].tolist(), record["a"], copy["b"][2, 5]) == ([0, 9, 0], 9, 3)
    assert records["a"].tolist() == [7, 0, 0] and not frozen.copy()[0]["a"].any()
    assert copy.ctypes.data % 64 == records.ctypes.data % 64 and later_words.format == "q"


def test_closures_share_their_copied_variables():
    count, seen = 0, []

    def add(step=1, note=seen.append):
        nonlocal count
        count += step
        note(count)
        return add

    add()
    copied_add, read, copied_seen = Frozen((add, lambda: count, seen)).copy()
    assert copied_add(5) is copied_add
    assert (read(), copied_seen, count, seen) == (6, [1, 6], 1, [1])


def test_constants_and_what_cannot_change_are_shared():
    fixed = np.arange(4)
    fixed.flags.writeable = False
    values = [fixed, END, Thing(), InputError("cause", fix="Fix.")]
    assert list(map(id, Frozen(values, (Thing,)).copy())) == list(map(id, values))


def test_weak_keys_follow_their_copies():
    key = Thing()
    copied_key, table = Frozen((key, weakref.WeakKeyDictionary({key: 1}))).copy()
    assert copied_key is not key and dict(table) == {copied_key: 1}


@pytest.mark.parametrize(
    "value",
    [(n for n in range(3)), np.frombuffer(bytearray(8)), np.array([Thing()])],
    ids=["generator", "foreign memory", "objects"],
)
def test_what_would_be_copied_wrongly_is_refused(value):
    with pytest.raises(CannotCopyError):
        Frozen([value])
