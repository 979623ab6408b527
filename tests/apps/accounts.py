"""A small app with a session, a CSRF cookie, a JSON API and mail. Each name in `faults` breaks one thing."""

import contextlib
import html
import json
import secrets
import smtplib
import socket
import threading
import time
from email.message import EmailMessage
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pyotp

TOTP_SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
HOME = """<!doctype html><title>Notes</title><h1>Notes</h1><ul>%s</ul><a href=/account>Account</a>
<button onclick="post('/api/notes', 'Saved')">Save</button><button onclick="say('Checked')">Check</button>
<button onclick="post('/api/invite', 'Invited')">Invite</button>"""
ACCOUNT = """<!doctype html><title>Account</title><h1>Account</h1><ul>%s</ul>
<button onclick="post('/api/forgot', 'Look in your mail')">Forgot password</button>
<label>Code <input id=code></label><button onclick="post('/api/code')">Verify</button>"""
SCRIPT = """<p id=out role=status></p><script>
const say = (text) => { out.textContent = text }
async function post(path, done) {
  if (%s) return say(done)
  const token = decodeURIComponent(document.cookie.match(/XSRF-TOKEN=([^;]*)/)[1])
  const body = JSON.stringify({title: "Tea", code: window.code?.value})
  const answer = await fetch(path, {method: "POST", body, headers: {"X-XSRF-TOKEN": token}})
  say(done ?? (await answer.json()).says)
}</script>"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Accounts(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.mail_port = f"http://127.0.0.1:{self.server_port}/", free_port()
        self.start_anew()

    def start_anew(self, *faults):
        self.faults, self.notes, self.seen, self.issued, self.link_base = set(faults), [], [], [], self.url

    def now(self):
        """Give the time. With the fault `slow`, two minutes pass whenever the account's page is loaded."""
        return time.time() + (
            120 * sum(path == "/account" for _, path, *_ in self.seen) if "slow" in self.faults else 0
        )

    def mail(self, subject, text, markup=None):
        message = EmailMessage()
        message["From"], message["Subject"] = "app@example.com", subject
        message["To"] = "eve@example.com" if "wrong-address" in self.faults else "Ada <ada@example.com>"
        message.set_content(text)
        if markup:
            message.add_alternative(markup, subtype="html")
        if "no-mail" not in self.faults:
            with smtplib.SMTP("127.0.0.1", self.mail_port, "localhost") as connection:
                connection.login("app", "any password")
                connection.send_message(message)


@contextlib.contextmanager
def serve_accounts():
    with Accounts() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _answer(self, status, body="", **headers):
        is_page = isinstance(body, str)
        data = (body if is_page else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8" if is_page else "application/json")
        self.send_header("Content-Length", str(len(data)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)

    def _begin(self):
        address = urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append((self.command, self.path, self.headers, self.body))
        return self.server, address.path, dict(parse_qsl(address.query))

    def do_GET(self):
        app, path, query = self._begin()
        if path in ("/", "/account"):
            rows = "".join(f"<li>{html.escape(each)}</li>" for each in app.notes)
            page = (HOME if path == "/" else ACCOUNT) % rows + SCRIPT % json.dumps("no-request" in app.faults)
            self._answer(200, page, Set_Cookie="XSRF-TOKEN=a%3Db; Path=/")
        elif path == "/api/notes":
            self._answer(200, {"items": [{"title": each} for each in app.notes], "token": "plain-words-only"})
        elif path.startswith("/api/notes/"):
            self._answer(200, {"title": app.notes[int(path.rpartition("/")[2])]})
        elif path.startswith("/reset/"):
            is_valid = path.split("/")[2] in app.issued and "dead-link" not in app.faults
            self._answer(200, f"<h1>{'Choose a password' if is_valid else 'This link is not valid'}</h1>")
        elif path == "/login":
            self._answer(200, "<form><input type=password></form>")
        elif path == "/away":
            self._answer(302, Location=query["to"])
        else:
            self._answer(404, "Not found")

    def do_POST(self):
        app, path, query = self._begin()
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("XSRF-TOKEN")
        if path == "/away":
            return self._answer(307, Location=query["to"])
        if not cookie or self.headers.get("X-XSRF-TOKEN") != "a=b":
            return self._answer(403, {"detail": "CSRF check failed"})
        is_a_form = "urlencoded" in self.headers.get("Content-Type", "")
        given = dict(parse_qsl(self.body)) if is_a_form else json.loads(self.body or "{}")
        if path == "/api/notes":
            return self._add_a_note(app, given["title"])
        if path == "/api/invite":
            app.mail("Welcome", "You are invited.")
        elif path == "/api/forgot":
            token, code = secrets.token_hex(12) + "ab1", str(100_000 + secrets.randbelow(900_000))
            app.issued += [token, code]
            link = f"{app.link_base}reset/{token}/"
            markup = f"<a href={app.url}>Home</a><a href='{link}'>Reset it</a><p>Your code:</p><b>{code}</b><p>© 2027"
            app.mail(f"{code} resets your password", f"Open {link}. Your code is {code}.", markup)
        elif path == "/api/code":
            totp = pyotp.TOTP(TOTP_SECRET[::-1] if "other-secret" in app.faults else TOTP_SECRET)
            is_right = given["code"] in app.issued or totp.verify(given["code"], for_time=app.now(), valid_window=1)
            return self._answer(
                200, {"says": "Verified" if is_right and "bad-code" not in app.faults else "Wrong code"}
            )
        return self._answer(200, {})

    def _add_a_note(self, app, title):
        if "refuses" in app.faults:
            self._answer(422, {"detail": "No room"})
        elif "signed-out" in app.faults:
            self._answer(302, Location="/login")
        elif "error-in-body" in app.faults:
            self._answer(200, {"errors": [{"message": "No room"}]})
        elif "form-again" in app.faults:
            self._answer(200, "<p>This field is required.")
        else:
            app.notes.append("Other" if "wrong-title" in app.faults else title)
            self._answer(201, {"id": len(app.notes) - 1})
