"""What the writers of one export share: its C files, its names, and the list of omissions."""

from collections.abc import Sequence

from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice
from scenarios.exporters.gba.ctext import CUnit, block, table
from scenarios.exporters.names import Names
from scenarios.format.scanner import Key

_ENTRY_DEPTH = 2  # as in ("timeline", 3) and ("actors", "hero")


class Output:
    """`set_up` is the body of `scene_start`, and `scene_fields` are those of the C `BsScene`."""

    def __init__(self, scene: GbaScene, names: Names, art: CUnit, unit: CUnit) -> None:
        self.scene, self.world = scene, scene.world
        self.names, self.art, self.unit = names, art, unit
        self.set_up: list[str] = []
        self.scene_fields: dict[str, object] = {}
        self.suffix = ""  # for the private C names that each map has its own of
        self.map_changes: dict[str, str] = {}  # the C function that shows each map
        self._tags: dict[str, str] = {}
        self._omitted: dict[Key, dict[Key, dict[str, None]]] = {}

    def tag(self, tag: str | None) -> str:
        """The C constant for an actor's name or type."""
        if tag and tag not in self._tags:
            self._tags[tag] = f"{self.names.claim(tag, 'Tag')}Tag"
            self.unit.define(self._tags[tag], len(self._tags))
        return self._tags[tag] if tag else "0"

    def state(self, kind: str, name: str, rows: Sequence[str], room: int = 0) -> str | None:
        """An array that the game changes. `scene_start` resets it to `rows`."""
        if not (count := len(rows) + room):
            return None
        self.unit.header.append(f"extern {kind} {name}[{count}];")
        self.unit.source.append(f"{kind} {name}[{count}] BS_EWRAM;")
        if rows:
            self.unit.private(f"const {kind} {name}_at_start[]", table(rows))
            copy = f"{name}[n] = {name}_at_start[n];"
            self.set_up += block(f"for (int n = 0; n < {len(rows)}; n++)", [copy])
        return name

    def work_array(self, kind: str, name: str, count: int) -> str | None:
        """An array with no starting values, or None if it would be empty."""
        if count:
            space = "" if kind.endswith("*") else " "
            self.unit.source.append(f"static {kind}{space}{name}[{count}] BS_EWRAM;")
        return name if count else None

    def omit(self, place: Key, what: str | None = None) -> None:
        """Note that the key at `place` is left out; or `what`, if only some of it is."""
        entry = self._omitted.setdefault(place[:_ENTRY_DEPTH], {})
        entry.setdefault(place, {})[what or str(place[-1])] = None

    def report(self, notice: Notice) -> None:
        """Give a notice for each entry that lost something."""
        describe = self.world.source.locations.describe
        for entry, places in self._omitted.items():
            where = describe(entry if len(places) > 1 else next(iter(places)))
            whats = ", ".join(what for each in places.values() for what in each)
            notice(f"The exported player leaves out {whats} ({where}).")
