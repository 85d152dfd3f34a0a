"""The listing of a BASIC program, and of the machine code around an address."""

from cpcsim.assembler.disassembler import LONGEST_INSTRUCTION, disassemble
from cpcsim.basic.interpreter import Interpreter
from cpcsim.firmware import rom
from cpcsim.hardware import RAM_BYTES
from cpcsim.machine import Machine
from cpcsim.memory import PAGE_BYTES
from scenarios.debugger.base import ListingLine
from scenarios.debugger.cpc.places import IN_RAM, IN_ROM, address_of
from scenarios.debugger.cpc.symbols import Symbols

_BLANKS = " \t\xa0"
_BLOCK = 0x100  # a listing has a place's block and those on either side, so steps seldom move it


def basic_lines(basic: Interpreter) -> list[ListingLine]:
    return [
        ListingLine(number, str(number), "".join(c if c.isprintable() else "?" for c in text))
        for number, text in basic.program.lines.items()
    ]


def next_statement(basic: Interpreter) -> range:
    """Where it is in its line's text. Empty if it is the whole line."""
    program, line = basic.program, basic.line
    first = program.start_of(line)
    if basic.index >= len(program.statements) or program.line_after(first) == first + 1:
        return range(0)
    text, start, end = program.lines[line], 0, 0
    for statement in program.statements[first : basic.index + 1]:
        start = end = len(text) - len(text[end:].lstrip(_BLANKS + ":,"))
        for token in statement.tokens:
            rest = text[end:].lstrip(_BLANKS)
            if rest.startswith(token.text):  # some are implied, as the GOTO in THEN 10
                remark = token.value if token.kind in ("REM", "'", "DATA") else ""
                end = len(text) - len(rest) + len(token.text) + len(remark)
    return range(start, end)


def mapped_ram(machine: Machine) -> bytes:
    """The 64 KB that the present banks make up."""
    starts = map(machine.ram_offset, range(0, RAM_BYTES, PAGE_BYTES))
    return b"".join(machine.memory[start : start + PAGE_BYTES].tobytes() for start in starts)


def code_lines(
    machine: Machine, symbols: Symbols, around: int, pc: int | None
) -> list[ListingLine]:
    """Decoding starts afresh at `around`, `pc` and each label, as data can put it out of step."""
    memory, base, centre = mapped_ram(machine), around - address_of(around), address_of(around)
    own_labels: dict[int, str] = {}
    if base == IN_ROM:
        roms = rom.build()
        memory = roms.lower.tobytes() + memory[PAGE_BYTES:-PAGE_BYTES] + roms.upper.tobytes()
        own_labels = {address: name for name, address in roms.labels.items()}
    label = own_labels.get if base == IN_ROM else symbols.label
    operand = own_labels.get if base == IN_ROM else symbols.operand
    block = centre - centre % _BLOCK
    address, end = max(block - _BLOCK, 0), min(block + 2 * _BLOCK, RAM_BYTES)
    names = {at: name for at in range(address, end) if (name := label(at))}
    known = {centre, (pc or IN_RAM) - base}
    lines = []
    while address < end:
        # A label may be an operand's, in code that patches itself. What is known to run wins.
        cuts = known if address in known else known | names.keys()
        room = next((n for n in range(1, LONGEST_INSTRUCTION) if address + n in cuts), None)
        code = memory[address : address + (room or LONGEST_INSTRUCTION)]
        size, text = disassemble(code, address, operand)
        margin = f"{address:04X}  {code[:size].hex().upper():8}"
        lines.append(ListingLine(base + address, margin, text, names.get(address, "")))
        address += size
    return lines
