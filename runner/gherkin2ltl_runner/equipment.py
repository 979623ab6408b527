"""Sets a workbench up as the settings ask."""

from gherkin2ltl_runner.gui.driver import Driver
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.judge.workbench import Workbench
from gherkin2ltl_runner.reports.console import show_progress
from gherkin2ltl_runner.settings import Settings


def equip(settings: Settings, secrets: Secrets, driver: Driver | None = None) -> Workbench:
    bench = Workbench(settings, secrets, driver)
    show_progress(bench)
    return bench
