"""The list of actors and layers, and the keys and settings of the chosen one."""

from imgui_bundle import imgui

from scenarios.runtime.runner import Runner
from scenarios.studio.art import pixels_of
from scenarios.studio.scene_edits import add_actor
from scenarios.studio.settings import PAGES
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, key_list, settings, theme, widgets
from scenarios.studio.ui.backdrop import backdrop
from scenarios.studio.ui.item_menu import BUTTON_WIDTH, item_menu
from scenarios.studio.ui.theme import Icon
from scenarios.world.actors import Actor

ROW_HEIGHT, ROW_PITCH, SETTINGS_HEIGHT = 40, 46, 330
_PAGE_TIPS = {
    "Keys": "What the player's keys make it do",
    "Look": "Where and how it shows as the scene starts",
    "Motion": "How it moves by itself, and what stops it",
    "Gaits": "Animations that follow its movement",
    "GBA": "What only the GBA can do. The CPC ignores these.",
}


class ActorsPage:
    def __init__(self, state: StudioState) -> None:
        self._state = state
        self._layer = ""
        self._page = "Keys"
        self._shown_binding = state.bound

    def draw(self, run: Runner, chosen: str) -> str:
        """Draw the page, and return the name of the selected actor."""
        state = self._state
        if state.bound is not self._shown_binding and state.bound:
            self._shown_binding, self._page, chosen = state.bound, "Keys", state.bound.actor
        live = run.world.actors.live if run.scene else []
        layers = [] if state.art.problem else list(state.document.source.scenario.layers)
        widgets.heading(f"{len(live):,} on the scene")
        widgets.to_right(196)
        chosen = self._add_button() or chosen
        imgui.same_line()
        backdrop(state)
        subject = self._subject(chosen)
        room = max(2.5 * ROW_PITCH, imgui.get_content_region_avail().y - SETTINGS_HEIGHT)
        height = min(room, max(1, len(live) + len(layers)) * ROW_PITCH - 6)
        with widgets.area("actors", 0, height if subject else 0):
            if not live and not layers:
                widgets.hint("There are no actors yet. Import a sheet, and add one.")
            clipper = imgui.ListClipper()
            clipper.begin(len(live))
            while clipper.step():
                for actor in live[clipper.display_start : clipper.display_end]:
                    if _actor_row(actor, actor.name == chosen or subject == ("actors", actor.name)):
                        chosen, self._layer = actor.name, ""
            for layer in layers:
                if _layer_row(run, layer, subject == ("layers", layer)):
                    chosen, self._layer = "", layer
        if subject and (edited := self._settings(*subject)) is not None:
            chosen, self._layer = (edited, "") if subject[0] == "actors" else ("", edited)
        return chosen

    def _subject(self, chosen: str) -> tuple[str, str] | None:
        """The table and the name whose settings show: with none chosen, the first actor's."""
        if self._state.art.problem:
            return None
        scenario = self._state.document.source.scenario
        if chosen in scenario.actors:
            return "actors", chosen
        if self._layer in scenario.layers:
            return "layers", self._layer
        named = [(table, name) for table in PAGES for name in getattr(scenario, table)]
        return named[0] if named else None

    def _add_button(self) -> str | None:
        art, added = self._state.art, None
        tip = "Put an actor on the scene"
        if widgets.button("Add actor", tip, icon=Icon.PLUS, width=96, active=art.images):
            imgui.open_popup("add actor")
        if imgui.begin_popup("add actor"):
            choices = [(f"Playing {n}", a.steps[0].image, n) for n, a in art.animations.items()]
            still = [(f"Still, from {n}", images[0], None) for n, images in art.images.items()]
            for words, image, play in choices + still:
                if widgets.entry(f"add {words}", words):
                    with self._state.guarded():
                        added = add_actor(self._state.document, image, play)
            imgui.end_popup()
        return added

    def _settings(self, table: str, name: str) -> str | None:
        """After an edit from the menu, returns the name to select."""
        state = self._state
        imgui.separator()
        titles = ["Keys", *PAGES[table]] if table == "actors" else list(PAGES[table])
        title = self._page if self._page in titles else titles[0]
        width = imgui.get_content_region_avail().x - BUTTON_WIDTH - theme.GAP
        tips = {each: _PAGE_TIPS[each] for each in titles}
        if (clicked := widgets.choose("settings", title, tips, width=width)) != title:
            self._page = title = clicked
        imgui.same_line()
        if (edited := item_menu(state, table, name)) is not None:
            return edited
        if title == "Keys":
            key_list.page(state, name)
        else:
            with widgets.area(f"settings {title}"):
                settings.page(state, table, name, title)
        return None


def _row(name: str, tip: str, chosen: bool) -> tuple[float, float, float]:
    """An empty row: its left, top and width."""
    box = widgets.surface(name, imgui.get_content_region_avail().x, ROW_HEIGHT, tip)
    if chosen or imgui.is_item_hovered():
        canvas.fill(box, theme.ACCENT_SOFT if chosen else theme.CONTROL, 4)
    return box[:3]


def _actor_row(actor: Actor, chosen: bool) -> bool:
    tip = "\n".join(f"{name} = {value!r}" for name, value in actor.vars.items())
    left, top, width = _row(f"actor {actor.name}", tip, chosen)
    if actor.picture:
        canvas.thumbnail(pixels_of(actor.picture, actor.mirror), (left + 2, top + 2, 36, 36))
    canvas.write((left + 48, top + 5), actor.name, theme.TEXT if actor.visible else theme.FAINT)
    step = actor.last_step
    status = f"plays {actor.playing}, phase {step[1] + 1}" if actor.playing and step else "still"
    canvas.write((left + 48, top + 21), status if actor.visible else "hidden", theme.MUTED)
    canvas.write((left + width - 8, top + 13), f"{actor.x:.0f}, {actor.y:.0f}", theme.MUTED, 1)
    return imgui.is_item_clicked()


def _layer_row(run: Runner, name: str, chosen: bool) -> bool:
    left, top, _ = _row(f"layer {name}", "", chosen)
    layer = run.world.layers.get(name) if run.scene else None
    visible = layer is not None and layer.visible
    canvas.fill((left + 2, top + 2, 36, 36), theme.INSET, 4)
    canvas.write((left + 20, top + 13), Icon.IMAGE, theme.MUTED, 0.5)
    canvas.write((left + 48, top + 5), name, theme.TEXT if visible else theme.FAINT)
    canvas.write((left + 48, top + 21), "layer" if visible else "hidden layer", theme.MUTED)
    return imgui.is_item_clicked()
