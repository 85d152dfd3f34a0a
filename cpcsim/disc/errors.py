"""The failures that AMSDOS reports to a program, which may trap them."""

from enum import IntEnum
from pathlib import Path

from beamcore.errors import InputError


class Status(IntEnum):
    """AMSDOS's error numbers, as BASIC's DERR gives them."""

    WRONG_STREAM_STATE = 142
    END_OF_FILE = 143
    BAD_COMMAND = 144
    EXISTS = 145
    NOT_FOUND = 146
    DIRECTORY_FULL = 147
    DISC_FULL = 148
    READ_ONLY = 150
    END_OF_TEXT = 154


_MESSAGES = {
    Status.BAD_COMMAND: "Bad command",
    Status.EXISTS: "{} already exists",
    Status.NOT_FOUND: "{} not found",
    Status.DIRECTORY_FULL: "Drive A: directory full",
    Status.DISC_FULL: "Drive A: disc full",
    Status.READ_ONLY: "{} is read only",
}


class DiscError(InputError):
    """`message` is what a CPC prints, about the file `name`. The cause is for the user."""

    def __init__(
        self,
        status: Status,
        cause: str,
        *,
        name: str = "",
        file: Path | str | None = None,
        fix: str = "",
    ) -> None:
        super().__init__(cause, file=file, fix=fix)
        self.status = status
        self.message = _MESSAGES.get(status, "").format(name)
