"""Steps that reach past the screen, each on a sound app and on a broken one."""

import socket
import time
from types import SimpleNamespace

import pytest

from gherkin2ltl.errors import SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.execution.workers.pool import settings_for_workers
from gherkin2ltl_runner.execution.workers.schedule import only_reads
from gherkin2ltl_runner.gui.backend.backend import Backend
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.accounts import TOTP_SECRET, serve_accounts
from tests.helpers import audited, compiled, feature, verdict

SEED = """I send a POST request to "/api/notes" with the JSON '{"title": "Milk"}'"""
LIST = f'Given {SEED}\nWhen I send a GET request to "/api/notes"\n'
FORGOT = 'Given I open "/account"\nWhen I tap "Forgot password"\n'
SEEDED = f'Given {SEED}\nThen I see "Milk"'
VERIFY = 'And I tap "Verify"\nThen I see "Verified"'
TYPE_OTP = f'When I type the one-time code for "{TOTP_SECRET}" into "Code"\n{VERIFY}'


@pytest.fixture(scope="module")
def app():
    with serve_accounts() as server:
        yield server


@pytest.fixture(scope="module")
def driver(app, browser):
    return WebDriver(app.url, browser)


@pytest.fixture
def run(app, driver, tmp_path):
    def run(steps, *faults, tags="", link_base=None, **settings):
        app.start_anew(*faults)
        app.link_base = link_base or app.url
        settings = {"timeout": 0.3 if faults else 5, "mail_port": app.mail_port, "real_time": True} | settings
        return verdict(tmp_path, app.url, steps, tags, driver=driver, **settings)

    return run


@pytest.mark.parametrize(
    ("steps", "twins"),
    [
        (SEEDED, {"wrong-title": '"Other"'}),
        (
            f"When {SEED}\nThen the server's response has the status 201",
            {"refuses": 'answered 422: {"detail": "No room"}'},
        ),
        (
            f'{LIST}Then the server\'s response has "Milk" at "items[0].title"\n'
            'And the server\'s response does not contain "Other"',
            {"wrong-title": '"title": "Other"'},
        ),
        (
            f'Given {SEED}\nAnd I remember "id" from the server\'s response as "note"\n'
            'When I send a GET request to "/api/notes/${note}"\nThen the server\'s response contains "Milk"',
            {"wrong-title": "Other"},
        ),
        (
            'When I tap "Save"\nThen a POST request to "/api/notes" is accepted',
            {"refuses": "POST /api/notes (422)", "no-request": "sent no request"},
        ),
        (
            'When I tap "Invite"\nThen an email to "ada@example.com" with the subject "Welcome" arrives',
            {"no-mail": "No email arrived", "wrong-address": 'to eve@example.com: "Welcome"'},
        ),
        (
            f'{FORGOT}And I open the link in the email\nThen I see "Choose a password"',
            {"no-mail": "No email arrived", "dead-link": "not valid"},
        ),
        (f'{FORGOT}And I type the code from the email into "Code"\n{VERIFY}', {"bad-code": "Wrong code"}),
        (f'Given I open "/account"\n{TYPE_OTP}', {"other-secret": "Wrong code"}),
    ],
    ids=["seed", "status", "content", "remember", "accepted", "email", "link", "code", "one-time code"],
)
def test_a_check_passes_and_its_twins_fail(run, steps, twins):
    result = run(steps)
    assert result.status == "passed", result.message
    for fault, words in twins.items():
        result = run(steps, fault)
        assert (result.status, words in result.message) == ("failed", True), result.message


def test_a_one_time_code_is_computed_when_it_is_typed_unless_it_was_remembered(run, app, monkeypatch):
    monkeypatch.setattr("gherkin2ltl_runner.gui.backend.backend.time", SimpleNamespace(time=app.now, sleep=time.sleep))
    result = run(TYPE_OTP, "slow")
    assert (result.status, result.way[-3].text) == ("passed", 'I tap "Account"'), result.message
    remember = f'Given I remember the one-time code for "{TOTP_SECRET}" as "old"\nAnd I open "/account"'
    assert run(f'{remember}\nWhen I type "${{old}}" into "Code"\n{VERIFY}', "slow").status == "failed"


