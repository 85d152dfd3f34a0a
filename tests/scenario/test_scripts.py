"""Python scripts: their waits, their order and their errors."""

import pytest

import scenarios
from scenarios import InputError

LOGGED = "actors.log.vars = {}\n"


def log(run):
    return run.actors["log"].vars


def test_waits_end_where_they_say(scene, machine):
    script = """
        def play(stage):
            log, machine = stage.actors["log"].vars, stage.machine
            yield
            log["next"] = stage.frame
            yield stage.frames(3)
            log["later"] = stage.frame
            yield stage.line(80, 7)
            log["line"], start = (stage.frame, machine.line), machine.cycle
            yield stage.cycles(5)
            log["cycles"] = machine.cycle - start
            yield stage.hblank()
            log["hblank"] = machine.line, machine.cycle - start + 7
            yield stage.line(80)
            log["again"] = stage.frame
            yield stage.vblank()
            log["vblank"] = stage.frame, machine.line
    """
    assert log(scene(LOGGED, script, machine=machine, frames=8)) == {
        "next": 1,
        "later": 4,
        "line": (4, 80),
        "cycles": 5,
        "hblank": (80, {"gba": 1007, "cpc": 48}[machine]),
        "again": 5,
        "vblank": (6, {"gba": 160, "cpc": 240}[machine]),
    }


def test_a_script_waits_for_the_vcount_match(scene):
    script = """
        def play(stage):
            stage.write("DISPSTAT", 99 << 8)
            yield stage.vcount()
            stage.write("BACKDROP", 31)
    """
    assert scene("", script).picture()[:, 0, 0].tolist() == [0] * 99 + [255] * 61


def test_a_table_of_lines_colours_each_line(scene, machine):
    register, red = {"gba": ("BACKDROP", 31), "cpc": ("INK0", 6)}[machine]
    script = f"""
        def play(stage):
            stage.write_lines("{register}", [{red} * (line % 2) for line in range(stage.height)])
    """
    reds = scene("", script, machine=machine).picture()[..., 0]
    assert (reds[::2] == 0).all()
    assert (reds[1::2] == 255).all()


def test_scripts_run_in_order_and_can_be_switched_off(scene, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.py").write_text(
            "def play(stage):\n"
            "    while True:\n"
            f"        stage.actors['log'].vars['seen'] += '{name}'\n"
            "        yield\n"
        )
    text = """
        actors.log.vars.seen = ""
        scripts.a = { file = "a.py", order = 1 }
        scripts.b.file = "b.py"
        scripts.c.file = "c.py"
        timeline = [{ frame = 1, script = "b", enabled = false }]
    """
    assert log(scene(text, frames=2)) == {"seen": "bcaca"}


def test_randomness_comes_from_the_seed(write):
    path = write(LOGGED, "def play(stage): stage.actors['log'].x = stage.random.random()")
    runs = [scenarios.load(path, seed=seed) for seed in (1, 1, 2)]
    for run in runs:
        run.step()
    first, same, other = (run.actors["log"].x for run in runs)
    assert first == same != other


def test_a_bare_script_imports_its_neighbours_afresh(tmp_path):
    (tmp_path / "shades.py").write_text("LEFT = ['blue', 'red']")
    script = tmp_path / "Sky.PY"
    text = "import shades # é\r\ndef play(stage):\r\n  stage.screen.backdrop = shades.LEFT.pop()"
    script.write_bytes(text.encode("utf-8-sig"))
    for _ in range(2):
        run = scenarios.load(script)
        run.step()
        assert (run.picture() == (255, 0, 0)).all()


