"""BASIC's files: on a disc in memory, and beside a listing."""

import contextlib
import json

import pytest

import scenarios
from beamcore.errors import InputError
from cpcsim.disc import BINARY, TEXT, Disc, DiscFile
from scenarios.runtime.reload import Reloader
from tests.basic.running import finish, printed, started
from tests.paths import DATA

FAULTS = DATA / "faults" / "cpc"
RECORDED = sorted((DATA / "cpc" / "system").glob("file_*.bas"))


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_as_a_6128_ran_it(path):
    recorded, run = json.loads(path.with_suffix(".json").read_text()), scenarios.load(path)
    if "error" in recorded:
        number, line = recorded["error"]
        with pytest.raises(InputError, match=rf"line {line}: .*\(error {number}\)"):
            finish(run)
    assert finish(run).text == recorded["text"]


def test_a_listing_runs_the_one_beside_it():
    assert finish(scenarios.load(FAULTS / "sibling-run" / "case.bas")).text == "two\n"


def test_a_project_may_not_load_below_himem():
    with pytest.raises(InputError, match=r"Memory full .*starts at 25000.*MEMORY 24999"):
        finish(scenarios.load(FAULTS / "load-below-himem" / "case.bas"))


def test_other_users_files_and_text_with_a_header(tmp_path):
    shown = "PRINT CHR$(PEEK(40004));"
    listing = f'MEMORY 39999:LOAD"3:LEVEL",40000:{shown}:LOAD"level",40000:{shown}\n'
    listing += f'|USER,3:LOAD"level",40000:{shown}:RUN"0:text"'
    disc = (FAULTS / "disc-files" / "t.dsk").as_posix()
    assert printed(tmp_path, listing, disc=disc) == "303 1 \n"


TRAPPED = "ON ERROR GOTO 900\n{}\nEND\n900 PRINT ERR;:RESUME NEXT"


@pytest.mark.parametrize(
    ("listing", "text"),
    [  # What a 6128 printed.
        ('OPENOUT"e":PRINT HIMEM;:CLOSEOUT:PRINT HIMEM;', " 38523  42619 "),
        ('OPENOUT"e":MEMORY HIMEM-1:CLOSEOUT:OPENIN"t":PRINT HIMEM;', " 38522 "),
        (
            'OPENIN"t":INPUT#9,a,b,c$,d$,e$,f$,g,h:PRINT a;b;c$"/"d$"/"e$"/"f$;g;h;',
            " 1  2 a b /q/x/ 0  7 ",
        ),
        ('PRINT EOF;:PRINT#9,1:INPUT#9,a:OPENIN"s":LOAD"t",40000', "-1  31  31  25  2 "),
        ('SAVE"toolongname",B,0,1:PRINT DERR;', "\nBad command\n 32  144 "),
        ('|REN,"t","s.bin"', "\nT       .    already exists\n"),
        ('MEMORY 29095:LOAD"s":PRINT HIMEM;', " 24999 "),
        ('MEMORY 29096:LOAD"s":MEMORY 3000:LOAD"s"', " 7  7 "),
    ],
)
def test_edges(tmp_path, listing, text):
    disc = Disc.blank()
    disc.write(DiscFile("t", TEXT, b'1 2\r\n a b ,"q" x,\r\n\r\n7\r\n'))
    disc.write(DiscFile("s.bin", BINARY, bytes(16), 25000))
    (tmp_path / "a.dsk").write_bytes(disc.to_bytes())
    assert printed(tmp_path, TRAPPED.format(listing), disc="a.dsk") == text


def test_the_catalogue_and_backups(tmp_path):
    (tmp_path / "a.dsk").write_bytes(Disc.blank().to_bytes())
    listing = 'SAVE"p",P:SAVE"p":SAVE"asc",A:SAVE"x",B,0,2000:CAT:|ERA,"p.*":|DIR'
    assert printed(tmp_path, listing, disc="a.dsk") == (
        "\nDrive A: user  0\n\n"
        "ASC     .      1K   P       .BAS   1K\nP       .BAK   1K   X       .BIN   3K\n"
        "\n172K free\n\n"
        "\nDrive A: user  0\n\nASC     .      X       .BIN\n\n174K free\n\n"
    )


