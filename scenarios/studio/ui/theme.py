"""The studio's look: quiet greys that leave colour to the art, and one accent."""

from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui

FONT_SIZE, SMALL_SIZE, TITLE_SIZE = 15, 13, 24
GAP = 8


def colour(code: str, alpha: float = 1) -> int:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return round(255 * alpha) << 24 | blue << 16 | green << 8 | red


WINDOW, PANEL, INSET = colour("141519"), colour("1f2127"), colour("0e0f12")
CONTROL, HOVERED, LINE = colour("30333c"), colour("3f434f"), colour("343741")
TEXT, MUTED, FAINT = colour("e8e9ed"), colour("a0a5b1"), colour("6c717d")
ACCENT, ACCENT_HOVERED, ACCENT_SOFT = colour("ffb648"), colour("ffc772"), colour("ffb648", 0.2)
GOOD, BAD, BAD_SOFT, BLUE = colour("6fd08c"), colour("ff7a70"), colour("4a2022"), colour("62b8ff")
CHANGED, BEAM = colour("ff8ad8"), colour("ff4d6d")
WHITE, SHADE, CLEAR = colour("ffffff"), colour("000000", 0.4), 0


class Icon:
    """Glyphs of Font Awesome, which comes with imgui-bundle."""

    PLAY, PAUSE = "\uf04b", "\uf04c"
    LEFT, RIGHT, PLUS, TRASH, CLONE = "\uf053", "\uf054", "\uf067", "\uf2ed", "\uf24d"
    POINTER, BRUSH, BAN, GAMEPAD, DROPPER = "\uf245", "\uf1fc", "\uf05e", "\uf11b", "\uf1fb"
    SAVE, EXPORT, UNDO, REDO, WAND = "\uf0c7", "\uf56e", "\uf2ea", "\uf2f9", "\ue2ca"
    MINUS, UP, MAP, PENCIL, SQUARE, BUCKET = (
        "\uf068",
        "\uf077",
        "\uf279",
        "\uf303",
        "\uf0c8",
        "\uf576",
    )
    FOLDER, FILE, IMAGE, FILM, SCREEN = "\uf07b", "\uf15b", "\uf03e", "\uf008", "\uf26c"
    MORE, MIRROR = "\uf141", "\uf337"
    WARNING, DOWN, BUG = "\uf071", "\uf078", "\uf188"
    STEP, STEP_BACK, CROSS, TARGET = "\uf051", "\uf048", "\uf00d", "\uf05b"


fonts: dict[str, imgui.ImFont] = {}

_COLOURS = {
    TEXT: "text",
    MUTED: "text_disabled",
    WINDOW: "window_bg menu_bar_bg",
    PANEL: "table_header_bg",
    colour("282b33"): "popup_bg title_bg title_bg_active",
    LINE: "border separator table_border_light table_border_strong",
    INSET: "frame_bg checkbox_selected_bg",
    colour("17181d"): "frame_bg_hovered frame_bg_active",
    CONTROL: "button",
    HOVERED: "button_hovered button_active header_hovered header_active scrollbar_grab",
    ACCENT: "check_mark slider_grab nav_cursor",
    ACCENT_HOVERED: "slider_grab_active",
    ACCENT_SOFT: "header text_selected_bg",
    CLEAR: "scrollbar_bg child_bg",
    colour("000000", 0.6): "modal_window_dim_bg",
}


def apply() -> None:
    style = imgui.get_style()
    for value, names in _COLOURS.items():
        for name in names.split():
            style.set_color_(imgui.Col_[name], imgui.color_convert_u32_to_float4(value))
    style.frame_rounding = style.grab_rounding = style.popup_rounding = 4
    style.child_rounding = style.window_rounding = 6
    style.window_padding, style.frame_padding = imgui.ImVec2(10, 8), imgui.ImVec2(8, 5)
    style.item_spacing, style.cell_padding = imgui.ImVec2(GAP, 6), imgui.ImVec2(5, 2)
    style.scrollbar_size, style.grab_min_size = 10, 8
    style.disabled_alpha = 0.4
    _load_fonts()


def _load_fonts() -> None:
    folder, atlas = Path(imgui_bundle.__file__).parent / "assets" / "fonts", imgui.get_io().fonts
    icons = imgui.ImFontConfig()
    icons.merge_mode = True
    for name, file in ("plain", "Roboto-Regular.ttf"), ("bold", "Roboto-Bold.ttf"):
        fonts[name] = atlas.add_font_from_file_ttf(str(folder / "Roboto" / file), FONT_SIZE)
        symbols = str(folder / "Font_Awesome_6_Free-Solid-900.otf")
        atlas.add_font_from_file_ttf(symbols, FONT_SIZE - 3, icons)
    fonts["code"] = atlas.add_font_from_file_ttf(str(folder / "Inconsolata-Medium.ttf"), FONT_SIZE)
