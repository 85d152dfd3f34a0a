"""The GBA stage as C: art in grit's form, the scene, a player for it, and what links a ROM."""

import re
from importlib import resources

from beamcore.errors import InputError
from gbasim import registers as reg
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice, SourceFile
from scenarios.exporters.gba.actions import Cues
from scenarios.exporters.gba.actors import USUAL_PHASES, Cast, Schemas
from scenarios.exporters.gba.backgrounds import Backgrounds
from scenarios.exporters.gba.ctext import COMMENT, Numbers, Unit, block, fields
from scenarios.exporters.gba.pictures import Pictures
from scenarios.exporters.names import Names, remark
from scenarios.world.world import World

_PLAYER = ("beamstep.h", "beamstep_play.c", "beamstep_sprites.c", "beamstep_video.c")
_OWN_NAMES = ("spritesSharedPal", "backgroundsSharedPal")


def sources(stage: GbaScene, notice: Notice) -> list[SourceFile]:
    world = stage.world
    _check(world)
    player = {name: _template(name) for name in _PLAYER}
    names = Names([*re.findall(r"\w+", player["beamstep.h"]), *_OWN_NAMES])
    number, title = Numbers(), remark(world.source.path.name)
    art = Unit("art", f"The art of {title}, in the form that grit gives. Lengths are in bytes.")
    scene = Unit("scene", f"The animations, actors and layers of {title}", "art.h", "beamstep.h")
    pictures = Pictures(stage, names, art, scene)
    cast = Cast(stage, pictures, names, scene, number)
    pictures.write_palettes()
    schemas = Schemas(world, pictures, names, scene, notice)
    backgrounds = Backgrounds(stage, names, art, scene, number, notice)
    cast.write(schemas, backgrounds.masks)
    cues = Cues(world, cast, schemas, pictures, backgrounds.layers, number)
    _write_start(scene, backgrounds, len(cast.drawables), pictures.piece_count, cues.demo_buttons())
    scene.function("void scene_direct(void)", "The timeline and the keys of a frame", cues.lines())
    if omitted := _omissions(world) + sorted(cues.omitted):
        notice(f"The exported player leaves out: {', '.join(omitted)}.")
    player["beamstep.h"] = (
        player["beamstep.h"]
        .replace(f"BS_PHASES {USUAL_PHASES}", f"BS_PHASES {schemas.phases}")
        .replace("int BsNumber", "double BsNumber" if number.fractions else "int BsNumber")
    )
    return [
        *art.files(),
        *scene.files(),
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
    scene: Unit, backgrounds: Backgrounds, actors: int, pieces: int, demo: str
) -> None:
    layers = len(backgrounds.layers)
    lines = ["bs_reset();", *backgrounds.set_up]
    lines.append(f"bs_load(0x{reg.OBJ_PALETTE:08X}, spritesSharedPal, spritesSharedPalLen);")
    # C has no empty arrays.
    for kind, count in ("Actor", actors), ("Layer", layers):
        scene.header.append(f"extern Bs{kind} scene{kind}s[{max(1, count)}];")
        scene.source.append(f"Bs{kind} scene{kind}s[{max(1, count)}] BS_EWRAM;")
        if count:
            copy = f"scene{kind}s[n] = first_{kind.lower()}s[n];"
            lines += block(f"for (int n = 0; n < {count}; n++)", [copy])
    scene.source.append(f"static BsActor *sorted[{max(1, actors)}] BS_EWRAM;")
    scene.source.append(f"static s16 resident[{max(1, pieces)}] BS_EWRAM;")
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
    scene.private("const BsScene scene", values)
    about = "Load the art, and put everything where it starts"
    scene.function("void scene_start(void)", about, [*lines, "bs_begin(&scene);"])


def _omissions(world: World) -> list[str]:
    scenario, actors = world.source.scenario, world.source.scenario.actors.values()
    present = {
        "scripts": scenario.script_files,
        "recorded input": scenario.replay,
        "events": scenario.events,
        "templates": scenario.templates,
        "chase": any(actor.chase for actor in actors),
        "solid": any(actor.solid for actor in actors),
        "within": any(actor.within for actor in actors),
        "maps beyond their first screen": world.view.map,
        "windows that follow": any(
            it.follow and it.shape != "actor" for it in world.windows.values()
        ),
        "texts that change": any("{" in text.say for text in scenario.texts.values()),
    }
    return [name for name, there in present.items() if there]
