"""Stores witnesses: one small file a scenario, with the actions that the runner added in each gap."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.atoms import verb_atom
from gherkin2ltl.language.ir.steps import Action, ActionPart
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import SearchSegment, segments_of
from gherkin2ltl.language.lowering.stages import Act, ExternalStep, Outcomes
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.semantics.elaborate import read_phrase
from gherkin2ltl.language.syntax.lexer import QUOTED, quote, tokenize
from gherkin2ltl.logic.formula import rewrite
from gherkin2ltl_runner.execution.ways.pages import Page
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.model.screen import digest
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.shrinking import Way
from gherkin2ltl_runner.secrets.discovery import typing_in
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

FORMAT = "gherkin2ltl-witness/1"
_WAIT = "(wait)"
_ONCE_TAPS = {verb_atom(Verb.EXPAND), verb_atom(Verb.COLLAPSE)}
_PASSWORD = re.compile(r"\$\{(values|typed)\..+\}")
# These words are hashed into the names of committed files, so they never change.
_KEY_NAMES = {SearchSegment: "Leg", Act: "Act", Outcomes: "Outcomes", ExternalStep: "Handover"}


class Counterexample(BaseModel):
    gap: int
    detour: list[str]


class EffectSummary(BaseModel):
    """Sums up what a passing run did to the app's server."""

    only_reads: bool  # no work of the page's sent a write, or a message on a socket
    blocked: bool = False  # `read-only` stopped a write on the way, so a replay must stop it too
    writes: dict[int, list[str]] = {}  # the accepted ones of each written action, counted from 1


def summarize(trace: Sequence[Position]) -> EffectSummary | None:
    """Sum up a run's effects. Return None if its driver cannot know them."""
    if any(position.effects is None for position in trace):
        return None
    written = (position for position in trace if position.is_written)
    accepted = ({request.call for request in each.effects.accepted_writes} for each in written if each.effects)
    return EffectSummary(
        only_reads=not any(position.may_have_written for position in trace),
        blocked=any(position.blocked for position in trace),
        writes={number: sorted(shapes) for number, shapes in enumerate(accepted, 1) if shapes},
    )


class Witness(BaseModel):
    format: Literal["gherkin2ltl-witness/1"]
    scenario: str
    formula: str
    gaps: list[list[str]]
    whole_formula: bool = False  # one gap, which holds the written actions too
    counterexample: Counterexample | None = None
    failed: bool = False  # the scenario has never passed by this way, so only --frozen replays it
    effects: EffectSummary | None = None  # earlier releases neither write nor read it
    pages: list[Page] = []  # one for each gap; the same goes for these

    @property
    def ways_that_may_write(self) -> frozenset[Way]:
        """List the ways that send what they say, unless the run that stored them may have had a write blocked."""
        if self.failed or (self.effects and self.effects.blocked):
            return frozenset()
        return frozenset(map(to_way, [*self.gaps, self.counterexample.detour if self.counterexample else []]))


def key_formula(scenario: Scenario) -> str:
    """Write the skeleton that a witness's key hashes. "I expand" and "I collapse" count as taps, as they first did."""
    tap = verb_atom(Verb.TAP)
    return str(rewrite(scenario.skeleton, lambda node: tap if node in _ONCE_TAPS else node))


def _variant_of(settings: Settings) -> str:
    """Name the subfolder for the settings that change what the app shows. Empty for the defaults."""
    words = re.findall(r"[^\W_]+", f"{settings.emulate or ''} {settings.window or ''} {settings.locale or ''}".lower())
    return "-".join(["at", *words]) if words else ""


def witness_paths(folder: Path, pattern: str = "*.json") -> list[Path]:
    """List the matching files of the folder itself, and then those of its variants."""
    return [*sorted(folder.glob(pattern)), *sorted(folder.glob(f"at-*/{pattern}"))]


