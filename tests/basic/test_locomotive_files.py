"""Listings as people save them, discs, and 8BP projects."""

import shutil
import subprocess
import sys

import pytest

import scenarios
from beamcore.errors import InputError
from tests.basic import discs
from tests.basic.running import finish, interpreter, printed, started
from tests.cpc.projects import PROJECTS
from tests.paths import ROOT

LISTING = "10 DATA one,2\n20 READ a$,n:' año\n30 PRINT a$;n;\"é\n40 IF n THEN 60\n50 a=\n60 END\n"
OPTIONS = "org 33600\ndb ASSEMBLING_OPTION+10\n"


@pytest.mark.parametrize(
    "content",
    [
        LISTING.encode(),
        LISTING.encode("utf-8-sig"),
        LISTING.encode("cp1252"),
        LISTING.replace("é", "e\u0301").encode(),
        LISTING.replace("\n", "\r\n").encode() + b"\x1a\0\0",
        LISTING.replace("\n", "\r").encode(),
        LISTING.replace("\n", " \t\n\n  ").encode(),
        LISTING.replace("0 ", "0\t").encode(),
        LISTING.replace(" ", "\xa0").encode(),
        LISTING.replace("PRINT", "Print").replace("READ a", "read A").rstrip().encode(),
        ("' a title\nREM more\n" + "".join(reversed(LISTING.splitlines(True)))).encode(),
        ("30 PRINT 0\n35 PRINT 1\n" + LISTING + "35\n").encode(),
    ],
)
def test_listings_as_people_save_them(tmp_path, monkeypatch, content):
    (tmp_path / "mis juegos").mkdir()
    (tmp_path / "mis juegos" / "Año.BAS").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    run = finish(scenarios.load("MIS JUEGOS\\año.bas"))
    assert (run.text, run.notices) == ("one 2 é\n", [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no numbered lines"),
        (b'PRINT "x"', "no numbered lines"),
        (LISTING.encode("utf-16"), "UTF-16, not UTF-8 text. Save it as UTF-8"),
        (b"10 END\n70000 END", "line 2 of the file: 70000 cannot be a line number"),
        (discs.saved(b"\xc9"), "machine code or data, not BASIC"),
        (discs.saved(discs.TOKENISED[:30], discs.BASIC), "line 20: this tokenised line is damaged"),
    ],
)
def test_what_is_not_a_program(tmp_path, content, message):
    (tmp_path / "game.bas").write_bytes(content)
    with pytest.raises(InputError, match=f"game.bas.*{message}"):
        scenarios.load(tmp_path / "game.bas")


def test_a_line_with_no_number_gets_a_notice(tmp_path):
    (tmp_path / "game.bas").write_text("10 PRINT 1\nPRINT 2\n")
    run = finish(scenarios.load(tmp_path / "game.bas"))
    assert run.text == " 1 \n"
    assert run.notices == ["Line 2 of game.bas has no number, and is ignored."]


@pytest.mark.parametrize("content", [discs.saved(discs.TOKENISED, discs.BASIC), discs.TOKENISED])
def test_a_tokenised_file(tmp_path, content):
    (tmp_path / "game.bas").write_bytes(content)
    assert finish(scenarios.load(tmp_path / "game.bas")).text == discs.TOKENISED_TEXT


def test_the_command_exits_with_2_and_keeps_what_was_printed(tmp_path):
    (tmp_path / "game.bas").write_text('10 PRINT "so far"\n20 GOTO 99\n')
    command = [sys.executable, "-m", "scenarios", "run", tmp_path / "game.bas", "--headless"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "so far\n")
    assert "game.bas, line 20: Line does not exist" in " ".join(result.stderr.split())


# Discs

