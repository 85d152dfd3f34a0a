import json
import random
import shutil

import pytest

from beamcore.errors import InputError
from cpcsim import assemble
from cpcsim.assembler.blocks import MAX_EXPANDED_TOKENS
from cpcsim.assembler.expressions import MAX_BRACKETS
from cpcsim.assembler.output import MAX_ASSEMBLED_BYTES
from cpcsim.assembler.passes import MAX_BLOCK_DEPTH, MAX_PASSES
from cpcsim.assembler.sources import MAX_READ_DEPTH, MAX_READS, MAX_SOURCE_BYTES
from tests.cpc.projects import PROJECTS, assembled


@pytest.fixture
def build(tmp_path):
    def build(text, option=None, **others):
        for name, content in {"main": text, **others}.items():
            (tmp_path / f"{name}.asm").write_text(content, encoding="utf-8")
        return assemble(tmp_path / "main.asm", option=option)

    return build


@pytest.mark.parametrize("project", ["mode0", "mode1"])
def test_the_sample_projects(project):
    expected = json.loads((PROJECTS / project / "assembled.json").read_text())
    segments = [{"address": at, "hex": data.hex()} for at, data in assembled(project).segments]
    assert segments == expected["segments"]
    assert assembled(project).labels == expected["labels"]
    assert len(assembled(project).files) == 8


@pytest.mark.parametrize(
    ("source", "data"),
    [
        ("db 1, -1 ,007;", [1, 255, 7]),
        ("DEFB &1f,#1F,$1f,0x1f,1fh,%11,&x11", [31] * 5 + [3, 3]),
        ("db &0B,0Bh", [11, 11]),
        ("dw -2,258", [254, 255, 2, 1]),
        ("db 2+3*4, 2+(3*4), -7/2, 7 mod 4, 6 and 3, 1<<3, 2*-3", [20, 14, 253, 3, 2, 8, 250]),
        ('db "a;:,",\'"\',"A"+1', [*b'a;:,"B']),
        ("ds 2\ndefs 1,9\nds 0", [0, 0, 9]),
        ("db 1\nalign 4\ndb 2", [1, 0, 0, 0, 2]),
        ("One db two-ONE\nTwo: db 0\n:three\n.four db four-$", [1, 0, 0]),
        ("a: db 1 : db 2", [1, 2]),
        ("db size\nsize equ last-first\nfirst ds 2\nlast", [2, 0, 0]),
        ("n: equ 4\nds n", [0] * 4),
        ("let y=1\ndb y,end-100+y\nlet y = y+1\ndb y\nend:", [1, 4, 2]),
        ("if 1=2\n ld a,1\n if 1\n db 1\n else\n db 2\n endif\nelse\n db 3\nendif", [3]),
        ("if 0\ndb 1\nelseif 2>1\ndb 2\nelseif 1\ndb 3\nelse\ndb 4\nendif", [2]),
        ("a\nifdef A\ndb 1\nendif\nifndef b\ndb 2\nendif\nifnot 1\ndb 3\nendif", [1, 2]),
        ("a db 1,2,3\norg a+1\ndb 9", [1, 9, 3]),
        ('nolist\nwrite "out.bin"\ndb 1\n\x1a', [1]),
        ("AÑO db año-99 ; ¿qué?", [1]),
    ],
)
def test_the_dialect(build, source, data):
    assert build(f"org 100\n{source}").segments == ((100, bytes(data)),)


def test_labels_and_constants_are_kept_apart(build):
    result = build("org 5\nhere\nsize equ 2\nlet n=1\nlet n=3")
    assert result.labels == {"HERE": 5}
    assert result.constants == {"SIZE": 2, "N": 3, "ASSEMBLING_OPTION": 0}


@pytest.mark.parametrize(
    ("setting", "option", "value"),
    [
        ("", None, 0),
        ("", 3, 3),
        ("let ASSEMBLING_OPTION = 1", None, 1),
        ("assembling_option equ 2", None, 2),
        ("let assembling_option = 1", 0, 0),
        ("ASSEMBLING_OPTION equ 1", 2, 2),
    ],
)
def test_the_assembling_option(build, setting, option, value):
    result = build(f"{setting}\norg 0\ndb assembling_option", option)
    assert result.segments == ((0, bytes([value])),)


