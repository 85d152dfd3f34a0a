"""Chooses the debugger that suits a run. Only that one's code is imported."""

from scenarios.debugger.base import Debugger
from scenarios.runtime.runner import Runner


def open_debugger(run: Runner) -> Debugger:
    if run.source.scenario.runs_rom:
        from scenarios.debugger.rom import RomDebugger

        return RomDebugger(run)
    if basic := next((script.basic for script in run.scripts if script.basic), None):
        from scenarios.debugger.cpc import CpcDebugger

        return CpcDebugger(run, basic)
    from scenarios.debugger.scene import SceneDebugger

    return SceneDebugger(run)
