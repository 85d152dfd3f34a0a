"""Import: a picture's settings, the scenario's own pictures, and a welcome."""

from pathlib import Path

from imgui_bundle import imgui

from scenarios.studio.picture_import import Import, picture_files
from scenarios.studio.state import StudioState
from scenarios.studio.toml_text import Key
from scenarios.studio.ui import ink_bar, splitter, theme, widgets
from scenarios.studio.ui.comparison import Comparison
from scenarios.studio.ui.dialogs import Dialogs
from scenarios.studio.ui.item_menu import BUTTON_WIDTH, item_menu
from scenarios.studio.ui.theme import Icon

SIDE_WIDTH = 290
_KINDS = {"sheets": "Images for actors, or a map's tiles", "layers": "A picture behind the actors"}
_MODES = {
    0: "160 pixels across, 16 colours",
    1: "320 across, 4 colours",
    2: "640 across, 2 colours",
}
_GAPS = {
    "Margin": "Pixels before the first row and the first column",
    "Spacing": "Pixels between one image and the next",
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
        self._picking: Import | None = None  # the import whose transparent colour is being chosen
        self._comparison = Comparison()
        self._ink_bar = ink_bar.InkBar(state)
        self._files: tuple[object, dict[Key, Path]] = None, {}

    def draw(self) -> None:
        importer = self._state.importing
        with widgets.panel("settings", splitter.left("import", SIDE_WIDTH, SIDE_WIDTH, 640)):
            if importer:
                self._settings(importer)
                imgui.dummy((0, theme.GAP))
            self._pictures(importer)
        imgui.same_line()
        has_art = bool(importer or self._files[1])
        with widgets.area("right"):
            with widgets.area("looks", 0, -ink_bar.HEIGHT - 6 if has_art else 0):
                if importer:
                    self._comparison.draw(importer, self._picking is importer)
                else:
                    self._welcome()
            if has_art:
                with widgets.panel("inks"), self._state.guarded():
                    self._ink_bar.draw()

    def _welcome(self) -> None:
        with widgets.panel("welcome"):
            space = imgui.get_content_region_avail()
            imgui.set_cursor_pos(((space.x - 480) // 2, (space.y - 320) // 2))
            with widgets.area("steps", 500, 340):
                with widgets.font("bold", theme.TITLE_SIZE):
                    widgets.text("Drop a picture here")
                widgets.text("PNG, BMP, GIF, Aseprite or Butano", theme.MUTED)
                imgui.dummy((0, theme.GAP))
                if widgets.button("Choose a picture...", "Ctrl+I", icon=Icon.FOLDER, primary=True):
                    self._dialogs.pick_picture()
                imgui.dummy((0, 3 * theme.GAP))
                for icon, name, words in _STEPS:
                    widgets.text(icon, theme.ACCENT)
                    imgui.same_line(28)
                    widgets.text(name)
                    imgui.same_line(100)
                    widgets.text(words, theme.MUTED)
                    imgui.dummy((0, 2))

    def _pictures(self, importer: Import | None) -> None:
        state, document = self._state, self._state.document
        widgets.heading("In this scenario")
        if importer and (key := importer.existing):
            widgets.to_right(BUTTON_WIDTH)
            if name := item_menu(state, key[0], key[1]):
                state.importing = Import(document, importer.path, (key[0], name))
        if (
            self._files[0] != (version := (document.path, document.text, state.machine))
            and not state.art.problem
        ):
            self._files = version, picture_files(document)
        for key, file in self._files[1].items():
            shown = importer is not None and importer.existing == key
            if widgets.entry(f"art {key[1]}", f"{Icon.IMAGE}  {key[1]}", shown, str(file)):
                state.importing = Import(document, file, key)
        if not self._files[1]:
            widgets.hint("No pictures yet.")
        if widgets.button("Import a picture...", "Ctrl+I", icon=Icon.PLUS, width=-1):
            self._dialogs.pick_picture()

    def _settings(self, importer: Import) -> None:
        settings = importer.settings
        space = imgui.get_content_region_avail().x - widgets.LABEL_WIDTH
        widgets.heading(importer.path.name, "{}x{}".format(*importer.extent))
        with widgets.enabled(importer.existing is None):
            widgets.label("Name")
            importer.change(name=imgui.input_text("##name", settings.name)[1])
            widgets.register("name", "What the scenario and the exported code call it")
            widgets.label("Use as")
            words = {"sheets": "Sprites", "layers": "Background"}
            kind = widgets.choose("use as", settings.kind, _KINDS, words=words, width=space)
            importer.change(kind=kind)
        if importer.cuttable:
            self._grid(importer)
        self._transparency(importer, space)
        widgets.label("Colours")
        tip = "15 colours halve a GBA sprite's VRAM"
        importer.change(colours=widgets.drop_down("colours", settings.colours, _COLOURS, tip))
        widgets.label("CPC mode")
        importer.change(cpc_mode=widgets.choose("mode", settings.cpc_mode, _MODES, width=space))
        widgets.label("")
        tip = "Mix colours that a machine lacks"
        importer.change(dither=widgets.checkbox("Dither", settings.dither, tip))
        imgui.dummy((0, 2))
        name = "Apply" if importer.existing else "Add to the scenario"
        valid = not importer.problem
        if widgets.button(name, "You can undo it", width=-1, primary=True, active=valid):
            self._state.accept_import()

    def _grid(self, importer: Import) -> None:
        settings, extent, cut = importer.settings, importer.extent, importer.cut
        size = before = settings.size or extent
        widgets.label("Width")
        width = widgets.number("Width", size[0], 1, extent[0], "The width of one image")
        widgets.label("Height")
        height = widgets.number("Height", size[1], 1, extent[1], "The height of one image")
        if (size := (width, height)) != before:
            importer.change(size=size)
        for name, tip in _GAPS.items():
            widgets.label(name)
            gap = getattr(settings, name.lower()) or 0
            if (typed := widgets.number(name, gap, 0, min(extent), tip)) != gap:
                importer.change(size=size, **{name.lower(): typed})
        widgets.label("")
        widgets.text("{} across, {} down".format(*cut.grid) if cut else "No fit", theme.MUTED)

    def _transparency(self, importer: Import, space: float) -> None:
        clear = importer.settings.transparent
        tips = {
            "auto": "The picture's alpha; without any, magenta, or index 0 around it",
            "none": "Every pixel is drawn",
            "pick": "Then click that colour in the original",
        }
        now = "pick" if self._picking is importer or clear not in tips else clear
        words = {"auto": "Auto", "none": "None", "pick": f"{Icon.DROPPER} Pick"}
        widgets.label("Clear colour")
        chosen = widgets.choose("clear", now, tips, words=words, width=space)
        self._picking = importer if chosen == "pick" else None
        if not self._picking:
            importer.change(transparent=chosen)
        elif clear in tips:
            widgets.hint("Click the colour to leave out, in the original.", theme.ACCENT)
        else:
            widgets.label("")
            widgets.text(f"{clear} is left out", theme.MUTED)
