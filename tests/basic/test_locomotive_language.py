"""The language beyond the recorded programs. The expected values follow the 6128's own rules."""

import pytest

import cpcsim.basic.interpreter  # noqa: F401 - it registers every keyword
from beamcore.errors import InputError
from cpcsim.basic import keywords
from cpcsim.basic.parser import FUNCTIONS, STATEMENTS
from tests.basic.running import finish, interpreter, printed, started

TRAP = 'ON ERROR GOTO 100\n{}\nPRINT "end":END\n100 PRINT "[";ERR;"]";:RESUME NEXT'


def test_every_keyword_is_compiled():
    parts = {"BREAK", "SPC", "TAB", "STEP", "SWAP", "THEN", "TO", "USING"}
    operators = {"AND", "OR", "XOR", "NOT", "MOD"}
    assert keywords.KEYWORDS - {*STATEMENTS, *FUNCTIONS} == parts | operators


@pytest.mark.parametrize(
    ("listing", "text"),
    [
        ('PRINT "a";SPC(42);"b";SPC(40);"c";TAB(47);"d"', "a  bc d\n"),
        ('PRINT SPACE$(39);CHR$(1)+"a"+"b"', " " * 39 + "\n\1ab\n"),
        ('PRINT USING "##.## ";1.005;-2;123', " 1.01 -2.00 %123.00 \n"),
        ('PRINT USING "**$#,###.#+ \\ \\!&";1234.56;"abcd";"xy";"z"', "**$1,234.6+ abcxz\n"),
        ('PRINT USING "#.##^^^^";12345:PRINT DEC$(7,"###")', "0.12E+05\n  7\n"),
        ("PRINT 1.0000001E+10;1200000001;1.5E-9", " 1.00000E+10  1.2E+09  1.5E-09 \n"),
        ("FOR i=1 TO 7:a=RND:NEXT:PRINT RND;0*RND;RND", " 0.934601486  0  6.34897E-02 \n"),
        ("PRINT 1 . 5;1 E - 1;& FF;&1 0", " 1.5  0.1  255  1  0 \n"),
        ("PRINT ROUND(65.725,2);ROUND(1E30,20);2^-200;8.9^9", " 65.73  1E+30  0  350356403 \n"),
        ("PRINT LOG(0)", "Overflow\n 0 \n"),
        ("MOVE 5,5:CLG:PRINT XPOS;YPOS", " 0  0 \n"),
        ('PRINT "B";:PEN 2:PAPER 3:LOCATE 1,1:PRINT ASC(COPYCHR$(#0))', "B 32 \n"),
        ("MASK &C8:MOVE -50,0:DRAW 600,0,1:PRINT TEST(2,0);TEST(4,0)", " 1  0 \n"),
        ("a=1:b(1)=2:GOSUB 30:CLEAR:GOSUB 30\nEND\nPRINT a;b(1);:RETURN", " 1  2  0  0 "),
        ('WRITE 1,"a",-2.5', '1,"a",-2.5\n'),
        ('a$="abc":MID$(a$,5)="x":PRINT a$', "abc\n"),
        ("PRINT 1E38*10>1E38", "Overflow\n-1 \n"),
        ('PRINT "a";:STOP:PRINT "b"', "a\nBreak in 10"),
        ("PRINT RND(-3)=RND(-3)", "-1 \n"),
        ('GO TO 30\nPRINT "no"\nGO SUB 40:END\nPRINT "yes":RETURN', "yes\n"),
        ("WINDOW #1,5,9,1,1:WINDOW SWAP 1:PRINT SPC(7);POS(#0)", "   3 \n"),
        ("PLOT 8,8,3:PLOTR 2,0,2:PRINT TEST(8,8);TESTR(2,0);XPOS;YPOS", " 3  2  10  8 \n"),
        ("PLOT 8,8,3:PLOT 8,8,1,1:PRINT TEST(8,8)", " 2 \n"),
        ("MASK &AA:DRAW 14,0,1:PRINT TEST(0,0);TEST(2,0);TEST(4,0)", " 1  0  1 \n"),
        ("MOVE 0,40:DRAW 40,0,1:MOVE 2,2:FILL 2:PRINT TEST(9,9);TEST(39,39)", " 2  0 \n"),
        ("GRAPHICS PAPER 3:CLG:PRINT TEST(600,9)", " 3 \n"),
        ("AFTER 2 GOSUB 30:CLEAR:FOR i=1 TO 200:NEXT\nEND\nPRINT 1:RETURN", ""),
        ("ON SQ(1) GOSUB 30\nEND\nPRINT SQ(1):RETURN", " 4 \n"),
        ("SOUND 65,100:PRINT SQ(1):RELEASE 1:PRINT SQ(1)", " 67 \n 132 \n"),
        (  # timers go on while SOUND waits for room
            'AFTER 10 GOSUB 30:FOR i=1 TO 6:SOUND 1,9,50:NEXT\nPRINT "b":END\nPRINT "a";i:RETURN',
            "a 6 \nb\n",
        ),
        ("FOR i=&B8B4 TO &B8B7:POKE i,0:NEXT:PRINT TIME<9", "-1 \n"),
        ("FRAME:t=TIME:FOR i=1 TO 10:WAIT &F500,1:NEXT:PRINT INT((TIME-t)/6)", " 10 \n"),
    ],
)
def test_what_is_printed(tmp_path, listing, text):
    assert printed(tmp_path, listing) == text


