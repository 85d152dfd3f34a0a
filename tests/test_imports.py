"""Imports point one way."""

import ast
import subprocess
import sys

import pytest

from tests.paths import ROOT

# Each may import only those before it. The two machines know neither each other nor these.
LAYERS = [
    "beamcore",
    "scenarios.notices scenarios.inputs scenarios.examples",
    "scenarios.assets",
    "scenarios.maps",
    "scenarios.format",
    "scenarios.world scenarios.recordings",
    "scenarios.basic",
    "scenarios.stages",
    "scenarios.basic.anima scenarios.scripts scenarios.direction",
    "scenarios.runner",
    "scenarios.run",
    "scenarios.loading scenarios.starters",
    "scenarios.watching scenarios.named_files",
    "scenarios.checks scenarios.output",
    "scenarios.studio",
    "scenarios.cli",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
ONLY_IN = {
    "gbasim": ("gbasim", "scenarios.stages", "scenarios.output.export.gba"),
    "cpcsim": (
        *("cpcsim", "scenarios.stages", "scenarios.output.export.cpc"),
        *("scenarios.basic", "scenarios.scripts.locomotive", "scenarios.scripts.anima"),
    ),
    "pyglet": ("scenarios.output.window", "scenarios.studio"),
    "imgui_bundle": ("scenarios.studio",),
    "scenarios": ("scenarios",),
}


def imports():
    """Pairs of a module and one that it imports, wherever in its file."""
    for package in "beamcore", "gbasim", "cpcsim", "scenarios":
        for path in (ROOT / package).rglob("*.py"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            if module.startswith("scenarios.examples.") and path.stem != "__init__":
                continue  # users' code
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from ((module, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield from ((module, f"{node.module}.{alias.name}") for alias in node.names)


IMPORTS = sorted(set(imports()))


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


def rank(module):
    return RANKS.get(max((name for name in RANKS if within(module, name)), key=len, default=""))


@pytest.mark.parametrize("package", ONLY_IN)
def test_a_package_is_imported_only_where_it_belongs(package):
    users = {module for module, imported in IMPORTS if within(imported, package)}
    assert users
    assert [it for it in users if not any(within(it, home) for home in ONLY_IN[package])] == []


def test_no_layer_imports_a_later_one():
    ranked = [(it, other) for it, other in IMPORTS if None not in (rank(it), rank(other))]
    assert [(it, other) for it, other in ranked if rank(other) > rank(it)] == []


def test_every_part_of_scenarios_has_a_layer():
    parts = {
        module for module, _ in IMPORTS if within(module, "scenarios") and rank(module) is None
    }
    assert parts == {"scenarios.__init__", "scenarios.__main__"}


def test_a_headless_run_imports_no_window_and_nothing_that_it_does_not_use():
    code = "import sys, scenarios; scenarios.load('walk').step(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "gbasim" in loaded
    assert not {"pyglet", "OpenGL", "cpcsim", "lark", "rich", "scenarios.maps.tiled"} & set(loaded)
