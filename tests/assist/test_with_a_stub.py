"""Each use of a model, and each way in which one can fail, through a real HTTP endpoint on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.apps.forms import FOR_A_MODEL
from tests.apps.server import BROWSER_ARGS, free_port
from tests.helpers import command, feature, write


class Endpoint(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        use, prompt = (
            request["response_format"]["json_schema"]["name"],
            json.dumps(request["messages"], ensure_ascii=False),
        )
        self.server.prompts.append((use, prompt))
        reply = self.server.replies.get(use, lambda _prompt: {"best": []})(prompt)
        body = (
            reply
            if isinstance(reply, bytes)
            else json.dumps({"choices": [{"message": {"content": json.dumps(reply)}}]}).encode()
        )
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def model(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
    server.prompts, server.replies, server.handle_error = [], {}, lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    server.options = ["--model-url", f"http://127.0.0.1:{server.server_port}/v1", "--model", "stub"]
    write(tmp_path / "pyproject.toml", f"[tool.gherkin2ltl]\nbrowser-arg = {json.dumps(BROWSER_ARGS)}")
    yield server
    server.shutdown()


def test_a_field_value_gets_past_a_form_and_the_witness_replays_with_no_model(model, site, tmp_path):
    site.pages["/form"] = FOR_A_MODEL["colour"]
    model.replies["Value"] = lambda prompt: {"value": "#aa00cc" if "hexadecimal" in prompt else "no"}
    feature(tmp_path, 'Then I can find "All done"')
    assert command(tmp_path, "run", "--app", site.url + "form", *model.options).returncode == 0
    assert command(tmp_path, "run", "--app", site.url + "form", "--frozen").returncode == 0


def test_guidance_is_asked_once_a_screen_is_cached_and_sees_no_outcome_or_secret(model, tmp_path):
    model.replies["Ranking"] = lambda _prompt: {"best": [99, 1, -1]}
    feature(
        tmp_path,
        'Given I type "${SECRET}" into "Title"\nAnd I tap "Save"\nWhen I tap "Export notes"\nThen I see "Unicorn"',
    )
    done = command(tmp_path, "run", "--app", "sample:notes", *model.options, env={"SECRET": "Sesame Street"})
    prompts = [prompt for _, prompt in model.prompts]
    assert (done.returncode, len(prompts)) == (1, len(set(prompts)))
    assert ("${SECRET}" in str(prompts), "Sesame" in str(prompts), "Unicorn" in str(prompts)) == (True, False, False)
    (tmp_path / ".gherkin2ltl/map-1.sqlite").unlink()
    command(tmp_path, "run", "--app", "sample:notes", *model.options, env={"SECRET": "Sesame Street"})
    assert len(model.prompts) == len(prompts)


def test_unusual_inputs_hints_and_visual_review(model, site, tmp_path):
    site.pages[
        "/app"
    ] = """<!doctype html><h1>Parcel</h1><form onsubmit="check(); return false"><input id=code><button>Save</button></form><p id=said></p>
    <button onclick="fetch('/risky')">Pay now</button><script>function check() {
      if (code.value.endsWith(";;")) throw Error("two semicolons");
      said.textContent = /^P\\d+$/.test(code.value) ? "Thanks" : "Wrong, it must be a parcel number"; }</script>"""
    model.replies = {
        "Value": lambda _: {"value": "P7"},
        "Mutations": lambda _: {
            "constraint": "plain",
            "mutations": [{"rule": "append", "text": ";;"}, {"rule": "replace", "text": "${HOME}"}],
        },
        "Hint": lambda prompt: (
            {"hint": "P and digits", "value": "P1"} if "refused" in prompt else {"hint": "Any", "value": "x"}
        ),
        "Review": lambda prompt: {
            "expected": "thanks",
            "happened": "an error",
            "as_expected": prompt.count("base64") != 2,
        },
    }
    command(
        tmp_path,
        "explore",
        "--app",
        site.url + "app",
        "--out",
        "e",
        "--json",
        "e.json",
        "--unusual",
        "--max-actions",
        50,
        *model.options,
    )
    suite = json.loads((tmp_path / "e.json").read_text())
    findings = {each["kind"]: each for each in suite["findings"]}
    assert findings["page error"]["way"][0] == 'I type ";;" into "code"'
    assert 'hint "P and digits"' in findings["field with no hint"]["detail"]
    assert "expected: thanks" in suite["suspicions"][0]["detail"]
    assert "/risky" not in site.requests


@pytest.mark.parametrize(("steps", "is_shown"), [(['I tap "Sign in"'], True), (["I wave a wand"], False)])
def test_a_proposed_definition_is_shown_only_if_it_compiles(model, tmp_path, steps, is_shown):
    model.replies["Steps"] = lambda _prompt: {"steps": steps}
    feature(tmp_path, "When I log in as admin")
    done = command(tmp_path, "check", *model.options)
    assert (done.returncode, "proposes" in done.stdout) == (2, is_shown)


@pytest.mark.parametrize("fault", ["down", "slow", "nonsense", "not even JSON", "over budget"])
def test_a_failing_endpoint_gives_one_warning_and_the_run_goes_on(model, tmp_path, fault):
    replies = {
        "slow": lambda _: time.sleep(3),
        "nonsense": lambda _: {"best": "all"},
        "not even JSON": lambda _: b"<html>",
    }
    model.replies["Ranking"] = replies.get(fault, lambda _: {"best": [1]})
    more = {"down": ["--model-url", f"http://127.0.0.1:{free_port()}/v1"], "over budget": ["--model-calls", 1]}.get(
        fault, []
    )
    feature(tmp_path, 'Then I can find "Export notes"\nScenario: B\nThen I can find "MIT"')
    done = command(tmp_path, "run", "--app", "sample:notes", *model.options, "--model-timeout", 1, *more)
    assert (done.returncode, done.output.count("Warning:")) == (0, 1), done.output
