"""The dialog that binds a key to an animation or a move."""

from imgui_bundle import imgui

from beamcore.errors import InputError
from scenarios.inputs import GBA_KEY_MAP, HOST_KEYS
from scenarios.studio import key_names
from scenarios.studio.bindings import STAND, STILL, Draft
from scenarios.studio.state import StudioState
from scenarios.studio.ui import settings, theme, widgets
from scenarios.studio.ui.theme import Icon
from scenarios.window.keyboard import scenario_key

WIDTH, BUTTON = 520, 95
PROTECTED = "Cannot be interrupted"
PROTECTED_TIP = "It plays once, to its end. Ordinary animations, such as a walk, must wait."
ARROW_ICONS = {"left": "\uf060", "right": "\uf061", "up": "\uf062", "down": "\uf063"}
_ARROWS = tuple(key_names.ARROWS)
_BUTTON_ROWS = {
    "gba": (_ARROWS, ("a", "b", "l", "r"), ("start", "select")),
    "cpc": (_ARROWS, tuple(f"joy_{way}" for way in _ARROWS), ("space", "joy_fire", "joy_fire2")),
}
_WHEN_TIPS = {
    "held": "For a walk: it goes on while the key is down, and stops when it is let go",
    "pressed": "For a punch or a jump: once, as the key goes down",
    "released": "Once, as the key is let go",
}
_WHEN_WORDS = {"held": "While held", "pressed": "When pressed", "released": "When let go"}
_FACING = {None: "The way it already does", "none": "As drawn", "x": "Mirrored"}
_MODIFIERS = ("shift", "control", "copy")  # these are chosen from the list, as shortcuts use them


def key_words(key: str, machine: str) -> str:
    """A key's name, with the key of this computer that works it."""
    if machine == "gba" and key in HOST_KEYS:
        return f"{key_names.title(key)}  ({key_names.title(HOST_KEYS[key])})"
    return "  ".join(filter(None, (ARROW_ICONS.get(key), key_names.title(key))))


