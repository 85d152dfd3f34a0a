"""The disc drive as programs use it: a current user, one file open for input and one for output.

BASIC's statements and the firmware's CAS calls share it, as they do on a CPC.
"""

from dataclasses import dataclass, field

from cpcsim.disc.amsdos import BLOCK_BYTES, Disc
from cpcsim.disc.errors import DiscError, Status
from cpcsim.disc.files import BASIC, BINARY, END_OF_TEXT, TEXT, DiscFile, has_header
from cpcsim.disc.names import Name

#: Microseconds to open a file, and for each byte. A real drive is many times slower.
OPEN_TIME, BYTE_TIME = 100_000, 40
MAX_OUTPUT_BYTES = 180 * BLOCK_BYTES

_DEFAULT_EXTENSIONS = {BASIC: "BAS", BINARY: "BIN", TEXT: ""}
_CAT_WIDTH, _DIR_WIDTH = 20, 15  # of a column


@dataclass
class Input:
    """An open file. Where there is no header, `data` runs on past the end of the text."""

    name: Name
    file: DiscFile
    data: bytes
    has_header: bool
    position: int = 0

    def peek(self) -> str:
        """The next character, or "" at the end of the text."""
        byte = self.data[self.position : self.position + 1]
        return "" if byte == END_OF_TEXT else byte.decode("latin-1")

    def take(self) -> str:
        character = self.peek()
        self.position += len(character)
        return character


@dataclass
class Output:
    """A file that reaches the disc when it is closed."""

    typed: str
    name: Name
    data: bytearray = field(default_factory=bytearray)
    #: Whether machine code has been given a header, in which it may set the type and addresses.
    has_header_in_ram: bool = False

    def write(self, data: bytes) -> None:
        if len(self.data) + len(data) > MAX_OUTPUT_BYTES:
            cause = f'"{self.typed}" has grown past the {MAX_OUTPUT_BYTES:,} bytes of a whole disc'
            raise DiscError(Status.DISC_FULL, cause, fix="Write less to it.")
        self.data += data


class Drive:
    def __init__(self, disc: Disc) -> None:
        self.disc = disc
        self.user = 0
        self.input: Input | None = None
        self.output: Output | None = None
        #: The number of the last failure, which BASIC's DERR gives.
        self.status = 0

    def open_input(self, typed: str) -> Input:
        name = self.disc.locate(typed, self.user)
        content = self.disc.content(name)
        file = DiscFile.parse(str(name), content)
        headed = has_header(content) or file.kind == BASIC
        self.input = Input(name, file, file.data if headed else content, headed)
        return self.input

    def open_output(self, typed: str) -> Output:
        self.output = Output(typed, Name.parse(typed, self.user))
        return self.output

    def close_output(self, file: DiscFile | None = None) -> None:
        """Save what was written, as text or else as `file`. An empty file is not made."""
        output, self.output = self.output, None
        if output and output.data:
            self.save(file or DiscFile(output.typed, TEXT, bytes(output.data)))

    def abandon(self) -> None:
        self.input = self.output = None

    def save(self, file: DiscFile) -> None:
        """Write a file. The one that it replaces is kept, as NAME.BAK."""
        disc, name = self.disc, Name.parse(file.name, self.user)
        if "." not in file.name:
            name = name._replace(extension=_DEFAULT_EXTENSIONS[file.kind])
        content, backup = file.to_bytes(name), name._replace(extension="BAK")
        disc.check_writable(name)
        if name != backup and name in disc.catalogue():
            disc.check_room(backup, len(content))
            disc.erase(backup)
            disc.rename(name, backup)
        disc.store(name, content)

    def erase(self, typed: str) -> None:
        pattern = Name.parse(typed, self.user, wild=True)
        if not (names := [name for name in self.disc.catalogue() if name.matches(pattern)]):
            raise self.disc.missing(typed, pattern)
        for name in names:
            self.disc.erase(name)

    def rename(self, typed_new: str, typed_old: str) -> None:
        new, old = Name.parse(typed_new, self.user), Name.parse(typed_old, self.user)
        if new in self.disc.catalogue():
            raise DiscError(Status.EXISTS, f"there is already a {new}", name=new.padded)
        if old not in self.disc.catalogue():
            raise self.disc.missing(typed_old, old)
        self.disc.rename(old, new)

    def catalogue(self, width: int) -> str:
        """What CAT prints in a window: names in order down the columns, with their sizes."""
        cells = [
            f"{each.name.padded}{'*' if each.read_only else ' '}{each.kilobytes:3}K"
            for each in sorted(self.disc.catalogue().values())
            if each.name.user == self.user and not each.hidden
        ]
        rows = -(-len(cells) // max(width // _CAT_WIDTH, 1))
        return self._listing(self.user, [cells[row::rows] for row in range(rows)], _CAT_WIDTH)

    def directory(self, typed: str, width: int) -> str:
        """What |DIR prints: the names that match, across the columns in the directory's order."""
        typed += "*.*" if typed.rpartition(":")[2].strip() == "" else ""
        pattern = Name.parse(typed, self.user, wild=True)
        listed = self.disc.catalogue().values()
        cells = [
            each.name.padded for each in listed if each.name.matches(pattern) and not each.hidden
        ]
        across = max(width // _DIR_WIDTH, 1)
        rows = [cells[start : start + across] for start in range(0, len(cells), across)]
        return self._listing(pattern.user, rows, _DIR_WIDTH)

    def _listing(self, user: int, rows: list[list[str]], column: int) -> str:
        lines = ["".join(cell.ljust(column) for cell in row).rstrip() for row in rows]
        # A name may hold control codes. They are obeyed, as on a CPC, where some discs draw so.
        free = f"{self.disc.free_bytes // BLOCK_BYTES:3}K free"
        return "\r\n".join(["", f"Drive A: user {user:2}", "", *lines, "", free, "", ""])
