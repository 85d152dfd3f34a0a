"""What a machine tells a debugger."""

from typing import Protocol

import numpy as np


class WriteObserver(Protocol):
    """Told of the host's writes to a machine, once it has accepted them."""

    def queued(self, rows: np.ndarray) -> None:
        """Rows as `schedule` takes them, which are only valid during the call."""

    def sent(self, rows: np.ndarray) -> None:
        """Like `queued`, for writes to ports that took effect at once."""

    def loaded(self, address: int, data: bytes) -> None: ...
