"""Finds a project's files, and writes a file so that it is never seen half written."""

import contextlib
import os
import shutil
import tempfile
import threading
from pathlib import Path

from gherkin2ltl.errors import UsageError


def _is_a_stream(path: Path) -> bool:
    """Return whether the path must be written to and not replaced, as /dev/stdout must even when it leads to a file."""
    return path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd")))


def write_atomically(path: Path, text: str) -> None:
    """Write a file in one step. One that already has this text is left alone."""
    data = text.encode("utf-8", "backslashreplace")
    draft = path.parent / (f".{path.name[:100]}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        if _is_a_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
        elif not path.exists() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Raise UsageError unless the path can be written. This leaves no file."""
    try:
        if path.is_dir():
            raise UsageError(f"{path}: cannot be written: it is a folder")
        if not _is_a_stream(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None


def discard(path: Path) -> None:
    """Remove a file that is about to be written anew. A link, such as /dev/stdout, stays."""
    with contextlib.suppress(OSError):  # require_writable explains a place that cannot be written
        if path.is_file() and not path.is_symlink():
            path.unlink()


def project_files(root: Path, *suffixes: str) -> list[Path]:
    """List the files with these suffixes, leaving out what is hidden or installed."""
    found = []
    for folder, folders, names in os.walk(root):
        is_installed = "pyvenv.cfg" in names and folder != str(root)
        folders[:] = [name for name in folders if not (is_installed or name[0] == "." or name == "node_modules")]
        found += [
            Path(folder, name)
            for name in names
            if name.lower().endswith(suffixes) and not (is_installed or name[0] == ".")
        ]
    return sorted(found)
