"""An assembled project as binary files, and whether they fit in a CPC beside a program."""

from collections.abc import Iterable, Sequence

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.assembler import Assembly, Segment
from cpcsim.basic.program import Program
from cpcsim.basic.streams import BUFFER_BYTES
from cpcsim.basic.tokeniser import PROGRAM_START
from cpcsim.disc import BINARY, DiscFile
from cpcsim.hardware import SCREEN
from scenarios.exporters.disc.uses import Read, Uses
from scenarios.exporters.folder import Notice


def binary(name: str, segments: Iterable[Segment]) -> DiscFile:
    """One file that spans the segments. Where they overlap, the later one wins."""
    segments = list(segments)
    start = min(address for address, _ in segments)
    data = bytearray(max(address + len(block) for address, block in segments) - start)
    for address, block in segments:
        data[address - start : address - start + len(block)] = block
    return DiscFile(name, BINARY, bytes(data), start)


def below_screen(assembly: Assembly) -> list[Segment]:
    """As in a run, what lies on the screen is left out: 8BP declares variables there."""
    segments = [segment for segment in assembly.segments if segment.address < SCREEN]
    for address, block in segments:
        if address + len(block) - 1 > layout.HIMEM:
            raise InputError(
                f"it assembles bytes at {address} to {address + len(block) - 1}, and the disc "
                f"system's memory starts at {layout.HIMEM + 1}",
                file=assembly.files[0],
                fix="Move or shorten them.",
            )
    return segments


def holds(file: DiscFile, address: int) -> bool:
    return file.address <= address < file.address + len(file.data)


def check_program(program: Program, binaries: Sequence[DiscFile], notice: Notice) -> None:
    """Refuse a program that cannot start with these binaries in memory."""
    uses = Uses(program)
    lowest = min([layout.HIMEM + 1, *(file.address for file in binaries)])
    himem = layout.HIMEM if uses.sets_memory else lowest - 1
    fix = "Shorten it" + ("." if uses.sets_memory or not binaries else ", or give it a MEMORY.")
    _fit(program, lowest, f"the project, which starts at {lowest}")
    _fit(program, himem + 1 - BUFFER_BYTES, f"the 4 KB that loading needs under {himem}", fix=fix)
    line, value = uses.memory[0] if uses.memory else (0, None)
    if value is not None:
        _fit(program, value + 1, f"its MEMORY {value}", line)
        if value >= lowest and binaries:
            notice(
                f"Line {line} has MEMORY {value}, but the project starts at {lowest}, so BASIC's "
                f"strings can overwrite it. Use MEMORY {lowest - 1}."
            )


def check_load(program: Program, read: Read, file: DiscFile) -> None:
    """Refuse a LOAD that a CPC would answer with "Memory full". It may cover the file buffer."""
    if read.himem is None:
        return
    buffer = read.himem + 1 - BUFFER_BYTES
    _fit(program, buffer, f"the 4 KB that LOAD needs under MEMORY {read.himem}", read.line)
    start = file.address if read.address is None else read.address
    if start < buffer and (read.address is not None or not read.placed):
        raise InputError(
            f"{file.name} starts at {start}, which is too far under MEMORY {read.himem} to load",
            file=program.file,
            place=f"line {read.line}",
            fix=f"Use MEMORY {start - 1}.",
        )


def _fit(program: Program, limit: int, what: str, line: int = 0, fix: str = "Shorten it.") -> None:
    size = len(program.tokenised)
    if (over := PROGRAM_START + size - limit) > 0:
        raise InputError(
            f"tokenised, it takes {size:,} bytes from {PROGRAM_START}, which is {over:,} too many "
            f"to end before {what}",
            file=program.file,
            place=f"line {line}" if line else "",
            fix=fix,
        )
