"""The CPC's inks: those that a scene chooses for its art, and fixing them in `[cpc]`."""

from collections.abc import Sequence

from beamcore.errors import InputError
from cpcsim.hardware import PENS
from scenarios.assets.sheets import Sheet
from scenarios.backends.cpc.pens import choose_inks
from scenarios.backends.cpc.scene import CpcScene
from scenarios.notices import unlogged
from scenarios.runtime.loading import start
from scenarios.studio.document import Document
from scenarios.world.art import Palette


def locked(document: Document) -> list[int] | None:
    """The inks that the scenario states, if it does."""
    stated: list[int] | None = document.get("cpc", "inks", machine="cpc")
    return stated


def in_use(document: Document) -> list[int]:
    """The ink of each pen that the scene's art can use on the CPC."""
    with unlogged():
        scene = start(document.path, document.plain, machine="cpc").scene
    if not isinstance(scene, CpcScene):
        raise InputError("this scenario draws no scene on the CPC")
    return [int(ink) for ink in scene.pens.inks[: scene.pens.count]]


def lock(document: Document) -> None:
    """State the present inks, so that later art has to fit them."""
    document.edit("Lock inks", changes(document, in_use(document)))


def unlock(document: Document) -> None:
    document.edit("Unlock inks", {("on", "cpc", "cpc", "inks"): None, ("cpc", "inks"): None})


def set_ink(document: Document, pen: int, ink: int) -> None:
    """Give a pen an ink, which locks them all. A pen past the last takes the first free one."""
    inks = list(locked(document) or in_use(document))
    inks[pen : pen + 1] = [ink]
    document.edit("Choose ink", changes(document, inks))


def changes(document: Document, inks: list[int]) -> dict[tuple[str, ...], list[int]]:
    """The edit that states these inks where the CPC reads them, whichever machine shows."""
    own = ("on", "cpc", "cpc", "inks")
    return {own if document.get(*own) is not None else ("cpc", "inks"): inks}


def with_free_pens_filled(inks: Sequence[int], sheet: Sheet, mode: int) -> list[int]:
    """Locked inks, and after them a new picture's own, in the pens that are still free."""
    palette = Palette.of("", sheet.images, sheet.palette)
    wanted = [ink for ink in choose_inks([palette], PENS[mode], None, ()) if ink not in inks]
    return [*inks, *wanted[: max(0, PENS[mode] - len(inks))]]
