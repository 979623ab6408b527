"""Receives the app's mail over SMTP on a loopback port, and passes none of it on."""

import email.policy
import logging
import socket
import threading
from typing import Any, ClassVar

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult, Envelope

from gherkin2ltl_runner.gui.backend.emails import read_email
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.model.messages import Email

HOST = "127.0.0.1"
logging.getLogger("mail.log").setLevel(logging.CRITICAL)  # aiosmtpd's, which would quote the mail and the password


class Mailbox:
    """Delivers each email to every inbox that is open on its port, so that one worker's reset empties no other's."""

    _by_port: ClassVar[dict[int, "Mailbox"]] = {}
    _lock = threading.Lock()

    def __init__(self, port: int) -> None:
        self._inboxes: dict[int, list[Email]] = {}
        self._controller = Controller(
            self, HOST, port, server_hostname="localhost", auth_require_tls=False, authenticator=_accept_anyone
        )
        try:
            socket.create_server((HOST, port)).close()  # the controller takes seconds to tell that a port is taken
            self._controller.start()
        except OSError as error:
            raise DeviceError(
                f"the mailbox cannot listen on {HOST}:{port}: {error.strerror or error}\n"
                "Stop what is using that port, or choose another in `mail-port`."
            ) from None

    @classmethod
    def subscribe(cls, port: int, inbox: list[Email]) -> None:
        with cls._lock:
            if port not in cls._by_port:
                cls._by_port[port] = cls(port)
            cls._by_port[port]._inboxes[id(inbox)] = inbox

    @classmethod
    def unsubscribe(cls, port: int, inbox: list[Email]) -> None:
        """Close an inbox, and with the last one the port."""
        with cls._lock:
            mailbox = cls._by_port[port]
            del mailbox._inboxes[id(inbox)]
            if not mailbox._inboxes:
                cls._by_port.pop(port)._controller.stop()

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Envelope) -> str:
        message = email.message_from_bytes(envelope.original_content or b"", policy=email.policy.default)
        received = read_email(message, envelope.rcpt_tos)
        for inbox in list(self._inboxes.values()):
            inbox.append(received)
        return "250 OK"


def _accept_anyone(*_credentials: Any) -> AuthResult:
    return AuthResult(success=True)
