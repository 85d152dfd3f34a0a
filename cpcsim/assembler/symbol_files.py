"""Symbol files: the addresses of labels, as other Z80 assemblers and linkers write them."""

import re
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_text
from cpcsim.hardware import RAM_BYTES

_NAME = r"(?P<name>[\w.@?]+)"
_HEX = r"(?:[#&$]|0x)(?P<hex>[0-9a-f]+)"
_LINES = [
    re.compile(rf"\s*{pattern}(?:[\s;].*)?", re.IGNORECASE)
    for pattern in (
        # SDCC's .noi, which also gives each area's start (s_) and length (l_)
        rf"DEF\s+(?![ls]_|\.__){_NAME}\s+{_HEX}",
        rf"{_NAME}(?::?\s+EQU\s+|:?\s*=\s*|\s+){_HEX}",  # WinAPE, RASM, sjasmplus, z88dk
        rf"{_NAME}:?\s+EQU\s+(?P<hex>[0-9][0-9a-f]*)h",  # Pasmo
    )
]


def read_symbols(path: Path) -> dict[str, int]:
    """Addresses by label. Lines of any other kind are passed over."""
    matches = (form.fullmatch(line) for line in read_text(path).splitlines() for form in _LINES)
    values = {found["name"]: int(found["hex"], 16) for found in matches if found}
    labels = {name: value for name, value in values.items() if value < RAM_BYTES}
    if not labels:
        raise InputError(
            "there are no symbols in this file",
            file=path,
            fix='Give SDCC\'s .noi file, or one with lines like "main #4000" or "main EQU 4000H".',
        )
    return labels
