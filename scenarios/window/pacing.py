"""Keeping to the console's frame rate by the wall clock, whatever the monitor's rate is."""

MAX_FRAMES_BEHIND = 6  # after a longer stall, play resumes without catching up


class Pacer:
    """Says when frames are due. Times are in seconds, all from one clock."""

    def __init__(self, frame_seconds: float, now: float) -> None:
        self._frame_seconds = frame_seconds
        self.next_at = now

    def due(self, now: float) -> int:
        """How many frames to draw now."""
        if now < self.next_at:
            return 0
        count = int((now - self.next_at) / self._frame_seconds) + 1
        if count > MAX_FRAMES_BEHIND:
            count, self.next_at = 1, now
        self.next_at += count * self._frame_seconds
        return count
