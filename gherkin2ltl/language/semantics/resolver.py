"""Gives a step its meaning: by the team's definitions first, then by the grammar."""

import re
from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.immutable import immutable
from gherkin2ltl.language.frontend.definitions import Definition, Glossary, normal_form
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.frontend.i18n import LANGUAGES, shipped, to_english
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import ActionPart, Expect, FormulaStep, Observation, Part, PythonStep
from gherkin2ltl.language.semantics.actions import field_rows
from gherkin2ltl.language.semantics.elaborate import meaning_of
from gherkin2ltl.language.semantics.time_bounds import with_timing
from gherkin2ltl.language.syntax.lexer import tidy
from gherkin2ltl.language.syntax.nodes import Node
from gherkin2ltl.language.syntax.parser import NoParse, UnsupportedWording, parse
from gherkin2ltl.logic.formula import Atom, Formula, Next, all_of, atoms_of

MAX_NESTING = 20
MAX_PARTS = 2_000  # of one step, with its definitions and tables written out

_TIMING_STARTS = re.compile(r"\s(?=within|in\s|for\s|no later|eventually|later|twice|\d+ times)", re.IGNORECASE)
_LEADING = re.compile(r"(later|eventually),?\s+", re.IGNORECASE)


class Undefined(StepError):
    def __init__(self, step: Step, refusal: UnsupportedWording, used_in: Definition | None = None) -> None:
        where = f" (at {used_in.file}:{step.line}, in the definition of '{used_in.phrase}')" if used_in else ""
        super().__init__(f"this step is not understood: {step.text}{where}", code=refusal.code)
        self.step, self.text, self.refusal = step, step.text, refusal


@immutable
class ParsedStep:
    step: Step
    parts: tuple[Part, ...] = ()  # none if it was not understood
    definition: Definition | None = None


