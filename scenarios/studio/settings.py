"""The ordinary keys of an actor and a layer: what each is called, and reading and setting it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from scenarios.format.scene import ActorTable, LayerTable
from scenarios.studio.art import Art
from scenarios.studio.document import Document
from scenarios.studio.toml_text import Key
from scenarios.world.art import Image

Kind = Literal["numbers", "switch", "switches", "word", "choice", "animation", "actor"]


class Setting(NamedTuple):
    """`parts` names each number or switch of a list. A dot in `key` goes into a table."""

    key: str
    label: str
    kind: Kind
    tip: str
    parts: tuple[str, ...] = ()
    choices: Mapping[Any, str] = {}


FLIPS = {"none": "None", "x": "Left to right", "y": "Upside down", "xy": "Both"}
_ANCHORS = {None: "The usual", "top-left": "Top left", "center": "Middle", "feet": "Feet"}
_PRIORITIES = {0: "0, in front", 1: "1", 2: "2", 3: "3, at the back"}
_KINDS = {None: "What it needs", "text": "Text", "affine": "Affine", "bitmap": "Bitmap"}
_XY, _BOX, _AXES = ("x", "y"), ("left", "top", "width", "height"), ("Across", "Down")

_VISIBLE = Setting("visible", "Visible", "switch", "Whether it shows as the scene starts")
_EFFECTS = (
    Setting("angle", "Angle", "numbers", "Degrees clockwise"),
    Setting("scale", "Scale", "numbers", "1 is the size at which it was drawn", _XY),
    Setting("opacity", "Opacity", "numbers", "From 0 to 1. The GBA has one opacity at a time."),
    Setting("mosaic", "Mosaic", "switch", "Whether the screen's mosaic applies to it"),
)
#: Each table's settings, by page.
PAGES: dict[str, dict[str, tuple[Setting, ...]]] = {
    "actors": {
        "Look": (
            Setting("at", "Place", "numbers", "Where it starts, in pixels", _XY),
            Setting("cell", "Cell", "numbers", "The map's cell on which it starts", _XY),
            Setting("anchor", "Placed by", "choice", "The point that Place gives", (), _ANCHORS),
            Setting("play", "Starts with", "animation", "What it plays as the scene starts"),
            Setting("flip", "Flip", "choice", "Mirror it, whatever it plays", (), FLIPS),
            Setting("order", "Order", "numbers", "An actor of higher order is drawn in front"),
            Setting("type", "Type", "word", "Keys and events can name all the actors of a type"),
            _VISIBLE,
            Setting(
                "fixed", "Fixed", "switch", "It keeps its place on the screen when the camera moves"
            ),
        ),
        "Motion": (
            Setting("velocity", "Velocity", "numbers", "Pixels a frame, by itself", _XY),
            Setting("chase.target", "Chases", "actor", "The actor or type that it goes after"),
            Setting("speed", "Speed", "numbers", "Pixels a frame when it chases, walks or aims"),
            Setting("gravity", "Gravity", "numbers", "For a side view. Try 0.25; empty is none."),
            Setting("within", "Stays in", "numbers", "An area that it cannot leave", _BOX),
            Setting("box", "Touch box", "numbers", "The part that can be touched", _BOX),
            Setting("solid", "Solid", "switch", "The map's blocked cells stop it"),
            Setting("patrol", "Patrols", "switch", "With gravity, it turns at walls and ledges"),
        ),
        "Gaits": (
            Setting("gaits.idle", "At rest", "animation", "What it plays when nothing else does"),
            *(
                Setting(f"gaits.{way}", f"Going {way}", "animation", "It plays as the actor moves")
                for way in ("left", "right", "up", "down")
            ),
            Setting("gaits.jump", "Jumping", "animation", "With gravity, as it rises"),
            Setting("gaits.fall", "Falling", "animation", "With gravity, as it falls"),
        ),
        "GBA": (
            Setting(
                "priority", "Depth", "choice", "It covers layers this deep or more", (), _PRIORITIES
            ),
            *_EFFECTS,
        ),
    },
    "layers": {
        "Look": (
            Setting("scroll", "Scroll", "numbers", "Its pixel at the screen's top left", _XY),
            Setting("speed", "Speed", "numbers", "What each frame adds to its scroll", _XY),
            Setting("parallax", "Parallax", "numbers", "How much it follows the camera, 0-1", _XY),
            Setting("priority", "Depth", "choice", "The layer's priority", (), _PRIORITIES),
            Setting("order", "Order", "numbers", "At one depth, a higher order is in front"),
            Setting("repeat", "Repeats", "switches", "Whether it wraps round", _AXES),
            _VISIBLE,
        ),
        "GBA": (
            Setting("kind", "Kind", "choice", "An affine layer can turn and zoom", (), _KINDS),
            Setting("spin", "Spin", "numbers", "Degrees a frame"),
            *_EFFECTS,
        ),
    },
}
_DEFAULTS = {"actors": ActorTable(), "layers": LayerTable(file="")}


def shown(document: Document, table: str, name: str, page: str) -> list[Setting]:
    """A page's settings. An actor is placed by a point, a cell or the map, and not by two."""
    own, hidden = getattr(document.source.scenario, table)[name], set()
    if table == "actors":
        hidden = {"at", "cell"} if own.place else {"at"} if own.cell else {"cell"}
    return [setting for setting in PAGES[table][page] if setting.key not in hidden]


def value_of(document: Document, table: str, name: str, key: str) -> Any:
    """A setting's value on the machine that shows, or its default."""
    value = _field(getattr(document.source.scenario, table)[name], key)
    return [0, 0] if key == "at" and value is None else value


def _field(table: Any, key: str) -> Any:
    for part in key.split("."):
        table = table.get(part) if isinstance(table, dict) else getattr(table, part, None)
    return list(table) if isinstance(table, tuple) else table


def change(document: Document, art: Art, table: str, name: str, key: str, value: Any) -> None:
    """Set one key, unless the scenario would no longer load. A default is left out of the file."""
    place: Key = (table, name, *key.split("."))
    overridden = document.get("on", document.source.scenario.machine, *place) is not None
    if value == _field(_DEFAULTS[table], key) and not overridden:
        value = None
    changes = inner_key(document, place, value) if "." in key else {place: value}
    if table == "actors" and value is None and (key == "play" or key.startswith("gaits.")):
        art.update()
        own = document.source.scenario.actors[name]
        last = key == "play" or (own.play is None and len(own.gaits) == 1)
        if last and own.sheet is None and (image := art.first_image(own)):
            changes |= still_keys(name, image)  # or it would have nothing to show
    document.rewrite(f"Change {name}", document.edited(changes))


def inner_key(document: Document, place: Key, value: Any) -> dict[Key, Any]:
    """The change to a key of `gaits` or `chase`. The table is made inline, and goes when idle."""
    table, key = place[:-1], place[-1]
    present = document.get(*table)
    if present is None:
        return {} if value is None else {table: {key: value}}
    if value is None and (key == "target" or list(present) == [key]):
        return {table: None}
    return {place: value}


def still_keys(actor: str, image: Image) -> dict[Key, Any]:
    """The changes that start an actor on a still image."""
    values = {"sheet": image.sheet, "image": image.number, "play": None}
    return {("actors", actor, key): value for key, value in values.items()}
