"""An animation by itself, drawn by either machine."""

import math
from typing import Any

from scenarios.runtime.loading import start
from scenarios.runtime.runner import Runner
from scenarios.studio.art import bare_scene
from scenarios.studio.document import Document

LOOPS = 4  # times that a loop plays before the preview restarts
PAUSE_FRAMES = 30  # the pause after an animation that ends
MIN_FRAMES = 120
_APPEARANCE_KEYS = ("at", "anchor", "flip", "palette", "oam", "tile", "depth")


def preview(document: Document, name: str, machine: str) -> Runner:
    """A scene where "actor" plays the animation, placed as in the scenario if on screen there."""
    tables = bare_scene(document, machine)
    tables["animations"] = document.get("animations", machine=machine)
    declared = document.get("actors", machine=machine) or {}
    players = (actor for actor in declared.values() if actor.get("play") == name)
    own: dict[str, Any] = next(players, {})

    def scene(appearance: dict[str, Any], frames: int | None = None) -> Runner:
        actors = {"actor": {**appearance, "play": name}}
        return start(document.path, "", **tables, actors=actors, frames=frames)

    appearance = {key: own[key] for key in _APPEARANCE_KEYS if key in own}
    run = scene(appearance)
    left, top, width, height = run.world.actors["actor"].rectangle()
    across, down = run.backend.size
    if "at" not in appearance or not (0 <= left <= across - width and 0 <= top <= down - height):
        appearance |= {"at": [(across - width) // 2, (down - height) // 2], "anchor": "top-left"}
    return scene(appearance, _frames(run, name))


def _frames(run: Runner, name: str) -> int:
    animations = run.world.animations
    chain = animations.reachable([name], None)
    ticks = sum(step.ticks for animation in chain for step in animation.steps)
    duration = math.ceil(ticks / animations.frame_ticks)
    if chain[-1].end in ("hold", "remove"):
        return duration + PAUSE_FRAMES
    return duration * max(LOOPS, math.ceil(MIN_FRAMES / duration))
