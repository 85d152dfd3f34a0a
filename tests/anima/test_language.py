import pytest

import scenarios
from cpcsim.basic.tokens import MAX_NESTING
from scenarios.scripts.anima import background
from scenarios.scripts.anima.parser import MAX_LINE
from scenarios.scripts.anima.sprites import MAX_SPRITES
from scenarios.scripts.anima.state import MAX_BUFFERED_KEYS, MAX_GOSUBS, MAX_INDEX, MAX_INTEGER

VALUES = {
    "1+2*3-4": 3, "(1+2)*3": 9, "7/2": 3, "-7/2": -3, "7/-2": -3, "100/10/5": 2, "10-3-2": 5,
    "2* - 3": -6, "- - 4": 4, "ABS(3-9)": 6, "1<2": -1, "2<=1": 0, "1< >2": -1, "2=>2": -1,
    "1=1 OR 1=2 AND 0": -1, "NOT 1=2": -1, "NOT 5": 0, "not 0 and 6": 6, "13 AND 7": 5,
    'CHR$(65)="A"': -1, '"a"+chr$(66)': "aB", "007": 7, "NEVERSET": 0, "E5(0)": 0, "RND(0)": 0,
    "KEY": 0, "N(K(1))": 0, "X(100)": 0, "+".join("1" * 2000): 2000,
}  # fmt: skip


def test_expressions(play):
    run = play("\n".join(f"PRINT {text}" for text in VALUES))
    assert dict(zip(VALUES, run.text.split(), strict=True)) == {
        k: str(v) for k, v in VALUES.items()
    }


