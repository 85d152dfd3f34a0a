"""`beamstep run`."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamcore import collector, kinds
from beamcore.errors import InputError, printable
from beamcore.files import tracking
from beamcore.output_guard import OutputGuard, Use
from scenarios.cli import options

if TYPE_CHECKING:
    from scenarios.runtime.reload import Reloader
    from scenarios.runtime.runner import Runner
    from scenarios.runtime.save_file import SaveFile
    from scenarios.window.player import Player


@click.command("run")
@click.argument("file")
@click.option("--headless", is_flag=True, help="Open no window, and run at full speed.")
@click.option("--frames", type=click.IntRange(1, options.MAX_FRAMES), help="Stop after so many.")
@click.option(
    "--capture",
    "captures",
    type=options.FILE,
    multiple=True,
    help="Save a .png (the last frame), a series (%04d.png), a .gif, .apng, .mp4, .webm or .wav."
    " Repeat it for several.",
)
@click.option(
    "--range",
    "span",
    metavar="FIRST:LAST",
    callback=options.pair(":-", "60:119"),
    help="Capture only these frames.",
)
@click.option("--scale", type=click.IntRange(1, 16), help="Enlarge the capture and the window.")
@click.option("--border", is_flag=True, help="Capture the CPC's border too.")
@click.option("--record", type=options.FILE, help="Save the input, to replay it.")
@click.option("--replay", type=options.FILE, help="Play recorded input.")
@click.option("--watch", is_flag=True, help="Reload at the same frame when a file is saved.")
@click.option("--seed", type=int, help="Use this seed, whatever the file says.")
@click.option("--loader", metavar="NAME", help="The file to run on a CPC disc.")
@click.option("--save-disc", type=options.FILE, help="Save the disc that a CPC program wrote to.")
@options.machine
def command(
    file: str,
    headless: bool,
    frames: int | None,
    captures: tuple[Path, ...],
    span: tuple[int, int] | None,
    scale: int | None,
    border: bool,
    record: Path | None,
    replay: Path | None,
    watch: bool,
    seed: int | None,
    loader: str | None,
    save_disc: Path | None,
    machine: str | None,
) -> None:
    """Play a scenario, a GBA ROM, a CPC disc, a script, an mGBA save state or a bundled example."""
    with collector.importing():
        from scenarios.capture.recorders import capturing_frames, claim_captures, recording
        from scenarios.runtime.loading import find, start
        from scenarios.runtime.reload import Reloader
        from scenarios.runtime.saved_disc import saving_disc

    settings: dict[str, Any] = {
        "machine": machine,
        "seed": seed,
        "replay": replay,
        "loader": loader,
    }
    first, last = span or (0, options.MAX_FRAMES)
    if span and (not captures or first > last):
        raise click.UsageError("--range needs --capture, and its first frame before its last.")
    if watch:
        if headless or frames or captures or record or save_disc:
            raise click.UsageError(
                "--watch goes with none of --headless, --frames, --capture, --record, --save-disc."
            )
        _watch(partial(Reloader, find(file), **settings), scale)
        return
    inputs: set[Path] = set()
    load = partial(start, find(file), **settings)
    with tracking(inputs), collector.paused():
        runner = load()
    player = None if headless else _open_window(runner, scale)
    guard = OutputGuard(_inputs(runner.source.path, inputs))
    save = _open_save(runner, guard) if player else None
    if player and save and save.start:
        runner = player.run = save.load(load)
    streamed = runner.driver.stream_text(_print_line)
    if replay and not player:
        frames = frames or runner.log.length
    length = min(frames or (options.MAX_FRAMES if player or span else runner.length()), last + 1)
    claim_captures(guard, captures, range(first, length))
    if record:
        guard.claim(record, "--record", kinds.RECORDING)
    with (
        saving_disc(runner, save_disc, guard),
        capturing_frames(runner, captures, first, scale or 1, border) as capture_frame,
        recording(runner, record),
        _keeping(save, runner),
    ):

        def step() -> None:
            runner.step()
            if save:
                save.poll()
            capture_frame()

        if player:
            player.play(step, lambda: runner.frame == length, lambda: None)
        else:
            try:
                _run_headless(runner, step, length, explicit_length=bool(frames or span))
            finally:
                if not streamed:
                    _print_text(runner.text)
        if runner.frame <= first and captures:
            raise InputError(f"the run ended before frame {first}, so nothing was captured")


def _inputs(scenario: Path, opened: set[Path]) -> Iterator[Use]:
    """The files that the scenario names, and others that were opened, such as a replay."""
    from scenarios.runtime.named_files import NamedFiles

    yield from (Use(path, "a file that the run reads") for path in opened)
    named = NamedFiles(scenario, scenario.name)
    yield from named.inputs()
    yield from named.golden_uses()


def _open_window(runner: Runner, scale: int | None) -> Player | None:
    from scenarios.window.player import NoDisplayError, Player

    try:
        return Player(runner, scale)
    except NoDisplayError as error:
        click.echo(f"{error}, so this runs headless.", err=True)
        return None


def _open_save(runner: Runner, guard: OutputGuard) -> SaveFile | None:
    """The `.sav` that a window plays with."""
    from scenarios.runtime.save_file import SaveFile, save_path

    if (path := save_path(runner)) is None:
        if runner.rom_path:
            origin = "recording" if runner.from_recording else "scenario's save"
            runner.notices.add(f"This run starts from the {origin}, so what it saves is not kept.")
        return None
    guard.claim_kept(path, "the game's saves")
    return SaveFile(path)


@contextlib.contextmanager
def _keeping(save: SaveFile | None, runner: Runner) -> Iterator[None]:
    """Write the game's last save, however the run ends."""
    if save:
        save.follow(runner)
    try:
        yield
    finally:
        if save:
            save.flush()


def _watch(load: Callable[..., Reloader], scale: int | None) -> None:
    from scenarios.window.player import NoDisplayError, Player

    reloader = load()
    try:
        player = Player(reloader.run, scale)
    except NoDisplayError as error:
        raise InputError(f"{error}, and --watch needs a window", fix="Leave it out.") from None
    save = _open_save(reloader.run, OutputGuard(_inputs(reloader.run.source.path, set())))
    if save and save.start:
        reloader = save.load(load)

    def step() -> None:
        reloader.step()
        if save:
            save.poll()

    def show() -> None:
        if reloader.problem != player.problem and reloader.problem:
            click.echo(reloader.problem, err=True)
        player.run, player.problem = reloader.run, reloader.problem
        reloader.run.driver.stream_text(_print_line)
        if save:
            save.follow(reloader.run)

    def idle() -> None:
        if reloader.poll(player.sound.fade_out):
            player.say("Reloaded")
        show()

    with _keeping(save, reloader.run):
        player.play(step, lambda: False, idle)


def _run_headless(
    runner: Runner, step: Callable[[], None], length: int, explicit_length: bool
) -> None:
    from scenarios.checks.cut_short import cut_short_findings

    with options.progress(runner.source.path.name, length) as advance:
        while runner.frame < length and (explicit_length or not runner.finished):
            step()
            advance()
    runner.driver.report_unmatched()
    for finding in cut_short_findings(runner):
        runner.notices.add(f"Warning: {finding.cause}. {finding.fix}")


def _print_line(line: str) -> None:
    print(printable(line), flush=True)  # `click.echo` would write over the progress bar


def _print_text(text: str) -> None:
    if text:
        if sys.stdout.isatty():  # a CPC's control codes would mean other things there
            text = "".join(char for char in text if char.isprintable() or char == "\n")
        click.echo(text.removesuffix("\n"))
