"""The selected phase over its neighbours and the path of the whole move, to drag into place."""

import itertools
from typing import NamedTuple

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.animator import MAX_OFFSET, MIN_OFFSET, Animator
from scenarios.studio.art import Art, pixels_of, silhouette
from scenarios.studio.jitter import Offset
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.theme import Icon

BEFORE, AFTER = theme.colour("ff7a70", 0.5), theme.colour("62b8ff", 0.5)
BACKGROUND = theme.colour("7a7e89")
GRID = theme.colour("000000", 0.1)
PATH = theme.colour("ffffff", 0.7)
MARGIN, MAX_ZOOM, MIN_GRID_ZOOM = 6, 16, 5
FOOTER_HEIGHT = 62
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class _DragStart(NamedTuple):
    """The view and the phase's offsets as a drag began."""

    view: View
    dx: int
    dy: int


class Onion:
    def __init__(self, animator: Animator, art: Art) -> None:
        self._animator, self._art = animator, art
        self._onion_skin = True
        self._drag_start: _DragStart | None = None
        self._view: tuple[object, View] | None = None
        self._corrections: list[Offset] = []

    def draw(self) -> None:
        animator = self._animator
        phases = animator.phases
        title = f"Phase {animator.index + 1} of {len(phases)}" if phases else "No phases yet"
        widgets.heading(title)
        widgets.to_right(232)
        tip = "Show the phase before in red, and the one after in blue"
        self._onion_skin = widgets.checkbox("Onion skin", self._onion_skin, tip)
        widgets.to_right(124)
        tip = "Find the offsets that line up pictures which were drawn out of line"
        if widgets.button("Fix jitter...", tip, icon=Icon.WAND, width=124, active=len(phases) > 1):
            self._corrections = animator.corrections()
            imgui.open_popup("jitter")
        self._proposal()
        space = imgui.get_content_region_avail()
        box = widgets.surface("onion", space.x, space.y - FOOTER_HEIGHT)
        canvas.fill(box, BACKGROUND if phases else theme.INSET)
        if not phases:
            middle = box[0] + box[2] / 2, box[1] + box[3] / 2
            canvas.write(middle, "Click images in the sheet to add phases", theme.MUTED, 0.5)
            return
        view = self._steady_view(box)
        self._drag(view)
        self._nudge()
        with canvas.clipped(box):
            self._paint(view, box)
        self._offsets()

    def _steady_view(self, box: Box) -> View:
        """A view of the whole move. It shifts only when it must, so that nudges can be seen."""
        animator = self._animator
        if self._drag_start:
            return self._drag_start.view
        rects = [(0, 0, 0, 0), *map(self._box, range(len(animator.phases)))]
        left, top = (min(rect[axis] for rect in rects) for axis in (0, 1))
        size = [
            max(rect[n] + rect[n + 2] for rect in rects) - low for n, low in enumerate((left, top))
        ]
        subject = animator.name, box, animator.phases[0].image.pixels.shape, self._art.pixel_width
        if self._view and self._view[0] == subject:
            x, y, width, height = self._view[1].box((left, top, size[0], size[1]))
            if canvas.inside(box, (x, y)) and canvas.inside(box, (x + width, y + height)):
                return self._view[1]
        padded = size[0] + 2 * MARGIN, size[1] + 2 * MARGIN
        view = View.fitting(box, padded, MAX_ZOOM, self._art.pixel_width)
        self._view = subject, View(*view.point(MARGIN - left, MARGIN - top), *view[2:])
        return self._view[1]

    def _box(self, index: int) -> tuple[int, int, int, int]:
        image = self._animator.phases[index].image
        return *self._animator.places[index], image.width, image.height

    def _drag(self, view: View) -> None:
        animator = self._animator
        if imgui.is_item_hovered():
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_all)
        if imgui.is_item_activated():
            self._drag_start = _DragStart(view, *animator.phases[animator.index][1:3])
        if not imgui.is_item_active():
            self._drag_start = None
        elif self._drag_start:
            moved = imgui.get_mouse_drag_delta(lock_threshold=0)
            dx, dy = round(moved.x / view.across), round(moved.y / view.down)
            animator.move(self._drag_start.dx + dx, self._drag_start.dy + dy, "drag")

    def _nudge(self) -> None:
        animator, stride = self._animator, 8 if imgui.get_io().key_shift else 1
        for name, (dx, dy) in _ARROWS.items():
            if widgets.pressed(imgui.Key[f"{name}_arrow"], repeat=True):
                phase = animator.phases[animator.index]
                animator.move(phase.dx + dx * stride, phase.dy + dy * stride)

    def _paint(self, view: View, box: Box) -> None:
        animator, animation = self._animator, self._animator.animation
        assert animation is not None
        phases, places, index = animator.phases, animator.places, animator.index
        _pixel_grid(view, box)
        neighbours = ((index - 1, BEFORE), (index + 1, AFTER)) if self._onion_skin else ()
        for other, tint in neighbours:
            laps, number = divmod(other, len(phases))
            if number != index and (not laps or animation.end == "loop"):
                x, y = (at + laps * lap for at, lap in zip(places[number], places[-1], strict=True))
                view.draw(silhouette(phases[number].image, animation.mirror), (x, y), tint)
        view.draw(pixels_of(phases[index].image, animation.mirror), places[index])
        widgets.places["selected phase"] = view.box(self._box(index))
        canvas.outline(widgets.places["selected phase"], theme.ACCENT)
        points = [view.point(*place) for place in [(0, 0), *places]]
        for start, end in itertools.pairwise(points):
            canvas.line(start, end, PATH, 1.5)
        for point in points:
            canvas.dot(point, 2, theme.WHITE)
        canvas.dot(points[index + 1], 4, theme.ACCENT)
        words = f"The whole move: {widgets.signed(*places[-1])}"
        canvas.tag((box[0] + 6, box[1] + box[3] - 21), words)

    def _offsets(self) -> None:
        animator = self._animator
        phase = animator.phases[animator.index]
        offsets = []
        for name, value, direction in ("dx", phase.dx, "right"), ("dy", phase.dy, "down"):
            widgets.label(name, 0, 104)
            tip = f"How far this phase moves {direction}. Arrow keys nudge it, by 8 with Shift."
            offsets.append(widgets.number(name, value, MIN_OFFSET, MAX_OFFSET, tip))
            imgui.same_line(0, 16)
        if offsets != [phase.dx, phase.dy]:
            animator.move(offsets[0], offsets[1], "offsets")
        tip = "Give every phase this dx and dy: a steady walk"
        if widgets.button("Same for all", tip):
            animator.move_all(phase.dx, phase.dy)
        tip = "Offsets add up, so moving a phase also moves later ones. This keeps them still."
        animator.pin_later = widgets.checkbox("Keep later phases in place", animator.pin_later, tip)

    def _proposal(self) -> None:
        if not imgui.begin_popup("jitter"):
            return
        animator, corrections = self._animator, self._corrections
        if not any(map(any, corrections)):
            widgets.text("These pictures already line up.")
        else:
            widgets.heading("To line up with the first picture")
            steps = zip(corrections, animator.proposal(corrections), strict=True)
            rows = [
                (f"Phase {number}", widgets.signed(*move), widgets.signed(*step))
                for number, (move, step) in enumerate(steps, 1)
            ]
            widgets.facts("proposal", [("", "Must move", "So dx, dy"), *rows])
            for name, tip, replace in (
                ("Add to my offsets", "Keep the movement that you have set", False),
                ("Replace them", "The animation then stays on the spot", True),
            ):
                if widgets.button(name, tip, primary=not replace):
                    imgui.close_current_popup()
                    animator.cancel_jitter(corrections, replace=replace)
                imgui.same_line()
        imgui.end_popup()


def _pixel_grid(view: View, box: Box) -> None:
    across, down = int(view.across), int(view.down)
    if min(across, down) >= MIN_GRID_ZOOM and across == view.across:
        for x in range(int(view.left - box[0]) % across, int(box[2]), across):
            canvas.fill((box[0] + x, box[1], 1, box[3]), GRID)
        for y in range(int(view.top - box[1]) % down, int(box[3]), down):
            canvas.fill((box[0], box[1] + y, box[2], 1), GRID)
