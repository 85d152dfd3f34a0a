"""A map is built with the mouse: `python -m tests.studio.map_walk`."""

from tests.studio.robot import Robot


def main():
    robot = Robot("scene.toml")
    state, monitor = robot.app.state, robot.app.scene_tab.monitor
    zoom = monitor.navigator.zoom
    robot.wait(lambda: state.scene.playback)
    robot.key("F2", "F5")

    def cell(x, y):
        return robot.on_picture(*state.scene.playback.run.world.view.middle((x, y)))

    robot.point(robot.on_picture(55, 25))
    robot.wheel(3)
    robot.drag("monitor", 60, 60, which=2)
    assert zoom.scale == 6
    robot.drag(robot.on_picture(55, 25), 60, 30)
    robot.click(robot.on_picture(65, 30))
    assert monitor.origin[:2] == ((65, 30), "hero")

    robot.key("ctrl+0")
    for name in "tool Paint", "tile 1", "Resize...":
        robot.click(name)
    robot.enter("Columns", 20)
    for name in "Resize", "Add a layer", "shape Rectangle", "tile 3":
        robot.click(name)
    robot.drag(cell(17, 1), 64 * zoom.scale, 32 * zoom.scale)  # far off the screen
    robot.click(cell(18, 2), which=1)
    robot.key("i")
    robot.click(cell(0, 4))
    robot.key("f")
    robot.click(cell(10, 0))
    robot.key("ctrl+s")
    assert len(state.document.undoable) == 7 and not state.internal_errors


if __name__ == "__main__":
    main()
