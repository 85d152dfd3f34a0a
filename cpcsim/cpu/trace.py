"""The Z80's trace for debuggers: a row for each instruction, interrupt, OUT and memory write.

Instructions are traced only while there is a profile, so that other runs test for nothing more.
An instruction's row follows the rows of its writes.
"""

import numpy as np

from beamcore.jit import kernel
from beamcore.jit.raw import array_at
from cpcsim.z80_state import Cpu

#: A row is (kind, cycle, target, value, address, SP afterwards). For the first three kinds, the
#: target is a place in `Machine.memory`, the value is the cycle at which it ends, and the address
#: is the last instruction's.
INSTRUCTION, INTERRUPT, HALTED, OUT, WRITE = range(5)
COLUMNS = 6


@kernel
def add(z: Cpu, kind: int, cycle: int, target: int, value: int) -> None:
    if z.trace_count < z.trace_rows:
        rows, row = array_at(z.trace, (z.trace_rows, COLUMNS), np.int64), z.trace_count
        rows[row, 0], rows[row, 1], rows[row, 2] = kind, cycle, target
        rows[row, 3], rows[row, 4], rows[row, 5] = value, z.last_pc, z.sp
        z.trace_count += 1