class BindingDialog:
    """Shows while the state has a draft of a binding."""

    def __init__(self, state: StudioState) -> None:
        self._state = state
        self._error = ""

    def hear(self, symbol: str) -> None:
        """Take a key of this computer, by pyglet's name, as the one to bind."""
        draft = self._state.binding
        if draft is None or imgui.get_io().want_text_input:
            return
        key = scenario_key(symbol, GBA_KEY_MAP if draft.machine == "gba" else {})
        if key in (*_MODIFIERS, "escape"):
            return
        if key is not None and key in key_names.keys_of(draft.machine):
            draft.choose_key(key)
            self._error = ""
        elif draft.machine == "gba":
            self._error = "That key is no button of the GBA. Its buttons' keys are in brackets."

    def draw(self) -> None:
        state = self._state
        if state.document.conflict or state.art.problem:
            state.binding = None
        if state.binding and not imgui.is_popup_open("binding"):
            imgui.open_popup("binding")
            self._error = ""
        imgui.set_next_window_pos((imgui.get_main_viewport().get_center().x, 90), 0, (0.5, 0))
        imgui.set_next_window_size((WIDTH, 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (20, 16))
        flags = imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_nav
        showing, _ = imgui.begin_popup_modal("binding", None, flags)
        imgui.pop_style_var()
        if not showing:
            return
        if draft := state.binding:
            self._keys(draft)
            try:
                self._action(draft)
                self._answer(draft)
            except InputError as error:
                self._error = state.shorten_paths(str(error))
            if self._error:
                widgets.problem(self._error)
        if state.binding is None:
            imgui.close_current_popup()
        imgui.end_popup()

    def _keys(self, draft: Draft) -> None:
        widgets.heading(f"A key for {draft.actor}", "Press it now, or choose it.")
        chosen = key_names.usable(draft.keys, draft.machine)
        for number, row in enumerate(_BUTTON_ROWS[draft.machine]):
            settings.label("" if number else "Key")
            for key in row:
                words = key_words(key, draft.machine)
                width = 2 * BUTTON + 4 if len(row) == 2 else BUTTON
                tip, lit = "Or press its key", key in chosen
                if widgets.button(f"key {key}", tip, words=words, width=width, primary=lit):
                    draft.choose_key(key)
                imgui.same_line(0, 4)
            if draft.machine == "cpc" and len(row) < len(_ARROWS):
                self._other_keys(draft, chosen)
            else:
                imgui.new_line()
        imgui.dummy((0, 2))

    def _other_keys(self, draft: Draft, chosen: list[str]) -> None:
        buttons = {key for row in _BUTTON_ROWS["cpc"] for key in row}
        others = [key for key in key_names.keys_of("cpc") if key not in buttons]
        before = next((key for key in chosen if key in others), "")
        words = {"": "Other"} | {key: key_names.title(key) for key in others}
        imgui.set_next_item_width(BUTTON)
        with widgets.coloured(text=theme.ACCENT if before else theme.TEXT):
            key = widgets.drop_down("other key", before, words, "Any key of the CPC")
        if key and key != before:
            draft.choose_key(key)

    def _action(self, draft: Draft) -> None:
        names = {name: name for name in self._state.art.animations}
        settings.label("When")
        width = imgui.get_content_region_avail().x
        when = widgets.choose("when", draft.when, _WHEN_TIPS, words=_WHEN_WORDS, width=width)
        draft.choose("when", when)
        settings.label("Plays")
        imgui.set_next_item_width(2 * BUTTON + 4)
        play = widgets.drop_down("plays", draft.play, {None: "Nothing"} | names, "Its animation")
        if play != draft.play:
            draft.choose_animation(play)
        imgui.same_line()
        with widgets.enabled(draft.play):
            draft.protected = settings.switch("protect", draft.protected, PROTECTED_TIP, PROTECTED)
        settings.label("Moves")
        tip = "Pixels, on each frame while held, or else once. Right and down are positive"
        draft.choose("move", tuple(settings.numbers("moves", draft.move, "xy", tip) or STILL))
        if draft.can_jump:
            settings.label("Jumps")
            tip = "How fast it leaves the ground, in pixels a frame. Try 4."
            draft.choose("jump", settings.number("jumps", draft.jump, tip, "no"))
        settings.label("Faces")
        tip = "Mirror it to use one walk for both ways. It stays so until a key turns it back."
        draft.choose("flip", widgets.drop_down("faces", draft.flip, _FACING, tip))
        settings.label("Afterwards")
        rests = {None: "Keep the last image", STAND: "Stand on its first image"}
        rests |= {name: f"Play {name}" for name in names}
        tip = "What the actor does when no key's animation plays. It is the same for all its keys."
        draft.choose("rest", widgets.drop_down("afterwards", draft.rest, rests, tip))

    def _answer(self, draft: Draft) -> None:
        imgui.dummy((0, 2))
        widgets.hint(_outcome(draft))
        if draft.goes_backwards:
            fix = "Bind a mirrored copy of it, or take its offsets out."
            widgets.hint(f"{Icon.WARNING}  Its phases go against this arrow. {fix}", theme.ACCENT)
        if draft.clash:
            widgets.hint(f"{Icon.WARNING}  This key already plays {draft.clash}.", theme.ACCENT)
        imgui.dummy((0, 2))
        tip = "Play the scene from its start, with your keys"
        if widgets.button(
            "Bind and try it", tip, icon=Icon.GAMEPAD, primary=True, active=draft.complete
        ):
            self._state.bind(draft)
        widgets.to_right(90)
        escaped = imgui.is_key_pressed(imgui.Key.escape)
        if widgets.button("Cancel", "Escape", width=90) or escaped:
            self._state.binding = None


def _outcome(draft: Draft) -> str:
    """What the player will see."""
    animation = draft.animation
    if not draft.complete:
        return "Choose an animation or a move." if draft.keys else "Choose a key."
    if animation is None:
        return "With no animation of its own, the actor's gaits follow its moves."
    if draft.protected:
        again = ", and again while the key is held" if draft.when == "held" else ""
        words = f"plays to its end before the actor can walk on{again}"
    elif draft.when == "held":
        words = "plays while the key is held, and stops when it is let go"
    elif animation.end == "loop":
        words = "loops until another key plays something else"
    else:
        words = "plays once, unless another key cuts it short"
    moves = f" Its phases move the actor by {widgets.signed(*draft.travel)}."
    return f'"{animation.name}" {words}.{"" if draft.travel == STILL else moves}'
