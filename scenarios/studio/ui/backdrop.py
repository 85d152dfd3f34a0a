"""The colour behind everything."""

from imgui_bundle import imgui

from scenarios.studio.picture_import import hex_colour
from scenarios.studio.state import StudioState
from scenarios.studio.ui import widgets

_FLAGS = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.no_tooltip


def backdrop(state: StudioState) -> None:
    colours = None if state.art.problem else state.document.source.scenario.backdrop
    now = [channel / 255 for channel in (colours or [(0, 0, 0)])[0]]
    changed, chosen = imgui.color_edit3("Backdrop", now, _FLAGS)
    widgets.register("Backdrop", "The scene's colour behind everything. On the CPC it takes a pen.")
    if changed:
        colour = hex_colour([round(255 * channel) for channel in chosen])
        state.document.edit("Set backdrop", {("backdrop",): colour}, "backdrop")
