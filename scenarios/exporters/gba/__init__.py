"""A GBA scene as C: its art in grit's form, its data, a player, and the files that link a ROM."""

import re
from importlib import resources

from beamcore.errors import InputError
from gbasim import registers as reg
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.coverage import ART, RUN_KEYS, Coverage, unhandled_keys
from scenarios.exporters.folder import Notice, SourceFile
from scenarios.exporters.gba import level
from scenarios.exporters.gba.actions import ActionWriter
from scenarios.exporters.gba.actors import USUAL_PHASES, ActorWriter, SchemaWriter
from scenarios.exporters.gba.backgrounds import BackgroundWriter
from scenarios.exporters.gba.ctext import COMMENT, CUnit, fields
from scenarios.exporters.gba.effects import EffectWriter
from scenarios.exporters.gba.map_changes import MotionOnMaps, outputs_by_map, write_changes
from scenarios.exporters.gba.maps import MapWriter
from scenarios.exporters.gba.motion import MotionWriter
from scenarios.exporters.gba.operations import OperationWriter
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.overlays import OverlayWriter
from scenarios.exporters.gba.pictures import PictureWriter
from scenarios.exporters.gba.population import Population, changes_map
from scenarios.exporters.gba.variables import VariableWriter
from scenarios.exporters.names import Names, comment_text, name_list
from scenarios.exporters.options import Options
from scenarios.format import scene as tables
from scenarios.format.art import AnimationTable, FontTable
from scenarios.format.machines import GbaTable
from scenarios.format.scenario import Scenario
from scenarios.world.world import World

_INNER_HEADERS = ("beamstep_internal.h", "beamstep_number.h")
UNPACKED_BYTES = 128 << 10  # half of the console's work RAM
_OWN_NAMES = ("spritesSharedPal", "backgroundsSharedPal")
# The keys that the player handles. `ActionWriter` itself reports on the three lists of actions.
COVERAGE: Coverage = {
    **ART,
    Scenario: f"{RUN_KEYS} gba cpc backdrop images sheets animations actors layers windows texts "
    "fonts templates inventory map maps timeline keys events",
    FontTable: "characters widths gap space line_height",
    GbaTable: "mode mapping hblank_free lines",
    AnimationTable: "sheet tag images dx dy every ms end priority flip",
    tables.ActorTable: "at cell anchor play sheet image palette visible flip order fixed type vars "
    "velocity speed box within life gaits angle scale priority opacity mosaic oam tile depth "
    "place solid gravity max_fall patrol chase",
    tables.ChaseTable: "target radius wander",
    tables.LayerTable: "kind priority order visible repeat scroll speed parallax angle spin scale "
    "pivot opacity mosaic depth",
    tables.WindowTable: "shape at size follow inside outside visible",
    tables.TextTable: "say at anchor font wrap colour paper shadow visible",
    tables.InventoryTable: "at slots size colour paper visible",
    tables.MapTable: "file camera follow standing overhead priority dither depth sheet tile "
    "orientation layers solid platforms empty blocked",
}


def sources(scene: GbaScene, notice: Notice, options: Options) -> list[SourceFile]:
    world = scene.world
    check_has_art(world)
    player = _player()
    headers = [name for name in player if name.endswith(".h")]
    names = Names([*re.findall(r"\w+", "\n".join(map(player.__getitem__, headers))), *_OWN_NAMES])
    title = comment_text(world.source.path.name)
    art = CUnit("art", f"The art of {title}, in the form that grit gives. Lengths are in bytes.")
    included = [name for name in headers if name not in _INNER_HEADERS]
    unit = CUnit("scene", f"The animations, actors and layers of {title}", "art.h", *included)
    unit.source.append('#include "beamstep_internal.h"')
    art.room_to_unpack = UNPACKED_BYTES if options.compress else None
    output = Output(scene, names, art, unit)
    first_definition = len(unit.source)
    for place in unhandled_keys(world.source.scenario, COVERAGE):
        output.omit(place)
    maps = outputs_by_map(output) if len(world.view.maps) > 1 or changes_map(world) else {}
    operations = _write_scene(output, maps)
    ActionWriter(operations).write()
    _write_unpacking(output, first_definition, notice)
    _write_start(output, operations, maps)
    output.report(notice)
    operations.population.report(notice)
    player["beamstep.h"] = (
        player["beamstep.h"]
        .replace(f"BS_PHASES {USUAL_PHASES}", f"BS_PHASES {operations.schemas.phases}")
        .replace("BS_VARIABLES 1", f"BS_VARIABLES {max(1, operations.variables.count)}")
    )
    return [
        *art.files(),
        *unit.files(),
        *_level_files(output),
        *(SourceFile(name, text, COMMENT) for name, text in player.items()),
        SourceFile("main.c", _template("main.c"), COMMENT, starter=True),
        SourceFile("Makefile", _template("Makefile.txt"), "# {}", starter=True),
        SourceFile("rom/start.s", _template("start.s.txt"), COMMENT, starter=True),
        SourceFile("rom/rom.ld", _template("rom.ld.txt"), COMMENT, starter=True),
    ]