def test_recolouring_changes_the_palette(scene, machine):
    text = 'sheets.hero = { file = "hero.png", size = 32 }\nactors.a.sheet = "hero"'
    script = "def play(stage):\n    for slot in 1, 2, 3: stage.recolour('hero', slot, 'blue')"
    picture = scene(text, script, machine=machine).picture()
    assert set(map(tuple, picture.reshape(-1, 3).tolist())) == {(0, 0, 0), (0, 0, 255)}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("stage.actors['lgo']", 'no actor "lgo". Did you mean "log"?'),
        ("yield 5", "cannot wait for 5"),
        ("yield stage.line(228)", "no line 228"),
        ("yield stage.line(2.5)", "cannot be interpreted as an integer"),
        ("yield stage.frames(0)", "cannot wait for 0 frames"),
        ("while True: yield stage.cycles(0)", "no time at all"),
        ("raise SystemExit(3)", "SystemExit"),
        ("stage.lib", "no 8BP library"),
    ],
)
def test_an_error_shows_the_scripts_line_and_the_frame(scene, statement, cause):
    script = f"def play(stage):\n    yield stage.frames(7)\n    {statement}\n"
    with pytest.raises(InputError) as error:
        scene(LOGGED + "actors.log.sheet = 'hero'\nimages.hero.file = 'hero.png'", script, frames=9)
    assert "logic.py, line 3, frame 7: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x = 1\ndef play(:\n", "line 2.*SyntaxError"),
        ("x = 1", "no function play"),
        ("async def play(stage): yield", "async"),
    ],
)
def test_a_script_that_cannot_start_says_why(scene, script, message):
    with pytest.raises(InputError, match=message):
        scene("", script)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("actors['log'].y = float('nan')", "at = (0, nan). It should be a finite number."),
        ("actors['log'].velocity = 3", "velocity = 3. It should be a list."),
        ("layers['sky'].scroll = None", 'layer "sky" was given scroll = None'),
        ("texts['t'].colour = 'rouge'", "text \"t\" was given colour = 'rouge'. Write a colour"),
        ("screen.fade = 'out'", "the screen was given fade = 'out'"),
    ],
)
def test_a_value_that_the_scene_cannot_use_is_named(scene, machine, statement, cause):
    text = "images.hero.file = 'hero.png'\nactors.log.sheet = 'hero'\ntexts.t.say = 'Hi'\n"
    text += "layers.sky.file = 'hero.png'\ncpc.timing = 'instant'"
    script = f"def play(stage):\n    yield stage.frames(7)\n    stage.{statement}\n    yield\n"
    with pytest.raises(InputError) as error:
        scene(text, script, machine=machine, frames=9)
    assert "logic.py, before line 4, frame 7: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize("key", ["x", "y", "life"])
def test_a_place_or_a_life_that_is_no_number_is_refused_on_its_own_line(scene, key):
    script = f"def play(stage):\n    yield\n    stage.actors['log'].{key} = 'left'\n    yield\n"
    with pytest.raises(
        InputError, match=f"line 3, frame 1: actor \"log\" was given {key} = 'left'"
    ):
        scene("images.hero.file = 'hero.png'\nactors.log.sheet = 'hero'", script, frames=3)


def test_a_package_beside_a_script_starts_afresh_too(scene, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit" / "counts.py").write_text("SEEN = []")
    script = """
        from kit.counts import SEEN
        def play(stage):
            SEEN.append(1)
            stage.actors["log"].x = len(SEEN)
    """
    assert [scene(LOGGED, script).actors["log"].x for _ in range(2)] == [1, 1]


def test_a_script_that_is_switched_on_again_wakes_on_its_line(scene, machine):
    script = """
        def play(stage):
            while True:
                yield stage.line(80)
                stage.actors["log"].vars.setdefault(stage.frame, []).append(stage.machine.line)
    """
    text = """timeline = [
        { frame = 2, script = "script", enabled = false },
        { frame = 4, script = "script", enabled = true },
    ]"""
    run = scene(LOGGED + text, script, machine=machine, frames=5)
    assert log(run) == {0: [80], 1: [80], 4: [80]}


def test_say_changes_only_what_it_is_given(scene):
    script = """
        def play(stage):
            label = stage.say("t", "{kind.n}", colour="red")
            stage.actors["a"].vars["n"] = 0.1 + 0.2
            yield
            stage.actors["log"].vars.update(at=label.at, text=label.text)
    """
    run = scene(LOGGED + 'actors.a.type = "kind"\ntexts.t.at = [50, 60]', script, frames=2)
    assert log(run) == {"at": (50, 60), "text": "0.3"}
