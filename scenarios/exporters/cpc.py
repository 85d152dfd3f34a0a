"""The CPC scene's project as the data files of 8BP V42, and a listing that shows them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES
from scenarios.backends.cpc.pens import ink_of
from scenarios.backends.cpc.project import LISTED_IMAGES, Project, Stored, Word
from scenarios.backends.cpc.scene import CpcScene
from scenarios.exporters import alphabet, disc, masks
from scenarios.exporters.coverage import ART, RUN_KEYS, Coverage, unhandled_keys
from scenarios.exporters.folder import Exported, Notice, SourceFile
from scenarios.exporters.names import Names, comment_text, name_list
from scenarios.exporters.options import Options
from scenarios.format.art import AnimationTable
from scenarios.format.machines import CpcTable
from scenarios.format.scenario import Scenario
from scenarios.notices import unlogged
from scenarios.scripts import load_scripts, scene_rules
from scenarios.scripts.locomotive import LocomotiveScript
from scenarios.world.animations import Animation

STOCK_BYTES = 11  # a new V42 project's routes and zoom limits share the data area
ROOM = layout.DATA_AREA_BYTES - STOCK_BYTES
BYTES_PER_LINE, STEPS_PER_LINE = 20, 8
MIN_STEP_FRAMES, STILL_FRAMES, MAX_STEP_FRAMES = 5, 25, 50  # in the listing's slide show
COVERAGE: Coverage = {
    **ART,
    Scenario: f"{RUN_KEYS} gba cpc backdrop images sheets animations",
    CpcTable: "mode timing printing inks border",
    AnimationTable: "sheet tag images dx dy every ms end flip",
}

_ENTRY = """\
; Assembles the data by itself, as beamstep run show.bas does.
; An 8BP project has its own make_graficos, which reads the same files.
org {origin}
read "sequences_mygame.asm"
read "routes_mygame.asm"
read "images_mygame.asm"
"""

_ROUTES = """\
; Your routes, numbered from 0. Export keeps this file once you have edited it.
; SETUPSP,sprite,15,number gives a sprite one, and bit 7 of its status makes it follow it.
ROUTE_LIST
dw ROUTE0

; A leg is its steps (1 to 250), then the lines down and the bytes across of each. 0 starts over.
ROUTE0
db 20,0,1
db 20,0,-1
db 0
"""

_IMAGES = """\
; Mode {mode}. SETUPSP,sprite,9,number gives a sprite one of these.
IMAGE_LIST
{listed}

_BEGIN_ALPHABET
{alphabet}
_END_ALPHABET

_BEGIN_FLIP_IMAGES
{flipped}
_END_FLIP_IMAGES

_BEGIN_BG_IMAGES
_END_BG_IMAGES

; Each is its width in bytes, its height, and its rows.
_BEGIN_IMAGES
{images}
_END_IMAGES

; The library needs these labels, even in a game that has no 3D.
_BEGIN_3D_ZOOM_IMAGES
_ZOOM_LIMIT_A
db 120
_ZOOM_LIMIT_B
db 50
_END_3D_ZOOM_IMAGES
_BEGIN_3D_SEGMENTS
_END_3D_SEGMENTS
_END_GRAPH
"""

_LISTING = """\
20 REM Shows each animation once, and then the other images. 8BP0.BIN is 8BP with this data.
30 MEMORY 23499:LOAD"8BP0.BIN":CALL &6B78:DEFINT a-z
40 MODE {mode}:BORDER {border}:FOR p=0 TO {last_pen}:READ c:INK p,c:NEXT
50 DATA {inks}
60 |SETLIMITS,0,80,0,200:|SETUPSP,0,0,1
70 REM p is 7 for a sequence or 9 for an image, v its number and n its steps
80 READ p:IF p=0 THEN END
90 READ v,n,y,x:|SETUPSP,0,p,v
100 FOR i=1 TO n:READ w,d:REM whether to wipe, and the frames that it lasts
110 IF i>1 THEN |ANIMA,0
120 IF w THEN CLS
130 CALL &BD19:t!=TIME:|PRINTSP,0,y,x
140 WHILE TIME-t!<d*6-3:WEND
150 NEXT:GOTO 80
"""
_FIRST_DATA_LINE = 200
_LONGEST_REMARK = 200  # a CPC refuses a line of more than 255 characters


class _Slide(NamedTuple):
    """A sequence or an image in the listing. SETUPSP puts its `number` in the sprite's `field`."""

    name: str
    field: int
    number: int
    steps: list[tuple[Stored, int]]  # with their frames