class StepReader:
    def __init__(self, glossary: Glossary, is_python_step: Callable[[Step], bool] = lambda _step: False) -> None:
        self._glossary, self._is_python_step = glossary, is_python_step
        self._known: dict[tuple[object, ...], tuple[tuple[Part, ...], Definition | None]] = {}

    def read(self, step: Step) -> ParsedStep:
        if self._is_python_step(step):
            return ParsedStep(step, (PythonStep(),))
        key = (step.phrase, step.table, step.doc_string, step.role, step.language)
        if key not in self._known:
            parts, definition = self._parts(step, ())
            self._known[key] = tuple(parts), definition
        return ParsedStep(step, *self._known[key])

    def _parts(self, step: Step, using: tuple[Definition, ...]) -> tuple[list[Part], Definition | None]:
        for phrase, timing in self._splits(step):
            found = self._glossary.matches(phrase)
            sentence = _timing(timing) if found and timing else None
            if not found or (timing and not sentence):
                continue
            if len(found) > 1:
                places = " and ".join(f"'{each.phrase}' ({each.file}:{each.line})" for each, _ in found)
                raise StepError(f"this step matches more than one definition: {places}", code="ambiguous-definition")
            parts = self._expand(*found[0], replace(step, phrase=phrase), using)
            try:
                return with_timing(parts, sentence) if sentence else parts, found[0][0]
            except UnsupportedWording:
                raise StepError(
                    f"'{timing}' does not fit what '{found[0][0].phrase}' means", code="time-does-not-fit"
                ) from None
        english = self._in_english(step)
        try:
            return meaning_of(replace(step, phrase=english) if english else step), None
        except UnsupportedWording as refusal:
            translated = UnsupportedWording(refusal.code, f"In English it is: {english}\n{refusal.hint}")
            raise Undefined(step, translated if english else refusal, using[-1] if using else None) from None

    def _in_english(self, step: Step) -> str | None:
        """Translate the step. The team's translations win over those that are shipped."""
        own = self._glossary.translations
        for language in [step.language] if step.language else dict.fromkeys([*(t.language for t in own), *LANGUAGES]):
            known = [*(each for each in own if each.language == language), *shipped(language)]
            if known and (english := to_english(step.phrase, known)):
                return english
        return None

    def _splits(self, step: Step) -> list[tuple[str, str]]:
        """List the ways to split the step into a phrase and words around it that might speak of time."""
        if not self._glossary.may_match(step.phrase):
            return []
        text = tidy(step.phrase)
        splits = [(text[: cut.start()], text[cut.end() :]) for cut in _TIMING_STARTS.finditer(text)]
        if leading := _LEADING.match(text):
            splits.append((text[leading.end() :], leading[1]))
        # A placeholder with no quotes would swallow "within 2 seconds", so the whole step comes first only if exact.
        exact = any(not each.phrase.endswith(">") for each, _ in self._glossary.matches(text))
        return [(text, ""), *splits] if exact else [*splits, (text, "")]

    def _expand(
        self, definition: Definition, values: dict[str, str], step: Step, using: tuple[Definition, ...]
    ) -> list[Part]:
        if definition in using:
            circle = " → ".join(f"'{each.phrase}'" for each in (*using[using.index(definition) :], definition))
            raise StepError(f"these definitions form a cycle: {circle}", code="definition-cycle")
        if len(using) >= MAX_NESTING:
            raise StepError(f"definitions are nested more than {MAX_NESTING} deep", code="nested-too-deep")
        self._glossary.used.add(definition)
        if not definition.steps:
            return [Expect(Observation(AssertionKind.PREDICATE, value=normal_form(step.phrase)))]
        parts: list[Part] = []
        for inner in _instances(definition, values, step):
            try:
                parts += self._parts(inner, (*using, definition))[0]
            except StepError as error:
                error.line, error.span = 0, None  # the place is in another file
                raise
            if len(parts) > MAX_PARTS:
                raise StepError(
                    f"this step comes to more than {MAX_PARTS} actions and observations", code="step-too-long"
                )
        if any(isinstance(part, ActionPart) for part in parts):
            return [replace(part, awaited=True) if isinstance(part, Expect) else part for part in parts]
        return parts

    def meanings_in(self, formula: Formula) -> dict[Formula, Formula]:
        """Map each bare atom of a stated formula to what it stands for."""
        meanings: dict[Formula, Formula] = {}
        for atom in atoms_of(formula):
            if atom in atoms.BUILT_IN:
                continue
            if not atom.clauses:
                meanings[atom] = Next(atoms.WAIT) if atom == atoms.IDLE else self._at_one_position(atom)
                continue
            try:
                atoms.read_atom(atom)
            except atoms.AtomError as error:
                raise StepError(f"in {atom}: {error}", code="bad-atom") from None
        return meanings

    def _at_one_position(self, atom: Atom) -> Formula:
        definition = self._glossary.named(atom.name)
        if definition is None or definition.parameters:
            raise Undefined(Step(0, "", atom.name, "then", atom.name), NoParse())
        parts = self._expand(definition, {}, Step(0, "", definition.phrase, "then", definition.phrase), ())
        if any(isinstance(part, ActionPart) for part in parts[1:]):
            raise StepError(
                f"{atom} stands for one position, so its definition can have one action, as its first step",
                code="bad-atom-definition",
            )
        return all_of(*(self._part_formula(part, atom) for part in parts))

    def _part_formula(self, part: Part, atom: Atom) -> Formula:
        if isinstance(part, ActionPart):
            return atoms.action_formula(part.action)
        if isinstance(part, Expect) and part.within is None and part.lasting is None:
            return atoms.condition(part)
        if isinstance(part, FormulaStep) and all(each.clauses for each in atoms_of(part.formula)):
            self.meanings_in(part.formula)
            return part.formula
        raise StepError(f"the definition of {atom} cannot name a time or another bare atom", code="bad-atom-definition")


def _timing(words: str) -> Node | None:
    try:
        return parse(words, "timing")
    except NoParse:
        return None


def _instances(definition: Definition, values: dict[str, str], step: Step) -> list[Step]:
    """Fill in the definition's steps: once, or for each row of a table that names placeholders."""
    missing = {name for inner in definition.steps for name in inner.placeholders} - values.keys()
    steps, rows = list(definition.steps), [values]
    if missing and step.table and missing <= set(step.table[0]):
        rows = [values | dict(zip(step.table[0], row, strict=True)) for row in step.table[1:]]
    elif missing and step.table and len(step.table[0]) == 2:
        rows = [values | dict(field_rows(step))]
    elif step.table or step.doc_string is not None:
        # It goes to the one step that asks for it with a colon.
        asking = [i for i, s in enumerate(steps) if s.text.endswith(":") and not s.table and s.doc_string is None]
        if len(asking) != 1:
            raise StepError(
                f"the definition of '{definition.phrase}' has no use for what is under this step",
                code="unused-argument",
            )
        steps = [inner.filled(values) for inner in steps]
        steps[asking[0]] = replace(steps[asking[0]], table=step.table, doc_string=step.doc_string)
        if not missing:
            return steps
    if not rows or (unfilled := sorted(missing - rows[0].keys())):
        what = f"no value for <{unfilled[0]}>" if rows else "no rows"
        raise StepError(
            f"this step gives {what} to '{definition.phrase}' ({definition.file}:{definition.line})",
            code="missing-value",
        )
    return [inner.filled(row) for row in rows for inner in steps]
