"""Checks that art, sequences, sprites and BASIC fit the memory areas that 8BP gives them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from cpcsim import layout
from cpcsim.hardware import RAM_BYTES, SCREEN_COLUMNS
from scenarios.backends.budget import Budget, Finding
from scenarios.backends.cpc.project import MAX_LINES
from scenarios.backends.cpc.scene import CpcScene

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.basic.interpreter import Interpreter

_LESS_ART = "Use fewer or smaller images. A mirrored one takes only 4 bytes."


def check_project(budget: Budget, scene: CpcScene) -> None:
    """Check that a scenario's art and actors fit 8BP. Any that do not are drawn by the host."""
    project, world = scene.project, scene.world
    assert project is not None
    limit = layout.DATA_AREA_BYTES
    if budget.exceeds("data-area", project.needed, limit) or project.left_out:
        last = [image.name for image in project.images[-1:]]
        art, fix = (*project.left_out, *last, "the sequences")[0], _LESS_ART
        cause = f'the art outgrows 8BP\'s data area, from "{art}" on'
        if project.left_out and project.needed <= limit:
            cause = f'"{art}" is too large to be an 8BP image'
            fix = f"Keep within {SCREEN_COLUMNS} bytes across and {MAX_LINES} lines."
        budget.report(Finding("data-area", art, project.needed, limit, cause, fix))
    sequences = len(project.sequences) + sum(project.unnumbered.values())
    if budget.exceeds("sequences", sequences, layout.SEQUENCES) or project.unnumbered:
        name = [*project.unnumbered, *reversed(project.steps)][0].name
        cause = f'the animations need too many of 8BP\'s sequences, from "{name}" on'
        fix = f"Use fewer animations, of up to {layout.SEQUENCE_FRAMES} images each."
        budget.report(Finding("sequences", name, sequences, layout.SEQUENCES, cause, fix))
    stamps = *scene.painter.stamps, *(scene.sprite_table.stamps if scene.sprite_table else ())
    shown = {stamp.drawable for stamp in stamps}
    actors = [actor for actor in world.actors.live if actor in shown]
    if budget.exceeds("sprite-table", len(actors), layout.SPRITES):
        name = actors[min(layout.SPRITES, len(actors) - 1)].name
        cause = f'too many actors show for 8BP\'s sprite table, from "{name}" on'
        fix = "Show fewer at once, and put what stands still in a layer or the map."
        budget.report(Finding("sprite-table", name, len(actors), layout.SPRITES, cause, fix))


def check_data(budget: Budget, library: EightBP) -> None:
    """Check that data ends before 8BP's layout. The assembler lets old-version data overrun."""
    ends = [
        address + len(block)
        for address, block in library.data.segments
        if layout.OLD_DATA_AREA <= address < layout.DATA_AREA_END
    ]
    if not ends:
        return
    # A map table that directly follows the images is in the same segment.
    end = min(max(ends), library.data.labels.get("_END_IMAGES", RAM_BYTES))
    if library.data.labels.get("_MAP_TABLE", RAM_BYTES) == layout.MAP_TABLE:
        end = min(end, layout.MAP_TABLE)
    used, limit = max(0, end - layout.DATA_AREA), layout.DATA_AREA_BYTES
    inside = [(at, name) for name, at in library.data.labels.items() if at < end and name[0] != "_"]
    name = max(inside, default=(0, "the data"))[1]
    cause = f'the data reaches {end - 1} with "{name}", and the layout starts at {layout.LAYOUT}'
    budget.report_if_over(Finding("data-area", name, used, limit, cause, _LESS_ART))


def check_death_images(budget: Budget, library: EightBP, basic_line: int | None) -> None:
    """Check that death sequences end on a blank image, as 8BP never erases the last one."""
    for sequence in library.sequences():
        if sequence.end == "death" and sequence.images:
            image, subject = library.image(sequence.images[-1]), f"sequence {sequence.number}"
            name = image.name or f"the image at {image.address}"
            cause = f"{subject} dies on {name}, which is not blank and so stays on the screen"
            fix = f"Put a blank image of {image.width} bytes by {image.height} lines before its 1."
            non_blank = len(image.data) - image.data.count(0)
            finding = Finding("death-image", subject, non_blank, 0, cause, fix, None, basic_line)
            budget.report_if_over(finding)


def check_basic(budget: Budget, basic: Interpreter, library: EightBP) -> None:
    """Check that BASIC fits below 8BP. Variables grow upwards, and strings down from HIMEM."""
    from cpcsim.basic.variables import PROGRAM_START

    data = [address for address, _ in library.data.segments[:1] if address > PROGRAM_START]
    start = min(layout.SPRITE_TABLE, *library.routines, *data)
    himem = basic.variables.himem
    if budget.exceeds("himem", himem, start):
        name = Path(basic.program.file).name
        cause = f"HIMEM is above the start of 8BP at {start}, so strings overwrite it or its data"
        fix = "Begin with MEMORY 23499, or the figure for your ASSEMBLING_OPTION and data."
        budget.report(Finding("himem", name, himem, start, cause, fix))
    used = basic.variables.used()
    limit = min(himem, start) - PROGRAM_START
    if budget.exceeds("basic-memory", used, limit):
        name = Path(basic.program.file).name
        cause = f"{name} and its variables take too much of the memory below 8BP"
        fix = "Shorten lines and arrays, use DEFINT, or choose a smaller ASSEMBLING_OPTION."
        budget.report(Finding("basic-memory", name, used, limit, cause, fix, basic_line=basic.line))
