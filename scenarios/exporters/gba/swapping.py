"""The tables of beamstep_swap.c, for a scene that declares more layers than fit at once."""

from gbasim import registers as reg
from scenarios.backends.gba.reserved_sprites import FIRST_BITMAP_MODE
from scenarios.exporters.gba.ctext import braces, fields
from scenarios.exporters.gba.output import Output


def write_swap(output: Output, layers: dict[str, dict[str, object]]) -> None:
    """`layers` has the fields of each layer's BsSwapped that give its data."""
    world, backgrounds = output.world, output.scene.backgrounds
    rows: list[str] = []
    first_bg, map_bgs = 0, 0
    for plane in backgrounds.front_to_back():
        name = plane.name
        if name not in layers:
            first_bg = backgrounds.numbers[name] + 1
            map_bgs |= 1 << backgrounds.numbers[name]
            continue
        windows = list(world.windows.values())
        inside = sum(_lists(it.inside, name) << n for n, it in enumerate(windows))
        outside = sum(_lists(it.outside, name) << n for n, it in enumerate(windows))
        more = {"first_bg": first_bg, "inside": inside, "outside": outside}
        rows.append(fields(**layers[name], priority=plane.priority, **more))
    if len(output.world.view.maps) > 1:
        output.omit(("maps",), "room for later maps, as the layers take turns in VRAM")
    if map_bgs:
        _omit_crowded(output)
    reserved = list(map(braces, backgrounds.vram.extents(apart_from=layers)))
    if reserved:
        output.unit.private("const BsExtent map_vram[]", braces(reserved))
    pinned = world.source.scenario.gba.mode is not None
    values = fields(
        layers=output.state("BsSwapped", "sceneSwapped", rows),
        count=len(rows),
        reserved="map_vram" if reserved else 0,
        reserved_count=len(reserved),
        reserved_bgs=map_bgs,
        mode=output.scene.dispcnt & reg.MODE_MASK,
        mode_pinned=pinned or backgrounds.mode >= FIRST_BITMAP_MODE,
    )
    output.unit.private("BsSwap scene_swap", values)
    output.scene_fields["swap"] = "&scene_swap"


def _lists(names: list[str] | None, layer: str) -> bool:
    return names is None or "all" in names or layer in names


def _omit_crowded(output: Output) -> None:
    """In C the map keeps the BGs that it starts with, which a later layer may need."""
    backgrounds, in_front = output.scene.backgrounds, True
    for plane in backgrounds.front_to_back():
        if plane.name not in output.world.layers:
            in_front = False
        elif plane.name not in backgrounds.numbers and (in_front or plane.kind == "affine"):
            output.omit(("layers", plane.name), "moving the map to another BG to make way for it")
