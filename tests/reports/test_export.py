"""Exported tests pass on the sound app, fail on its broken twins, and need nothing of this package."""

import base64
import json
import re
from pathlib import Path

import pytest

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.exporting import export_witness
from gherkin2ltl_runner.reports.export.helpers.expecting import run_reset
from gherkin2ltl_runner.reports.export.literals import Literals
from gherkin2ltl_runner.reports.export.vendoring import helper_files
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.selection import compile_paths
from gherkin2ltl_runner.settings import Settings
from tests.apps.answering import self_signed
from tests.apps.server import BROWSER_ARGS, PAGES
from tests.helpers import command, compiled, feature, verdicts, write

SHOP = """<h1>Shop</h1><label>Password <input type=password id=password></label>
<ul><li>Tea <button>Pay</button><li><span>Milk</span> <button id=pay>Pay</button></ul><p id=said></p>
<script>pay.onclick = async () => { %s }</script>"""
PAYS = (
    "await fetch('/api/200/orders/7', {method: 'POST'}); said.innerHTML = password.value == 'hunter2' ? 'Paid 5' : ''"
)
PAYING = """When I type "hunter2" into "Password"
And I tap "Pay" in the row with "Milk"
Then I see "Paid"
And I see "5"
And I do not see "Error"
"""
TWINS = {
    "negated": PAYS.replace("Paid 5", "Not paid 5"),
    "another number": PAYS.replace("Paid 5", "Paid 5.50"),
    "invisible": PAYS + "; said.style.opacity = 0",
    "taken back": PAYS + "; setTimeout(() => said.remove(), 300)",
    "refused": PAYS.replace("200", "500"),
    "an error flashes": PAYS + "; said.append(' Error'); setTimeout(() => said.lastChild.remove(), 400)",
}


def export(root, app, path, out="test_exported.py", **given):
    settings = {"browser_arg": BROWSER_ARGS, "timeout": 1, **given}
    (scenario,) = compile_paths([Path(path)], Settings()).scenarios
    assert verdicts([scenario], root, app, **settings)[0].status == "passed"
    assert export_witness(Path(path), root / out, Settings(root=root, app=app, **settings), Secrets()) == 0
    return (root / out).read_text()


def run_exported(root, *arguments, **env):
    """Run pytest where this package cannot be imported."""
    write(root / "conftest.py", "import sys\nsys.modules.update(gherkin2ltl=None, gherkin2ltl_runner=None)")
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return command(root, "-q", "--tb=line", *arguments, program="pytest", env=env).stdout


@pytest.fixture(scope="module")
def paying(site, tmp_path_factory):
    root = tmp_path_factory.mktemp("paying")
    site.pages["/shop"] = SHOP % PAYS
    return root, export(root, site.url + "shop", feature(root, PAYING))


def test_it_finds_widgets_by_role_and_name_and_reads_the_password_from_the_environment(paying):
    root, text = paying
    assert 'page.get_by_role("listitem").filter(has=page.get_by_text("Milk", exact=True))' in text
    assert 'env("PASSWORD")' in text
    assert not re.search(r"xpath|hunter2|\*\*\*", text)
    assert "1 passed" in run_exported(root, PASSWORD="hunter2")


@pytest.mark.parametrize(
    "twin", [name if index < 1 else pytest.param(name, marks=pytest.mark.long) for index, name in enumerate(TWINS)]
)
def test_a_broken_twin_goes_red(site, paying, twin):
    site.pages["/twin"] = SHOP % TWINS[twin]
    output = run_exported(paying[0], PASSWORD="hunter2", APP_URL=site.url + "twin")
    assert "1 failed" in output and "AssertionError" in output, output


def test_what_is_written_passes_a_linter(paying):
    root, _ = paying
    for name, text in helper_files("android.py").items():
        write(root / "for_android" / name, text)
    done = command(root, "check", "--isolated", "--select=F,E9,B", "--exclude=conftest.py", program="ruff")
    assert done.returncode == 0, done.output


