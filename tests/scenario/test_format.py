"""The scenario file: as people save it, and as they get it wrong."""

import pytest
from PIL import Image

import scenarios
from scenarios import InputError
from tests.scenario.art import SAMPLE, assert_same, composed, noise, save

FORMS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n\n"),
    "machine in capitals": lambda text: 'machine = "GBA"\n' + text,
    "file in capitals": lambda text: text.replace("hero.png", "HERO.PNG"),
    "Windows path": lambda text: text.replace('"hero.png"', r"'.\hero.png'"),
    "ending in capitals": lambda text: text.replace('"loop"', '"Loop"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, hero, form, monkeypatch):
    (tmp_path / "mi escena ñ.toml").write_bytes(FORMS[form](SAMPLE).encode())
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    run = scenarios.load("..\\Mi Escena Ñ.TOML")
    run.step(62)
    assert_same(run.picture(), composed((hero[1], 40, 14)))


def test_a_comment_in_another_encoding_does_no_harm(tmp_path, hero):
    (tmp_path / "a.toml").write_bytes(f"# niño\n{SAMPLE}".encode("cp1252"))
    assert scenarios.load(tmp_path / "a.toml").actors["hero"].at == (40, 12)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "P"), ("a.png", "RGB"), ("a.png", "RGBA"), ("a.bmp", "P"), ("mi héroe.bmp", "RGB")],
)
def test_every_way_of_saving_a_picture_gives_the_same_frame(scene, tmp_path, machine, name, mode):
    pixels = noise(24, 16)
    keyed = Image.fromarray(composed((pixels, 0, 0), size=(24, 16), backdrop=(255, 0, 255)))
    palette = Image.new("P", (1, 1))
    palette.putpalette([255, 0, 255, 255, 0, 0, 0, 255, 0, 255, 255, 255])
    forms = {"RGBA": Image.fromarray(pixels), "RGB": keyed, "P": keyed.quantize(palette=palette)}
    forms[mode].save(tmp_path / name)
    picture = scene(f'images.a.file = "{name}"\nactors.a.sheet = "a"', machine=machine).picture()
    assert_same(picture, composed((pixels, 0, 0), size=picture.shape[1::-1]))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("every =", "evry =", ["line 10", '"evry"', 'Did you mean "every"?']),
        ("[actors.", "[actor.", ["line 14", '"actor"', 'Did you mean "actors"?']),
        ("hero.png", "herro.png", ["line 3", '"herro.png"', 'Did you mean "hero.png"?']),
        ("hero.png", "cut.png", ["line 3", "cut.png", "cut off"]),
        ("4, 5]", "4, 6]", ["line 8", "image 6", "0 to 5"]),
        ('play = "down"', 'play = "dwon"', ["line 16", '"dwon"', 'Did you mean "down"?']),
        ('sheet = "hero"', 'sheet = "heor"', ["line 7", '"heor"', 'Did you mean "hero"?']),
        ('"loop"', '"lop"', ["line 11", '"lop"', 'Did you mean "loop"?']),
        ("\n[sheets", 'machine = "snes"\n[sheets', ["line 1", "snes", "gba, cpc"]),
        ("[32, 32]", "[0, 32]", ["line 4", "size", "0 will not do"]),
        ("[32, 32]", "[33, 64]", ["line 4", "[33, 64]", "192x32"]),
        ("[32, 32]", '"32x32"', ["line 4, sheets.hero.size: ", "as in [32, 16]"]),
        ("dy = 1", "dy\xa0= 1", ["line 9", "no-break space"]),
        ('play = "down"', 'depth = "16"', ["line 16", "Leave out the quotes"]),
        ("[actors.hero]", "[maps.map]\n[actors.hero]", ["line 14", '"map" has a meaning']),
        ('sheet = "hero"', 'sheet = "\\u001b[2J"', ["line 7", '"\\x1b[2J"']),
        ("every = 61", "every = 0", ["line 10, animations.down.every: 0"]),
        ('"loop"', "loop", ["line 11", 'quotes: end = "loop"']),
        ("[actors.hero]", "[actors]", ["line 15", "as in [actors.hero]"]),
        ("[actors.hero]", "[timeline]", ["line 14", "[[timeline]]"]),
        ('play = "down"', "frames = 9", ["line 16", "top of the file"]),
        ("hero.png", "art\\new.png", ["line 3", '"art\\new.png"', "/ in place of \\"]),
        ("\n[sheets", "texts.a.say = '{her.x}'\n[sheets", ["line 1", 'Did you mean "hero"?']),
        ("[40, 12]", "[40]", ["line 15", "actors.hero.at", "too short"]),
        ("dy = 1", "dy = [1, 2]", ["line 9", "2 values", "6"]),
        ("dy = 1", "dy = 128", ["line 9", "128", "127"]),
        pytest.param(SAMPLE, " \n", ["empty"], id="empty"),
        ("dy = 1", "dy = ", ["line 9", "broken TOML"]),
        ("hero.png", "art\\hero.png", ["line 3", "/ in place of \\"]),
        ("\n[sheets", "version = 2\n[sheets", ["version 2", "Upgrade"]),
        ("\n[sheets", "on.gba.actors.hero.att = 1\n[sheets", ["line 1", "on.gba.actors.hero.att"]),
        ("\n[sheets", "on.gba.actors.hero.play = 'up'\n[sheets", ["line 1", "on.gba", '"up"']),
        ("\n[sheets", "on.cpc.machine = 'gba'\n[sheets", ["line 1", '"machine" to the top']),
        ("\n[sheets", "on.cpd.frames = 1\n[sheets", ["line 1", 'Did you mean "cpc"?']),
    ],
)
def test_bad_input_exits_with_2_and_names_the_word(beamstep, write, tmp_path, old, new, words):
    path = write(SAMPLE.replace(old, new))
    (tmp_path / "cut.png").write_bytes((tmp_path / "hero.png").read_bytes()[:500])
    status, said = beamstep("run", path, "--capture", "out.gif")
    assert status == 2
    assert [word for word in ["scene.toml", *words] if word not in said] == [], said
    assert not list(tmp_path.glob("*.gif"))


