"""The `beamstep` command. Each subcommand imports what it needs only when it runs."""

import contextlib
import importlib
import io
import logging
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from beamcore.errors import InputError, printable
from beamcore.folders import STOP_SIGNALS

BAD_INPUT, INTERRUPTED = 2, 130
COMMANDS = ("run", "check", "export", "studio", "list", "new", "bench")


class _Commands(click.Group):
    """Each subcommand is the `command` in the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in COMMANDS
        return importlib.import_module(f"{__name__}.{cmd_name}").command if known else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="beamstep")
def beamstep() -> None:
    """See what a Game Boy Advance or an Amstrad CPC would draw, and what it would cost.

    Try: beamstep run floor
    """
    # On Windows, a pipe or a file would get the system's code page, which lacks most letters.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0 if all is well, 1 if a check failed, and 2 on bad input."""
    handler = logging.StreamHandler()
    logging.getLogger("beamstep").addHandler(handler)
    # An ignored signal, as under nohup, stays ignored.
    stops = [number for number in STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in stops:
        signal.signal(number, _interrupt)
    try:
        status = beamstep.main(arguments, "beamstep", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        status = _fail("interrupted; no file was left half-written", INTERRUPTED)
    except (InputError, OSError) as error:
        status = _fail(str(error), BAD_INPUT)
    finally:
        logging.getLogger("beamstep").removeHandler(handler)
        for number in stops:
            signal.signal(number, signal.SIG_DFL)
    sys.exit(status or 0)


def _interrupt(number: int, frame: object) -> NoReturn:
    """Stop as Ctrl-C does, so that half-written files are cleared away."""
    signal.signal(number, signal.SIG_IGN)  # a closing terminal and its shell each send one
    raise KeyboardInterrupt


def _fail(message: str, status: int) -> int:
    with contextlib.suppress(OSError):  # the terminal may be gone
        click.echo(f"beamstep: {printable(message)}", err=True)
    return status