def test_incbin(build, tmp_path):
    (tmp_path / "Música").mkdir()
    (tmp_path / "Música" / "my song.mus").write_bytes(b"\0\1\2\3")
    result = build('org 9\nincbin "MÚSICA\\My Song.mus"\nINCBIN "Música/my song.mus",1,2')
    assert result.segments == ((9, b"\0\1\2\3\1\2"),)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace('read "', 'READ ".\\'),
        lambda text: text.replace("\n", ";\n").rstrip(),
        str.swapcase,
    ],
)
@pytest.mark.parametrize("comment", [b"", "; año\n".encode("cp1252")])
def test_files_as_people_save_them(tmp_path, monkeypatch, resave, comment):
    folder = shutil.copytree(PROJECTS / "mode0", tmp_path / "mi juego ñ")
    for path in folder.glob("*.asm"):
        text = resave(path.read_text()) if path.name != "alphabet.asm" else path.read_text()
        path.chmod(0o644)
        path.write_bytes(text.encode() + b"\n" + comment)
    monkeypatch.chdir(tmp_path)
    result = assemble("MI JUEGO Ñ\\Make_Graficos.ASM")
    assert result.segments == assembled("mode0").segments
    assert result.labels == assembled("mode0").labels


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("dw shp\nship", '"shp" is not defined. Did you mean "SHIP"'),
        ("ds later\nlater equ 1", '"later" is not defined before this line'),
        ("a equ b\nb equ a", '"b" depends on itself'),
        ("first db 0", '"first" is already defined, in main.asm, line 1'),
        ("let first=1", '"first" is already defined'),
        ("dbb 1,2", '"dbb" is not a directive or an instruction. Did you mean "db"'),
        ("ship dbb 1,2", '"dbb" is not a directive'),
        ("dww first,first", '"dww" is not a directive'),
        ("1,2,3", '"1" is not a directive'),
        ("db 256", "256 does not fit in a byte"),
        ("db first", "Addresses need dw"),
        ("dw 65536", "does not fit in a word"),
        ("db 1,,2", "a value is missing"),
        ("db 1 2", '"2" is unexpected'),
        ("db 1x", '"1x" is not a number'),
        ("db " + "9" * 5000, "is not a number"),
        ("db 1/0", "divides by zero"),
        ("db (1", "bracket is not closed"),
        ('db "abc', "string is not closed"),
        ('db "Ñ"', "outside ASCII"),
        ("ds -1", "the size is -1"),
        ("org 65536", "outside RAM"),
        ("if 1", '"if" never ends'),
        ("endif", 'has no "if"'),
        ('read "mian.asm"', 'no "mian.asm".*Did you mean "main.asm"'),
        ("read main.asm", "not in quotes"),
        ('read "MAIN.ASM"', "cycle: main.asm reads (?i:main.asm)"),
        ('read "."', "not a file"),
        ("ds 8441", "reaches 42040, past the end of 8BP's data area at 42039"),
        ("org 27000 : ds 513", "past the end of the sprite table"),
        ("org 42040 : ds 581", "past the end of the map table and stars"),
        ("org 33500 : ds 9041", "past the end of 8BP's data area and layout"),
        ("org 65535 : dw 0", "past the end of RAM"),
    ],
)
def test_an_error_has_the_file_the_line_and_the_cause(build, source, words):
    with pytest.raises(InputError, match=f"main.asm, line 2: .*{words}"):
        build(f"org 33600 : first\n{source}")


def test_each_area_can_be_filled(build):
    result = build("org 33600\nds 8440\norg 27000\nds 512\norg 42040\nds 580\norg 65535\ndb 0")
    assert [len(data) for _, data in result.segments] == [512, 8440 + 580, 1]


