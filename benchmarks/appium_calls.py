"""The calls that one tap and its reading cost, under the real Appium server with a stand-in device."""

import tempfile
from pathlib import Path

from appium.webdriver import Remote

from benchmarks.harness import table
from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.settings import Settings
from tests.drivers.android.stack import CAPABILITIES, real_appium

TAPS = [
    ("opens another window", "New note"),
    ("", "Text note"),
    ("stays in its window", "Title"),
    ("returns to a window, with a toast not seen before", "Save"),
    ("", "More options"),
    ("", "Settings"),
    ("turns a switch", "Dark theme"),
]


def main():
    calls, execute = [], Remote.execute
    Remote.execute = lambda driver, command, params=None: calls.append(command) or execute(driver, command, params)
    with tempfile.TemporaryDirectory() as folder, real_appium(Path(folder), devices=1) as appium:
        appium.device.install("notes")
        session = Session(
            open_driver(Settings(app="android:org.example.notes", server=appium.url, capability=CAPABILITIES))
        )
        session.reset()
        rows = []
        for what, name in TAPS:
            calls.clear()
            appium.device.adb_calls.clear()
            session.act(Action(Verb.TAP, Target(name)))
            rows += [[what, len(calls), len(appium.device.adb_calls)]] if what else []
        session.driver.close()
    table(["A tap that", "Appium calls", "Through adb"], rows)


if __name__ == "__main__":
    main()
