"""The list of actors, and the settings of the chosen one."""

from imgui_bundle import imgui

from scenarios.format.values import MAX_COORDINATE
from scenarios.runtime.runner import Runner
from scenarios.studio.art import pixels_of
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.backdrop import backdrop
from scenarios.studio.ui.theme import Icon
from scenarios.world.actors import Actor

ROW_HEIGHT, SETTINGS_HEIGHT = 40, 132


def page(state: StudioState, run: Runner, chosen: str) -> str:
    """Draw the Actors page, and return the name of the selected actor."""
    live = run.world.actors.live if run.scene else []
    editable = not state.art.problem and chosen in state.document.source.scenario.actors
    widgets.heading(f"{len(live):,} on the scene")
    widgets.to_right(92)
    backdrop(state)
    with widgets.area("actors", 0, -SETTINGS_HEIGHT if editable else 0):
        if not live:
            widgets.hint("There are no actors. To add one, use an animation's button in Animate.")
        clipper = imgui.ListClipper()
        clipper.begin(len(live))
        while clipper.step():
            for actor in live[clipper.display_start : clipper.display_end]:
                chosen = actor.name if _row(actor, actor.name == chosen) else chosen
    if editable and chosen in state.document.source.scenario.actors:
        _settings(state, chosen)
    return chosen


def _row(actor: Actor, chosen: bool) -> bool:
    tip = "\n".join(f"{name} = {value!r}" for name, value in actor.vars.items())
    width = imgui.get_content_region_avail().x
    box = widgets.surface(f"actor {actor.name}", width, ROW_HEIGHT, tip)
    left, top, width, _ = box
    if chosen or imgui.is_item_hovered():
        canvas.fill(box, theme.ACCENT_SOFT if chosen else theme.CONTROL, 4)
    if actor.picture:
        canvas.thumbnail(pixels_of(actor.picture, actor.mirror), (left + 2, top + 2, 36, 36))
    canvas.write((left + 48, top + 5), actor.name, theme.TEXT if actor.visible else theme.FAINT)
    status = f"plays {actor.playing}, phase {actor.step}" if actor.playing else "still"
    canvas.write((left + 48, top + 21), status if actor.visible else "hidden", theme.MUTED)
    canvas.write((left + width - 8, top + 13), f"{actor.x:.0f}, {actor.y:.0f}", theme.MUTED, 1)
    return imgui.is_item_clicked()


def _settings(state: StudioState, name: str) -> None:
    document = state.document
    table = document.source.scenario.actors[name]
    imgui.separator()
    widgets.heading(name, "as the scene starts")
    key, place = ("at", table.at or (0, 0)) if table.cell is None else ("cell", table.cell)
    widgets.label("Place" if key == "at" else "Cell")
    before, after = [round(value) for value in place], []
    for axis, value in zip("xy", before, strict=True):
        imgui.set_next_item_width(130)
        after.append(widgets.number(axis, value, -MAX_COORDINATE, MAX_COORDINATE, f"Its {axis}"))
        imgui.same_line()
    imgui.new_line()
    if after != before:
        document.edit(f"Move {name}", {("actors", name, key): after}, "place")
    widgets.label("Plays")
    names: dict[str | None, str] = {None: "Nothing"} if table.play is None else {}
    names |= {animation: animation for animation in state.art.animations}
    if (play := widgets.drop_down("plays", table.play, names, "Its first animation")) != table.play:
        document.edit(f"Change {name}", {("actors", name, "play"): play})
    if widgets.button("Remove actor", "Take it out, with all that refers to it", icon=Icon.TRASH):
        state.remove("actors", name)
