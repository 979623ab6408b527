"""The project's feature and definition files, as the editor reads and saves them."""

import codecs
import os
import re
import threading
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.frontend.gherkin import MAX_FILE_BYTES
from gherkin2ltl_runner.files import project_files, write_atomically

SUFFIXES = (".feature", ".steps")
_BOM = codecs.BOM_UTF8.decode()
_ENDING = re.compile(r"\r\n|\r|\n")


class Conflict(UsageError):
    """The file is no longer what the draft started from."""

    def __init__(self, name: str, base: str | None, theirs: str | None, draft: str) -> None:
        happened = "was deleted" if theirs is None else "is there already" if base is None else "was changed elsewhere"
        super().__init__(f"{name} {happened}")
        old, new = (base or "").split("\n"), (theirs or "").split("\n")
        self.theirs = theirs
        self.difference = "\n".join(list(unified_diff(old, new, lineterm="", n=1))[2:])
        self.combined = None if theirs is None else _merge(old, new, draft.split("\n"))


class Project:
    """Names are relative to the root. Texts have "\\n" for every line ending, as in the editor."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._saving = threading.Lock()

    def names(self) -> list[str]:
        found = project_files(self.root, *SUFFIXES)
        names = [path.relative_to(self.root).as_posix() for path in found if self._opens(path)]
        return sorted(names, key=lambda name: (not name.endswith(".feature"), name))

    def contains(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def _opens(self, path: Path) -> bool:
        return str(path).isprintable() and self.contains(path) and os.path.realpath(path).endswith(SUFFIXES)

    def path(self, name: str) -> Path:
        """As the command line would spell it."""
        path = self.root / name
        if not self._opens(path):
            raise UsageError(f"{name}: the studio opens only .feature and .steps files inside {self.root}")
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    def read(self, name: str) -> str | None:
        """None if there is no such file."""
        stored = self._stored(name)
        return None if stored is None else _for_editor(stored)

    def save(self, name: str, draft: str, base: str | None) -> None:
        """`base` is the text that the draft started from, or None for a new file."""
        with self._saving:
            stored = self._stored(name)
            theirs = None if stored is None else _for_editor(stored)
            if theirs not in (base, draft):
                raise Conflict(name, base, theirs, draft)
            write_atomically(self.path(name).resolve(), _like(stored or "", draft))

    def _stored(self, name: str) -> str | None:
        path = self.path(name)
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise UsageError(f"{name} is over {MAX_FILE_BYTES // 10**6} MB")
            return path.read_bytes().decode("utf-8")
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"{name} cannot be read: {error.strerror}") from None
        except UnicodeDecodeError:
            raise UsageError(f"{name} is not UTF-8: save it as UTF-8 in another editor") from None


def _for_editor(stored: str) -> str:
    return _ENDING.sub("\n", stored.removeprefix(_BOM))


def _like(stored: str, draft: str) -> str:
    """The draft, in which each line that was not edited ends as it did, and the others as most lines do."""
    endings, lines = _ENDING.findall(stored), draft.split("\n")
    new_endings = [max(dict.fromkeys(endings), key=endings.count, default="\n")] * (len(lines) - 1)
    if len(set(endings)) > 1:
        for old, new, size in SequenceMatcher(
            None, _for_editor(stored).split("\n")[:-1], lines[:-1]
        ).get_matching_blocks():
            new_endings[new : new + size] = endings[old : old + size]
    return _BOM * stored.startswith(_BOM) + "".join(map(str.__add__, lines, [*new_endings, ""]))


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def _edits(base: list[str], changed: list[str]) -> Iterator[_Edit]:
    for kind, start, end, first, last in SequenceMatcher(None, base, changed).get_opcodes():
        if kind != "equal":
            yield _Edit(start, end, tuple(changed[first:last]))


def _merge(base: list[str], theirs: list[str], ours: list[str]) -> str | None:
    """A three-way merge by lines. None if both sides changed one place."""
    merged, done = list[str](), -1
    for start, end, lines in sorted({*_edits(base, theirs), *_edits(base, ours)}):
        if start <= done:
            return None
        merged += [*base[max(done, 0) : start], *lines]
        done = end
    return "\n".join([*merged, *base[max(done, 0) :]])
