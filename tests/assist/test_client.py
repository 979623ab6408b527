"""The client against loopback endpoints that behave as reasoning models, thinking models and busy servers do."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from gherkin2ltl_runner.assist.client import Model
from gherkin2ltl_runner.assist.replies import Mutations, Steps
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

REPLY = '{"steps": ["I tap \\"Go\\""]}'


def says(content=REPLY, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


def refuses(message, status=400):
    return status, {"error": {"message": message}}


class Endpoint(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(SimpleNamespace(body=request, headers=self.headers))
        status, body = self.server.answer(request, len(self.server.calls))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def ask(tmp_path):
    """Asks three different questions of an endpoint that answers with a function of the request and its number."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def ask(answer, reply=Steps, questions=3):
        server.answer, server.calls, warnings = answer, [], []
        settings = Settings(root=tmp_path, model_url=f"http://127.0.0.1:{server.server_port}/v1", model="stub")
        model = Model(settings, Secrets(), warnings.append)
        answers = [model.ask("definition", reply, step=f"step {n}", phrases=[]) for n in range(questions)]
        return SimpleNamespace(answered=sum(map(bool, answers)), calls=server.calls, warnings=warnings)

    yield ask
    server.shutdown()
    server.server_close()


def reasoning_model(request, _number):
    if "max_tokens" in request:
        return refuses(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        )
    if request.get("temperature", 1) != 1:
        return refuses("Unsupported value: 'temperature' does not support 0 with this model.")
    return says() if request["max_completion_tokens"] > 1000 else says("", "length")


def test_a_reasoning_model_is_asked_as_it_wants_from_then_on(ask):
    done = ask(reasoning_model)
    assert (done.answered, len(done.calls), done.warnings) == (3, 5, [])


@pytest.mark.parametrize(("status", "refusals", "answered"), [(429, 1, 3), (503, 3, 3), (503, 6, 2)])
def test_a_busy_or_loading_endpoint_stays_in_use(ask, status, refusals, answered):
    assert (
        ask(lambda _, number: refuses("Loading model", status) if number <= refusals else says()).answered == answered
    )


@pytest.mark.parametrize(("status", "calls"), [(401, 1), (429, 8 * 4)])
def test_an_endpoint_that_keeps_refusing_is_left_alone(ask, status, calls):
    done = ask(lambda *_: refuses("No", status), questions=12)
    assert (done.answered, len(done.calls), len(done.warnings)) == (0, calls, 1)


THINKERS = {
    "thinks apart": lambda request, _: says() if request["max_tokens"] > 1000 else says("", "length"),
    "thinks aloud": lambda request, _: (
        says(f"<think>Perhaps {{}}?</think>\n{REPLY}")
        if request["max_tokens"] > 1000
        else says("<think>{} or", "length")
    ),
    "writes a code fence": lambda *_: says(f"```json\n{REPLY}\n```"),
}


@pytest.mark.parametrize("model", THINKERS)
def test_a_thinking_model_is_heard(ask, model):
    done = ask(THINKERS[model])
    assert (done.answered, done.warnings) == (3, [])


def test_a_model_that_never_stops_thinking_is_named_as_such(ask):
    [warning] = ask(lambda *_: says("", "length")).warnings
    assert "thought for 4000 tokens" in warning


def test_the_schema_is_strict_and_closed(ask):
    sent = ask(lambda *_: says(), Mutations).calls[0].body["response_format"]["json_schema"]
    objects = [sent["schema"], *sent["schema"]["$defs"].values()]
    assert sent.get("strict") is True
    assert all(
        each.get("additionalProperties") is False and each["required"] == list(each["properties"]) for each in objects
    )


def test_an_endpoint_that_cannot_be_strict_is_asked_without(ask):
    def answer(request, _number):
        is_strict = request["response_format"]["json_schema"].get("strict")
        return refuses("Invalid schema for response_format: 'maxLength' is not permitted") if is_strict else says()

    assert ask(answer).answered == 3


def test_nothing_of_an_openai_account_goes_to_another_host(ask, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private")
    monkeypatch.setenv("GHERKIN2LTL_MODEL_KEY", "meant-for-it")
    headers = ask(lambda *_: says()).calls[0].headers
    assert ("private" in str(headers), headers["Authorization"]) == (False, "Bearer meant-for-it")


def test_a_cache_that_cannot_be_written_loses_no_reply(ask, tmp_path):
    (tmp_path / ".gherkin2ltl").write_text("in the way")
    assert ask(lambda *_: says()).answered == 3
