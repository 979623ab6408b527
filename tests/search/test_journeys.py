"""Goals that take a journey, the effort spent on them, and what the runner says when it finds no way."""

import json
import logging
import tomllib
from dataclasses import replace
from functools import partial
from importlib.resources import files
from urllib.parse import urlsplit

import pytest

from benchmarks.harness import run, scenarios_from
from benchmarks.journeys import journey
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import Reading, VirtualClock
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen, Widget
from gherkin2ltl_runner.samples.toolkit import App, Page, button, row, rows, text
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.costs import Costs
from gherkin2ltl_runner.search.policy.priors import PriorModel
from tests.helpers import verdict, way, write


def searched(kind, seed, **settings):
    driver, written = journey(kind, seed)
    return run(scenarios_from(written), "sample:journey", driver=driver, seed=seed, **settings)[0]


def test_a_flow_is_followed_to_its_end_and_its_refusals_are_mended():
    result = searched("flow", 0)
    assert (result.status, way(result).count('I tap "Continue"')) == ("passed", 3), way(result)


def test_an_account_that_was_made_is_signed_in_to():
    result = searched("account", 0)
    assert result.status == "passed"
    assert way(result).index('I tap "Register"') < way(result).index('I tap "Sign in"')


@pytest.mark.parametrize("kind", ["figure", "unseen count"])
def test_a_figure_that_derives_from_a_count_elsewhere_is_reached_without_typing(kind):
    result = searched(kind, 1, max_actions=200)
    assert (result.status, [step for step in way(result) if "I type" in step]) == ("passed", [])


def on(page, **state):
    class One(App):
        package = "org.example.one"

        def start(self):
            self.state = dict(state)
            self.show(lambda: page(self), ".MainActivity")

    return {"app": "sample:one", "driver": AndroidDriver(SimulatedDevice(One, {}, VirtualClock()))}


def counter(app):
    plus = button("+", lambda: app.state.update(count=app.state["count"] + 2))
    add = button("Add", lambda: app.state.update(names=(*app.state["names"], app.fields.pop("Name", ""))))
    return Page(
        "List", [plus, text(f"{app.state['count']} items"), app.entry("Name"), add, *map(text, app.state["names"][-1:])]
    )


def test_a_figure_is_counted_up_to_and_never_typed(tmp_path):
    even, odd = (verdict(tmp_path, steps=f'Given I see "{n} items"', **on(counter, count=0, names=())) for n in (6, 7))
    assert (even.status, way(even), odd.status) == ("passed", ['I tap "+"'] * 3, "not_found")


def test_a_red_verdict_begins_by_saying_that_a_givens_words_were_typed(tmp_path):
    result = verdict(tmp_path, steps='Given I see "Zebra"\nThen I see "Lion"', **on(counter, count=0, names=()))
    assert (result.status, result.message.startswith('The runner typed "Zebra"')) == ("failed", True)


@pytest.mark.parametrize("can_be_enabled", [True, False])
def test_a_disabled_target_is_enabled_or_named(tmp_path, can_be_enabled):
    def page(app):
        is_on = can_be_enabled and app.data.get("Ready", False)
        return Page("Launch", [app.switch("Ready"), button("Go", lambda: app.toast("Gone"), enabled=is_on)])

    result = verdict(tmp_path, steps='When I tap "Go"\nThen I see "Gone"', **on(page))
    assert result.status == ("passed" if can_be_enabled else "not_found")
    assert can_be_enabled or ("it is disabled" in result.message and "covers" not in result.message)


def test_a_screens_last_dull_move_is_tried_before_a_restart_leaves_it(tmp_path):
    def screen(role, **labels):
        return {"widgets": [{"role": role, "label": label, "to": to} for label, to in labels.items()]}

    screens = {
        "home": screen("button", Options="choice", **dict.fromkeys(["Alpha", "Beta", "Gamma", "Delta"])),
        "choice": screen("checkbox", Left="end"),
        "end": screen("text", Treasure=None),
    }
    recording = {"format": "gherkin2ltl-recording/1", "start": "home", "screens": screens}
    app = write(tmp_path / "app.json", json.dumps(recording))
    result = run(scenarios_from('Feature: F\nScenario: S\nThen I can find "Treasure"'), str(app))[0]
    assert (result.status, result.resets) == ("passed", 2)  # the launch, and the run that is judged


def catalogue(place_of_the_treasure):
    def page(app):
        names = [f"Item {first}{second}" for first in "ab" for second in "cdefg"]
        says = {names[place_of_the_treasure]: "Treasure"}
        return Page("Items", [rows(*(row(n, app.info(".Item", n, says.get(n, "Nothing"))) for n in names))])

    return on(page)


