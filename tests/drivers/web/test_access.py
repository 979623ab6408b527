"""Only the app is the app: other sites, credentials, certificates and refusals."""

import base64
import contextlib
import re
import shutil
from pathlib import Path

import pytest
from playwright.async_api import Error

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.doctor import examine
from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.drivers.web import browser as browsers
from gherkin2ltl_runner.gui.model.origins import own_origins
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.answering import self_signed
from tests.apps.server import BROWSER_ARGS
from tests.helpers import verdict

SIGN_IN = """<h1>Sign in</h1><form method=post><label>User <input name=u></label>
<label>Password <input name=p type=password></label><button>Continue</button></form>"""
LOGIN = "Basic " + base64.b64encode(b"ada:s3same").decode()


@pytest.fixture
def run(tmp_path, browser, open_page, monkeypatch):
    """Runs steps with a driver made from the settings, on the module's browser."""
    monkeypatch.setattr(browsers, "BrowserThread", lambda *_: browser)
    monkeypatch.setattr(browser, "close", lambda: None)
    return lambda app, steps, **settings: verdict(tmp_path, app, steps, timeout=0.5, **settings)


def behind_sign_on(serve_with, by_script=False):
    provider = serve_with(lambda request: (303, "", {"Location": app.url + "in"}) if request.command == "POST" else (200, SIGN_IN, {}))  # fmt: skip
    page = f"<h1>Orders</h1><script>if (!localStorage.token) location = '{provider.url}'</script>"

    def answer(request):
        if request.path == "/in":
            return 200, "<h1>Orders</h1>", {}
        return (200, page, {}) if by_script else (302, "", {"Location": provider.url})

    app = serve_with(answer)
    return app, provider


def protected(request):
    if request.headers["Authorization"] != LOGIN:
        return 401, "<h1>Unauthorized</h1>", {"WWW-Authenticate": 'Basic realm="app"'}
    if request.path == "/data":
        return 200, "3 orders", {}
    return (
        200,
        "<h1>Orders</h1><p id=o></p><script>fetch('data').then(async r => o.append(await r.text()))</script>",
        {},
    )


def test_the_search_does_nothing_at_a_sign_on_site_and_written_steps_may(run, serve_with):
    app, provider = behind_sign_on(serve_with)
    assert run(app.url, 'Then I can find "Orders"', max_actions=10, read_only=False).status == "not_found"
    assert {request.command for request in provider.seen} == {"GET"}
    steps = 'When I type "ada" into "User"\nAnd I tap "Continue"\nThen I see "Orders"\nAnd I do not see "Sign in"'
    assert run(app.url, steps).status == "passed"


@pytest.mark.parametrize("by_script", [False, True])
def test_storage_is_the_apps_while_a_sign_on_site_shows(run, serve_with, by_script):
    app, provider = behind_sign_on(serve_with, by_script)
    provider.answer = lambda _: (200, SIGN_IN + "<script>localStorage.theirs = 1</script>", {})
    shown, twin = "Orders" if by_script else "Sign in", 'the local storage item "theirs" exists'
    steps = f'Given the local storage item "token" is "t0k"\nThen I see "{shown}"\nAnd the local storage item "token" is "t0k"'
    result = run(app.url, f"{steps}\nAnd {twin}")
    assert (result.status, result.step.text) == ("failed", twin), result.message


def test_one_site_is_its_host_with_https_and_www():
    assert own_origins("HTTP://Shop.test:80/a") == {f"{s}://{w}shop.test" for s in ("http", "https") for w in ("", "www.")}  # fmt: skip
    assert own_origins("https://u:p@www.shop.test:8443") == {"https://shop.test:8443", "https://www.shop.test:8443"}


def test_doctor_names_a_sign_on_site_and_a_refusal(run, serve_with, capsys):
    app, provider = behind_sign_on(serve_with)
    assert examine(Settings(app=app.url), False, Secrets()) == 0
    assert f"another site, 127.0.0.1:{provider.server_port}" in " ".join(capsys.readouterr().out.split())
    assert examine(Settings(app=serve_with(protected).url), False, Secrets()) == 3
    assert "basic-auth" in capsys.readouterr().out


def test_basic_authentication_is_a_setting_or_part_of_the_address(run, serve_with, monkeypatch):
    app, steps = serve_with(protected), 'Then I see "3 orders"'
    monkeypatch.setenv("PASSWORD", "s3same")
    assert run(app.url, steps, basic_auth="ada:${PASSWORD}").status == "passed"
    assert run(app.url.replace("//", "//ada:s3same@"), steps).status == "passed"
    assert run(app.url, steps, basic_auth="ada:wrong").status == "failed"


