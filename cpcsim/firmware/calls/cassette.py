"""The cassette pack's calls, which on a 6128 use the disc, and the disc ROM's commands.

The calls that read and write a tape's raw records are left out.
"""

import functools
from collections.abc import Callable

from cpcsim.disc import TEXT, DiscError, DiscFile
from cpcsim.disc.drive import BYTE_TIME, OPEN_TIME, Input, Output
from cpcsim.disc.errors import Status
from cpcsim.disc.files import END_OF_TEXT
from cpcsim.firmware import amsdos
from cpcsim.firmware.jump_block import command, routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

_INPUT_HEADER, _OUTPUT_HEADER = 0xA755, 0xA79F  # where AMSDOS keeps them, and loaders look
_HEADER_BYTES = 69
_TYPE, _ADDRESS, _ENTRY = 18, 21, 26  # offsets in a header
_REPORTED = 0x80  # the bit of an error's number that says that a message was printed

#: A routine's work. It gives the reason if it could not be done.
Work = Callable[[Packs, Registers], Status | None]


def _file_routine(address: int, time: int = 100) -> Callable[[Work], Work]:
    """Carry says that all went well. If not, A says why, and zero that a message was printed."""

    def register(work: Work) -> Work:
        @routine(address, time=time)
        def serve(firmware: Packs, r: Registers) -> None:
            try:
                status = work(firmware, r)
            except DiscError as error:
                amsdos.report(firmware, error)
                r.a, r.carry, r.zero = error.status, False, True
                return
            r.carry, r.zero = status is None, False
            if status is not None:
                r.a = status & ~_REPORTED

        return work

    return register


def _name(firmware: Packs, r: Registers) -> str:
    return firmware.read(r.hl, r.b).decode("latin-1")


@routine(0xBC65)
def initialise(firmware: Packs, r: Registers) -> None:
    firmware.drive.abandon()


@routine(0xBC68, 0xBC6B, 0xBC6E, 0xBC71, 0xBC74)
def control_tape(firmware: Packs, r: Registers) -> None:
    """The tape's speed, prompts and motor have no effect on a disc."""
    r.carry = True


@_file_routine(0xBC77, OPEN_TIME)
def in_open(firmware: Packs, r: Registers) -> Status | None:
    if firmware.drive.input:
        return Status.WRONG_STREAM_STATE
    opened = firmware.drive.open_input(_name(firmware, r))
    file = opened.file
    if not opened.has_header:
        file = DiscFile(file.name, TEXT, b"", address=r.de)
    firmware.write(_INPUT_HEADER, file.header(opened.name)[:_HEADER_BYTES])
    r.hl, r.de, r.bc, r.a = _INPUT_HEADER, file.address, len(file.data), file.type_byte
    return None


@_file_routine(0xBC7A)
def in_close(firmware: Packs, r: Registers) -> Status | None:
    opened, firmware.drive.input = firmware.drive.input, None
    return None if opened else Status.WRONG_STREAM_STATE


@routine(0xBC7D)
def in_abandon(firmware: Packs, r: Registers) -> None:
    firmware.drive.input = None


def _end_of(opened: Input) -> Status | None:
    if opened.position >= len(opened.data):
        return Status.END_OF_FILE
    return Status.END_OF_TEXT if opened.data.startswith(END_OF_TEXT, opened.position) else None


@_file_routine(0xBC80)
def in_char(firmware: Packs, r: Registers) -> Status | None:
    """A program can read on past the byte that ends a text."""
    if not (opened := firmware.drive.input):
        return Status.WRONG_STREAM_STATE
    if (status := _end_of(opened)) != Status.END_OF_FILE:
        r.a = opened.data[opened.position]
        opened.position += 1
    return status


@_file_routine(0xBC83)
def in_direct(firmware: Packs, r: Registers) -> Status | None:
    if not (opened := firmware.drive.input) or opened.position:
        return Status.WRONG_STREAM_STATE
    amsdos.load(firmware, r.hl, opened.data if opened.has_header else b"")
    opened.position, r.hl = len(opened.data), opened.file.entry
    return None


@routine(0xBC86)
def put_back(firmware: Packs, r: Registers) -> None:
    if opened := firmware.drive.input:
        opened.position = max(opened.position - 1, 0)


@_file_routine(0xBC89)
def test_eof(firmware: Packs, r: Registers) -> Status | None:
    return _end_of(firmware.drive.input) if firmware.drive.input else Status.WRONG_STREAM_STATE


@_file_routine(0xBC8C, OPEN_TIME)
def out_open(firmware: Packs, r: Registers) -> Status | None:
    if firmware.drive.output:
        return Status.WRONG_STREAM_STATE
    opened = firmware.drive.open_output(_name(firmware, r))
    header = DiscFile(opened.typed, TEXT, b"").header(opened.name)
    firmware.write(_OUTPUT_HEADER, header[:_HEADER_BYTES])
    opened.has_header_in_ram, r.hl = True, _OUTPUT_HEADER
    return None


def _written(firmware: Packs, opened: Output) -> DiscFile:
    """The program may have changed the header's type and addresses."""
    address, entry = (firmware.read_word(_OUTPUT_HEADER + at) for at in (_ADDRESS, _ENTRY))
    type_byte = firmware.peek(_OUTPUT_HEADER + _TYPE)
    return DiscFile.of_type(opened.typed, type_byte, bytes(opened.data), address, entry)


@_file_routine(0xBC8F, OPEN_TIME)
def out_close(firmware: Packs, r: Registers) -> Status | None:
    drive = firmware.drive
    if not (opened := drive.output):
        return Status.WRONG_STREAM_STATE
    drive.close_output(_written(firmware, opened) if opened.has_header_in_ram else None)
    return None


@routine(0xBC92)
def out_abandon(firmware: Packs, r: Registers) -> None:
    firmware.drive.output = None


@_file_routine(0xBC95)
def out_char(firmware: Packs, r: Registers) -> Status | None:
    if not firmware.drive.output:
        return Status.WRONG_STREAM_STATE
    firmware.drive.output.write(bytes([r.a]))
    return None


@_file_routine(0xBC98)
def out_direct(firmware: Packs, r: Registers) -> Status | None:
    if not (opened := firmware.drive.output) or opened.data:
        return Status.WRONG_STREAM_STATE
    opened.write(firmware.read(r.hl, r.de))
    opened.has_header_in_ram = True
    firmware.poke(_OUTPUT_HEADER + _TYPE, r.a)
    firmware.write_word(_OUTPUT_HEADER + _ADDRESS, r.hl)
    firmware.write_word(_OUTPUT_HEADER + _ENTRY, r.bc)
    firmware.clock.spend(BYTE_TIME * r.de)
    return None


@_file_routine(0xBC9B)
def catalog(firmware: Packs, r: Registers) -> None:
    amsdos.print_catalogue(firmware)


def _run_command(name: str, firmware: Packs, r: Registers) -> None:
    amsdos.run_command(firmware, name, firmware.arguments(r))


for _name_of_command in amsdos.COMMANDS:
    command(_name_of_command)(functools.partial(_run_command, _name_of_command))
