"""The kernel of `Machine.load_blocks`."""

import numpy as np

from beamcore.jit import entry


@entry
def copy_blocks(memory: np.ndarray, start: int, data: np.ndarray, blocks: np.ndarray) -> bool:
    """False if it came to a block that is outside the data or the memory."""
    for row in range(len(blocks)):
        source, target, size = blocks[row, 0], start + blocks[row, 1], blocks[row, 2]
        if min(source, target, size) < 0 or size > min(len(data) - source, len(memory) - target):
            return False
        to, given = memory[target : target + size], data[source : source + size]
        for byte in range(size):
            to[byte] = given[byte]
    return True
