"""A BASIC program, or a scene, as a disc."""

import shutil
import subprocess

import pytest

import scenarios
from beamcore.errors import InputError
from cpcsim.basic.tokenised import listing
from cpcsim.disc import BASIC, BINARY, TEXT, Disc, DiscFile
from cpcsim.disc.names import Name

DATA = 'org 33600\nread "sequences_mygame.asm"\nread "images_mygame.asm"\n'
# It stands for 8BP: CALL &6B78 copies the build's option to 30000.
LIBRARY = """
let ASSEMBLING_OPTION = 0
org 25000
db 7
org &6B78
ld a,ASSEMBLING_OPTION+1
ld (30000),a
ret
org &C7D0
dw 0
read "make_graficos.asm"
"""
PLAY = "CALL &6B78:PRINT PEEK(25000);PEEK(30000);PEEK(33600)"


@pytest.fixture
def project(tmp_path):
    """Writes an 8BP project, with these files in its BASIC folder, and gives its listing."""

    def project(text, library=LIBRARY, **files):
        sources = {"make_all": library, "make_graficos": DATA, "sequences_mygame": "db 9"}
        for folder in "ASM", "BASIC":
            (tmp_path / folder).mkdir(exist_ok=True)
        for name, source in {**sources, "images_mygame": ""}.items():
            (tmp_path / "ASM" / f"{name}.asm").write_text(source)
        for name, data in {"my_game_bas": text.encode(), **files}.items():
            (tmp_path / "BASIC" / ".".join(name.rsplit("_", 1))).write_bytes(data)
        return tmp_path / "BASIC" / "my_game.bas"

    return project


def exported(path, **options):
    run = scenarios.load(path)
    image = scenarios.export(run, path.parent.parent / "out", **options)[-1]
    return Disc(image), run.notices


def printed(disc):
    run = scenarios.load(disc.path)
    run.step(200)
    assert run.finished
    return run.text.split()


def binary(data, address):
    return DiscFile("A.BIN", BINARY, data, address).to_bytes(Name.parse("A.BIN"))


def test_the_loader_loads_the_project_and_runs_the_listing(project):
    disc, notices = exported(project(f"10 MEMORY 24999:{PLAY}"))
    assert (disc.names, notices) == (["8BP.BIN", "DISC.BAS", "MYGAME.BAS"], [])
    library = disc.read("8bp")
    assert (library.address, len(library.data)) == (25000, 33601 - 25000)
    assert listing(disc.read("mygame").data, "") == [f"10 MEMORY 24999:{PLAY}"]
    assert printed(disc) == ["7", "1", "9"]


@pytest.mark.parametrize(("start", "himem"), [("", "24999"), (":MEMORY 24999", "42619")])
def test_a_listing_with_no_memory_of_its_own_is_kept_off_the_project(project, start, himem):
    assert printed(exported(project(f"10 PRINT HIMEM{start}:{PLAY}"))[0])[0] == himem


@pytest.mark.parametrize("old", [{}, {"8bp2_bin": binary(bytes(9000), 25000)}])
def test_a_listing_that_loads_the_library_gets_that_build_afresh(project, old):
    disc, _ = exported(project(f'10 MEMORY 24999:LOAD"!8bp2.bin":{PLAY}', **old))
    assert disc.names == ["8BP2.BIN", "DISC.BAS", "MYGAME.BAS"]
    assert printed(disc) == ["7", "3", "9"]


def test_the_files_that_it_uses_go_too(project):
    path = project(
        '10 MEMORY 19999:n$="1":LOAD"map"+n$:PRINT PEEK(20000):RUN"two"\n20 LOAD"lost.scr"',
        map1_bin=binary(b"\5", 20000),
        two_bas=b'10 OPENIN"words.txt":INPUT#9,a$,b$:PRINT b$',
        words_txt=b"one\ntwo\n",
        map1_tmx=b"<map/>",
        unused_txt=b"",
    )
    disc, notices = exported(path)
    kinds = {name: disc.read(name).kind for name in disc.names}
    programs = dict.fromkeys(["DISC.BAS", "MYGAME.BAS", "TWO.BAS"], BASIC)
    assert kinds == {**programs, "MAP1.BIN": BINARY, "WORDS.TXT": TEXT}
    assert "MAP1.BIN" in notices[0]
    assert 'Line 20 of my_game.bas reads "lost.scr"' in notices[1]
    assert printed(disc) == ["5", "two"]


