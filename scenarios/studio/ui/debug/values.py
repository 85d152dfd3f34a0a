"""The processor's registers and the watches, with those that changed marked."""

from imgui_bundle import imgui

from scenarios.studio.debug_view import DebugView
from scenarios.studio.debugging import Watched
from scenarios.studio.ui import theme, widgets
from scenarios.studio.ui.debug import rows
from scenarios.studio.ui.theme import Icon

SHORT_VALUE = 10  # a longer value, such as the flags, takes several columns


def processor(view: DebugView) -> None:
    if not view.registers:
        return
    widgets.heading("Processor")
    with widgets.font("code", rows.FONT_SIZE):
        letter, space = rows.letter_width(), imgui.get_content_region_avail().x
        short = {name: value for name, value in view.registers.items() if len(value) <= SHORT_VALUE}
        column = max((len(name) + len(value) + 2 for name, value in short.items()), default=1)
        name_letters = column - 2 - max(map(len, short.values()), default=0)
        columns = max(1, int((space / letter + 1) // column))
        pitch = (space + letter) / columns
        left, top = imgui.get_cursor_screen_pos()
        x = y = 0.0
        for name, value in view.registers.items():
            start = max(len(name), name_letters) + 1
            width = (start + len(value)) * letter
            if x and x + width > space + 1:
                x, y = 0, y + rows.HEIGHT
            imgui.set_cursor_screen_pos((left + x, top + y))
            before = view.changed_registers.get(name)
            tip = f"{name} was {before} at the previous stop" if before else ""
            box = widgets.surface(f"register {name}", width, rows.HEIGHT, tip)
            rows.write(box, (start - 0.6) * letter, name, theme.MUTED, 1)
            rows.write(box, start * letter, value, theme.CHANGED if before else theme.TEXT)
            x += pitch * -(-width // pitch)


def watches(view: DebugView) -> None:
    debugging = view.debugging
    widgets.heading("Watches")
    imgui.same_line()
    tip = "Type a variable, a register or an address, and press Enter"
    if typed := widgets.prompt("add watch", "Variable, register, address", tip):
        view.add_watch(typed)
    if not debugging.watches:
        widgets.hint("Values that changed since the previous stop are pink.", theme.FAINT)
    # The list scrolls by itself, as a scroll bar beside the registers would cost them a column.
    with widgets.area("watch list", 0, max(rows.HEIGHT, imgui.get_content_region_avail().y)):
        for watched in debugging.watched():
            _watch(view, watched)


def _watch(view: DebugView, watched: Watched) -> None:
    text, value, changed = watched
    with widgets.font(size=theme.SMALL_SIZE), widgets.coloured(button=theme.CLEAR):
        if imgui.small_button(f"{Icon.CROSS}###remove watch {text}"):
            view.debugging.watches.remove(text)
    widgets.register(f"remove watch {text}", "Remove this watch")
    with widgets.font("code", rows.FONT_SIZE):
        imgui.same_line(0, 2)
        imgui.begin_group()
        widgets.text(text, theme.MUTED)
        space = imgui.get_content_region_avail().x / rows.letter_width()
        if len(text) + len(value) + 2 <= space:
            imgui.same_line()
        marked = changed and not view.session.playing
        widgets.text(value, theme.CHANGED if marked else theme.TEXT, wrap=True)
        imgui.end_group()
