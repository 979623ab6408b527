"""Cuts a scenario into segments where the runner searches, between steps that it only carries out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Target
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.scenario import Scenario
from gherkin2ltl.language.lowering.skeleton import conditions, join, skeleton_parts
from gherkin2ltl.language.lowering.stages import Act, ExternalStep, Gap, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.logic.formula import TRUE, Atom, Eventually, Formula, Until, all_of

OFFERED = Atom("offered")  # the screen takes the action that ends the gap


@dataclass(frozen=True)
class SearchSegment:
    """Holds consecutive goals that one search solves. It ends when the screen takes the next written action."""

    steps: tuple[Step, ...]
    subgoals: tuple[Formula, ...]  # for each step, the formula up to and with it
    ending: Action | None = None
    given_words: tuple[str, ...] = ()
    goals: tuple[Expect, ...] = ()  # those that hold at its end
    judged: Formula | None = None  # if the oracle must confirm more than the last subgoal says
    form: tuple[Action, ...] = ()  # if the ending fills in a field: the actions that go on with that form


Segment = SearchSegment | Act | Outcomes | ExternalStep


def step_of(segment: Segment) -> Step:
    """Return a segment's step. For a search, that is the step that it leads to."""
    return segment.steps[-1] if isinstance(segment, SearchSegment) else segment.step


def segments_of(scenario: Scenario) -> list[Segment]:
    segments: list[Segment] = []
    sought: list[Stage] = []
    for index, stage in enumerate(scenario.stages):
        if isinstance(stage, Goal | StatedFormula):
            sought.append(stage)
            continue
        ending = stage if isinstance(stage, Act) and stage.gap != Gap.NONE else None
        if sought or ending:
            form = tuple(_rest_of_the_form(scenario.stages[index:])) if ending else ()
            segments.append(replace(_gap(scenario, sought, ending), form=form))
        segments.append(stage)
        sought = []
    return [*segments, _gap(scenario, sought, None)] if sought else segments


def _rest_of_the_form(stages: Sequence[Stage]) -> Iterator[Action]:
    for before, stage in pairwise(stages):
        is_filling_in = isinstance(before, Act) and before.action.verb.has(Trait.CHANGES_DATA)
        if not (is_filling_in and isinstance(stage, Act) and stage.gap == Gap.NONE):
            return
        yield stage.action


def _gap(scenario: Scenario, sought: Sequence[Stage], ending: Act | None) -> SearchSegment:
    pieces = skeleton_parts(sought)
    subgoals = [scenario.expanded(join(pieces[:count])) for count in range(1, len(pieces) + 1)]
    if ending:
        formula: Formula = Eventually(OFFERED)
        if ending.gap == Gap.HELD and isinstance(sought[-1], Goal):
            held = conditions(sought[-1].checks)
            formula = Until(held, all_of(held, OFFERED))
        subgoals.append(join(pieces, formula))
    words = [words for stage in sought if isinstance(stage, Goal) for words in _given_words(stage)]
    steps = tuple(stage.step for stage in (*sought, ending) if stage)
    ends_on_goal = sought and isinstance(sought[-1], Goal) and (ending is None or ending.gap == Gap.HELD)
    goals = tuple(
        check.expect for stage in sought[-1:] if ends_on_goal and isinstance(stage, Goal) for check in stage.checks
    )
    return SearchSegment(steps, tuple(subgoals), ending.action if ending else None, tuple(dict.fromkeys(words)), goals)


def whole_formula_segment(scenario: Scenario) -> SearchSegment:
    """Make one search of the whole scenario, for the modes under which any witness passes."""
    pieces = [piece for piece in scenario.pieces if piece.wrap(TRUE) is not TRUE]
    ends = sorted({len(pieces), *range(1, len(pieces), max(len(pieces) // 20, 1))})
    subgoals = tuple(scenario.expanded(join(pieces[:end])) for end in ends)
    words = [words for stage in scenario.stages if isinstance(stage, Goal) for words in _given_words(stage)]
    return SearchSegment(
        tuple(pieces[end - 1].steps[0] for end in ends),
        subgoals,
        given_words=tuple(words),
        judged=scenario.judged_formula,
    )


def _given_words(goal: Goal) -> Iterator[str]:
    for step, expect in goal.checks:
        if step.role == "given" and not expect.absent and not expect.sought:
            observation = expect.observation
            target = observation.target
            if observation.kind == AssertionKind.SHOWN and target and target.name and not target.selector:
                yield target.name
            elif observation.kind == AssertionKind.VALUE and observation.value and observation.operator in ("~", "="):
                yield observation.value


def words_of(scenario: Scenario) -> set[str]:
    """Collect all that the scenario quotes. The values that the runner makes up stay clear of them."""
    words: set[str | None] = set()
    for part in (part for parsed in scenario.parsed_steps for part in parsed.parts):
        if isinstance(part, ActionPart) and part.action.verb in (Verb.TYPE, Verb.SET) and not part.action.described:
            words.add(part.action.value)
        elif isinstance(part, Expect):
            words |= {part.observation.value, *part.observation.items, *(part.observation.target or Target()).names}
    return {each for each in words if each}
