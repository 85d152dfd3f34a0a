"""Import: a picture's settings, the scenario's own pictures, and a welcome."""

from pathlib import Path

from imgui_bundle import imgui

from scenarios.studio.files import is_picture
from scenarios.studio.grid_detection import divisors
from scenarios.studio.picture_import import Import, pictures_of
from scenarios.studio.state import StudioState
from scenarios.studio.toml_text import Key
from scenarios.studio.ui import theme, widgets
from scenarios.studio.ui.comparison import Looks
from scenarios.studio.ui.dialogs import Dialogs
from scenarios.studio.ui.theme import Icon

SIDE_WIDTH = 290
_KINDS = {"sheets": "Images for actors, or a map's tiles", "layers": "A picture behind the actors"}
_MODES = {
    0: "160 pixels across, 16 colours",
    1: "320 across, 4 colours",
    2: "640 across, 2 colours",
}
_COLOURS = {None: "Keep them all", 15: "15 (one GBA bank)", 7: "7", 3: "3"}
_STEPS = (
    (Icon.IMAGE, "Import", "Cut a picture into images, and see it on both machines."),
    (Icon.FILM, "Animate", "Pick images in order, and drag each one into place."),
    (Icon.SCREEN, "Scene", "Play it, and look inside the machine at any scanline."),
    (Icon.EXPORT, "Export", "Get C for the GBA, or 8BP sources for the CPC."),
)


class ImportTab:
    def __init__(self, state: StudioState, dialogs: Dialogs) -> None:
        self._state, self._dialogs = state, dialogs
        self._picking: Import | None = None  # whose transparent colour is being chosen
        self._looks = Looks()
        self._files: tuple[object, dict[Key, Path]] = None, {}

    def draw(self) -> None:
        job = self._state.importing
        with widgets.panel("settings", SIDE_WIDTH):
            if job:
                self._settings(job)
                imgui.dummy((0, theme.GAP))
            self._pictures(job)
        imgui.same_line()
        with widgets.area("looks"):
            self._looks.draw(job, self._picking is job) if job else self._welcome()

    def _choose_file(self) -> None:
        self._dialogs.pick("Import a picture", is_picture, self._state.bring_in)

    def _welcome(self) -> None:
        with widgets.panel("welcome"):
            space = imgui.get_content_region_avail()
            imgui.set_cursor_pos(((space.x - 480) // 2, (space.y - 320) // 2))
            with widgets.area("steps", 500, 340):
                with widgets.font("bold", theme.TITLE_SIZE):
                    widgets.text("Drop a picture here")
                widgets.text("PNG, BMP, GIF, Aseprite or Butano", theme.MUTED)
                imgui.dummy((0, theme.GAP))
                if widgets.button("Choose a picture...", "Ctrl+I", icon=Icon.FOLDER, lit=True):
                    self._choose_file()
                imgui.dummy((0, 3 * theme.GAP))
                for icon, name, words in _STEPS:
                    widgets.text(icon, theme.ACCENT)
                    imgui.same_line(28)
                    widgets.text(name)
                    imgui.same_line(100)
                    widgets.text(words, theme.MUTED)
                    imgui.dummy((0, 2))

    def _pictures(self, job: Import | None) -> None:
        state, document = self._state, self._state.document
        widgets.heading("In this scenario")
        if self._files[0] != (version := (document.path, document.text)) and not state.art.problem:
            self._files = version, pictures_of(document)
        for key, file in self._files[1].items():
            shown = job is not None and job.existing == key
            if widgets.entry(f"art {key[1]}", f"{Icon.IMAGE}  {key[1]}", shown, str(file)):
                state.importing = Import(document, file, key)
        if not self._files[1]:
            widgets.hint("No pictures yet.")
        if widgets.button("Import a picture...", "Ctrl+I", icon=Icon.PLUS, width=-1):
            self._choose_file()

    def _settings(self, job: Import) -> None:
        it, space = job.settings, imgui.get_content_region_avail().x - widgets.LABEL_WIDTH
        widgets.heading(job.path.name, "{}x{}".format(*job.extent))
        with widgets.enabled(job.existing is None):
            widgets.label("Name")
            job.change(name=imgui.input_text("##name", it.name)[1])
            widgets.note("name", "What the scenario and the exported code call it")
            widgets.label("Use as")
            words = {"sheets": "Sprites", "layers": "Background"}
            job.change(kind=widgets.choose("use as", it.kind, _KINDS, words=words, width=space))
        if job.cuttable:
            self._grid(job)
        self._transparency(job, space)
        widgets.label("Colours")
        tip = "15 colours halve a GBA sprite's VRAM"
        job.change(colours=widgets.drop_down("colours", it.colours, _COLOURS, tip))
        widgets.label("CPC mode")
        job.change(cpc_mode=widgets.choose("mode", it.cpc_mode, _MODES, width=space))
        widgets.label("")
        job.change(dither=widgets.tick("Dither", it.dither, "Mix colours that a machine lacks"))
        imgui.dummy((0, 2))
        name = "Apply" if job.existing else "Add to the scenario"
        if widgets.button(name, "You can undo it", width=-1, lit=True, active=not job.problem):
            self._state.accept_import()

    def _grid(self, job: Import) -> None:
        size = list(job.settings.size or job.extent)
        for axis, (name, parts) in enumerate((("Width", "column"), ("Height", "row"))):
            whole = job.extent[axis]
            margin, spacing = job.settings.margin or 0, job.settings.spacing or 0
            words = {}
            for side in sorted({*divisors(whole), size[axis]}):
                count = (whole - margin + spacing) // (side + spacing)
                words[side] = f"{side}  ({count} {parts}{'' if count == 1 else 's'})"
            widgets.label(name)
            size[axis] = widgets.drop_down(
                name, size[axis], words, f"The {name.lower()} of one image"
            )
        if tuple(size) != (job.settings.size or job.extent):
            job.change(size=tuple(size))

    def _transparency(self, job: Import, space: float) -> None:
        clear = job.settings.transparent
        tips = {
            "auto": "The picture's alpha; without any, magenta, or index 0 around it",
            "none": "Every pixel is drawn",
            "pick": "Then click that colour in the original",
        }
        now = "pick" if self._picking is job or clear not in tips else clear
        words = {"auto": "Auto", "none": "None", "pick": f"{Icon.DROPPER} Pick"}
        widgets.label("Clear colour")
        chosen = widgets.choose("clear", now, tips, words=words, width=space)
        self._picking = job if chosen == "pick" else None
        if not self._picking:
            job.change(transparent=chosen)
        elif clear in tips:
            widgets.hint("Click the colour to leave out, in the original.", theme.ACCENT)
        else:
            widgets.label("")
            widgets.text(f"{clear} is left out", theme.MUTED)
