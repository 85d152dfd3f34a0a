"""The scenario file's top level."""

from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from scenarios.format.actions import EventTable, KeyTable, TimelineTable
from scenarios.format.art import AnimationTable, FontTable, ImageTable, SheetTable
from scenarios.format.checks import BudgetTable, ExpectTable
from scenarios.format.machines import CpcTable, GbaTable
from scenarios.format.scene import (
    ActorTable,
    InventoryTable,
    LayerTable,
    MapTable,
    TextTable,
    WindowTable,
)
from scenarios.format.values import MAX_ACTORS, Frame, Gradient, Number, Table, Word

VERSION = 1
DEFAULT_MACHINE: Final = "gba"
SHARED_KEYS = ("version", "machine", "on")  # one machine's table cannot change these
SCENE_KEYS = (
    *("backdrop", "images", "sheets", "animations", "actors", "templates", "layers", "windows"),
    *("fonts", "texts", "inventory", "map", "maps", "keys", "events"),
)
RESERVED = {"layers": "map", "maps": "map", "scripts": "script"}  # names that [map] and script use


def _changes(table: dict[str, Any]) -> dict[str, Any]:
    if shared := [key for key in SHARED_KEYS if key in table]:
        raise ValueError(f'move "{shared[0]}" to the top of the file')
    return table


class OnTable(Table):
    """Any of the file's keys, with the values that they have on one machine."""

    gba: Annotated[dict[str, Any], AfterValidator(_changes)] = Field(default={})
    cpc: Annotated[dict[str, Any], AfterValidator(_changes)] = Field(default={})


class ScriptTable(Table):
    file: str
    order: Number = 0
    enabled: bool = True


class Scenario(Table):
    """A scene, what happens in it, and the machine that it runs on."""

    version: Annotated[int, Field(ge=1)] = VERSION
    machine: Annotated[Literal["gba", "cpc"], Word] = DEFAULT_MACHINE
    title: str = ""
    frames: Annotated[Frame, Field(ge=1)] | None = None
    seed: int = 0
    backdrop: Gradient | None = None
    script: str | None = None
    replay: str | None = None
    scripts: dict[str, ScriptTable] = Field(default={})
    gba: GbaTable = Field(default_factory=GbaTable.model_construct)
    cpc: CpcTable = Field(default_factory=CpcTable.model_construct)
    images: dict[str, ImageTable] = Field(default={})
    sheets: dict[str, SheetTable] = Field(default={})
    animations: dict[str, AnimationTable] = Field(default={})
    actors: Annotated[dict[str, ActorTable], Field(max_length=MAX_ACTORS)] = Field(default={})
    templates: dict[str, ActorTable] = Field(default={})
    layers: dict[str, LayerTable] = Field(default={})
    windows: dict[str, WindowTable] = Field(default={})
    fonts: dict[str, FontTable] = Field(default={})
    texts: dict[str, TextTable] = Field(default={})
    inventory: InventoryTable | None = None
    map: MapTable | None = None
    maps: dict[str, MapTable] = Field(default={})
    timeline: list[TimelineTable] = Field(default=[])
    keys: list[KeyTable] = Field(default=[])
    events: list[EventTable] = Field(default=[])
    expect: list[ExpectTable] = Field(default=[])
    budget: BudgetTable = Field(default_factory=BudgetTable.model_construct)
    on: OnTable | None = None

    @field_validator(*RESERVED)
    @classmethod
    def _refuse_reserved(cls, tables: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if (name := RESERVED[str(info.field_name)]) in tables:
            raise ValueError(f'the name "{name}" has a meaning of its own, so choose another')
        return tables

    @property
    def runs_rom(self) -> bool:
        return self.machine == "gba" and self.gba.rom is not None

    @property
    def is_only_a_disc(self) -> bool:
        """Whether it has a CPC disc, and no script or scene to take the disc's place."""
        has_scene = any(getattr(self, key) for key in SCENE_KEYS)
        return self.cpc.disc is not None and not (self.script_files or has_scene)

    @property
    def boots_disc(self) -> bool:
        return self.machine == "cpc" and self.is_only_a_disc

    @property
    def script_files(self) -> list[str]:
        """The paths of all scripts, as the scenario writes them."""
        return [*filter(None, [self.script]), *(script.file for script in self.scripts.values())]


def has_gravity(scenario: Scenario) -> bool:
    """Whether the scene is a side view."""
    tables = *scenario.actors.values(), *scenario.templates.values()
    return any(table.gravity is not None for table in tables)
