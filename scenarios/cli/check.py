"""`beamstep check`."""

import contextlib
import io
import sys
from pathlib import Path

import click

from beamcore import collector, kinds
from beamcore.errors import printable
from scenarios.cli import options


@click.command("check")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--update", is_flag=True, help="Write the golden pictures that differ or are missing."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--html", type=options.FILE, help="Also save the report as one page, with heat maps.")
@options.machine
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Check N scenarios at once. By default, a long check uses every core.",
)
def command(
    files: tuple[str, ...],
    update: bool,
    as_json: bool,
    html: Path | None,
    machine: str | None,
    jobs: int | None,
) -> int:
    """Test expectations, golden pictures and hardware budgets.

    Each FILE is a scenario, a folder of them, a GBA ROM, a CPC disc or a bundled example. The exit
    status is 0 if all pass, 1 if a check fails, and 2 on bad input.
    """
    with collector.importing():
        from scenarios.checks.batch import Batch
        from scenarios.checks.checking import Settings
        from scenarios.checks.reports import html_report, json_report
        from scenarios.checks.reports import terminal as report
        from scenarios.checks.reports.progress import progress_bar
        from scenarios.checks.results import exit_status

    batch = Batch(files)
    if html:
        html_report.check_name(html)
        batch.claim(html, "--html", kinds.REPORT)
    terminal, results = None if as_json else report.Terminal(), []
    settings = Settings(machine, update, with_heat_map=bool(html))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # a log of both streams is then in order
    with (
        progress_bar(len(batch)) as on_progress,
        # What a Python script prints must not get into the JSON.
        contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout),
        contextlib.closing(batch.check(settings, jobs, on_progress)) as checked,
    ):
        for result in checked:
            results.append(result)
            if terminal:
                terminal.add(result)
            if result.error:
                print(f"beamstep: {printable(str(result.error))}", file=sys.stderr, flush=True)
    if terminal:
        terminal.finish(results)
    else:
        click.echo(json_report.dumps(results))
    if html:
        html_report.save(html, results)
    return exit_status(results)
