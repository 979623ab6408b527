"""Runs the user's reset command."""

import contextlib
import subprocess
import time
from collections.abc import Callable

from gherkin2ltl_runner.gui.driver import DeviceError

MAX_RESET_SECONDS = 300
_POLL = 0.2  # seconds between looks at whether the run was interrupted


def run_reset_command(command: str, stop_if_interrupted: Callable[[], None]) -> None:
    give_up = time.monotonic() + MAX_RESET_SECONDS
    process = subprocess.Popen(
        command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    )
    try:
        while time.monotonic() < give_up:
            with contextlib.suppress(subprocess.TimeoutExpired):
                errors = process.communicate(timeout=_POLL)[1].strip()[-500:]
                if process.returncode:
                    raise DeviceError(f"the reset command failed with exit code {process.returncode}: {errors}")
                return
            stop_if_interrupted()
        raise DeviceError(f"the reset command did not end within {MAX_RESET_SECONDS} seconds")
    finally:
        process.kill()
