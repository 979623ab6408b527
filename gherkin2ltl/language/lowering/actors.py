"""Gives each person that a scenario names a browser of their own, by adding a turn wherever the person changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import StepError
from gherkin2ltl.language.ir.steps import MYSELF, Action, ActionPart, Expect, Part, PythonStep
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.pos import is_person
from gherkin2ltl.language.semantics.resolver import ParsedStep

MAX_PEOPLE = 8
_SUBJECT = re.compile(r"(?:the|an?) (?:\w+ )??(\w+) (?:\w+s|should|can|will|must)\b")


def with_turns(steps: Sequence[ParsedStep]) -> Sequence[ParsedStep]:
    named = [who for parsed in steps for part in parsed.parts if (who := _who(part)) not in (None, MYSELF)]
    people = {who.casefold(): who for who in reversed(named) if who}
    if len(people) < 2:
        return steps
    if len(people) > MAX_PEOPLE:
        raise StepError(f"a scenario can name at most {MAX_PEOPLE} people", code="too-many-people")
    return list(_in_turns(steps, people))


def taken_for_one(steps: Sequence[ParsedStep]) -> list[str]:
    """List the subjects that may be meant as two people, and are run as one."""
    if name := _lone_onlooker(steps):
        return ['"I"', name]
    unnamed = (parsed.step.text.lower() for parsed in steps if parsed.parts and _who(parsed.parts[0]) is None)
    subjects = (found[1] for text in unnamed if (found := _SUBJECT.match(text)))
    roles = [subject for subject in subjects if is_person(subject) and subject != "user"]
    return [f"the {role}" for role in dict.fromkeys(roles)] if len(set(roles)) > 1 else []


def _lone_onlooker(steps: Sequence[ParsedStep]) -> str | None:
    """Return the one named person, if they only watch while "I" acts."""
    parts = [
        (_who(part), isinstance(part, ActionPart) and parsed.step.role == "when")
        for parsed in steps
        for part in parsed.parts
    ]
    named = {who for who, _ in parts if who not in (None, MYSELF)}
    actors = {who for who, acts in parts if acts}
    return named.pop() if len(named) == 1 and MYSELF in actors and not named & actors else None


def _who(part: Part) -> str | None:
    return part.who if isinstance(part, ActionPart | Expect) else None


def _person_of(parsed: ParsedStep, part: Part, people: dict[str, str]) -> str | None:
    """Say who takes a step. In a defined phrase such as "Alice signs in", the "I" of its definition is Alice."""
    who, subject = _who(part), parsed.step.text.split()[0].strip('"“”').casefold()
    if who in (None, MYSELF):
        return people.get(subject, who) if parsed.definition else who
    return people[(who or "").casefold()]


def _in_turns(steps: Sequence[ParsedStep], people: dict[str, str]) -> Iterator[ParsedStep]:
    def turn(to: str, at: ParsedStep) -> ParsedStep:
        return ParsedStep(at.step, (ActionPart(Action(Verb.TURN_TO_USER, value=to)),))

    persons = [[_person_of(parsed, part, people) for part in parsed.parts] for parsed in steps]
    first = next(index for index, each in enumerate(persons) if set(each) - {None, MYSELF})
    names = list(dict.fromkeys(who for each in persons for who in each if who not in (None, MYSELF) and who))
    opening, current = steps[:first], names[-1]
    yield from opening
    for name in names:
        yield turn(name, steps[max(first - 1, 0)])
        yield from (parsed for parsed in opening if name != names[0] and parsed.parts != (PythonStep(),))
    for parsed, whos in zip(steps[first:], persons[first:], strict=True):
        for part, who in zip(parsed.parts, whos, strict=True):
            if who == MYSELF:
                raise StepError(
                    f'this scenario is about {" and ".join(names)}: say which of them "I" is',
                    parsed.step.line,
                    code="who-is-i",
                )
            if who and who != current:
                yield turn(current := who, parsed)
            yield replace(parsed, parts=(part,))
