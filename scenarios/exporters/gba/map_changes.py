"""Changing maps in the player. What depends on the map is written once for each, by its own
`Output`, whose `set_up` and `scene_fields` become a C function that shows that map."""

import copy

from gbasim import Machine
from scenarios.backends.gba.backgrounds import Backgrounds
from scenarios.backends.gba.windows import layer_bits
from scenarios.exporters.gba.ctext import block
from scenarios.exporters.gba.effects import EffectWriter, write_camera
from scenarios.exporters.gba.motion import MotionWriter
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.population import Population
from scenarios.maps.grid import Cell
from scenarios.plan import operations as ops

_OWN_FIELDS = ("props", "prop_count", "props_in_view", "overhead")  # of a BsScene


def outputs_by_map(output: Output) -> dict[str, Output]:
    """An output for each map, whose scene is as it would be just after changing to it."""
    outputs = {}
    for number, name in enumerate(output.world.view.maps):
        outputs[name] = own = copy.copy(output)
        own.set_up, own.scene_fields, own.suffix = [], {}, f"_{number}"
        output.map_changes[name] = f"scene_show_map{own.suffix}"
        own.scene = copy.copy(output.scene)
        own.world = own.scene.world = world = copy.copy(output.world)
        world.layers = {key: copy.copy(layer) for key, layer in world.layers.items()}
        world.screen = copy.copy(world.screen)
        world.view = world.view.preview(name, world.screen)
        own.scene.backgrounds = Backgrounds(Machine(), world)
    return outputs


class MotionOnMaps(MotionWriter):
    """Writes each step for every map, to be chosen by the one that shows."""

    def __init__(self, output: Output, population: Population, maps: list[Output]) -> None:
        super().__init__(output, population)
        output.unit.source.append("static int shown_map;")
        self._writers = [MotionWriter(each, population) for each in maps]

    def operation(self, operation: ops.Operation, actor: str) -> list[str] | None:
        if not isinstance(operation, ops.Place | ops.Walk):
            return super().operation(operation, actor)
        lines = []
        for number, writer in enumerate(self._writers):
            if own := writer.operation(operation, actor):
                lines += block(f"if (shown_map == {number})", own)
        return lines or None

    def is_at(self, where: Cell | str, actor: str) -> str | None:
        tests = enumerate(writer.is_at(where, actor) for writer in self._writers)
        return " || ".join(f"(shown_map == {n} && ({test}))" for n, test in tests if test) or None


def write_changes(
    output: Output, maps: dict[str, Output], layers: dict[str, str], effects: EffectWriter
) -> None:
    """The function for each map. They change the C `scene`, so they come after it."""
    world = output.world
    sets_backdrop = not world.source.scenario.backdrop and any(
        tilemap.background for tilemap in world.view.maps.values()
    )
    for number, (name, own) in enumerate(maps.items()):
        write_camera(own)
        lines = [f"shown_map = {number};", *own.set_up]
        for field in _OWN_FIELDS:
            value = own.scene_fields.get(field, 0)
            lines.append(f"scene.{field} = {int(value) if isinstance(value, bool) else value};")
        backgrounds = own.scene.backgrounds
        for layer, control in backgrounds.controls().items():
            if layer in layers:
                lines.append(f"{layers[layer]}->bg = {backgrounds.numbers[layer]};")
                lines.append(f"{layers[layer]}->control = 0x{control:04X};")
        for window, pointer in effects.windows.items():
            for side in "inside", "outside":
                shown = getattr(world.windows[window], side)
                bits = layer_bits(shown, backgrounds.groups)
                lines.append(f"{pointer}->{side} = 0x{bits:02X};")
        if sets_backdrop:
            lines += effects.set_backdrop((own.world.view.require().background or (0, 0, 0),))
        about = f"Change to map {number + 1}, with its own camera"
        output.unit.function(f"void {output.map_changes[name]}(void)", about, lines)
    if maps:
        output.set_up.append(f"{next(iter(output.map_changes.values()))}();")
