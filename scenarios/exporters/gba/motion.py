"""How actors move over the map, as C: the hooks that the other writers call."""

from scenarios.exporters.gba.ctext import number
from scenarios.exporters.gba.output import Output
from scenarios.plan import operations as ops
from scenarios.world.actors import Actor


class MotionWriter:
    """A method returns None for what the player cannot do, which is then named as left out."""

    def __init__(self, output: Output) -> None:
        self._output = output

    def actor_fields(self, actor: Actor) -> dict[str, object]:
        """The fields of a `BsActor` that `beamstep_motion.c` reads."""
        return {"speed": number(actor.speed)}

    def operation(self, operation: ops.Operation, actor: str) -> list[str] | None:
        """The statements for an operation on the C pointer `actor`."""
        return None

    def is_at(self, where: tuple[int, int] | str, actor: str) -> str | None:
        """The condition that the C pointer `actor` is on a cell, or on a map object."""
        return None
