"""The machine's interface: the clock, the bus, the queue and what it refuses."""

import numpy as np
import pytest
from hypothesis import given, strategies

import gbasim
from beamcore import snapshots
from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT
from gbasim.writes import MAX_DELAY, MAX_QUEUED_WRITES


@pytest.fixture
def machine():
    return gbasim.Machine()


@pytest.mark.parametrize(
    ("line", "dot", "flags"),
    [
        (3, 1006, 0),
        (3, 1007, reg.IN_HBLANK),
        (100, 0, 0),
        (100, 1, reg.VCOUNT_MATCH),
        (101, 0, reg.VCOUNT_MATCH),
        (101, 1, 0),
        (159, 1231, reg.IN_HBLANK),
        (160, 0, reg.IN_VBLANK),
        (226, 1231, reg.IN_VBLANK | reg.IN_HBLANK),
        (227, 0, 0),
    ],
)
def test_the_status_flags(machine, line, dot, flags):
    machine.write(reg.DISPSTAT, 100 << 8 | 7)
    machine.step(CYCLES_PER_FRAME + line * CYCLES_PER_LINE + dot)
    assert machine.read(reg.DISPSTAT, 4) == line << 16 | 100 << 8 | flags
    assert machine.line == line


def test_a_long_step_is_counted_exactly(machine):
    machine.step(1300 * CYCLES_PER_FRAME + 5000)
    assert (machine.cycle, machine.line) == (1300 * CYCLES_PER_FRAME + 5000, 4)


def test_the_frame_changes_as_line_160_begins_and_is_a_copy(machine):
    machine.write(reg.PALETTE, 0xFFFF)
    machine.step(HEIGHT * CYCLES_PER_LINE - 1)
    before = machine.frame
    machine.step(1)
    assert (machine.frame == 0x7FFF).all()
    machine.step(CYCLES_PER_FRAME)
    assert (before.shape, before.dtype, before.any()) == ((160, 240), np.uint16, False)


@pytest.mark.parametrize(
    ("mode", "address", "width", "home", "stored"),
    [
        (0, reg.PALETTE + 0x405, 1, reg.PALETTE + 4, 0x7878),
        (0, reg.VRAM + 0x2_0007, 4, reg.VRAM + 4, 0x12345678),
        (0, reg.VRAM + 0x1_8000, 2, reg.OBJ_VRAM, 0x5678),
        (3, reg.VRAM + 0x1_8000, 2, reg.OBJ_VRAM, 0),
        (0, reg.OBJ_VRAM, 1, reg.OBJ_VRAM, 0),
        (3, reg.OBJ_VRAM, 1, reg.OBJ_VRAM, 0x7878),
        (0, reg.OAM, 1, reg.OAM, 0),
        (0, reg.OAM + 0x400, 2, reg.OAM, 0x5678),
        (0, reg.BG2CNT + 1, 1, reg.BG2CNT, 0x7800),
        (0, reg.BG2CNT + 0x400, 2, reg.BG2CNT, 0),
    ],
)
def test_mirrors_and_byte_writes(machine, mode, address, width, home, stored):
    machine.write(reg.DISPCNT, mode)
    machine.write(address, 0x12345678, width)
    assert machine.read(home, 4) == stored


def test_a_write_only_register_is_seen_only_by_peek(machine):
    machine.write(reg.BG0HOFS, -2)
    assert (machine.read(reg.BG0HOFS), machine.peek(reg.BG0HOFS, 2)) == (0, b"\xfe\xff")


@pytest.mark.parametrize("data", [b"\1\2", bytearray(b"\1\2"), [1, 2], np.array([0x201], "<u2")])
def test_load_takes_any_kind_of_bytes(machine, data):
    machine.load(reg.VRAM + reg.VRAM_SIZE - 2, data)
    assert machine.read(reg.VRAM + reg.VRAM_SIZE - 2) == 0x201


@given(strategies.lists(strategies.lists(strategies.integers(0, 12), max_size=6), max_size=5))
def test_writes_land_by_cycle_and_then_in_the_order_given(batches):
    machine, queued = gbasim.Machine(), []
    for delays in batches:
        rows = [(delay, reg.PALETTE, len(queued) + n + 1, 2) for n, delay in enumerate(delays)]
        machine.schedule(np.array(rows, np.int64).reshape(-1, 4))
        queued += [(machine.cycle + delay, value) for delay, _, value, _ in rows]
        machine.step(1)
    for _ in range(14):
        due = [write for write in queued if write[0] <= machine.cycle]
        assert machine.read(reg.PALETTE) == max(due, default=(0, 0))[1]
        machine.step(1)


def test_a_value_for_each_line(machine):
    machine.step(HEIGHT * CYCLES_PER_LINE)
    machine.schedule_lines(reg.PALETTE, np.arange(HEIGHT) + 100)
    machine.step(CYCLES_PER_FRAME)
    assert (machine.frame == np.arange(HEIGHT)[:, None] + 100).all()


