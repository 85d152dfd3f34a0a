"""A process that plays scenarios for a check. It writes none of the user's files.

It is always spawned, as macOS and Windows cannot fork. What it finds and what its scripts print go
into a scratch folder, so that a death at any moment loses nothing and leaves no pipe half-written.
This file imports little, so that a new process soon has its signals in order.
"""

import contextlib
import importlib
import logging
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from beamcore import collector
from beamcore.folders import STOP_SIGNALS

#: A file that appears in the scratch folder once a worker has had to compile.
COMPILING = "compiling"
_SAFE_PATH = "PYTHONSAFEPATH"
_TEXT: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}


class Job(NamedTuple):
    """The scratch files of one call in a worker."""

    scratch: Path
    number: int
    #: Whether both streams lead to one place, so that the order between them shows.
    joined: bool
    #: Whether `sys.stdout` stands for standard error, as it does under --json.
    redirected: bool

    @classmethod
    def new(cls, scratch: Path, number: int) -> "Job":
        try:
            joined = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
        except (OSError, ValueError):
            joined = False
        redirected = sys.stdout is sys.stderr
        return cls(scratch, number, joined or redirected, redirected)

    def file(self, kind: str) -> Path:
        return self.scratch / f"{self.number}.{kind}"

    def result(self) -> Any:
        """What the call returned. None if it raised, or if that cannot be carried over."""
        try:
            return pickle.loads(self.file("result").read_bytes())
        except Exception:  # unpickling can raise anything, as for a class that a script defines
            return None

    def print_output(self) -> None:
        for kind, stream in ("out", sys.stdout), ("err", sys.stderr):
            with contextlib.suppress(FileNotFoundError), self.file(kind).open(**_TEXT) as text:
                shutil.copyfileobj(text, stream)


class Worker:
    """A pool of one. A larger pool would lose all its jobs to a death, and not say whose it was."""

    def __init__(self, scratch: Path, module: str) -> None:
        """Start the process, which is ready once it has imported `module`."""
        others = set(multiprocessing.active_children())
        with _spawning() as lent_safe_path:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, _set_up, (scratch, lent_safe_path))
            #: The latest call. It has an exception only if the process has died.
            self.future: Future[None] = self._pool.submit(_import, module)
            self._process = next(iter(set(multiprocessing.active_children()) - others), None)
        self.job: Job | None = None

    def start(self, job: Job, function: Callable[[], object]) -> None:
        self.future, self.job = self._pool.submit(_call, job, function), job

    def stop(self) -> None:
        """An idle worker ends as a program does, which closes the files that scripts left open."""
        if self._process and not self.future.done():
            self._process.kill()
        self._pool.shutdown()

    @property
    def ending(self) -> str:
        """How the process ended, once it is stopped."""
        status = (self._process and self._process.exitcode) or 0
        return f"on signal {-status}" if status < 0 else f"with status {status}"


@contextlib.contextmanager
def _spawning() -> Iterator[bool]:
    """Keep the current folder off a new Python's path, where a `signal.py` would be imported."""
    lent = _SAFE_PATH not in os.environ
    os.environ.setdefault(_SAFE_PATH, "1")
    try:
        if sys.platform != "win32":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # first, as it unblocks signals
        _block_stops(True)  # a worker that is still starting would answer Ctrl-C with a traceback
        yield lent
    finally:
        if lent:
            del os.environ[_SAFE_PATH]
        _block_stops(False)


def _block_stops(blocked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, STOP_SIGNALS)


# The rest runs in the worker.


class _CompilingFlag(logging.Handler):
    """The only record that a check logs is that it compiles, which the command says for all."""

    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._flag = scratch / COMPILING

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            self._flag.touch()


def _set_up(scratch: Path, lent_safe_path: bool) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _block_stops(False)
    if lent_safe_path:
        del os.environ[_SAFE_PATH]
    threading.Thread(target=_end_with_parent, args=[scratch], daemon=True).start()
    logging.getLogger("beamstep").addHandler(_CompilingFlag(scratch))


def _end_with_parent(scratch: Path) -> None:
    """Even if the command is killed outright."""
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _import(module: str) -> None:
    with collector.importing():
        importlib.import_module(module)


def _call(job: Job, function: Callable[[], object]) -> None:
    from beamcore.jit.turns import taking_turns

    # With no result, the command makes the call again itself, and so shows what it raises.
    with contextlib.suppress(BaseException):
        with _printing_to(job), taking_turns(job.scratch):
            result = function()
        job.file("result").write_bytes(pickle.dumps(result))


@contextlib.contextmanager
def _printing_to(job: Job) -> Iterator[None]:
    """By file descriptor, to catch what a script's own subprocesses print as well."""
    for descriptor, kind in (1, "out"), (2, "out" if job.joined else "err"):
        with job.file(kind).open("ab") as file:
            os.dup2(file.fileno(), descriptor)
    out, err = (open(n, "w", buffering=1, closefd=False, **_TEXT) for n in (1, 2))  # noqa: SIM115
    sys.stdout, sys.stderr = err if job.redirected else out, err
    try:
        yield
    finally:
        out.flush()
        err.flush()
