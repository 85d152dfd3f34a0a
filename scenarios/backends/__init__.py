"""The stages, which put the world on a machine. Nothing above them knows which one it is."""

from typing import Any, cast

from scenarios.backends.base import MachineStage
from scenarios.backends.budget import Budget
from scenarios.format.reader import Source


def open_stage(source: Source) -> MachineStage:
    """The scenario's world on its machine. Only that machine's code is imported."""
    if source.scenario.machine == "cpc":
        from scenarios.backends.cpc.scene import CpcStage

        return CpcStage(source)
    from scenarios.backends.gba.scene import GbaStage

    return GbaStage(source)


def open_budget(stage: MachineStage) -> Budget:
    """Count what a stage's frames cost, from the next on."""
    if stage.name == "CPC":
        from scenarios.backends.cpc.budget import CpcBudget

        return CpcBudget(cast(Any, stage))
    from scenarios.backends.gba.budget import GbaBudget

    return GbaBudget(cast(Any, stage))
