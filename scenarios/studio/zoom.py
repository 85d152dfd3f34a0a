"""How large the scene shows, and which part of it. Points are in the monitor's pixels."""

from scenarios.world.geometry import Box, Point

#: Whole scales keep every pixel the same size. The fractions are for large maps.
SCALES = (1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)


class Zoom:
    """Fits the content in the viewport, until the user zooms or pans."""

    def __init__(self) -> None:
        self.fitting = True
        self.scale: float = 1
        self._centre: Point = 0, 0  # the point that is in the viewport's middle
        self._middle: Point = 0, 0  # of the viewport, in the window

    def lay_out(self, viewport: Box, content: Box) -> None:
        """Call before each redraw. The viewport's middle never leaves the content."""
        left, top, width, height = content
        self._middle = viewport[0] + viewport[2] / 2, viewport[1] + viewport[3] / 2
        if self.fitting:
            exact = min(viewport[2] / width, viewport[3] / height)
            self.scale = min(SCALES[-1], max(SCALES[0], int(exact) or exact))
            self._centre = left + width / 2, top + height / 2
        x, y = self._centre
        self._centre = min(max(x, left), left + width), min(max(y, top), top + height)

    @property
    def corner(self) -> tuple[int, int]:
        """Where the monitor's top left is in the window."""
        (x, y), (across, down) = self._middle, self._centre
        return round(x - across * self.scale), round(y - down * self.scale)

    def step(self, steps: int, about: Point | None = None) -> None:
        """Zoom in, or out if negative. What is at the window's point `about` stays there."""
        if steps > 0:
            further = [scale for scale in SCALES if scale > self.scale]
        else:
            further = [scale for scale in reversed(SCALES) if scale < self.scale]
        if not (taken := further[: abs(steps)]):
            return
        x, y = about or self._middle
        left, top = self.corner
        point = (x - left) / self.scale, (y - top) / self.scale
        self.scale, self.fitting = taken[-1], False
        self._centre = (
            point[0] + (self._middle[0] - x) / self.scale,
            point[1] + (self._middle[1] - y) / self.scale,
        )

    def pan(self, dx: float, dy: float) -> None:
        """Move the content by this many of the window's pixels."""
        if dx or dy:
            self.fitting = False
            self.follow(-dx / self.scale, -dy / self.scale)

    def follow(self, dx: float, dy: float) -> None:
        """Keep content in its place in the window, though it has moved on the monitor."""
        self._centre = self._centre[0] + dx, self._centre[1] + dy