def sources(scene: CpcScene, notice: Notice, options: Options) -> list[Exported]:
    """A BASIC program's disc, and the sources of any art."""
    scenario = scene.world.source.scenario
    if not scene_rules(scenario).program_owns_memory:
        return _art(scene, notice, options)
    if options.project:
        fix = "Leave out --project. To choose one, name it as data in a scenario's [cpc] table."
        raise InputError("a BASIC program has its own project", fix=fix)
    art = _art(scene, notice, options) if scene.world.catalogue.sheets else []
    return [*art, _program_disc(scene, notice)]


def _program_disc(scene: CpcScene, notice: Notice) -> Exported:
    with unlogged():
        scripts = load_scripts(scene.backend, scene).values()
    basic = next(script.basic for script in scripts if isinstance(script, LocomotiveScript))
    name = Path((basic.media.replacement or basic.program).file).stem
    return disc.of_listing(
        name, basic.program, basic.media, scene.world.source.scenario.cpc, notice
    )


def _art(scene: CpcScene, notice: Notice, options: Options) -> list[Exported]:
    project = Project(scene.world, scene.pens, options.margin, ROOM)
    if not project.images:
        fix = "8BP takes sheets and images of up to 80 bytes by 127 lines."
        raise InputError("it has no art to export", file=scene.world.source.path, fix=fix)
    names = Names()
    # The prefix keeps them clear of the Z80's words and of the library's labels.
    labels = {image: names.claim(f"IMG {image.name}", "").upper() for image in project.images}
    inks = ",".join(map(str, _inks(scene)))
    mode = scene.pens.mode
    assembly = {
        "make_graficos.asm": _ENTRY.format(origin=layout.DATA_AREA),
        "sequences_mygame.asm": _sequences(project, labels),
        "images_mygame.asm": _images(project, labels, mode),
        "inks_mygame.asm": f"; The ink of each pen of mode {mode}\nINKS\ndb {inks}\n",
        **masks.sources(labels, notice),
    }
    _report_omissions(scene, project, notice)
    defaults = {"routes_mygame.asm": _ROUTES, alphabet.file_name(mode): alphabet.source(mode)}
    listing = _listing(scene, project, inks)
    files: list[Exported] = [
        *(SourceFile(name, text, "; {}", "\r\n") for name, text in assembly.items()),
        *(SourceFile(name, text, "; {}", "\r\n", default=True) for name, text in defaults.items()),
        SourceFile("show.bas", listing, "10 REM {}", "\r\n", starter=True),
    ]
    if options.project:
        read = {name: text for name, text in assembly.items() if "_mygame" in name} | defaults
        name = scene.world.source.path.stem
        files.append(disc.of_scene(name, listing, read, options.project, notice))
    return files


def _inks(scene: CpcScene) -> list[int]:
    inks, backdrop = scene.pens.inks[: max(2, scene.pens.count)], scene.world.screen.gradient
    return [int(ink_of(backdrop[0])), *inks[1:]] if backdrop else inks


def _report_omissions(scene: CpcScene, project: Project, notice: Notice) -> None:
    scenario, named = scene.world.source.scenario, scene.world.animations.named
    if others := sorted({str(place[-1]) for place in unhandled_keys(scenario, COVERAGE)}):
        notice(f"Export writes 8BP's images, sequences and inks, but not: {', '.join(others)}.")
    if project.left_out:
        notice(
            f"Not exported, as 8BP takes {layout.DATA_AREA_BYTES:,} bytes of data, and images of "
            f"up to 80 bytes by 127 lines: {name_list(project.left_out)}."
        )
    if missing := [name for name, animation in named.items() if animation not in project.steps]:
        notice(f"There is no room for the sequences or the images of: {name_list(missing)}.")
    if len(project.images) > LISTED_IMAGES:
        notice(f"Only the first {LISTED_IMAGES} images have a number. The rest have their labels.")
    if over := _excess_with_alphabet(project, scene.pens.mode):
        notice(
            f"The alphabet is left out, so PRINTAT cannot be used: with its "
            f"{alphabet.size(scene.pens.mode)} bytes, the data would be {over} too long."
        )
    moving = [name for name, it in named.items() if any(step.dx or step.dy for step in it.steps)]
    if moving:
        notice(
            f"A sequence has no offsets, so dx and dy are left out of: {name_list(moving)}. "
            "Move the sprite in your game, or by a route in routes_mygame.asm."
        )
    if scene.pens.mode == 2:
        notice("8BP mirrors and overwrites images only in modes 0 and 1.")


def _excess_with_alphabet(project: Project, mode: int) -> int:
    return max(0, project.used + alphabet.size(mode) - ROOM)


