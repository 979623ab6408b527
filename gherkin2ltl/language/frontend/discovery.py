"""Finds the Gherkin files in a folder, and names those that were meant to be among them."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import OSA

from gherkin2ltl.errors import Problem, UsageError
from gherkin2ltl.language.frontend.dialects import language_of_feature_line

_ADDED_BY_EDITORS = re.compile(r"\.(txt|text|md|rtf|docx?|odt)$", re.IGNORECASE)
_PLAIN_TEXT = ("", ".txt", ".text", ".gherkin")
_OPENING_BYTES = 4096


class Found(NamedTuple):
    files: list[Path]
    near_misses: list[Problem]


def find_files(path: Path, suffix: str) -> Found:
    """List a folder's files with this suffix, in any letter case. A file that is named outright may have any name."""
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    if not path.is_dir():
        return Found([path], [])
    found = Found([], [])
    for file in sorted(_visible_files(path)):
        if file.suffix.lower() == suffix:
            found.files.append(file)
        elif name := _intended_name(file, suffix):
            message = f"this file is not read, since its name does not end in {suffix}"
            advice = f"Save it as plain text, named {name}, or move it out of {path}."
            found.near_misses.append(Problem(str(file), 1, message, code="misnamed-file", advice=advice))
    return found


def _visible_files(root: Path) -> Iterator[Path]:
    """Walk through linked folders too, as behave does, but through each only once."""

    def refuse(error: OSError) -> None:
        raise UsageError(f"{error.filename}: cannot be read: {error.strerror}")

    seen = set()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in names if not name.startswith((".", "~$")))


def _intended_name(file: Path, suffix: str) -> str | None:
    """Return the name that a misnamed file should have. A backup, or a file that was renamed to put it aside, has none."""
    saved_as = Path(_ADDED_BY_EDITORS.sub("", file.name.strip()) or file.name)
    if saved_as.suffix.lower() == suffix:
        return saved_as.stem + suffix
    ending = saved_as.suffix.lower()
    is_a_slip = ending[1:].isalpha() and OSA.distance(ending, suffix) <= len(suffix) // 4
    if (is_a_slip or file.suffix.lower() in _PLAIN_TEXT) and _opens_as_gherkin(file):
        return saved_as.stem + suffix
    return None


def _opens_as_gherkin(file: Path) -> bool:
    with contextlib.suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return language_of_feature_line(stream.read(_OPENING_BYTES).decode("utf-8-sig", "replace")) is not None
    return False


def relative_to_cwd(path: Path) -> Path:
    """Spell a path from the current folder, as a user would, if it lies inside that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
