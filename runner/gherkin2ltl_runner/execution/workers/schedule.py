"""Decides from their witnesses which scenarios may run side by side, and on how many browsers."""

import contextlib
import os

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl_runner.drivers import is_web
from gherkin2ltl_runner.execution.scenario.shortcuts import states_a_time
from gherkin2ltl_runner.execution.server_needs import lines_that_read_mail
from gherkin2ltl_runner.execution.ways.witness_store import WitnessFile
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

MAX_BROWSERS = 4
READERS_FOR_A_BROWSER = 3  # with fewer, its start costs more than it saves


def may_share_the_server(settings: Settings) -> bool:
    """Return whether the settings leave it to the runner how many browsers there are."""
    is_watched = settings.headed or settings.verbose
    is_chosen = "jobs" in settings.model_fields_set or settings.always_reset or settings.server
    return is_web(settings.app or "") and not (is_watched or is_chosen)


def only_reads(scenario: Scenario, settings: Settings, secrets: Secrets) -> bool:
    """Return whether its witness says that it writes nothing. A scenario that measures time gets the machine alone."""
    if not scenario.compiled or scenario.undefined or scenario.mode != Mode.PLAINEST or states_a_time(scenario):
        return False
    if lines_that_read_mail(scenario):  # it might read another's
        return False
    with contextlib.suppress(UsageError):  # the scenario's own run reports a damaged witness
        folder = settings.root / settings.witnesses
        witness = WitnessFile(folder, scenario, secrets, settings).read()
        return bool(witness and witness.effects and witness.effects.only_reads)
    return False


def browsers_for(readers: int) -> int:
    return max(min(readers // READERS_FOR_A_BROWSER, os.cpu_count() or 1, MAX_BROWSERS), 1)
