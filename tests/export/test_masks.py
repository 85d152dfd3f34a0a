"""The exported Z80 routine draws what a scene draws, in the time that the scene is charged."""

import numpy as np
import pytest

import cpcsim
import scenarios
from cpcsim.assembler import assemble, assemble_text
from cpcsim.cpu import Z80, Stop
from cpcsim.hardware import SCREEN
from cpcsim.work_clock import WorkClock
from scenarios.backends.cpc.masked import MaskedPainter, Stamp, screen_of
from scenarios.backends.cpc.pens import Stencil
from scenarios.exporters import masks
from scenarios.runtime.run import runner_of

RETURN, ARGUMENTS, STORE, STACK = 0x100, 0x110, 0x8000, 0xBFF0


class Routine:
    def __init__(self, assembly):
        self.machine, self.labels = cpcsim.Machine(), assembly.labels
        for segment in assembly.segments:
            self.machine.load(*segment)
        self.cpu = Z80(self.machine)
        self.cpu.traps[RETURN] = 1
        self.screen = self.machine.ram[SCREEN:]

    def call(self, label, *arguments):
        """As BASIC's CALL does it. Returns the microseconds taken."""
        cpu, start = self.cpu, self.machine.cycle
        self.machine.load(ARGUMENTS, np.array(arguments[::-1]).astype("<u2").tobytes())
        cpu.ix, cpu.sp, cpu.pc = ARGUMENTS, STACK, self.labels[label]
        cpu.push(RETURN)
        assert cpu.run(start + 500_000) == Stop.TRAP
        assert cpu.sp == STACK
        return self.machine.cycle - start


@pytest.fixture(scope="module")
def routine():
    return Routine(assemble_text(f"org &200\n{masks.routine()}\nMASK_LIST dw IMAGE\nIMAGE"))


@pytest.mark.parametrize("columns", [1, 2, 3, 4, 8, 17, 80])
@pytest.mark.parametrize("lines", [1, 3, 8, 16, 33, 127])
def test_the_bytes_and_the_time_are_the_scenes(routine, columns, lines):
    random = np.random.default_rng([columns, lines])
    data, keep = random.integers(0, 256, (2, lines, columns), np.uint8)
    stencil = Stencil(data=data & ~keep, keep=keep)
    image = bytes([columns, lines]) + np.dstack([keep, stencil.data]).tobytes()
    routine.machine.load(routine.labels["IMAGE"], image)
    clock = WorkClock(cpcsim.Machine())
    scene, painter = clock.machine.ram[SCREEN:], MaskedPainter(clock)
    routine.screen[:] = scene[:] = background = random.integers(0, 256, len(scene), np.uint8)
    charged = []
    painter.observer = lambda _, time: charged.append(time)
    corners = [(x, y) for x in (1 - columns, 0, 79) for y in (1 - lines, 0, 199)]
    anywhere = random.integers((1 - columns, 1 - lines), (80, 200), (4, 2)).tolist()
    for x, y in corners + anywhere:
        painter.draw([Stamp(None, stencil, x, y)], None)
        clock.catch_up()
        taken = [routine.call("MASKED_DRAW", 16, STORE, y, x)]
        assert np.array_equal(routine.screen, scene)
        shown = data[painter.stamps[0].clipped()[1]].size
        painter.draw([], None)
        clock.catch_up()
        taken.append(routine.call("MASKED_RESTORE", STORE))
        assert np.array_equal(routine.screen, background)
        assert sum(charged[-2:]) == pytest.approx(sum(taken), rel=0.1)
        if shown >= 96:
            assert charged[-2:] == pytest.approx(taken, rel=0.1)


@pytest.mark.parametrize("place", [(80, 0), (-4, 0), (0, 200), (0, -8), (256, 0), (0, -300)])
def test_an_image_off_the_screen_changes_nothing(routine, place):
    routine.machine.load(routine.labels["IMAGE"], bytes([4, 8]) + b"\0\xff" * 32)
    routine.machine.load(STORE, b"\xff" * 64)
    routine.screen[:] = 0
    routine.call("MASKED_DRAW", 16, STORE, *place[::-1])
    routine.call("MASKED_RESTORE", STORE)
    assert not routine.screen.any()


def test_the_exported_masks_draw_the_scenes_actor(tmp_path):
    run = scenarios.load("walk", machine="cpc")
    run.step()
    scenarios.export(run, tmp_path)
    assembly = assemble(tmp_path / "masks_mygame.asm")
    [(origin, data)] = assembly.segments
    assert (origin, origin + len(data)) == (assembly.labels["MASKED_DRAW"], masks.END)
    scene = runner_of(run).scene
    routine, images = Routine(assembly), scene.project.images
    screen_of(routine.machine.ram)[:] = scene.painter.under.reshape(25, 8, 80)
    assert not np.array_equal(routine.screen, run.machine.ram[SCREEN:])
    for stamp in scene.painter.stamps:
        number = 16 + images.index(scene.project.find(stamp.drawable.picture, 0))
        routine.call("MASKED_DRAW", number, STORE, stamp.line, stamp.column)
    assert np.array_equal(routine.screen, run.machine.ram[SCREEN:])
