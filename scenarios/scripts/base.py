"""What the runner asks of a script, whatever its language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cpcsim.basic.interpreter import Interpreter

NEVER = 1 << 62
KEY_WAIT_FRAMES = 50  # a program that has read the keyboard this recently is waiting for input


def describe_progress(line: int, frames_since_key_read: int) -> str:
    waiting = "waiting" if frames_since_key_read <= KEY_WAIT_FRAMES else "not waiting"
    return f"it is at line {line}, {waiting} for input"


class ProgramState(NamedTuple):
    """A running program, as a debugger shows it."""

    listing: Mapping[int, str]  # by line number, in order
    line: int  # the current line
    ended: bool
    variables: Mapping[str, object]  # an array is a list
    sparse: tuple[str, ...] = ()  # arrays whose zeros at the end are left out of `variables`


class Outline(NamedTuple):
    """A script's text as it was loaded, and where a debugger can stop in it."""

    path: Path
    lines: Sequence[str]
    #: The numbers of the lines that can run in a frame, in order.
    stops: Sequence[int]
    #: The first of `stops` in each function, or after each label.
    names: Mapping[str, int]


class Script:
    """A frame calls `begin_frame` in the vertical blank, and then `resume` whenever it is `due`.

    Bad input, and an error of the user's program, raise `InputError`.
    """

    #: The machine cycle at which the script next wants to run, within a frame.
    due = NEVER
    #: A script that is switched off is not called.
    enabled = True
    #: True once a program has ended that ends the run with it, as BASIC does.
    finished = False
    #: Whether a run with no stated length goes on until the script is finished.
    runs_to_end = False
    #: Whether a run that has this script can be copied, so that going back needs no replay.
    copyable = True
    #: A Locomotive program's interpreter, for budgets and inspectors.
    basic: Interpreter | None = None

    @property
    def text(self) -> str:
        """The text that the script has printed."""
        return ""

    @property
    def paused_at(self) -> tuple[Path, int | None] | None:
        """For a script that can give the scene any value: its file, and the line that waits."""
        return None

    def progress(self) -> str:
        """For a program that has not ended: where it is."""
        return ""

    def program_state(self) -> ProgramState | None:
        """None for a script that has no current line, such as a Python one."""
        return None

    def outline(self) -> Outline | None:
        """None for a language that has a debugger of its own."""
        return None

    def waiting_line(self) -> int | None:
        """The line of its outline at which the script waits, if it has begun and not ended."""
        return None

    def visible_names(self) -> Mapping[str, object]:
        """The variables in scope where a Python script waits. Do not change them."""
        return {}

    def begin_frame(self) -> None:
        """Take this frame's input from the context's `keys`, and do its logic."""

    def resume(self, end: int) -> None:
        """Run on from `due`, and move `due` on. The machine must not be stepped past `end`."""
