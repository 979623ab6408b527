"""Defines the positions of a trace, and evaluates atoms at one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import SENDS, Trait, Verb
from gherkin2ltl.logic.formula import Atom
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, View
from gherkin2ltl_runner.gui.driver import Reading
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.effects import Effects, Request
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget
from gherkin2ltl_runner.secrets.redaction import resolved


@dataclass(slots=True)
class Position:
    """Holds an action and the screen after it. The launch has no action, and nor has a user's Python step."""

    screen: Screen
    action: Action | None = None
    previous: Screen | None = None
    widget: Widget | None = None
    added: bool = False  # the runner chose it
    anchor: "Position | None" = None  # for one of the runner's looks: the action that it follows
    sent: float = 0.0
    done: float = 0.0  # when the action returned
    readings: list[Reading] = field(default_factory=list)  # settled or not
    earlier_readings: tuple[Reading, ...] = ()  # of a look: those since its anchor
    remembered: Mapping[str, str] = field(default_factory=lambda: MappingProxyType({}))
    survey: Screen | None = None  # the screen with all that scrolling brings in
    judged: list[Expect] = field(default_factory=list)  # the goals and outcomes that were met here
    writes: tuple[str, ...] = ()  # the requests with an unsafe method that the action sent
    effects: Effects | None = None  # None if the driver cannot know. They grow while the runner looks and waits
    line: int | None = None  # of the step that asked for the action
    no_effect: str = ""  # how it showed that the action, though carried out, did nothing
    judging: bool = False  # outcomes were looked for here
    waited_out: bool = False  # the runner has stopped waiting for the app's timers here
    picture: bytes | None = None  # of the screen before the action

    @property
    def cause(self) -> "Position":
        """Return the last action, not counting the runner's looks."""
        return self.anchor or self

    @property
    def is_written(self) -> bool:
        """Return whether a step asked for the action."""
        return self.line is not None and not self.added

    @property
    def may_have_written(self) -> bool:
        """Return whether the app's server may have been changed here, by the action or by background work."""
        has_sent = self.action is not None and self.action.verb in SENDS  # even a GET may seed data
        return self.effects is None or has_sent or bool(self.writes or self.effects.socket_messages)

    @property
    def blocked(self) -> tuple[Request, ...]:
        """List the requests that `read-only` has stopped since the action."""
        return self.cause.effects.blocked if self.cause.effects else ()

    @property
    def last_read(self) -> Screen:
        """Return the settled screen, without the messages that came and went."""
        return self.readings[-1].screen

    @property
    def readings_since_action(self) -> list[Reading]:
        return [*self.earlier_readings, *self.readings]

    def evaluate(
        self, observation: Observation, screen: Screen | None = None, history: Sequence[Screen] = ()
    ) -> Evaluation:
        """Evaluate on this position's screen, or on another that was read since its action."""
        whole = self.survey if observation.kind == AssertionKind.SHOWN or observation.needs_whole_screen else None
        view = View(screen or whole or self.screen, self.cause.previous, history)
        return evaluate(resolved(observation, self.remembered), view)

    def observes(self, observation: Observation, screen: Screen | None = None) -> bool:
        """Return whether it surely holds. False does not mean that it is absent."""
        return self.evaluate(observation, screen).holds is True

    def appearance(self, observation: Observation) -> Screen | None:
        """Find the first reading since the action on which the observation holds, having not held on the one before."""
        before = self.cause.previous
        # A page that is still being built at its launch shows things that no user is meant to read.
        screens = [
            reading.screen for reading in self.readings_since_action[0 if before else len(self.cause.readings) :]
        ]
        held = before is not None and self.observes(observation, before.uncovered)
        for screen in [*screens, self.screen] if before else [self.cause.screen, *screens]:
            held, was = self.observes(observation, screen.uncovered), held
            if held and not was:
                return screen
        return None

    def has(self, atom: Atom) -> bool:
        """Return whether the atom surely holds. This steers the search; the oracle has the last word."""
        verb = self.action.verb if self.action else None
        if atom == atoms.LOOK:
            return self.anchor is not None or (verb is not None and verb.has(Trait.PASSIVE))
        if atom == atoms.WAIT:
            return verb == Verb.WAIT
        if atom == atoms.APP_GONE:
            return self.screen.presence != AppState.IN_APP
        meaning = atoms.read_atom(atom)
        if not isinstance(meaning, Observation):
            return self.action is not None and not self.no_effect and self._acted(self.action, *meaning)
        return self.appearance(meaning) is not None if atoms.has_appeared_clause(atom) else self.observes(meaning)

    def _acted(self, action: Action, facet: str, wanted: Verb | Target | str) -> bool:
        if facet == "action":
            return action.verb == wanted
        if not isinstance(wanted, Target):
            return atoms.has_detail(action, facet, wanted)
        own = action.target if facet == "target" else action.to
        if own is None or self.previous is None:
            return False
        if atoms.same_target(own, wanted):
            return True
        verb = action.verb if facet == "target" else None
        acted_on = find(self.previous, resolved(own, self.remembered), verb)
        return len(acted_on) == 1 and acted_on[0] in find(self.previous, resolved(wanted, self.remembered), verb)
