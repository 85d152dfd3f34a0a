"""Each limit, just under and just over; and mangled programs and discs."""

import random
import re

import pytest

import scenarios
from beamcore.errors import InputError
from cpcsim.basic import keywords
from cpcsim.basic.program import MAX_LINE_NUMBER
from cpcsim.basic.source import MAX_LINE, MAX_SOURCE_BYTES
from cpcsim.basic.stack import MAX_STACK_BYTES
from cpcsim.basic.statements.calls import MAX_ARGUMENTS
from cpcsim.basic.tokens import MAX_NESTING
from cpcsim.basic.using import MAX_FIELD_DIGITS
from cpcsim.basic.variables import MAX_STRING
from cpcsim.disc.amsdos import MAX_DISC_BYTES
from cpcsim.firmware import text
from tests.basic import discs
from tests.basic.running import finish, printed, started
from tests.cpc.projects import PROJECTS
from tests.paths import DATA


def with_bytes(count):
    """A listing that takes this much of a CPC's memory."""
    lines, rest = divmod(count - 8, 200)
    return f"REM{'-' * 194}\n" * lines + "REM" + "-" * rest


def loops(kind, count):
    return "".join(f"FOR i{n}{kind}=1 TO 1\n" for n in range(count)) + "NEXT\n" * count


def doubling(count):
    """Functions that each call the one before them twice."""
    lines = [f"DEF FNa{n + 1}=FNa{n}+FNa{n}" for n in range(count)]
    return "\n".join(["DEF FNa0=1", *lines, f"a=FNa{count}"])


