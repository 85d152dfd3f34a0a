"""The kernels' disk cache, on a small package that uses it as the machines do."""

import ctypes
import importlib
import os
import subprocess
import sys

import pytest

from beamcore.jit import machine_code
from beamcore.jit.cache import source_files
from tests.paths import ROOT

CALLEE = "from beamcore.jit import kernel\n@kernel\ndef value():\n    return {}\n"
ENTRY = """
from beamcore.jit import entry
from toy.callee import value
@entry
def run():
    return value()
"""
WITH_ARRAYS = """
import sys
import numpy as np
from beamcore.jit import entry
@entry
def least(array, index):
    if index < 0:
        raise IndexError
    array[:2] = 7
    return min(array[index], array.sum())
def run():
    try:
        least(np.arange(4), -1)
    except IndexError:
        value = least(np.arange(4), 0)
    assert ("numba.np.linalg" in sys.modules) == bool(least.stats.cache_misses)
    return value
"""


class Toy:
    def __init__(self, folder):
        self.folder = folder
        self.package = folder / "toy"
        self.package.mkdir()
        (self.package / "__init__.py").write_text(ENTRY)
        (self.package / "callee.py").write_text(CALLEE.format(1))

    def start(self, code="import toy; print(toy.run())", **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        environment |= {"PYTHONPATH": str(ROOT), **settings}
        command = [sys.executable, "-B", "-c", code]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=environment, text=True, **pipes)

    def run(self, process=None, **settings):
        """What the kernel returned, and whether the run said that it was compiling."""
        out, said = (process or self.start(**settings)).communicate()
        assert out, said
        return int(out), said.startswith("Compiling")


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_a_changed_callee_is_never_served_from_the_cache(toy):
    assert [toy.run(), toy.run()] == [(1, True), (1, False)]
    (toy.package / "callee.py").write_text(CALLEE.format(2))
    assert toy.run() == (2, True)


@pytest.mark.parametrize("checked", ["0", "1"])
def test_cached_code_runs_and_raises_without_numbas_compiler(toy, checked):
    (toy.package / "__init__.py").write_text(WITH_ARRAYS)
    results = [toy.run(NUMBA_BOUNDSCHECK=checked) for _ in range(2)]
    assert results == [(7, True), (7, False)]


def test_processes_that_take_turns_compile_a_kernel_once(toy):
    code = """if True:
        import os, pathlib, time, toy
        from beamcore.jit.turns import taking_turns
        here = pathlib.Path()
        (here / f"{os.getpid()}.up").touch()
        while len(list(here.glob("*.up"))) < 2:
            time.sleep(0.01)
        with taking_turns(here):
            toy.run()
        print(len(toy.run.stats.cache_misses))
    """
    assert sorted(toy.run(each)[0] for each in [toy.start(code), toy.start(code)]) == [0, 1]


def test_only_an_edit_to_what_the_entry_imports_compiles_it_again(toy):
    callee = "from toy import (  # the constants\n    numbers as n,\n)\n" + CALLEE.format("n.ONE")
    (toy.package / "callee.py").write_text(callee)
    (toy.package / "numbers.py").write_text("ONE = 1")
    assert toy.run() == (1, True)
    (toy.package / "basic.py").write_text("import toy")
    assert toy.run() == (1, False)
    (toy.package / "numbers.py").write_text("ONE = 2")
    assert toy.run() == (2, True)


@pytest.mark.parametrize(
    ("module", "needed"),
    [
        ("cpcsim.scheduler", {"cpcsim/video/crtc.py", "cpcsim/colours.py"}),
        ("cpcsim.eightbp.kernels.stars", {"cpcsim/eightbp/kernels/painting.py"}),
        ("gbasim.scheduler", {"gbasim/ppu/merge.py", "gbasim/clock.py", "beamcore/jit/simd.py"}),
    ],
)
def test_the_machines_kernels_depend_on_neither_basic_nor_machine_py(module, needed):
    importlib.import_module(module)
    files = {file.relative_to(ROOT).as_posix() for file in source_files(module)}
    assert needed | {"beamcore/jit/linking.py", "beamcore/jit/cache.py"} <= files
    assert [file for file in files if "/basic/" in file or file.endswith("/machine.py")] == []


@pytest.mark.parametrize("kind", ["nbi", "nbc"])
def test_a_damaged_cache_is_made_again(toy, kind):
    toy.run()
    (file,) = toy.package.rglob(f"*.{kind}")
    data = file.read_bytes()
    middle = len(data) // 2
    file.write_bytes(data[:middle] + bytes(20) + data[middle + 20 :])
    assert [toy.run(), toy.run()] == [(1, True), (1, False)]


@pytest.mark.skipif(sys.platform == "win32", reason="no variable moves the user's cache folder")
def test_a_read_only_install_caches_in_the_users_folder_or_nowhere(toy, tmp_path):
    # A file where the folder should be stops even root.
    (toy.package / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(toy.package / "__pycache__"))
    assert toy.run(**nowhere) == (1, True)
    home = dict.fromkeys(nowhere, str(tmp_path))
    assert [toy.run(**home), toy.run(**home)] == [(1, True), (1, False)]


def test_two_first_runs_at_once_both_work(toy):
    assert [toy.run(process)[0] for process in [toy.start(), toy.start()]] == [1, 1]
    assert toy.run() == (1, False)


def test_an_interrupt_in_a_compilers_callback_is_not_lost():
    @ctypes.CFUNCTYPE(None)
    def callback():
        raise KeyboardInterrupt

    class Compiler:
        def compile(self, signature):
            callback()
            raise RuntimeError("no compiled object yet")

    with pytest.raises(KeyboardInterrupt):
        machine_code(Compiler())
