"""A backend is one machine as a run uses it. Only the code of a run's own machine is imported."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scenarios.backends.base import Backend, MachineScene, SceneRules
from scenarios.backends.budget import Budget
from scenarios.context import RunContext
from scenarios.world.world import World

if TYPE_CHECKING:
    from cpcsim.basic.interpreter import Interpreter
    from scenarios.backends.inspection import Inspector


def open_backend(context: RunContext, *, instant: bool = False) -> Backend:
    """With `instant`, drawing takes none of the machine's time."""
    if context.source.scenario.machine == "cpc":
        from scenarios.backends.cpc.backend import CpcBackend

        return CpcBackend(context, instant)
    from scenarios.backends.gba.backend import GbaBackend

    return GbaBackend(context)


def open_scene(context: RunContext, rules: SceneRules) -> MachineScene:
    """The scenario's world, loaded into a new machine."""
    backend: Any = open_backend(context, instant=rules.instant)
    world = World(context, backend.size, backend.timing.frame_seconds)
    if backend.name == "CPC":
        from scenarios.backends.cpc.scene import CpcScene

        return CpcScene(backend, world, rules)
    from scenarios.backends.gba.scene import GbaScene

    return GbaScene(backend, world)


def open_budget(backend: Any, scene: Any, basic: Interpreter | None) -> Budget:
    """Start counting what each frame costs."""
    if backend.name == "CPC":
        from scenarios.backends.cpc.budget import CpcBudget

        return CpcBudget(backend, scene, basic)
    if scene is None:
        from scenarios.backends.gba.rom_budget import RomBudget

        return RomBudget(backend)
    from scenarios.backends.gba.budget import GbaBudget

    return GbaBudget(scene)


def open_inspector(backend: Any, scene: Any) -> Inspector:
    if backend.name == "CPC":
        from scenarios.backends.cpc.inspection import CpcInspector

        return CpcInspector(backend, scene)
    from scenarios.backends.gba.inspection import GbaInspector

    return GbaInspector(backend, scene)