@pytest.mark.parametrize("check", ['no request to "/api/*" is sent', "no email arrives within 0.3 seconds"])
def test_an_absence_fails_if_the_action_does_it(run, check):
    assert run(f'When I tap "Check"\nThen {check}').status == "passed"
    assert run(f'When I tap "Invite"\nThen {check}', timeout=0.3).status == "failed"


def test_a_request_that_was_sent_and_refused_is_no_pass(run):
    result = run('When I tap "Save"\nThen a POST request to "/api/notes" is sent', "refuses")
    assert (result.status, result.reason) == ("inconclusive", "refused")


@pytest.mark.parametrize("fault", ["refuses", "signed-out", "error-in-body", "form-again"])
def test_a_refused_seed_leaves_no_green(run, fault):
    result = run(
        f'Given {SEED}\nWhen I tap "Check"\nThen I see "Checked"\nAnd I do not see "Milk"', fault, tags="@xfail"
    )
    assert (result.status, result.reason, result.is_green) == ("inconclusive", "not-seeded", False)
    assert result.step.text == SEED


def test_no_search_gets_round_a_refused_seed(run):
    result = run(f'Given {SEED}\nThen I see "Notes"', "refuses", tags="@possible", max_actions=3, read_only=False)
    assert result.status == "not_found"


def test_a_redirect_to_the_sign_in_page_has_its_own_status(run):
    assert run(f"When {SEED}\nThen the server's response has the status 200", "signed-out").status == "failed"


def test_a_body_keeps_its_values_whole(run, app, monkeypatch):
    monkeypatch.setenv("TITLE", 'a "b" & c=d')
    steps = '''
        Given I tap "Account"
        And I send a POST request to "/api/notes" with the JSON:
          """
          {"title": "${TITLE}"}
          """
        And I send a POST request to "/api/notes" with the form:
          | title | 1+1 & ${TITLE} |
        And I send a POST request to "/api/notes" with the form "title=Crème brûlée"
        Then I see "Crème brûlée"
        And I am on the "Account" page
    '''
    assert run(steps).status == "passed"
    assert app.notes == ['a "b" & c=d', '1+1 & a "b" & c=d', "Crème brûlée"]


def test_under_when_a_request_does_not_reload_the_page(run):
    assert run(f'When {SEED}\nThen I see "Milk"', timeout=0.3).status == "failed"


@pytest.mark.long
def test_seeding_follows_every_reset_and_counts_as_a_write(run, app, tmp_path):
    result = run(
        f'Given {SEED}\nWhen I type "x" into "Code"\nAnd I tap "Verify"\nThen I see "Wrong code"',
        tags="@always",
        ways=2,
    )
    assert result.status == "passed", result.message
    assert len(app.notes) == result.resets > 1
    result = run('When I send a GET request to "/api/notes"\nThen the server\'s response has the status 200')
    assert result.status == "passed"
    assert not only_reads(result.scenario, Settings(root=tmp_path, app=app.url), Secrets())


@pytest.mark.parametrize("before", ['Given I tap "Invite"', 'When I tap "Invite"\nThen an email arrives'])
def test_earlier_mail_does_not_count(run, before):
    result = run(f'{before}\nWhen I tap "Check"\nThen an email arrives', timeout=0.5)
    assert (result.status, result.step.line) == ("failed", 5 + before.count("\n"))
    assert "These came before the action" in result.message


def test_a_reset_empties_the_mailbox(app, driver, tmp_path):
    app.start_anew()
    with Runner(Settings(root=tmp_path, app=app.url, mail_port=app.mail_port, timeout=0.5)) as runner:
        worker = runner.worker(driver)
        steps = (f"{FORGOT}Then an email arrives", 'When I open the link in the email\nThen I see "Choose a password"')
        statuses = [runner.run_one(compiled(feature(tmp_path, each))[0], worker).status for each in steps]
    assert statuses == ["passed", "failed"]


