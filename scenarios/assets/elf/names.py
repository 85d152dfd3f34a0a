"""A linker's name for a symbol, as the programmer wrote it."""

import contextlib
import re

import pycxxfilt

_CLONE = re.compile(r"(\.(constprop|isra|part|cold|lto_priv|llvm|localalias|\d+))+$")
_RUST_HASH = re.compile(r"::h[0-9a-f]{16}$")
_RUST_ESCAPE = re.compile(r"\$(?:u([0-7][0-9a-f])|(LT|GT|LP|RP|RF|BP|SP|C))\$")
_RUST_MARKS = {
    "LT": "<",
    "GT": ">",
    "LP": "(",
    "RP": ")",
    "RF": "&",
    "BP": "*",
    "SP": "@",
    "C": ",",
}
_QUALIFIERS = re.compile(r"\)( const| volatile| &&?)*$")


def source_name(linked: str) -> str:
    """Such as `bn::core::update`: no parameters, hash, or suffix of a compiler's copy."""
    name = _CLONE.sub("", linked)
    if not name.startswith(("_Z", "_R")):  # or a variable `i` would be read as the type `int`
        return name
    with contextlib.suppress(ValueError):
        name = pycxxfilt.demangle(name) or name
    if _RUST_HASH.search(name):
        name = re.sub(r"(^|::)_\$", r"\1$", _RUST_HASH.sub("", name)).replace("..", "::")
        return _RUST_ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _RUST_MARKS[m[2]], name)
    return _without_parameters(name.replace("(anonymous namespace)::", ""))


def _without_parameters(name: str) -> str:
    if end := _QUALIFIERS.search(name):
        depth = 0
        for at in range(end.start(), 0, -1):
            depth += {")": 1, "(": -1}.get(name[at], 0)
            if depth == 0:
                return name[:at]
    return name
