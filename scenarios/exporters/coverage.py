"""Finds what a scenario uses and an exporter does not handle.

An exporter lists the keys that it does handle, so a key that is added to the format later is
reported as left out until the exporter learns it.
"""

from collections.abc import Iterator, Mapping

from scenarios.format.art import ImageTable, SheetTable
from scenarios.format.scanner import Key
from scenarios.format.values import Table

#: For each kind of table, the keys that an exporter handles, with spaces between them.
Coverage = Mapping[type[Table], str]

# These say how Beamstep runs and checks a scenario, and are no part of the game.
RUN_KEYS = "version machine title frames seed expect budget on"
# Every exporter gets its art already read and cut.
ART: Coverage = {
    ImageTable: "file transparent colours dither flip",
    SheetTable: "size grid margin spacing",
}


def unhandled_keys(value: object, coverage: Coverage, place: Key = ()) -> Iterator[Key]:
    """The place of each key that is not covered and not at its default.

    A covered key's own tables are searched too, if their kind is in `coverage`.
    """
    if isinstance(value, dict):
        for name, entry in value.items():
            yield from unhandled_keys(entry, coverage, (*place, name))
    elif isinstance(value, Table) and (kinds := [k for k in coverage if isinstance(value, k)]):
        handled = " ".join(coverage[kind] for kind in kinds).split()
        for key, field in type(value).model_fields.items():
            if key in handled:
                yield from unhandled_keys(getattr(value, key), coverage, (*place, key))
            elif key in value.model_fields_set and getattr(value, key) != field.default:
                yield *place, key
