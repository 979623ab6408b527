"""Follows a map's arrows on the app."""

from gherkin2ltl_runner.execution.ways.witness_store import to_way
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.reports.drawing import draw_map


def follow_shortest_arrows(graph, session):
    """Gives, for each solid arrow, the screen that it points at and where the arrows up to it really lead."""
    arrows = {arrow.target: arrow for arrow in draw_map(graph).arrows if arrow.kind == "shortest"}

    def sentences(node):
        return [*sentences(arrows[node].source), *node.way_from_parent] if node in arrows else []

    def end_of(node):
        session.reset()
        try:
            for action in to_way(sentences(node)):
                session.act(action)
        except NotActionable as error:
            return f"{sentences(node)}: {error}"
        reached = graph.node_of(session.screen)
        return reached.name if reached else f"{sentences(node)}: {session.screen.url}"

    return [(node.name, end_of(node)) for node in arrows]
