"""The CPC's budgets: watching the processor, 8BP and BASIC, for the parts that count each thing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from scenarios.backends.budget import Budget, Profile
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.budget import memory
from scenarios.backends.cpc.budget.beam import BeamRace
from scenarios.backends.cpc.budget.cycles import GameCycles
from scenarios.backends.cpc.budget.sync import SyncWatch
from scenarios.backends.cpc.budget.trails import Trails
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.scene import CpcScene

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.assembler import Assembly
    from cpcsim.basic.interpreter import Interpreter
    from cpcsim.eightbp.reports import Drawn, Report

MASKED_DRAWING = "masked drawing"
_SPRITE_COMMANDS = ("PRINTSP", "PRINTSPALL")  # LAYOUT and PRINTAT draw what stays


class CpcBudget(Budget):
    title, unit = "When each line last changed, against when the beam gets there", "µs"

    def __init__(
        self, backend: CpcBackend, scene: CpcScene | None, basic: Interpreter | None
    ) -> None:
        super().__init__(backend, scene.world if scene else None)
        self._scene, self._basic = scene, basic
        self._library: EightBP | None = None
        self._examined: Assembly | None = None
        self._in_use = False  # whether an 8BP command has run
        self._race = BeamRace(self, backend.clock)
        self._cycles = GameCycles(self, backend.clock)
        self._sync = SyncWatch(self, backend.machine)
        self._trails = Trails(self, backend.clock)
        backend.clock.observer = self._race.queued
        backend.on_install = self._watch
        if scene:
            scene.painter.observer = self._painted
        if backend.library:
            self._watch(backend.library)
        if self._basic:
            self._basic.observer = self._statement

    def profiles(self) -> dict[str, Profile]:
        return self._cycles.profiles()

    def game_cycle(self) -> float | None:
        return self._cycles.mean

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        self._cycles.end_frame(paced=self._basic is None)
        self._sync.end_frame()
        if self._scene and self._scene.project:
            memory.check_project(self, self._scene)
        elif self._library and self._library.data is not self._examined:
            self._examined = self._library.data
            memory.check_data(self, self._library)
            memory.check_death_images(self, self._library, None)
        if self._basic and self._library and self._in_use:
            memory.check_basic(self, self._basic, self._library)
        return self._race.end_frame()

    def _watch(self, library: EightBP) -> None:
        self._library, library.observer = library, self._command

    def _statement(self, line: int, microseconds: int) -> None:
        assert self._basic is not None
        self._cycles.statement(line, microseconds)
        if (library := self._basic.library.eightbp) and library is not self._library:
            self._watch(library)

    def _painted(self, stamps: list[Stamp], microseconds: int) -> None:
        self._cycles.work(MASKED_DRAWING, microseconds)
        self._race.check_stamps(stamps)

    def _command(self, report: Report) -> None:
        assert self._library is not None
        self._in_use = True
        line = self._basic.line if self._basic else None
        self._cycles.command(report, line)
        if report.command == "SETUPSQ":
            memory.check_death_images(self, self._library, line)
        if report.command in _SPRITE_COMMANDS and report.drawn:
            sprites = [(self._name(drawn), drawn) for drawn in report.drawn]
            self._race.check_sprites(sprites, line)
            self._trails.printed(self._library, report.command, sprites, line)

    def _name(self, drawn: Drawn) -> str:
        table = self._scene and self._scene.sprite_table
        if table and drawn.sprite is not None and drawn.sprite < len(table.stamps):
            return table.stamps[drawn.sprite].drawable.name
        return f"sprite {drawn.sprite}"