def _write_unpacking(output: Output, position: int, notice: Notice) -> None:
    """Compressed arrays are unpacked into RAM, under their usual names, before all else."""
    packed = output.art.packed
    output.unit.source[position:position] = [
        f"static {array} __attribute__((aligned(4))) BS_EWRAM;" for array in packed.values()
    ]
    output.set_up[:0] = [f"bs_unpack({name}, {name}Lz);" for name in packed]
    if output.art.too_large:
        notice(
            f"Not compressed, as the player unpacks at most {UNPACKED_BYTES:,} bytes: "
            f"{name_list(output.art.too_large)}."
        )


def _level_files(output: Output) -> list[SourceFile]:
    unit = CUnit("level", "The objects, properties and collision grid of each map")
    unit.header.append(level.TYPES)
    for name in output.world.view.maps:
        stem = output.names.claim(name, *level.ENDINGS)
        for declaration, value in level.definitions(output.world, name, stem):
            unit.public(f"const {declaration}", value)
    return unit.files() if unit.source else []


def _player() -> dict[str, str]:
    """The player's C files, by name."""
    names = sorted(file.name for file in resources.files(__name__).iterdir())
    return {name: _template(name) for name in names if re.fullmatch(r"beamstep\w*\.[ch]", name)}


def _template(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("ascii")


def check_has_art(world: World) -> None:
    source = world.source
    if source.scenario.gba.state is not None:
        cause = "a save state's graphics are its game's, and are not exported"
        raise source.error(("gba", "state"), cause, "Leave it out to export your own art.")
    if not (world.catalogue.sheets or world.layers or world.view.map or world.texts):
        fix = "Add [sheets.NAME], [layers.NAME] or [map]."
        raise InputError("it has no art to export", file=source.path, fix=fix)


def _write_scene(output: Output, maps: dict[str, Output]) -> OperationWriter:
    """Write all that the scene holds, and return the writer of what changes it."""
    population = Population(output.world)
    pictures = PictureWriter(output, set().union(*map(population.sheets, population.everyone)))
    variables = VariableWriter(output, population)
    motion = (
        MotionOnMaps(output, population, [*maps.values()])
        if maps
        else MotionWriter(output, population)
    )
    actors = ActorWriter(output, population, pictures, variables, motion, [*maps.values()])
    overlays = OverlayWriter(output, pictures, actors, variables)
    pictures.write_palettes()
    schemas = SchemaWriter(output, pictures)
    for each in maps.values() or [output]:
        MapWriter(each, output.scene)
    if output.world.view.map:
        output.scene_fields.update(prepare_map="bs_prepare_map", commit_map="bs_commit_map")
    layers = BackgroundWriter(output).layers
    effects = EffectWriter(output)
    actors.write(schemas)
    return OperationWriter(
        output, population, pictures, schemas, actors, overlays, variables, effects, motion, layers
    )


def _write_start(output: Output, writers: OperationWriter, maps: dict[str, Output]) -> None:
    actors = len(writers.population.declared) + writers.population.spawn_room
    sprites = max(1, actors + writers.overlays.count + writers.actors.props_in_view)
    pieces = writers.pictures.piece_count
    values = fields(
        dispcnt=f"0x{output.scene.dispcnt | reg.OBJ_ON:04X}",
        **output.scene_fields,
        live=output.work_array("BsActor *", "live", max(1, actors)),
        sprites=output.work_array("BsSprite", "sprites", sprites),
        sorted=output.work_array("BsSprite *", "sorted", 2 * sprites),
        tweens=output.work_array("BsTween", "tweens", writers.tweens),
        tween_count=writers.tweens,
        resident=output.work_array("s16", "resident", pieces),
        piece_count=pieces,
    )
    output.unit.private("BsScene scene" if maps else "const BsScene scene", values)
    write_changes(output, maps, writers.layers, writers.effects)
    palette = f"bs_load(0x{reg.OBJ_PALETTE:08X}, spritesSharedPal, spritesSharedPalLen);"
    lines = ["bs_reset();", palette, *output.set_up, "bs_begin(&scene);"]
    about = "Load the art, and put everything where it starts"
    output.unit.function("void scene_start(void)", about, lines)
