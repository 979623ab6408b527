"""Finds a pass that no longer tests what its witness did: a write has gone, or the test has moved."""

from collections.abc import Iterator, Sequence

from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.execution.verdict.refusals import is_ignored
from gherkin2ltl_runner.execution.ways.pages import Page, page_at
from gherkin2ltl_runner.execution.ways.witness_store import Witness, to_way
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import find_words
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.search.shrinking import Way
from gherkin2ltl_runner.secrets.redaction import Secrets

_UPDATE = "If that is meant, run once with --update-witnesses and without --frozen."


def drift_from(
    witness: Witness, executor: ScenarioExecutor, secrets: Secrets, ignored: Sequence[str]
) -> list[Assumption]:
    trace, _ = executor.ways_passed[0]
    return [*_moves(witness, executor, secrets), *_lost_writes(witness, trace, secrets, ignored)]


def _lost_writes(
    witness: Witness, trace: Sequence[Position], secrets: Secrets, ignored: Sequence[str]
) -> Iterator[Assumption]:
    stored = witness.effects.writes if witness.effects else {}
    written = dict(enumerate((position for position in trace if position.is_written), 1))
    sent = {number: position.effects.requests for number, position in written.items() if position.effects}
    # A request that was taken for a write may since have been seen to be a read.
    calls = {number: {secrets.mask(each.call) for each in sent[number]} for number in sent}
    # A late autosave may be put down to another action than last time.
    moved = {call for number in sent for call in calls[number] if call not in stored.get(number, ())}
    for number in sorted(stored.keys() & sent.keys()):
        lost = [call for call in stored[number] if call not in calls[number] | moved and not is_ignored(call, ignored)]
        writes = {secrets.mask(each.call) for each in sent[number] if each.is_write}
        # A new write may be the old one at another address. One that always went beside it is not.
        if lost and all(call in stored[number] or is_ignored(call, ignored) for call in writes):
            message = (
                f"The outcomes held, but this step {'has lost a' if writes else 'sent no'} write. "
                f"When its witness was stored, it sent {', '.join(lost)}."
            )
            yield _assume(Reason.WRITE_GONE, written[number].line or 0, message)


def _moves(witness: Witness, executor: ScenarioExecutor, secrets: Secrets) -> Iterator[Assumption]:
    gaps, start = executor.gaps, page_at(executor.ways_passed[0][0][0].screen, secrets)
    for number, index in enumerate(executor.searched):
        gap, way = executor.segments[index], to_way(witness.gaps[number])
        if not (isinstance(gap, SearchSegment) and gap.ending and (way or gaps.ways[index])):
            continue
        line, now = gap.steps[-1].line, page_at(executor.ends[index], secrets)
        # An earlier release stored no page, but a way that can be followed to its end still shows it.
        dead_end = page_at(gaps.dead_end, secrets) if gaps.dead_end and gaps.broken_at == index else None
        then = witness.pages[number] if number < len(witness.pages) else dead_end
        rows_then, rows_now = _rows_in(way), _rows_in(gaps.ways[index])
        is_same_way = way == gaps.ways[index] and index not in gaps.cut_short
        # The very same actions to the very same address have not moved, whatever the heading now says.
        is_in_place = then and is_same_way and then.place == now.place and not _has_another_record(way, then, now)
        if then and not then.is_like(now, start) and not is_in_place:
            moved = f"from {_name_of(then)} to {_name_of(now)}"
        elif rows_then and rows_now and rows_then.isdisjoint(rows_now):
            moved = f"from the row with {listed(sorted(rows_then))} to that with {listed(sorted(rows_now))}"
        else:
            continue
        cause = "now ends elsewhere, which" if way == gaps.ways[index] else "no longer gets here, and its repair"
        yield _assume(Reason.TEST_MOVED, line, f"The stored way {cause} moved this step {moved}.")


def _has_another_record(way: Way, then: Page, now: Page) -> bool:
    """Return whether the address has an id, and the way names the record that its page is no longer headed by."""
    names = [target.name for action in way if action.target for target in action.target.chain if target.name]
    return "*" in then.place and any(
        find_words(name, then.heading) and not find_words(name, now.heading) for name in names
    )


def _rows_in(way: Way) -> set[str]:
    targets = (target for action in way if action.target for target in action.target.chain)
    return {target.name for target in targets if target.role == "row" and target.name}


def _name_of(page: Page) -> str:
    return f"the {quote(page.heading)} screen" if page.heading else page.place


def _assume(reason: Reason, line: int, message: str) -> Assumption:
    return Assumption(reason, line, f"{message}\n{_UPDATE}", Edit("update-witness", line))
