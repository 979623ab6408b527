"""Suites for apps whose Back follows a history, or that do not replay the same."""

from dataclasses import replace
from itertools import groupby
from random import Random

from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.recording import Recording, RecordingDriver
from gherkin2ltl_runner.factory import equip
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.search.macro_action import BACK
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.suites.coverage import CoverageRecorder
from gherkin2ltl_runner.suites.reducing import Reducer
from gherkin2ltl_runner.suites.writing import FeatureWriter
from tests.helpers import compiled, verdicts, write

LINKS = {"Home": ["Shop", "Help"], "Shop": ["Cart", "Home"], "Cart": ["Help", "Shop"], "Help": ["Home", "Cart"]}


def tap(name):
    return Action(Verb.TAP, Target(name))


class Site(RecordingDriver):
    """Linked pages with a history. `banners` gives the Shop more texts, by the length of the history."""

    capabilities = Capabilities(has_side_effects=False, has_addresses=True)

    def __init__(self, banners=lambda depth: ()):
        screens = {
            page: {"widgets": [{"role": "button", "label": each, "to": each} for each in links]}
            for page, links in LINKS.items()
        }
        super().__init__(Recording(format="gherkin2ltl-recording/1", start="Home", screens=screens))
        self.banners, self._history = banners, []

    def reset(self):
        super().reset()
        self._history = []

    def perform(self, gesture):
        before = self._at
        super().perform(gesture)
        if gesture.verb == Verb.BACK and self._history:
            self._at = self._history.pop()
        elif self._at != before:
            self._history.append(before)

    def read(self, options):
        reading = super().read(options)
        widgets = reading.screen.widgets
        for text in self.banners(len(self._history)) if self._at == "Shop" else ():
            widgets += (replace(widgets[0], index=len(widgets), role="text", text=text, verbs=frozenset()),)
        screen = replace(reading.screen, widgets=widgets, url=f"http://site/{self._at}", heading=self._at)
        return reading._replace(screen=screen)


def recorder(folder, site):
    worker = equip(Settings(root=folder, app="site.json", timeout=0.1), Secrets(), site, remembers=False)
    worker.begin(None, lambda: None)
    return CoverageRecorder(worker, None)


def reduced(folder, tests):
    reducer = Reducer(coverage := recorder(folder, Site()), tests)
    reducer.reduce()
    assert coverage.items(*reducer.suite) == coverage.items(*reducer.original)
    return reducer


def test_the_part_of_a_test_that_replays_is_kept(tmp_path):
    reducer = reduced(tmp_path, [(tap("Help"),), (tap("Shop"), tap("Cart"), tap("Gone"), tap("Help"))])
    assert reducer.cut_short == {1: 2}
    assert {stop.position.screen.heading for run in reducer.suite for stop in run.stops} == set(LINKS)


def test_no_long_run_of_going_back_is_left(tmp_path):
    rng, pages = Random(0), ["Home", "Help"]
    for _ in range(25):  # only the last Back of all leads from Help to Home
        pages.append(rng.choice([each for each in LINKS[pages[-1]] if (pages[-1], each) != ("Home", "Help")]))
    reducer = reduced(tmp_path, [(*map(tap, pages[1:]), *[BACK] * 26)])
    runs = [len(list(same)) for run in reducer.suite for action, same in groupby(run.actions) if action == BACK]
    assert max(runs) <= 4
    assert sum(len(run.actions) for run in reducer.suite) <= 30


def test_a_test_is_verified_in_the_words_in_which_it_is_written(tmp_path):
    site = Site(lambda depth: ["Spring sale", "Big offer"])
    coverage = recorder(tmp_path, site)
    runs = [coverage.replay(test) for test in ([tap("Shop")], [tap("Help"), tap("Cart"), tap("Shop")])]
    writer = FeatureWriter(runs, [], Secrets())
    site.banners = lambda depth: ["Spring sale" if depth == 1 else "Big offer"]
    path = write(tmp_path / "a.feature", writer.feature("F", writer.verified(runs, coverage.worker, Glossary())))
    assert [each.status for each in verdicts(compiled(path), tmp_path, "site.json", site)] == ["passed"] * 2
