"""The pictures of the studio in docs/, taken by working it with real mouse and key events.

xvfb-run -s "-screen 0 1280x800x24" python -m tools.art.studio_shots
"""

import contextlib
import logging
import shutil
import tempfile
from pathlib import Path

from PIL import Image

from scenarios.examples import FOLDER as EXAMPLES
from tests.studio.robot import Robot

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "images"


def shoot(robot: Robot, name: str) -> None:
    robot.rest()
    assert not robot.app.state.internal_errors
    Image.fromarray(robot.screenshot()).save(FOLDER / f"studio-{name}.png", optimize=True)


def from_a_picture_to_a_rom(robot: Robot) -> None:
    shoot(robot, "import")
    robot.click("Add to the scenario")
    robot.click("Add all")
    robot.click("Play")
    robot.app.state.document.edit("Set backdrop", {("backdrop",): "#508858"})
    robot.key("Down", "Down", "Down")
    robot.click("Same for all")
    robot.click("phase 2")
    robot.drag("selected phase", robot.place("selected phase")[2] / 8, 0)
    robot.app.state.preview.seek(18)
    shoot(robot, "animate")
    robot.click("Put it on a key...")
    robot.key("Down")
    shoot(robot, "bind")
    robot.click("Bind and try it")
    robot.key("F2", "ctrl+2", "ctrl+s", "ctrl+e")
    shoot(robot, "export")
    robot.click("Close")


def inside(robot: Robot, example: str, frame: int, pixel: tuple[int, int], page: str) -> None:
    robot.app.open(Path(example))
    robot.wait(lambda: robot.app.state.scene.playback)
    robot.key("F2")
    robot.enter("frame", frame)
    robot.click(robot.on_picture(*pixel))
    robot.click(f"page {page}")
    shoot(robot, example)


def debugging(robot: Robot) -> None:
    robot.app.open(Path("raster"))
    robot.wait(lambda: robot.app.state.scene.playback)
    robot.key("F2", "ctrl+4")
    robot.enter("frame", 30)
    for watch in "line", "x", "PALETTE 0", "boat":
        robot.answer("add watch", watch)
    tab = robot.app.debug_tab
    assert tab.view.events is not None
    write = [it for it in tab.view.events.writes if it.author.endswith("line 29")][12]
    robot.click(tab.event_view.placed.point(*tab.view.events.point(write.cycle)))
    robot.click(f"margin {write.place}")
    shoot(robot, "debug")


def main() -> None:
    logging.getLogger("beamstep").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copy(EXAMPLES / "walk" / "hero.png", "hero.png")
        robot = Robot("hero.png")
        from_a_picture_to_a_rom(robot)
        inside(robot, "floor", 30, (120, 128), "Registers")
        inside(robot, "pearls", 200, (192, 215), "BASIC")
        debugging(robot)


if __name__ == "__main__":
    main()
