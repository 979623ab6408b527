"""Secrets are given in every way to an app that shows them all, and no command lets one out."""

import html
import json
import random
import string

import pytest

from tests.apps.server import BROWSER_ARGS
from tests.assist.test_with_a_stub import model  # noqa: F401
from tests.helpers import command, write
from tests.secrets.leaks import ENCODINGS, leaked

WAYS = [
    "variable",
    "defined",
    "table",
    "typed",
    "left_out",
    "example",
    "cookie",
    "item",
    "step_address",
    "value",
    "value_variable",
    "state_cookie",
    "state_json",
    "basic_auth",
    "header",
    "app_address",
    "reset",
    "model_key",
    "redirect",
    "link",
]
FEATURE = """
Feature: Planted
  Scenario: Exported
    When I type "${{VARIABLE}}" into "Name"
    And I type "{typed}" into "Password"
    And I tap "Show"
    Then I see "Shown"
  Scenario: Searched
    Then I can find "Far page"
  Scenario Outline: Failing
    Given the cookie "c" is "{cookie}"
    And the local storage item "i" is "{item}"
    And I open "/echo?api_key={step_address}"
    When I introduce myself
    And I fill in the form with:
      | Name     | ${{TABLE}} |
      | Password | <word>     |
    And I tap "Show"
    Then the URL is "/elsewhere"
    Examples:
      | word      |
      | {example} |
  @later
  Scenario: Left out
    When I type "{left_out}" into "Password"
    Then I see "Unicorn"
"""


def echo(planted, chance):
    """Write a page that shows secrets in texts, on controls, in its title and in errors, and has more in addresses."""
    known = [value for name, value in planted.items() if name not in ("redirect", "link")]

    def shown(value):
        return html.escape(chance.choice(list(ENCODINGS.values()))(value))

    return f"""<!doctype html><title>{shown(known[0])}</title><h1>Echo</h1>
    <script>history.replaceState(null, "", "?access_token={planted["redirect"]}")</script>
    <p>{planted["redirect"]}</p>{"".join(f"<p>{shown(value)} / {shown(value)}</p>" for value in known)}
    <label>Name <input></label><label>Password <input type=password></label><p id=o></p>
    <button onclick="o.textContent = 'Shown'; throw Error(document.body.innerText)">Show</button>
    <select aria-label=Pick><option>None<option>{html.escape(planted["header"])}</select>
    <a href="/far?token={planted["link"]}">Onward</a>"""


@pytest.mark.long
def test_no_command_writes_a_planted_secret(site, model, tmp_path):  # noqa: F811
    chance = random.Random(7)

    def word():
        return "".join(chance.choices(string.ascii_letters, k=8) + chance.choices(string.digits, k=2))

    in_an_address = ("step_address", "app_address", "redirect", "link", "cookie", "state_cookie", "model_key")
    planted = {way: word() + ("-" if way in in_an_address else chance.choice("&+/ <")) + word() for way in WAYS}
    site.pages |= {"/echo": echo(planted, chance), "/far": "<h1>Far page</h1>"}
    stored = {"name": "auth", "value": json.dumps({"user": {"token": planted["state_json"]}})}
    state = {
        "cookies": [{"name": "id", "value": planted["state_cookie"], "url": site.url}],
        "origins": [{"origin": site.url.rstrip("/"), "localStorage": [stored]}],
    }
    given = [
        write(tmp_path / "state.json", json.dumps(state)),
        write(tmp_path / "features/a.feature", FEATURE.format(**planted)),
        write(
            tmp_path / "features/steps/a.steps",
            'Feature: Words\nScenario: I introduce myself\n  When I type "${DEFINED}" into "Name"',
        ),
        write(tmp_path / "features/steps/ours.py", "import gherkin2ltl_runner.behave_steps"),
        write(
            tmp_path / "pyproject.toml",
            f"""
            [tool.gherkin2ltl]
            app = "{site.url}echo?key={planted["app_address"]}"
            browser-arg = {json.dumps(BROWSER_ARGS)}
            storage-state = "state.json"
            basic-auth = "ada:{planted["basic_auth"]}"
            header = {{ Authorization = "Bearer {planted["header"]}" }}
            values = {{ Password = "{planted["value"]}", Name = "${{VALUE_VARIABLE}}" }}
            reset = 'echo "$DB_PASSWORD" >&2'
            timeout = 0.3
            max-actions = 8
            ignore = ["Error"]
            verbose = true
            """,
        ),
    ]
    names = {way.upper(): way for way in ("variable", "defined", "table", "value_variable")}
    env = {
        name: planted[way]
        for name, way in (names | {"DB_PASSWORD": "reset", "GHERKIN2LTL_MODEL_KEY": "model_key"}).items()
    }
    files = [f"--{kind}=out/{kind}" for kind in ("json", "junit", "messages", "report", "traces")]
    model_options = ["-D", f"model-url={model.options[1]}", "-D", "model=stub"]
    outputs = {
        "run": command(tmp_path, "run", "--tags=not @later", *files, *model.options, env=env),
        "export": command(tmp_path, "export", "features/a.feature:2", "--out=out/test_a.py", env=env),
        "prove": command(tmp_path, "prove", "--tags=not @later", "--json=out/proof.json", env=env),
        "explore": command(tmp_path, "explore", "--out=out/all", "--json=out/all.json", *model.options, env=env),
        "reduce": command(tmp_path, "reduce", "out/all", "--out=out/few", "--json=out/few.json", env=env),
        "behave": command(tmp_path, "-n", "Failing", "-f", "null", "--no-summary", *model_options, "-D", "messages=out/behave", program="behave", env=env),
    }  # fmt: skip
    assert {name: done.returncode for name, done in outputs.items()} == {"run": 1, "export": 0, "prove": 1, "explore": 0, "reduce": 0, "behave": 1}, [done.output for done in outputs.values()]  # fmt: skip
    written = {name: done.output for name, done in outputs.items()} | {"prompts": str(model.prompts)}
    for path in (path for path in tmp_path.rglob("*") if path.is_file() and path not in given):
        written[str(path.relative_to(tmp_path))] = path.name + path.read_bytes().decode("latin-1")
    assert model.prompts and {".gherkin2ltl/map-1.sqlite", "out/messages", "out/few/reduced.feature"} <= set(written)
    assert leaked(planted, site.pages["/echo"]) == WAYS
    assert {name: found for name, text in written.items() if (found := leaked(planted, text))} == {}
