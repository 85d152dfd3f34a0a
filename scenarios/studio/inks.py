"""The CPC's inks: those that a scene chooses for its art, and fixing them in `[cpc]`."""

from collections.abc import Mapping, Sequence
from typing import Any

from beamcore.errors import InputError
from scenarios.assets.sheets import Sheet
from scenarios.backends.cpc.pens import choose_inks
from scenarios.backends.cpc.scene import CpcScene
from scenarios.notices import unlogged
from scenarios.runtime.loading import start
from scenarios.studio.document import Document, as_plain
from scenarios.studio.toml_text import Key
from scenarios.world.art import Palette


def locked(document: Document) -> list[int] | None:
    """The inks that the scenario states, if it does."""
    stated: list[int] | None = document.get("cpc", "inks", machine="cpc")
    return stated


def mode(document: Document) -> int:
    stated: int | None = document.get("cpc", "mode", machine="cpc")
    return document.source.scenario.cpc.mode if stated is None else stated


def in_use(document: Document, toml: str | None = None) -> list[int]:
    """The ink of each pen that the scene's art can use on the CPC, now or with another text."""
    with unlogged():
        scene = start(document.path, as_plain(toml or document.text), machine="cpc").scene
    if not isinstance(scene, CpcScene):
        raise InputError("this scenario draws no scene on the CPC")
    return [int(ink) for ink in scene.pens.inks[: scene.pens.count]]


def displaced_by(document: Document, edit: Mapping[Key, Any]) -> bool:
    """Whether an edit would take an ink away from art that is written for the CPC."""
    scenario = document.source.scenario
    if "cpc" not in document.machines or not (
        scenario.sheets or scenario.images or scenario.layers
    ):
        return False
    try:
        return not set(in_use(document)) <= set(in_use(document, document.edited(edit)))
    except InputError:  # making the edit reports that
        return False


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


def with_free_pens_filled(inks: Sequence[int], sheet: Sheet, pens: int) -> list[int]:
    """Locked inks, and after them a new picture's own, in the pens that are still free."""
    palette = Palette.of("", sheet.images, sheet.palette)
    wanted = [ink for ink in choose_inks([palette], pens, None, ()) if ink not in inks]
    return [*inks, *wanted[: max(0, pens - len(inks))]]
