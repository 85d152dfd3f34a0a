"""Where a debugger can stop in a Python script."""

import ast
import functools
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path

from scenarios.scripts.base import Outline


@functools.lru_cache(16)
def outline_of(path: Path, source: bytes) -> Outline:
    """Only functions run in a frame: the rest of a script ran when it was loaded."""
    stops: set[int] = set()
    names: dict[str, int] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and (lines := list(_statement_lines(node))):
            stops.update(lines)
            names.setdefault(node.name, min(lines))
    text = decode_source(source).removesuffix("\n")
    return Outline(path, text.split("\n"), sorted(stops), names)


def _statement_lines(function: ast.FunctionDef) -> Iterator[int]:
    for node in ast.walk(function):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        has_no_code = is_docstring or isinstance(node, ast.Global | ast.Nonlocal)
        if isinstance(node, ast.stmt) and node is not function and not has_no_code:
            yield node.lineno
