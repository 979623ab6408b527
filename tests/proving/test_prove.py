"""Each kind of fault survives a weak scenario, and is caught by its strong twin."""

import json

import pytest

from gherkin2ltl_runner.drivers.web.payloads import changed_address, changed_body
from gherkin2ltl_runner.proving.faults import altered
from gherkin2ltl_runner.proving.prover import prove_one
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import Settings
from tests.helpers import command, feature, write
from tests.proving.notes_site import serve_notes

ADD = 'When I type "Milk" into "Note"\nAnd I tap "Add"\n'
SAVE = 'When I type "Milk" into "Title"\nAnd I tap "Save"\n'


def proof_of(root, app, steps, driver=None, tags="", **settings):
    with Runner(Settings(root=root, app=app, **settings)) as runner:
        return prove_one(runner, runner.load([feature(root, steps, tags)])[0], runner.worker(driver))


def fates(proof):
    return {(mutant.kind, mutant.step.line): mutant.fate for mutant in proof.mutants}


@pytest.fixture
def notes(tmp_path):
    with serve_notes(tmp_path) as server:
        yield server


@pytest.fixture
def on_the_web(tmp_path, notes, open_page):
    def prove(steps, **settings):
        settings = {"reset": notes.reset, "timeout": 0.3} | settings
        return proof_of(tmp_path, notes.url, steps, open_page(notes.url), **settings)

    return prove


def test_an_edit_with_no_reload_misses_a_lost_write_and_the_offered_steps_catch_it(on_the_web):
    steps = ADD + 'Then I see "Milk" in the list\n'
    weak = on_the_web(steps)
    assert (weak.status, fates(weak)) == (
        "weak",
        {
            ("dead-action", 3): "caught",
            ("changed-value", 3): "survived",
            ("dead-action", 4): "caught",
            ("lost-write", 4): "survived",
        },
    )
    [offer] = {mutant.offer for mutant in weak.with_fate("survived")}
    assert (offer.after_line, offer.steps) == (5, ("When I reload the page", 'Then I see "Milk" in the list'))
    assert weak.replays == 6  # the offer's run is the closing control
    strong = on_the_web(steps + "\n".join(offer.steps))
    assert (strong.status, strong.replays) == ("proved", 6)
    assert [mutant.caught_at for mutant in strong.mutants] == [5, 7, 5, 7]


@pytest.mark.long
def test_a_lost_form_gets_the_redirect_and_the_cookie_of_the_sound_run(on_the_web):
    proof = on_the_web('When I type "Milk" into "Letter"\nAnd I tap "Post"\nThen I see "Posted"')
    assert fates(proof) == {
        ("dead-action", 3): "prepares",
        ("changed-value", 3): "survived",
        ("dead-action", 4): "caught",
        ("lost-write", 4): "survived",
    }
    assert {mutant.offer.steps for mutant in proof.with_fate("survived")} == {
        ("When I reload the page", 'Then I see "Milk"')
    }


@pytest.mark.parametrize(
    ("button", "fate"), [("Add", "caught"), pytest.param("Add at once", "survived", marks=pytest.mark.long)]
)
def test_a_late_answer_is_missed_if_the_outcome_does_not_wait_for_it(on_the_web, button, fate):
    proof = on_the_web(f'When I tap "{button}"\nThen I see "Saved" within 0.7 seconds')
    assert fates(proof)["late", 3] == fate


def test_with_no_reset_nothing_is_written(on_the_web, notes):
    proof = on_the_web(ADD + 'Then I see "Saved"', reset=None)
    assert (proof.status, proof.writes, notes.posts) == ("needs_reset", ("POST /notes",), 0)
    assert on_the_web('When I type "Milk" into "Note"\nThen "Note" is "Milk"', reset=None).status == "proved"


@pytest.mark.long
def test_a_red_run_counts_only_if_the_sound_app_still_passes(on_the_web, notes):
    notes.forgets = False
    proof = on_the_web(ADD + "And I reload the page\nThen I see 1 item in the list")
    assert (proof.status, proof.with_fate("caught")) == ("undecided", [])


def test_an_evidence_rule_does_not_count_as_catching_a_fault(tmp_path):
    proof = proof_of(tmp_path, "sample:notes", SAVE + 'Then I see "note"')
    assert fates(proof) == {("dead-action", 3): "prepares", ("dead-action", 4): "survived"}
    strong = proof_of(tmp_path, "sample:notes", SAVE + 'Then I see "note"\n' + "\n".join(proof.mutants[1].offer.steps))
    assert strong.status == "proved"