def test_credentials_that_a_step_gave_do_not_reach_the_next_scenario(run, serve_with, open_page):
    app = serve_with(protected)
    driver, address = open_page(app.url), app.url.replace("//", "//ada:s3same@")
    assert run(app.url, f'When I open "{address}"\nThen I see "Orders"', driver=driver).status == "passed"
    assert run(app.url, 'Then I see "Orders"', driver=driver).status == "failed"


def test_credentials_and_headers_reach_the_app_and_no_other_site(run, serve_with):
    other = serve_with(lambda _: (401, "<h1>Partner</h1>", {"WWW-Authenticate": 'Basic realm="other"'}))
    places = {"/": "/home", "/away": other.url}
    home = f"<img src={other.url}a><img src=/away><a href=/away target=_blank>Away</a>"

    def answer(request):
        if request.headers["Authorization"] != LOGIN:
            return protected(request)
        return (302, "", {"Location": places[request.path]}) if request.path in places else (200, home, {})

    app = serve_with(answer)
    result = run(app.url, 'When I tap "Away"\nThen I see "Partner"', basic_auth="ada:s3same", header=["X-Key: k3y=="])
    assert result.status == "passed", result.message
    assert {request.headers["X-Key"] for request in app.seen} == {"k3y=="}
    assert {(request.headers["X-Key"], request.headers["Authorization"]) for request in other.seen} == {(None, None)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"basic_auth": "s3same"}, "write it as user:password"),
        ({"basic_auth": "ada:${NOT_SET}"}, "NOT_SET} is not set"),
        ({"header": ["X-Key=s3same\nHost=a"]}, "on one line"),
        ({"header": ["Cookie=s3same"]}, "only the browser may set Cookie"),
        ({"header": ["X-Key=s3same"], "engine": "firefox"}, "only the chromium engine"),
    ],
)
def test_bad_credentials_are_refused_without_being_shown(settings, message):
    with pytest.raises(UsageError, match=message) as caught:
        open_driver(Settings(app="http://127.0.0.1:1", **settings))
    assert "s3same" not in str(caught.value)


@pytest.mark.parametrize(("code", "status"), [(401, "failed"), (403, "failed"), (200, "passed")])
def test_a_refusal_is_no_working_screen(run, serve_with, code, status):
    app = serve_with(lambda _: (code, "<h1>Members only</h1><a href=/>Home</a>", {}))
    result = run(app.url, 'Then I see "Members only"\nAnd I do not see "Error"')
    assert (result.status, "refused access" in result.message) == (status, code != 200), result.message


def test_a_sign_in_form_that_comes_back_with_a_401_is_a_working_screen(run, serve_with):
    app = serve_with(lambda request: (401, SIGN_IN + "Wrong password", {}) if request.command == "POST" else (200, SIGN_IN, {}))  # fmt: skip
    assert (
        run(app.url, 'When I tap "Continue"\nThen I see "Wrong password"\nAnd I do not see "Orders"').status == "passed"
    )


def test_a_self_signed_certificate_needs_its_setting(run, serve_with, tmp_path):
    app = serve_with(lambda _: (200, "<h1>Orders</h1>", {}), self_signed(tmp_path))
    refused = run(app.url, 'Then I see "Orders"')
    assert (refused.status, "ignore-https-errors = true" in refused.message) == ("error", True), refused.message
    assert run(app.url, 'Then I see "Orders"', ignore_https_errors=True).status == "passed"


def test_a_page_whose_scripts_are_turned_off_is_read(run, serve_with):
    pages = {"/": "<label>Name <input></label><details><summary>More</summary><a href=/raw>Raw</a></details>"}
    app = serve_with(
        lambda request: (200, pages.get(request.path, "Plain text"), {"Content-Security-Policy": "sandbox"})
    )
    steps = 'When I type "Ada" into "Name"\nThen "Name" is "Ada"\nWhen I tap "More"\nAnd I tap "Raw"\nThen I see "Plain text"'
    result = run(app.url, f'{steps}\nAnd I see "Name"')
    assert (result.status, result.step.text) == ("failed", 'I see "Name"'), result.message


def test_playwrights_own_headless_shell_is_found(tmp_path, monkeypatch):
    shell = shutil.which(browsers.find_chromium())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(browsers, "find_chromium", lambda _headed: None)
    with contextlib.closing(browsers.BrowserThread(None, BROWSER_ARGS, None, False)) as thread:

        async def where_it_belongs():
            async with browsers.async_playwright() as playwright:
                with pytest.raises(Error) as missing:
                    await playwright.chromium.launch()
            return Path(re.search(r"exist at (\S+)", str(missing.value))[1])

        place = thread.call(where_it_belongs())
        place.parent.mkdir(parents=True)
        place.symlink_to(shell)
        assert thread.call(thread.browser()).is_connected()