@pytest.mark.parametrize(
    ("statements", "text"),
    [
        ("ERROR 5:PRINT ERR;", "[ 5 ] 0 "),
        ('IF 1\\0 THEN PRINT "a";:PRINT "b"; ELSE PRINT "c";', "[ 11 ]b"),
        ('IF 1 THEN ERROR 9:PRINT "b"; ELSE PRINT "c";', "[ 9 ]b"),
        ('IF 0 THEN PRINT "a" ELSE ERROR 9:PRINT "c";', "[ 9 ]"),
        ('a=VAL("-"):a=VAL("."):a=VAL("&"):a=VAL("x")', "[ 13 ]" * 3),
        ("DIM a(9000):DIM b(20000):DIM c(-1)", "[ 7 ][ 9 ][ 5 ]"),
        ('PRINT "a";)"b":WRITE 1 "x":INPUT a b', "a[ 2 ][ 2 ][ 2 ]"),
        ('a=1E39:a=&10000:a=LOG(-1):a=VAL("1E39")', "[ 2 ][ 2 ][ 6 ][ 13 ]"),
        ('READ a:DATA "1"', "[ 2 ]"),
        ('READ a$:DATA "a"b', "[ 2 ]"),
        ("GOTO 30 x", "[ 2 ]"),
        ("DEFINT z-a", "[ 2 ]"),
        ("WEND:NEXT", "[ 30 ][ 1 ]"),
        ("RESUME", "[ 20 ]"),
        ("FOR i%=32766 TO 32767:NEXT", "[ 6 ]"),
    ],
)
def test_trapped_errors(tmp_path, statements, text):
    assert printed(tmp_path, TRAP.format(statements)) == f"{text}end\n"


def test_the_stack_holds_83_calls(tmp_path):
    assert printed(tmp_path, "ON ERROR GOTO 30\nn=n+1:GOSUB 20\nPRINT n-1:END") == " 83 \n"


def test_a_scroll_waits_for_the_flyback(tmp_path):
    listing = "LOCATE 1,26:PRINT:t=TIME:FOR i=1 TO 30:PRINT:NEXT:frames=ROUND((TIME-t)/6)"
    assert printed(tmp_path, f"{listing}:PRINT frames").split() == ["30"]


