"""Every I/O register and interrupt, under GBATEK's names."""

from gbasim import registers as reg

SOUND = range(reg.IO + 0x060, reg.IO + 0x0B0)
FIFOS = range(reg.IO + 0x0A0, reg.IO + 0x0A8)

_HALFWORDS = {
    "SOUND1CNT_L": 0x060,
    "SOUND1CNT_H": 0x062,
    "SOUND1CNT_X": 0x064,
    "SOUND2CNT_L": 0x068,
    "SOUND2CNT_H": 0x06C,
    "SOUND3CNT_L": 0x070,
    "SOUND3CNT_H": 0x072,
    "SOUND3CNT_X": 0x074,
    "SOUND4CNT_L": 0x078,
    "SOUND4CNT_H": 0x07C,
    "SOUNDCNT_L": 0x080,
    "SOUNDCNT_H": 0x082,
    "SOUNDCNT_X": 0x084,
    "SOUNDBIAS": 0x088,
    **{f"DMA{n}CNT_L": 0x0B8 + 12 * n for n in range(4)},
    **{f"DMA{n}CNT_H": 0x0BA + 12 * n for n in range(4)},
    **{f"TM{n}CNT_L": 0x100 + 4 * n for n in range(4)},
    **{f"TM{n}CNT_H": 0x102 + 4 * n for n in range(4)},
    **{f"SIOMULTI{n}": 0x120 + 2 * n for n in range(4)},
    "SIOCNT": 0x128,
    "SIODATA8": 0x12A,
    "RCNT": 0x134,
    "JOYCNT": 0x140,
    "JOYSTAT": 0x158,
    "KEYINPUT": 0x130,
    "KEYCNT": 0x132,
    "IE": 0x200,
    "IF": 0x202,
    "WAITCNT": 0x204,
    "IME": 0x208,
}
_WORDS = {
    **{f"WAVE_RAM{n}": 0x090 + 4 * n for n in range(4)},
    "FIFO_A": 0x0A0,
    "FIFO_B": 0x0A4,
    "JOY_RECV": 0x150,
    "JOY_TRANS": 0x154,
    **{f"DMA{n}SAD": 0x0B0 + 12 * n for n in range(4)},
    **{f"DMA{n}DAD": 0x0B4 + 12 * n for n in range(4)},
}
_BYTES = {"POSTFLG": 0x300, "HALTCNT": 0x301}

#: Each register's address and width in bytes.
REGISTERS = reg.NAMED | {
    name: (reg.IO + offset, width)
    for width, offsets in ((1, _BYTES), (2, _HALFWORDS), (4, _WORDS))
    for name, offset in offsets.items()
}
#: The register that each byte belongs to.
REGISTER_AT = {
    address + n: name for name, (address, width) in REGISTERS.items() for n in range(width)
}

#: By their bits in IE and IF.
INTERRUPTS = (
    *("V-blank", "H-blank", "V-count", "Timer 0", "Timer 1", "Timer 2", "Timer 3", "Serial"),
    *("DMA 0", "DMA 1", "DMA 2", "DMA 3", "Keypad", "Game Pak"),
)
