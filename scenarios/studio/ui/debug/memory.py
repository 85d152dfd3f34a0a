"""A hex view of the machine's memory at the beam."""

from imgui_bundle import imgui

from scenarios.debugger.base import Debugger, Region
from scenarios.studio.debug_view import DebugView
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.debug import rows

# Scroll positions are floats of 24 bits, so a large region is shown a part at a time.
PART_BYTES = 1 << 20
WIDE, NARROW = 16, 8  # bytes in a row
_TIP = "Type an address in hexadecimal, or a symbol, and press Enter"


class MemoryPanel:
    def __init__(self, view: DebugView) -> None:
        self._view = view
        self.region_name = ""
        #: The address that was asked for.
        self.address: int | None = None
        self._scroll_to: int | None = None

    def draw(self) -> None:
        view = self._view
        regions = {region.name: region for region in view.regions}
        if view.debugger is None or not regions:
            return
        if self.region_name not in regions:
            self.region_name = next(iter(regions))
        imgui.same_line()
        imgui.set_next_item_width(130)
        names = {name: name for name in regions}
        name = widgets.drop_down("region", self.region_name, names, "The memory to show")
        if name != self.region_name:
            self.region_name, self.address, self._scroll_to = name, None, regions[name].start
        imgui.same_line()
        if typed := widgets.prompt("go to address", "Go to", _TIP):
            region, self.address = view.find_memory(typed)
            self.region_name, self._scroll_to = region.name, self.address
        with rows.scrolling("bytes"):
            self._bytes(view.debugger, regions[self.region_name])

    def _bytes(self, debugger: Debugger, region: Region) -> None:
        digits = 4 if region.start + region.size <= 0x10000 else 8
        letters = imgui.get_content_region_avail().x / rows.letter_width()
        across = WIDE if letters >= digits + 2 + 4 * WIDE else NARROW
        asked = max(0, min(region.size - 1, (self.address or 0) - region.start))
        start = region.start + asked // PART_BYTES * PART_BYTES
        end = min(start + PART_BYTES, region.start + region.size)
        if self._scroll_to is not None:
            imgui.set_scroll_y((self._scroll_to - start) // across * rows.HEIGHT)
            self._scroll_to = None
        before = self._view.memory_before.get(region, b"")
        for number in rows.visible(-((start - end) // across)):
            address = start + number * across
            data = debugger.read(address, min(across, end - address))
            offset = address - region.start
            earlier = before[offset : offset + across] if before else data
            self._row(f"{address:0{digits}X}", address, data, earlier, across)

    def _row(self, margin: str, address: int, data: bytes, earlier: bytes, across: int) -> None:
        view, letter = self._view, rows.letter_width()
        box = rows.row(f"address {address}")
        rows.write(box, 0, margin, theme.FAINT)
        first = len(margin) + 1.5
        for number, (byte, was) in enumerate(zip(data, earlier, strict=True)):
            x = (first + 3 * number) * letter
            cell = box[0] + x - letter / 2, box[1], 3 * letter, rows.HEIGHT
            if address + number == self.address:
                canvas.fill(cell, theme.ACCENT_SOFT, 2)
            colour = theme.CHANGED if byte != was else theme.TEXT if byte else theme.FAINT
            rows.write(box, x, f"{byte:02X}", colour)
            mouse = imgui.get_mouse_pos()
            if imgui.is_item_hovered() and canvas.inside(cell, (mouse.x, mouse.y)):
                change = f", and was {was} at the previous stop" if byte != was else ""
                widgets.show_tip(f"{view.hex(address + number)} holds {byte}{change}")
        text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)
        rows.write(box, (first + 3 * across + 0.5) * letter, text, theme.MUTED)
