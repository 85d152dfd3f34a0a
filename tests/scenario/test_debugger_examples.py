"""No write of any example escapes a scene's debugger, and tracing changes nothing."""

from operator import itemgetter

import numpy as np
import pytest

from gbasim import registers as reg
from scenarios.debugger.choice import open_debugger
from scenarios.debugger.scene.recording import EARLIER, Load, Recording
from scenarios.debugger.scene.sources import Sources
from scenarios.runtime.loading import find, start

ON_BOTH = "walk", "brawler", "explosions", "island", "dungeon", "platformer", "parallax"
SCENES = [
    *((name, "gba") for name in (*ON_BOTH, "raster", "floor")),
    *((name, "cpc") for name in (*ON_BOTH, "split", "sequences", "salvage")),
]
WITH_PYTHON = "explosions", "raster", "floor", "split", "sequences"
FRAMES = 12
CPC_REGISTERS = ("MODE", "BORDER", *(f"INK {pen}" for pen in range(16)), "CRTC R12", "CRTC R13")

each_scene = pytest.mark.parametrize(("name", "machine"), SCENES)


def shown_memory(debugger):
    """The memory that the beam reads, by its regions."""
    regions = [it for it in debugger.regions() if it.name not in ("RAM", "I/O")]
    return {it: np.frombuffer(debugger.read(it.start, it.size), np.uint8) for it in regions}


def registers(debugger, machine):
    if machine == "cpc":
        return {name: int(debugger.watch(name).split()[0]) for name in CPC_REGISTERS}
    names = reg.NAMED.keys() - {"DISPSTAT", "VCOUNT"}  # the beam changes these
    return {name: int(debugger.watch(name), 0) for name in names}


def last_address(debugger, register):
    """Of a run such as "OAM 0-5" or "SCREEN &C000-&C04F"."""
    memory, _, numbers = register.partition(" ")
    unit = {"PALETTE": 2, "OAM": 8}.get(memory, 1)
    return debugger.address_of(f"{memory} {numbers.split('-')[-1]}") + unit - 1


@each_scene
def test_the_writes_account_for_every_change_and_change_nothing(name, machine):
    run, plain = (start(find(name), machine=machine) for _ in range(2))
    debugger, count = open_debugger(run), 0
    places = [debugger.breakpoint("play")] if name in WITH_PYTHON else []
    for _ in range(FRAMES):
        values, memory = registers(debugger, machine), shown_memory(debugger)
        trace = debugger.trace_frame(places)
        cycles = [write.cycle for write in trace.writes]
        assert [trace.began, *cycles, trace.ended] == sorted([trace.began, *cycles, trace.ended])
        count += len(cycles)

        for write in trace.writes:
            assert write.author
            if write.register in values:
                assert write.before == values[write.register]
                values[write.register] = write.value
        assert values == registers(debugger, machine)

        runs = {it.register for it in trace.writes if it.register not in values}
        runs = [(debugger.address_of(it), it) for it in runs]
        for region, after in shown_memory(debugger).items():
            unexplained = after != memory[region]
            for first, register in runs:
                if first is not None and 0 <= first - region.start < region.size:
                    end = last_address(debugger, register) + 1
                    unexplained[first - region.start : end - region.start] = False
            assert not unexplained.any()

        plain.step()
        assert run.machine.snapshot() == plain.machine.snapshot()
    assert count
    assert run.backend.tracer is None


@each_scene
def test_a_bare_machine_given_the_recorded_writes_draws_the_same_frames(name, machine):
    """This also finds an unseen write that is undone within its frame, such as a line table's."""
    run = start(find(name), machine=machine)
    bare, sources = type(run.machine)(), Sources(run)
    bare.restore(run.machine.snapshot())
    for _ in range(FRAMES):
        queued = run.machine.pending_writes().tolist()
        recording = Recording(run, sources)
        recording.run_frame(python_lines=False)
        events = []
        for change in recording.changes:
            if isinstance(change, Load):
                events.append((change.cycle, change))
            elif change.author != EARLIER or not len(bare.pending_writes()):
                events += [(row[0], row[1:]) for row in change.rows.tolist()]
            else:
                assert queued == bare.pending_writes().tolist()
        for cycle, event in sorted(events, key=itemgetter(0)):
            if isinstance(event, Load):
                bare.step(cycle - bare.cycle)
                bare.load(event.address, event.data)
            else:
                bare.schedule([(cycle - bare.cycle, *event)])
        bare.step(recording.ended - bare.cycle)
        assert np.array_equal(bare.frame, run.machine.frame)
