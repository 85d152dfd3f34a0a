"""The firmware's keyboard: which keys are down, and the buffer of typed characters.

Joysticks are keys 72-77 and 48-53.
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

#: The codes that stand for the strings that KEY sets, and the room for those strings.
TOKENS, EXPANSION_BYTES = range(0x80, 0xA0), 120
_EXPANSIONS = (*"0123456789.", ENTER, 'RUN"\r')
_IGNORED = "\xfd"  # from here up: the two locks, and no character
# What each key gives alone, with Shift and with Control, sixteen keys to a line.
_TABLES = (
    b"\xf0\xf3\xf1\x89\x86\x83\x8b\x8a\xf2\xe0\x87\x88\x85\x81\x82\x80"
    b"\x10[\r]\x84\xff\\\xff^-@p;:/."
    b"09oilkm,87uyhjn "
    b"65rtgfbv43ewsdcx"
    b"12\xfcq\ta\xfdz\x0b\n\b\tXZ\xff\x7f",
    b"\xf4\xf7\xf5\x89\x86\x83\x8b\x8a\xf6\xe0\x87\x88\x85\x81\x82\x80"
    b"\x10{\r}\x84\xff`\xff\xa3=|P+*?>"
    b"_)OILKM<('UYHJN "
    b"&%RTGFBV$#EWSDCX"
    b'!"\xfcQ\tA\xfdZ\x0b\n\b\tXZ\xff\x7f',
    b"\xf8\xfb\xf9\x89\x86\x83\x8c\x8a\xfa\xe0\x87\x88\x85\x81\x82\x80"
    b"\x10\x1b\r\x1d\x84\xff\x1c\xff\x1e\xff\x00\x10\xff\xff\xff\xff"
    b"\x1f\xff\x0f\x09\x0c\x0b\x0d\xff\xff\xff\x15\x19\x08\x0a\x0e\xff"
    b"\xff\xff\x12\x14\x07\x06\x02\x16\xff\xff\x05\x17\x13\x04\x03\x18"
    b"\xff~\xfc\x11\xe1\x01\xfe\x1a\xff\xff\xff\xff\xff\xff\xff\x7f",
)
_NORMAL, _SHIFT, _CONTROL = range(3)
# The keys that type nothing on a modern keyboard. The others' characters follow its own layout.
_CPC_KEYS = {
    number
    for name, number in KEY_NUMBERS.items()
    if name in ("up", "down", "left", "right", "copy", "delete")
    or name.startswith("joy")
    or _TABLES[_NORMAL][number] in TOKENS
}
_FROM_ASCII = str.maketrans({"\b": DELETE, "\x1b": ESCAPE, "\n": ENTER})
_NON_REPEATING = {"enter", "escape", "tab", "shift", "control", "caps_lock", "small_enter"}
_NON_REPEATING |= {"f_dot", "joy_fire", "joy_fire2", "joy_fire3", *(f"f{n}" for n in range(10))}


class Keyboard:
    """Keys go down and up by name; the characters that they type come separately."""

    def __init__(self, matrix: np.ndarray) -> None:
        self._matrix = matrix.data  # the machine's, which machine code scans
        self.buffer: deque[str] = deque()
        #: Frames before a held key repeats, and between repeats.
        self.repeat_frames = (30, 2)
        self.frames_since_read = NEVER_READ
        #: What KM SET LOCKS was given. Characters come typed already, so it changes none.
        self.locks = 0
        self._unread: dict[int, int] = {}  # key: frames left of its unread tap
        self._repeating: str | None = None
        self._repeated = ""
        self._repeat_in = 0
        self._expanding = ""  # what is left of a function key's string
        self._redefined = False  # whether the latest press was of a redefined key
        self.reset()

    def reset(self) -> None:
        """Restore the keys' definitions, and empty the buffer."""
        #: Each key's code when it is pressed alone, with Shift and with Control.
        self.tables = [bytearray(table) for table in _TABLES]
        self.repeats = [name not in _NON_REPEATING for name in KEY_NUMBERS]
        self.reset_expansions()
        self.flush()

    def reset_expansions(self) -> None:
        self.expansions = dict.fromkeys(TOKENS, "") | dict(zip(TOKENS, _EXPANSIONS, strict=False))

    def put_back(self, character: str) -> None:
        """Have `take` give this next."""
        self._expanding = character + self._expanding

    def flush(self) -> None:
        self.buffer.clear()
        self._expanding = ""

    def set_expansion(self, token: int, text: str) -> bool:
        """False if there is no room for it."""
        fits = sum(map(len, (self.expansions | {token: text}).values())) <= EXPANSION_BYTES
        if fits:
            self.expansions[token] = text
        return fits

    def press(self, name: str) -> None:
        """Press a key. A key that the CPC lacks is ignored."""
        if name not in KEY_NUMBERS or self._is_held(KEY_NUMBERS[name]):
            return
        row, bit = divmod(KEY_NUMBERS[name], 8)
        self._matrix[row] |= 1 << bit
        self._unread[KEY_NUMBERS[name]] = TAP_FRAMES
        key, table = KEY_NUMBERS[name], self._table()
        code = self.tables[table][key]
        self._redefined = code != _TABLES[table][key]
        if key not in _CPC_KEYS and not self._redefined:
            code = ord(_IGNORED)  # `type` brings its character
        self._repeating = name if self.repeats[key] else None
        self._repeated = chr(code) if chr(code) < _IGNORED else ""
        self._repeat_in = self.repeat_frames[0]
        self._enqueue(self._repeated)

    def release(self, name: str) -> None:
        if name in KEY_NUMBERS:
            row, bit = divmod(KEY_NUMBERS[name], 8)
            self._matrix[row] &= ~(1 << bit)
        self._redefined = False
        if name == self._repeating:
            self._repeating = None

    def type(self, text: str) -> None:
        """Buffer characters, given as a modern keyboard sends them."""
        text = text.translate(_FROM_ASCII).encode("latin-1", "replace").decode("latin-1")
        if self._redefined:  # the first character is the pressed key's, which is replaced
            self._redefined = False
            self._enqueue(text[1:])
            return
        self._enqueue(text)
        if self._repeat_in == self.repeat_frames[0]:  # the text came with the latest press
            self._repeated = self._repeated or text[:1]

    def flyback(self) -> None:
        self.frames_since_read += 1
        self._redefined = False
        if self._unread:
            self._unread = {key: left - 1 for key, left in self._unread.items() if left > 1}
        if self._repeating:
            self._repeat_in -= 1
            if self._repeat_in <= 0 and not self.buffer:
                self._enqueue(self._repeated)
                self._repeat_in = self.repeat_frames[1]

    def has_key(self) -> bool:
        self.frames_since_read = 0
        return bool(self.buffer or self._expanding)

    def take(self) -> str:
        """The next typed character, or "". A function key gives its string's characters."""
        while not self._expanding:
            key = self.take_key()
            if not key or ord(key) not in TOKENS:
                return key
            self._expanding = self.expansions[ord(key)]
        character, self._expanding = self._expanding[0], self._expanding[1:]
        return character

    def take_key(self) -> str:
        """The next key's code, or "". A function key gives its token."""
        self.frames_since_read = 0
        return self.buffer.popleft() if self.buffer else ""

    def state(self, key: int) -> int:
        """-1 if a key is up; else 0, plus the flags of Shift and Control."""
        return self.modifiers() if self._is_down(key) else -1

    def modifiers(self) -> int:
        shift, control = self._is_held(KEY_NUMBERS["shift"]), self._is_held(KEY_NUMBERS["control"])
        return SHIFT_FLAG * shift + CONTROL_FLAG * control

    def joystick(self, number: int) -> int:
        """Bits for up, down, left, right and two fire buttons."""
        return sum(self._is_down(_JOYSTICKS[number] + bit) << bit for bit in range(6))

    def _table(self) -> int:
        if self._is_held(KEY_NUMBERS["control"]):
            return _CONTROL
        return _SHIFT if self._is_held(KEY_NUMBERS["shift"]) else _NORMAL

    def _is_down(self, key: int) -> bool:
        self.frames_since_read = 0
        return self._unread.pop(key, 0) > 0 or self._is_held(key)

    def _is_held(self, key: int) -> bool:
        return bool(self._matrix[key >> 3] >> (key & 7) & 1)

    def _enqueue(self, text: str) -> None:
        if len(self.buffer) < BUFFER_KEYS:
            self.buffer.extend(text)
