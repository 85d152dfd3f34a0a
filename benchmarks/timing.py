"""Times competing jobs side by side, so that their ratio holds on a busy computer."""

import math
import time
from collections.abc import Callable, Mapping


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
