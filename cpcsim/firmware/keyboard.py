"""The firmware's keyboard: which keys are down, and the buffer of typed characters.

Joysticks are keys 72-77 and 48-53. Function keys type their digit: expansions are not modelled.
"""

from collections import deque

import numpy as np

BUFFER_KEYS = 20
#: A tap shorter than a program's loop would be missed, so an unread tap lasts this many frames.
TAP_FRAMES = 12
ENTER, DELETE, ESCAPE = "\r", "\x7f", "\xfc"
NEVER_READ = 1 << 30
SHIFT_FLAG, CONTROL_FLAG = 32, 128

_MATRIX = """
    up right down f9 f6 f3 small_enter f_dot      left copy f7 f8 f5 f1 f2 f0
    delete [ enter ] f4 shift \\ control          ^ - @ p ; : / .
    0 9 o i l k m ,                               8 7 u y h j n space
    6 5 r t g f b v                               4 3 e w s d c x
    1 2 escape q tab a caps_lock z
    joy_up joy_down joy_left joy_right joy_fire joy_fire2 joy_fire3 backspace
"""
#: Each key's number, as INKEY takes it. "delete" is CLR, and "backspace" is DEL.
KEY_NUMBERS = {name: number for number, name in enumerate(_MATRIX.split())}
_JOYSTICKS = (KEY_NUMBERS["joy_up"], KEY_NUMBERS["6"])

# The characters of keys that type nothing on a modern keyboard.
_CPC_CHARACTERS = {
    "up": "\xf0",
    "down": "\xf1",
    "left": "\xf2",
    "right": "\xf3",
    "joy_up": "\x0b",
    "joy_down": "\n",
    "joy_left": "\b",
    "joy_right": "\t",
    "joy_fire": "X",
    "joy_fire2": "Z",
    "copy": "\xe0",
    "delete": "\x10",
    **{f"f{digit}": str(digit) for digit in range(10)},
}
_FROM_ASCII = str.maketrans({"\b": DELETE, "\x1b": ESCAPE, "\n": ENTER})
_NON_REPEATING = {"enter", "escape", "tab", "copy", "shift", "control", "caps_lock"}


class Keyboard:
    """Keys go down and up by name; the characters that they type come separately."""

    def __init__(self, matrix: np.ndarray) -> None:
        self._matrix = matrix.data  # the machine's, which machine code scans
        self.buffer: deque[str] = deque()
        #: Frames before a held key repeats, and between repeats.
        self.repeat_frames = (30, 2)
        self.frames_since_read = NEVER_READ
        self._unread: dict[int, int] = {}  # key: frames left of its unread tap
        self._repeating: str | None = None
        self._repeated = ""
        self._repeat_in = 0

    def press(self, name: str) -> None:
        """Press a key. A key that the CPC lacks is ignored."""
        if name not in KEY_NUMBERS or self._is_held(KEY_NUMBERS[name]):
            return
        row, bit = divmod(KEY_NUMBERS[name], 8)
        self._matrix[row] |= 1 << bit
        self._unread[KEY_NUMBERS[name]] = TAP_FRAMES
        self._repeating = None if name in _NON_REPEATING else name
        self._repeated, self._repeat_in = _CPC_CHARACTERS.get(name, ""), self.repeat_frames[0]
        self._enqueue(self._repeated)

    def release(self, name: str) -> None:
        if name in KEY_NUMBERS:
            row, bit = divmod(KEY_NUMBERS[name], 8)
            self._matrix[row] &= ~(1 << bit)
        if name == self._repeating:
            self._repeating = None

    def type(self, text: str) -> None:
        """Buffer characters, given as a modern keyboard sends them."""
        text = text.translate(_FROM_ASCII).encode("latin-1", "replace").decode("latin-1")
        self._enqueue(text)
        if self._repeat_in == self.repeat_frames[0]:  # the text came with the latest press
            self._repeated = self._repeated or text[:1]

    def flyback(self) -> None:
        self.frames_since_read += 1
        if self._unread:
            self._unread = {key: left - 1 for key, left in self._unread.items() if left > 1}
        if self._repeating:
            self._repeat_in -= 1
            if self._repeat_in <= 0 and not self.buffer:
                self._enqueue(self._repeated)
                self._repeat_in = self.repeat_frames[1]

    def has_key(self) -> bool:
        self.frames_since_read = 0
        return bool(self.buffer)

    def take(self) -> str:
        """The next typed character, or ""."""
        self.frames_since_read = 0
        return self.buffer.popleft() if self.buffer else ""

    def state(self, key: int) -> int:
        """-1 if a key is up; else 0, plus the flags of Shift and Control."""
        if not self._is_down(key):
            return -1
        shift, control = (self._is_held(KEY_NUMBERS[name]) for name in ("shift", "control"))
        return SHIFT_FLAG * shift + CONTROL_FLAG * control

    def joystick(self, number: int) -> int:
        """Bits for up, down, left, right and two fire buttons."""
        return sum(self._is_down(_JOYSTICKS[number] + bit) << bit for bit in range(6))

    def _is_down(self, key: int) -> bool:
        self.frames_since_read = 0
        return self._unread.pop(key, 0) > 0 or self._is_held(key)

    def _is_held(self, key: int) -> bool:
        return bool(self._matrix[key >> 3] >> (key & 7) & 1)

    def _enqueue(self, text: str) -> None:
        if len(self.buffer) < BUFFER_KEYS:
            self.buffer.extend(text)
