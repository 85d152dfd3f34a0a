"""Choosing and locking the CPC's inks."""

import numpy as np
import pytest

from scenarios.examples import bundled
from scenarios.runtime.loading import start
from scenarios.studio import inks
from scenarios.studio.document import Document
from tests.studio.helpers import WALK, save, sheet

CPC_WALK = f'machine = "cpc"\n{WALK}'
GREEN_AND_BLUE = np.array([(0, 255, 0, 255), (0, 0, 255, 255)], np.uint8)


def first_frame(document):
    run = start(document.path, document.plain, machine="cpc")
    run.step()
    return run.backend.monitor()


def begin_importing_a_frog(state, folder):
    save(folder / "frog.png", sheet([GREEN_AND_BLUE[np.indices((18, 14))[0] % 2]]))
    state.import_picture(folder / "frog.png")
    state.importing.update()
    return state.importing


@pytest.mark.parametrize("lock", [False, True])
def test_a_new_picture_recolours_the_hero_only_while_unlocked_and_says_so(studio, folder, lock):
    state = studio(CPC_WALK)
    document, before = state.document, first_frame(state.document)
    if lock:
        inks.lock(document)
    importing = begin_importing_a_frog(state, folder)
    importing.change(kind="layers")
    importing.update()
    assert importing.recolours != lock
    state.accept_import()
    document.edit("Hide", {("layers", "frog", "visible"): False})
    assert np.array_equal(first_frame(document), before) == lock


def test_a_new_picture_takes_the_free_pens(studio, folder):
    state = studio(CPC_WALK + "\n[cpc]\nmode = 0\n")
    inks.lock(state.document)
    before = inks.locked(state.document)
    begin_importing_a_frog(state, folder).accept()
    after = inks.locked(state.document)
    assert after[:4] == before and sorted(after[4:]) == [2, 18]


def test_choosing_an_ink_locks_the_others_and_unlocking_frees_them(studio):
    document = studio(CPC_WALK).document
    before, picture = inks.in_use(document), first_frame(document)
    inks.set_ink(document, 2, 7)
    assert inks.locked(document) == inks.in_use(document) == [*before[:2], 7, before[3]]
    inks.unlock(document)
    assert inks.locked(document) is None and np.array_equal(first_frame(document), picture)


def test_locked_inks_leave_pen_0_to_a_gradient(studio):
    document = studio(f'backdrop = ["#0000ff", "#ff0000"]\n{CPC_WALK}').document
    before = first_frame(document)
    inks.lock(document)
    assert np.array_equal(first_frame(document), before)


@pytest.mark.parametrize("example", ["island", "brawler"])
def test_locking_changes_no_pixel(example):
    document = Document(bundled()[example])
    inks.unlock(document)
    before = first_frame(document)
    inks.lock(document)
    assert inks.locked(document) and np.array_equal(first_frame(document), before)
