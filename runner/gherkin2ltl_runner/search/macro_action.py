"""Defines a move of the search: one action, or several that are taken as a whole."""

from dataclasses import dataclass
from functools import cached_property

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl_runner.search.cues import Cue

NO_WIDGET = 10**6  # in reading order, after every widget

BACK = Action(Verb.BACK)
ESCAPE = Action(Verb.KEY, value="Escape")
ENTER = Action(Verb.KEY, value="Enter")


@dataclass(frozen=True)
class MacroAction:
    """Groups the actions that the search takes as a whole: an option, in the terms of reinforcement learning."""

    key: str  # the same wherever and whenever the move is the same
    actions: tuple[Action, ...]
    label: str  # what carries over from screen to screen, such as "tap settings"
    words: str
    kind: str  # shared by like rows
    traits: tuple[str, ...]  # the features that it has whatever the search has learnt
    order: int = NO_WIDGET
    on_data: bool = False
    flips: str = ""  # the name of the switch that it works, if any
    wanted: bool = False  # the formula asks for it
    address: str = ""  # of a link
    row_words: str = ""  # of the row that it is in
    afresh: tuple[Action, ...] = ()  # a form's actions if nothing had been typed into it yet
    required: frozenset[Action] = frozenset()  # of a form's actions, those that fill in a required field
    control: str = ""  # the same for this control on this page, whatever layers are open. Not for links and answers

    @property
    def is_look(self) -> bool:
        return self.actions[0].verb in (Verb.WAIT, Verb.SCROLL)

    @property
    def on_surface(self) -> bool:
        return self.actions[0].verb == Verb.TAP and self.actions[0].value is not None

    @property
    def tapped(self) -> str:
        last = self.actions[-1]
        return last.target.name or "" if last.verb == Verb.TAP and last.target else ""

    @property
    def turns_back(self) -> bool:
        return Cue.TURNS_BACK in self.traits or self.actions[0] == BACK

    @property
    def continues(self) -> bool:
        """Return whether it may take a flow of several pages one page further."""
        is_idle = not {Cue.SEARCHES, Cue.SAME_PAGE, Cue.EMPTY_FORM}.isdisjoint(self.traits)
        return not is_idle and (Cue.GOES_ON in self.traits or Cue.FORM in self.traits)

    @cached_property
    def changes_data(self) -> bool:
        return any(action.verb.has(Trait.CHANGES_DATA) for action in self.actions)
