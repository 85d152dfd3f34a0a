"""The chips' state: one record that every kernel takes, and each field's legal range."""

from typing import Any

import numpy as np

from cpcsim.colours import DEFAULT_BORDER, DEFAULT_INKS, FIRMWARE_TO_HARDWARE

State = Any  # one element of an array of STATE, as Numba sees it

MAX_CYCLE = 1 << 60
STANDARD_CRTC = (63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0, 0, 0)

# The monitor counts microseconds from the horizontal sync and lines from the vertical one. It
# ignores a sync that comes before MIN, and flies back by itself at MAX.
MIN_BEAM_X, MAX_BEAM_X = 62, 72
MIN_BEAM_Y, MAX_BEAM_Y = 64, 384

# What a snapshot holds. name: (count, highest value, value at power-on)
SAVED: dict[str, tuple[int, int, Any]] = {
    "cycle": (1, MAX_CYCLE, 0),
    # CRTC
    "crtc": (16, 255, STANDARD_CRTC),
    "selected_register": (1, 31, 0),
    "character": (1, 255, 0),
    "scanline": (1, 31, 0),
    "row": (1, 127, 0),
    "adjust_line": (1, 31, 0),  # from 1 during the vertical adjust, else 0
    "line": (1, MAX_CYCLE, 0),
    "address": (1, 0x3FFF, 0x3000),
    "row_address": (1, 0x3FFF, 0x3000),
    "h_display": (1, 1, 1),
    "v_display": (1, 1, 1),
    "h_sync_left": (1, 15, 0),
    "v_sync_left": (1, 16, 0),
    # Gate Array
    "pens": (17, 31, [FIRMWARE_TO_HARDWARE[ink] for ink in (*DEFAULT_INKS, DEFAULT_BORDER)]),
    "selected_pen": (1, 16, 0),
    "mode": (1, 3, 1),
    "next_mode": (1, 3, 1),
    "mode_delay": (1, 8, 0),
    "interrupt_lines": (1, 51, 18),
    "interrupt_delay": (1, 2, 0),
    "interrupts": (1, MAX_CYCLE, 0),
    # Monitor. Of each pair, [frames & 1] is the picture being drawn and the other the last one.
    "beam_x": (1, MAX_BEAM_X, 18),
    "beam_y": (1, MAX_BEAM_Y - 1, 72),
    "frames": (1, MAX_CYCLE, 0),
    "modes_shown": (2, 15, 0),  # a bit per mode
    "display_x": (2, MAX_BEAM_X, 18),
    "display_y": (2, MAX_BEAM_Y - 1, 72),
}
KEY_ROWS = 10
# What only a processor uses. Snapshots from before there was one lack these.
SAVED_WITH_Z80: dict[str, tuple[int, int, Any]] = {
    "interrupt_request": (1, 2, 0),
    "lower_rom_enabled": (1, 1, 0),
    "upper_rom_enabled": (1, 1, 0),
    "upper_rom_number": (1, 255, 0),
    "ram_configuration": (1, 7, 0),
    "ppi_ports": (3, 255, 0),
    "ppi_control": (1, 255, 0x82),
    "psg": (16, 255, [0x3F if register == 7 else 0 for register in range(16)]),  # all silent
    "psg_selected": (1, 255, 0),
    "keys": (KEY_ROWS, 255, 0),  # a set bit is a key that is down
}
SAVED |= SAVED_WITH_Z80

STATE = np.dtype(
    [(name, np.int64, (count,) if count > 1 else ()) for name, (count, *_) in SAVED.items()]
    + [
        ("queue_head", np.int64),
        ("queue_tail", np.int64),
        ("psg_log", np.int64),  # the address of `audio.log`'s rows
        ("psg_log_rows", np.int64),
        ("psg_log_count", np.int64),
        ("frame_due", np.int64),  # when the picture finishes; not known unless after `cycle`
        ("spare_dots", np.uint64, (16,)),  # where `pixels.draw` colours more than it needs
    ],
    align=True,
)


def power_on() -> np.ndarray:
    """A standard screen that has been running steadily, at the start of a frame."""
    state = np.zeros(1, STATE)
    for name, (_, _, value) in SAVED.items():
        state[name] = value
    return state


def word_index(name: str) -> int:
    """Where a field is when the record is viewed as int64, which Python reads much faster."""
    assert STATE.fields is not None
    return STATE.fields[name][1] // 8
