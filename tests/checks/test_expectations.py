import pytest

import scenarios
from tests.scenario.art import SAMPLE, solid

RUN = "frames = 62\n" + SAMPLE
SHOTS = """
[templates.shot]
sheet = "hero"
life = 3
vars = { power = 2 }

[[timeline]]
frame = 1
spawn = "shot"
"""


def expect(*lines):
    return "\n[[expect]]\n" + "\n".join(lines)


def test_the_sample_passes_and_fails_when_off_by_one(beamstep, write, machine):
    entry = expect("frame = 61", 'actor = "hero"', "at = [40, 14]", "image = 1")
    status, said = beamstep("check", write(RUN + entry), "--machine", machine)
    assert status == 0 and "1 passed" in said and machine.upper() in said
    for wrong in "[40, 15]", "[39, 14]":
        path = write(RUN + entry.replace("[40, 14]", wrong))
        status, said = beamstep("check", path, "--machine", machine)
        assert status == 1 and f'"hero" has at = [40, 14], not {wrong}' in said
        assert "frame 61" in said and "line 22, expect[1].at" in said


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("image = 0", "image = 1"),
        ("visible = true", "visible = false"),
        ('playing = "down"', 'playing = ""'),
        ("vars = { lives = 3 }", "vars = { lives = 4 }"),
        ("vars = { lives = 3.0 }", 'vars = { lives = "3" }'),
        ('vars = { name = "Zoë" }', 'vars = { nane = "Zoë" }'),
    ],
)
def test_each_key_of_an_actor(checked, right, wrong):
    text = RUN + 'vars = { lives = 3, name = "Zoë" }'
    entries = (expect("frame = 60", 'actor = "hero"', line) for line in (right, wrong))
    result = checked(text + "".join(entries))
    (failure,) = result["failures"]
    assert failure["place"].endswith(f"expect[2].{wrong.split()[0]}")
    assert (result["status"], result["tested"], failure["frame"]) == ("failed", 2, 60)


def test_a_fraction_of_a_pixel(checked):
    text = 'frames = 3\nactors.hero = { velocity = [0.1, 0.5] }\n[[expect]]\nactor = "hero"\nat = '
    statuses = [
        checked(text + at)["status"] for at in ("[0, 1]", "[0.3, 1.5]", "[0, 2]", "[0, 1.4]")
    ]
    assert statuses == ["passed", "passed", "failed", "failed"]


def test_a_cell(checked):
    text = 'frames = 1\nsheets.tile.file = "tile.png"\nactors.hero.cell = [1, 0]\n'
    text += (
        'map = { sheet = "tile", layers.floor = [[0, 0], [0, 0]] }\n[[expect]]\nactor = "hero"\n'
    )
    assert checked(text + "cell = [1, 0]", tile=solid(64, 32, (0, 255, 0)))["status"] == "passed"
    assert checked(text + "cell = [0, 1]")["failures"][0]["actual"] == [1, 0]


@pytest.mark.parametrize(
    ("frame", "line", "status"),
    [
        (0, "visible = false", "passed"),
        (0, "visible = true", "failed"),
        (2, "vars.power = 2", "passed"),
        (2, "visible = false", "failed"),
        (9, "visible = false", "passed"),
        (9, "vars.power = 2", "failed"),
    ],
)
def test_spawned_actors_by_type(checked, frame, line, status):
    entry = expect(f"frame = {frame}", 'actor = "shot"', line)
    assert checked("frames = 10\n" + SAMPLE + SHOTS + entry)["status"] == status


@pytest.mark.parametrize("settings", ["", 'machine = "cpc"', 'machine = "cpc"\ncpc.mode = 0'])
def test_a_pixel_is_counted_as_an_actors_place_is(checked, settings):
    text = f'{settings}\nframes = 1\nimages.dot.file = "dot.png"\n'
    text += 'actors.dot = { sheet = "dot", at = [100, 50] }\n'
    # Neither machine has this very red, and both show it as their own.
    entries = (expect(f"pixel = [{x}, 50]", 'colour = "#fc0000"') for x in (99, 100, 103, 104))
    result = checked(text + "".join(entries), dot=solid(4, 1, (255, 0, 0)))
    assert [(it["subject"], it["expected"], it["actual"]) for it in result["failures"]] == [
        (f"pixel [{x}, 50]", "#ff0000", "#000000") for x in (99, 104)
    ]


def test_printed_text(checked, tmp_path):
    (tmp_path / "game.bas").write_text('10 PRINT "SCORE";40+2\n20 FOR i=1 TO 500:NEXT:PRINT "END"')
    entries = [
        expect('text = "SCORE 42\\nEND"'),
        expect("frame = 10", 'text = "SCORE 42"'),
        expect("frame = 10", 'text = "END"'),
        expect("frame = 200", 'text = "END"'),
    ]
    result = checked('script = "game.bas"' + "".join(entries))
    (failure,) = result["failures"]
    assert "expect[3]" in failure["place"] and "SCORE 42" in failure["fix"]
    assert result["frames"] == 201