def test_requests_and_links_stay_at_the_allowed_origins(run, monkeypatch):
    with serve_accounts() as other:
        monkeypatch.setenv("OTHER", other.url)
        header = 'with the header "Authorization: Bearer abc"'
        redirected = f'When I send a GET request to "/away?to={other.url}api/notes" {header}\nThen the server\'s response contains "items"'
        for steps in (
            redirected,
            f'Given I send a POST request to "/away?to={other.url}"\nThen I see "Notes"',
            'Given I send a GET request to "${OTHER}"\nThen I see "Notes"',
            f'{FORGOT}And I open the link in the email\nThen I see "This link"',
        ):
            result = run(steps, link_base=other.url)
            assert result.status == "error"
            assert f'request-origins = ["{other.url[:-1]}"]' in result.message
        with pytest.raises(SpecError, match="request-origins"):
            run(f'Given I send a GET request to "{other.url}"\nThen I see "Notes"')
        assert other.seen == []
        assert run(redirected, request_origins=[other.url]).status == "passed"
        assert [headers["Authorization"] for _, _, headers, _ in other.seen] == [None]


def test_nothing_that_is_written_holds_a_secret(app, driver, tmp_path, monkeypatch):
    monkeypatch.setenv("TOTP", TOTP_SECRET)
    app.start_anew()
    steps = f"""Given I send a POST request to "/api/notes" with the JSON '{{"title": "Milk", "password": "sesame seed"}}'
        {FORGOT}
        And I type the one-time code for "${{TOTP}}" into "Code"
        And I tap "Verify"
        Then I see "Verified"
        When I type the code from the email into "Code"
        And I open the link in the email
        And I send a GET request to "/api/notes"
        Then the server's response contains "Eggs"
    """
    scenarios, out = compiled(feature(tmp_path, steps)), tmp_path / "out"
    files = {name: out / name for name in ("json", "junit", "report", "messages", "traces", "witnesses", "cache")}
    with Runner(Settings(root=tmp_path, app=app.url, mail_port=app.mail_port, timeout=1, **files)) as runner:
        runner.preflight(Compilation(scenarios))
        result = audited(runner.run_one(scenarios[0], runner.worker(driver)))
        runner.report(runner.record([result]))
    assert (result.status, result.step.text) == ("failed", 'the server\'s response contains "Eggs"'), result.message
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file()).decode("latin-1")
    typed = [body.split('"')[-2] for _, path, _, body in app.seen if path == "/api/code"]
    assert "Verified" in written
    for secret in (*app.issued, *typed, TOTP_SECRET, "sesame seed", "plain-words-only"):
        assert secret not in written


@pytest.mark.parametrize(
    ("target", "step", "words"),
    [
        ("sample:notes", f"Given {SEED}", "needs a browser's session"),
        ("android:x.y", 'Then a POST request to "/a" is sent', "which Android does not offer"),
        ("http://127.0.0.1:9/", "Then an email arrives", "mail-port = 1025"),
        ("http://127.0.0.1:9/", 'Then a PUT request to "/notes/12?a=b" is sent', 'Write: "/notes/\\*"'),
        ("sample:notes", 'And I type the one-time code for "${UNSET}"', "UNSET"),
    ],
)
def test_the_preflight_says_what_is_lacking(tmp_path, target, step, words):
    scenarios = compiled(feature(tmp_path, f'When I tap "Save"\n{step}\nThen I see "Saved"'))
    with pytest.raises(SpecError, match=words):
        Runner(Settings(root=tmp_path, app=target)).preflight(Compilation(scenarios))


def test_workers_never_share_a_mailbox_unawares():
    app = "http://127.0.0.1:800{worker}/"
    each = settings_for_workers(Settings(app=app, mail_port="102{worker}", jobs=2))
    assert [settings.mailbox_port for settings in each] == [1020, 1021]
    with pytest.raises(UsageError, match="another's mail"):
        settings_for_workers(Settings(app=app, mail_port=1025, jobs=2))


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(DeviceError, match="mail-port"):
        Backend(Secrets(), mail_port=taken.getsockname()[1]).listen()
