"""A GBA scene as C: its art in grit's form, its data, a player, and the files that link a ROM."""

import re
from importlib import resources

from beamcore.errors import InputError
from gbasim import registers as reg
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.coverage import ART, RUN_KEYS, Coverage, unhandled_keys
from scenarios.exporters.folder import Notice, SourceFile
from scenarios.exporters.gba.actions import ActionWriter
from scenarios.exporters.gba.actors import USUAL_PHASES, ActorWriter, SchemaWriter
from scenarios.exporters.gba.backgrounds import BackgroundWriter
from scenarios.exporters.gba.ctext import COMMENT, CUnit, Numbers, block, fields
from scenarios.exporters.gba.pictures import PictureWriter
from scenarios.exporters.names import Names, comment_text
from scenarios.format import scene as tables
from scenarios.format.art import AnimationTable
from scenarios.format.machines import GbaTable
from scenarios.format.scenario import Scenario
from scenarios.world.world import World

_PLAYER = ("beamstep.h", "beamstep_play.c", "beamstep_sprites.c", "beamstep_video.c")
_OWN_NAMES = ("spritesSharedPal", "backgroundsSharedPal")
# The keys that the player handles. `ActionWriter` itself reports on the three lists of actions.
COVERAGE: Coverage = {
    **ART,
    Scenario: f"{RUN_KEYS} gba cpc backdrop images sheets animations actors layers windows texts "
    "inventory map timeline keys events",
    GbaTable: "mode mapping hblank_free lines",
    AnimationTable: "sheet tag images dx dy every ms end priority flip",
    tables.ActorTable: "at cell anchor play sheet image palette visible flip order fixed type vars "
    "velocity speed box life gaits angle scale priority opacity mosaic oam tile depth",
    tables.LayerTable: "kind priority order visible repeat scroll speed parallax angle spin scale "
    "pivot opacity mosaic depth",
    tables.WindowTable: "shape at size follow inside outside visible",
    tables.TextTable: "say at anchor colour paper shadow visible",
    tables.InventoryTable: "at slots size colour paper visible",
    tables.MapTable: "file camera standing priority dither sheet tile orientation layers solid "
    "blocked",
}


def sources(scene: GbaScene, notice: Notice) -> list[SourceFile]:
    world = scene.world
    _check(world)
    player = {name: _template(name) for name in _PLAYER}
    names = Names([*re.findall(r"\w+", player["beamstep.h"]), *_OWN_NAMES])
    number, title = Numbers(), comment_text(world.source.path.name)
    art = CUnit("art", f"The art of {title}, in the form that grit gives. Lengths are in bytes.")
    unit = CUnit("scene", f"The animations, actors and layers of {title}", "art.h", "beamstep.h")
    pictures = PictureWriter(scene, names, art, unit)
    actors = ActorWriter(scene, pictures, names, unit, number)
    pictures.write_palettes()
    schemas = SchemaWriter(world, pictures, names, unit, notice)
    backgrounds = BackgroundWriter(scene, names, art, unit, number, notice)
    actors.write(schemas, backgrounds.masks)
    actions = ActionWriter(world, actors, schemas, pictures, backgrounds.layers, number)
    _write_start(
        unit, backgrounds, len(actors.drawables), pictures.piece_count, actions.demo_buttons()
    )
    unit.function(
        "void scene_direct(void)", "The timeline and the keys of a frame", actions.lines()
    )
    if omitted := sorted(
        _unhandled(world) | actors.omitted | backgrounds.omitted | actions.omitted
    ):
        notice(f"The exported player leaves out: {', '.join(omitted)}.")
    player["beamstep.h"] = (
        player["beamstep.h"]
        .replace(f"BS_PHASES {USUAL_PHASES}", f"BS_PHASES {schemas.phases}")
        .replace("int BsNumber", "double BsNumber" if number.fractions else "int BsNumber")
    )
    return [
        *art.files(),
        *unit.files(),
        *(SourceFile(name, text, COMMENT) for name, text in player.items()),
        SourceFile("main.c", _template("main.c"), COMMENT, starter=True),
        SourceFile("Makefile", _template("Makefile.txt"), "# {}", starter=True),
        SourceFile("rom/start.s", _template("start.s.txt"), COMMENT, starter=True),
        SourceFile("rom/rom.ld", _template("rom.ld.txt"), COMMENT, starter=True),
    ]


def _template(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("ascii")


def _check(world: World) -> None:
    source = world.source
    if source.scenario.gba.state is not None:
        cause = "a save state's graphics are its game's, and are not exported"
        raise source.error(("gba", "state"), cause, "Leave it out to export your own art.")
    if not (world.catalogue.sheets or world.layers or world.view.map or world.texts):
        fix = "Add [sheets.NAME], [layers.NAME] or [map]."
        raise InputError("it has no art to export", file=source.path, fix=fix)


def _write_start(
    unit: CUnit, backgrounds: BackgroundWriter, actors: int, pieces: int, demo: str
) -> None:
    layers = len(backgrounds.layers)
    lines = ["bs_reset();", *backgrounds.set_up]
    lines.append(f"bs_load(0x{reg.OBJ_PALETTE:08X}, spritesSharedPal, spritesSharedPalLen);")
    # C has no empty arrays.
    for kind, count in ("Actor", actors), ("Layer", layers):
        unit.header.append(f"extern Bs{kind} scene{kind}s[{max(1, count)}];")
        unit.source.append(f"Bs{kind} scene{kind}s[{max(1, count)}] BS_EWRAM;")
        if count:
            copy = f"scene{kind}s[n] = first_{kind.lower()}s[n];"
            lines += block(f"for (int n = 0; n < {count}; n++)", [copy])
    unit.source.append(f"static BsActor *sorted[{max(1, actors)}] BS_EWRAM;")
    unit.source.append(f"static s16 resident[{max(1, pieces)}] BS_EWRAM;")
    values = fields(
        dispcnt=f"0x{backgrounds.dispcnt:04X}",
        demo_buttons=demo,
        actors="sceneActors",
        actor_count=actors,
        layers="sceneLayers",
        layer_count=layers,
        sorted="sorted",
        resident="resident",
        piece_count=pieces,
    )
    unit.private("const BsScene scene", values)
    about = "Load the art, and put everything where it starts"
    unit.function("void scene_start(void)", about, [*lines, "bs_begin(&scene);"])


def _unhandled(world: World) -> set[str]:
    return {str(place[-1]) for place in unhandled_keys(world.source.scenario, COVERAGE)}