def _sequences(project: Project, labels: dict[Stored, str]) -> str:
    owners = {n: animation.name for animation, steps in project.steps.items() for n, _ in steps}
    lines = [
        "; SETUPSP,sprite,7,number starts one. 0 starts over, 1 kills, 2 halts, and more chains.",
        "_SEQUENCES_LIST",
    ]
    for number in range(1, layout.SEQUENCES + 1):
        words: list[Word] = project.sequences.get(number, [])
        words = words + [layout.WRAP] * (layout.SEQUENCE_FRAMES - len(words))
        operands = ",".join(
            labels[word] if isinstance(word, Stored) else str(word) for word in words
        )
        lines.append(
            f"dw {operands} ; {number} {comment_text(owners.get(number, 'free'))}".rstrip()
        )
    return "\n".join([*lines, "", "_MACRO_SEQUENCES", ""])


def _images(project: Project, labels: dict[Stored, str], mode: int) -> str:
    numbered = enumerate(project.images[:LISTED_IMAGES], layout.FIRST_LISTED_IMAGE)
    flipped = [
        f"{labels[image]} dw {labels[image.mirrors]}" for image in project.images if image.mirrors
    ]
    read = f'read "{alphabet.file_name(mode)}"'
    return _IMAGES.format(
        mode=mode,
        alphabet=f"; No room for: {read}" if _excess_with_alphabet(project, mode) else read,
        listed="\n".join(f"dw {labels[image]} ; {number}" for number, image in numbered),
        flipped="\n".join(flipped),
        images="\n\n".join(
            _image(image, labels[image]) for image in project.images if not image.mirrors
        ),
    )


def _image(image: Stored, label: str) -> str:
    height, width = image.data.shape
    rows = [part for row in image.data.tolist() for part in _chunks(row, BYTES_PER_LINE)]
    lines = ("db " + ",".join(f"&{byte:02X}" for byte in row) for row in rows)
    return "\n".join([label, f"db {width},{height}", *lines])


def _chunks(values: Sequence, length: int) -> list[Sequence]:
    return [values[start : start + length] for start in range(0, len(values), length)]


def _listing(scene: CpcScene, project: Project, inks: str) -> str:
    border = scene.world.source.scenario.cpc.border
    text = _LISTING.format(
        mode=scene.pens.mode,
        border=_inks(scene)[0] if border is None else border,
        last_pen=inks.count(","),
        inks=inks,
    )
    lines = [*_data(_slides(scene, project)), "DATA 0"]
    return text + "".join(f"{_FIRST_DATA_LINE + 10 * n} {line}\n" for n, line in enumerate(lines))


def _slides(scene: CpcScene, project: Project) -> list[_Slide]:
    def steps_of(animation: Animation) -> Iterator[tuple[Stored, int]]:
        for step in animation.steps:
            frames = round(step.ticks / scene.world.animations.frame_ticks)
            if image := project.find(step.image, animation.mirror):
                yield image, max(MIN_STEP_FRAMES, min(MAX_STEP_FRAMES, frames))

    slides = [
        _Slide(animation.name, layout.SEQUENCE, steps[0][0], list(steps_of(animation)))
        for animation, steps in project.steps.items()
    ]
    shown = {image for slide in slides for image, _ in slide.steps}
    numbered = enumerate(project.images[:LISTED_IMAGES], layout.FIRST_LISTED_IMAGE)
    numbers = {image: number for number, image in numbered if image not in shown}
    art = [image for images in scene.world.catalogue.images.values() for image in images]
    return slides + [
        _Slide(stored.name, layout.IMAGE, numbers[stored], [(stored, STILL_FRAMES)])
        for image in art
        if (stored := project.find(image, 0)) and stored in numbers
    ]


def _data(slides: list[_Slide]) -> Iterator[str]:
    """8BP never erases, so the screen is wiped wherever an image differs in size from the last."""
    last = None
    for name, field, number, steps in slides:
        lines, columns = (max(image.data.shape[axis] for image, _ in steps) for axis in (0, 1))
        place = (SCREEN_LINES - lines) // 2, (SCREEN_COLUMNS - columns) // 2
        yield f"REM {comment_text(name)[:_LONGEST_REMARK]}".rstrip()
        yield f"DATA {field},{number},{len(steps)},{place[0]},{place[1]}"
        timings = []
        for image, frames in steps:
            cover = place, image.data.shape
            timings.append(f"{int(last not in (None, cover))},{frames}")
            last = cover
        yield from (f"DATA {','.join(run)}" for run in _chunks(timings, STEPS_PER_LINE))