def test_the_reset_commands_output_is_not_shown(capfd):
    with pytest.raises(AssertionError, match="failed with exit code 3"):
        run_reset("echo hunter2; echo hunter2 >&2; exit 3")
    assert capfd.readouterr() == ("", "")


def test_edited_helpers_are_not_overwritten(site, tmp_path):
    edited = write(tmp_path / "gherkin2ltl_helpers/web.py", "# ours")
    with pytest.raises(UsageError, match=r"web\.py was edited"):
        export_witness(feature(tmp_path, PAYING), tmp_path / "t.py", Settings(root=tmp_path, app=site.url), Secrets())
    assert edited.read_text() == "# ours"


def test_a_secret_with_no_name_gets_a_variable_and_other_text_stays_text():
    secrets = Secrets()
    secrets.add_password("hunter2")
    secrets.add_password("letmein")
    literals = Literals(secrets)
    texts = ["hunter2", "letmein", "Hello hunter2!", "***", "\"'\\\n${NOT_SET} \ud800"]
    codes = [literals.of(text, "PASSWORD") for text in texts]
    assert codes[:3] == ['env("PASSWORD")', 'env("PASSWORD_2")', '"Hello " + env("PASSWORD") + "!"']
    assert [eval(code, {"env": literals.variables.get}) for code in codes] == texts
    assert literals.setting("http://host/?access_token=abcdef123456", "APP_URL") == 'env("APP_URL")'


@pytest.mark.long
def test_an_outcome_that_it_cannot_judge_as_strictly_is_refused(site, tmp_path):
    site.pages["/shop"] = SHOP % PAYS
    with pytest.raises(UsageError, match="no counterpart for this kind of outcome: order"):
        export(tmp_path, site.url + "shop", feature(tmp_path, 'Then "Tea" comes before "Milk"'))
    assert not list(tmp_path.glob("*.py"))


@pytest.mark.long
def test_the_browser_is_set_up_as_the_settings_say(serve_with, tmp_path):
    def answer(request):
        is_known = request.headers.get("Authorization") == "Basic " + base64.b64encode(b"ada:opensesame").decode()
        if not is_known or request.headers.get("X-Bypass") != "pass-1234":
            return 401, "<h1>No</h1>", {"WWW-Authenticate": "Basic"}
        return (
            200,
            "<script>document.write(`${navigator.language} ${innerWidth}px ${!!localStorage.user}`)</script>",
            {},
        )

    url = serve_with(answer, tls=self_signed(tmp_path)).url
    stored = {"origins": [{"origin": url.rstrip("/"), "localStorage": [{"name": "user", "value": "u-98765"}]}]}
    text = export(
        tmp_path,
        url,
        feature(tmp_path, 'Then I see "de-DE 700px true"'),
        "tests/test_a.py",
        storage_state=write(tmp_path / "state.json", json.dumps(stored)),
        locale="de-DE",
        window="700x600",
        basic_auth="ada:opensesame",
        header={"X-Bypass": "pass-1234"},
        ignore_https_errors=True,
    )
    assert not re.search("opensesame|pass-1234|u-98765", text)
    assert "1 passed" in run_exported(tmp_path, BASIC_AUTH="ada:opensesame", HEADER_X_BYPASS="pass-1234")


FAULTS = PAGES.with_name("faults.feature")
NO_COUNTERPART = ("The message stays long enough to read", "Saving always works")


@pytest.mark.long
@pytest.mark.parametrize(
    "written",
    [each.written for each in compiled(FAULTS) if each.written.name not in NO_COUNTERPART],
    ids=lambda each: each.name,
)
def test_each_planted_fault_goes_red(site, tmp_path, written):
    site.faults = set()
    export(tmp_path, site.url, f"{FAULTS}:{written.line}", timeout=2)
    outputs = {}
    for fault in (tag[1:] for tag in written.tags):
        site.faults, site.requests[:] = {fault}, []
        outputs[fault] = run_exported(tmp_path)
    site.faults = set()
    assert [fault for fault, output in outputs.items() if "1 failed" not in output] == []
