"""A check gives the same on several cores as on one. Each worker takes seconds to start."""

import contextlib
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scenarios.checks import schedule
from scenarios.cli import main
from tests.paths import ROOT
from tests.scenario.art import noise, save

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")

TALKER = """
import os, sys
class Own:
    def __repr__(self):
        return "own"
def play(stage):
    print("out", __name__, end=" ")
    print("é")
    print("err", __name__, file=sys.stderr)
    os.write(2, b"raw\\n")
    stage.actors["hero"].vars["thing"] = Own()
    yield
"""
HERO = 'sheets.hero = { file = "art.png" }\nactors.hero = { sheet = "hero" }\n'


def golden(name, more=""):
    return f'frames = 2\n{more}\n[[expect]]\ngolden = "{name}"\n'


def scripted(name, code, frames=2):
    return {f"{name}.toml": f'frames = {frames}\nscript = "{name}.py"', f"{name}.py": code}


MIXED = {
    "a.toml": golden("Goldens/a.png", f'script = "a.py"\n{HERO}'),
    "a.py": TALKER,
    "b.toml": golden("goldens/b.png"),  # in the folder that a.toml makes
    "c.toml": golden("shared.png"),
    "d.toml": golden("art.png"),  # which other scenarios read
    "e.toml": f'script = "a.py"\nframes = 2\n{HERO}[[expect]]\nactor = "hero"\nvars.thing = 1',
    "f.toml": "frames = [",
    "g.toml": golden("shared.png"),
    "h.toml": golden("disputed.png"),
    "i.toml": golden("disputed.png", HERO),
    "j.toml": golden("twice.png", HERO) + '[[expect]]\nframe = 0\ngolden = "twice.png"',
    **scripted("k", "print('loading')\ndef play(stage):\n    yield\n    1 / 0"),
    "signal.py": "raise SystemExit('a worker imported this')",
}


def make(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def start(folder, *arguments, **streams):
    command = [sys.executable, "-P", "-m", "scenarios", "check", ".", *arguments]
    (scratch := folder.parent / "scratch").mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(scratch), "TERM": "xterm"}
    return subprocess.Popen(command, cwd=folder, env=environment, **streams)


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture
def said(capfd):
    """Checks the current folder, and gives the status and what was printed to each stream."""

    def said(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(["check", ".", *arguments])
        out, err = capfd.readouterr()
        assert multiprocessing.active_children() == []
        return ending.value.code, out, re.sub("Compiling the kernels.*\n", "", err)

    return said


@pytest.mark.parametrize("options", [["--update", "--html", "r.html"], ["--json"]])
def test_workers_print_and_write_what_one_core_does(said, tmp_path, options):
    outcomes, folder = [], tmp_path / "scenes"
    for jobs in "1", "2":
        make(folder, MIXED)
        save(folder / "art.png", noise(240, 160))
        with contextlib.chdir(folder):
            outcomes.append((*said("nowhere", "--jobs", jobs, *options), contents(folder)))
        shutil.rmtree(folder)
    assert outcomes[0] == outcomes[1]
    status, out, err, files = outcomes[1]
    assert status == 2 and err.count("err beamstep_script_a\nraw\n") == 2
    assert "out beamstep_script_a é" in (err if "--json" in options else out)
    if "--update" in options:
        assert {str(Path("Goldens/b.png")), "shared.png", "r.html"} <= files.keys()
        assert "cannot write it" in err and "they draw it differently" in err


def test_a_worker_that_dies_is_named_and_loses_no_other_scenario(said, tmp_path, monkeypatch):
    dies = "import os\ndef play(stage):\n    print('last words')\n    os._exit(7)"
    make(tmp_path, {**scripted("a", dies), "b.toml": "frames = 1", "c.toml": "frames = 1"})
    monkeypatch.chdir(tmp_path)
    status, out, err = said("--jobs", "2")
    assert status == 2 and re.search(r"last words\nERROR a.toml.*PASS  b.*PASS  c", out, re.S)
    assert "a.toml: the process that was checking it ended with status 7" in err


def test_workers_join_only_a_check_that_goes_on(said, tmp_path, monkeypatch):
    tells = "import os\ndef play(stage):\n    print(os.getpid())\n    open('told', 'w').close()"
    waits = (
        "import os, time\ndef play(stage):\n    print(os.getpid())\n"
        "    while not os.path.exists('told'):\n        time.sleep(0.05)\n        yield"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(schedule, "cores", lambda: 2)
    for worth, first, in_this_process in (1e9, tells, [True, True]), (0, waits, [True, False]):
        monkeypatch.setattr(schedule, "WORTH_SHARING", worth)
        make(tmp_path, scripted("a", first, 2000) | scripted("b", tells))
        status, out, _ = said()
        assert [
            int(pid) == os.getpid() for pid in re.findall(r"^\d+$", out, re.M)
        ] == in_this_process
        assert status == 0
        (tmp_path / "told").unlink()


def test_where_no_process_can_start_the_command_plays_them_all(said, tmp_path, monkeypatch):
    make(tmp_path, {"a.toml": "frames = 1", "b.toml": "frames = 1"})
    monkeypatch.chdir(tmp_path)

    def refuse(*_):
        raise NotImplementedError("this system has no semaphores")

    monkeypatch.setattr("scenarios.checks.worker.ProcessPoolExecutor", refuse)
    status, out, _ = said("--jobs", "2")
    assert status == 0 and "2 passed" in out


@pytest.mark.skipif(sys.platform != "linux", reason="needs affinity")
def test_the_cores_are_those_of_the_affinity_and_the_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 2, 5})
    monkeypatch.setattr(schedule, "_CPU_QUOTA", quota := tmp_path / "cpu.max")
    assert schedule.cores() == 3
    for text, cores in ("max 100000", 3), ("150000 100000", 2), ("800000 100000", 3):
        quota.write_text(text)
        assert schedule.cores() == cores


@posix
def test_a_terminal_shows_progress_and_one_compile_and_a_stop_leaves_nothing(tmp_path):
    forever = (
        "import time\nfrom beamcore.jit.cache import announce\nannounce()\n"
        "open(__file__ + '.up', 'w').close()\ntime.sleep(60)"
    )
    make(folder := tmp_path / "scenes", scripted("a", forever) | scripted("b", forever))
    screen, terminal = os.openpty()
    with start(folder, "--jobs", "2", stdout=subprocess.PIPE, stderr=terminal) as command:
        os.close(terminal)
        shown = b""

        def announced():
            """And the bar has been drawn again: a stop in mid-write makes rich repeat the line."""
            return shown.partition(b"Compiling")[2].count(b"Checking") >= 2

        while len(list(folder.glob("*.up"))) < 2 or not announced():
            shown += os.read(screen, 1 << 16)  # which raises if the command has ended
        command.send_signal(signal.SIGTERM)
        with contextlib.suppress(OSError):  # it ends only once no process has the terminal
            while more := os.read(screen, 1 << 16):
                shown += more
        os.close(screen)
        assert (command.stdout.read(), command.wait()) == (b"", 130)
    assert b"0/2" in shown and b"interrupted" in shown and b"Traceback" not in shown
    assert shown.count(b"Compiling") == 1
    assert list((tmp_path / "scratch").iterdir()) == []