@pytest.mark.parametrize("place", [0, 5, 9])
def test_every_row_of_a_list_is_opened_once_and_left_by_one_way_back(tmp_path, place):
    result = verdict(tmp_path, steps='Then I can find "Treasure"', **catalogue(place))
    assert result.status == "passed"
    assert result.actions <= 2 * 10 + 4  # in and out of each, a try of Back at the start, and the run that is judged


@pytest.mark.parametrize("seed", range(5))
def test_a_long_list_of_alike_rows_is_not_exhausted_before_a_switch_is_followed_up(tmp_path, seed):
    def home(app):
        names = [f"Item {first}{second}" for first in "abcd" for second in "cdefg"]
        pages = {
            "Items": lambda: Page("Items", [rows(*(row(n, app.info(".Item", n, "Nothing")) for n in names))]),
            "Shelf": lambda: Page("Shelf", [text("Treasure" if app.data.get("Lamp") else "Dark")]),
            "Room": lambda: Page("Room", [app.switch("Lamp")]),
        }
        return Page("Home", [button(name, partial(app.show, draw)) for name, draw in pages.items()])

    result = verdict(tmp_path, steps='Then I can find "Treasure"', seed=seed, **on(home))
    assert (result.status, result.actions < 2 * 20) == ("passed", True)


def two_forms(joins=True, letter_joins=False):
    """The start page asks for an email too, for a newsletter."""

    def page(app):
        def form(title, has_button):
            return Page(title, [app.entry("Email"), *[button("Join", lambda: app.toast("Welcome"))] * has_button])

        start = form("Newsletter", letter_joins)
        return start._replace(views=[*start.views, button("Members", lambda: app.show(lambda: form("Members", joins)))])

    return {"steps": 'When I type "a@b.c" into "Email"\nAnd I tap "Join"\nThen I see "Welcome"', **on(page)}


def test_a_form_that_lacks_a_later_target_is_passed_over_and_the_witness_keeps_the_other(tmp_path):
    first = verdict(tmp_path, **two_forms())
    assert (first.status, way(first)[0]) == ("passed", 'I tap "Members"')
    assert 'lacked "Join"' in first.warnings[0]
    assert way(verdict(tmp_path, frozen=True, **two_forms())) == way(first)


def test_a_form_that_has_lost_its_button_fails(tmp_path):
    assert verdict(tmp_path / "no other", **two_forms(joins=False)).status == "failed"
    assert way(verdict(tmp_path, **two_forms(letter_joins=True)))[0] != 'I tap "Members"'
    assert verdict(tmp_path, **two_forms()).status == "failed"  # its witness has chosen the first form


def test_a_step_that_fails_on_a_form_says_that_the_runner_chose_that_form(tmp_path):
    steps = 'When I type "Milk" into "Title"\nAnd I tap "Create"'
    assert 'first form that it found with "Title"' in verdict(tmp_path / "a", "sample:notes", steps).message
    assert "first form" not in verdict(tmp_path / "b", "sample:notes", 'When I tap "New note"\nAnd I tap "X"').message


def test_not_found_advises_a_larger_budget_only_when_that_could_help(tmp_path):
    steps = 'When I tap "Export everything"'
    short = verdict(tmp_path / "a", "sample:notes", steps, max_actions=8)
    timed = verdict(tmp_path / "b", "sample:notes", steps, max_seconds=0.001)
    whole = verdict(tmp_path / "c", steps=steps, **on(lambda _: Page("Data", [button("Export all", print)])))
    assert ("Raise --max-actions" in short.message, "renamed" in short.message) == (True, False)
    assert "Raise --max-seconds" in timed.message
    assert ("Raise" in whole.message, "gone or renamed" in whole.message) == (False, True)
    assert '"Export all"' in whole.message


def test_not_found_names_the_form_that_stopped_it(tmp_path):
    def page(app):
        return Page(
            "Members", [app.entry("Code"), button("Next", lambda: app.errors.update(Code="That is not our code"))]
        )

    message = verdict(tmp_path, steps='Then I can find "Inside"', **on(page)).message
    assert '"That is not our code"' in message
    assert 'I type "…" into "Code"' in message


def test_a_way_is_judged_even_if_the_budget_ends_before_it_is_the_plainest():
    enough = next(result for limit in range(40, 200, 25) if (result := searched("flow", 0, max_actions=limit)).way)
    assert (enough.status, "stopped looking for a plainer way" in enough.warnings[0]) == ("passed", True)