PROGRAMS = {
    "IF 0 THEN PRINT 1: PRINT 2\nPRINT 3": "3",
    "IF 1 THEN PRINT 1: PRINT 2 ELSE PRINT 3: PRINT 4": "1 2",
    "IF 0 THEN PRINT 1 ELSEIF 1 THEN PRINT 2 ELSE PRINT 3": "2",
    "IF 0 THEN IF 1 THEN PRINT 1 ELSE PRINT 2 ELSE PRINT 3": "3",
    "IF 0 THEN PRINT 1: ENDIF\nPRINT 2": "2",
    "IF 0 THEN ' no\nPRINT 1\nELSEIF 0 THEN\nPRINT 2\nELSE\nPRINT 3\nEnd If\nPRINT 4": "3 4",
    "IF 1 THEN\nIF 0 THEN PRINT 1\nELSE\nPRINT 2\nENDIF\nPRINT 3": "3",
    "IF 1 THEN FOR I=1TO 2:PRINT I:NEXT": "1 2",
    "for i=9 to 1 step -4:print i:next I:print i": "9 5 1 -3",
    "FOR I=2 TO 1: PRINT I: NEXT: PRINT 7": "7",
    "N=2: FOR I=1 TO N: FOR J=1 TO 2: N=9: PRINT I;J: NEXT J,I": "11 12 21 22",
    "DO: A=A+1: LOOP WHILE A<3: DO: A=A*2: LOOP UNTIL A>9: PRINT A": "12",
    "DO WHILE 0: PRINT 1: LOOP: PRINT 2": "2",
    "FOR I=1 TO 3: GOSUB f: NEXT: END\nf: DO: FOR J=1 TO 9: PRINT I: RETURN: NEXT: LOOP": "1 2 3",
    "DO\nA=A+1: IF A=3 THEN GOTO Señal\nLOOP\nSEÑAL : PRINT A": "3",
    "X=1: X(1)=2: E1=3: E1(0)=4: K=5: GOTO x\nx: PRINT X;X(1);E1;E1(0);K": "12345",
    "total=1: endgame=2: format=3: iffy=4: keys=5: PRINT total;endgame;format;iffy;keys": "12345",
    'PAUSE:PAUSE 2:PRINT"a:b\'c"\' "a comment': "a:b'c",
    'PRINT "A"1"B";: PRINT "C",2: PRINT': "A1BC 2",
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_statements(play, program):
    assert play(program).text.split() == PROGRAMS[program].split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", " \t\n\n"])
def test_files_as_people_save_them(play, encoding, newline):
    lines = ["' ¿Qué… “tal”? €", 'PRINT "año" \' ½', "PRINT 2", ""]
    assert play(newline.join(lines).encode(encoding)).text == "año\n2\n"


def test_rnd_is_inclusive_and_seeded(play):
    program = "FOR I=1 TO 200: PRINT RND(3);: NEXT"
    first, again, other = (play(program, seed=seed).text for seed in (1, 1, 2))
    assert set(first) == set("0123")
    assert first == again != other


MISTAKES = {
    "PRNT 1": "Did you mean PRINT?",
    "A=(1": 'expected ")"',
    "A=": "expected a value",
    "IF A PRINT 1": "expected THEN",
    "IF A THEN home": '"home" is not a statement',
    'PRINT "A': "text is left open",
    "A=1.5": "only whole numbers",
    "A=1#": "'#' in column 4",
    'A="B"': "needs a number",
    'PRINT "A"+1': "cannot take this text",
    "A$=1": "would hold text",
    "A=Z(1)": 'no array or function "Z"',
    "K(1)=0": "can only be read",
    "GOTO nowhere": 'no label "nowhere"',
    "a: a:": 'already a label "a"',
    "IF 1 THEN": "IF has no ENDIF",
    "DO": "DO has no LOOP",
    "NEXT": "NEXT has no FOR",
    "ELSE": "ELSE has no IF",
    "IF 1 THEN DO": "no LOOP on its line",
    "DO: FOR I=1 TO 2: LOOP": "inside the FOR of line 3",
    "FOR I=1 TO 2: NEXT J": "counts I, not J",
    "RETURN": "RETURN without GOSUB",
    "PAUSE 2: A=1/0": "division by zero",
    "A=2: DO: A=A*A: LOOP": "overflow",
    f"A={'9' * 5000}": "overflow",
    "E1(-1)=0": "no E1(-1)",
    "X(0)=1": "no sprite 0",
    "PRINT CHR$(256)": "no character 256",
    "PUT 4,1 AT 0,0": "no sheet 4",
    "PUT 1,3 AT 0,0": 'no image 3 in sheet "hero"',
    "N(2)=3\nPAUSE": 'no image 3 in sheet "ghost"',
    "N(2)=-1\nDO: LOOP": "no image -1",
}


@pytest.mark.parametrize("program", MISTAKES, ids=lambda program: program[:30])
def test_mistakes(load, program):
    run = load(f'PRINT "BEFORE"\n\n{program}\n')
    with pytest.raises(scenarios.InputError, match=r"game\.ani, line 3: ") as caught:
        run.step(10)
    assert MISTAKES[program] in str(caught.value)
    assert (run.text, run.finished) == ("BEFORE\n", True)


LIMITS = {
    "integer": (MAX_INTEGER, lambda n: f"A={n - 1}+1"),
    "index": (MAX_INDEX, lambda n: f"E3({n})=1: A=E3({n})"),
    "sprite": (MAX_SPRITES, lambda n: f"N({n})=9: A=K({n})"),
    "gosub": (MAX_GOSUBS, lambda n: f"f: IF D<{n} THEN D=D+1: GOSUB f"),
    "line": (MAX_LINE, lambda n: "'" * n),
    "nesting": (
        MAX_NESTING,
        lambda n: "A=" + "0 OR 0 OR 1 AND 1 AND 1=1=1+1+1*1*(" * n + "1" + ")" * n,
    ),
    "signs": (MAX_NESTING, lambda n: f"A={'-' * n}1"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limits(play, name):
    limit, program = LIMITS[name]
    assert play(program(limit)).finished
    with pytest.raises(scenarios.InputError, match="line 1"):
        play(program(limit + 1))


def test_blocks_nest_to_any_depth(play):
    assert play("IF 1 THEN\n" * 3000 + "PRINT 1\n" + "ENDIF\n" * 3000).text == "1\n"


@pytest.mark.parametrize("extra", [0, 1])
def test_only_the_newest_keys_and_text_are_kept(load, monkeypatch, extra):
    monkeypatch.setattr(background, "MAX_TEXT", 5)
    run = load(f"PRINT {'0' * extra + '1'!r};KEY;KEY;".replace("'", '"'))
    run.type("A" * extra + "B" + "C" * (MAX_BUFFERED_KEYS - 1))
    run.step()
    assert run.text == "16667"


@pytest.mark.parametrize("body", ["", "A=KEY", "PRINT 1", "PUT 1,1 AT 3,3", "PAUSE 0", "A=K(1)"])
def test_an_endless_loop_lets_frames_pass(load, body):
    run = load(f"DO: {body}: LOOP")
    run.step(3)
    assert (run.frame, run.finished) == (3, False)


def test_a_bare_program_from_the_command_line(beamstep, tmp_path):
    (tmp_path / "mi juego.ANI").write_text('PRINT "HOLA"')
    assert beamstep("run", "mi juego.ANI", "--headless")[0] == 0
    (tmp_path / "bad.ani").write_text("A=1\nPUT 1,1 AT 0,0")
    status, said = beamstep("run", "bad.ani", "--headless")
    assert status == 2
    assert "bad.ani, line 2: there is no sheet 1" in said


def test_an_empty_program_ends_with_a_notice(play):
    assert play(" \n").notices == ["game.ani is empty."]


def test_it_needs_the_cpc_in_mode_1(load):
    with pytest.raises(scenarios.InputError, match="Anima runs in mode 1"):
        load("", "cpc.mode = 0")
    with pytest.raises(scenarios.InputError, match="does not run on the GBA"):
        load("", machine="gba")
