"""The longest update's frames, as a row for each of the tasks that took most of them."""

import numpy as np

from gbasim.clock import HEIGHT, LINES
from scenarios.backends.cpu_profile import Timeline, TimelineRow
from scenarios.backends.gba.rom_budget.profiler import Profiler, Spans, activity_name, is_waiting
from scenarios.backends.gba.rom_budget.updates import Updates

COLUMNS = 3 * LINES
WORK_ROWS = 12


def draw_timeline(updates: Updates, profiler: Profiler) -> Timeline | None:
    if not updates.longest:
        return None
    frames = updates.longest_frames
    spans = Spans(*map(np.concatenate, zip(*frames, strict=True)))
    edges = np.append(spans.starts, spans.starts[-1] + spans.cycles[-1])
    columns = np.linspace(edges[0], edges[-1], COLUMNS + 1)

    def row(name: str, activity: str, tasks: list[int]) -> TimelineRow:
        so_far = np.append(0, np.cumsum(spans.cycles * np.isin(spans.tasks, tasks)))
        cover = np.diff(np.interp(columns, edges, so_far)) / np.diff(columns)
        return TimelineRow(name, activity, int(so_far[-1]), cover)

    totals = spans.totals()
    by_label: dict[str, list[int]] = {}
    for task in sorted(totals, key=lambda task: -totals[task]):
        by_label.setdefault(profiler.label(task), []).append(task)
    waits = [(name, tasks) for name, tasks in by_label.items() if is_waiting(tasks[0])]
    work = [(name, tasks) for name, tasks in by_label.items() if not is_waiting(tasks[0])]
    if rest := [task for _, tasks in work[WORK_ROWS:] for task in tasks]:
        work[WORK_ROWS:] = [(f"{len(work) - WORK_ROWS} others", rest)]
    rows = [row(name, activity_name(tasks[0]), tasks) for name, tasks in (*work, *waits)]
    return Timeline(updates.longest.frame, len(frames), 1 - HEIGHT / LINES, rows)
