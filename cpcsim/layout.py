"""Where 8BP keeps its tables in the CPC's memory, and what the bytes there mean."""

INSTALL = 0x6B78  # CALL this to install the commands

# The sprite table.
SPRITE_TABLE, SPRITES, SPRITE_BYTES = 27000, 32, 16
SPRITE_TABLE_END = SPRITE_TABLE + SPRITES * SPRITE_BYTES
# An entry's fields. Y, X, IMAGE and the two links of the print order are words.
STATUS, Y, X, VY, VX, SEQUENCE, FRAME, IMAGE, PREVIOUS, NEXT, ROUTE = (
    0, 1, 3, 5, 6, 7, 8, 9, 11, 13, 15,
)  # fmt: skip
# The bits of STATUS.
PRINTED, HITTABLE, ANIMATED, AUTO_MOVED, MOVED, COLLIDER, OVERWRITES, ROUTED = (
    1, 2, 4, 8, 16, 32, 64, 128,
)  # fmt: skip

# Sequences, macrosequences, routes, the image list, the alphabet and images, found by label.
DATA_AREA, DATA_AREA_END = 33600, 42040
DATA_AREA_BYTES = DATA_AREA_END - DATA_AREA
OLD_DATA_AREA = 33500  # in 8BP versions up to V32

SEQUENCES, SEQUENCE_FRAMES = 31, 8  # numbered from 1; a frame is a word
SEQUENCE_BYTES = 2 * SEQUENCE_FRAMES
# A sequence's word is one of these codes, a sequence's number to chain to, or an image's address.
WRAP, DEATH, HALT, LOWEST_IMAGE = 0, 1, 2, 255
FIRST_MACRO, MACRO_BYTES = 32, 9
FIRST_LISTED_IMAGE = 16  # the number of IMAGE_LIST's first entry

# The layout (8BP's tile map) and the map table share this space.
LAYOUT, LAYOUT_COLUMNS = 42040, 20  # 25 rows
MAP_TABLE, MAP_HEADER_BYTES, MAP_ITEM_BYTES = 42040, 5, 6

STAR_BANK, STARS = 42540, 40  # each a byte of y and a byte of x
HIMEM = STAR_BANK + 2 * STARS - 1  # the firmware's own memory follows
