"""The floating-point calls. Expected values and flags are those of an emulated 6128."""

import pytest

from cpcsim import Machine
from cpcsim.firmware import Firmware, jump_block
from cpcsim.firmware.registers import Registers
from cpcsim.reals import LARGEST, real_from_bytes, real_to_bytes
from cpcsim.work_clock import WorkClock
from tests.basic.running import finish, started

X, Y = 0x5000, 0x5005


def call(entry, x, y=0, a=0, hl=X):
    firmware, r = Firmware(WorkClock(Machine())), Registers(af=a << 8, de=Y, hl=hl)
    firmware.write(X, (x if isinstance(x, bytes) else real_to_bytes(x)) + real_to_bytes(y))
    jump_block.ROUTINES[entry].action(firmware, r)
    return r, firmware.read(X, 10)


@pytest.mark.parametrize(
    ("entry", "given", "result", "carry"),
    [
        (0xBD61, (1, 2.5), 2.5, 1),
        (0xBD67, (bytes([1, 2, 3, 4, 5]), 0, 0x80), -67305985, 1),
        (0xBD79, (2, 0, 254), 0.01999999999679858, 1),
        (0xBD7C, (5, 2), 7, 1),
        (0xBD82, (5, 2), -3, 1),
        (0xBD85, (5, 2), 10, 1),
        (0xBD85, (-1e30, 1e30), -LARGEST, 0),
        (0xBD88, (5, 2), 2.5, 1),
        (0xBD88, (-5, 0), -LARGEST, 0),
        (0xBD9A, (0,), 3.1415926534682512, 1),
        (0xBD9D, (2,), 1.4142135623842478, 1),
        (0xBD9D, (-2,), 2, 0),
        (0xBDA0, (5, 2.5), 55.9016994535923, 1),
        (0xBDA0, (-5, 2.5), 5, 0),
        (0xBDA0, (0, -1), LARGEST, 0),
        (0xBDA3, (5,), 1.6094379127025604, 1),
        (0xBDA3, (0,), 0, 0),
        (0xBDA6, (5,), 0.6989700044505298, 1),
        (0xBDA9, (2,), 7.389056097716093, 1),
        (0xBDA9, (200,), LARGEST, 0),
        (0xBDAC, (1,), 0.8414709845092148, 1),
        (0xBDAF, (1,), 0.5403023059479892, 1),
        (0xBDB2, (1,), 1.5574077237397432, 1),
        (0xBDB5, (2,), 1.1071487180888653, 1),
    ],
)
def test_arithmetic(entry, given, result, carry):
    r, data = call(entry, *given)
    assert (real_from_bytes(data), r.carry, r.hl) == (pytest.approx(result, rel=1e-9), carry, X)


@pytest.mark.parametrize(
    ("entry", "given", "registers", "data"),
    [
        (0xBD64, (0, 0, 0x80, 1234), {"hl": Y}, "0000000000 0000409a8b"),
        (0xBD6A, (-2.5,), {"hl": 3, "a": 0xA0, "carry": 1}, ""),
        (0xBD6A, (70000,), {"hl": X, "carry": 0}, ""),
        (0xBD6D, (-70000.5,), {"bc": 0x8003, "carry": 1}, "7111010091"),
        (0xBD6D, (1e12,), {"carry": 0}, "10a5d468a8"),
        (0xBD70, (-2.7,), {"bc": 0x8001, "carry": 1}, "0200000082"),
        (0xBD73, (-2.2,), {"bc": 0x8001, "carry": 1}, "0300000082"),
        (0xBD88, (-5, 0), {"carry": 0, "zero": 1}, ""),
        (0xBD8E, (5, 2), {"a": 1, "carry": 0, "zero": 0}, ""),
        (0xBD8E, (2, 2), {"a": 0, "carry": 0, "zero": 1}, ""),
        (0xBD91, (5,), {"hl": X}, "000000a083"),
        (0xBD94, (-5,), {"a": 0xFF, "carry": 1, "zero": 0}, ""),
    ],
)
def test_conversions_and_comparisons(entry, given, registers, data):
    r, found = call(entry, *given)
    assert {name: getattr(r, name) for name in registers} == registers
    assert found.startswith(bytes.fromhex(data))


def test_machine_code_works_on_a_variable_in_basics_degrees(tmp_path):
    listing = """10 FOR a=0 TO 3:READ b:POKE &9000+a,b:NEXT
20 DEG:x=30:CALL &9000,@x:PRINT x;
30 DATA &EB,&C3,&AC,&BD"""
    assert finish(started(tmp_path, listing)).text.strip() == "0.5"
