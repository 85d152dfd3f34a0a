"""The part of an actor that kernels work on: an array of integers, and one of floats.

The kernels do only what is plain: drifting, looping through images, showing as one sprite. Each
goes through the actors in order and stops at one whose flag is clear. Python then does that
actor's work, and sets the flag if the next frame's will be plain. Assigning to an attribute that a
flag depends on clears the flag.
"""

from array import array

# The integers. First come those that kernels change, and which are kept only here.
PICTURE, STEP, DUE, WAKE_FRAME, STEPS_TAKEN, MOVED_STEP = range(6)
FLAGS, FLOATS_ADDRESS, FIRST_STEP, CONFINED = range(6, 10)
ACROSS, DOWN, MIRROR, FIXED, PRIORITY, OWN_TILE, OWN_TILES = range(10, 17)  # the backend's
EDITS = 17  # counts the assignments that clear a flag, so that each one changes the state
INTS = 18

# The floats
X, Y, DX, DY, LIFE, VELOCITY_X, VELOCITY_Y = range(7)
FLOATS = 7

# The flags
PLAIN_MOTION, PLAIN_ANIMATION, PLAIN_SPRITE = 1, 2, 4

# The columns of the table of every animation's steps. NEXT is ENDS on a step that has none.
STEP_PICTURE, STEP_DX, STEP_DY, STEP_TICKS, STEP_NEXT = range(5)
ENDS = -1

MIRROR_X, MIRROR_Y = 1, 2
IMMORTAL = float("inf")  # as a life
NEARLY_WHOLE = 1e-6  # a coordinate this near to a whole number is taken for it


class ActorState:
    """`address` is that of the integers, which hold that of the floats."""

    __slots__ = ("address", "floats", "ints")

    def __init__(self, ints: array | None = None, floats: array | None = None) -> None:
        self.ints = ints or array("q", bytes(8 * INTS))
        self.floats = floats or array("d", bytes(8 * FLOATS))
        self.address = self.ints.buffer_info()[0]
        self.ints[FLOATS_ADDRESS] = self.floats.buffer_info()[0]

    def __reduce__(self) -> tuple[type, tuple[array, array]]:
        return ActorState, (self.ints, self.floats)


def plain_number(value: float) -> float:
    """An int if it is whole, as scripts index and print with coordinates."""
    return int(value) if value.is_integer() else value
