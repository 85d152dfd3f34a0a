"""What users stored with an earlier release still opens, whole."""

import numpy as np
import pytest

import cpcsim
import gbasim
import scenarios
from cpcsim.cpu import Z80
from tests.paths import DATA

FORMATS = DATA / "formats"


@pytest.mark.parametrize("machine", ["gba", "cpc"])
def test_a_stored_scenario_replays_its_stored_recording_to_its_golden(machine):
    result = scenarios.check(FORMATS / "scenario" / "version-1.toml", machine=machine)
    assert (result["status"], result["tested"]) == ("passed", {"gba": 1, "cpc": 2}[machine])


@pytest.mark.parametrize(("name", "package"), [("gba-1", gbasim), ("cpc-1", cpcsim)])
def test_a_snapshot_stored_in_mid_frame_with_queued_writes_goes_on(name, package):
    machine = package.Machine()
    machine.restore((FORMATS / "snapshots" / f"{name}.snapshot").read_bytes())
    with np.load(FORMATS / "snapshots" / f"{name}.npz") as stored:
        machine.step(int(stored["cycles"]))
        assert np.array_equal(machine.frame, stored["frame"])


def test_a_stored_z80_goes_on_with_its_registers_banks_and_interrupts():
    machine = cpcsim.Machine()
    machine.restore((FORMATS / "snapshots" / "cpc-z80-1.snapshot").read_bytes())
    cpu = Z80(machine)
    with np.load(FORMATS / "snapshots" / "cpc-z80-1.npz") as stored:
        cpu.run(machine.cycle + int(stored["cycles"]))
        assert [getattr(cpu, name) for name in stored["names"]] == stored["registers"].tolist()
        assert np.array_equal(machine.memory[: len(stored["ram"])], stored["ram"])
        assert machine.psg == tuple(stored["psg"])
        assert np.array_equal(machine.frame, stored["frame"])


def test_a_stored_console_goes_on_in_its_rom():
    with np.load(FORMATS / "snapshots" / "gba-console-1.npz") as stored:
        console = gbasim.Console(stored["rom"].tobytes())
        console.restore((FORMATS / "snapshots" / "gba-console-1.snapshot").read_bytes())
        console.step(int(stored["cycles"]))
        assert [console.registers[name] for name in stored["names"]] == stored["registers"].tolist()
        assert np.array_equal(console.frame, stored["frame"])