def test_resume_tests_the_condition_again(tmp_path):
    listing = 'ON ERROR GOTO 30\nIF a=0 THEN ERROR 9 ELSE PRINT "mended":END\na=1:RESUME'
    assert printed(tmp_path, listing) == "mended\n"


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ("PRINT 1\nPRINT (", r"line 20: Operand missing \(error 22\).*Check: 20 PRINT \("),
        ("READ a\nDATA x", r'line 20: Syntax error \(error 2\): "x" is not a number'),
        ('a=VAL("-"+CHR$(27))', 'line 10: Type mismatch .*"- " starts like a number'),
        ("READ a%\nDATA 1e9", r"line 10: Overflow \(error 6\)"),
        ("FOR i=1 TO 2", r"line 10: NEXT missing \(error 26\)"),
        ("ON ERROR GOTO 30\nERROR 9\nON ERROR GOTO 0", r"line 20: Subscript out of range"),
        ("DEF FNa=FNa:PRINT FNa", r"line 10: Memory full \(error 7\)"),
        ("CALL &BD5E", r"line 10: the program calls &BD5E, .*editor"),
        ("|PRINTSP,0", r"line 10: Unknown command \(error 28\).*after CALL &6B78"),
        ("CALL &6B78:|PRINTSPAL", r'line 10: Unknown command.*Did you mean "PRINTSPALL"'),
        ("CALL &6B78:|LOCATESP,1", r"line 10: \|LOCATESP does not take 1 argument"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(tmp_path, listing, message):
    with pytest.raises(InputError, match=f"game.bas, {message}"):
        printed(tmp_path, listing)


def test_input_is_edited_and_asked_again(tmp_path):
    run = started(tmp_path, 'INPUT "Who";a$,n\nLINE INPUT b$\nPRINT a$;n;b$')
    for reply in ("Al,x\n", "Ab\bl, 7\n", 'a, "b"\n'):
        run.step(20)
        assert not run.finished
        run.type(reply)
    assert finish(run).text == 'Who? Al,x\n?Redo from start\nWho? Al, 7\na, "b"\nAl 7 a, "b"\n'


def test_randomize_asks_until_it_gets_a_number(tmp_path):
    run = started(tmp_path, "RANDOMIZE:PRINT CINT(RND*1000)")
    run.type("x\n7\n")
    assert finish(run).text.endswith("? x\nRandom number seed ? 7\n 772 \n")


def test_keys_and_the_joystick(tmp_path):
    run = started(tmp_path, "CALL &BB18\nWHILE INKEY(27)<0:WEND:PRINT INKEY(27);JOY(0);INKEY$")
    run.step(5)
    run.type("z")
    run.step(5)
    for key in ("p", "shift", "joy_left"):
        run.press(key)
    assert finish(run).text.lower() == " 32  4 p\n"


@pytest.mark.parametrize(
    ("setting", "text", "ends"),
    [("REM", "", True), ("ON BREAK GOSUB 30", "bye\n", True), ("ON BREAK CONT", "", False)],
)
def test_escape(tmp_path, setting, text, ends):
    run = started(tmp_path, f'{setting}\nGOTO 20\nPRINT "bye"')
    run.step(3)
    run.press("escape")
    run.step(10)
    assert (run.text, run.finished) == (text, ends)


@pytest.mark.parametrize("loop", ["GOTO 10", "RUN", "WHILE 1:WEND", "WAIT 0,0", "INPUT a"])
def test_an_endless_loop_lets_frames_pass(tmp_path, loop):
    run = started(tmp_path, loop)
    run.step(20)
    assert (run.frame, run.finished) == (20, False)


def test_a_long_print_goes_on_from_frame_to_frame(tmp_path):
    run = started(tmp_path, "WINDOW 1,1,1,25:a$=SPACE$(255):PRINT " + "a$;" * 70)
    run.step(50)
    assert 25 < len(run.text) < 100


def test_inks_flash_and_reach_the_picture(tmp_path):
    run = started(tmp_path, "INK 0,6,18:SPEED INK 2,2\nGOTO 20")
    run.step(12)
    colours = set()
    for _ in range(4):
        run.step()
        colours.add(tuple(run.picture()[100, 100]))
    assert colours == {(255, 0, 0), (0, 255, 0)}


CENSUS = {
    "a=1": 548,
    "a=b+c": 1335,
    "a=b*c": 1484,
    "a=b MOD 7": 1384,
    "a=d(5)": 1310,
    "x!=y!*z!": 1883,
    "a=RND*100": 4164,
    "a=SIN(y!)*50": 17129,
    "s$=STR$(b)": 1916,
    "a=PEEK(27001)": 932,
    "POKE 27001,a": 866,
    "IF b=1 THEN a=1": 1348,
    "IF b=1 AND c=2 THEN a=1": 2522,
    "IF INKEY(27)=0 THEN a=1": 1749,
    "GOTO 31": 193,
    "GOSUB 90": 561,
    "REM hello": 209,
    "' hello": 265,
    'LOCATE 1,1:PRINT "A";': 8059,
    'LOCATE 1,1:PRINT "ABCDEFGHIJ";': 51580,
    "PLOT 100,100": 1353,
    "INK 1,6": 1082,
    "|LOCATESP,31,b,c": 3122,
    "|SETUPSP,31,0,0": 2690,
    "|SETLIMITS,0,80,0,200": 4265,
    "|AUTOALL": 2647,
    "CALL &703E": 2052,
    "a=b/c": 3573,
    "x!=y!^z!": 26_971,
    "a=@b": 1503,
    "FOR j=1 TO 5:NEXT j": 4804,
    "PEN 2": 1229,
    "MOVE 0,0:DRAW 600,0": 10_125,
    "MOVE 0,0:DRAW 0,398": 16_942,
    "MOVE 0,0:DRAW 398,398": 69_619,
    'MOVE 50,50:TAG:PRINT "abc";:TAGOFF': 19_824,
    "CLS": 119_831,
}


@pytest.mark.parametrize(("statement", "recorded"), CENSUS.items())
def test_a_statement_takes_its_time_on_a_6128(tmp_path, statement, recorded):
    setting = "MODE 0:DEFINT a-z:CALL &6B78:b=20:c=30:y!=1.5:z!=2.25"
    run = started(tmp_path, f"{setting}:FOR i=1 TO 2\n30 {statement}\n31 NEXT:END\n90 RETURN")
    times = []
    interpreter(run).observer = lambda line, time: times.append((line, time))
    finish(run)
    second = times[[line for line, _ in times].index(31) :]  # the first run finds the variables
    took = sum(time for line, time in second if line in (30, 90))
    assert took == pytest.approx(recorded, rel=0.1)
