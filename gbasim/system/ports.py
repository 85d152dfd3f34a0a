"""The registers that are not the picture unit's, as indexes into `c.io`, under GBATEK's names."""

SOUND1CNT_L, SOUND3CNT_L, SOUNDCNT_L, SOUNDCNT_H, SOUNDCNT_X, SOUNDBIAS = (
    offset // 2 for offset in (0x060, 0x070, 0x080, 0x082, 0x084, 0x088)
)
WAVE_RAM, FIFO_A, FIFO_B, SOUND_END = (offset // 2 for offset in (0x090, 0x0A0, 0x0A4, 0x0A8))

DMA0SAD, DMA0DAD, DMA0CNT_L, DMA0CNT_H = (offset // 2 for offset in (0x0B0, 0x0B4, 0x0B8, 0x0BA))
DMA_STRIDE = 6
DMA_END = DMA0SAD + 4 * DMA_STRIDE

TM0CNT_L, TM0CNT_H = 0x100 // 2, 0x102 // 2
TIMER_STRIDE = 2
TIMERS_END = TM0CNT_L + 4 * TIMER_STRIDE

SIODATA32, SIOCNT, SIODATA8, RCNT = (offset // 2 for offset in (0x120, 0x128, 0x12A, 0x134))
KEYINPUT, KEYCNT = 0x130 // 2, 0x132 // 2
IE, IF, WAITCNT, IME = (offset // 2 for offset in (0x200, 0x202, 0x204, 0x208))
POSTFLG = 0x300 // 2  # its high byte is HALTCNT

#: Those whose value is worked out when they are read
LIVE = (SOUNDCNT_X, *range(WAVE_RAM, FIFO_A), *range(TM0CNT_L, TIMERS_END, TIMER_STRIDE))
