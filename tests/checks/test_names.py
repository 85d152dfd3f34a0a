"""A name that matches nothing is reported, with the nearest that exists."""

import pytest

from tests.paths import DATA

SCENE = """frames = 4
sheets.hero = { file = "hero.png", size = 32 }
actors.hero = { sheet = "hero", type = "player", vars = { score = 5 } }
templates.gem = { sheet = "hero", vars = { worth = 1 } }
texts.t.say = "Hi"
keys = [{ key = "a", spawn = "gem", set = { shiny = true } }]
"""
SCRIPT = """
def play(stage):
    yield stage.frames(2)
    stage.actors["hero"].vars["lives"] = 3
    stage.spawn("gem", (0, 0), "ghost").vars["mood"] = 1
    yield
    stage.actors["ghost"].remove()
"""


def test_a_misspelt_variable(report):
    _, (result,) = report(DATA / "faults" / "verdicts" / "var-typos")
    (notice,) = result["notices"]
    assert "line 4" in notice and '"scroe". Did you mean "score"?' in notice


@pytest.mark.parametrize("script", [None, SCRIPT])
@pytest.mark.parametrize(
    ("entry", "slip", "meant"),
    [
        ('timeline = [{ frame = 1, needs = "player.%s", fade = 0 }]', "scor", "score"),
        ('timeline = [{ frame = 1, text = "t", say = "{hero.%s}" }]', "Score", "score"),
        ('timeline = [{ frame = 1, text = "t", say = "{%s.score}" }]', "heor", "hero"),
        ('timeline = [{ frame = 1, actor = "hero", add = { %s = 1 } }]', "scroe", "score"),
        ('timeline = [{ frame = 1, text = "t", prompt = "hero.%s" }]', "scores", "score"),
        ('events = [{ who = "hero", touches = "gem", needs = "other.%s" }]', "wroth", "worth"),
        ('events = [{ who = "gem", touches = "hero", needs = "self.%s" }]', "shiney", "shiny"),
        ('budget.allow = "sprite-time:%s"', "heor", "hero"),
        ('budget.allow = "trail:%s"', "playr", "player"),
    ],
)
def test_a_slip_anywhere(checked, script, entry, slip, meant):
    assert checked(SCENE + entry % meant, script)["notices"] == []
    (notice,) = checked(SCENE + entry % slip, script)["notices"]
    assert slip in notice and f'Did you mean "{meant}"?' in notice


@pytest.mark.parametrize(
    ("entry", "slip", "meant"),
    [
        ('texts.u.say = "{hero.%s}"', "livs", "lives"),
        ('texts.u.say = "{%s.mood}"', "gohst", "ghost"),
        ('timeline = [{ frame = 1, actor = "%s", move = [1, 0] }]', "heor", "hero"),
        ('events = [{ who = "hero", touches = "%s" }]', "gohst", "ghost"),
        ('budget.allow = "sprite-time:%s"', "gohst", "ghost"),
    ],
)
def test_what_a_script_makes_is_no_slip(checked, entry, slip, meant):
    assert checked(SCENE + entry % meant, SCRIPT)["notices"] == []
    (notice,) = checked(SCENE + entry % slip, SCRIPT)["notices"]
    assert slip in notice and f'Did you mean "{meant}"?' in notice


def test_a_template_named_in_place_of_its_type(checked):
    text = SCENE.replace("vars = { worth", 'type = "loot", vars = { worth')
    (notice,) = checked(text + 'events = [{ who = "hero", touches = "gem" }]')["notices"]
    assert 'Did you mean "loot"?' in notice
