"""The quality of the search, on recordings and the simulated device."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random
from statistics import mean

import pytest

from benchmarks import generated
from benchmarks.harness import cost, run, scenarios_from
from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.samples.toolkit import App, Page, button, row, rows, text
from gherkin2ltl_runner.search.model.abstraction import abstract_state
from gherkin2ltl_runner.search.numeric.anchors import AnchorPlan
from gherkin2ltl_runner.search.numeric.figures import Condition
from gherkin2ltl_runner.search.numeric.summaries import Effect
from tests.helpers import ROOT, compiled, verdict, verdicts, way

BUGS = {3: "resets-on-pause", 4: "sleeps", 5: "forgets-settings", 7: "old-moves", 8: "no-black", 9: "saves-on-cancel"}


def tagged(file, tag):
    return [each for each in compiled(ROOT / "features" / file) if tag in each.written.tags]


@pytest.mark.parametrize("number", BUGS)
def test_each_of_the_papers_bugs_fails_its_scenario(tmp_path, number):
    sample = "chess" if number < 8 else "notes"
    [result] = verdicts(
        tagged(f"{sample}.feature", f"@farlead.{number}"), tmp_path, f"sample:{sample}?bug={BUGS[number]}"
    )
    assert (result.status, result.step) == ("failed", result.scenario.written.steps[-1])


@pytest.mark.parametrize(
    ("number", "app"),
    [(4, "chess?reply=1"), (7, "chess?reply=1"), (8, "notes?bug=dead-save")],
)
def test_a_bugs_formula_has_no_witness_without_the_bug(tmp_path, number, app):
    [result] = verdicts(
        tagged("formulas.feature", f"@farlead.{number}")[-1:], tmp_path, f"sample:{app}", max_actions=400
    )
    assert result.status == "not_found", way(result)


@pytest.mark.parametrize("seed", [1, 3])
def test_a_formula_may_spell_out_typing_and_leave_the_text_to_the_search(tmp_path, seed):
    [result] = verdicts(
        tagged("formulas.feature", "@farlead.9")[-1:],
        tmp_path,
        "sample:notes?bug=saves-on-cancel",
        seed=seed,
        max_actions=150,
    )
    assert result.status == "passed" and 'I tap "Save"' not in way(result)


def test_without_its_bug_the_ninth_formula_is_met_only_by_saving_another_note(tmp_path):
    [result] = verdicts(
        tagged("formulas.feature", "@farlead.9")[-1:], tmp_path, "sample:notes?bug=no-black", max_actions=150
    )
    assert result.status == "not_found" or 'I tap "Save"' in way(result)


@pytest.mark.parametrize(("file", "slow"), [("chess.feature", "failed"), ("formulas.feature", "not_found")])
def test_the_timing_example(tmp_path, file, slow):
    assert verdicts(tagged(file, "@timing"), tmp_path / "a", "sample:chess?reply=2")[0].status == "passed"
    [result] = verdicts(tagged(file, "@timing"), tmp_path / "b", "sample:chess?reply=4")
    assert result.status == slow
    assert file != "chess.feature" or "between 3.9" in result.message


def test_a_deadline_between_two_readings_is_inconclusive(tmp_path):
    assert (
        verdicts(tagged("chess.feature", "@timing"), tmp_path, "sample:chess?reply=2.995")[0].status == "inconclusive"
    )


def test_possible_may_aim_at_the_outcome_and_a_plain_scenario_may_not(tmp_path):
    steps = 'When I tap "Save"\nThen I see "2 notes"'
    assert [verdict(tmp_path, "sample:notes", steps, tag).status for tag in ("", "@possible")] == ["failed", "passed"]


def test_always_finds_what_needs_three_items_and_replays_it_first(tmp_path):
    steps, app = (
        'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"',
        "sample:notes?bug=full-at-three",
    )
    assert verdict(tmp_path, app, steps).status == "passed"
    first, again = (verdict(tmp_path, app, steps, "@always") for _ in range(2))
    assert (first.status, way(first).count('I tap "New note"')) == ("failed", 4), way(first)
    assert (again.status, again.resets) == ("failed", 2)
    assert "different states" in verdict(tmp_path, "sample:notes", steps, "@always").message


def test_always_with_no_action_is_judged_wherever_its_given_holds(tmp_path):
    holds = verdict(tmp_path, "sample:notes", 'Given I see "Navigate up"\nThen I do not see "New note"', "@always")
    broken = verdict(tmp_path, "sample:notes", 'Then I do not see "Version"', "@always")
    assert (holds.status, broken.status, way(broken)) == ("passed", "failed", ['I tap "More options"', 'I tap "About"'])


def test_a_givens_words_are_typed_last_and_a_thens_never(tmp_path):
    given = verdict(tmp_path, "sample:notes", 'Given I see "Zebra"')
    assert (given.status, "typed" in given.warnings[0]) == ("passed", True)
    then = verdict(tmp_path, "sample:notes", 'Then I can find "Zebra"')
    assert (then.status, "nothing was left to try" in then.message) == ("not_found", True)


def test_a_crash_while_searching_is_reported_and_the_search_goes_on(tmp_path):
    result = verdict(tmp_path, "sample:notes?bug=crash-on-export", 'Then I can find "Exported 0 notes"')
    assert result.status == "not_found"
    assert 'I tap "Export notes": FATAL EXCEPTION' in result.warnings[0]


@pytest.mark.parametrize(
    ("sample", "goal", "shortest"),
    [("tax", '"Taxable" is less than 0', 6), ("tax", 'I see "Tax: 12345.25"', 6), ("scores", 'I see "Total: 100"', 36)],
)
def test_goals_on_numbers_are_reached_by_a_short_way(tmp_path, sample, goal, shortest):
    result = verdict(tmp_path, f"sample:{sample}", f"Given {goal}")
    assert (result.status, len(result.way) <= shortest + 2) == ("passed", True), way(result)


def test_a_wrong_summary_is_corrected_when_its_plan_fails():
    # On this seed, Clear is first seen to take 2 to 0, which looks like subtracting.
    goal = scenarios_from('Feature: Figures\nScenario: Goal\nGiven "Taxable" is less than 0')
    assert run(goal, "sample:tax", seed=4)[0].status == "passed"


def test_a_plan_uses_only_the_keys_that_the_keypad_has():
    keys = {Action(Verb.TAP, Target(key)): {"pin": Effect("append", Fraction(key))} for key in "137"}
    plan = AnchorPlan(keys, {"pin": Fraction(0)}, ())
    assert plan.require(Condition("pin", ">", Fraction(773)), [])
    assert [action.target.name for action in plan.solve({})] == ["7", "7", "7"]


def test_a_form_that_keeps_giving_one_refusal_does_not_hold_up_the_search(tmp_path):
    assert verdict(tmp_path, "sample:chess", 'Then I can find "Resign"').actions < 35


def test_a_routers_first_page_is_one_place_with_and_without_its_fragment():
    states = [
        abstract_state(Screen((), url=f"http://app.example/{end}"), ()).key for end in ("", "#", "#/", "#!/", "#/done")
    ]
    assert [state == states[0] for state in states] == [True, True, True, True, False]


def test_the_licence_screens():
    goal = scenarios_from('Feature: F\nScenario: S\nThen I can find "Welcome"')
    results = [run(goal, "a.json", driver=generated.licence_screens(), seed=seed)[0] for seed in range(5)]
    assert all(way(result) == ['I tap "Yes"'] * 3 for result in results)
    assert mean(result.actions for result in results) <= 12


def test_the_planner_beats_the_baselines_and_repeats_itself():
    goals = scenarios_from(generated.feature_for(generated.generate(60, 99)[1], 99, count=3))
    costs = [
        cost(run(goals, "a.json", driver=generated.generate(60, 99)[0], strategy=each, max_actions=5000))
        for each in ("planner", "planner", "farlead", "random")
    ]
    assert costs[0] == costs[1] < min(costs[2:]) / 3


class Awkward(App):
    """A consent page, a one-way door, a clock, a long list, pop-ups, and a goal that needs a setting from elsewhere."""

    package = "org.example.awkward"
    luck = Random(1)

    def start(self):
        self.show(lambda: Page("Cookies", [button("Accept all", lambda: self.go(self.home))]), ".Main")

    def go(self, draw):
        self.show(draw)
        if self.luck.random() < 0.15:
            self.show(lambda: Page("Sale!", [button("No thanks", self.back)], is_dialog=True))

    def home(self):
        places = {
            "Settings": lambda: Page("Settings", [rows(*map(self.switch, ["Sound", "Labs", "Tips"]))]),
            "Feed": self.feed,
            "Tools": self.tools,
        }
        trap = button("Old site", lambda: setattr(self, "stack", [self.show(lambda: Page("Gone", []))]))
        return Page(
            "Start",
            [text(f"Up for {self.now():.0f} s"), trap, *(button(n, lambda d=d: self.go(d)) for n, d in places.items())],
        )

    def feed(self):
        return Page("Feed", [rows(*(row(f"Post {n}", self.info(".Post", f"Post {n}", "Hello")) for n in range(200)))])

    def tools(self):
        return Page(
            "Tools", [button("Ruler", self.info(".Ruler", "Ruler", "Laser" if self.data.get("Labs") else "Wood"))]
        )


@pytest.mark.parametrize("seed", range(4))
def test_an_awkward_app(tmp_path, seed):
    Awkward.luck = Random(seed)
    driver = AndroidDriver(SimulatedDevice(Awkward, {}, VirtualClock()))
    result = verdict(tmp_path, "sample:awkward", 'Then I can find "Laser"', driver=driver, seed=seed, max_actions=1000)
    assert result.status == "passed", result.message
    assert [text for text in way(result) if "Sound" in text or "Post" in text] == []


GOAL = 'Then I can find "Export notes"'


@pytest.mark.parametrize("damage", ["none", "garbage", "bad rows", "stale"])
def test_the_stored_map_is_only_a_hint(tmp_path, damage):
    first = verdict(tmp_path, "sample:notes", GOAL, witnesses=tmp_path / "first")
    path = tmp_path / ".gherkin2ltl" / "map-1.sqlite"
    if damage == "garbage":
        path.write_bytes(b"x" * 5000)
    with sqlite3.connect(path) as database:
        if damage == "bad rows":
            database.execute("UPDATE screens SET screen = '[1'")
        elif damage == "stale":
            database.execute(
                "UPDATE screens SET screen = replace(replace(screen, 'Export notes', 'Gone'), 'Sketch', 'Export notes')"
            )
    again = verdict(tmp_path, "sample:notes", GOAL)
    assert (again.status, way(again)) == ("passed", way(first))
    assert damage != "none" or again.actions == 3


def test_several_writers_share_a_map(tmp_path):
    goals = [
        scenarios_from(f'Feature: F\nScenario: S\nThen I can find "{name}"')
        for name in ("MIT", "Export notes", "Pen colour", "Shortcuts")
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda goal: verdicts(goal, tmp_path, "sample:notes"), goals))
    again = verdicts([each for goal in goals for each in goal], tmp_path, "sample:notes", witnesses=tmp_path / "new")
    assert [(result.status, result.actions) for result in again] == [("passed", len(result.way)) for result in again]


def test_a_field_is_sought_among_the_things_that_new_offers(tmp_path):
    step = 'When I type "Milk" into "Title"'
    assert mean(verdict(tmp_path / str(seed), "sample:notes", step, seed=seed).actions for seed in range(5)) < 30
