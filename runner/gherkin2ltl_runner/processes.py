"""Ends a shell command, with all that it has started."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable

_POLL = 0.05  # seconds


def end_process_group(
    leader: subprocess.Popen[bytes], grace: float, is_still_up: Callable[[], bool] = lambda: False
) -> None:
    """Ask the group to end, and kill what is left once the leader has ended or `grace` seconds have passed.

    `is_still_up` keeps the grace going for a server that outlives its shell.
    """
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader.pid)], capture_output=True, check=False)
    else:
        give_up = time.monotonic() + grace
        with contextlib.suppress(ProcessLookupError, PermissionError):  # the group has ended
            os.killpg(leader.pid, signal.SIGTERM)
            while (leader.poll() is None or is_still_up()) and time.monotonic() < give_up:
                os.killpg(leader.pid, 0)
                time.sleep(_POLL)
            os.killpg(leader.pid, signal.SIGKILL)
    with contextlib.suppress(subprocess.TimeoutExpired):
        leader.wait(grace)
