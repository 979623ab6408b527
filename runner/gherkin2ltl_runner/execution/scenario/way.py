"""Tells a trace as a way: each action, the step that it belongs to, and what it caused."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import SearchSegment, Segment, step_of
from gherkin2ltl.language.lowering.stages import Act, Outcomes
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.logic.formula import Formula
from gherkin2ltl_runner.execution.verdict.causes import did_nothing
from gherkin2ltl_runner.execution.verdict.result import Frame, WayChange, WayStep
from gherkin2ltl_runner.execution.ways.witness_store import Witness, to_texts
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.model.abstraction import abstract_state
from gherkin2ltl_runner.search.model.app_model import RefinedState
from gherkin2ltl_runner.search.model.refinement import History
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.shrinking import Way


def way_of(trace: Sequence[Position], segments: Sequence[Segment] = (), first: int = 0) -> list[WayStep]:
    """List the actions of a trace. Given the segments that ran from the position `first`, say whose each one is."""
    way, lines = [], _lines(trace, segments, first)
    for at, position in enumerate(trace):
        if position.action and position.previous and _is_told(position):
            frame = Frame(position.previous, position.picture, position.widget.box if position.widget else None)
            text, line = describe(position.action), position.line or lines.get(at)
            way.append(WayStep(text, position.added, frame, line, position.effects, did_nothing(trace, at)))
    return way


def _is_told(position: Position) -> bool:
    return bool(position.action and position.previous and position.action.verb not in (Verb.WAIT, Verb.LAUNCH))


def _lines(trace: Sequence[Position], segments: Sequence[Segment], first: int) -> dict[int, int]:
    """Give each position the line of the first step that was not yet over when its action was taken."""
    lines: dict[int, int] = {}
    done = first
    for line, end in _step_ends(trace, segments, first):
        lines |= dict.fromkeys(range(done + 1, end + 1), line)
        done = max(done, end)
    return lines


def _step_ends(trace: Sequence[Position], segments: Sequence[Segment], at: int) -> Iterator[tuple[int, int]]:
    """Yield each step's line, with the index of the position at which it was over."""
    last = len(trace) - 1
    for segment in segments:
        written = next((index for index in range(at + 1, last + 1) if trace[index].line), last + 1)
        if isinstance(segment, Act):
            at = min(written, last)
        elif isinstance(segment, Outcomes):
            while at + 1 < written and trace[at + 1].judging and trace[at + 1].anchor:
                at += 1
        elif isinstance(segment, SearchSegment):
            start, goals = at, list(zip(segment.steps, segment.subgoals, strict=True))
            for step, subgoal in goals[:-1] if segment.ending else goals:
                at = start + _first_meeting(subgoal, trace[start:written])
                yield step.line, at
            continue
        yield step_of(segment).line, at


def _first_meeting(goal: Formula, positions: Sequence[Position]) -> int:
    """Find the first of the positions by which the goal was met, or else the last."""
    if len(positions) > 1:
        objective = Objective(goal)
        state = objective.start
        for index, position in enumerate(positions[:-1]):
            if (state := state.after(objective.valuation(position))).accepting:
                return index
    return len(positions) - 1


def places_of(trace: Sequence[Position], typed: Collection[str]) -> list[tuple[RefinedState, Screen]]:
    """Place on the learnt map the screen before each action of the way, and then the last screen."""
    history, places = History([]), []
    for position, following in zip(trace, [*trace[1:], None], strict=True):
        history.note(position)
        if following is None or _is_told(following):
            screen = (following.previous if following else None) or position.screen
            places.append((history.refine(screen, abstract_state(screen, typed)), screen))
    return places


def changes_from(witness: Witness | None, segments: Sequence[Segment], ways: Mapping[int, Way]) -> list[WayChange]:
    """List the gaps that were crossed by a way other than the stored one."""
    gaps = [(index, segment) for index, segment in enumerate(segments) if isinstance(segment, SearchSegment)]
    stored = dict(enumerate(witness.gaps)) if witness and len(witness.gaps) == len(gaps) else {}
    changes = (
        WayChange(step_of(gap).line, stored.get(number), to_texts(ways[index]))
        for number, (index, gap) in enumerate(gaps)
        if index in ways
    )
    return [change for change in changes if change.taken != (change.stored or [])]
