"""The one stack that GOSUB, FOR and WHILE share."""

from typing import NamedTuple

from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.numbers import Number

#: As on a CPC: room for 83 GOSUBs, 71 WHILEs, 31 integer loops or 22 real ones.
MAX_STACK_BYTES = 502
_CALL_BYTES, _WHILE_BYTES, _FOR_BYTES = 6, 7, {int: 16, float: 22}
_ALWAYS_FIT = MAX_STACK_BYTES // _FOR_BYTES[float]


class Call(NamedTuple):
    return_to: int
    #: For an event's routine, the priority of the code that it interrupted.
    priority: int | None = None


class Loop(NamedTuple):
    """`start` and `end` are the indices of its FOR and NEXT, or of its WHILE and WEND."""

    start: int
    end: int
    counter: list[Number] = []  # noqa: RUF012 - a default for WHILE, which never changes it
    limit: Number = 0
    step: Number = 0


class Stack(list[Call | Loop]):
    def push(self, frame: Call | Loop) -> None:
        self.append(frame)
        if len(self) > _ALWAYS_FIT and sum(map(_size, self)) > MAX_STACK_BYTES:
            detail = f"{len(self)} GOSUBs and loops are open, and a CPC's stack holds fewer"
            self.clear()
            raise Fault(Code.MEMORY_FULL, detail)

    def leave(self, end: int) -> Loop | None:
        """Pop the current subroutine's loop that ends at statement `end`, and loops inside it."""
        for depth in range(len(self) - 1, -1, -1):
            frame = self[depth]
            if isinstance(frame, Call):
                break
            if frame.end == end:
                del self[depth:]
                return frame
        return None

    def pop_call(self) -> Call:
        for depth in range(len(self) - 1, -1, -1):
            if isinstance(frame := self[depth], Call):
                del self[depth:]
                return frame
        raise Fault(Code.UNEXPECTED_RETURN, "no GOSUB is open")


def _size(frame: Call | Loop) -> int:
    if isinstance(frame, Call):
        return _CALL_BYTES
    return _FOR_BYTES[type(frame.step)] if frame.counter else _WHILE_BYTES
