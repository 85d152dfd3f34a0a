"""BASIC's memory: what PEEK and POKE see of it, and what a CPC refuses."""

import json

import pytest

import scenarios
from beamcore.errors import InputError
from beamcore.font import GLYPHS
from cpcsim.assembler import assemble_text
from tests.basic.running import finish, interpreter, printed, started
from tests.paths import DATA

RECORDED = ("line_feed", "string_rules", "strings", "symbol", "symbol_after", "variables")
TEXT_AT = "DEF FNt(d)=PEEK(d+1)+256*PEEK(d+2)\n"


@pytest.mark.parametrize("name", RECORDED)
def test_as_a_6128_ran_it(name):
    path = DATA / "cpc" / "system" / f"system_{name}.bas"
    recorded, run = json.loads(path.with_suffix(".json").read_text()), scenarios.load(path)
    if "error" in recorded:
        number, line = recorded["error"]
        with pytest.raises(InputError, match=rf"line {line}: .*\(error {number}\)"):
            finish(run)
    assert finish(run).text == recorded["text"]


@pytest.mark.parametrize(
    ("listing", "text"),
    [
        ("PRINT PEEK(&172);PEEK(&174)", " 10  191 "),  # the line's number, and PRINT's token
        ("a%=1:p=@a%:a%=258:POKE p+1,2:PRINT a%", " 514 "),
        ("DIM r(2):r(1)=3:POKE @r(1)+4,131:PRINT r(0);r(1)", " 0  6 "),
        (TEXT_AT + 'a$="a"+"b":d=@a$:a$=a$+"c":POKE FNt(d)+2,90:PRINT a$', "abZ"),
        (TEXT_AT + 'a$="a"+"b":p=FNt(@a$):MID$(a$,2)="c":PRINT CHR$(PEEK(p+1))', "c"),
        ('POKE 30000,72:a$="x":POKE @a$+1,48:POKE @a$+2,117:PRINT a$', "H"),
        (TEXT_AT + 'a$="a"+"b":d=@a$:MEMORY 9999:PRINT FNt(d);a$', " 9998 ab"),
        ("MEMORY 1200:FOR i=1 TO 40:a$=SPACE$(i+99):n=PEEK(@a$):NEXT:PRINT n", " 139 "),
        ("FOR i=1 TO 5:DIM t(5000):p=@t(0):ERASE t:NEXT:PRINT i", " 6 "),
        (f'DIM a$(400):FOR i=0 TO 400:a$(i)="{"x" * 200}":NEXT:PRINT i', " 401 "),
        ("SYMBOL AFTER 256:MEMORY 30000:SYMBOL AFTER 200:PRINT HIMEM", " 29552 "),
        ("MEMORY 30000:MEMORY 42619:SYMBOL AFTER 32:PRINT HIMEM", " 40955 "),
        ("CALL &BB4E:SYMBOL AFTER 200:PRINT HIMEM", " 42171 "),
        ('f=FRE(0):DIM ab%(9,2):PRINT f-FRE("")', " 72 "),
    ],
)
def test_memory(tmp_path, listing, text):
    assert printed(tmp_path, listing) == text + "\n"


@pytest.mark.parametrize(
    ("listing", "number"),
    [
        ("MEMORY 42620", 7),
        ("DIM a(2000):MEMORY 9000", 7),
        ("MEMORY 30000:SYMBOL AFTER 256", 5),
        ("CALL &BB4E:SYMBOL 250,1", 5),
        ("MEMORY 700:a$=SPACE$(200):b$=a$", 14),
        ('KEY 0,STRING$(120,"x")', 5),
        ('KEY 32,"x"', 5),
        ("KEY DEF 80,1", 5),
        ("len%=1", 2),
    ],
)
def test_refusals(tmp_path, listing, number):
    with pytest.raises(InputError, match=rf"\(error {number}\)"):
        printed(tmp_path, listing)


def test_machine_code_can_swap_strings_and_keep_an_address(tmp_path):
    run = finish(started(tmp_path, 'DIM a$(1):a$(0)="one":a$(1)="three":p=@a$(0):q=@c%:c%=7'))
    variables, ram = interpreter(run).variables, run.machine.ram
    strings, number = int(run.vars["p"]), int(run.vars["q"])
    variables.to_ram()
    assert ram[number] == 7
    ram[strings : strings + 6] = [*ram[strings + 3 : strings + 6], *ram[strings : strings + 3]]
    ram[number + 1] = 1
    variables.from_ram()
    assert [run.vars[name] for name in ("a$(0)", "a$(1)", "c")] == ["three", "one", 263]


def test_an_event_counts_in_a_variable(tmp_path):
    source = "org #9000\nld (count+1),de\nld hl,#9F00\nld bc,#80FF\nld de,count\njp #BCD7\n"
    source += "count: ld hl,0\ninc (hl)\nret"  # at each flyback, with the ROMs off
    [(_, code)] = assemble_text(source).segments
    listing = f"MEMORY &8FFF:FOR i=0 TO {len(code) - 1}:READ b:POKE &9000+i,b:NEXT\n"
    listing += "CALL &9000,@n%:n%=100:t=TIME:WHILE n%<120:WEND:PRINT ROUND((TIME-t)/30)\n"
    assert printed(tmp_path, listing + f"DATA {','.join(map(str, code))}") == " 4 \n"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b'10 PRINT "a\n\nb":PRINT "c\n20 PRINT "d"\n', "a\n\nb\nc\nd\n"),
        (b'10 PRINT "a\n1 b"\r\n20 PRINT 1\n30 PRINT 2\r\n', "a\n1 b\n 1 \n 2 \n"),
        (b'10 PRINT "a\n\' "b"\n20 REM "\nPRINT "c"\n', "a\n"),
    ],
)
def test_a_line_feed_in_a_string(tmp_path, content, text):
    (tmp_path / "a.bas").write_bytes(content)
    assert finish(scenarios.load(tmp_path / "a.bas")).text == text


@pytest.mark.parametrize(
    ("setting", "keys", "text"),
    [
        ("KEY DEF 47,1,65", ["space"], "A"),
        ("KEY DEF 47,1,65,66", ["shift", "space", "x"], "Bx"),
        ("KEY DEF 47,1,255", ["space", "x"], "x"),
        ('KEY 1,"go"', ["f1", "f2"], "go2"),
        ('KEY 159,"up":KEY DEF 0,0,159', ["up"], "up"),
        ("KEY DEF 47,1,65:CALL &BB00", ["space"], " "),
    ],
)
def test_key_definitions(tmp_path, setting, keys, text):
    run = started(tmp_path, f"{setting}\nPRINT INKEY$;:GOTO 20")
    run.step(2)
    for key in keys:
        run.press(key)
    run.step(10)
    assert run.text == text


@pytest.mark.parametrize("repeats", [0, 1])
def test_key_def_chooses_whether_a_key_repeats(tmp_path, repeats):
    run = started(tmp_path, f"KEY DEF 63,{repeats}\nPRINT INKEY$;:GOTO 20")
    run.step(2)
    run.press("x")
    run.step(40)
    assert run.text.startswith("x")
    assert (len(run.text) > 1) == repeats


def test_copychr_can_tell_the_control_characters_from_all_others():
    drawings = [glyph.tobytes() for glyph in GLYPHS]
    assert all(drawings.count(drawings[code]) == 1 for code in (*range(32), 127))
