"""Counts the Appium calls that replayed scenarios cost, under the real Appium server with a stand-in device."""

import tempfile
from collections import Counter
from pathlib import Path

from appium.webdriver import Remote

from benchmarks.harness import table
from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.settings import Settings
from tests.drivers.android.stack import CAPABILITIES, real_appium
from tests.helpers import compiled, feature, verdicts

WRITE = 'When I tap "New note"\nAnd I tap "Text note"\nAnd I type "Milk" into "Title"\nAnd I tap "Save"\n'
SETTINGS = 'When I tap "More options"\nAnd I tap "Settings"\n'
BOOK = 'When I tap "Book"\n'
SCENARIOS = {
    "notes": {
        "open a screen": SETTINGS + 'Then I see "Backup"',
        "turn a switch": SETTINGS + 'And I check "Dark theme"\nThen "Dark theme" is checked',
        "choose from a spinner": SETTINGS
        + 'And I select "Large" from "Font size"\nThen "Large" is selected in "Font size"',
        "an absence in a long list": 'When I tap "More options"\nAnd I tap "Help"\nThen I do not see "Billing"',
        "save a note": WRITE + 'Then I see "Milk"',
        "save, restart": WRITE + 'And I restart the app\nThen I see "Milk"',
    },
    "booking": {
        "fill in a form": BOOK
        + 'And I type "ada@example.com" into "Email"\n'
        + 'And I select "Thai" from "Cuisine"\nAnd I select "Lyon" from "City"\nThen the "City" field is "Lyon"',
        "set a date": BOOK + 'And I set "Date" to "2031-03-24"\nThen the "Date" field is "2031-03-24"',
    },
}


def count_calls(calls):
    execute = Remote.execute

    def counted(driver, command, params=None):
        calls[(params or {}).get("script", command).removeprefix("mobile: ")] += 1
        return execute(driver, command, params)

    Remote.execute = counted


def main():
    calls, total, rows = Counter(), Counter(), []
    count_calls(calls)
    with tempfile.TemporaryDirectory() as folder, real_appium(Path(folder), devices=1) as appium:
        for sample, scenarios in SCENARIOS.items():
            appium.device.install(sample)
            app = f"android:{appium.device.device.package}"
            driver = open_driver(Settings(app=app, server=appium.url, capability=CAPABILITIES))
            for name, steps in scenarios.items():
                (root := Path(folder) / name).mkdir()
                for is_replay in (False, True):
                    calls.clear()
                    appium.device.adb_calls.clear()
                    [result] = verdicts(compiled(feature(root, steps)), root, app, driver, frozen=is_replay)
                    assert result.status == "passed", result.message
                total += calls
                rows.append([name, calls.total(), calls["getPageSource"], len(appium.device.adb_calls)])
            driver.close()
    rows.append(["all", *(sum(row[column] for row in rows) for column in (1, 2, 3))])
    table(["Scenario", "Appium calls", "Of them readings", "Runs of adb"], rows)
    table(["Command", "Calls"], total.most_common())


if __name__ == "__main__":
    main()
