"""A stroke is a rectangle to paint, as a row of numbers."""

# Its source is the byte for its top left, and its times are microseconds from the command's start.
STROKE_FIELDS = 10
SOURCE, STRIDE, LEFT, TOP, WIDTH, LINES, RULE, START, LINE_TIME, BYTE_TIME = range(STROKE_FIELDS)

# A rule, which says how a stroke is mixed with the screen, is a sum of these flags.
MIRRORED, OVERWRITE, BACKGROUND, DEEP, MODE_1 = 1, 2, 4, 8, 16
OLDER = 32  # mix as older libraries do; `versions` says which
RULES = 64
MIXED = OVERWRITE | BACKGROUND
