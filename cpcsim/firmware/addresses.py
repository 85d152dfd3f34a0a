"""Where the firmware keeps its variables, as on a 6128, and where our ROM has its own entries.

Our Z80 source is assembled with these names.
"""

KEY_MAP = 0xB635  # ten bytes, with a bit set for each key that is down

SCREEN_MODE, SCREEN_OFFSET, SCREEN_BASE = 0xB7C3, 0xB7C4, 0xB7C6
FLASH_PERIODS = 0xB7D2
FIRST_INKS, SECOND_INKS = 0xB7D4, 0xB7E5  # hardware colours: the border's, then each pen's
FLASH_PHASE, INKS_CHANGED, FLASH_COUNT = 0xB7F6, 0xB7F7, 0xB7F8

ASYNC_QUEUE, KERNEL_BUSY = 0xB82D, 0xB831
TIME = 0xB8B4  # four bytes, counting at 300 Hz
FLYBACK_LIST, FAST_TICKER_LIST, TICKER_LIST, TICKER_DIVIDER = 0xB8B9, 0xB8BB, 0xB8BD, 0xB8BF
SYNC_QUEUE, SYNC_PRIORITY = 0xB8C0, 0xB8C2
COMMAND_LIST, RAM_SELECTION, ROM_SELECTION = 0xB8D3, 0xB8D5, 0xB8D6

# In the lower ROM. Python serves these five, as it does most of the jump block.
OWN_ENTRIES = range(0x80, 0x85)
RESET, INITIALISE, LOAD_FAILED, QUEUE_SYNCHRONOUS, MAKE_ABSOLUTE = OWN_ENTRIES
ROM_ENTRIES = 0x0100  # the entry of the jump block at &BB00 + n leads here + n
ROM_CODE = 0x0400
FONT = 0x3800

USER_RESTART, INTERRUPT_JUMP = 0x30, 0x38
START_PROGRAM = 0xBD16
