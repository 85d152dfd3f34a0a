"""The console's event log: what its rows mean. `trace` writes them, after `Console.start_trace`.

Unless a kind says otherwise, `pc` is the address of the instruction that is running.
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
