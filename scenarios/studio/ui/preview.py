"""The animation as the simulated machine draws it."""

from weakref import WeakKeyDictionary

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.playback import Playback
from scenarios.studio.scene_edits import screen_box
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.backdrop import backdrop
from scenarios.studio.ui.bars import MACHINES
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.transport import play_button
from scenarios.world.geometry import Point, centre

WIDTH, HEIGHT = 500, 367
MAX_ZOOM = 8
ACTOR_SHARE = 0.5  # of the preview, each way: the rest is room to move in
_TIPS = {"gba": "Drawn by the simulated GBA", "cpc": "Drawn by the simulated CPC, in its pens"}
# The point of the monitor that each run is viewed around.
_centres: WeakKeyDictionary[Playback, Point] = WeakKeyDictionary()


def draw(state: StudioState) -> None:
    session, showing = state.preview, state.animator.animation is not None
    widgets.heading("Preview", f"frame {session.frame}" if showing and session.playback else "")
    widgets.to_right(293)
    backdrop(state)
    imgui.same_line(0, 14)
    with widgets.enabled(showing):
        play_button(session, primary=False)
    imgui.same_line()
    state.preview_machine = widgets.choose(
        "preview", state.preview_machine, _TIPS, words=MACHINES, width=110
    )
    if showing and session.problem:
        widgets.problem(state.shorten_paths(session.problem))
    space = imgui.get_content_region_avail()
    box = widgets.surface("preview", space.x, space.y)
    canvas.fill(box, theme.INSET)
    if showing and session.playback and session.monitor is not None:
        run = session.playback.run
        size = run.backend.monitor_size
        actor = run.inspector().on_monitor(screen_box(run, run.world.actors["actor"]))
        zoom = _zoom(state, box, run.inspector().pixel_width)
        middle = _follow(session.playback, actor, (box[2] / zoom, box[3] / zoom))
        left, top = (_origin(box, size[axis], middle[axis], zoom, axis) for axis in (0, 1))
        widgets.places["preview monitor"] = whole = View(left, top, zoom, zoom).box((0, 0, *size))
        with canvas.clipped(box):
            canvas.picture(session.monitor, whole)


def _zoom(state: StudioState, box: Box, pixel_width: float) -> int:
    """A whole scale that suits the animation's largest image."""
    images = [phase.image for phase in state.animator.phases]
    width = max((image.width for image in images), default=1) * pixel_width
    height = max((image.height for image in images), default=1)
    room = box[2] * ACTOR_SHARE, box[3] * ACTOR_SHARE
    return max(2, int(canvas.fit(room, (width, height), MAX_ZOOM)))


def _follow(playback: Playback, actor: Box, visible: Point) -> Point:
    """The view's middle. It stays until the actor reaches an edge, so the actor is seen to move."""
    now = centre(actor)
    middle = _centres.setdefault(playback, now)
    if any(2 * abs(now[axis] - middle[axis]) + actor[axis + 2] > visible[axis] for axis in (0, 1)):
        _centres[playback] = now
    return _centres[playback]


def _origin(box: Box, length: int, middle: float, zoom: int, axis: int) -> float:
    """Where the picture starts on one axis, showing nothing past its edges if it fills the box."""
    spare = int(box[axis + 2] - length * zoom)
    if spare >= 0:
        return box[axis] + spare // 2
    hidden = round(middle - box[axis + 2] / zoom / 2)
    return box[axis] - zoom * max(0, min(hidden, -spare // zoom))
