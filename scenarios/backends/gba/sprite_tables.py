"""What `PlainSprites` and its kernel share."""

from gbasim.oam import ENTRIES

# The columns of the table of pictures, which has a row for each of the catalogue's images.
# PIECE is its one piece's number, or 0 until Python has shown it. TILE is -1 unless it is loaded
# for all to share. DATA is where its tiles begin among those of all the pictures.
PIECE, WIDTH, HEIGHT, PIECE_WIDTH, PIECE_HEIGHT, ATTR0, ATTR1, ATTR2, TILE, DATA, BYTES = range(11)
PICTURE_COLUMNS = 11

# How many OAM entries, and how many copies of tiles, a call of the kernel made
ENTRY_COUNT, COPY_COUNT = range(2)
MAX_ENTRIES = ENTRIES + 1  # one too many shows that OAM overflows

FLIP_SHIFT = 12  # from a drawable's mirror to attribute 1
