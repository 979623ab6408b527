"""All six uses through a real model server. Run by `make test-model`, which prints the effect, on and off.

A small model may well not help, so these assert that its replies arrive and are valid, not that they are good.
"""

import json

import pytest

from tests.apps.forms import FOR_A_MODEL
from tests.apps.server import BROWSER_ARGS
from tests.assist.real_server import TEXT_MODEL, VISION_MODEL, model_server
from tests.helpers import command, feature, write

pytestmark = pytest.mark.model
GOALS = ["Export notes", "MIT", "Pen colour", "All about privacy"]
# Three buttons do what they say. Three are planted bugs.
BUTTONS = {
    "Show the help": "view.innerHTML = '<h2>Help</h2>Call us any time'",
    "Make it blue": "view.innerHTML = ''; view.style.background = 'blue'",
    "Say hello": "view.innerHTML = '<h2>Hello</h2>'",
    "Show the cart": "view.innerHTML = '<h2>Privacy policy</h2>'",
    "Make it green": "view.innerHTML = ''; view.style.background = 'red'",
    "Show the total": "view.innerHTML = '<h2>Total: NaN undefined</h2>'",
}


@pytest.fixture(scope="module")
def text_model():
    with model_server(TEXT_MODEL) as url:
        yield ["--model-url", url, "--model", TEXT_MODEL, "--model-timeout", 120]


def project(folder):
    return write(folder / "pyproject.toml", f"[tool.gherkin2ltl]\nbrowser-arg = {json.dumps(BROWSER_ARGS)}").parent


def replies(folder, key):
    return [reply for path in folder.rglob("replies-1/*.json") if key in (reply := json.loads(path.read_text()))]


def result(folder, steps, *arguments):
    feature(project(folder), steps)
    command(folder, "run", "--json", "out.json", *arguments)
    return json.loads((folder / "out.json").read_text())["scenarios"][0]


def test_field_values(text_model, site, tmp_path):
    site.pages |= {f"/{name}": html for name, html in FOR_A_MODEL.items()}
    for label, options in (("off", []), ("on", text_model)):
        runs = [
            result(
                tmp_path / label / name,
                'Then I can find "All done"',
                "--app",
                site.url + name,
                "--max-actions",
                14,
                *options,
            )
            for name in FOR_A_MODEL
        ]
        print(f"\nforms passed, model {label}: {sum(each['status'] == 'passed' for each in runs)} of {len(runs)}")
    assert replies(tmp_path, "value")


def test_guidance(text_model, tmp_path):
    for label, options in (("off", []), ("on", text_model)):
        runs = [
            result(tmp_path / label / goal, f'Then I can find "{goal}"', "--app", "sample:notes", *options)
            for goal in GOALS
        ]
        print(f"\nsearch cost, model {label}: {[each['actions'] + 5 * each['resets'] for each in runs]}")
        assert {each["status"] for each in runs} == {"passed"}
    assert replies(tmp_path, "best")


def test_unusual_inputs_hints_and_definitions(text_model, site, tmp_path):
    site.pages["/bare"] = (
        '<h1>Newsletter</h1><form onsubmit="return false"><input id=email><button>Save</button></form>'
    )
    done = command(
        project(tmp_path),
        "explore",
        "--app",
        site.url + "bare",
        "--out",
        "e",
        "--unusual",
        "--max-actions",
        30,
        *text_model,
    )
    feature(tmp_path, "When I log in as admin")
    print("\n" + done.stdout, command(tmp_path, "check", *text_model).stdout, replies(tmp_path, "mutations"))
    assert all(replies(tmp_path, key) for key in ("mutations", "hint", "steps"))


def test_visual_review(site, tmp_path):
    buttons = "".join(
        f'<button style="font-size: 30px" onclick="view.style.background = \'\'; {script}">{name}</button>'
        for name, script in BUTTONS.items()
    )
    site.pages["/visual"] = f'<h1>Demo</h1>{buttons}<div id=view style="height: 400px; font-size: 50px"></div>'
    with model_server(VISION_MODEL) as url:
        options = ["--model-url", url, "--model", VISION_MODEL, "--model-timeout", 200, "--model-calls", 6]
        command(
            project(tmp_path),
            "explore",
            "--app",
            site.url + "visual",
            "--out",
            "e",
            "--json",
            "e.json",
            "--max-actions",
            7,
            *options,
            timeout=1200,
        )
    suspected = {
        name
        for each in json.loads((tmp_path / "e.json").read_text())["suspicions"]
        for name in BUTTONS
        if name in each["way"][-1]
    }
    planted = set(list(BUTTONS)[3:])
    print(
        f"\nplanted bugs found: {len(suspected & planted)} of 3; false alarms: {len(suspected - planted)} of 3",
        replies(tmp_path, "as_expected"),
    )
    assert replies(tmp_path, "as_expected")
