"""The CPC's budgets. `CpcBudget` observes the clock, 8BP and BASIC, and feeds each monitor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from scenarios.backends.budget import Budget, Profile
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.budget import machine_code, memory
from scenarios.backends.cpc.budget.beam import BeamRace
from scenarios.backends.cpc.budget.cycles import GameCycles
from scenarios.backends.cpc.budget.sync import SyncMonitor
from scenarios.backends.cpc.budget.trails import Trails
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.scene import CpcScene

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.assembler import Assembly
    from cpcsim.basic.interpreter import Interpreter
    from cpcsim.eightbp.reports import DrawnSprite, Report

MASKED_DRAWING = "masked drawing"
_SPRITE_COMMANDS = ("PRINTSP", "PRINTSPALL")  # LAYOUT and PRINTAT draw only static scenery


class CpcBudget(Budget):
    title, unit = "When each line last changed, against when the beam gets there", "µs"

    def __init__(
        self, backend: CpcBackend, scene: CpcScene | None, basic: Interpreter | None
    ) -> None:
        super().__init__(backend, scene.world if scene else None)
        self._scene, self._basic = scene, basic
        self._library: EightBP | None = None
        self._checked_data: Assembly | None = None
        self._in_use = False  # whether an 8BP command has run
        self._race = BeamRace(self, backend.clock)
        self._cycles = GameCycles(self, backend.clock)
        self._sync = SyncMonitor(self, backend.machine)
        self._trails = Trails(self, backend.clock)
        self._code = machine_code.MachineCodeTimes(backend) if basic else None
        backend.clock.observer = self._race.add_writes
        backend.on_install = self._observe
        if scene:
            scene.painter.observer = self._on_paint
        if backend.library:
            self._observe(backend.library)
        if self._basic:
            self._basic.observer = self._on_statement

    def profiles(self) -> dict[str, Profile]:
        profiles = self._cycles.profiles()
        project = self._library.data if self._library else None
        if self._code and (times := self._code.profile(self._cycles.mean, project)):
            profiles[machine_code.TITLE] = times
        return profiles

    def game_cycle(self) -> float | None:
        return self._cycles.mean

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        self._cycles.end_frame(paced=self._basic is None)
        self._sync.end_frame()
        if self._code:
            self._code.end_frame(in_game=self._cycles.mean is not None)
        if self._scene and self._scene.project:
            memory.check_project(self, self._scene)
        elif self._library and self._library.data is not self._checked_data:
            self._checked_data = self._library.data
            memory.check_data(self, self._library)
            memory.check_death_images(self, self._library, None)
        if self._basic and self._library and self._in_use:
            memory.check_basic(self, self._basic, self._library)
        return self._race.end_frame()

    def _observe(self, library: EightBP) -> None:
        self._library, library.observer = library, self._on_command

    def _on_statement(self, line: int, microseconds: int) -> None:
        assert self._basic is not None
        if not self._basic.runs_binary:
            self._cycles.add_statement(line, microseconds)
        if (library := self._basic.library.eightbp) and library is not self._library:
            self._observe(library)
        if cpu := self._basic.firmware.cpu:
            cpu.screen_observer = self._race.add_z80_changes

    def _on_paint(self, stamps: list[Stamp], microseconds: int) -> None:
        self._cycles.add_time(MASKED_DRAWING, microseconds)
        self._race.check_stamps(stamps)

    def _on_command(self, report: Report) -> None:
        assert self._library is not None
        self._in_use = True
        line = self._basic.line if self._basic else None
        self._cycles.add_command(report, line)
        if report.command == "SETUPSQ":
            memory.check_death_images(self, self._library, line)
        if report.command in _SPRITE_COMMANDS and report.drawn:
            sprites = [(self._name(drawn), drawn) for drawn in report.drawn]
            race = self._race
            (race.check_real_sprites if report.is_real else race.check_sprites)(sprites, line)
            self._trails.check(self._library, report.command, sprites, line)

    def _name(self, drawn: DrawnSprite) -> str:
        table = self._scene and self._scene.sprite_table
        if table and drawn.sprite is not None and drawn.sprite < len(table.stamps):
            return table.stamps[drawn.sprite].drawable.name
        return f"sprite {drawn.sprite}"