def test_utf_16_is_named(tmp_path):
    (tmp_path / "a.toml").write_text(SAMPLE, "utf-16")
    with pytest.raises(InputError, match="UTF-16"):
        scenarios.load(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('line = 80, backdrop = "red"', '"line" does nothing without "write"'),
        ("write = { BLDY = 1 }, line = 300", "the GBA has no line 300"),
        ("write = { BLDY = 0x10000 }", "does not fit the 16 bits of BLDY"),
        ('actor = "a", text = "t", visible = false', "the actor's or the text's"),
    ],
)
def test_an_entry_that_cannot_mean_what_it_says_is_refused_at_load(write, entry, message):
    with pytest.raises(InputError, match=message) as error:
        scenarios.load(
            write(f"[actors.a]\n[texts.t]\n[on.gba]\ntimeline = [{{ frame = 9, {entry} }}]")
        )
    assert error.value.fix


def test_a_name_in_another_encoding_is_named(tmp_path):
    (tmp_path / "a.toml").write_text('title = "el niño"', "cp1252")
    with pytest.raises(InputError, match=r'"ni.o" is not UTF-8'):
        scenarios.load(tmp_path / "a.toml")


def test_all_faults_are_reported_at_once(write):
    with pytest.raises(InputError, match=r'(?s)"sise".*"evry".*"ta"'):
        scenarios.load(
            write(SAMPLE.replace("size", "sise").replace("every", "evry").replace("at =", "ta ="))
        )


def test_names_that_differ_only_in_case_are_ambiguous(write, tmp_path):
    path = write(SAMPLE.replace("hero.png", "HERO.PNG"), Hero=noise(8, 8))
    if (tmp_path / "HERO.PNG").exists():
        pytest.skip("this file system ignores letter case")
    with pytest.raises(InputError, match=r"could be Hero\.png or hero\.png"):
        scenarios.load(path)


def test_a_machines_own_table_is_laid_over_the_rest(scene, tmp_path, hero):
    other = noise(192, 32, seed=9)
    save(tmp_path / "cpc.png", other)
    text = SAMPLE + "[on.cpc]\nsheets.hero.file = 'cpc.png'\nactors.hero.at = [8, 0]"
    assert_same(scene(text).picture(), composed((hero[0], 40, 13)))
    on_cpc = scene(text, machine="cpc").picture()
    assert_same(on_cpc, composed((other[:, :32], 8, 1), size=(320, 200)))


def test_the_player_takes_over_from_a_demonstration(scene):
    text = """
        actors.a = {}
        keys = [{ key = "right", when = "held", actor = "a", move = [1, 0] }]
        timeline = [
            { frame = 0, demo = true, press = "right" },
            { frame = 0, demo = true, repeat = 2, actor = "a", move = [0, 1] },
            { frame = 15, actor = "a", set = { kept = true } },
        ]
    """
    run = scene(text, frames=10)
    run.press("a")
    run.step(10)
    assert (run.actors["a"].at, run.actors["a"].vars) == ((10, 5), {"kept": True})
