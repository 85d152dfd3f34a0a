"""The CPC's pens in a row: choose each one's ink, and lock them."""

from imgui_bundle import imgui

from beamcore.errors import InputError
from cpcsim.colours import FIRMWARE_RGB
from cpcsim.hardware import PENS
from scenarios.backends.cpc.inspection import COLOUR_NAMES
from scenarios.studio import inks
from scenarios.studio.picture_import import hex_colour
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.theme import Icon

HEIGHT, SWATCH, SWATCH_GAP, CHOICES_ACROSS = 42, 24, 4, 9
_LOCK_TIP = "Write the inks into the scenario, so that a new picture cannot change them"


class InkBar:
    def __init__(self, state: StudioState) -> None:
        self._state = state
        self._version: object = None
        self._inks: list[int] = []
        self._problem = ""
        self._pen = 0  # whose ink is being chosen

    def draw(self) -> None:
        state, document = self._state, self._state.document
        widgets.heading("CPC inks")
        if state.art.problem:
            return
        self._update()
        imgui.same_line()
        if self._problem:
            widgets.text(self._problem, theme.MUTED)
            return
        self._pens()
        imgui.same_line(0, 16)
        locked = inks.locked(document) is not None
        if widgets.checkbox("Lock inks", locked, _LOCK_TIP) != locked:
            inks.unlock(document) if locked else inks.lock(document)
        imgui.same_line(0, 16)
        if state.importing and state.importing.recolours:
            widgets.text(f"{Icon.WARNING}  This recolours other art.", theme.ACCENT)
            widgets.register("recolours", "Lock the inks first, and your other art keeps its own")
        else:
            words = "New art must fit them." if locked else "They follow the art."
            widgets.text(words, theme.MUTED)
        self._choices()

    def _update(self) -> None:
        document = self._state.document
        version = document.path, document.text, self._state.art.images
        if version != self._version:
            self._version, self._problem = version, ""
            try:
                self._inks = inks.in_use(document)
            except InputError as error:
                self._problem = f"None: {error.cause}."

    def _pens(self) -> None:
        for pen in range(PENS[inks.mode(self._state.document)]):
            if pen:
                imgui.same_line(0, SWATCH_GAP)
            ink = self._inks[pen] if pen < len(self._inks) else None
            what = "is free" if ink is None else f"has ink {ink}, {COLOUR_NAMES[ink]}"
            if _swatch(f"pen {pen}", ink, f"Pen {pen} {what}. Click to choose its ink."):
                self._pen = pen
                imgui.open_popup("inks")

    def _choices(self) -> None:
        left, top, _, _ = widgets.places["pen 0"]
        imgui.set_next_window_pos((left, top - theme.GAP), imgui.Cond_.always, (0, 1))
        if not imgui.begin_popup("inks"):
            return
        widgets.heading(f"Pen {self._pen}", "Choosing an ink locks them all.")
        for ink, name in enumerate(COLOUR_NAMES):
            if ink % CHOICES_ACROSS:
                imgui.same_line(0, theme.GAP)
            held = [ink] == self._inks[self._pen : self._pen + 1]
            if _swatch(f"ink {ink}", ink, f"Ink {ink}, {name}", held):
                imgui.close_current_popup()
                with self._state.guarded():
                    inks.set_ink(self._state.document, self._pen, ink)
        imgui.end_popup()


def _swatch(name: str, ink: int | None, tip: str, marked: bool = False) -> bool:
    box = widgets.surface(name, SWATCH, SWATCH, tip)
    if ink is None:
        canvas.write((box[0] + SWATCH / 2, box[1] + 5), Icon.PLUS, theme.FAINT, 0.5)
    else:
        canvas.fill(box, theme.colour(hex_colour(FIRMWARE_RGB[ink])))
    edge = theme.ACCENT if marked else theme.WHITE if imgui.is_item_hovered() else theme.HOVERED
    canvas.outline(box, edge, 2 if marked else 1)
    return imgui.is_item_clicked()