SCREEN = bytes(range(256)) * 64
FILES = {
    "TITLE.SCR": discs.saved(SCREEN, address=0xC000),
    "TABLE.BIN": discs.saved(b"\7", address=30000),
    "MAIN.BAS": discs.saved(discs.TOKENISED, discs.BASIC),
    "LOADER": b'10 MEMORY 29999:LOAD "table":RUN "!main"\r\n',
    "PART2.BAS": b"10 PRINT 0\r\n20 PRINT a\r\n",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game.dsk").write_bytes(discs.image(FILES))
    return tmp_path


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize(
    "shape", [{}, {"layout": discs.SYSTEM_FORMAT}, {"layout": discs.IBM_FORMAT}, {"sides": 2}]
)
def test_load_and_run_read_a_disc(tmp_path, extended, shape):
    (tmp_path / "Discos ñ").mkdir()
    path, content = (
        tmp_path / "Discos ñ" / "My Game.DSK",
        discs.image(FILES, extended=extended, **shape),
    )
    path.write_bytes(content)
    listing = 'MEMORY 8999:LOAD "!title.scr":LOAD "a:Table",9000:RUN "loader"'
    run = started(tmp_path, listing, disc="discos Ñ\\my game.dsk")
    while not run.machine.read(30000):
        run.step()
    assert run.machine.ram[0xC000:].tobytes() == SCREEN
    assert run.machine.read(9000) == 7
    assert finish(run).text == discs.TOKENISED_TEXT
    assert path.read_bytes() == content


def test_the_script_stands_in_for_what_the_loader_runs(folder):
    assert printed(folder, "PRINT PEEK(30000)", disc="game.dsk", loader="loader") == " 7 \n"


def test_chain_keeps_variables(folder):
    assert printed(folder, 'a=5:CHAIN "part2",20', disc="game.dsk") == " 5 \n"


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ('RUN "mian"', 'line 10: .*game.dsk: there is no "mian" on it'),
        ('CHAIN "table"', "line 10: File type error .*TABLE.BIN is a binary"),
        ('RUN "game.bas"', 'there is no "game.bas" on it'),
        ('LOAD "../game.dsk",9000', '"../game.dsk" cannot name a file'),
        ('SAVE "out":|ERA,"main.bas":RUN "main"', 'there is no "main" on it'),
        ('LOAD "table"', "Memory full .*TABLE.BIN starts at 30000, and HIMEM is 42619"),
    ],
)
def test_a_program_reads_only_its_disc_and_writes_nothing(folder, monkeypatch, listing, message):
    monkeypatch.chdir(folder)
    run = started(folder, listing, disc="game.dsk")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match=message):
        finish(run)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a CPC disc image"),
        (b"PK" * 500, "not a CPC disc image"),
        (discs.image(FILES)[:1000], "its tracks are missing or cut off"),
        (discs.image(FILES, layout=(0x11, 0, 9)), "not in AMSDOS's data, system or IBM format"),
    ],
    ids=["empty", "zip", "cut off", "other format"],
)
def test_what_is_not_a_disc(tmp_path, content, message):
    (tmp_path / "game.dsk").write_bytes(content)
    with pytest.raises(InputError, match=f"game.dsk.*{message}"):
        started(tmp_path, "END", disc="game.dsk")


def test_a_file_that_has_lost_its_first_part(tmp_path):
    (tmp_path / "game.dsk").write_bytes(discs.image(FILES).replace(b"\0TITLE", b"\xe5TITLE", 1))
    with pytest.raises(InputError, match=r"a part of TITLE.SCR is missing"):
        printed(tmp_path, 'LOAD "title.scr"', disc="game.dsk")


# Projects


@pytest.fixture
def project(tmp_path):
    """The standard folders."""
    for name in ("ASM", "BASIC"):
        (tmp_path / name).mkdir()
    (tmp_path / "ASM" / "make_graficos_mygame.asm").write_text(OPTIONS)
    return tmp_path


