"""The ways that the map takes from what the search has learnt."""

import pytest

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph
from gherkin2ltl_runner.search.model.abstraction import abstract_state
from gherkin2ltl_runner.search.model.app_model import AppModel, Evidence, RefinedState, Transition
from gherkin2ltl_runner.search.model.refinement import History


def page(path):
    return Screen(title=path, url=f"http://app.test/{path}")


@pytest.mark.parametrize(
    ("wording", "way"), [("other", ('I tap "Join"', 'I tap "Next"', 'I tap "Skip"')), ("same", None)]
)
def test_a_move_from_pages_that_the_search_takes_for_one_is_no_solid_way(wording, way):
    home = History([]).refine(page("home"), abstract_state(page("home"), ()))
    first = RefinedState("wizard", (("1 wording", "same"),))
    second = RefinedState("wizard", (("1 wording", wording), ("~2 streak", "1")))
    model = AppModel()
    for source, name, result, path in [
        (home, "Join", first, "first"),
        (first, "Next", second, "second"),
        (second, "Skip", RefinedState("end"), "end"),
    ]:
        model.record(Transition(source, f'I tap "{name}"', name, "", result), Evidence(page(path), "", True))
    graph = ScreenGraph([model], start=page("home"))
    end = graph.node_of(page("end"))
    assert (end.way, list(graph.node_of(page("second")).moves)) == (way, [end])
