"""Checking one scenario: one headless run serves its expectations and its budgets."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.checks.cut_short import cut_short_findings
from scenarios.checks.expectations import Expectations
from scenarios.checks.finding_log import FindingLog
from scenarios.checks.goldens import CheckOutputs, Goldens, Pictures
from scenarios.checks.heat_map import HeatMap
from scenarios.checks.results import FAILED, Result, plain_value
from scenarios.notices import unlogged
from scenarios.runtime.loading import find, start
from scenarios.runtime.named_files import NamedFiles
from scenarios.runtime.runner import Runner
from scenarios.world.world import Drop


def check(
    scenario: str | os.PathLike[str], *, machine: str | None = None, update: bool = False
) -> dict[str, Any]:
    """Do what `beamstep check` does for one scenario, and return its entry of the JSON report.

    A failed check raises `AssertionError` with the report, and bad input raises `InputError`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    from scenarios.checks.reports import json_report, terminal

    named = NamedFiles(find(scenario), os.fspath(scenario))
    one = Check(named, CheckOutputs([named]), Settings(machine, update))
    one.play()
    result = one.save()
    if result.error:
        raise result.error
    if result.status == FAILED:
        raise AssertionError(terminal.as_text(result))
    return json_report.describe(result)


class Settings(NamedTuple):
    machine: str | None = None
    update: bool = False
    with_heat_map: bool = False


class Played(NamedTuple):
    """What another process sends of a scenario."""

    result: Result
    pictures: Pictures


class Check:
    """A scenario to play and then save. Bad input is not raised, but is the result's `error`."""

    def __init__(self, named: NamedFiles, outputs: CheckOutputs, settings: Settings) -> None:
        self._named, self._settings = named, settings
        self._result = Result(named.name)
        self._goldens = Goldens(named, outputs, update=settings.update)

    def play(self, between_frames: Callable[[], None] = lambda: None) -> None:
        settings = self._settings
        try:
            with unlogged():  # notices go into the report instead
                run = start(self._named.scenario, machine=settings.machine)
                _play(run, self._goldens, self._result, settings.with_heat_map, between_frames)
            self._goldens.finish()
        except InputError as error:
            self.fail(error)

    def fail(self, error: InputError) -> None:
        self._result.error = error

    def to_send(self) -> Played:
        """It holds no object of a script's, and no kind of error that cannot be pickled."""
        result = self._result
        result.error = result.error and InputError(str(result.error))
        result.failures = [it._replace(actual=plain_value(it.actual)) for it in result.failures]
        return Played(result, self._goldens.pictures)

    def adopt(self, played: Played) -> bool:
        """Take another process's run in place of `play`. False if one here would have differed."""
        if not self._goldens.adopt(played.pictures):
            return False
        self._result = played.result
        if not played.result.error:
            self._goldens.finish()
        return True

    def save(self) -> Result:
        """Write the scenario's goldens and the pictures of its failures."""
        result = self._result
        try:
            if not result.error:
                self._goldens.save(result)
        except InputError as error:
            result.error = error
        if result.error:  # no diff image was saved
            result.failures = [failure._replace(images=()) for failure in result.failures]
        return result


def play_apart(named: NamedFiles, settings: Settings) -> Played:
    """Play a scenario with no regard to the command's other files, and write nothing."""
    one = Check(named, CheckOutputs([]), settings)
    one.play()
    return one.to_send()


def _play(
    run: Runner,
    goldens: Goldens,
    result: Result,
    with_heat_map: bool,
    between_frames: Callable[[], None],
) -> None:
    result.machine = run.source.scenario.machine
    expectations, log = Expectations(run, goldens), FindingLog()
    budget, length = run.open_budget(), run.length()
    result.heat_map = heat_map = HeatMap(budget.title, budget.unit) if with_heat_map else None
    try:
        while run.frame < expectations.length or (run.frame < length and not run.finished):
            run.step()
            reading = budget.measure()
            log.add(reading.findings)
            if heat_map:
                heat_map.add(reading, run.backend.picture)
            expectations.test_frame()
            between_frames()
        log.add(budget.finish())
        expectations.test_end()
        run.driver.report_unmatched()
        log.add(finding for finding in cut_short_findings(run) if not budget.allows(finding))
    finally:
        result.frames, result.findings = run.frame, log.entries()
        result.tested, result.failures = expectations.tested, expectations.failures
        result.peaks, result.profiles = budget.peaks, budget.profiles()
        result.game_cycle, result.assets = budget.game_cycle(), budget.assets()
        result.cpu = budget.cpu_profile()
        result.notices = run.notices.apart_from(Drop)  # drops are reported as findings
        result.notices += budget.unused_limits() + budget.unused_allowances()
