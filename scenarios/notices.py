"""Notices: messages for the user that do not stop the run."""

import contextlib
import logging
from collections.abc import Hashable, Iterator

from beamcore.errors import printable

MAX_NOTICES = 50

log = logging.getLogger("beamstep")


@contextlib.contextmanager
def unlogged() -> Iterator[None]:
    """Keep the block's notices out of the log."""

    def is_no_notice(record: logging.LogRecord) -> bool:
        return record.module == "cache"  # a long compile must not pass in silence

    log.addFilter(is_no_notice)
    try:
        yield
    finally:
        log.removeFilter(is_no_notice)


class Notices(list[str]):
    """One notice on each topic, in order. They also go to the `beamstep` logger."""

    def __init__(self) -> None:
        super().__init__()
        self._topics: dict[Hashable, None] = {}
        self._held: list[str] | None = None

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep the block's notices back until it ends, and drop them if it fails."""
        held: list[str] = []
        self._held = held
        try:
            yield
        finally:
            self._held = None
        for text in held:
            log.warning(text)

    def add(self, text: str, topic: Hashable = None) -> None:
        if len(self) > MAX_NOTICES or (topic or text) in self._topics:
            return
        self._topics[topic or text] = None
        self.append(printable(text) if len(self) < MAX_NOTICES else "Further notices are left out.")
        if self._held is None:
            log.warning(self[-1])
        else:
            self._held.append(self[-1])

    def apart_from(self, kind: type) -> list[str]:
        """The notices whose topic is not of this type."""
        topics = zip(self, self._topics, strict=True)
        return [text for text, topic in topics if type(topic) is not kind]
