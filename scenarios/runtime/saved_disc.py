"""`--save-disc`: the only way by which what a CPC program writes reaches the host."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from beamcore import kinds
from beamcore.errors import InputError
from beamcore.folders import creating
from beamcore.output_guard import OutputGuard
from scenarios.runtime.runner import Runner


@contextlib.contextmanager
def saving_disc(run: Runner, path: Path | None, guard: OutputGuard) -> Iterator[None]:
    """Write the disc however the run ends. One that no program changed replaces nothing."""
    if path is None:
        yield
        return
    if (disc := run.disc) is None:
        cause = "it runs no CPC listing or disc, so there is no disc to save"
        raise InputError(cause, file=run.source.path, fix="Leave out --save-disc.")
    if path.suffix.lower() != ".dsk":
        raise InputError("--save-disc writes a disc image", file=path, fix="End its name in .dsk.")
    guard.claim(path, "--save-disc", kinds.DISC)
    before = disc.to_bytes()
    try:
        yield
    finally:
        if disc.to_bytes() == before:
            run.notices.add(f"The program saved and closed no file, so {path} was not written.")
        else:
            with creating(path) as scratch:
                scratch.write_bytes(disc.to_bytes())
