"""Clipping images to the limits and turning them into strokes: SETLIMITS."""

from dataclasses import dataclass

from cpcsim.eightbp import costs
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.painting import BACKGROUND, MIRRORED, MODE_1, OLDER, OVERWRITE, RULES, STROKE
from cpcsim.eightbp.reports import DrawnSprite
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES

_MIXED = OVERWRITE | BACKGROUND


def _line_time(rule: int) -> int:
    if rule & MIRRORED:
        return costs.MIRRORED_LINE
    return costs.MIXED_LINE if rule & _MIXED else costs.LINE


def _byte_time(rule: int, byte: int) -> int:
    if not rule & _MIXED:
        times = costs.COPIED_BYTE[bool(rule & MODE_1)]
    elif rule & MODE_1:
        by_pixel = byte & (0xF0 if rule & OLDER else 0x0F)
        times = costs.MODE_1_BYTE_BY_PIXEL if by_pixel else costs.MODE_1_WHOLE_BYTE
    else:
        times = costs.OVERWRITTEN_BYTE[0 if rule & BACKGROUND else byte >> 6]
    return times[bool(rule & MIRRORED)]


_LINE_TIMES = [_line_time(rule) for rule in range(RULES)]
#: By rule, then by the image's byte.
BYTE_TIMES = [bytes(_byte_time(rule, byte) for byte in range(256)) for rule in range(RULES)]


@dataclass(frozen=True, slots=True)
class Limits:
    """In bytes and lines. The right and the bottom are just outside."""

    left: int = 0
    right: int = SCREEN_COLUMNS
    top: int = 0
    bottom: int = SCREEN_LINES


class Screen:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.limits = Limits()

    def setlimits(self, left: int, right: int, top: int, bottom: int) -> None:
        self._ctx.elapsed += costs.SETLIMITS
        self.limits = Limits(left & 0xFF, right & 0xFF, top & 0xFF, bottom & 0xFF)

    def clip_lines(self, y: int, height: int) -> tuple[int, int]:
        """How many of an image's lines are above the limits, and how many are inside."""
        top, bottom = self.limits.top, self.limits.bottom
        cut, lines, time = 0, height, costs.CLIP
        if y + height > bottom:
            lines, time = bottom - y, time + costs.CUT_BOTTOM
        if y < top:
            cut = top - y
            lines, time = lines - cut, time + costs.CUT_TOP + costs.CUT_TOP_LINE * cut
        if lines <= 0:
            self._ctx.elapsed += costs.BELOW if y >= bottom else 0
            return 0, 0
        self._ctx.elapsed += time
        return cut, lines

    def draw(
        self, sprite: int | None, image: int, source: int, size: tuple[int, int], y: int, x: int,
        rule: int,
    ) -> None:  # fmt: skip
        """Draw rows of bytes from `source`, of a (width, lines) that is already clipped in y."""
        ctx = self._ctx
        left, right = self.limits.left, self.limits.right
        stride, lines = size
        cut, width = 0, stride
        if x + stride >= right:  # the library then forgets the left limit
            width = right - x
        elif x < left:
            cut = left - x
            width -= cut
            ctx.elapsed += costs.CUT_LEFT
        if width <= 0:
            return
        source += stride - 1 - cut if rule & MIRRORED else cut
        line_time = _LINE_TIMES[rule]
        byte_time: float = BYTE_TIMES[rule][0]
        if rule & _MIXED:
            byte_time = self._mean_byte_time(source, stride, width, lines, rule)
        start = ctx.elapsed + costs.DRAW
        ctx.strokes.append(
            STROKE.pack(source, stride, x + cut, y, width, lines, rule, start, line_time, byte_time)
        )
        ctx.area += width * lines
        ctx.elapsed = start + lines * (line_time + width * byte_time)
        if ctx.drawn is not None:
            self.report(sprite, image, (x + cut, y, width, lines), rule, start)

    def _mean_byte_time(self, source: int, stride: int, width: int, lines: int, rule: int) -> float:
        """Mixing takes longer for some bytes than for others. The arguments are a stroke's."""
        first = source - (width - 1) if rule & MIRRORED else source
        shown = self._ctx.ram[first : first + stride * lines].tobytes()
        if width < stride:
            shown = b"".join(shown[column::stride] for column in range(width))
        return sum(shown.translate(BYTE_TIMES[rule])) / (width * lines)

    def report(
        self, sprite: int | None, image: int, box: tuple[int, ...], rule: int, start: float
    ) -> None:
        """Record for the observer a box of (x, y, width, lines) that has just been drawn."""
        ctx = self._ctx
        if ctx.drawn is not None:
            x, y, width, lines = box
            origin = ctx.clock.now()
            times = origin + ctx.cycles(start), origin + ctx.cycles(ctx.elapsed)
            flags = bool(rule & MIRRORED), bool(rule & _MIXED)
            ctx.drawn.append(DrawnSprite(sprite, image, x, y, width, lines, *flags, *times))
