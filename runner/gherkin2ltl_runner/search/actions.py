"""The moves that a screen offers to the search."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from gherkin2ltl.language.meaning import Action, Target
from gherkin2ltl.language.verbs import Trait, Verb
from gherkin2ltl.language.wording import describe, describe_target
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import gesture_for, submit_button
from gherkin2ltl_runner.gui.names import as_name, fold
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen, Widget
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.gui.targets import describe_widget, row_name, takes
from gherkin2ltl_runner.search.forms.filler import Filler, forms_on
from gherkin2ltl_runner.search.model.abstraction import AbstractState, abstract_state, blurred
from gherkin2ltl_runner.search.policy.priors import is_an_answer, label_prior, turns_back
from gherkin2ltl_runner.search.safety import SafetyPolicy

MAX_OPTIONS = 6  # of one select, besides those that the goal mentions
SURFACE_POINTS = [f"{x},{y}" for y in (80, 55, 20) for x in (55, 30, 80)]
NO_WIDGET = 10**6  # in reading order, after every widget

BACK = Action(Verb.BACK)
ENTER = Action(Verb.KEY, value="Enter")
# How often each kind of move leads somewhere new, before anything is known of the app.
_PRIORS = {"text": 0.3, "checkbox": 0.2, "radio": 0.15, "image": 0.5, "surface": 0.4}


@dataclass(frozen=True, slots=True)
class MacroAction:
    """One or a few actions that the search takes as a whole."""

    key: str  # the same wherever and whenever the move is the same
    actions: tuple[Action, ...]
    label: str  # what carries over from screen to screen, such as "tap settings"
    words: str
    kind: str  # shared by like rows
    prior: float
    order: int = NO_WIDGET
    on_data: bool = False
    flips: str = ""  # the name of the switch that it works, if any
    wanted: bool = False  # the formula asks for it

    @property
    def on_surface(self) -> bool:
        return self.actions[0].verb == Verb.TAP and self.actions[0].value is not None

    @property
    def tapped(self) -> str:
        last = self.actions[-1]
        return last.target.name or "" if last.verb == Verb.TAP and last.target else ""

    @property
    def turns_back(self) -> bool:
        return self.actions[0] == BACK or turns_back(self.tapped)

    @property
    def answers(self) -> bool:
        return is_an_answer(self.tapped)

    @property
    def changes_data(self) -> bool:
        return any(action.verb.has(Trait.CHANGES_DATA) for action in self.actions)


class ActionSpace:
    def __init__(
        self,
        safety: SafetyPolicy,
        filler: Filler,
        wanted: Sequence[Action] = (),
        goal_words: str = "",
        only_navigates: bool = False,
    ) -> None:
        self._only_navigates = only_navigates
        self.avoided: dict[str, None] = {}
        self._safety, self._filler, self._wanted, self._goal_words = safety, filler, wanted, fold(goal_words)
        self._to_type: Sequence[str] = ()
        self._moves: dict[tuple[str, Motion, bool], tuple[int, dict[str, MacroAction]]] = {}
        self._states: dict[str, AbstractState] = {}

    def also_type(self, words: Sequence[str]) -> None:
        self._to_type = words
        self._filler.typed.update(map(fold, words))
        self._moves.clear()

    def state(self, screen: Screen) -> AbstractState:
        if screen.content not in self._states:
            self._states[screen.content] = abstract_state(screen, self._filler.typed)
        return self._states[screen.content]

    def moves(self, screen: Screen) -> dict[str, MacroAction]:
        key = (screen.content, screen.motion, screen.can_go_back)
        version, moves = self._moves.get(key, (-1, {}))
        if version != self._filler.version:
            moves = {}
            for move in self._offered(screen):
                if move.wanted or not (self._only_navigates and move.changes_data):
                    moves.setdefault(move.key, move)
            self._moves[key] = self._filler.version, moves
        return moves

    def known_moves(self, screen: Screen) -> Iterable[MacroAction]:
        """Its moves, if they have been worked out already."""
        return self._moves.get((screen.content, screen.motion, screen.can_go_back), (0, {}))[1].values()

    def permits(self, screen: Screen, action: Action) -> bool:
        """For an action from a stored way, since the care rules may have changed."""
        try:
            widget = gesture_for(screen, action).widget
        except NotDone:
            return True
        return widget is None or action in self._wanted or self._safety.permits(screen, widget)

    def _offered(self, screen: Screen) -> Iterator[MacroAction]:
        if screen.presence == Presence.CRASHED:
            return
        if screen.presence != Presence.OUTSIDE:
            yield from self._wanted_moves(screen)
            for widget in screen.widgets:
                if widget.verbs and widget.enabled and self._safety.permits(screen, widget):
                    yield from self._on_widget(screen, widget)
                elif widget.verbs and widget.enabled and not widget.leaves_app:
                    self.avoided[widget.name] = None
            for form in forms_on(screen):
                yield from self._on_form(screen, form)
        if screen.can_go_back:
            yield _plain(BACK, 0.3)
        is_idle = not any(widget.verbs for widget in screen.widgets)
        if screen.motion != Motion.STILL:
            yield _plain(WAIT, 2.0 if is_idle or screen.motion != Motion.UNKNOWN else 0.02)

    def _wanted_moves(self, screen: Screen) -> Iterator[MacroAction]:
        for action in self._wanted:
            try:
                widget = gesture_for(screen, action).widget
            except NotDone:
                continue
            if widget is None or widget.role != "surface" or action.value:
                text = describe(action) if action != WAIT else "wait"
                yield MacroAction(
                    text, (action,), text, "", text, 1.0, widget.index if widget else NO_WIDGET, wanted=True
                )

    def _on_widget(self, screen: Screen, widget: Widget) -> Iterator[MacroAction]:
        if Verb.SCROLL in widget.verbs:
            yield _plain(
                Action(Verb.SCROLL, value="down" if screen.partial else "bottom"), 0.7 if screen.partial else 0.03
            )
            if screen.partial:
                yield _plain(Action(Verb.SCROLL, value="up"), 0.02)
        gestures: list[tuple[Verb, str | None, float]] = []
        if Verb.CHECK in widget.verbs:
            if not (widget.checked and widget.role == "radio"):
                gestures.append((Verb.UNCHECK if widget.checked else Verb.CHECK, None, _PRIORS.get(widget.role, 0.2)))
        elif Verb.SELECT in widget.verbs and widget.options:
            gestures += [(Verb.SELECT, option, 0.15) for option in self._options(screen, widget)]
        elif widget.role == "surface":
            gestures += [(Verb.TAP, point, _PRIORS["surface"]) for point in SURFACE_POINTS]
        elif Verb.TAP in widget.verbs and widget.role != "field":
            # A row with a switch in it mostly does what the switch does.
            has_switch = any(inner.checked is not None for inner in screen.contents(widget)[1:])
            prior = 0.03 if has_switch else _PRIORS.get(widget.role, 1.0) * label_prior(widget.name)
            gestures.append((Verb.TAP, None, prior))
        if widget.role != "field":
            gestures += [
                (verb, None, 0.2) for verb in (Verb.LONG_PRESS, Verb.DOUBLE_TAP, Verb.HOVER) if verb in widget.verbs
            ]
        for verb, value, prior in gestures:
            if target := describe_widget(screen, widget, verb):
                yield self._move(screen, widget, (Action(verb, target, value),), prior)
        if Verb.TYPE in widget.verbs and (target := describe_widget(screen, widget, Verb.TYPE)):
            yield from self._typing(screen, widget, target)

    def _options(self, screen: Screen, select: Widget) -> list[str]:
        options = [each for each in select.options if each != select.value and re.search(r"\w", each)]
        options = options[:MAX_OPTIONS] + [each for each in options[MAX_OPTIONS:] if fold(each) in self._goal_words]
        return [option for option in options if self._safety.permits(screen, select, option)]

    def _typing(self, screen: Screen, field: Widget, target: Target) -> Iterator[MacroAction]:
        form = next((form for form in forms_on(screen) if field in form), [field])
        button = submit_button(form)
        # Enter submits, so it needs the same care as the form's button.
        may_submit = all(
            self._safety.permits(screen, w) for w in form if w is button or (w.role == "button" and not button)
        )
        own = self._filler.value_for(screen, form, field)
        for value in [*([own] if own else []), *(self._to_type if field.rules.kind != "password" else ())]:
            typing, eagerness = Action(Verb.TYPE, target, value), 3 if value != own else 0.4 if field.value else 1
            moves = [self._move(screen, field, (typing,), 0.12 * eagerness)]
            if may_submit and field.rules.kind != "textarea":
                moves.insert(0, self._move(screen, field, (typing, ENTER), (0.1 if button else 0.6) * eagerness))
            for move in moves:  # a made-up value differs from seed to seed, and the move is the same
                key = f"{len(move.actions)} {describe_target(target)} {self._filler.attempt(form)}"
                yield replace(move, key=key, label=key) if value == own else move

    def _on_form(self, screen: Screen, form: list[Widget]) -> Iterator[MacroAction]:
        button = submit_button(form)
        if button is None or not self._safety.permits(screen, button):
            return
        enabled = screen.with_enabled(button)
        submit = describe_widget(enabled, enabled.widgets[button.index], Verb.TAP)
        entries = self._filler.entries(screen, form)
        if submit is None or not entries:
            return
        texts = [
            field
            for field, _ in entries
            if takes(field, Verb.TYPE) and field.rules.kind in ("text", "textarea", "search")
        ]
        for field, words in [(None, ""), *((field, words) for words in self._to_type for field in texts[:3])]:
            chosen = [(each, words if each is field else value) for each, value in entries]
            actions = (*self._filler.actions(screen, chosen), Action(Verb.TAP, submit))
            key = f"fill in and tap {button.name} {self._filler.attempt(form)} {field and field.name} {words}"
            about = " ".join([button.name, screen.heading, words, *(each.name for each, _ in entries)])
            yield MacroAction(
                key, actions, key, about, key, (3.0 if field else 1.0) * self._filler.hope(form), button.index
            )

    def _move(self, screen: Screen, widget: Widget, actions: tuple[Action, ...], prior: float) -> MacroAction:
        first = actions[0]
        name = blurred(widget.name, self._filler.typed)
        row = widget if widget.role == "row" else screen.enclosing(widget, "row")
        how = " ".join(action.verb for action in actions)
        detail = first.value or "" if first.verb == Verb.TYPE or widget.role == "surface" else ""
        kind = f"{how} {widget.role} {detail} {(widget.place or widget.ids) if row else name}"
        words = f"{widget.readable or widget.name} {row_name(screen, widget) or ''} {first.value or ''}"
        words += " " + re.sub(r"^\w+://[^/]*", "", widget.link)
        on_data = "#" in name or name == "…" or (row is not None and row.index in self.state(screen).data_rows)
        label = f"{how} {as_name(widget.name)} {first.value or ''} {widget.link}"
        flips = next((each.name for each in screen.contents(widget) if each.role == "checkbox"), "")
        return MacroAction(
            ", ".join(map(describe, actions)), actions, label, words, kind, prior, widget.index, on_data, flips
        )


def _plain(action: Action, prior: float) -> MacroAction:
    text = describe(action) if action != WAIT else "wait"
    return MacroAction(text, (action,), text, "", text, prior)