@pytest.mark.parametrize(
    ("limit", "listing", "words"),
    [
        (MAX_SOURCE_BYTES, lambda n: "10 END".ljust(n - 1), "the limit is"),
        (MAX_LINE_NUMBER, lambda n: f"{n} END", "cannot be a line number"),
        (MAX_LINE, lambda n: "10 " + ":" * (n - 3), "line 10: Line too long"),
        (42_251, with_bytes, "Memory full: the program takes 42,252 bytes"),
        (MAX_NESTING, lambda n: f"a={'(' * n}1{')' * n}", "nested more than"),
        (MAX_NESTING, lambda n: f"a={'b(' * n}1{')' * n}", "nested more than"),
        (MAX_STACK_BYTES // 6, lambda n: f"n=n+1:IF n<={n} THEN GOSUB 10", "Memory full"),
        (MAX_STACK_BYTES // 16, lambda n: loops("%", n), "Memory full"),
        (MAX_STACK_BYTES // 22, lambda n: loops("!", n), "Memory full"),
        (MAX_STRING, lambda n: f'a$="x"+SPACE$({n - 1})', "String too long"),
        (21_111, lambda n: f"DIM a%({n})", "Memory full"),  # all the room below HIMEM
        (MAX_ARGUMENTS, lambda n: "CALL &BD19" + ",0" * n, "more than 32 arguments"),
        (MAX_FIELD_DIGITS, lambda n: f'PRINT USING "{"#" * n}";1', "at most 20 digits"),
        (12, doubling, "functions call each other too often"),
    ],
)
def test_limits(tmp_path, limit, listing, words):
    assert finish(started(tmp_path, listing(limit))).finished
    with pytest.raises(InputError, match=words):
        printed(tmp_path, listing(limit + 1))


def test_the_largest_disc(tmp_path):
    content = discs.image({"A": b"10 PRINT 1"}).ljust(MAX_DISC_BYTES, b"\0")
    (tmp_path / "a.dsk").write_bytes(content)
    assert printed(tmp_path, 'RUN "a"', disc="a.dsk") == " 1 \n"
    (tmp_path / "a.dsk").write_bytes(content + b"\0")
    with pytest.raises(InputError, match="the limit is"):
        printed(tmp_path, 'RUN "a"', disc="a.dsk")


@pytest.mark.parametrize(("count", "first"), [(99, "a"), (100, "b")])
def test_only_the_latest_text_is_kept(tmp_path, monkeypatch, count, first):
    monkeypatch.setattr(text, "MAX_TRANSCRIPT", 100)
    result = printed(tmp_path, f'WINDOW 1,1,1,1:PRINT CHR$(21);:PRINT "a"+STRING$({count},"b");')
    assert result == first + "b" * 99


# Mangling

SAMPLES = [path.read_text() for path in sorted((DATA / "cpc" / "basic").glob("*.bas"))]
NUMBERS = "0 1 -1 2 7 9 15 31 32 255 256 32767 -32768 65535 1e38 -1e38 1e-38 .5 &C000 27000 &6B78"
VALUES = [*NUMBERS.split(), "a", "a%", "b(1)", "@a%", "@a$", "@b(1)", "a$", '""', '"#.#"', '"\x19"']
COMMANDS = """
    SETUPSP:3 LOCATESP:3 PRINTSP:3 PRINTSPALL:3 COLSP:2 COLSPALL:2 COLAY:2 LAYOUT:3 PRINTAT:3
    MOVER:3 MUSIC:3 PEEK:2 POKE:2 STARS:5 RINK:3 MAP2SP:2 UMAP:6 ROUTESP:2 AUTOALL:1
    SETLIMITS:4 3D:3
"""
ENDINGS = "AUTO CALL CAT CHAIN CONT DELETE EDIT LIST LOAD MERGE NEW OPENIN RENUM RUN SAVE WAIT"
WORDS = sorted(keywords.KEYWORDS)
FUNCTIONS = sorted(keywords.FUNCTION_BYTES.values())
PIECES = [*WORDS, *VALUES, *"()+-*/\\^=<>,;:#@|'\"&.?[]$%!ñ\t\n", "FNa", "1" * 400, "1e999"]


def value(random, depth=2):
    kind = random.randrange(6) if depth else 0
    if kind == 4:
        return f"{random.choice(FUNCTIONS)}({arguments(random, 3, depth - 1)})"
    if kind == 5:
        operator = random.choice([*"+-*/\\^=<", " MOD ", " AND "])
        return value(random, depth - 1) + operator + value(random, depth - 1)
    return random.choice(VALUES)


def arguments(random, most, depth=2):
    return ",".join(value(random, depth) for _ in range(random.randint(1, most)))


def invented(random):
    """Statements that are mostly well formed. Errors are trapped, so that each gets its turn."""
    lines = ["5 CALL &6B78:ON ERROR GOTO 9999", "9998 END", "9999 RESUME NEXT"]
    for number in range(10, 400, 10):
        start = random.choice([random.choice(WORDS), "PRINT", "a=", "POKE", "b(1)="])
        if start in ENDINGS.split() and random.random() < 0.9:
            continue
        if random.random() < 0.2:
            name, count = random.choice(COMMANDS.split()).split(":")
            given = random.choices(NUMBERS.split() * 8 + VALUES, k=int(count))
            lines.append(f"{number - 5} |{name},{','.join(given)}")
        lines.append(f"{number} {start} {arguments(random, random.choice([1, 2, 3, 6]))}")
    return "\n".join(lines).encode()


def mangled(random):
    pieces = re.findall(r"[\w$%!]+|.|\n", random.choice(SAMPLES))
    for _ in range(random.randint(1, 12)):
        at = random.randrange(len(pieces))
        pieces[at : at + random.randint(0, 2)] = [random.choice(PIECES), random.choice(["", " "])]
    trap = random.choice(["", "1 ON ERROR GOTO 9999\n9998 END\n9999 RESUME NEXT\n"])
    return (trap + "".join(pieces)).encode()


def damaged(random, content, reach):
    content = bytearray(content)
    for _ in range(random.randint(1, 8)):
        content[random.randrange(reach)] = random.choice([0, 1, 255, random.randrange(256)])
    return bytes(content[: random.choice([None, None, random.randrange(len(content))])])


def tokenised(random):
    return discs.saved(damaged(random, discs.TOKENISED, len(discs.TOKENISED)), discs.BASIC)


def disc(random):
    files = {"A.BIN": discs.saved(bytes(99), address=9000), "B": tokenised(random)}
    content = discs.image(files, extended=random.random() < 0.5)
    return damaged(random, content, random.choice([0x60, 0x160, 0x260, 0x1300]))


def outcome(folder, make, random, frames):
    """True if it ran, and False if it was refused with a message that says where."""
    name = "game.dsk" if make is disc else "game.bas"
    keys = 'disc = "game.dsk"' if make is disc else "data = 'data.asm'"
    (folder / "data.asm").write_text(f'read "{PROJECTS / "mode0" / "make_graficos.asm"}"')
    (folder / "game.bas").write_text('10 MEMORY 8999:LOAD "a":RUN "b"')
    (folder / "game.toml").write_text(f'script = "game.bas"\n[cpc]\n{keys}')
    (folder / name).write_bytes(make(random))
    try:
        run = scenarios.load(folder / "game.toml")
        while run.frame < frames and not run.finished:
            run.type(random.choice(["", "", "1\n", "x,\b\n"]))
            run.step()
    except InputError as error:
        assert "game." in str(error.file)
        return False
    return True


@pytest.mark.parametrize("make", [invented, mangled, tokenised, disc])
def test_anything_ends_in_a_result_or_a_located_error(tmp_path, make):
    outcomes = {outcome(tmp_path, make, random.Random(seed), frames=30) for seed in range(60)}
    assert outcomes == {True, False}
