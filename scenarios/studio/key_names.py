"""The keys that can be bound on each machine, and what the studio calls them."""

from collections.abc import Iterable

from scenarios.inputs import BUTTONS, HOST_KEYS, JOYSTICK, KEYS
from scenarios.plan.actions import CLICK

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
# The CPC's key in the place of each button. L has none: in a scenario, "a" is the button A.
_CPC_TWINS = {button: key for button, key in HOST_KEYS.items() if key not in BUTTONS}
_CPC_KEYS = KEYS - {"start", "select"}


def keys_of(machine: str) -> list[str]:
    return list(BUTTONS) if machine == "gba" else sorted(_CPC_KEYS, key=lambda k: (len(k) > 1, k))


def direction(key: str) -> tuple[int, int] | None:
    """The way that an arrow or the joystick points."""
    return ARROWS.get(key.removeprefix("joy_"))


def need_joystick(keys: Iterable[str]) -> bool:
    """Whether only the CPC's joystick can work an entry with these keys."""
    return all(key in JOYSTICK for key in keys)


def title(key: str) -> str:
    return key.replace("_", " ").capitalize()


def usable(keys: Iterable[str], machine: str) -> list[str]:
    """Those of an entry's keys that a player on this machine would think of as its keys."""
    names, known = list(keys), {*keys_of(machine), CLICK}
    if machine == "cpc":
        names = [key for key in names if _CPC_TWINS.get(key) not in names]
        names.sort(key=HOST_KEYS.__contains__)  # such a letter may be there for the GBA
    return [key for key in names if key in known]


def rebound(keys: Iterable[str], key: str, machine: str, own_machine: str | None) -> list[str]:
    """An entry's keys once `key` is chosen. A GBA button's key also works when run on the CPC."""
    if machine == "gba":
        twins = {_CPC_TWINS.get(old) for old in keys}
        kept = [old for old in keys if old not in BUTTONS and old not in twins]
        return list(dict.fromkeys(filter(None, [key, _CPC_TWINS.get(key), *kept])))
    # A GBA scene that is only being looked at on the CPC keeps its buttons.
    kept = [old for old in keys if old in HOST_KEYS and own_machine == "gba"]
    return list(dict.fromkeys([*kept, key]))
