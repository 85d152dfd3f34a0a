"""The kernel's linked lists in RAM. Each block starts with the address of the next."""

from collections.abc import Iterator
from typing import Protocol

from cpcsim.firmware.addresses import COMMAND_LIST

_MAX_BLOCKS = 256  # a damaged list may be a ring
_MAX_NAME_TABLE_BYTES = 2048


class Memory(Protocol):
    def peek(self, address: int) -> int: ...
    def read_word(self, address: int) -> int: ...
    def write_word(self, address: int, word: int) -> None: ...


def blocks(memory: Memory, head: int) -> list[int]:
    found: list[int] = []
    while (head := memory.read_word(head)) > 0xFF and len(found) < _MAX_BLOCKS:
        found.append(head)
    return found


def add(memory: Memory, head: int, block: int) -> None:
    """Put a block first, unless it is in the list already."""
    if block not in blocks(memory, head):
        memory.write_word(block, memory.read_word(head))
        memory.write_word(head, block)


def remove(memory: Memory, head: int, block: int) -> bool:
    chain = blocks(memory, head)
    if block not in chain:
        return False
    memory.write_word([head, *chain][chain.index(block)], memory.read_word(block))
    return True


def names(memory: Memory, table: int) -> Iterator[str]:
    """The names of a command table. Bit 7 marks each one's last letter, and 0 the table's end."""
    name = ""
    for address in range(table, table + _MAX_NAME_TABLE_BYTES):
        code = memory.peek(address)
        if not code and not name:
            return
        name += chr(code & 0x7F)
        if code & 0x80:
            yield name
            name = ""


class Commands:
    """Finds the commands that KL LOG EXT has been told of. The latest table comes first."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._found: dict[str, int] = {}

    def forget(self) -> None:
        """Call this when the list changes. Games use commands too often to search each time."""
        self._found.clear()

    def find(self, name: str) -> int | None:
        if name not in self._found:
            self._found = self.all()
        return self._found.get(name)

    def all(self) -> dict[str, int]:
        """A table is the address of its names, and then a jump for each."""
        memory, found = self._memory, dict[str, int]()
        for block in blocks(memory, COMMAND_LIST):
            table = memory.read_word(block + 2)
            for number, name in enumerate(names(memory, memory.read_word(table))):
                found.setdefault(name, (table + 2 + 3 * number) & 0xFFFF)
        return found
