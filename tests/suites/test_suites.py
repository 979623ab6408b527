import json

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.factory import equip
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples.toolkit import App, Page, button, text
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.suites.coverage import CoverageRecorder
from gherkin2ltl_runner.suites.exploring import Exploration
from gherkin2ltl_runner.suites.findings import Findings
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, feature, write


def explored(folder, app, *more):
    assert command(folder, "explore", "--app", app, "--out", "explored", "--json", "e.json", *more).returncode == 0
    return json.loads((folder / "e.json").read_text())


def reduced(folder, app):
    done = command(folder, "reduce", "explored", "--app", app, "--out", "reduced", "--json", "r.json")
    assert done.returncode == 0, done.output
    assert command(folder, "run", "reduced", "--app", app).returncode == 0
    return json.loads((folder / "r.json").read_text())


def test_a_random_suite_is_reduced_with_its_coverage_and_its_input_intact(tmp_path):
    explored(tmp_path, "sample:scores", "--strategy", "random", "--max-actions", 600)
    path = tmp_path / "explored" / "explored.feature"
    path.write_text(path.read_text() + '\n  Scenario: Stale\n    When I tap "Nothing"\n')
    before = path.read_text()
    suite = reduced(tmp_path, "sample:scores")
    assert (path.read_text(), len(suite["set_aside"])) == (before, 1)
    assert (suite["screens"], suite["transitions"]) == (suite["before"]["screens"], suite["before"]["transitions"])
    assert suite["actions"] < suite["before"]["actions"] / 8
    assert command(tmp_path, "reduce", "explored", "--app", "sample:scores", "--out", "explored").returncode == 2
    assert command(tmp_path, "explore", "--app", "sample:scores", "--out", "explored").returncode == 2
    assert path.read_text() == before


def test_a_background_keeps_its_table_through_reducing(tmp_path):
    write(
        tmp_path / "explored" / "own.feature",
        """
        Feature: Own
          Background:
            Given I fill in the following:
              | Title | A \\| B |
          Scenario: Saving
            When I tap "Save"
        """,
    )
    for _ in range(2):  # the second time, over its own output
        reduced(tmp_path, "sample:notes")
    assert "| Title | A \\| B |" in (tmp_path / "reduced" / "reduced.feature").read_text()


def test_a_crash_is_shrunk_and_unvisited_screens_are_named(tmp_path):
    feature(tmp_path, 'Then I can find "Version"')
    write(tmp_path / "features/off.feature", '@skip\nFeature: Off\nScenario: Off\nGiven I am on the "Backup" screen')
    suite = explored(tmp_path, "sample:notes?bug=crash-on-export", "--max-actions", 150)
    [crash] = suite["findings"]
    assert (crash["kind"], len(crash["way"]), crash["replays"]) == ("crash", 4, True)
    assert ("Backup" in suite["unvisited"], "About" in suite["unvisited"]) == (True, False)
    assert command(tmp_path, "run", "explored", "--app", "sample:notes").returncode == 0
    assert "<svg" in (tmp_path / "explored" / "map.svg").read_text()


def test_findings_and_blocks_on_the_web(site, tmp_path):
    site.pages[
        "/app.html"
    ] = """<!doctype html><h1>Door</h1><button onclick="main.hidden = false; this.remove()">Come in</button>
    <div id=main hidden><p id=clock></p><button onclick="boom()">Break</button><button onclick="fetch('/gone')">Fetch</button>
    <button id=mystery></button><button onclick="greet()">Greet</button></div>
    <script>clock.textContent = `Order ${Math.random()}`; function greet() { clock.textContent = clock.textContent ? "Hello there" : ""; }</script>"""
    write(tmp_path / "pyproject.toml", f"[tool.gherkin2ltl]\nbrowser-arg = {json.dumps(BROWSER_ARGS)}")
    suite = explored(tmp_path, site.url + "app.html", "--max-actions", 12, "--set-up", 'I tap "Come in"')
    assert {(each["kind"], *each["way"]) for each in suite["findings"] if each["replays"]} == {
        ("page error", 'I tap "Break"'),
        ("failed request", 'I tap "Fetch"'),
        ("unnamed control",),
    }
    smaller = reduced(tmp_path, site.url + "app.html")
    assert smaller["blocks"] == smaller["before"]["blocks"] > 0
    written = (tmp_path / "reduced" / "reduced.feature").read_text()
    assert ("Hello there" in written, "Order" in written, "Background" in written) == (True, False, True)


class Brittle(App):
    package = "org.example.brittle"

    def start(self):
        fields = [("Name", 1), ("Age", 2), ("Lowest price", 2), ("Highest price", 2), ("Due date", 4)]
        self.show(
            lambda: Page(
                "Form",
                [*(self.entry(*each) for each in fields), text("Age must be at least 18"), button("Save", self.save)],
            ),
            ".Main",
        )

    def save(self):
        name, age, low, high, due = (
            self.fields.get(each, "") for each in ("Name", "Age", "Lowest price", "Highest price", "Due date")
        )
        faults = {
            "long": len(name) > 64,
            "script": not name.isascii(),
            "minor": age == "17",
            "range": low == high != "",
            "leap": due == "2024-02-29",
        }
        for fault in filter(faults.get, faults):
            raise ValueError(fault)


def test_five_crashes_behind_unusual_inputs_are_found_with_their_smallest_input(tmp_path):
    driver = AndroidDriver(SimulatedDevice(Brittle, {}, VirtualClock()))
    worker = equip(Settings(root=tmp_path, app="sample:brittle", max_actions=1500), Secrets(), driver)
    worker.begin(None, lambda: None)
    coverage = CoverageRecorder(worker, None)
    exploration = Exploration(coverage, Findings(coverage))
    exploration.crawl(unusual=True)
    exploration.findings.shrink_all()
    typed = {
        each.detail.split("ValueError: ")[1].split()[0]: [action.value for action in each.actions[:-1]]
        for each in exploration.findings
    }
    assert {fault: list(map(len, values)) for fault, values in typed.items()} == {
        "long": [65],
        "script": [1],
        "minor": [2],
        "range": [2, 2],
        "leap": [10],
    }
