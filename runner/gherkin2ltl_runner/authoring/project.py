"""Reads and saves the project's feature and definition files for an editor."""

import codecs
import os
import re
import threading
from difflib import SequenceMatcher, unified_diff
from itertools import islice
from pathlib import Path

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.frontend.definitions import steps_folders
from gherkin2ltl.language.frontend.discovery import relative_to_cwd
from gherkin2ltl.language.frontend.gherkin import MAX_FILE_BYTES
from gherkin2ltl_runner.authoring.merging import merge
from gherkin2ltl_runner.files import project_files, write_atomically

SUFFIXES = (".feature", ".steps")
MAX_LISTED = 200  # files to attach
_BOM = codecs.BOM_UTF8.decode()
_ENDING = re.compile(r"\r\n|\r|\n")


class Conflict(UsageError):
    """Says that the file is no longer what the draft started from."""

    def __init__(self, name: str, base: str | None, theirs: str | None, draft: str) -> None:
        happened = "was deleted" if theirs is None else "is there already" if base is None else "was changed elsewhere"
        super().__init__(f"{name} {happened}")
        old, new = (base or "").split("\n"), (theirs or "").split("\n")
        self.theirs = theirs
        self.difference = "\n".join(list(unified_diff(old, new, lineterm="", n=1))[2:])
        self.combined = None if theirs is None else merge(base or _first_line(draft), theirs, draft)


class Project:
    """Holds the files under a root, to which names are relative. Texts have "\\n" for every line ending, as in the editor."""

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
        """Spell a file's path as the command line would."""
        path = self.root / name
        if not self._opens(path):
            raise UsageError(f"{name}: the studio opens only .feature and .steps files inside {self.root}")
        return relative_to_cwd(path)

    def place_for(self, wanted: str) -> str:
        """Complete a new file's name, so that it has its suffix and lies where it will be found."""
        name = Path(wanted.strip() if wanted.strip().endswith(SUFFIXES) else f"{wanted.strip()}.feature")
        if name.is_absolute() or any(part.startswith(".") for part in name.parts):
            raise UsageError(f"{wanted.strip()!r} would not be run: give a name such as checkout or shop/checkout")
        if name.suffix == ".steps":
            folders = [each.absolute() for each in steps_folders(self.root / "features" / "any.feature")]
            folders = [each.relative_to(self.root) for each in folders if self.contains(each)] or [Path("steps")]
        else:  # a project that keeps its features elsewhere names that folder when it runs them
            folders = [Path("features")]
            if not (self.root / "features").is_dir():
                folders = [Path(each).parent for each in self.names() if each.endswith(".feature")] or folders
        placed = name if any(name.is_relative_to(folder) for folder in folders) else folders[0] / name
        self.path(placed.as_posix())
        return placed.as_posix()

    def is_left_out(self, name: str) -> bool:
        """Return whether a feature lies outside the project's features/, which is all that runs by default."""
        folder = self.root / "features"
        return name.endswith(".feature") and folder.is_dir() and not (self.root / name).is_relative_to(folder)

    def attachments(self, name: str) -> tuple[str, ...]:
        """List the files that a feature's steps could attach, as paths from its folder."""
        folder = (self.root / name).parent
        found = (path for path in project_files(folder, "") if not path.name.endswith((*SUFFIXES, ".py", ".pyc")))
        return tuple(path.relative_to(folder).as_posix() for path in islice(filter(self.contains, found), MAX_LISTED))

    def read(self, name: str) -> str | None:
        """Return a file's text, or None if there is no such file."""
        stored = self._stored(name)
        return None if stored is None else _for_editor(stored)

    def save(self, name: str, draft: str, base: str | None) -> None:
        """Write a draft, unless the file no longer holds `base`, the text that it started from (None for a new file)."""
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


def _first_line(text: str) -> str:
    """Return what two new files of one name may have in common."""
    return text.partition("\n")[0] + "\n"


def _for_editor(stored: str) -> str:
    return _ENDING.sub("\n", stored.removeprefix(_BOM))


def _like(stored: str, draft: str) -> str:
    """End each line of the draft that was not edited as it did, and the others as most lines do."""
    endings, lines = _ENDING.findall(stored), draft.split("\n")
    new_endings = [max(dict.fromkeys(endings), key=endings.count, default="\n")] * (len(lines) - 1)
    if len(set(endings)) > 1:
        for old, new, size in SequenceMatcher(
            None, _for_editor(stored).split("\n")[:-1], lines[:-1]
        ).get_matching_blocks():
            new_endings[new : new + size] = endings[old : old + size]
    mark = _BOM if stored.startswith(_BOM) else ""
    return mark + "".join(map(str.__add__, lines, [*new_endings, ""]))