def test_errors_in_other_files(build, tmp_path):
    with pytest.raises(InputError, match=r"b.asm, line 2: .*a.asm reads b.asm reads a.asm"):
        build('read "a.asm"', a='read "b.asm"', b='\nread "a.asm"')
    with pytest.raises(InputError, match=r"a.asm, line 1: this data has no address"):
        build('read "a.asm"', a="db 1")
    (tmp_path / "wide.asm").write_text("org 0", encoding="utf-16")
    with pytest.raises(
        InputError, match=r"wide.asm: it is UTF-16, not UTF-8 text. Save it as UTF-8"
    ):
        assemble(tmp_path / "wide.asm")


def chained_reads(count):
    files = {f"f{n}": f'read "f{n + 1}.asm"' for n in range(1, count)}
    return {"text": 'read "f1.asm"', **files, f"f{count}": ""}


def chained_names(count):
    return {"text": "".join(f"n{n} equ n{n + 1}\n" for n in range(count)) + f"n{count} equ 1"}


def repeated(count):
    return {"text": f"repeat {count}\nprint {'1 ' * 1022}\nrend"}


def filled(count):
    return {"text": "org 0\nds 32768\n" * (count // 32768) + f"ds {count % 32768}"}


@pytest.mark.parametrize(
    ("limit", "project", "words"),
    [
        (MAX_BRACKETS, lambda n: {"text": f"a equ {'(' * n}1{')' * n}"}, "brackets nest"),
        (MAX_READ_DEPTH, chained_reads, "reads nest"),
        (MAX_READS, lambda n: {"text": 'read "a.asm"\n' * n, "a": ""}, "read more than"),
        (MAX_SOURCE_BYTES, lambda n: {"text": ";" * n}, "the limit is"),
        (MAX_SOURCE_BYTES, lambda n: {"text": 'read "a.asm"', "a": ";" * (n - 12)}, "comes to"),
        (MAX_ASSEMBLED_BYTES, filled, "bytes are assembled"),
        (MAX_PASSES - 1, chained_names, "too long a chain"),
        (MAX_BLOCK_DEPTH, lambda n: {"text": "repeat 1\n" * n + "rend\n" * n}, "loops nest"),
        (MAX_EXPANDED_TOKENS // 1024, repeated, "loops come to"),
    ],
)
def test_limits(build, limit, project, words):
    assert build(**project(limit)).files
    with pytest.raises(InputError, match=words):
        build(**project(limit + 1))


PIECES = """
    org db dw ds equ let if ifdef ifnot else elseif endif read incbin align ld a B hl ix (hl) af'
    jr bit rst out macro mend m @x repeat rend while wend charset str limit nocode end save write
    $ . : ; , ( ) +
    - * / = << mod " ' "x" "main.asm" "" & &FF % # 0 1 -1 255 33600 65535 99999999999 ñ ² ٣ \\ \0
""".split()  # noqa: SIM905
SEED = (
    "org 33600\na db 1,2\nlet n=2\nif n=2\nB dw a,c*2\nelse\nds n\nendif\nc equ B-a\ndb 'hi'\n"
    "macro m v\n@x ld ( ix + v ) , 1\ndjnz @x\nmend\nrepeat 2\nm 3\nrend\ncharset 65 , 70 , 1"
)


def mangled(random):
    pieces = SEED.replace("\n", " \n ").split(" ")
    for _ in range(random.randint(1, 6)):
        at = random.randrange(len(pieces))
        pieces[at : at + random.randint(0, 1)] = random.choices(
            [*PIECES, "\n"], k=random.randint(1, 3)
        )
    return "".join(piece + random.choice(["", " ", " ", " "]) for piece in pieces)


def test_mangled_source_gives_a_result_or_a_located_error(build):
    generator, outcomes = random.Random(1), []
    for _ in range(1500):
        try:
            outcomes.append(type(build(mangled(generator))))
        except InputError as error:
            assert error.file.name == "main.asm"
            assert error.place or "not a text file" in error.cause
            outcomes.append(InputError)
    assert len(set(outcomes)) == 2
