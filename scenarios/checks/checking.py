"""Checking one scenario: one headless run serves its expectations and its budgets."""

import os
from typing import Any

from beamcore.errors import InputError
from scenarios.checks.cut_short import cut_short_findings
from scenarios.checks.expectations import Expectations
from scenarios.checks.finding_log import FindingLog
from scenarios.checks.goldens import CheckOutputs, Goldens
from scenarios.checks.heat_map import HeatMap
from scenarios.checks.results import FAILED, Result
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
    result = Check(named, CheckOutputs([named]), machine=machine, update=update).save()
    if result.error:
        raise result.error
    if result.status == FAILED:
        raise AssertionError(terminal.as_text(result))
    return json_report.describe(result)


class Check:
    """A scenario that has been played. Bad input is not raised, but is the result's `error`."""

    def __init__(
        self,
        named: NamedFiles,
        outputs: CheckOutputs,
        *,
        machine: str | None,
        update: bool,
        with_heat_map: bool = False,
    ) -> None:
        self._result = Result(named.name)
        self._goldens = Goldens(named, outputs, update=update)
        try:
            with unlogged():  # notices go into the report instead
                run = start(named.scenario, machine=machine)
                _play(run, self._goldens, self._result, with_heat_map)
            self._goldens.finish()
        except InputError as error:
            self._result.error = error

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


def _play(run: Runner, goldens: Goldens, result: Result, with_heat_map: bool) -> None:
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
