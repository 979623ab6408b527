"""The steps that a project defines for behave, read off its source without running it."""

import ast
import contextlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gherkin2ltl.language.frontend.definitions import steps_folders
from gherkin2ltl.language.frontend.gherkin import Step

_DECORATORS = frozenset({"given", "when", "then", "step"})


def is_python_step(file: str, step: Step) -> bool:
    return any(keyword in ("step", step.role) and pattern.fullmatch(step.text) for keyword, pattern in _patterns(file))


@cache
def _patterns(feature: str) -> list[tuple[str, re.Pattern[str]]]:
    return [
        pattern
        for folder in steps_folders(Path(feature))
        for path in sorted(folder.glob("*.py"))
        for pattern in _patterns_in(path)
    ]


def _patterns_in(path: Path) -> Iterator[tuple[str, re.Pattern[str]]]:
    with contextlib.suppress(SyntaxError, ValueError, OSError, re.error):  # behave reports those
        source = path.read_bytes()
        is_regex = re.search(rb"""use_step_matcher\(["']re""", source)
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            keyword = getattr(call.func, "id", getattr(call.func, "attr", "")).lower()
            text = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
            if keyword in _DECORATORS and isinstance(text, str):
                yield (
                    keyword,
                    re.compile(text if is_regex else ".+".join(map(re.escape, re.split(r"\{[^{}]*\}", text)))),
                )
