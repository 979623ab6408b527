"""Copies the helpers for use outside this package, with the definitions that they import from it."""

import ast
import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path

HELPERS = Path(__file__).with_name("helpers")


def helper_files(*names: str) -> dict[str, str]:
    """Return the text of these helper files, and of those that all exports share, by name."""
    files = {name: (HELPERS / name).read_text("utf-8") for name in ("__init__.py", "expecting.py", *names)}
    return files | {"rules.py": _inlined(f"{__package__}.helpers.rules")}


def _inlined(module: str) -> str:
    """Write a module that defines what this one imports, with all that those definitions use."""
    tree = ast.parse(inspect.getsource(importlib.import_module(module)))
    found: dict[tuple[str, str], str] = {}
    for statement in tree.body:
        for name in _names_bound_by(statement):
            _collect(module, name, found)
    pieces = list(dict.fromkeys(filter(None, found.values())))
    imports = sorted(piece for piece in pieces if piece.startswith(("import ", "from ")))
    definitions = [piece for piece in pieces if piece not in imports]
    return "\n\n\n".join([f'"""{ast.get_docstring(tree)}"""', "\n".join(imports), *definitions]) + "\n"


def _collect(module: str, name: str, found: dict[tuple[str, str], str]) -> None:
    """Add the source of a module's global to `found`, after that of each global that it uses."""
    lines = inspect.getsource(importlib.import_module(module)).splitlines()
    statement = next((each for each in ast.parse("\n".join(lines)).body if name in _names_bound_by(each)), None)
    if statement is None or (module, name) in found:
        return
    found[module, name] = ""
    if isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith("gherkin2ltl"):
        _collect(statement.module or "", name, found)
    elif isinstance(statement, ast.ImportFrom):
        found[module, name] = f"from {statement.module} import {name}"
    else:
        for used in dict.fromkeys(each.id for each in ast.walk(statement) if isinstance(each, ast.Name)):
            _collect(module, used, found)
        first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        del found[module, name]
        found[module, name] = "\n".join(lines[first - 1 : statement.end_lineno])


def _names_bound_by(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            yield statement.name
        case ast.Import() | ast.ImportFrom():
            yield from (alias.name for alias in statement.names)
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            yield name
