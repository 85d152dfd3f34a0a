"""Finding a value that a script gave to part of the scene, and that the scene cannot use.

Checking each assignment would slow every frame, so this runs only once a frame has failed.
"""

from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from beamcore.errors import InputError
from scenarios.format.actions import ActionTable
from scenarios.format.errors import advice
from scenarios.format.scene import ActorTable, LayerTable, TextTable, WindowTable
from scenarios.format.values import Table
from scenarios.world.registry import ATTRIBUTE_KEYS
from scenarios.world.world import World

_LAYER_KEYS = ("scroll", "speed", "parallax", "angle", "spin", "scale", "pivot", "opacity")


def find_bad_value(world: World) -> InputError | None:
    """The first value that the scenario file would not have been allowed to give either."""
    for title, subject, table, keys in _parts(world):
        for key in keys:
            value = getattr(subject, key)
            try:
                table.model_validate({key: value})
            except ValidationError as error:
                for fault in (fault for fault in error.errors() if fault["loc"][0] == key):
                    return InputError(f"{title} was given {key} = {value!r}", fix=advice(fault))
    return None


def _parts(world: World) -> Iterator[tuple[str, object, type[Table], Sequence[str]]]:
    for actor in world.actors.live:
        yield f'actor "{actor.name}"', actor, ActorTable, ("at", "gaits", "depth", *ATTRIBUTE_KEYS)
    for name, layer in world.layers.items():
        yield f'layer "{name}"', layer, LayerTable, (*_LAYER_KEYS, "priority", "order")
    for name, window in world.windows.items():
        yield f'window "{name}"', window, WindowTable, ("at", "size", "inside", "outside")
    for name, label in world.texts.items():
        yield f'text "{name}"', label, TextTable, ("at", "colour", "paper", "shadow", "wrap")
    yield "the screen", world.screen, ActionTable, ("fade", "fade_to", "mosaic")
