"""Many files in one process, and the three reports."""

import base64
import html.parser
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scenarios.backends.budget import Finding, Reading
from scenarios.checks.finding_log import MAX_SUBJECTS, FindingLog
from scenarios.checks.heat_map import COLUMNS, HeatMap
from scenarios.examples import bundled
from scenarios.format.checks import FINDINGS
from tests.checks.test_gba_budgets import SHEET, actors
from tests.paths import ROOT

GOOD = "frames = 1"
WRONG = 'frames = 1\n[[expect]]\npixel = [0, 0]\ncolour = "red"'


def tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def test_a_folder_is_searched_and_a_bad_file_hides_no_other(report, tmp_path):
    scenes = {"a.toml": "frames = [", "b.toml": WRONG, "deep/é c.TOML": "\ufeffframes = 1\r\n"}
    others = {"pyproject.toml": "[project", "ruff.toml": "line-length = 9", ".venv/a.toml": WRONG}
    tree(tmp_path, scenes | others)
    status, results = report(".", "b.toml", "nowhere")
    assert status == 2
    assert [(it["file"], it["status"]) for it in results] == [
        ("a.toml", "error"),
        ("b.toml", "failed"),
        (str(Path("deep/é c.TOML")), "passed"),
        ("nowhere", "error"),
    ]
    assert [report(*names)[0] for names in (["deep"], ["DEEP/"], ["b.toml", "deep"])] == [0, 0, 1]
    assert report("ruff.toml")[0] == 2


def test_a_folder_with_no_scenarios_is_bad_input(beamstep, tmp_path):
    tree(tmp_path, {"empty/pyproject.toml": "[project]"})
    status, said = beamstep("check", "empty")
    assert status == 2 and "no scenarios" in said


def test_json_has_its_documented_shape_and_nothing_else_is_printed(write, tmp_path):
    script = 'print("loading")\ndef play(stage):\n    print("playing")'
    path = write(SHEET + actors(46) + WRONG.partition("\n")[2], script)
    command = [sys.executable, "-m", "scenarios", "check", "--json", path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    document = json.loads(done.stdout)
    printed = re.sub("Compiling the kernels.*\n", "", done.stderr)
    assert (done.returncode, printed) == (1, "loading\nplaying\n")
    assert document | {"scenarios": []} == {"version": 1, "status": "failed", "scenarios": []}
    (result,) = document["scenarios"]
    manual = (ROOT / "docs/checking.md").read_text("utf-8")
    keys = [*result, *result["failures"][0], *result["findings"][0], *result["timing"], *FINDINGS]
    assert [key for key in keys if f"`{key}`" not in manual] == []
    assert len(keys) == 14 + 9 + 14 + 4 + len(FINDINGS)


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.images, self.links = set(), "", {}, []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        named = dict(attrs)
        self.links += [named[key] for key in ("src", "href") if key in named]
        if tag == "img":
            data = base64.b64decode(named["src"].removeprefix("data:image/png;base64,"))
            self.images[named["alt"]] = np.array(Image.open(io.BytesIO(data)))

    def handle_data(self, data):
        self.text += data


def test_the_page_has_a_heat_map_and_the_worst_frame(beamstep, write, tmp_path):
    crowd = actors(46, more=lambda n: 'visible = false\ntype = "crowd"')
    shown = '[[timeline]]\nframe = {}\nactor = "crowd"\nvisible = {}\n'
    text = SHEET + crowd + shown.format(1, "true") + shown.format(2, "false")
    assert beamstep("check", write(text), "--html", "out/report.html")[0] == 1
    page = Page(tmp_path / "out/report.html")
    red = page.images["heat map"][..., 0] == 255
    assert red.shape == (160, 3)
    assert np.argwhere(red).tolist() == [[line, 1] for line in range(50, 82)]
    assert page.images["frame 1"].shape == (160, 240, 3) and page.images["frame 1"].any()
    assert "frame 1, line 50" in page.text
    assert all(link.startswith(("data:", "#")) for link in page.links)


@pytest.mark.skipif(sys.platform == "win32", reason="no file there can have such a name")
def test_users_text_stays_text(beamstep, tmp_path):
    name = "[red]<script>$body:smile:&amp;"
    text = f'frames = 1\nactors."{name}\\u001b" = {{}}\n[[expect]]\nactor = "{name}\\u001b"\n'
    tree(tmp_path, {f"{name}.toml": text + 'at = [1, 1]\ngolden = "\\"><b>.png"', "b.toml": name})
    status, said = beamstep("check", ".", "--html", "report.html")
    page = Page(tmp_path / "report.html")
    assert status == 2 and not page.tags & {"script", "b"}
    for shown in said, page.text:
        assert f"{name}.toml" in shown and f'"{name}\\x1b" has at' in shown and "\x1b" not in shown


def test_the_page_takes_no_scenarios_place(beamstep, tmp_path):
    tree(tmp_path, {"a.toml": GOOD, "b.toml": GOOD})
    assert beamstep("check", "--html", "a.toml", "b.toml")[0] == 2
    assert (tmp_path / "a.toml").read_text() == GOOD


def test_a_long_run_keeps_its_peaks_in_a_chart_of_bounded_size():
    heat_map, limit = HeatMap("", ""), np.full(4, 10)
    for frame in range(4 * COLUMNS + 1):
        load = np.array([0, 20 * (frame == 1001), 0, 0])
        heat_map.add(Reading(frame, load, limit, []), lambda frame=frame: np.array(frame))
    assert heat_map.span == 8 and heat_map.loads.shape == (4, COLUMNS // 2 + 1)
    assert np.argwhere(heat_map.loads).tolist() == [[1, 1001 // 8]]
    assert heat_map.worst.frame == heat_map.picture == 1001


def test_the_ledger_is_bounded():
    log = FindingLog()
    log.add(Finding("trail", f"name {n}", 1, 0, "", "") for n in range(MAX_SUBJECTS + 1))
    log.add([Finding("trail", "name 0", 5, 0, "", "", frame=7)])
    first, *others = log.entries()
    assert len(others) == MAX_SUBJECTS - 1
    assert (first.first.value, first.worst, first.frames, first.last_frame) == (1, 5, 2, 7)


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_example_passes(beamstep, name):
    status, said = beamstep("check", name)
    assert status == 0, said