class Site:
    """Pages of links. A link to a page that it does not have is a button that posts there."""

    capabilities, clock = Capabilities(has_addresses=True, records_effects=True), VirtualClock()

    def __init__(self, pages):
        self._pages, self.gestures, self._writes = pages, [], []

    def reset(self):
        self._at = "/"

    def perform(self, gesture):
        self.gestures.append(gesture)
        if gesture.verb == Verb.OPEN or gesture.widget.link:
            self._at = gesture.value or urlsplit(gesture.widget.link).path
        else:
            self._writes.append(f"POST {self._pages[self._at][gesture.widget.text]}")

    def read(self, options):
        links = [
            Widget(index, "link", name, verbs=frozenset({Verb.TAP}), link=f"http://app.example{to}")
            for index, (name, to) in enumerate(self._pages[self._at].items())
        ]
        widgets = (w if urlsplit(w.link).path in self._pages else replace(w, role="button", link="") for w in links)
        screen = Screen(
            tuple(widgets),
            heading=self._at,
            url=f"http://app.example{self._at}",
            can_go_back=False,
            capabilities=self.capabilities,
        )
        return Reading(screen, self.clock.now(), self.clock.now())

    def writes(self):
        writes, self._writes = self._writes, []
        return writes

    leave, seconds_skipped, has_new_writes = writes, 0.0, False

    def is_at_work(self, _options):
        return False

    def begin_record(self, *_):
        pass

    def effects(self):
        return Effects()

    def incidents(self):
        return []

    def screenshot(self):
        return None


def test_a_link_to_a_known_page_is_not_tried(tmp_path):
    names = ["a", "b", "c", "d", "e"]
    site = Site(
        {page: {f"{name} from {page}": f"/{name}" for name in names} for page in ("/", *(f"/{n}" for n in names))}
    )
    assert verdict(tmp_path, "http://app.example/", 'Then I can find "Nothing"', driver=site).actions == len(names)


def test_the_search_may_open_an_address_and_the_way_is_still_of_real_actions(tmp_path):
    site = Site({"/": {"Prize rules": "/rules", "Hall": "/hall"}, "/rules": {}, "/hall": {"Prize": "/"}})
    result = verdict(tmp_path, "http://app.example/", 'When I tap "Prize"', driver=site)
    assert Verb.OPEN in [gesture.verb for gesture in site.gestures]
    assert (result.status, way(result), result.resets) == ("passed", ['I tap "Hall"', 'I tap "Prize"'], 2)


def test_a_try_that_is_gone_on_arrival_is_worth_no_second_trip(tmp_path):
    class SlowAtFirst(Site):
        def read(self, options):
            reading = super().read(options)
            motion = LoadState.STILL if self.gestures else LoadState.LOADING
            return reading._replace(screen=replace(reading.screen, motion=motion))

    site = SlowAtFirst({"/": {"Prize list": "/list"}, "/list": {}})
    result = verdict(tmp_path, "http://app.example/", 'When I tap "Prize"', driver=site, max_actions=50)
    assert (result.status, result.actions < 10) == ("not_found", True)


def test_not_found_names_what_care_spared(tmp_path):
    site = Site({"/": {"Log out": "/out", "Publish draft": "/publish", "Star": "/star"}})
    message = verdict(tmp_path, "http://app.example/", 'Then I can find "Draft is live"', driver=site).message
    assert 'add its step: I tap "Publish draft"' in message


def test_each_choice_is_explained(tmp_path, caplog):
    logger = logging.getLogger("gherkin2ltl_runner")
    logger.addHandler(caplog.handler)
    try:
        with caplog.at_level(logging.INFO, logger.name):
            verdict(tmp_path, "sample:notes", 'Then I can find "Dark theme"')
    finally:
        logger.removeHandler(caplog.handler)
    assert any('I tap "Settings", with odds' in line and "points to the goal" in line for line in caplog.messages)


def test_the_odds_learn_an_apps_habits():
    odds, back, link = PriorModel(), ["any try", "back"], ["any try", "a link"]
    before = odds.of(back) / odds.of(link)
    for _ in range(20):
        odds.learn(back, was_new=True)
    assert odds.of(back) / odds.of(link) > before
    assert PriorModel().of(back) / PriorModel().of(link) == before


def test_the_prior_knows_that_words_and_novelty_matter():
    prior = tomllib.loads(files("gherkin2ltl_runner.search.policy").joinpath("prior.toml").read_text("utf-8"))
    assert prior["on_the_way"]["names the goal"] > 0 > prior["new"]["again"]


def test_only_what_is_plainly_slow_costs_more():
    costs = Costs()
    for label, seconds in [
        ("quick", 0.05),
        ("jittery", 0.9),
        ("slow", 3.0),
        ("once slow", 3.0),
        ("once slow", 0.1),
        ("reset", 30),
    ]:
        costs.note(label, seconds)
    moves = [MacroAction(label, (None,), label, "", "", ()) for label in ("quick", "jittery", "slow", "once slow")]
    assert ([costs.of(move) for move in moves], costs.of_reset) == ([1, 1, 4, 1], 16)
