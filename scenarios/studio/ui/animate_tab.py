"""Animate: the list of animations, the settings of one, and the panels around them."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from imgui_bundle import imgui

from scenarios.studio import settings
from scenarios.studio.bindings import player_of
from scenarios.studio.scene_edits import add_actor
from scenarios.studio.state import IMPORT, StudioState
from scenarios.studio.ui import preview, sheet_picker, splitter, theme, widgets
from scenarios.studio.ui.binding_dialog import PROTECTED, PROTECTED_TIP
from scenarios.studio.ui.item_menu import BUTTON_WIDTH, item_menu
from scenarios.studio.ui.onion import Onion
from scenarios.studio.ui.phases import STRIP_HEIGHT, phase_strip
from scenarios.studio.ui.theme import Icon
from scenarios.world.animations import FLIPS, Animation

SIDE_WIDTH, SETTINGS_HEIGHT = 232, 272
_ENDINGS = {"loop": "Loop", "hold": "Hold the last image", "remove": "Remove the actor"}
_CLICKS = {
    "Add": "A click on an image adds a phase, after the chosen one",
    "Swap": "A click on an image puts it in the chosen phase, which keeps its offsets and time",
}

Guard = Callable[[], AbstractContextManager[None]]


class AnimateTab:
    def __init__(self, state: StudioState, guarded: Guard) -> None:
        self._state, self._animator, self._guarded = state, state.animator, guarded
        self._onion = Onion(state.animator, state.art)
        self._click = "Add"

    def draw(self) -> None:
        state, guarded = self._state, self._guarded
        if state.problem:
            widgets.problem(state.problem)
        if not state.art.images:
            self._empty()
            return
        with widgets.area("upper", 0, -STRIP_HEIGHT - 6):
            with widgets.area("side", splitter.left("animations", SIDE_WIDTH, SIDE_WIDTH, 800)):
                height = splitter.bottom("animation", SETTINGS_HEIGHT, 100, 100)
                with widgets.panel("list", 0, height), guarded():
                    self._list()
                with widgets.panel("settings"), guarded():
                    self._settings()
            imgui.same_line()
            width = splitter.right("preview", preview.WIDTH, 300, 480)
            with widgets.panel("onion", width), guarded():
                self._onion.draw()
            imgui.same_line()
            with widgets.area("right"):
                height = splitter.top("sheet", preview.HEIGHT, 160, 144)
                with widgets.panel("preview", 0, height), guarded():
                    preview.draw(state)
                with widgets.panel("sheet"), guarded():
                    self._sheet()
        with widgets.panel("phases"), guarded():
            phase_strip(state)

    def _empty(self) -> None:
        with widgets.panel("empty"):
            widgets.heading("An animation is made of a sheet's images, and there is no sheet yet.")
            if widgets.button("Import one", "Go to Import (Ctrl+1)", icon=Icon.IMAGE, primary=True):
                self._state.tab = IMPORT

    def _list(self) -> None:
        animator, animations = self._animator, self._state.art.animations
        widgets.heading("Animations")
        widgets.to_right(64 + theme.GAP + BUTTON_WIDTH)
        if widgets.button("New", "Start another animation", icon=Icon.PLUS, width=64):
            animator.begin("animation")
        imgui.same_line()
        with widgets.enabled(animator.animation):
            item_menu(self._state, "animations", animator.name)
        with widgets.area("names"):
            for name in dict.fromkeys([*animations, animator.name]):
                if widgets.entry(f"animation {name}", name, name == animator.name):
                    animator.select(name)
                count = str(len(animations[name].steps)) if name in animations else "new"
                widgets.to_right(imgui.calc_text_size(count).x + 4)
                widgets.text(count, theme.FAINT)

    def _settings(self) -> None:
        animator = self._animator
        if animation := animator.animation:
            self._name_field(animation)
            self._playback_settings(animation)
            self._buttons(animation)
            return
        widgets.heading("New animation")
        widgets.label("Name", 56)
        changed, name = imgui.input_text("##name", animator.name)
        widgets.register("animation name", "What actors, keys and the exported code call it")
        if changed and name.strip():
            animator.begin(name.strip())
        widgets.hint("Now click the sheet's images, in the order in which they play.")

    def _name_field(self, animation: Animation) -> None:
        widgets.label("Name", 56)
        with widgets.enabled(self._editable):
            _, name = imgui.input_text(f"##name {animation.name}", animation.name)
        widgets.register("animation name", "The scenario follows a new name. Your scripts do not.")
        if imgui.is_item_deactivated_after_edit():
            self._animator.rename(name.strip())

    @property
    def _editable(self) -> bool:
        return not self._state.art.problem and self._animator.has_table

    def _playback_settings(self, animation: Animation) -> None:
        animator = self._animator
        others = {
            name: f"Chain to {name}"
            for name in self._state.art.animations
            if name != animation.name
        }
        widgets.label("Ending", 56)
        tip = "What follows the last phase. On the CPC, removing makes it a death sequence."
        end = widgets.drop_down("ending", animation.end, _ENDINGS | others, tip)
        if end != animation.end:
            animator.change("end", end)
        widgets.label("Flip", 56)
        flips = settings.FLIPS
        flip = widgets.drop_down("flip", FLIPS[animation.mirror], flips, "Mirror all its images")
        if flip != FLIPS[animation.mirror]:
            animator.change("flip", flip)
        protected = animation.priority > 0
        if widgets.checkbox(PROTECTED, protected, PROTECTED_TIP) != protected:
            animator.protect(not protected)
        widgets.label("Priority", 56)
        tip = "Only an animation of this priority or higher can interrupt it"
        priority = widgets.number("priority", animation.priority, 0, 255, tip)
        if priority != animation.priority:
            animator.change("priority", priority, "priority")

    def _buttons(self, animation: Animation) -> None:
        state = self._state
        imgui.dummy((0, 2))
        tip = "Make a key play it, and try that in the scene"
        if widgets.button("Put it on a key...", tip, icon=Icon.GAMEPAD, width=-1):
            actor = player_of(state.document, state.art, animation)
            actor = actor or add_actor(state.document, animation.steps[0].image)
            state.begin_binding(actor).choose_animation(animation.name)
        tip = "Put another actor on the scene, which plays this animation"
        if widgets.button("Add an actor with it", tip, icon=Icon.PLUS, width=-1):
            name = add_actor(state.document, animation.steps[0].image, animation.name)
            state.show_message(f'The actor "{name}" now plays it in the scene.')
        tip = "Take it out of the scenario. One from an Aseprite tag goes back to the tag's own."
        if widgets.button(
            "Delete animation", tip, icon=Icon.TRASH, width=-1, active=self._editable
        ):
            state.remove("animations", animation.name)

    def _sheet(self) -> None:
        animator, sheets = self._animator, self._state.art.images
        widgets.heading("Sheet")
        imgui.same_line()
        imgui.set_next_item_width(130)
        names = {name: name for name in sheets}
        animator.sheet = widgets.drop_down("sheet", animator.sheet, names, "Sheets can be mixed")
        imgui.same_line()
        if animator.phases:
            widgets.label("A click", 0)
            words = {"Add": "adds", "Swap": "swaps"}
            self._click = widgets.choose("click", self._click, _CLICKS, words=words)
        else:
            self._click = "Add"
            widgets.text("Click an image to add it", theme.ACCENT)
        images = sheets.get(animator.sheet, [])
        widgets.to_right(70)
        if widgets.button("Add all", "Add every image, in order", width=70):
            animator.insert(images)
        used = [phase.image for phase in animator.phases]
        if image := sheet_picker.pick("image", images, used, self._state.art.pixel_width):
            animator.swap(image) if self._click == "Swap" else animator.insert([image])
