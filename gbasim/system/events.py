"""The console's event log: what its rows mean. `trace` writes them, after `Console.start_trace`.

Unless a kind says otherwise, `pc` is the address of the instruction that is running.

The log may leave out the middle passes of a loop that only waits. It then has the branch that ends
the last of them, and at least one whole pass on either side, so that the time reads as waiting.
"""

import numpy as np

#: A row of the log. `size` is an access's bytes, and `sp` and `lr` are r13 and r14.
EVENT = np.dtype(
    [("cycle", np.int64)]
    + [(name, np.uint32) for name in ("pc", "address", "value", "sp", "lr")]
    + [("kind", np.uint16), ("size", np.uint16)],
    align=True,
)
#: More than a frame can hold: no event but a misaligned access comes sooner than every two cycles.
MAX_EVENTS = 1 << 18
#: The most events and cycles in one pass of a loop that counts as waiting.
LOOP_EVENTS, LOOP_CYCLES = 12, 400

(
    BRANCH,  # to `address`, which may be an exception's vector; `value` is a hash of the registers
    HALT,
    WAKE,
    DMA_START,  # `value` is the channel; accesses until DMA_END are the channel's own
    DMA_END,
    READ,  # of anything but RAM and ROM; it has no `value`
    WRITE,  # to anything but RAM
    MISALIGNED_READ,
    MISALIGNED_WRITE,
) = range(9)
