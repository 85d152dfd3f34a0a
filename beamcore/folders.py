"""Writing several files atomically. A failure leaves no new file and no new folder."""

import contextlib
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from beamcore.files import check_direct, replacing, writing

#: Ctrl-C, a cancelled job, and a closed terminal or Ctrl-Break, as far as this system has them.
STOP_SIGNALS = tuple(
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
)


@contextlib.contextmanager
def creating(path: Path) -> Iterator[Path]:
    """Like `replacing`, in a folder that need not exist yet."""
    with contextlib.ExitStack() as undo:
        _make_folders([path.parent], undo)
        with replacing(path) as scratch:
            yield scratch
        undo.pop_all()


def write_all(folder: Path, files: Mapping[Path, bytes]) -> None:
    """Write files in or below a folder."""
    with staging(folder) as scratch:
        for path, data in files.items():
            new = scratch / path.relative_to(folder)
            new.parent.mkdir(parents=True, exist_ok=True)
            new.write_bytes(data)


@contextlib.contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into `folder` only if the block raises nothing."""
    check_direct(folder)
    with writing(folder), contextlib.ExitStack() as undo:
        _make_folders([folder], undo)
        with tempfile.TemporaryDirectory(".part", ".", folder) as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            yield new
            files = [path for path in new.rglob("*") if path.is_file()]
            targets = {path: folder / path.relative_to(new) for path in files}
            moves = []
            for number, (path, target) in enumerate(targets.items()):
                if target.is_file():
                    moves.append((target, Path(scratch, str(number))))
                moves.append((path, target))
            _make_folders({target.parent for target in targets.values()}, undo)
            with _uninterrupted():
                _move_all(moves)
                undo.pop_all()


def _make_folders(folders: Iterable[Path], undo: contextlib.ExitStack) -> None:
    for folder in sorted({above for each in folders for above in (each, *each.parents)}):
        with writing(folder):
            if not folder.is_dir():
                folder.mkdir()
                undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):  # another output may have gone into it
        folder.rmdir()


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    with contextlib.ExitStack() as undo:
        for origin, target in moves:
            origin.replace(target)
            undo.callback(target.replace, origin)
        undo.pop_all()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Defer stop signals to the end of the block. Only the main thread receives signals."""
    main = threading.current_thread() is threading.main_thread()
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in (STOP_SIGNALS if main else ())
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in caught:
            signal.raise_signal(each)
