"""Checking one scenario: one headless run serves its expectations and its budgets."""

import os
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from beamcore.files import tracking
from scenarios.checks.chart import Chart
from scenarios.checks.expectations import Expectations
from scenarios.checks.goldens import Goldens
from scenarios.checks.ledger import Ledger
from scenarios.checks.results import FAILED, Result
from scenarios.checks.unplayed import unplayed
from scenarios.loading import find, start
from scenarios.notices import unlogged
from scenarios.runner import Runner
from scenarios.stages import open_budget
from scenarios.world.world import Drop


def check(
    scenario: str | os.PathLike[str], *, machine: str | None = None, update: bool = False
) -> dict[str, Any]:
    """Do what `beamstep check` does for one scenario, and give its entry of the JSON report.

    A failed check raises `AssertionError` with the report, and bad input raises `InputError`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    from scenarios.output import report, report_json

    result = check_file(find(scenario), os.fspath(scenario), machine=machine, update=update)
    if result.error:
        raise result.error
    if result.status == FAILED:
        raise AssertionError(report.as_text(result))
    return report_json.describe(result)


def check_file(
    path: Path, name: str, *, machine: str | None, update: bool, charted: bool = False
) -> Result:
    """Bad input is not raised, but is the result's `error`."""
    result, inputs = Result(name), {path}
    goldens = Goldens(path, update=update)
    try:
        with unlogged(), tracking(inputs):  # notices go into the report instead
            _play(start(path, machine=machine), goldens, result, charted)
        result.updated = goldens.save(inputs)
    except InputError as error:
        result.error = error
        result.misses = [miss._replace(images=()) for miss in result.misses]  # none was saved
    return result


def _play(run: Runner, goldens: Goldens, result: Result, charted: bool) -> None:
    result.machine = run.source.scenario.machine
    expectations, ledger = Expectations(run, goldens), Ledger()
    budget, length = open_budget(run.stage), run.length()
    result.chart = chart = Chart(budget.title, budget.unit) if charted else None
    try:
        while run.frame < expectations.length or (run.frame < length and not run.finished):
            run.step()
            reading = budget.measure()
            ledger.add(reading.findings)
            if chart:
                chart.add(reading, run.stage.picture)
            expectations.test_frame()
        expectations.test_end()
        run.world.names.report()
        ledger.add(it for it in unplayed(run) if not budget.allows(it))
    finally:
        result.frames, result.findings = run.frame, ledger.entries()
        result.tested, result.misses = expectations.tested, expectations.misses
        result.peaks, result.profiles = budget.peaks, budget.profiles()
        result.game_cycle = budget.game_cycle()
        result.notices = run.world.notices.apart_from(Drop)  # those are findings
        result.notices += budget.idle_limits() + budget.idle_allowances()
