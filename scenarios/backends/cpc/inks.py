"""Keeping the Gate Array's colours up to date with a scene's inks, backdrop and fade."""

import numpy as np

from cpcsim.colours import DEFAULT_BORDER, FIRMWARE_RGB
from cpcsim.hardware import SCREEN_LINES
from scenarios.backends.base import SceneRules, gradient
from scenarios.backends.cpc import ports
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.pens import Pens, ink_of, snap
from scenarios.world.world import World


class Inks:
    def __init__(self, backend: CpcBackend, world: World, pens: Pens, rules: SceneRules) -> None:
        self._backend, self._world, self._pens, self._rules = backend, world, pens, rules
        self._names = [*(f"INK{pen}" for pen in range(len(pens.inks))), "BORDER"]
        self._written: dict[str, int] = {}
        self._unfaded = np.zeros((0, 3))  # each name's colour, then each line's of the backdrop
        self._colour_inputs: object = None
        self._fade_inputs: object = None
        self._gradient_writes: np.ndarray | None = None

    def write(self) -> None:
        """Set the inks whose value changed, so that a script's own writes last."""
        screen, inks = self._world.screen, self._pens.inks
        if (screen.gradient, inks) != self._colour_inputs:
            self._colour_inputs, self._unfaded = (screen.gradient, list(inks)), self._colours()
        elif (screen.fade, screen.fade_to) == self._fade_inputs:
            return
        self._fade_inputs = screen.fade, screen.fade_to
        limit, count = 255 if screen.fade_to == "white" else 0, len(self._names)
        faded = ink_of(self._unfaded + (limit - self._unfaded) * min(1, max(0, screen.fade)))
        if self._gradient_writes is not None:
            del self._written["INK0"]  # the last gradient has changed it since
        self._gradient_writes = None
        for name, ink in zip(self._names, faded[:count].tolist(), strict=True):
            if self._written.get(name) != ink:
                self._written[name] = ink
                self._backend.write(name, ink)
        if len(screen.backdrop) > 1:
            self._gradient_writes = ports.line_writes("INK0", faded[count:])

    def queue_gradient(self) -> None:
        """Give pen 0 the backdrop's colour on each line of the coming picture, if it varies."""
        if self._gradient_writes is not None:
            self._backend.queue_lines(self._gradient_writes)

    def _colours(self) -> np.ndarray:
        screen, inks = self._world.screen, self._pens.inks
        backdrop = gradient(screen.gradient or (tuple(FIRMWARE_RGB[inks[0]]),), SCREEN_LINES)
        border = self._world.source.scenario.cpc.border
        if border is None:
            owned = self._rules.program_owns_memory
            border = DEFAULT_BORDER if owned else int(ink_of(screen.backdrop[0]))
        colours = [snap(backdrop[:1]), FIRMWARE_RGB[[*inks[1:], border]], backdrop]
        return np.vstack(colours).astype(float)
