"""The studio's guards, its saving, and what it offers, without a browser."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.authoring.offers import offers_for
from gherkin2ltl_runner.authoring.project import Conflict, Project
from gherkin2ltl_runner.gui.model.screen import Box, InputConstraints, Screen, Widget
from tests.helpers import write
from tests.studio.studios import studio


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    write(folder / "outside.feature", "Feature: Outside")
    write(folder / "project/pyproject.toml", "")
    write(folder / "project/a.feature", "Feature: A")
    write(folder / "project/env/pyvenv.cfg", "")
    write(folder / "project/env/lib/theirs.feature", "Feature: Installed")
    (folder / "project/link.feature").symlink_to(folder / "outside.feature")
    (folder / "project/settings.feature").symlink_to(folder / "project/pyproject.toml")
    (folder / "project/up").symlink_to(folder)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with studio(folder / "project") as server:
        yield server.address


def send(address, call, headers=None, path=None, body=None, **fields):
    url = urlsplit(address)
    connection = HTTPConnection(url.hostname, url.port)
    method = "POST" if call else "GET"
    connection.request(method, path or f"{url.path}api/{call}", body or json.dumps(fields), headers or {})
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response.status, json.loads(text) if text.startswith("{") else text


def test_it_answers_only_its_own_page_with_the_token(address):
    url = urlsplit(address)
    assert url.hostname == "127.0.0.1"
    assert send(address, "project", {"Origin": f"http://{url.netloc}"})[0] == 200
    assert send(address, "project", {"Host": f"localhost:{url.port}"})[0] == 200
    for headers in ({"Host": f"other.test:{url.port}"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert send(address, "project", headers)[0] == 403
    for path in ("/", "/api/project", "/studio.js", f"{url.path[:-2]}/api/project", "/%C3%A9/"):
        assert send(address, "project", path=path)[0] == 403
    assert send(address, None, path=f"{url.path}../server.py")[0] == 404


@pytest.mark.parametrize(
    "name",
    [
        "../outside.feature",
        "{folder}/outside.feature",
        "link.feature",
        "up/new.feature",
        "settings.feature",
        "a.py",
        "a\0.feature",
    ],
)
def test_it_touches_no_file_but_the_projects_features(address, folder, name):
    file = name.format(folder=folder)
    assert send(address, "read", file=file)[0] == 400
    for base in (None, "", "Feature: Outside"):
        assert send(address, "save", file=file, text="x", base=base)[0] == 400
    assert (folder / "outside.feature").read_text() == "Feature: Outside"
    assert sorted(path.name for path in folder.iterdir()) == ["outside.feature", "project"]


def test_it_lists_the_projects_own_files_and_attaches_no_other(address):
    assert send(address, "project")[1]["files"] == ["a.feature"]
    text = 'Feature: F\nScenario: S\nWhen I attach "../outside.feature" to "Picture"'
    assert "only files inside" in send(address, "run", file="a.feature", text=text, line=2)[1]["error"]


def test_a_bad_request_gets_a_message(address):
    assert [send(address, "check", body=body)[0] for body in ("[", "[]", '{"file": 1}')] == [400] * 3
    assert "no scenario" in send(address, "run", file="a.feature", text="Feature: F", line=1)[1]["error"]
    assert (
        "line 3"
        in send(address, "run", file="a.feature", text="Feature: F\nScenario: S\ngiven I go", line=3)[1]["error"]
    )
    assert "not running" in send(address, "perform", file="a.feature", sentence="I go back")[1]["error"]


def test_the_cursor_picks_the_scenario_or_the_outlines_row(address):
    text = 'Feature: F\nScenario: A\nThen I see "a"\n\n@tag\nScenario Outline: B <x>\nWhy\nThen I see "<x>"\nExamples:\n|x|\n|1|\n|2|\n'
    found = [
        send(address, "check", file="a.feature", text=text, line=line)[1]["scenario"]["name"]
        for line in (1, 4, 6, 8, 11, 12)
    ]
    assert found == ["A", "A", "B 1", "B 1", "B 1", "B 2"]


def test_a_problem_is_placed_at_its_word_and_follows_edits_to_other_files(address, folder):
    steps = write(folder / "project/steps/words.steps", 'Feature: W\nScenario: I juggle\nWhen I tap "Juggle"')
    text = 'Feature: F\nScenario: A\nWhen I juggle\nThen I see "a"\nScenario: B\nThen I see "b" blorpishly'

    def underlined():
        problems = send(address, "check", file="a.feature", text=text, line=6)[1]["problems"]
        return [text.split("\n")[each["line"] - 1][each["start"] : each["end"]] for each in problems]

    assert underlined() == underlined() == ["blorpishly"]
    steps.unlink()
    assert underlined() == ["juggle", "blorpishly"]


def test_the_command_prints_its_address_and_ends_on_ctrl_c(tmp_path):
    words = [
        Path(sys.executable).with_name("gherkin2ltl"),
        "studio",
        "--app",
        "sample:notes",
        "--no-open",
        "--port",
        "0",
    ]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert "<title>gherkin2ltl studio" in send(address, None, path=urlsplit(address).path)[1]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("Press Ctrl-C to stop it.\n", 0)


@pytest.mark.parametrize(
    ("stored", "saved"),
    [
        (b"a\r\nb \r\nc", b"a\r\nb \r\nnew\r\nc"),
        (b"\xef\xbb\xbfa\nb \nc\n", b"\xef\xbb\xbfa\nb \nnew\nc\n"),
        (b"a\nb \r\nc\n", b"a\nb \r\nnew\nc\n"),
        (b"a\rb \rc\r", b"a\rb \rnew\rc\r"),
    ],
)
def test_saving_changes_only_what_was_edited(tmp_path, stored, saved):
    path, project = tmp_path / "a.feature", Project(tmp_path)
    path.write_bytes(stored)
    path.chmod(0o640)
    base = project.read("a.feature")
    project.save("a.feature", base.replace("c", "new\nc"), base)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (saved, 0o640)


@pytest.mark.parametrize(("base", "on_disk", "words"), [("a", None, "deleted"), (None, "a", "there already")])
def test_a_file_that_came_or_went_meanwhile_is_a_conflict(tmp_path, base, on_disk, words):
    if on_disk:
        write(tmp_path / "a.feature", on_disk)
    with pytest.raises(Conflict, match=words):
        Project(tmp_path).save("a.feature", "mine", base)
    assert Project(tmp_path).read("a.feature") == on_disk


def test_offers_tell_equal_widgets_apart_and_never_show_a_password():
    kinds = [
        {"role": "button", "text": "Edit", "verbs": frozenset({Verb.TAP})},
        {"role": "button", "text": "Edit", "verbs": frozenset({Verb.TAP})},
        {"role": "button", "text": "Pay", "verbs": frozenset({Verb.TAP}), "enabled": False},
        {"role": "checkbox", "label": "Gift", "verbs": frozenset({Verb.TAP, Verb.CHECK}), "checked": True},
        {
            "role": "field",
            "label": "PIN",
            "verbs": frozenset({Verb.TYPE}),
            "value": "1234",
            "rules": InputConstraints("password"),
        },
    ]
    screen = Screen(tuple(Widget(n, box=Box(0, 30 * n, 100, 30 * n + 20), **kind) for n, kind in enumerate(kinds)))
    _, second, pay, gift, pin = ([offer.sentence for offer in offers_for(screen, each)] for each in screen.widgets)
    assert second[0] == 'I tap the second "Edit"'
    assert pay == ['I see "Pay"', '"Pay" is disabled']
    assert {'I uncheck "Gift"', '"Gift" is checked'} <= set(gift)
    assert pin == ['I type "…" into "PIN"', 'I press Enter in "PIN"', 'I clear "PIN"']


def test_it_refuses_a_step_that_the_platform_cannot_judge(address):
    text = "Feature: A\nScenario: B\nThen there are no page errors"
    status, answer = send(address, "run", file="a.feature", text=text, line=3)
    assert (status, "which a sample does not offer" in str(answer)) == (400, True)


def test_it_runs_the_projects_python_steps(tmp_path):
    write(tmp_path / "pyproject.toml", "")
    write(
        tmp_path / "steps/own.py", "from behave import step\n@step('I break')\ndef _(context): assert 0, 'on purpose'"
    )
    with studio(tmp_path) as server:
        send(
            server.address, "run", file="a.feature", text='Feature: A\nScenario: B\n* I see "Notes"\n* I break', line=3
        )
        view = {"version": 0, "activity": "running"}
        while view["activity"] != "idle":
            view = send(server.address, "watch", version=view["version"], frame=0, verdict=0)[1]
    assert ("failed" in str(view["verdict"]), "on purpose" in str(view["verdict"])) == (True, True)
