"""The order in which PRINTSPALL prints: a list that each call bubble-sorts further."""

from cpcsim.eightbp.context import ENTRIES, POSITION, Context, entry_of
from cpcsim.eightbp.kernels import costs
from cpcsim.layout import PREVIOUS, SPRITES, Y

FULLY, BY_BOTTOM = 1, 2  # the bits of `kind`


class Order:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.entries = list(ENTRIES)
        self.kind = 0
        self.first = 0  # sprites numbered below it never move down the list
        self.pairs = 0  # how many neighbours are compared; 0 for no sorting

    def reset(self) -> None:
        self.entries = list(ENTRIES)
        self._link()

    def set_pairs(self, pairs: int) -> None:
        if pairs != self.pairs and self._ctx.version.resets_order:
            self._ctx.elapsed += costs.SORT_RESET
            self.reset()
        if pairs != self.pairs:
            self._ctx.state["sorting"] = self.pairs = pairs

    def sort(self) -> None:
        ctx, entries = self._ctx, self.entries
        pairs = min(self.pairs, SPRITES - 1)
        keys = [ctx.word(entry + Y) for entry in entries[: pairs + 1]]
        ctx.elapsed += costs.SORT
        if self.kind & BY_BOTTOM:
            ctx.elapsed += costs.SORT_HEIGHT * pairs
            heights = ctx.state["heights"][0].tobytes()
            for position, entry in enumerate(entries[: pairs + 1]):
                if entry < entry_of(pairs):
                    keys[position] = (keys[position] + heights[ENTRIES.index(entry)]) & 0xFFFF
        lowest = entry_of(self.first % 16)
        position = swaps = 0
        while position < pairs:
            if keys[position] <= keys[position + 1] or entries[position] < lowest:
                position += 1
                continue
            keys[position], keys[position + 1] = keys[position + 1], keys[position]
            entries[position], entries[position + 1] = entries[position + 1], entries[position]
            swaps += 1
            ctx.elapsed += costs.SORT_SWAP + costs.SORT_COMPARISON * (position + 1)
            if not self.kind & FULLY:
                break
            # The library starts again from the top, but only the pair above can have changed.
            position = max(position - 1, 0)
        else:
            ctx.elapsed += costs.SORT_COMPARISON * pairs
        if swaps:
            self._link()

    def _link(self) -> None:
        """Show the order in the table, where a program can PEEK it, and give it to the kernels."""
        self._ctx.state["order"] = self.entries
        links = [0, *(entry + Y for entry in self.entries), 0]
        for position, entry in enumerate(self.entries):
            POSITION.pack_into(
                self._ctx.ram, entry + PREVIOUS, links[position], links[position + 2]
            )
