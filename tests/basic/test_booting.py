"""Starting a disc by its name, and keeping what it writes."""

import contextlib
import random

import pytest

import scenarios
from beamcore.errors import InputError
from cpcsim.assembler import assemble_text
from cpcsim.basic.program import Program
from cpcsim.disc import BASIC, BINARY, TEXT, Disc, DiscFile
from cpcsim.disc.names import Name
from scenarios.cli import main
from scenarios.studio.files import open_file
from tests.basic.running import finish


def basic(name, line, protected=False):
    return DiscFile(name, BASIC, Program([f"10 {line}"], name).tokenised, protected=protected)


def code(name, source):
    ((_, data),) = assemble_text(f"org #4000\n{source}").segments
    return DiscFile(name, BINARY, bytes(data), 0x4000, entry=0x4000)


def says(name):
    return basic(name, f'PRINT "{name}";')


def make(folder, *files):
    disc = Disc.blank()
    for file in files:
        disc.write(file)
    (folder / "game_v2.dsk").write_bytes(disc.to_bytes())
    return folder / "game_v2.dsk"


@pytest.fixture
def beamstep(capsys):
    def run(*words):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, words)))
        output = capsys.readouterr()
        return ending.value.code, output.out + " ".join(output.err.split())

    return run


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ([says("a.bas"), says("a.bak"), DiscFile("t.scr", BINARY, b"x", 0xC000)], "a.bas"),
        ([says("a.bas"), says("menu"), says("disc.bas")], "disc.bas"),
        ([says("z.bas"), basic("a.bas", 'PRINT "a";:RUN"z')], "az.bas"),
        ([says("tool.bas"), says("game.bas")], "game.bas"),
        ([basic("a.bas", 'PRINT "hidden";', protected=True)], "hidden"),
        ([DiscFile("a", TEXT, b'10 PRINT "text";'), DiscFile("b", TEXT, b"Read me")], "text"),
        ([code("a.bin", "ld a,65:jp #BB5A")], "A"),
    ],
)
def test_the_obvious_loader_runs(tmp_path, files, text):
    assert finish(scenarios.load(make(tmp_path, *files))).text == text


def test_with_no_obvious_loader_the_user_chooses(tmp_path, beamstep):
    path = make(tmp_path, says("one.bas"), says("two.bas"))
    status, said = beamstep("run", path, "--headless")
    assert status == 2
    assert "--loader NAME: ONE .BAS 1K BASIC TWO .BAS 1K BASIC" in said
    assert beamstep("run", path, "--headless", "--loader", "two") == (0, "two.bas\n")
    (tmp_path / "a.toml").write_text(f'[cpc]\ndisc = "{path.name}"\nloader = "one"')
    assert finish(scenarios.load(tmp_path / "a.toml")).text == "one.bas"


def test_check_and_the_studio_take_a_disc(tmp_path, beamstep):
    path = make(tmp_path, says("one.bas"))
    assert beamstep("check", path)[0] == 0
    assert f'disc = "{path.name}"' in open_file(str(path)).document.text


@pytest.mark.parametrize("loaders", [[], [basic("disc.bas", 'RUN"a.bin')]])
def test_a_binarys_time_is_no_basic_lines(tmp_path, loaders):
    path = make(tmp_path, code("a.bin", "again: jr again"), *loaders)
    (tmp_path / "a.toml").write_text(f'frames = 50\n[cpc]\ndisc = "{path.name}"')
    timing = scenarios.check(tmp_path / "a.toml")["timing"]
    assert list(timing["lines"]) == (["10"] if loaders else [])
    loading = sum(timing["lines"].values())
    assert loading < 5000 < timing["machine_code"]["&4000"]


def test_the_disc_is_saved_only_where_the_user_says(tmp_path, beamstep):
    path, out = make(tmp_path, basic("a", 'OPENOUT"hi":PRINT#9,7:CLOSEOUT')), tmp_path / "out.dsk"
    before = path.read_bytes()
    assert beamstep("run", path, "--headless", "--save-disc", out)[0] == 0
    assert Disc(out).read("hi").data == b" 7 \r\n"
    status, said = beamstep("run", path, "--headless", "--save-disc", path)
    assert (status, "--save-disc cannot write it" in said) == (2, True)
    assert path.read_bytes() == before
    assert beamstep("run", make(tmp_path, says("a")), "--headless", "--save-disc", out)[0] == 0
    assert Disc(out).find("hi"), "a run that wrote nothing replaced the saved disc"


def test_machine_code_writes_and_reads_files(tmp_path):
    source = """
        ld hl,name:ld b,1:call #BC8C:ld a,"x":call #BC95:call #BC8F
        ld hl,name:ld b,1:call #BC77:call #BC80:call #BB5A:call #BC80:jr c,$:call #BC7A
        ld hl,name+1:ld b,1:call #BC8C:ld hl,name:ld de,2:ld bc,7:ld a,2:call #BC98:call #BC8F
        ld hl,name+1:ld b,1:call #BC77:ld hl,#5000:call #BC83:call #BC7A:ld a,(#5001):call #BB5A
        ld hl,name:ld b,2:call #BC77:jr c,$:ret
        name: db "TB"
    """
    run = finish(scenarios.load(make(tmp_path, code("a.bin", source))))
    assert run.text == "xB\nTB      .    not found\n"


def test_the_controller_stops_what_it_cannot_do(tmp_path):
    file = code("a.bin", "ld bc,#FB7E:in a,(c):inc c:ld a,#45:out (c),a")
    with pytest.raises(InputError, match=r"A.BIN: the machine code at &4008 .* WRITE DATA"):
        finish(scenarios.load(make(tmp_path, file)))
    (tmp_path / "a.bas").write_text('10 RUN"a.bin"')
    (tmp_path / "a.bin").write_bytes(Disc(make(tmp_path, file)).content(Name.parse("a.bin")))
    with pytest.raises(InputError, match="at &4003 uses the disc controller"):
        finish(scenarios.load(tmp_path / "a.bas"))


@pytest.mark.parametrize("seed", range(12))
def test_frames_pass_or_an_error_is_given_on_random_files(tmp_path, seed):
    data = random.Random(seed).randbytes(3000)
    if kind := (BINARY, BASIC, None)[seed % 3]:
        path = make(tmp_path, DiscFile("disc", kind, data, 0x4000, entry=0x4000))
    else:
        path = make(tmp_path)
        path.write_bytes(path.read_bytes()[:512] + bytes(byte & 0x4F for byte in data) * 64)
    with contextlib.suppress(InputError):
        run = scenarios.load(path)
        run.step(30)
        assert run.machine.frames >= 30
