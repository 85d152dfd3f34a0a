"""An animation by itself, drawn by either machine."""

import math
from typing import Any

from scenarios.runtime.loading import start
from scenarios.runtime.runner import Runner
from scenarios.studio.art import bare_scene
from scenarios.studio.document import Document

LAPS = 4  # of a loop, before the actor goes back to its place
REST_FRAMES = 30  # after one that ends
FEWEST_FRAMES = 120
_LOOKS = ("at", "anchor", "flip", "palette", "oam", "tile", "depth")


def preview(document: Document, name: str, machine: str) -> Runner:
    """A scene of one actor, "actor", that plays it: in the place of the scenario's own, if seen."""
    tables = bare_scene(document, machine)
    tables["animations"] = document.get("animations", machine=machine)
    cast = document.get("actors", machine=machine) or {}
    own: dict[str, Any] = next((it for it in cast.values() if it.get("play") == name), {})

    def scene(looks: dict[str, Any], frames: int | None = None) -> Runner:
        actors = {"actor": {**looks, "play": name}}
        return start(document.path, "", **tables, actors=actors, frames=frames)

    looks = {key: own[key] for key in _LOOKS if key in own}
    run = scene(looks)
    left, top, width, height = run.world.actors["actor"].rectangle()
    across, down = run.backend.size
    if "at" not in looks or not (0 <= left <= across - width and 0 <= top <= down - height):
        looks |= {"at": [(across - width) // 2, (down - height) // 2], "anchor": "top-left"}
    return scene(looks, _frames(run, name))


def _frames(run: Runner, name: str) -> int:
    animations = run.world.animations
    chain = animations.reachable([name], None)
    lap = math.ceil(sum(step.ticks for it in chain for step in it.steps) / animations.frame_ticks)
    if chain[-1].end in ("hold", "remove"):
        return lap + REST_FRAMES
    return lap * max(LAPS, math.ceil(FEWEST_FRAMES / lap))
