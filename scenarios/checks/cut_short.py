"""Warnings for what a headless run cut short: a recording, the timeline or a program."""

from collections.abc import Iterator

from scenarios.backends.budget import Finding
from scenarios.runtime.runner import Runner


def cut_short_findings(run: Runner) -> Iterator[Finding]:
    """The warnings for a run that has ended."""
    scenario, frames = run.source.scenario, run.frame

    def cut_short(subject: str, needed: int, cause: str, fix: str) -> Finding:
        return Finding("cut-short", subject, needed, frames, cause, fix, frame=max(0, frames - 1))

    longer = "The program ended first." if run.finished else "Let the run last longer."
    if frames < run.replay_length:
        cause = (
            f"the recording has {run.replay_length:,} frames, but the run ended after {frames:,}"
        )
        yield cut_short("replay", run.replay_length, cause, longer)

    # `run --frames` may stop early without a warning: that is how users look at a part.
    late = [action for action in run.context.plan.timeline if action.trigger.frame >= frames]
    if late and (run.finished or frames >= run.length()):
        due = late[0].trigger.frame
        others = f", like {len(late) - 1:,} more" if len(late) > 1 else ""
        place = run.source.locations.describe(late[0].place)
        cause = f"{place} is for frame {due:,}, and was never played{others}"
        yield cut_short("timeline", due + 1, cause, longer)

    length_was_chosen = scenario.frames or run.replay_length or frames != run.length()
    for script in run.scripts:
        if script.runs_to_end and not (run.finished or length_was_chosen):
            cause = f"the program did not end in {frames:,} frames: {script.progress()}"
            yield cut_short("program", frames + 1, cause, "Set frames to choose how long it runs.")