class WitnessFile:
    def __init__(self, folder: Path, scenario: Scenario, secrets: Secrets, settings: Settings | None = None) -> None:
        values, variant = (settings.values, _variant_of(settings)) if settings else ({}, "")
        self._scenario, self._secrets = scenario, secrets
        # A password is stored as a reference to where it was given.
        typed = enumerate((action.value or "" for action in typing_in(scenario)), 1)
        self._given = {f"${{values.{name}}}": value for name, value in values.items()}
        self._given |= {f"${{typed.{number}}}": value for number, value in typed}
        reading = "any" if scenario.mode in (Mode.POSSIBLE, Mode.PAPER) else scenario.mode.value
        # One formula can come from steps in other roles, and a way that may type a Given's words must not serve a Then.
        roles = [(_KEY_NAMES[type(each)], getattr(each, "given_words", ())) for each in segments_of(scenario)]
        self._reading_and_roles = reading, roles
        self._folder = folder
        self._key = key = self._key_of(key_formula(scenario))
        self._name = name = re.sub(r"[\W_]+", "-", secrets.mask(scenario.written.name).lower()).strip("-")[:50]
        own = folder / variant / f"{name}-{key}.json".lstrip("-")
        # The name is for people: a scenario that is renamed keeps its witness.
        self.path = own if own.exists() else min(own.parent.glob(f"*{key}.json"), default=own)

    def _key_of(self, formula: str) -> str:
        return digest(formula, *self._reading_and_roles)[:12]

    @property
    def source(self) -> Path:
        """Find the file to replay: its own, another variant's, or one that an earlier release made for these steps."""
        if self.path.exists():
            return self.path
        if borrowed := witness_paths(self._folder, f"*{self._key}.json"):
            return borrowed[0]
        alike = witness_paths(self._folder, f"{self._name}-{'?' * 12}.json")
        return next(filter(self._is_of_an_earlier_reading, alike), self.path)

    def _is_of_an_earlier_reading(self, path: Path) -> bool:
        """Return whether this is the scenario's witness from when a step was read less exactly, under another key."""
        try:
            witness = self._read(path)
        except UsageError:  # it may be another scenario's
            return False
        if witness is None or not path.stem.endswith(self._key_of(witness.formula)):
            return False
        tokens = (token for step in self._scenario.written.steps for token in tokenize(step.phrase, frozenset()))
        return all(quote(token.text) in witness.formula for token in tokens if token.shape == QUOTED)

    def read(self) -> Witness | None:
        witness = self._read(self.source)
        return witness and _with_texts(witness, self._with_password)

    def _with_password(self, text: str) -> str:
        action = _action(text) if _PASSWORD.search(text) else None
        if action is None or not _PASSWORD.fullmatch(action.value or ""):
            return text
        if action.value not in self._given:
            raise UsageError(
                f"{self.path}: this witness types {action.value}, which the `values` setting does not give"
            )
        return describe(replace(action, value=self._given[action.value]))

    def _without_secrets(self, text: str) -> str:
        for reference, value in self._given.items():
            if self._secrets.is_password(value) and text != _WAIT and (action := _action(text)).value == value:
                return self._secrets.mask(describe(replace(action, value=reference)), passwords=False)
        return self._secrets.mask(text, passwords=False)

    def _read(self, path: Path) -> Witness | None:
        if not path.exists():
            return None
        try:
            data = json.loads(path.read_text("utf-8-sig"))
            version = (
                re.fullmatch(r"gherkin2ltl-witness/(\d+)", str(data.get("format"))) if isinstance(data, dict) else None
            )
            if version and version[0] != FORMAT:
                raise UsageError(f"{path}: this witness is from a newer gherkin2ltl. Upgrade to use it.")
            witness = Witness.model_validate(data)
            for texts in (*witness.gaps, witness.counterexample.detour if witness.counterexample else []):
                to_way(texts)
        except (OSError, ValueError, StepError, RecursionError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            raise UsageError(
                f"{path}: this witness is damaged ({cause}). Restore it, or delete it to search anew."
            ) from None
        return witness

    def write(
        self,
        gaps: list[Way],
        whole_formula: bool = False,
        counterexample: Counterexample | None = None,
        failed: bool = False,
        effects: EffectSummary | None = None,
        refresh: bool = False,
        pages: Sequence[Page] = (),
    ) -> None:
        """Store a witness. The same way is rewritten for its effects alone only if it writes more, or with `refresh`."""
        witness = Witness(
            format="gherkin2ltl-witness/1",
            scenario=self._secrets.mask(self._scenario.written.name),
            formula=self._secrets.mask_atom(key_formula(self._scenario)),
            gaps=[to_texts(way) for way in gaps],
            whole_formula=whole_formula,
            counterexample=counterexample,
            failed=failed,
            effects=effects and self._masked(effects),
            pages=[*pages],
        )
        data = _with_texts(witness, self._without_secrets).model_dump(exclude_defaults=True)
        # A variant needs no file of its own while the default way serves it.
        stored = self._read(self.source if self.source.parent == self._folder else self.path)
        if stored and not (refresh or _writes_more(effects, stored.effects)):
            stored = stored.model_copy(update={"effects": witness.effects})
        if stored and not refresh:  # a heading may change from run to run
            stored = stored.model_copy(update={"pages": witness.pages})
        if stored is None or stored.model_dump(exclude_defaults=True) | {"scenario": data["scenario"]} != data:
            write_atomically(self.path, json.dumps(data, indent=2, ensure_ascii=False) + "\n")

    def _masked(self, effects: EffectSummary) -> EffectSummary:
        writes = {number: [*map(self._secrets.mask, shapes)] for number, shapes in effects.writes.items()}
        return effects.model_copy(update={"writes": writes})


def _writes_more(now: EffectSummary | None, stored: EffectSummary | None) -> bool:
    return bool(now and stored and (stored.only_reads > now.only_reads or now.writes.keys() > stored.writes.keys()))


def _with_texts(witness: Witness, change: Callable[[str], str]) -> Witness:
    found = witness.counterexample
    detour = found and Counterexample(gap=found.gap, detour=[*map(change, found.detour)])
    return witness.model_copy(update={"gaps": [[*map(change, gap)] for gap in witness.gaps], "counterexample": detour})


def to_texts(way: Way) -> list[str]:
    return [_WAIT if action == WAIT else describe(action) for action in way]


def to_way(texts: list[str]) -> Way:
    return tuple(WAIT if text == _WAIT else _action(text) for text in texts)


def _action(text: str) -> Action:
    parts = read_phrase(Step(0, "When", text, "when", text))
    if not parts or len(parts) > 1 or not isinstance(parts[0], ActionPart):
        raise ValueError(f"{text!r} is not an action")
    return parts[0].action
