"""8BP for the studio: its sprite table and its sequences."""

from operator import attrgetter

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
    """The run's 8BP. If none is installed, a copy is: installing clears the sprite table."""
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
    for sprite in filter(attrgetter("status"), library.sprites()):
        image = library.image(sprite.image)
        name = actors[sprite.number] if sprite.number < len(actors) else image.name
        details = {
            "status": f"{sprite.status}: {', '.join(sprite.flags)}",
            "image": f"&{image.address:04X} {image.name}",
            "size": f"{image.width} bytes by {image.height} lines",
            "speed": f"vx {sprite.vx}, vy {sprite.vy}",
            "route": str(sprite.route),
        }
        step = f"{sprite.sequence}, frame {sprite.frame}" if sprite.sequence else "none"
        cells = str(sprite.number), name, str(sprite.status), f"{sprite.x}, {sprite.y}", step
        box = left + 4 * sprite.x, top + sprite.y, 4 * image.width, image.height
        rows.append(Row(cells, list(details.items()), [_picture(image, backend.machine)], box))
    title = f"{len(rows)} of {layout.SPRITES} are on; x counts bytes"
    return [Table(title, ("Sprite", "Name", "Status", "x, y", "Sequence"), rows)]


def sprite_at(backend: CpcBackend, scene: CpcScene | None, column: int, line: int) -> str:
    """The highest of 8BP's sprites that is on, and whose box has this byte of the screen."""
    if library := _library(backend, scene):
        for sprite in filter(attrgetter("status"), reversed(library.sprites())):
            image = library.image(sprite.image)
            if 0 <= column - sprite.x < image.width and 0 <= line - sprite.y < image.height:
                return (
                    f"8BP's sprite {sprite.number}, image {image.name or f'&{image.address:04X}'}"
                )
    return ""


def sequences(backend: CpcBackend, scene: CpcScene | None) -> list[Section]:
    if (library := _library(backend, scene)) is None:
        return [_NO_LIBRARY]
    running = {sprite.sequence for sprite in library.sprites() if sprite.status}
    rows = []
    for sequence in filter(attrgetter("images"), library.sequences()):
        images = [library.image(address) for address in sequence.images]
        ending = f"then {sequence.chain}" if sequence.chain else sequence.end
        rows.append(
            Row(
                (str(sequence.number), ending),
                [(str(n), f"&{image.address:04X} {image.name}") for n, image in enumerate(images)],
                [_picture(image, backend.machine) for image in images],
                tone="current" if sequence.number in running else "",
            )
        )
    title = f"{len(rows)} of {layout.SEQUENCES} are defined"
    return [Table(title, ("No.", "Ending"), rows)]
