"""Holds what comes from the app's server past the screen. None of it is stored, since it may hold secrets."""

from typing import NamedTuple


class Response(NamedTuple):
    """Holds the answer to a step's request. The status is that request's own; the rest is from where it led."""

    status: int
    final_status: int
    path: str = "/"
    content_type: str = ""
    body: str = ""

    @property
    def is_redirected(self) -> bool:
        return 300 <= self.status < 400

    @property
    def is_a_page(self) -> bool:
        return "html" in self.content_type


class Link(NamedTuple):
    url: str
    label: str = ""


class Email(NamedTuple):
    recipients: tuple[str, ...]  # of the envelope, so with those in Cc and Bcc
    subject: str = ""
    text: str = ""  # of its plain and its HTML body
    links: tuple[Link, ...] = ()
