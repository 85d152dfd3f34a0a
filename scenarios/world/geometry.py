"""Points and boxes: distances, headings, and overlap tests for still or moving boxes."""

from scenarios.world.actor_state import NEARLY_WHOLE

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height


def centre(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def manhattan(start: Point, end: Point) -> float:
    return abs(end[0] - start[0]) + abs(end[1] - start[1])


def heading(start: Point, target: Point, speed: float) -> Point:
    """A velocity towards `target` whose two parts add up to `speed`."""
    distance = max(1, manhattan(start, target))
    return speed * (target[0] - start[0]) / distance, speed * (target[1] - start[1]) / distance


def swept_overlap(box: Box, other: Box, moved: Point = (0, 0)) -> bool:
    """Whether `box` overlaps `other` now, or did anywhere along the way that it just `moved`."""
    first, last = 0.0, 1.0  # the part of the move, as fractions, in which both axes overlap
    for axis in 0, 1:
        low = box[axis] - other[axis] - other[axis + 2]
        high = box[axis] + box[axis + 2] - other[axis]
        if move := moved[axis]:
            enters, leaves = (low / move, high / move) if move > 0 else (high / move, low / move)
            if enters >= last or leaves <= first:
                return False
            first, last = max(first, enters), min(last, leaves)
        elif not low < 0 < high:
            return False
    return first < last


def clamp_move(box: Box, move: Point, area: Box) -> Point:
    """Shorten a move to keep a box in an area. A box already outside gets no further out."""

    def along(axis: int) -> float:
        least = area[axis] - box[axis]
        most = least + area[axis + 2] - box[axis + 2]
        return max(min(0, least), min(max(0, most), move[axis]))

    return along(0), along(1)


def snap_to_pixel(value: float) -> float:
    """Round a nearly whole coordinate, so that float error does not leave it a pixel short."""
    if type(value) is int:
        return value
    whole = round(value)
    return whole if abs(value - whole) < NEARLY_WHOLE else value