@pytest.mark.parametrize("name", ['"raw1.bin"', '"raw"+MID$("a1",2)'])
def test_a_file_with_no_header_gets_one(project, name):
    text = f"10 MEMORY 19999:LOAD {name},20000:PRINT PEEK(20000);PEEK(20001);PEEK(20002)"
    assert printed(exported(project(text, raw1_bin=b"\n\x1a\xff"))[0]) == ["10", "26", "255"]


def test_a_scenarios_loader_and_disc_are_kept(project):
    path, source = project("10 PRINT PEEK(20000)"), Disc.blank()
    source.write(DiscFile("GO.BAS", TEXT, b'10 MEMORY 19999:LOAD"a":RUN"old"\r\n'))
    source.write(DiscFile("A.BIN", BINARY, b"\5", 20000))
    source.write(DiscFile("OLD.BAS", TEXT, b"10 PRINT 0\r\n"))
    path.with_name("old.dsk").write_bytes(source.to_bytes())
    scenario = path.with_suffix(".toml")
    settings = '[cpc]\ndisc = "old.dsk"\nloader = "go"\nborder = 6'
    scenario.write_text(f'machine = "cpc"\nscript = "my_game.bas"\n{settings}')
    disc, _ = exported(scenario)
    assert "BORDER 6" in listing(disc.read("disc").data, "")[0]
    assert printed(disc) == ["5"]


LONG = "".join(f"{n} REM {'x' * 193}\n" for n in range(100, 225))  # 25,000 bytes
BIG = {f"f{n}_bin": binary(bytes(40_000), 1000) for n in range(5)}


@pytest.mark.parametrize(
    ("text", "files", "message"),
    [
        (f"10 {PLAY}\n{LONG}", {}, "too many to end before the project, which starts at 25000"),
        (f"10 MEMORY 20000\n{LONG}", {}, "25,012 bytes from 368, which is 5,379 too many"),
        ('10 MEMORY 29999:LOAD"game.bin"', {}, "GAME.BIN starts at 25000.*Use MEMORY 24999"),
        ('10 LOAD"f"+a$', BIG, "its 7 files take 202 KB, and a disc holds 178 KB"),
        (f"10 {PLAY}", {"library": LIBRARY + "org 43000\ndw 0"}, "43000 to 43001"),
        (f"10 {PLAY}", {"library": 'read "make_graficos.asm"'}, "own code is not in the project"),
    ],
    ids=["project", "memory", "load", "disc", "system", "no library"],
)
def test_what_does_not_fit_is_refused(project, tmp_path, text, files, message):
    with pytest.raises(InputError, match=message):
        exported(project(text, **files))
    assert not (tmp_path / "out").exists()


def test_a_memory_that_leaves_the_project_open_is_told(project):
    _, [notice] = exported(project(f"10 MEMORY 25999:{PLAY}"))
    assert notice.endswith("Use MEMORY 24999.")


def test_export_replaces_its_own_disc_until_something_is_saved_on_it(project):
    exported(project("10 PRINT 1"))
    disc, _ = exported(project("10 PRINT 2"))
    assert printed(disc) == ["2"]
    with pytest.raises(InputError, match="it boots a disc"):
        exported(disc.path)
    disc.write(DiscFile("SCORES", TEXT, b"100"))
    disc.path.write_bytes(disc.to_bytes())
    with pytest.raises(InputError, match="not as export wrote it"):
        exported(project("10 PRINT 3"))


def test_a_scene_is_built_with_a_project_that_is_left_alone(project, tmp_path, beamstep):
    project("")
    before = {path: path.read_bytes() for path in (tmp_path / "ASM").iterdir()}
    assert beamstep("export", "walk", "--machine", "cpc", "--out", "out", "--project", ".")[0] == 0
    assert before == {path: path.read_bytes() for path in (tmp_path / "ASM").iterdir()}
    run = scenarios.load("walk", machine="cpc")
    art = run._runner.scene.project.images[0].data.tobytes()
    assert art in Disc(tmp_path / "out" / "walk.dsk").read("8bp0").data


@pytest.mark.skipif(not shutil.which("cpmcp"), reason="no cpmtools")
def test_cpmtools_reads_the_disc(project, tmp_path):
    disc, _ = exported(project(f"10 {PLAY}"))
    command = ["cpmcp", "-f", "cpcdata", "-T", "dsk", disc.path, "0:8bp.bin", tmp_path / "copy"]
    subprocess.run(command, check=True)
    assert DiscFile.parse("8BP.BIN", (tmp_path / "copy").read_bytes()) == disc.read("8bp")
