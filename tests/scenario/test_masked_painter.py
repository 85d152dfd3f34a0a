"""The CPC's masked painter against plain NumPy: the screen, the time, and the order of writes."""

import numpy as np
import pytest

import cpcsim
from cpcsim.hardware import RAM, RAM_BYTES, SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.work_clock import WorkClock
from scenarios.backends.cpc.masked import MaskedPainter, Stamp, screen_of
from scenarios.backends.cpc.masked_kernel import COPY_COST, LINE_COST, MASK_COST, SPRITE_COST
from scenarios.backends.cpc.pens import Stencil

SHAPE = SCREEN_LINES, SCREEN_COLUMNS
ADDRESSES = screen_of(np.arange(RAM_BYTES)).reshape(SHAPE)


def draw(screen, stencil, column, line, across=False, down=False):
    """Returns which bytes it covers."""
    y, x = np.indices(SHAPE) - np.array([line, column])[:, None, None]
    inside = (y >= 0) & (down | (y < stencil.lines)) & (x >= 0) & (across | (x < stencil.columns))
    part = y[inside] % stencil.lines, x[inside] % stencil.columns
    screen[inside] = screen[inside] & stencil.keep[part] | stencil.data[part]
    return inside


def covered(stamp):
    return draw(np.zeros(SHAPE, np.uint8), *stamp[1:])


def cost(stamp, passes, per_byte):
    lines = covered(stamp).any(axis=1).sum()
    return passes * (SPRITE_COST + lines * LINE_COST) + covered(stamp).sum() * per_byte


def placed(random):
    """A stencil of any width, of which at least a byte shows."""
    lines, columns = random.integers(1, 60), random.choice([1, 5, 16, 17, 33, 100])
    stencil = Stencil(*random.integers(0, 256, (2, lines, columns), np.uint8))
    return stencil, *random.integers((1 - columns, 1 - lines), SHAPE[::-1]).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_random_drawings(seed):
    random = np.random.default_rng(seed)
    machine = cpcsim.Machine()
    clock = WorkClock(machine, interrupts=bool(seed % 2))
    painter, redrawn = MaskedPainter(clock), []
    painter.observer = lambda stamps, _: redrawn.append(stamps)
    under, shown, old = np.zeros(SHAPE, np.uint8), np.zeros(SHAPE, np.uint8), []
    for turn in range(8):
        # Someone else's write, which is still queued when the painter starts.
        place = tuple(random.integers(SHAPE))
        under[place] = shown[place] = ~shown[place]
        clock.store(ADDRESSES[place], shown[place], 100)

        scenery, dirty = None, np.zeros(SHAPE, bool)
        if turn % 3 == 1:
            scenery = [(*placed(random), *(random.random(2) < 0.5).tolist()) for _ in range(3)]
            before, under = under, np.zeros(SHAPE, np.uint8)
            for patch in scenery:
                draw(under, *patch)
            dirty = under != before
        time = COPY_COST * dirty.sum()
        new = [stamp for stamp in old if random.random() < 0.7]
        new += [Stamp(None, *placed(random)) for _ in range(3)]
        for stamp in {*old} ^ {*new}:
            dirty |= covered(stamp)
        restored, drawn = ([it for it in each if dirty[covered(it)].any()] for each in (old, new))
        time += sum(cost(stamp, 1, COPY_COST) for stamp in restored)
        time += sum(cost(stamp, 2, COPY_COST + MASK_COST) for stamp in drawn)
        screen = under.copy()
        for stamp in new:
            draw(screen, *stamp[1:])

        start, length, changed = clock.now(), int(time * clock.pace + 0.5), screen != shown
        assert painter.draw(new, scenery)
        times, *writes, kinds = machine.pending_writes()[1:].T
        assert (clock.time - start, redrawn.pop()) == (length, drawn)
        assert np.array_equal(writes, [ADDRESSES[changed], screen[changed]]) and all(kinds == RAM)
        assert np.array_equal(times - start, np.arange(1, len(times) + 1) * length // len(times))
        assert np.array_equal(painter.under, under)
        assert not painter.draw(new, None)
        clock.catch_up()
        shown, old = screen, new
