"""A run has one driver, which decides what is written to the machine in each frame."""

from scenarios.context import RunContext
from scenarios.format.actions import INPUT_KEYS
from scenarios.format.scenario import SCENE_KEYS, Scenario
from scenarios.runtime.drivers.base import Driver
from scenarios.runtime.drivers.basic import BasicDriver
from scenarios.runtime.drivers.scene import SceneDriver
from scenarios.scripts import LOCOMOTIVE, language_of


def open_driver(context: RunContext) -> Driver:
    scenario = context.source.scenario
    languages = [language_of(file) for file in scenario.script_files]
    if languages == [LOCOMOTIVE] and not _has_scene(scenario):
        return BasicDriver(context)
    return SceneDriver(context)


def _has_scene(scenario: Scenario) -> bool:
    """Whether the scenario does more than give input to a program."""
    acts = any(entry.model_fields_set - INPUT_KEYS for entry in scenario.timeline)
    return acts or any(getattr(scenario, key) for key in SCENE_KEYS)
