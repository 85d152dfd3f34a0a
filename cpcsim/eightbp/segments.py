"""Road segments: images of one row, repeated down a slanting line between two projected points.

A segment is its width, its height, how far its bottom is to the right of its top, and the row.
"""

from cpcsim.eightbp import costs
from cpcsim.eightbp.context import Context, sprite_at
from cpcsim.eightbp.painting import DEEP, OVERWRITE, STROKE
from cpcsim.eightbp.perspective import Perspective
from cpcsim.eightbp.references import signed_byte
from cpcsim.eightbp.screen import BYTE_TIMES, Screen

_HEADER_BYTES = 3
_ONE_BYTE = 32  # a slope counts 32nds of a byte per line
_MAX_X = 127  # a segment whose top is further than this from the screen's left is not drawn


class Segments:
    def __init__(self, ctx: Context, screen: Screen, perspective: Perspective) -> None:
        self._ctx, self._screen, self._perspective = ctx, screen, perspective

    def draw(self, entry: int, image: int, y: int, x: int, rule: int) -> None:
        ctx, perspective = self._ctx, self._perspective
        width, height, lean = (ctx.ram[(image + i) & 0xFFFF] for i in range(_HEADER_BYTES))
        lean = signed_byte(lean)
        cut, lines = self._screen.clip_lines(y, height)
        if not lines:
            return
        # A top that is cut off slides along the lean, one byte a line.
        slide = min(cut, abs(lean))
        x -= cut < -lean  # the library borrows once here, and once more for a bottom to the left
        top = y + cut, x + (slide if lean > 0 else -slide)
        bottom = y + cut + lines, x + lean - (lean < 0)
        if entry <= perspective.last_entry:
            top = perspective.project(*top)
        if not -_MAX_X <= top[1] <= _MAX_X:
            return
        if perspective.zooming:
            bottom = perspective.project(*bottom)
        lines = (bottom[0] - top[0]) & 0xFF
        if not lines:
            return
        run = height if lean and y + height >= self._screen.limits.bottom else lines
        slope = min((_ONE_BYTE * abs(bottom[1] - top[1]) + 1) // (run + 1), 0xFF)
        ctx.elapsed += costs.SEGMENT + costs.SEGMENT_SLOPE_STEP * slope
        start, first = ctx.elapsed, len(ctx.strokes)
        rule &= OVERWRITE | DEEP
        left, right = self._draw_rows(
            image + _HEADER_BYTES, width, top, lines, slope if bottom[1] > top[1] else -slope, rule
        )
        if len(ctx.strokes) > first:
            box = left, top[0], right - left, lines
            self._screen.report(sprite_at(entry), image, box, rule, start)

    def _draw_rows(
        self, source: int, width: int, top: tuple[int, int], lines: int, slope: int, rule: int
    ) -> tuple[int, int]:
        """Draw the row on each line, and return the columns that it spans."""
        ctx, limits = self._ctx, self._screen.limits
        y, x = top
        byte_time, sign = BYTE_TIMES[rule][0], 1 if slope > 0 else -1
        shown, fraction = width, 0
        left, right = limits.right, limits.left
        for line in range(y, y + lines):
            if x < limits.left:  # what the left edge cuts off stays cut off
                lost = limits.left - x
                source, shown, x = source + lost, max(shown - lost, 0), limits.left
            elif x + width > limits.right:
                x = min(x, limits.right)
                shown = limits.right - x
            if shown:
                stroke = source, 0, x, line, shown, 1, rule, ctx.elapsed, 0, byte_time
                ctx.strokes.append(STROKE.pack(*stroke))
                ctx.area += shown
                left, right = min(left, x), max(right, x + shown)
            shift, fraction = divmod((fraction + abs(slope)) & 0xFF, _ONE_BYTE)
            x += sign * shift
            ctx.elapsed += costs.SEGMENT_LINE + costs.SEGMENT_SHIFT * shift + byte_time * shown
        return left, right