@pytest.mark.parametrize("form", ["", ",A", ",P"])
def test_a_saved_program_runs(tmp_path, form):
    listing = f'IF n THEN PRINT "again":END\nn=1:SAVE"me"{form}:CHAIN"me"'
    assert printed(tmp_path, listing) == "again\n"


def test_chain_merge_deletes_lines(tmp_path):
    (tmp_path / "more.bas").write_text("25 PRINT a\n")
    listing = 'a=4:CHAIN MERGE "more",25,DELETE 20-30\nPRINT 2\nPRINT 3\nPRINT 5'
    assert printed(tmp_path, listing) == " 4 \n 5 \n"


def test_the_printer_adds_to_the_text_and_not_to_the_screen(tmp_path):
    run = finish(started(tmp_path, 'WIDTH 4:PRINT#8,"abcdef";:PRINT#8,POS(#8)'))
    assert run.text == "abcd\nef\n 3 \n"
    assert not run.machine.ram[0xC000:].any()


def test_a_full_disc_is_an_error_that_can_be_trapped(tmp_path):
    listing = 'FOR i=1 TO 3:SAVE"f"+CHR$(48+i),B,0,65000:NEXT:PRINT DERR'
    assert printed(tmp_path, TRAPPED.format(listing)) == "\nDrive A: disc full\n 32  148 \n"


@pytest.mark.parametrize("content", [b"\xef\xbb\xbfa\xc3\xb1o,2\n3\n", b"a\xf1o,2\r\n3\r\n\x1a"])
def test_data_as_people_save_it(tmp_path, content):
    (tmp_path / "Data.TXT").write_bytes(content)
    listing = 'OPENIN"data.txt":INPUT#9,a$,b,c:PRINT a$;b;c;EOF'
    assert printed(tmp_path, listing) == "año 2  3 -1 \n"


def test_a_binary_beside_the_listing_needs_no_header(tmp_path):
    (tmp_path / "raw.bin").write_bytes(b"\n\x1a\n")
    listing = 'MEMORY 29999:LOAD"raw",30000:PRINT PEEK(30000);PEEK(30001);PEEK(30002)'
    assert printed(tmp_path, listing) == " 10  26  10 \n"


def test_the_folder_is_never_changed(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    (tmp_path / "b.txt").write_text("other")
    read = "LINE INPUT#9,a$:CLOSEIN:PRINT a$"
    listing = 'OPENOUT"a.txt":PRINT#9,"new":CLOSEOUT:|ERA,"b.txt":|REN,"b.txt","a.bak"\n'
    listing += f'OPENIN"a.txt":{read}:OPENIN"b.txt":{read}'
    run = started(tmp_path, listing)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert finish(run).text == "new\nold\n"
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    "name", ["../out.txt", "..\\out.txt", "in/a.txt", "link.txt", ".env", "in"]
)
def test_nothing_outside_the_folder_is_seen(tmp_path, name):
    home = tmp_path / "home"
    (home / "in").mkdir(parents=True)
    for path in (tmp_path / "out.txt", home / "in" / "a.txt", home / ".env"):
        path.write_text("private")
    with contextlib.suppress(OSError):  # Windows may allow no links
        (home / "link.txt").symlink_to(tmp_path / "out.txt")
    with pytest.raises(InputError, match="error 32"):
        printed(home, f'OPENIN"{name}"')


def test_watch_follows_a_file_that_is_opened_later(tmp_path):
    (tmp_path / "one.bas").write_text('10 RUN"two"')
    (tmp_path / "two.bas").write_text("10 PRINT 1")
    reloader = Reloader(tmp_path / "one.bas")
    for _ in range(20):
        reloader.step()
    (tmp_path / "two.bas").write_text("10 PRINT 22")
    assert reloader.poll()
    assert reloader.run.text == " 22 \n"
