"""Imports point one way, and a module's private names are its own."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict

import numba
import pytest

from tests.paths import ROOT

PACKAGES = ("beamcore", "gbasim", "cpcsim", "scenarios")
ONLY_IN = {
    "gbasim": ("gbasim", "scenarios"),
    "cpcsim": ("cpcsim", "scenarios"),
    "scenarios": ("scenarios",),
    "pyglet": ("scenarios.window", "scenarios.studio"),
    "imgui_bundle": ("scenarios.studio",),
    "numba": ("beamcore.jit",),
    "llvmlite": ("beamcore.jit",),
}
TREES = {
    path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_bytes())
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def imported_names(tree):
    """Wherever in the file, so also for type checking and inside functions."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from ((*node.module.split("."), alias.name) for alias in node.names)


def module_of(name, modules):
    for length in range(len(name), 0, -1):
        for module in name[:length], (*name[:length], "__init__"):
            if module in modules:
                return module
    return None


def import_cycles(trees):
    """In each folder, a cycle among its files and subfolders, if there is one."""
    graphs = defaultdict(lambda: defaultdict(set))
    for module, tree in trees.items():
        for other in {module_of(name, trees) for name in imported_names(tree)} - {None, module}:
            depth = next(n for n, (a, b) in enumerate(zip(module, other, strict=False)) if a != b)
            graphs[module[:depth]][module[depth]].add(other[depth])
    for folder, graph in graphs.items():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield f"{'/'.join(folder)}: {' <- '.join(error.args[1])}"


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name != "_"


def is_own(node):
    return ast.unparse(node.value) in ("self", "cls", "super()")


def defined_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
            yield node.attr


def private_accesses(trees):
    defined = {module: set(filter(is_private, defined_names(it))) for module, it in trees.items()}
    ours = set().union(*defined.values())
    for module, tree in trees.items():
        used = {name[-1] for name in imported_names(tree)}
        used |= {
            node.attr
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and not is_own(node)
        }
        yield from (f"{'.'.join(module)}: {name}" for name in sorted(used & ours - defined[module]))


@pytest.mark.parametrize("package", ONLY_IN)
def test_a_package_is_imported_only_where_it_belongs(package):
    users = {
        ".".join(module)
        for module, tree in TREES.items()
        if any(name[0] == package for name in imported_names(tree))
    }
    homes = tuple(f"{home}." for home in ONLY_IN[package])
    assert users and [user for user in users if not user.startswith(homes)] == []


def test_no_files_or_folders_import_each_other_in_a_cycle():
    assert list(import_cycles(TREES)) == []


def test_no_module_uses_the_private_names_of_another():
    assert list(private_accesses(TREES)) == []


def test_those_two_tests_can_fail():
    sources = {("p", "a", "x"): "from p.b import y\ny._secret", ("p", "b", "y"): "_secret = 1"}
    sources["p", "b", "z"] = "def late():\n    import p.a.x"
    trees = {module: ast.parse(source) for module, source in sources.items()}
    assert len(list(import_cycles(trees))) == 1
    assert list(private_accesses(trees)) == ["p.a.x: _secret"]


SLOW_TO_IMPORT = {
    *("pyglet", "OpenGL", "imgui_bundle", "av", "capstone", "lark", "rich", "elftools"),
    "PIL.TiffImagePlugin",  # one of the plugins that Pillow loads to search for a format
    *(
        "numba.np.arrayobj",
        "numba.cpython.unicode",
        "numba.np.linalg",
    ),  # only compiling needs these
    "scenarios.assets.aseprite.native",
    *("cpcsim.basic", "cpcsim.cpu", "gbasim.cpu", "gbasim.debug"),
    *("scenarios.debugger", "scenarios.exporters", "scenarios.studio", "scenarios.window"),
}
RUN = """
import sys
from scenarios.cli import main
try:
    main(["run", sys.argv[1], "--headless", "--frames", "1"])
finally:
    print(*sys.modules)
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is cached")
@pytest.mark.parametrize(
    ("example", "used", "unused"),
    [("walk", "gbasim.machine", "cpcsim"), ("split", "cpcsim.machine", "gbasim.machine")],
)
def test_a_warm_headless_run_imports_nothing_slow_that_it_does_not_use(example, used, unused):
    def run():
        command = [sys.executable, "-c", RUN, example]
        return subprocess.run(command, cwd=ROOT, text=True, capture_output=True, check=True)

    if "Compiling" in (result := run()).stderr:
        result = run()
    loaded = set(result.stdout.split())
    assert used in loaded
    assert loaded & {unused, *SLOW_TO_IMPORT} == set()
