"""8BP for the studio: its sprite table and its sequences."""

import numpy as np

from cpcsim import EightBP, Machine, layout
from cpcsim.colours import HARDWARE_RGB
from cpcsim.eightbp.views import Image
from cpcsim.hardware import unpack_pixels
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.scene import CpcScene
from scenarios.backends.inspection import Inspector, Row, Section, Table, rgba

_NO_LIBRARY = "This scene does not use 8BP."


def _library(backend: CpcBackend, scene: CpcScene | None) -> EightBP | None:
    """Installing it would clear the scene's sprite table, so that is done in a second machine."""
    if backend.library is not None or scene is None or scene.project is None:
        return backend.library
    library = EightBP(Machine(), scene.project.assembly)
    library.machine.ram[:] = backend.machine.ram
    return library


def _picture(image: Image, machine: Machine) -> np.ndarray:
    data = np.frombuffer(image.data or b"\0", np.uint8).reshape(
        image.height if image.data else 1, -1
    )
    pens = unpack_pixels(data, machine.mode)[:, :: -1 if image.mirrored else 1]
    pens = pens.repeat(2 if machine.mode == 0 else 1, axis=1)
    return rgba(HARDWARE_RGB[np.array(machine.pens)[pens]])


def sprites(backend: CpcBackend, scene: CpcScene | None, inspector: Inspector) -> list[Section]:
    if (library := _library(backend, scene)) is None:
        return [_NO_LIBRARY]
    actors = (
        [stamp.drawable.name for stamp in scene.sprite_table.stamps]
        if scene and scene.sprite_table
        else []
    )
    rows, (left, top) = [], inspector.corner
    for it in (sprite for sprite in library.sprites() if sprite.status):
        image = library.image(it.image)
        name = actors[it.number] if it.number < len(actors) else image.name
        details = {
            "status": f"{it.status}: {', '.join(it.flags)}",
            "image": f"&{image.address:04X} {image.name}",
            "size": f"{image.width} bytes by {image.height} lines",
            "speed": f"vx {it.vx}, vy {it.vy}",
            "route": str(it.route),
        }
        step = f"{it.sequence}, frame {it.frame}" if it.sequence else "none"
        cells = str(it.number), name, str(it.status), f"{it.x}, {it.y}", step
        box = left + 4 * it.x, top + it.y, 4 * image.width, image.height
        rows.append(Row(cells, list(details.items()), [_picture(image, backend.machine)], box))
    title = f"{len(rows)} of {layout.SPRITES} are on; x counts bytes"
    return [Table(title, ("Sprite", "Name", "Status", "x, y", "Sequence"), rows)]


def sprite_at(backend: CpcBackend, scene: CpcScene | None, column: int, line: int) -> str:
    """The highest of 8BP's sprites that is on, and whose box has this byte of the screen."""
    if library := _library(backend, scene):
        for it in (sprite for sprite in reversed(library.sprites()) if sprite.status):
            image = library.image(it.image)
            if 0 <= column - it.x < image.width and 0 <= line - it.y < image.height:
                return f"8BP's sprite {it.number}, image {image.name or f'&{image.address:04X}'}"
    return ""


def sequences(backend: CpcBackend, scene: CpcScene | None) -> list[Section]:
    if (library := _library(backend, scene)) is None:
        return [_NO_LIBRARY]
    running = {sprite.sequence for sprite in library.sprites() if sprite.status}
    rows = []
    for it in (sequence for sequence in library.sequences() if sequence.images):
        images = [library.image(address) for address in it.images]
        ending = f"then {it.chain}" if it.chain else it.end
        rows.append(
            Row(
                (str(it.number), ending),
                [(str(n), f"&{each.address:04X} {each.name}") for n, each in enumerate(images)],
                [_picture(image, backend.machine) for image in images],
                tone="current" if it.number in running else "",
            )
        )
    title = f"{len(rows)} of {layout.SEQUENCES} are defined"
    return [Table(title, ("No.", "Ending"), rows)]