def test_a_row_for_each_line_lands_as_h_blank_begins(machine):
    machine.step(HEIGHT * CYCLES_PER_LINE)
    machine.schedule_lines(reg.BG2X, [(1, 2), (-1, 4)], width=4)
    machine.step(CYCLES_PER_FRAME - machine.cycle + HBLANK_START - 1)
    assert np.frombuffer(machine.peek(reg.BG2X, 8), "<i4").tolist() == [1, 2]
    machine.step(1)
    assert np.frombuffer(machine.peek(reg.BG2X, 8), "<i4").tolist() == [-1, 4]


def test_line_tables_keep_their_own_values_and_times(machine):
    values = np.array([(1, 2), (3, 4)])
    for cycles in HEIGHT * CYCLES_PER_LINE, CYCLES_PER_FRAME, CYCLES_PER_FRAME + 100:
        machine.step(cycles)
        values += 10
        machine.schedule_lines(reg.PALETTE, values)
        machine.schedule_lines(reg.PALETTE, -values)
        times, _, queued, _ = machine.pending_writes().T
        assert queued.tolist() == (np.hstack([values, -values]).ravel() & 0xFFFF).tolist()
        assert (times % CYCLES_PER_LINE == HBLANK_START).all()


GOOD = (1, reg.PALETTE, 1, 2)


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("step", [-1], "cannot step -1"),
        ("write", [reg.OAM, 1, 3], "width is 3"),
        ("write", [-2, 1], "off the 32-bit bus"),
        ("write", [reg.OAM, 1 << 32], "more than 32 bits"),
        ("read", [reg.OAM, 8], "width is 8"),
        ("load", [reg.PALETTE + 1, bytes(1024)], "not inside one memory"),
        ("load", [reg.DISPCNT, b"ab"], "Registers are set with write"),
        ("peek", [reg.OAM, 1025], "not inside one memory"),
        ("schedule", [[GOOD[:3]]], "shape"),
        ("schedule", [[GOOD, GOOD[:3]]], "differ in length"),
        ("schedule", [np.ones((1, 4))], "not integers"),
        ("schedule", [np.array([(-1, 0, 0, 2), GOOD])], "row 0.*-1 cycles"),
        ("schedule", [np.array([GOOD, (MAX_DELAY + 1, 0, 0, 2)])], "row 1.*cycles from now"),
        ("schedule", [np.array([GOOD, (1, 1 << 32, 0, 2)])], "row 1.*off the 32-bit bus"),
        ("schedule", [np.array([GOOD, (1, 0, 1 << 32, 2)])], "row 1.*more than 32 bits"),
        *(("schedule", [np.array([GOOD, (1, 0, 0, n)])], f"width is {n}") for n in (0, 3, 5)),
        ("schedule_lines", [reg.BLDY, range(HEIGHT + 1)], "shape"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(machine, method, arguments, cause):
    before = machine.snapshot()
    with pytest.raises(InputError, match=cause):
        getattr(machine, method)(*arguments)
    assert machine.snapshot() == before


@pytest.mark.parametrize("count", [1, 5000])
@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda rows: rows[::-1],
        lambda rows: rows.astype(">i8"),
        lambda rows: np.repeat(rows, 2, axis=0)[::2],
        lambda rows: np.frombuffer(rows.tobytes(), np.int64).reshape(-1, 4),
    ],
)
def test_a_table_is_queued_whatever_its_layout(machine, arrange, count):
    rows, plain = np.array([(n + 1, reg.PALETTE, n, 2) for n in range(count)]), type(machine)()
    plain.restore(machine.snapshot())
    plain.schedule(rows)
    machine.schedule(arrange(rows))
    assert machine.snapshot() == plain.snapshot()
    with pytest.raises(InputError, match="shape"):
        machine.schedule(rows[:, :3])


def test_the_limits_of_the_queue(machine):
    machine.schedule(np.tile(GOOD, (MAX_QUEUED_WRITES - 1, 1)))
    machine.schedule([(MAX_DELAY, reg.PALETTE, 2, 2)])
    with pytest.raises(InputError, match="the limit is 2,097,152"):
        machine.schedule(np.array([GOOD]))
    machine.step(1)
    machine.schedule([(1, reg.PALETTE, 3, 2)])
    machine.step(1)
    assert machine.read(reg.PALETTE) == 3


def test_a_damaged_snapshot_is_refused_and_changes_nothing(machine):
    data = machine.snapshot()
    impossible = snapshots.unpack("GBA", data) | {"entry": np.int64(500)}
    machine.step(9)
    for bad, cause in (data[:-30], "not a whole"), (snapshots.pack("GBA", impossible), '"entry"'):
        with pytest.raises(InputError, match=cause):
            machine.restore(bad)
    assert machine.cycle == 9
