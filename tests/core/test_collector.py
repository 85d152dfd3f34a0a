"""Pausing the garbage collector loses nothing."""

import gc
import subprocess
import sys

import pytest

from beamcore import collector
from tests.paths import ROOT

SCRIPT = """
log = open({path!r}, "w")
def play(stage):
    log.write("never closed")
    yield
"""


@pytest.mark.parametrize("block", [collector.paused, collector.importing])
def test_collecting_resumes_after_the_outermost_block_even_on_an_error(block):
    with pytest.raises(KeyError), block():
        with block():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_a_command_that_imports_nothing_new_freezes_nothing():
    frozen = gc.get_freeze_count()
    with collector.importing():
        pass
    assert gc.get_freeze_count() <= frozen


def test_a_file_that_a_script_leaves_open_is_written_at_exit(tmp_path):
    script, log = tmp_path / "script.py", tmp_path / "log.txt"
    script.write_text(SCRIPT.format(path=str(log)))
    command = [sys.executable, "-m", "scenarios", "run", script, "--headless", "--frames", "2"]
    subprocess.run(command, cwd=ROOT, check=True)
    assert log.read_text() == "never closed"
