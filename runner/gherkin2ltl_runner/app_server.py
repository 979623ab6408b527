"""Starts the app with the `start` setting, waits until it answers, and stops it."""

import atexit
import contextlib
import os
import signal
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import quote, urlsplit

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.drivers import is_web
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.processes import end_process_group

POLL = 0.05  # seconds between tries
GRACE = 10.0  # seconds for the app to end by itself, before it is killed
LAST_WORDS = 1500  # bytes of its output that an error quotes


def interrupt_on_sigterm() -> None:
    """Treat SIGTERM, with which CI cancels a job, as Ctrl-C, unless the program handles it itself."""
    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)


class AppServer:
    """Holds the start command's process, with all that it has started."""

    def __init__(self, command: str, url: str) -> None:
        self._url, self._address = url, urlsplit(url)
        try:
            self._port = self._address.port or (443 if self._address.scheme == "https" else 80)
        except ValueError:
            self._port = 0
        if not (is_web(url) and self._address.hostname and self._port):
            raise UsageError("`start` needs a web address to wait for. Give one in `start-url`")
        if self._is_taken():
            raise DeviceError(
                f"something answers at {url} already, and may be an old build. Stop it, or test it with --start ''"
            )
        interrupt_on_sigterm()  # or the app would outlive us
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        atexit.register(self.stop)

    def wait(self, seconds: float) -> None:
        """Wait for an answer below 500. A command that exits with 0 may have left the app starting in the background."""
        give_up = time.monotonic() + seconds
        while not self._answers(max(give_up - time.monotonic(), POLL)):
            if code := self._process.poll():
                raise DeviceError(f"the start command failed with exit code {code}{self._last_words()}")
            if time.monotonic() > give_up:
                raise DeviceError(
                    f"{self._url} did not answer within the `start-timeout` of {seconds:g} seconds{self._last_words()}"
                )
            time.sleep(POLL)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        end_process_group(self._process, GRACE, self._is_taken)
        self._output.close()

    def _is_taken(self) -> bool:
        with contextlib.suppress(OSError), socket.create_connection((self._address.hostname, self._port), 1):
            return True
        return False

    def _answers(self, timeout: float) -> bool:
        host = self._address.hostname or ""
        # The certificate is the browser's to judge: this request carries no credentials, and only its status is read.
        connection = (
            HTTPSConnection(host, self._port, timeout=timeout, context=ssl._create_unverified_context())
            if self._address.scheme == "https"
            else HTTPConnection(host, self._port, timeout=timeout)
        )
        with contextlib.suppress(OSError, HTTPException), contextlib.closing(connection):
            connection.request("GET", quote(self._address.path or "/", safe="/%"))
            return connection.getresponse().status < 500
        return False

    def _last_words(self) -> str:
        self._output.seek(max(os.fstat(self._output.fileno()).st_size - LAST_WORDS, 0))
        text = self._output.read().decode(errors="replace").strip()
        return f". It last printed:\n{text}" if text else ""
