"""A scene's writes to the GBA: which register, who made it, and what copying it would cost."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from gbasim import registers as reg
from gbasim.debug.io_names import REGISTER_AT
from scenarios.backends.gba.budget import COPY_CYCLES_PER_BYTE
from scenarios.backends.gba.scene import GbaScene
from scenarios.debugger import gba_names
from scenarios.debugger.base import Author, Cost, Region, Span, Write
from scenarios.debugger.scene.gba_authors import SceneAuthors
from scenarios.debugger.scene.hardware import SHOWN_BYTES, Decoded, Hardware, hex_bytes
from scenarios.debugger.scene.recording import Load, Recording
from scenarios.debugger.scene.sources import Sources

WORD_BYTES = 4


class GbaHardware(Hardware):
    regions = (
        Region("I/O", reg.IO, reg.IO_SIZE),
        Region("PALETTE", reg.PALETTE, reg.PALETTE_SIZE),
        Region("VRAM", reg.VRAM, reg.VRAM_SIZE),
        Region("OAM", reg.OAM, reg.OAM_SIZE),
    )
    names = (*reg.NAMED, "BACKDROP", "PALETTE", "VRAM", "OAM")

    def __init__(self, scene: GbaScene, sources: Sources) -> None:
        self._scene, self._sources, self._machine = scene, sources, scene.backend.machine

    def trace(self, recording: Recording, python_lines: bool) -> Decoded:
        memories = {it.start: bytearray(self.read(it.start, it.size)) for it in self.regions}
        recording.run_frame(python_lines)
        authors = SceneAuthors(self._scene, self._sources)
        writes: list[Write] = []
        copied: Counter[Author] = Counter()
        at_start = 0
        for store in sorted(_stores(recording), key=attrgetter("cycle")):
            author = store.author or authors.of(store.address)
            writes += _apply(memories, store, author)
            cost = len(store.data) * COPY_CYCLES_PER_BYTE
            copied[author] += cost
            at_start += cost if store.cycle == recording.began else 0
        profile = [Cost(it.name, cycles, it.place) for it, cycles in copied.most_common()]
        end = min(recording.began + at_start, recording.ended)
        spans = [Span(recording.began, end, "V-blank's copies, as DMA would take", "dma")]
        return Decoded(writes, spans if at_start else [], profile)

    def target(self, text: str) -> str | None:
        if (address := gba_names.parse_address(text)) is not None:
            return f"{address:#010x}"
        hardware = gba_names.parse_hardware(text)
        return hardware[0] if hardware else None

    def times_written(self, target: str, recording: Recording, writes: list[Write]) -> list[int]:
        wanted = _addresses(target)
        return [
            cycle
            for _, cycle, address, data in _stores(recording)
            if address < wanted.stop and wanted.start < address + len(data)
        ]

    def address(self, target: str) -> int | None:
        return _addresses(target).start

    def read(self, address: int, size: int) -> bytes:
        return self._machine.peek(address, size)

    def value(self, target: str) -> str:
        wanted = _addresses(target)
        data = self.read(wanted.start, min(len(wanted), SHOWN_BYTES))
        if len(data) <= WORD_BYTES:
            return f"0x{int.from_bytes(data, 'little'):0{2 * len(data)}X}"
        return hex_bytes(data, len(wanted))


def _addresses(target: str) -> range:
    """A bare address stands for its halfword, or for its byte if it is odd."""
    if hardware := gba_names.parse_hardware(target):
        return hardware[1]
    address = int(target, 16)
    return range(address, (address | 1) + 1)


def _stores(recording: Recording) -> Iterator[Load]:
    """Each write as its bytes, aligned as the bus would."""
    for change in recording.changes:
        if isinstance(change, Load):
            yield change
            continue
        for cycle, address, value, width in change.rows.tolist():
            data = (value & (1 << 8 * width) - 1).to_bytes(width, "little")
            yield Load(change.author, cycle, address & -width, data)


def _apply(memories: dict[int, bytearray], store: Load, author: Author) -> list[Write]:
    """Change a copy of the memories, and describe that. A word may cover two registers."""
    _, cycle, address, data = store
    base, offset = address & ~0xFF_FFFF, address & 0xFF_FFFF
    memory = memories.get(base, bytearray())
    if offset + len(data) > len(memory):
        name = REGISTER_AT.get(address, f"{address:#010x}")  # a scene has nothing there
        return [Write(cycle, name, _number(data), None, "system", *author)]
    part = slice(offset, offset + len(data))
    if base != reg.IO:
        name = gba_names.video_name(address, address + len(data) - 1)
        is_run = len(data) > WORD_BYTES  # it shows its first halfword
        value, before = (
            (_number(data[:2]), None) if is_run else (_number(data), _number(memory[part]))
        )
        memory[part] = data
        return [
            Write(
                cycle, name, value, before, "palette" if base == reg.PALETTE else "memory", *author
            )
        ]
    old, writes = bytes(memory), []
    memory[part] = data
    for name in filter(None, dict.fromkeys(REGISTER_AT.get(address + n) for n in range(len(data)))):
        start, width = reg.NAMED[name]
        part = slice(start - base, start - base + width)
        value, before = _number(memory[part]), _number(old[part])
        writes.append(Write(cycle, name, value, before, "video", *author))
    return writes


def _number(data: bytes | bytearray) -> int:
    return int.from_bytes(data, "little")
