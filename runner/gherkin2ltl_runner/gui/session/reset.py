"""Runs the user's reset command."""

import contextlib
import subprocess
import tempfile
import time
from collections.abc import Callable

from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.processes import end_process_group

MAX_RESET_SECONDS = 300
_POLL = 0.2  # seconds between looks at whether the run was interrupted
_GRACE = 2.0  # seconds for a command to tidy up before it is killed


def run_reset_command(command: str, stop_if_interrupted: Callable[[], None]) -> None:
    """Wait for the shell alone, so that a server which it starts in the background runs on.

    If the wait is cut short, end all that the command has started.
    """
    give_up = time.monotonic() + MAX_RESET_SECONDS
    with tempfile.TemporaryFile() as errors:  # such a server would hold a pipe open
        shell = subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL, stderr=errors, start_new_session=True)
        try:
            while not _ends_within(shell, _POLL):
                stop_if_interrupted()
                if time.monotonic() > give_up:
                    raise DeviceError(f"the reset command did not end within {MAX_RESET_SECONDS} seconds")
        except BaseException:
            end_process_group(shell, _GRACE)
            raise
        if shell.returncode:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()[-500:]
            raise DeviceError(f"the reset command failed with exit code {shell.returncode}: {said}")


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None
