"""Times competing jobs side by side, so that their ratio holds on a busy computer."""

import ctypes
import math
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path


def best_of(jobs: Mapping[str, Callable[[], object]], rounds: int = 9) -> dict[str, float]:
    """Each job's least CPU time in seconds, over rounds in which the jobs take turns.

    Every job runs once beforehand, untimed, to compile and to fill the caches. Only the calling
    thread's time counts, so a job must not work in another thread or process.
    """
    for job in jobs.values():
        job()
    best = dict.fromkeys(jobs, math.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.thread_time()
            job()
            best[name] = min(best[name], time.thread_time() - start)
    return best


def load_with_mgba(name: str) -> ctypes.CDLL:
    """Compile one of this folder's C files against libmgba, and load it."""
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name(name), str(Path(folder, "driver.so"))
        command = ["cc", "-O2", "-shared", "-fPIC", str(source), "-o", library, "-lmgba"]
        subprocess.run(command, check=True, capture_output=True)
        return ctypes.CDLL(library)
