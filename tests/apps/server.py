"""Web servers on loopback, for the tests and the benchmarks."""

import base64
import contextlib
import hashlib
import json
import queue
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

PAGES = Path(__file__).parent / "pages"
NODE_TOOLS = Path(__file__).parents[2] / ".tools" / "node"
TODOMVC = NODE_TOOLS / "node_modules" / "todomvc" / "examples"
# They keep the browser on loopback, whatever a page links to.
BROWSER_ARGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]
LATE = 0.4  # seconds before a socket or a stream answers


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, kind="text/html", status=200):
        self.send_response(status)
        for name, value in self.server.headers.get(self.path, {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body.encode())

    def answer_on_socket(self, text):
        """A WebSocket that answers its first message, late."""
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").encode())
        accept = base64.b64encode(digest.digest())
        self.wfile.write(b"HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        self.wfile.write(b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n")
        with contextlib.suppress(OSError):
            self.connection.recv(1024)
            time.sleep(LATE)
            self.wfile.write(bytes([0x81, len(text)]) + text.encode())
            self.connection.recv(1024)

    def stream_one_event(self):
        events = self.server.events = queue.Queue()
        self.answer("", "text/event-stream")
        with contextlib.suppress(OSError, queue.Empty):
            text = events.get(timeout=30)
            time.sleep(LATE)
            self.wfile.write(f"event: result\ndata: {text}\n\n".encode())
            self.connection.recv(1024)

    def do_POST(self):
        """/api/STATUS/... is answered with that status, and with 0 not at all. `?{...}` gives the body."""
        self.server.requests.append(f"{self.command} {self.path}")
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = int(self.path.split("/")[2]) if self.path.startswith("/api/") else 501
        if status:
            self.answer(unquote(self.path.partition("?")[2]) if "?{" in self.path else "{}", "application/json", status)

    do_PUT = do_POST

    def do_GET(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        server.requests.append(self.path)
        if path == "/faults.js":
            self.answer(f"const faults = new Set({json.dumps(sorted(server.faults))});", "text/javascript")
        elif path == "/export":
            time.sleep(1.6 if "slow-first-time" in server.faults and server.requests.count(path) == 1 else 0)
            self.answer("Export ready")
        elif path == "/slow":
            time.sleep(float(query))
            self.answer("<h1>Slow page</h1>")
        elif path == "/socket":
            self.answer_on_socket(unquote(query))
        elif path == "/stream":
            self.stream_one_event()
        elif path == "/publish":
            self.answer("", status=202)
            server.events.put(unquote(query))
        elif path == "/broken":
            self.answer("<h1>Oops</h1>", status=500)
        elif path in server.pages:
            self.answer(server.pages[path], "text/javascript" if path.endswith(".js") else "text/html")
        else:
            super().do_GET()


@contextlib.contextmanager
def serve(folder=PAGES):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    server.faults, server.requests, server.pages, server.headers = set(), [], {}, {}
    server.url = f"http://127.0.0.1:{server.server_port}/"
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


@contextlib.contextmanager
def django_admin(folder):
    """Gives its address, and the command that resets it. Its log is FOLDER/django.log."""
    port = free_port()
    with (folder / "django.log").open("w") as log:
        words = [sys.executable, PAGES.with_name("django_site.py"), folder, str(port)]
        server = subprocess.Popen(words, stdout=log, stderr=log)
    try:
        wait_for_port(port, server)
        yield f"http://127.0.0.1:{port}/admin/", f"cp {folder}/seed.db {folder}/live.db"
    finally:
        server.terminate()
        server.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(port, process, seconds=60):
    for _ in range(seconds * 10):
        assert process.poll() is None, "the server has ended"
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port}")
