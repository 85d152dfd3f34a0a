"""The `stage` of a Python script that runs beside a ROM."""

from typing import Any

from scenarios.backends.gba.rom import RomBackend
from scenarios.inputs import check_button, key_name
from scenarios.scripts.stage import BaseStage, Stage

_SCENE_ATTRIBUTES = ("actors", "layers", "windows", "texts", "screen", "inventory", "maps")


class RomStage(BaseStage):
    _backend: RomBackend

    def __init__(self, backend: RomBackend) -> None:
        super().__init__(backend)
        self.vars = backend.variables

    def press(self, button: str) -> None:
        """Hold a button down, from this cycle on."""
        self._backend.script_keys.add(check_button(key_name(button)))
        self._backend.update_keypad()

    def release(self, button: str) -> None:
        """Release a button that a script pressed."""
        self._backend.script_keys.discard(check_button(key_name(button)))
        self._backend.update_keypad()

    def __getattr__(self, name: str) -> Any:
        if hasattr(Stage, name) or name in _SCENE_ATTRIBUTES:
            cause = f"stage.{name} needs a scene, and this scenario runs a ROM"
            raise AttributeError(f"{cause}. Use stage.vars or stage.machine.")
        raise AttributeError(f"stage has no attribute {name!r}")
