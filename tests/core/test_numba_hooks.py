"""Each private member of Numba that we override or set still has its effect.

Python lets an override go unused in silence once the base class renames a member. Kernels would
then be served stale, or take minutes to compile. test_jit.py tests the disk cache across runs.
"""

import importlib.util
import pickle
import sys
import zlib

import numba
import numpy as np
import pytest
from numba.core import codegen

from beamcore import jit
from beamcore.jit import cache, linking

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

SOURCE = "from beamcore.jit import entry\n@entry\ndef answer():\n    return 42\n"


def subclasses_of_numbas():
    classes = [it for module in (cache, linking) for it in vars(module).values()]
    return [
        it
        for it in classes
        if isinstance(it, type)
        and it.__module__ in (cache.__name__, linking.__name__)
        and it.__base__.__module__.startswith("numba.")
    ]


def test_every_method_of_our_subclasses_overrides_one_of_numbas():
    members = [
        (ours, name)
        for ours in subclasses_of_numbas()
        for name, member in vars(ours).items()
        if callable(member) and not name.startswith("__")
    ]
    assert members
    assert [(ours, name) for ours, name in members if not hasattr(ours.__base__, name)] == []


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a package of one entry afresh, as a new run would, and gives that entry."""
    package = tmp_path / "hooked"
    package.mkdir()
    (package / "__init__.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def load():
        spec = importlib.util.spec_from_file_location("hooked", package / "__init__.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "hooked", module)
        spec.loader.exec_module(module)
        return module.answer

    return load


def was_cached(entry):
    assert entry() == 42
    return bool(entry.stats.cache_hits)


def test_the_cache_is_used_until_our_fingerprint_changes(load, monkeypatch):
    assert [was_cached(load()), was_cached(load())] == [False, True]
    monkeypatch.setattr(cache, "_fingerprint", lambda _: "a callee was edited")
    assert [was_cached(load()), was_cached(load())] == [False, True]


def test_cached_code_is_stored_under_a_checksum(load, tmp_path):
    load()()
    (file,) = tmp_path.rglob("*.nbc")
    assert b"answer" in zlib.decompress(pickle.loads(file.read_bytes()))


def test_bounds_checked_code_is_cached_apart(load, tmp_path, monkeypatch):
    for checked in 0, 1:
        monkeypatch.setattr(numba.config, "BOUNDSCHECK", checked)
        assert not was_cached(load())
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_a_kernel_has_no_reference_counts_and_no_wrappers(monkeypatch):
    modules = watch_modules(monkeypatch)

    @jit.kernel
    def first(array):
        return array[0]

    def allocating():
        return np.zeros(1)[0]

    assert numba.njit(lambda array: first(array))(np.array([7])) == 7
    assert not any(word in modules["first"] for word in ("cpython", "cfunc.", "NRT_"))
    assert numba.njit(allocating)() == 0
    with pytest.raises(numba.NumbaError):
        jit.entry(allocating)()


def watch_modules(monkeypatch):
    """The LLVM code of each function that is compiled from now on, by name."""
    modules, numbas = {}, codegen.JITCodeLibrary.add_ir_module

    def watched(library, module):
        name = library.name.rpartition(".")[2]
        modules[name] = modules.get(name, "") + str(module)
        numbas(library, module)

    monkeypatch.setattr(codegen.JITCodeLibrary, "add_ir_module", watched)
    return modules


@pytest.mark.parametrize("step", ["_optimize_final_module", "_finalize_final_module"])
def test_only_the_entry_is_optimised_and_turned_into_machine_code(monkeypatch, step):
    libraries, numbas = [], getattr(codegen.JITCodeLibrary, step)

    def watched(library):
        libraries.append(library.name.rpartition(".")[2])
        numbas(library)

    monkeypatch.setattr(codegen.JITCodeLibrary, step, watched)

    @linking.kernel
    def callee(value):
        return value + 1

    def caller(value):
        return callee(value)

    assert numba.njit(caller)(1) == 2
    assert "caller" in libraries
    assert "callee" not in libraries


@pytest.mark.parametrize(
    ("link", "attribute"), [(linking.kernel, "noinline"), (linking.inlined, "alwaysinline")]
)
def test_a_linked_kernel_is_inlined_only_if_it_asks(monkeypatch, link, attribute):
    modules = watch_modules(monkeypatch)

    @link
    def callee(value):
        return value + 1

    assert numba.njit(lambda value: callee(value))(1) == 2
    assert attribute in modules["callee"]
