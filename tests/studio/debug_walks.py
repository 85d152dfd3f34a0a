"""Walks through the Debug tab: `python -m tests.studio.debug_walks NAME`."""

import sys

import numpy as np

from gbasim.clock import CYCLES_PER_LINE
from scenarios.studio.frame_events import WRITE_COLOURS
from tests.studio.robot import Robot


def open_debug_tab(file, frame):
    robot = Robot(file)
    robot.key("F2", "ctrl+4")
    robot.app.state.scene.seek(frame)
    robot.settle()
    return robot, robot.app.debug_tab


def point_at_dot(robot, write, line, cycle):
    """Check that the window has the write's dot at this line and cycle, and point at it."""
    event_view, grid = robot.app.debug_tab.event_view, robot.app.debug_tab.view.events.grid
    x, y = event_view.placed.point(cycle + 0.5, (line - grid.first_line) % grid.lines + 0.5)
    assert tuple(robot.screenshot()[int(y), int(x)]) == WRITE_COLOURS[write.kind]
    robot.point((x, y))
    return x, y


def play_to_breakpoint(robot):
    robot.key("F2")
    robot.wait(lambda: robot.app.state.debugging.stopped_by, "the breakpoint")
    robot.settle()


def late_write():
    robot, tab = open_debug_tab("late.gba", 4)
    view, scene = tab.view, robot.app.state.scene
    # The handler writes VCOUNT to the backdrop, so the value tells the line.
    write = next(it for it in view.trace.writes if (it.register, it.value) == ("PALETTE 0", 50))
    cycle = write.cycle % CYCLES_PER_LINE
    row = scene.monitor[50]
    change = next(x for x in range(len(row)) if (row[x] != row[0]).any())
    assert 0 < cycle - 4 * change < 64  # the picture changes colour there
    dot = point_at_dot(robot, write, 50, cycle)
    assert tab.event_view.readout == (
        "PALETTE 0 = 0x0032 (50), was 0x0031 (49)",
        f"At line 50, cycle {cycle}, by too_late",
    )

    robot.click(dot, 1)
    robot.click(tab.event_view.placed.point(1100, (49 - 160) % 228 + 0.5))
    assert scene.beam[0] == 49
    robot.answer("add watch", "BACKDROP")
    play_to_breakpoint(robot)
    assert (scene.frame, scene.beam) == (4, (50, cycle))
    assert view.status == "Stopped at write to PALETTE 0" and view.chosen == write
    assert view.debugging.watched() == [("BACKDROP", "0x0032", True)]
    robot.key("shift+F8")
    store = next(line for line in view.listing.lines if line.place == view.listing.current)
    assert store.place == write.place and store.text.startswith("strh")
    assert view.debugging.watched()[0].value == "0x0031"

    robot.click("remove breakpoint 0")
    robot.answer("add breakpoint", "scroll")
    play_to_breakpoint(robot)
    assert (scene.frame, scene.beam[0], view.status) == (5, 160, "Stopped at scroll")
    assert not robot.app.state.internal_errors


def late_line():
    robot, tab = open_debug_tab("game.bas", 8)
    view, scene = tab.view, robot.app.state.scene
    write = next(it for it in view.trace.writes if (it.register, it.place) == ("BORDER", 40))
    line, cycle = view.debugging.position(write.cycle)
    _, top, _, _ = view.events.grid.picture
    black_rows = np.flatnonzero(~scene.monitor[:, 0].any(axis=1))
    assert view.events.grid.line(top + black_rows[-1]) == line  # the left border's last in black
    dot = point_at_dot(robot, write, line, cycle)
    assert tab.event_view.readout == (
        "BORDER = &06 (6), was &00 (0)",
        f"At line {line}, cycle {cycle}, by BASIC line 40",
    )
    robot.click(dot)
    assert (scene.beam, view.marked) == ((line, cycle), 40)

    robot.answer("add watch", "border")
    robot.click("margin 40")
    play_to_breakpoint(robot)
    assert (scene.frame, view.status, view.listing.current) == (9, "Stopped at line 40", 40)
    assert view.debugging.watched() == [("border", "0 (&00)", True)]
    write = next(it for it in view.trace.writes if (it.register, it.place) == ("BORDER", 40))
    robot.key("F8")
    assert scene.cycle < write.cycle and view.listing.current == 40
    robot.key("F8")
    assert scene.cycle >= write.cycle and view.listing.current == 50
    assert view.debugging.watched() == [("border", "6 (&06)", True)]
    assert not robot.app.state.internal_errors


if __name__ == "__main__":
    globals()[sys.argv[1]]()
