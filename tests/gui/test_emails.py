"""Finding the link and the code in an email."""

import email.policy

import pytest

from gherkin2ltl_runner.gui.backend.emails import codes_in, links_in, list_emails, read_email, tokens_in
from gherkin2ltl_runner.gui.model.messages import Email


@pytest.mark.parametrize(
    ("text", "label", "codes"),
    [
        ("Your code is 482913. It lasts 10 minutes. © 2027 Acme, 94107 San Francisco", "", ["482913"]),
        ("482 913 signs you in. © 2027", "", ["482913"]),
        ("Enter this code: X7K2-9PQ4, at https://a.b/?n=123456", "", ["X7K2-9PQ4"]),
        ("Your code is 2031", "", ["2031"]),
        ("Order 10045 costs $1299.00. Collect it with 7731", "", ["10045", "7731"]),
        ("Order 10045. Collect it with 7731", "collect it with", ["7731"]),
        ("Your code is missing. © 2027", "", []),
        ("Welcome! © 2027", "", []),
    ],
)
def test_codes(text, label, codes):
    assert codes_in(Email((), "", text), label) == codes


@pytest.mark.parametrize(
    ("url", "tokens"),
    [
        ("http://a.b:8000/password-reset/confirm/MQ/cx1a2b-9f8e7d/", ["cx1a2b-9f8e7d"]),
        ("http://a.b/#/verify?email=ada1%40a.b&t=YWJjZGVmZ2g%3D&lang=en", ["YWJjZGVmZ2g="]),
        ("http://a.b/accounts/notifications", []),
    ],
)
def test_tokens(url, tokens):
    assert tokens_in(url) == tokens


def test_an_encoded_html_email_is_read():
    raw = (
        b"Subject: =?utf-8?q?Best=C3=A4tigen_482913?=\r\nContent-Type: text/html; charset=utf-8\r\n"
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n<style>p{color:#123456}</style><td>Code</td><td>4<b>829</b>13</td>"
        b'<a href=3D"http://a.b/?a=3D1&amp;t=\r\n=3Dx">Confirm</a><a href=3D"mailto:a@b">Help</a><a href=3Dhttp://a.b/home>Home</a>'
    )
    read = read_email(email.message_from_bytes(raw, policy=email.policy.default), ["ada@a.b"])
    assert (links_in(read, "confirm"), links_in(read, "Help")) == (["http://a.b/?a=1&t=x"], [])
    assert (codes_in(read, ""), list_emails([read])) == (["482913"], 'to ada@a.b: "Bestätigen ***"')


def test_an_email_in_an_unknown_charset_still_arrives():
    raw = b"Content-Type: text/plain; charset=nonsense\r\n\r\nHello \xff"
    assert read_email(email.message_from_bytes(raw, policy=email.policy.default), []).text.startswith("Hello")
