"""A run has one driver, which decides what is written to the machine in each frame."""

from scenarios.context import RunContext
from scenarios.format.scenario import SCENE_KEYS
from scenarios.runtime.drivers.base import Driver
from scenarios.runtime.drivers.basic import BasicDriver
from scenarios.runtime.drivers.scene import SceneDriver
from scenarios.scripts import LOCOMOTIVE, language_of


def open_driver(context: RunContext) -> Driver:
    scenario = context.source.scenario
    if scenario.runs_rom:
        from scenarios.runtime.drivers.rom import RomDriver

        return RomDriver(context)
    languages = [language_of(file) for file in scenario.script_files]
    if (scenario.boots_disc or languages == [LOCOMOTIVE]) and not _has_scene(context):
        return BasicDriver(context)
    return SceneDriver(context)


def _has_scene(context: RunContext) -> bool:
    """Whether the scenario does more than give input to a program."""
    acts = any(action.operations for action in context.plan.timeline)
    return acts or any(getattr(context.source.scenario, key) for key in SCENE_KEYS)