@pytest.mark.long
def test_the_command_reports_each_scenario_and_changes_no_witness(tmp_path):
    strong = f'Scenario: Strong\n{SAVE}Then I see "Milk" in the list\nWhen I rotate the device\nThen I see "Milk"\n'
    others = f'Scenario: Weak\n{SAVE}Then I see "note"\nScenario: Idle\nThen I see "Notes"\n@skip\nScenario: Later\nThen I see "X"'
    write(tmp_path / "features/a.feature", f"Feature: F\n{strong}{others}")
    write(tmp_path / "pyproject.toml", '[tool.gherkin2ltl]\napp = "sample:notes"\njson = "results.json"')
    assert command(tmp_path, "run", "features/a.feature:2").returncode == 0
    stored = {path: path.read_bytes() for path in (tmp_path / "results.json", *tmp_path.glob("witnesses/*"))}
    done = command(tmp_path, "prove", "--json=proof.json")
    report = json.loads((tmp_path / "proof.json").read_text())
    assert (done.returncode, report["format"]) == (1, "gherkin2ltl-proof/1")
    assert [(each["name"], each["status"]) for each in report["scenarios"]] == [
        ("Strong", "proved"),
        ("Weak", "weak"),
        ("Idle", "no_faults"),
        ("Later", "skipped"),
    ]
    assert [(each["kind"], each["line"], each["caught"]) for each in report["scenarios"][1]["mutants"]] == [
        ("dead-action", 10, False),
    ]
    assert "add after line 11:" in done.stdout and "Weak, replay 2: dead-action at line 9" in done.stderr
    assert {path: path.read_bytes() for path in (tmp_path / "results.json", *tmp_path.glob("witnesses/*"))} == stored
    assert command(tmp_path, "prove", "features/a.feature:2").returncode == 0


def test_a_scenario_that_fails_gets_no_faults(tmp_path):
    proof = proof_of(tmp_path, "sample:notes", SAVE + 'Then I see "Unicorn"')
    assert (proof.status, proof.is_green, proof.replays) == ("not_passing", False, 1)


def test_an_action_that_should_change_nothing_may_be_dead(tmp_path):
    proof = proof_of(tmp_path, "sample:notes", 'When I tap "New note"\nThen I still see "note"')
    assert (proof.status, fates(proof)) == ("proved", {("dead-action", 3): "prepares"})


@pytest.mark.parametrize(
    ("value", "changed"),
    [
        ("Milk", "Xilk"),
        ("xy@z.org", "qy@z.org"),
        ("25.00", "24.00"),
        ("1", "2"),
        ("2027-01-05", "2027-01-04"),
        ("?", "?x"),
    ],
)
def test_an_altered_value_keeps_its_form(value, changed):
    assert altered(value) == changed


@pytest.mark.parametrize(
    ("kind", "old", "body", "changed"),
    [
        ("json", "Milk", '{"Milk": ["<p>Milk</p>", "Milky"]}', '{"Milk": ["<p>Xilk</p>", "Milky"]}'),
        ("json", "25.00", '{"price": 25, "id": "x25.00"}', '{"price": 24, "id": "x25.00"}'),
        ("json", "1", '{"on":true}', '{"on":true}'),
        ("x-www-form-urlencoded", "A & Bee", "a=A+%26+Bee&b=", "a=X+%26+Bee&b="),
        ("multipart/", "3", '--b\r\nname="n3"\r\n\r\n3\r\n--b--', '--b\r\nname="n3"\r\n\r\n2\r\n--b--'),
    ],
)
def test_only_the_typed_value_changes_in_a_request(kind, old, body, changed):
    assert changed_body(body.encode(), kind, old, altered(old)).decode() == changed
    assert changed_address("http://a/mug?q=mug&n=1", "mug", "xug") == "http://a/mug?q=xug&n=1"


def test_a_fault_that_breaks_the_stored_way_says_what_was_seen(tmp_path):
    proof = proof_of(tmp_path, "sample:notes", f'Given I tap "New note"\n{SAVE}Then I see "Milk"')
    message = proof.mutants[0].message
    assert (proof.mutants[0].fate, message.splitlines()[0]) == ("caught", "The stored way no longer gets here.")
    assert "New note" in message and "frozen" not in message
