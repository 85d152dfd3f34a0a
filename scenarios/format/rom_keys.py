"""Finds keys that do not go with a ROM, which draws everything itself, and keys that need one."""

from collections.abc import Iterator

from scenarios.format.scanner import Key
from scenarios.format.scenario import SCENE_KEYS, Scenario

_ROM_KEYS = ("rom", "elf", "save")
_TIMELINE_KEYS = {"frame", "repeat", "demo", "press", "release", "tap"}
_TIMELINE_KEYS |= {"write", "line", "cycle", "script", "enabled"}
_NEEDS_SCENE = '"{}" needs a scene, and this scenario runs a ROM'
_REMOVE = "Remove it, or move it to a scenario that has no rom."
_FIXES = {
    "keys": "The game reads the buttons itself. To react to one, use a Python script.",
    "state": "Remove it. To start from a saved game, name its .sav as save.",
    "lines": "Use a Python script's stage.write_lines.",
}


def rom_faults(scenario: Scenario) -> Iterator[tuple[Key, str, str]]:
    """The key, cause and fix of each."""
    gba = scenario.gba
    scene_keys = [key for key in SCENE_KEYS if getattr(scenario, key)]
    if gba.rom is None:
        for key in _ROM_KEYS:
            if getattr(gba, key) is not None:
                yield ("gba", key), f'"{key}" belongs to no ROM', 'Add rom = "game.gba".'
    elif scenario.machine == "gba":
        places: list[Key] = [(key,) for key in scene_keys]
        places += [("gba", key) for key in sorted(gba.model_fields_set - {*_ROM_KEYS})]
        for place in places:
            yield place, _NEEDS_SCENE.format(place[-1]), _FIXES.get(str(place[-1]), _REMOVE)
        for index, entry in enumerate(scenario.timeline):
            for key in sorted(entry.model_fields_set - _TIMELINE_KEYS):
                fix = "With a ROM, an entry can press, release, tap, write, or switch a script."
                yield ("timeline", index, key), _NEEDS_SCENE.format(key), fix
        for index, expectation in enumerate(scenario.expect):
            if expectation.actor is not None:
                fix = "Leave it out: vars alone tests the game's variables."
                yield ("expect", index, "actor"), _NEEDS_SCENE.format("actor"), fix
    elif not (scene_keys or scenario.script_files or scenario.cpc.disc):
        yield ("gba", "rom"), "a GBA ROM does not run on the CPC", 'Use the machine "gba".'