def test_text_on_the_screen(checked):
    text = 'frames = 1\nactors.hero.vars.gold = 7\ntexts.purse.say = "Gold {hero.gold}"'
    assert checked(text + expect('text = "Gold 7"'))["status"] == "passed"
    assert checked(text + expect('text = "Gold 8"'))["status"] == "failed"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['actor = "hreo"', "image = 1"], ["line 20, expect[1].actor", 'Did you mean "hero"?']),
        (["frame = 62", 'actor = "hero"', "image = 1"], ["line 20", "past the run", "frames = 63"]),
        (["frame = 3"], ["line 19, expect[1]", "tests nothing"]),
        ([], ["tests nothing"]),
        (['actor = "hero"', "vars = {}"], ['tests nothing about "hero"']),
        (["at = [1, 2]"], ['"at" is about no actor']),
        (["pixel = [1, 2]"], ['"colour"']),
        (['colour = "red"'], ['"pixel"']),
        (["pixel = [240, 0]", 'colour = "red"'], ["line 20", "off the screen", "[239, 159]"]),
        (["pixel = [0, 160]", 'colour = "red"'], ["off the screen"]),
        (['actor = "hero"', 'playing = "dwon"'], ["line 21", 'Did you mean "down"?']),
        (['actor = "hero"', "cell = [1, 1]"], ["line 19", "no map"]),
        (['text = ""'], ["tests nothing"]),
        (['color = "red"'], ['Did you mean "colour"?']),
    ],
)
def test_an_entry_that_makes_no_sense_is_located(beamstep, write, lines, words):
    status, said = beamstep("check", write(RUN + expect(*lines)))
    assert status == 2 and "scene.toml" in said
    assert [word for word in words if word not in said] == []


def test_a_name_that_a_script_never_gives_is_refused(checked):
    script = 'def play(stage):\n    yield\n    stage.spawn("hero", name="ghost")'
    entry = expect("frame = 0", 'actor = "ghost"', "visible = false")
    assert checked(RUN + entry, script)["status"] == "passed"
    assert (
        'Did you mean "ghost"?' in checked(RUN + entry.replace("ghost", "ghots"), script)["error"]
    )


def test_a_variable_that_json_lacks_is_reported(checked):
    script = """
    import numpy
    def play(stage):
        stage.actors["hero"].vars.update(a=numpy.arange(3), b=float("nan"), c={1}, d=numpy.int8(1))
    """
    result = checked(
        RUN + expect('actor = "hero"', "vars = { a = 1, b = 1, c = 1, d = 1 }"), script
    )
    assert [failure["actual"] for failure in result["failures"]] == ["[0 1 2]", "nan", "{1}"]


def test_from_pytest(write):
    entry = expect('actor = "hero"', "image = 1")
    assert scenarios.check(write(RUN + entry), machine="cpc")["machine"] == "cpc"
    with pytest.raises(AssertionError, match='"hero" has image = 1, not 2'):
        scenarios.check(write(RUN + entry.replace("1", "2")))
    with pytest.raises(scenarios.InputError, match="tests nothing"):
        scenarios.check(write(RUN + expect()))


def test_vars_with_no_actor_are_a_basic_programs(checked, tmp_path):
    (tmp_path / "a.bas").write_text('10 score=42:lives%=3:n$="ADA":n=1:DIM m(4):m(3)=0.1\n')

    def failures(variables):
        result = checked(f'script = "a.bas"\nexpect = [{{ vars = {{ {variables} }} }}]')
        return [failure["message"] for failure in result["failures"]]

    assert failures('Score = 42, lives = 3, "n$" = "ADA", "m(3)" = 0.1') == []
    assert failures('score = 41, scor = 1, n = 1, "m(5)" = 0') == [
        "score is 42, not 41",
        'the program has no variable "scor"',
        '"n" could be N! or N$',
        'the program has no "m(5)"',
    ]


def test_a_scene_has_no_vars_of_its_own(checked):
    assert "is about no actor" in str(checked("expect = [{ vars = { score = 1 } }]")["error"])


def test_an_anima_array_is_zero_until_it_is_set(checked, tmp_path):
    (tmp_path / "a.ani").write_text("score = 7\nE1(2) = 5\n")
    variables = 'score = 7, "e1(2)" = 5, "e1(9)" = 0, "e2(0)" = 0'
    assert checked(f'script = "a.ani"\nexpect = [{{ vars = {{ {variables} }} }}]')["failures"] == []
