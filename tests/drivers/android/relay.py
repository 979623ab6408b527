"""An HTTP relay in front of Appium, which stands for a gateway, a grid or a device cloud."""

import contextlib
import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self):
        relay = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()
        request = f"{self.command} {self.path} {body}"
        relay.logins.add(self.headers.get("Authorization"))
        if words := next((words for words in relay.answers if words in request), None):
            status, data = relay.answers.pop(words)
        else:
            if request.startswith("POST /session "):
                for name, path in relay.uploads.items():
                    body = body.replace(name, str(path))
            with contextlib.closing(http.client.HTTPConnection(relay.appium)) as link:
                link.request(self.command, self.path, body.encode(), {"Content-Type": "application/json"})
                answer = link.getresponse()
                status, data = answer.status, answer.read()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_DELETE = respond


@contextlib.contextmanager
def relay_to(appium_url):
    """Yield the relay. `answers` maps words of a request to the status and body that it gets once, in Appium's place.

    `uploads` maps a cloud's name for a build to its file, for the start of a session only.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as relay:
        relay.appium, relay.url = urlsplit(appium_url).netloc, f"http://127.0.0.1:{relay.server_port}"
        relay.answers, relay.uploads, relay.logins = {}, {}, set()
        threading.Thread(target=relay.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
