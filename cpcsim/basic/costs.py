"""How long a CPC 6128 takes over each part of a statement, in microseconds without interrupts.

The costs are fitted to single statements timed on an emulated 6128. The rarest keywords' costs
are estimates. Drawing is timed by the firmware, and 8BP's commands by the library.
"""

from collections.abc import Iterable

from cpcsim.basic.tokens import Token

STATEMENT, LINE = 92, 38
EXPRESSION = 100
LITERAL = 100
STRING_LITERAL = 250
VARIABLE = 235
NAME_CHARACTER = 10
ELEMENT, SUBSCRIPT = 20, 345
BRACKETS = 130
ASSIGNMENT = 148
STRING_ASSIGNMENT = 270
TO_REAL, TO_INTEGER = 240, 480

# An operator's cost with two integers, and with two reals.
SUM = (330, 640)
PRODUCT = (450, 900)
QUOTIENT = 1600
REMAINDER = 515
POWER = (2000, 23_700)  # by the exponent's type
COMPARISON = (350, 525)
LOGIC = 360
SIGN = 240
JOIN, JOIN_CHARACTER = 500, 7
CHOICE = 220  # each further argument of MAX or MIN

IF, ON = 40, 270
GOTO = 50
GOSUB, RETURN = 160, 75
FOR = 1150
NEXT = (343, 800)
NEXT_NAME = 30
WHILE, WHILE_ENTRY = 150, 360
READ = {"%": 1250, "!": 2000, "$": 1000}  # by the variable's type
NEW_ELEMENT = 20
PARAMETER = 1150
#: RUN and CLEAR also pass over the whole program this many times.
CLEAR, CLEAR_PASSES = 10_000, 3
#: Finding a variable or a line, which a statement does only the first time that it runs.
FIND_VARIABLE, FIND_LINE = 600, 300
TRAPPED_ERROR = 900
EVENT = 500

#: Passing over a token, and over a character of a name, string or comment.
SCAN_TOKEN, SCAN_CHARACTER = 56, 10

PRINT, PRINT_ITEM, PRINT_CHARACTER = 540, 750, 150
INTEGER_TEXT, INTEGER_DIGIT, REAL_TEXT = 300, 140, 5200

CALL, CALL_ARGUMENT = 240, 60
#: An RSX is looked up by name, at a cost for each character of the names that come before it.
RSX, RSX_NAME_CHARACTER, RSX_OWN_CHARACTER = 600, 12, 30

_COMMAND_NAMES = (
    "|PRINTSPALL|COLSPALL|AUTOALL|MOVERALL|MAP2SP|STARS|COLAY|SETUPSP|LOCATESP|PEEK|POKE|ANIMA|COLSP"
    "|RINK|MOVER|PRINTSP|PRINTAT|AUTO|ROUTESP|UMAP|ROUTEALL|LAYOUT|MUSIC|SETLIMITS|3D|"
)
#: For each of SOUND's arguments, and between its tries at a full queue.
SOUND_ARGUMENT, SOUND_RETRY = 60, 1600
OPEN_FILE = 100_000  # a real drive takes seconds

#: A keyword's own cost, beyond that of its arguments.
DEFAULT = 300
KEYWORDS = {
    "PEEK": 225,
    "POKE": 110,
    "INKEY": 355,
    "INK": 440,
    "@": 950,
    "LOCATE": 660,
    "PEN": 770,
    "PAPER": 770,
    "WINDOW": 1650,
    "SYMBOL": 1100,
    "TEST": 980,
    "TESTR": 980,
    "SOUND": 350,
    "ENV": 670,
    "ENT": 670,
    "RND": 1450,
    "SQR": 24_000,
    "EXP": 13_000,
    "LOG": 11_200,
    "LOG10": 12_000,
    "SIN": 13_000,
    "COS": 12_500,
    "TAN": 26_000,
    "ATN": 20_000,
    "ROUND": 2000,
    "CINT": 130,
    "INT": 380,
    "FIX": 380,
    "TIME": 620,
    "VAL": 700,
    "INSTR": 480,
    "HEX$": 700,
    "BIN$": 700,
    "UPPER$": 700,
    "LOWER$": 700,
    "DEC$": 6000,
    "CHR$": 500,
    "LEFT$": 600,
    "RIGHT$": 600,
    "MID$": 800,
    "STRING$": 700,
    "SPACE$": 600,
}


def keyword(word: str) -> float:
    return KEYWORDS.get(word, DEFAULT)


def rsx_lookup(name: str) -> float:
    before = _COMMAND_NAMES.partition(f"|{name}|")[0].replace("|", "")
    return RSX + RSX_NAME_CHARACTER * len(before) + RSX_OWN_CHARACTER * len(name)


def scan(tokens: Iterable[Token]) -> float:
    """Passing over a statement and its colon, in search of ELSE, NEXT or WEND."""
    return SCAN_TOKEN + sum(
        SCAN_TOKEN + SCAN_CHARACTER * len(token.value if token.kind != "number" else "")
        if token.value
        else SCAN_TOKEN
        for token in tokens
    )
