"""The manual is true: its samples run, its links lead somewhere, and it names what is public."""

import importlib
import re
import shlex
import shutil

import pytest

import scenarios
from scenarios import cli
from scenarios.format.reader import parse
from scenarios.format.scenario import Scenario
from scenarios.starters import STARTER_ART, json_schema
from tests.paths import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if samples(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("python")
def test_python_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for sample in samples(page, "python"):
        assert not re.search(r"(from|import) (scenarios|gbasim|cpcsim|beamcore)\.", sample)
        exec(compile(sample, page.name, "exec"), names)


@pages_with("toml")
def test_toml_samples_are_scenarios(page):
    for sample in samples(page, "toml"):
        assert parse(sample, page).scenario.model_fields_set


def commands(sample):
    lines = (shlex.split(line, comments=True) for line in sample.splitlines())
    return [words[1:] for words in lines if words[:1] == ["beamstep"]]


def test_every_command_line_is_one_that_beamstep_takes():
    lines = [line for page in PAGES for it in samples(page, "sh") for line in commands(it)]
    assert len(lines) > 10
    for name, *arguments in lines:
        cli.beamstep.get_command(None, name).make_context(name, arguments)


def test_the_tutorial_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    shutil.copy(STARTER_ART, "hero.png")
    for language, sample in samples(DOCS / "tutorial.md", "(sh|toml)"):
        if language == "toml":
            with (tmp_path / "game" / "scene.toml").open("a") as scene:
                scene.write(sample)
        for arguments in commands(sample):
            with pytest.raises(SystemExit) as ending:
                cli.main([word for word in arguments if word != "--watch"])
            assert ending.value.code == 0, arguments
    made = "game/top-of-jump.png", "report.html", "jump.gif", "gba/Makefile", "cpc/show.bas"
    assert all((tmp_path / name).stat().st_size for name in made)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("package", ["scenarios", "gbasim", "cpcsim"])
def test_every_public_name_exists_and_is_documented(package):
    module = importlib.import_module(package)
    for name in module.__all__:
        assert callable(getattr(module, name))
        assert re.search(rf"[`.]{name}\b", MANUAL), name


def test_every_key_of_a_scenario_is_documented():
    schema = Scenario.model_json_schema()
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    code = " ".join(re.findall(r"```.*?```|`[^`\n]*`", MANUAL, re.S))
    assert keys - set(re.findall(r"\w+", code)) == set()


def test_the_json_schema_is_up_to_date():
    fix = "Copy it from a folder that `beamstep new` makes."
    assert (DOCS / "scenario.schema.json").read_text("utf-8") == json_schema(), fix


PROMISED = {
    "Run": "actors click finished frame machine notices picture press release start_sound step"
    " take_sound text type vars",
    "run": "border capture frames headless loader machine range record replay save-disc"
    " scale seed watch",
    "check": "html jobs json machine update",
    "export": "compress machine margin out project target",
    "new": "art example machine margin size spacing",
    "bench": "frames machine",
}


@pytest.mark.parametrize("name", PROMISED)
def test_the_promised_members_and_flags_are_all_that_there_are(name):
    if name == "Run":
        found = [member for member in dir(scenarios.Run) if not member.startswith("_")]
    else:
        options = cli.beamstep.get_command(None, name).params
        found = [flag[2:] for option in options for flag in option.opts if flag.startswith("--")]
    assert sorted(found) == PROMISED[name].split()
