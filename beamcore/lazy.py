"""A package's public names, each imported on first use, so that its light modules load alone."""

import importlib
from collections.abc import Callable
from typing import Any


def lazy_names(package: dict[str, Any], modules: dict[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for the package with these globals. `modules` gives each name's module."""

    def load(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        module = importlib.import_module(f"{package['__name__']}.{modules[name]}")
        package[name] = getattr(module, name)
        return package[name]

    return load