def test_a_program_finds_the_data_of_its_project(tmp_path):
    shutil.copytree(PROJECTS / "mode0", tmp_path / "Asm")
    (tmp_path / "basic").mkdir()
    listing = "MODE 0:CALL &6B78:|SETUPSP,0,9,16:|PRINTSP,0,8,4"
    found = finish(started(tmp_path / "basic", listing)).picture()
    assert (found == finish(started(tmp_path, listing, project="mode0")).picture()).all()
    assert (found != found[0, 0]).any()


def test_two_entry_files_are_ambiguous(project):
    (project / "ASM" / "make_graficos_old.asm").write_text(OPTIONS)
    with pytest.raises(InputError, match=r"be make_graficos_mygame.asm or make_graficos_old"):
        started(project / "BASIC", "CALL &6B78")


@pytest.mark.parametrize("disc", [{}, {"disc": "game.dsk"}])
@pytest.mark.parametrize(
    ("load", "keys", "option"),
    [
        ("REM", {}, 2),
        ('LOAD "8bp.bin"', {}, 2),
        ('LOAD "8bp.bin"', {"option": 1}, 1),
        ('LOAD "!8BP3.Bin"', {"option": 1}, 3),
        ('LOAD "8bp0.bin":LOAD "table.bin"', {}, 0),
    ],
)
def test_the_project_stands_in_for_the_binary(project, disc, load, keys, option):
    (project / "ASM" / "make_all_mygame.asm").write_text("let ASSEMBLING_OPTION = 2\n")
    binary = discs.saved(b"\xff" * 12000, address=24000)
    (project / "game.dsk").write_bytes(
        discs.image({**FILES, "8BP.BIN": binary, "8BP0.BIN": binary})
    )
    listing, data = (
        f"MEMORY 23499:{load}\nCALL &6B78:PRINT PEEK(33600)",
        "asm/make_graficos_mygame.asm",
    )
    assert printed(project, listing, data=data, **keys, **disc) == f" {option + 10} \n"


def test_a_variable_may_stand_where_a_command_takes_a_number(tmp_path):
    assert printed(tmp_path, "CALL &6B78:|MUSIC,0,0,@a%:PRINT 1") == " 1 \n"


def test_a_binary_that_is_not_the_library(tmp_path):
    code = discs.saved(bytes.fromhex("3e41 c35abb"), address=0x6B78)  # prints an A
    (tmp_path / "a.dsk").write_bytes(discs.image({"A.BIN": code}))
    assert printed(tmp_path, 'MEMORY 23999:LOAD "a":CALL &6B78', disc="a.dsk") == "A"


@pytest.mark.parametrize(
    ("makefile", "keys", "version", "locatesp"),
    [
        ("", {}, 42, "&6D80"),
        ('; read "8bitsDePoder_v030.asm"\nREAD "8bitsDePoder_v026b.asm"', {}, 26, "&6C75"),
        ('read "8bitsDePoder_v026b.asm"', {"version": 37}, 37, "&6C7C"),
    ],
)
def test_the_version_is_recognised_or_set(project, makefile, keys, version, locatesp):
    (project / "ASM" / "make_codigo_mygame.asm").write_text(makefile)
    listing = f"CALL &6B78:CALL {locatesp},1,50,7:a%=0:|PEEK,27017,@a%:PRINT a%"
    run = finish(started(project / "BASIC", listing, **keys))
    assert (interpreter(run).library.eightbp.version, run.text) == (version, " 50 \n")


def test_music_slows_a_program_as_on_a_6128(tmp_path):
    """There, a game ran 56.5 cycles a second in silence and 49.6 with music of speed 5."""
    count = "t=TIME:FOR i=1 TO 2000:NEXT:PRINT TIME-t"
    listing = f"CALL &6B78:{count}:|MUSIC,0,0,5:{count}:|MUSIC:{count}"
    before, during, after = map(int, printed(tmp_path, listing).split())
    assert during / before == pytest.approx(56.5 / 49.6, rel=0.02)
    assert after == pytest.approx(before, abs=1)
