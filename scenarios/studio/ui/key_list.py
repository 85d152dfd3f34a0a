"""An actor's key bindings, to try, change and remove."""

from imgui_bundle import imgui

from scenarios.studio import key_names
from scenarios.studio.bindings import Binding, bindings, unbind
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.binding_dialog import key_words
from scenarios.studio.ui.theme import Icon

ROW_HEIGHT, CAP_WIDTH, BUTTON_WIDTH = 40, 104, 30
_WHEN = {"held": "while held", "pressed": "when pressed", "released": "when let go"}


def page(state: StudioState, actor: str) -> None:
    bound = bindings(state.document, actor)
    width = (imgui.get_content_region_avail().x - theme.GAP) / 2
    tip = "Make a key play an animation, or move this actor"
    if widgets.button("Bind a key...", tip, icon=Icon.PLUS, width=width, primary=not bound):
        state.begin_binding(actor)
    imgui.same_line()
    tip = "Play the scene from its start, with your keys"
    if widgets.button("Try the keys", tip, icon=Icon.GAMEPAD, width=width, active=bound):
        state.try_keys()
    if state.machine == "cpc" and any(key_names.need_joystick(it.table.key) for it in bound):
        name, keyboard = "The arrows and space work the joystick", state.keyboard
        tip = "So does Ctrl, with the Control tool. The CPC's own arrows and space are then off."
        keyboard.joystick = widgets.checkbox(name, keyboard.joystick, tip)
    with widgets.area("bindings"):
        if not bound:
            widgets.hint("Hold an arrow to walk, or press a button to punch: bind a key to start.")
        for binding in bound:
            if _row(state, binding):
                state.begin_binding(actor, binding)
            imgui.same_line(0, 2)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 7)
            name, tip = f"unbind {binding.number}", "Remove this key"
            if widgets.button(name, tip, icon=Icon.TRASH, words="", width=BUTTON_WIDTH):
                unbind(state.document, binding)
                break


def _row(state: StudioState, binding: Binding) -> bool:
    """A key cap, which lights up while its key is down, and what the key does."""
    table, machine, playback = binding.table, state.machine, state.scene.playback
    keys = key_names.usable(table.key, machine)
    width = imgui.get_content_region_avail().x - BUTTON_WIDTH - 2
    tip = f"Click to change it. Its keys: {', '.join(table.key)}"
    box = widgets.surface(f"binding {binding.number}", width, ROW_HEIGHT, tip)
    left, top = box[:2]
    if imgui.is_item_hovered():
        canvas.fill(box, theme.CONTROL, 4)
    down = playback is not None and bool(playback.run.context.keys.held & set(table.key))
    cap = left + 2, top + 6, CAP_WIDTH, ROW_HEIGHT - 12
    canvas.fill(cap, theme.ACCENT if down else theme.INSET, 5)
    words = key_words(keys[0], machine) if keys else f"None on {machine.upper()}"
    with canvas.clipped(cap):
        colour = theme.INSET if down else theme.TEXT if keys else theme.BAD
        canvas.write((left + 2 + CAP_WIDTH / 2, top + 13), words, colour, 0.5)
    animation = state.art.find(table.play)
    protected = ", cannot be interrupted" if animation and animation.priority else ""
    with canvas.clipped(box):
        canvas.write((left + CAP_WIDTH + 12, top + 5), binding.effect)
        canvas.write((left + CAP_WIDTH + 12, top + 21), _WHEN[table.when] + protected, theme.MUTED)
    return imgui.is_item_deactivated() and imgui.is_item_hovered()
