"""A server that keeps notes, behind a page that trusts its answers."""

import contextlib
import json
import threading
from http.server import ThreadingHTTPServer
from urllib.parse import parse_qs

from tests.apps.server import Handler

PAGE = """<!doctype html><title>Notes</title><h1>Notes</h1>
<label>Note <input id=note></label><button onclick="add()">Add</button><button onclick="add(true)">Add at once</button>
<form method=post action=/form><label>Letter <input name=text></label><button>Post</button></form>
<p role=status id=said>%s</p><ul id=list>%s</ul>
<script>
async function add(isOptimistic) {
  const text = note.value, sent = fetch("/notes", {method: "POST", body: JSON.stringify({text})});
  if (!isOptimistic && !(await (await sent).json()).ok) return;
  note.value = "";
  said.textContent = "Saved";
  list.append(Object.assign(document.createElement("li"), {textContent: text}));
}
</script>"""


class Notes(Handler):
    def do_GET(self):
        said = "Posted" if "posted=1" in self.headers.get("Cookie", "") else ""
        self.answer(PAGE % (said, "".join(f"<li>{note}" for note in self.server.notes)))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.posts += 1
        if self.path == "/notes":
            self.server.notes.append(json.loads(body)["text"])
            return self.answer('{"ok": true}', "application/json")
        self.server.notes += parse_qs(body).get("text", [])
        self.send_response(303)
        self.send_header("Location", "/")
        self.send_header("Set-Cookie", "posted=1")
        return self.end_headers()


class Server(ThreadingHTTPServer):
    """Its reset command makes a file, and the notes are gone once that is there."""

    posts, forgets = 0, True

    @property
    def notes(self):
        if self.flag.exists() and self.forgets:
            self.flag.unlink()
            self.kept = []
        return self.kept

    @notes.setter
    def notes(self, notes):
        self.kept = notes


@contextlib.contextmanager
def serve_notes(folder):
    with Server(("127.0.0.1", 0), Notes) as server:
        server.flag, server.kept, server.headers = folder / "reset", [], {}
        server.url, server.reset = f"http://127.0.0.1:{server.server_port}/", f"echo > {server.flag}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        yield server
        server.shutdown()
