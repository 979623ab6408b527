"""The MCP server over stdio, with the SDK's client."""

import contextlib
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.mcp.tools import Tools
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS
from tests.helpers import write

SECRET = "Tr0ub4dor&3"
SAVING = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"'


@contextlib.contextmanager
def connected(root, *options, env=None):
    """Give a function that calls a tool, and returns its text."""
    program = str(Path(sys.executable).with_name("gherkin2ltl"))
    server = StdioServerParameters(command=program, args=["mcp", *options], cwd=root, env=env)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool, fails=False, **arguments):
            answer = portal.call(client.call_tool, tool, arguments)
            (content,) = answer.content
            assert answer.is_error == fails, content.text
            assert len(content.text.encode()) <= 4096 and SECRET not in content.text
            return content.text

        yield call


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def call(root):
    with connected(root, "--app", "sample:notes", env={"CODE": SECRET}) as call:
        yield call


def test_phrases_are_few_until_more_are_asked_for(call):
    assert 'I tap "Save"' in call("phrases") and "bytes are left" not in call("phrases")
    assert 'I select "Euro" from "Currency"' in call("phrases", about="select")
    first = call("phrases", about=" ")
    assert "Call `more`" in first and "downloaded" not in first
    assert "downloaded" in call("more")
    assert call("more") == "There is no more."


def test_check_quotes_a_slip_and_reads_a_sound_text_back(call):
    assert call("check", text='When I tpa "Save"\nThen I see "Milk"').startswith('When I tpa "Save"\n  error:')
    assert call("check", text=SAVING).startswith("No problems.\nWhen I type")


def test_the_screens_sentences_can_be_tried_and_a_secret_stays_masked(call):
    opening = next(line for line in call("restart").split("\n") if "New note" in line)
    assert 'I type "…" into "Title"' in call("try_step", step=f'{opening}\nI tap "Text note"')
    assert "${CODE}" in call("try_step", step='I type "${CODE}" into "Title"\nAnd I tap "Save"')
    assert "Unicorn" in call("try_step", step='I see "Unicorn"', fails=True)
    assert 'I see "1 note"' in call("screen", about="1 note")


def test_a_text_runs_to_its_verdicts_and_leaves_no_witness(call, root):
    answer = call("run", text=f'Scenario: Sound\n{SAVING}\nScenario: Wrong\n{SAVING}\nAnd I see "2 notes"')
    assert answer.startswith("1 passed, 1 failed\nfailed: Wrong\n") and "\npassed: Sound" in answer
    assert not (root / "witnesses").exists()


def test_a_saved_file_runs_and_no_other_is_overwritten(call, root):
    call("save", file="features/new.feature", text=SAVING)
    assert call("run", file="features/new.feature").startswith("passed: new (features/new.feature:2)")
    assert list((root / "witnesses").rglob("*.json"))
    theirs = write(root / "features/theirs.feature", "Feature: Theirs")
    assert "is there already" in call("save", file="features/theirs.feature", text=SAVING, fails=True)
    assert theirs.read_text() == "Feature: Theirs"


def test_it_keeps_to_the_project(call, root):
    call("save", file="../outside.feature", text=SAVING, fails=True)
    call("save", file="steps/steps.py", text=SAVING, fails=True)
    call("check", file="../outside.feature", fails=True)
    assert "is not inside" in call("run", file="..", fails=True)
    assert not (root.parent / "outside.feature").exists()


@pytest.mark.parametrize("step", ['I open "{other}"', 'I open "{file}"', 'I attach "../../outside.txt" to "Photo"'])
def test_it_keeps_to_the_app(serve_with, tmp_path, step):
    app, other = (serve_with(lambda _: (200, "<h1>Hello</h1>", {})) for _ in range(2))
    outside = write(tmp_path / "outside.txt", "Hello")
    (tmp_path / "project/features").mkdir(parents=True)
    tools = Tools(Settings(root=tmp_path / "project", app=app.url), Secrets())
    with contextlib.closing(tools), pytest.raises(UsageError, match="only"):
        tools.run(f'When {step.format(other=other.url, file=outside.as_uri())}\nThen I see "Hello"')
    assert not app.seen and not other.seen


@pytest.mark.long
def test_prove_names_the_fault_that_a_web_scenario_misses(site, tmp_path):
    site.pages["/order"] = """<h1>Shop</h1><p id=said></p>
    <button onclick="fetch('/api/200/orders', {method: 'POST'}); said.append('Ordered')">Order</button>"""
    browser = [f"--browser-arg={each}" for each in BROWSER_ARGS]
    with connected(tmp_path, "--app", site.url + "order", "--reset", "echo reset", "--timeout", "1", *browser) as call:
        assert 'I tap "Order"' in call("screen")
        call("save", file="features/a.feature", text='When I tap "Order"\nThen I see "Ordered"')
        answer = call("prove", file="features/a.feature")
    assert "weak" in answer and "MISSES" in answer, answer
