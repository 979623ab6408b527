"""Finds a pass that no longer tests what its witness did: a write has gone, or a repair has moved the test."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.execution.ways.witness_store import Page, Witness, to_way
from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.search.shrinking import Way
from gherkin2ltl_runner.secrets.redaction import Secrets

_UPDATE = "If that is meant, run once with --update-witnesses and without --frozen."


def page_at(screen: Screen, secrets: Secrets) -> Page:
    route = urlsplit(screen.url).fragment
    place = blank_ids(screen.url) + (f"#{blank_ids(route)}" if route else "") if screen.url else screen.activity
    return Page(place=secrets.mask(place), heading=secrets.mask(screen.heading))


def drift_from(witness: Witness, executor: ScenarioExecutor, secrets: Secrets) -> list[Assumption]:
    trace, _ = executor.ways_passed[0]
    return [*_moves(witness, executor, secrets), *_lost_writes(witness, trace, secrets)]


def _lost_writes(witness: Witness, trace: Sequence[Position], secrets: Secrets) -> Iterator[Assumption]:
    stored = witness.effects.writes if witness.effects else {}
    written = [position for position in trace if position.line is not None and not position.added]
    # A request that was taken for a write may since have been seen to be a read.
    known = {shape for shapes in stored.values() for shape in shapes}
    writing = {
        number
        for number, position in enumerate(written, 1)
        if position.effects is None
        or any(each.is_write or secrets.mask(str(each)) in known for each in position.effects.requests)
    }
    if len(writing) >= len(stored):  # a late autosave may be put down to the next action
        return
    for number, position in enumerate(written, 1):
        if number in stored and number not in writing and position.line:
            sent = ", ".join(stored[number])
            message = f"The outcomes held, but this step sent no write. When its witness was stored, it sent {sent}."
            yield _assume(Reason.WRITE_GONE, position.line, message)


def _moves(witness: Witness, executor: ScenarioExecutor, secrets: Secrets) -> Iterator[Assumption]:
    gaps, (trace, _) = executor.gaps, executor.ways_passed[0]
    for number, index in enumerate(executor.searched):
        gap, way = executor.segments[index], to_way(witness.gaps[number])
        if not (
            isinstance(gap, SearchSegment) and gap.ending and gaps.broken_at is not None and way != gaps.ways[index]
        ):
            continue
        line, now = gap.steps[-1].line, page_at(executor.ends[index], secrets)
        # An earlier release stored no page, but a way that can be followed to its end still shows it.
        dead_end = page_at(gaps.dead_end, secrets) if gaps.dead_end and gaps.broken_at == index else None
        then = witness.pages[number] if number < len(witness.pages) else dead_end
        rows_then, rows_now = _rows_in(way), _rows_in(gaps.ways[index])
        if then and not _is_same_page(then, now, page_at(trace[0].screen, secrets)):
            moved = f"from {_name_of(then)} to {_name_of(now)}"
        elif rows_then and rows_now and rows_then.isdisjoint(rows_now):
            moved = f"from the row with {listed(sorted(rows_then))} to that with {listed(sorted(rows_now))}"
        else:
            continue
        yield _assume(
            Reason.TEST_MOVED, line, f"The stored way no longer gets here, and its repair moved this step {moved}."
        )


def _is_same_page(then: Page, now: Page, start: Page) -> bool:
    """Go by the heading, unless there is none or the page has an address of its own, under which it may be renamed."""
    if then.place == now.place and then.place != start.place and "*" not in then.place:
        return True
    if then.heading and now.heading:
        return _without_figures(then.heading) == _without_figures(now.heading)
    return then.place == now.place


def _without_figures(heading: str) -> str:
    return re.sub(r"\d+", "", as_name(heading))


def _rows_in(way: Way) -> set[str]:
    targets = (target for action in way if action.target for target in action.target.chain)
    return {target.name for target in targets if target.role == "row" and target.name}


def _name_of(page: Page) -> str:
    return f"the {quote(page.heading)} screen" if page.heading else page.place


def _assume(reason: Reason, line: int, message: str) -> Assumption:
    return Assumption(reason, line, f"{message}\n{_UPDATE}", Edit("update-witness", line))
