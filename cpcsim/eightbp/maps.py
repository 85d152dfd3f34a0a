"""World maps, whose items in view become sprites: MAP2SP and UMAP."""

import struct

from cpcsim.eightbp.context import ENTRIES, Context
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.perspective import Perspective
from cpcsim.hardware import RAM_BYTES, SCREEN_LINES
from cpcsim.layout import HITTABLE, MAP_HEADER_BYTES, MAP_ITEM_BYTES, MAP_TABLE, PRINTED, SPRITES

_HEADER = struct.Struct("<hhB")  # the tallest item, minus the widest, and how many there are
_ITEM = struct.Struct("<HHH")  # y, which grows upwards, x and image
_SPRITE = struct.Struct("<BHH4xH")  # status, y, x, zeros from the speeds to the frame, image
_COUNT = MAP_HEADER_BYTES - 1
_MAX_ITEMS = 255
_LAST_LINE = SCREEN_LINES - 1


class Maps:
    def __init__(self, ctx: Context, perspective: Perspective) -> None:
        self._ctx, self._perspective = ctx, perspective
        self._status = PRINTED | HITTABLE
        self._filled = 0

    def map2sp_status(self, status: int) -> None:
        self._ctx.elapsed += costs.MAP2SP_STATUS
        self._status = status & 0xFF

    def map2sp(self, bottom: int, left: int) -> None:
        ctx, ram, table = self._ctx, self._ctx.ram, self._table()
        if not ram[table + _COUNT]:
            ctx.elapsed += costs.MAP2SP_EMPTY
            return
        shown = self._in_view(table, bottom & 0xFFFF, left)
        for entry, item in zip(ENTRIES, shown, strict=False):
            _SPRITE.pack_into(ram, entry, self._status, *item)
        vacated = ENTRIES[len(shown) : self._filled]
        for entry in vacated:
            ram[entry] = 0
        self._filled = len(shown)
        ctx.elapsed += costs.MAP2SP + costs.MAP2SP_CLEARED_SPRITE * len(vacated)

    def _in_view(self, table: int, bottom: int, left: int) -> list[tuple[int, int, int]]:
        """The screen's y and x, and the image, of the first items in view.

        y is unsigned, so nothing shows from below 0, while x wraps round.
        """
        ctx, first = self._ctx, table + MAP_HEADER_BYTES
        tallest, widest, count = _HEADER.unpack_from(ctx.ram, table)
        top, highest = bottom + _LAST_LINE, bottom + ((_LAST_LINE + tallest) & 0xFFFF)
        leftmost, span = left + widest + 1, (self._perspective.view_width - widest) & 0xFFFF
        shown, time = [], 0
        for y, x, image in _ITEM.iter_unpack(ctx.ram[first : first + MAP_ITEM_BYTES * count]):
            if y <= bottom:
                time += costs.ITEM_BELOW
            elif y > highest:
                time += costs.ITEM_ABOVE
            elif (x - leftmost) & 0xFFFF >= span:
                time += costs.ITEM_BESIDE
            else:
                time += costs.ITEM_SHOWN
                shown.append(((top - y) & 0xFFFF, (x - left) & 0xFFFF, image))
                if len(shown) == SPRITES:
                    break
        ctx.elapsed += time
        return shown

    def umap(self, *arguments: int) -> None:
        ctx, ram, table = self._ctx, self._ctx.ram, self._table()
        begin, end, bottom, top, left, right = (word & 0xFFFF for word in arguments)
        addresses = range(end - MAP_ITEM_BYTES, begin - 1, -MAP_ITEM_BYTES)
        pairs = [(address, address) for address in addresses]
        if ctx.version.umap_swaps_ends and pairs and end <= RAM_BYTES - MAP_ITEM_BYTES:
            pairs = [(begin, end), *pairs[:-1]]
        near = []
        for tested, copied in pairs:
            y, x, _ = _ITEM.unpack_from(ram, tested)
            if bottom <= y < top and left <= x < right:
                near.append(_ITEM.unpack_from(ram, copied))
        del near[_MAX_ITEMS:]
        for number, item in enumerate(near):
            _ITEM.pack_into(ram, table + MAP_HEADER_BYTES + MAP_ITEM_BYTES * number, *item)
        ram[table + _COUNT] = len(near)
        ctx.elapsed += costs.UMAP_ITEM * len(addresses) + costs.UMAP_COPY * len(near)

    def _table(self) -> int:
        highest = RAM_BYTES - MAP_HEADER_BYTES - MAP_ITEM_BYTES * _MAX_ITEMS
        return min(self._ctx.labels.get("_MAP_TABLE", MAP_TABLE), highest)
