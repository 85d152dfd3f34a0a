"""Packing the colours of tiles into banks of 15, so that each tile finds all of its own in one.

This is bin packing where items overlap, which has no quick exact answer. Banks are filled
greedily; if that takes too many, a few at a time are emptied and filled again.
"""

import random
from typing import NamedTuple

import numpy as np

from scenarios.world.art import Palette

BANKS, BANK_COLOURS = 16, 15
REPAIRS = 400
MAX_EXCESS = 3  # a first packing with this many times too many banks is past repair


class TileArt(NamedTuple):
    """The (n, 8, 8) `tiles` that use a palette. `depth` pins their bits a pixel."""

    palette: Palette
    tiles: np.ndarray
    depth: int | None = None


def pack_banks(needs: np.ndarray, limit: int) -> np.ndarray | None:
    """At most `limit` banks, one of which holds each row of `needs`; None if none were found.

    Both are tables of booleans, with a column for each colour.
    """
    too_many = needs.any(axis=0).sum() > limit * BANK_COLOURS
    if too_many or needs.sum(axis=1).max(initial=0) > BANK_COLOURS:
        return None
    # As floats, the overlaps of all the rows with a bank are one quick matrix product.
    rows = np.unique(needs[needs.any(axis=1)], axis=0).astype(np.float32)
    chance = random.Random(0)
    best = _complete([], rows, limit * MAX_EXCESS, None)
    for _ in range(REPAIRS):
        if best is None or len(best) <= limit:
            break
        trial = _complete(_without_some(best, rows, chance), rows, len(best), chance)
        if trial is not None and _cost(trial) <= _cost(best):
            best = trial
    if best is None or len(best) > limit:
        return None
    return np.array(best, bool).reshape(len(best), needs.shape[1])


def _cost(banks: list[np.ndarray]) -> tuple[int, float]:
    return len(banks), float(np.sum(banks))


def _held(rows: np.ndarray, bank: np.ndarray) -> np.ndarray:
    return rows @ (1 - bank) == 0


def _without_some(
    banks: list[np.ndarray], rows: np.ndarray, chance: random.Random
) -> list[np.ndarray]:
    """Drop a bank and a few like it. The others keep only the colours that their rows need."""
    first = chance.choice(banks)
    by_likeness = sorted(banks, key=lambda bank: (bank @ first + 1) * chance.random())
    kept = []
    for bank in by_likeness[: -chance.randint(1, 4)]:
        held = _held(rows, bank)
        if held.any():
            kept.append(rows[held].max(axis=0))
            rows = rows[~held]
    return kept


def _complete(
    banks: list[np.ndarray], rows: np.ndarray, limit: int, chance: random.Random | None
) -> list[np.ndarray] | None:
    """Fill these banks, and then new ones, until every row is held."""
    for bank in banks:
        rows = rows[~_held(rows, bank)]
    filled: list[np.ndarray] = []
    while len(rows):
        if len(filled) == limit:
            return None
        if len(filled) < len(banks):
            bank = banks[len(filled)]
        else:
            bank = rows[chance.randrange(len(rows)) if chance else rows.sum(axis=1).argmax()]
        filled.append(_fill(bank, rows))
        rows = rows[~_held(rows, filled[-1])]
    return filled + banks[len(filled) :]


def _fill(bank: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Add the rows that are most like the bank, while they fit."""
    while True:
        new = rows @ (1 - bank)
        fits = (new > 0) & (new <= BANK_COLOURS - bank.sum())
        if not fits.any():
            return bank
        rows, new = rows[fits], new[fits]
        bank = np.maximum(bank, rows[((rows @ bank + 0.5) / new).argmax()])
