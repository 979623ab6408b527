"""Lists the moves that a screen offers to the search."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl_runner.gui.actions.resolve import gesture_for, submit_button
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, face_of, hover_spot, takes
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget, digest
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, fold
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.forms.filler import Filler, form_of, forms_on, is_sign_in
from gherkin2ltl_runner.search.macro_action import BACK, ENTER, ESCAPE, NO_WIDGET, MacroAction
from gherkin2ltl_runner.search.model.abstraction import AbstractState, abstract_state, blurred
from gherkin2ltl_runner.search.model.addresses import (
    address_of,
    patterns_of,
    without_anchor,
    without_way_back,
)
from gherkin2ltl_runner.search.safety import SafetyPolicy
from gherkin2ltl_runner.search.traits import has_layer, is_anchor, is_unfinished, tap_traits, typing_traits

MAX_OPTIONS = 6  # of one select, besides those that the goal mentions. The rest of a list of countries adds nothing
MAX_TAPPED_TEXTS = 12  # when more texts take a tap, one listener hears the whole page and they are not controls
MAX_IN_A_ROW = 30  # widgets. A row with more lays a page out, and is about nothing
SURFACE_POINTS = [str(Spot(x, y)) for y in (80, 55, 20) for x in (55, 30, 80)]

_TAPS = frozenset({Verb.TAP, Verb.DOUBLE_TAP})
_ROLES = {"tab": "button", "option": "button", "heading": "text", "group": "text"}  # that share another's trait


class ActionSpace:
    def __init__(
        self,
        safety: SafetyPolicy,
        filler: Filler,
        wanted: Sequence[Action] = (),
        goal_words: str = "",
        targets: Sequence[Target] = (),
    ) -> None:
        self._targets = targets
        self.avoided: dict[str, Screen] = {}  # the controls that care has spared, by name
        self._safety, self._filler, self._wanted, self._goal_words = safety, filler, wanted, fold(goal_words)
        self._is_allowed: Callable[[MacroAction], bool] = lambda _move: True
        self._to_type: Sequence[str] = ()
        self._moves: dict[tuple[str, LoadState, bool], tuple[int, dict[str, MacroAction]]] = {}
        self._fixed: dict[tuple[str, LoadState, bool], dict[str, MacroAction]] = {}  # those that need no made-up value
        self._states: dict[str, AbstractState] = {}

    def also_type(self, words: Sequence[str]) -> None:
        self._to_type = words
        self._filler.typed.update(map(fold, words))
        self._moves.clear()

    def allow_only(self, is_allowed: Callable[[MacroAction], bool]) -> None:
        """Leave out the moves that fail this test, unless the formula asks for them."""
        self._is_allowed = is_allowed
        self._moves.clear()

    def state(self, screen: Screen) -> AbstractState:
        if screen.content not in self._states:
            self._states[screen.content] = abstract_state(screen, self._filler.typed)
        return self._states[screen.content]

    def moves(self, screen: Screen) -> dict[str, MacroAction]:
        key = (screen.content, screen.motion, screen.can_go_back)
        version, moves = self._moves.get(key, (-1, {}))
        if version != self._filler.version:
            if key not in self._fixed:
                self._fixed[key] = _by_key(self._offered(screen))
            moves = self._fixed[key] | _by_key(self._entering(screen))
            moves |= {name: move for name, move in self._fixed[key].items() if move.wanted}
            moves = {name: move for name, move in moves.items() if move.wanted or self._is_allowed(move)}
            self._moves[key] = self._filler.version, moves
        return moves

    def permits(self, screen: Screen, action: Action) -> bool:
        """Check an action of a stored way against the care rules, which may have changed."""
        try:
            widget = gesture_for(screen, action).widget
        except NotActionable:
            return True
        return widget is None or action in self._wanted or self._safety.permits(screen, widget)

    def _offered(self, screen: Screen) -> Iterator[MacroAction]:
        if screen.presence == AppState.CRASHED:
            return
        if screen.presence != AppState.OUTSIDE:
            yield from self._wanted_moves(screen)
            controls = [widget for widget in screen.widgets if widget.verbs and widget.enabled]
            faces = {face.index for each in controls if (face := face_of(screen, each))}
            controls = [widget for widget in controls if widget.index not in faces]
            texts = {each.index for each in controls if each.role in ("text", "heading") and each.verbs <= _TAPS}
            first_cells = {screen.enclosing(screen.widgets[at], "row"): at for at in sorted(texts, reverse=True)}
            stand_for_rows = {at for row, at in first_cells.items() if row and _is_plain(screen, row)}
            for widget in controls:
                if (
                    widget.index in texts
                    and widget.index not in stand_for_rows
                    and len(texts) > MAX_TAPPED_TEXTS
                    and fold(widget.name) not in self._goal_words
                ):
                    continue
                if self._safety.may_choose(screen, widget):
                    yield from self._shared_moves(screen, widget)
                elif widget.index not in texts and not widget.leaves_app:
                    self.avoided[widget.name] = screen
            for target in self._targets if _has_virtual_list(screen) else ():
                yield replace(_plain(Action(Verb.SCROLL, target), "scrolls to the target"), label="scroll to")
        if screen.can_go_back:
            traits = ("back", "back to a known page") if screen.capabilities.has_addresses else ("back",)
            yield _plain(BACK, *traits)
        if screen.capabilities.has_addresses and has_layer(screen):
            yield _plain(ESCAPE, Cue.TURNS_BACK)
        is_idle = not any(widget.verbs for widget in screen.widgets)
        if screen.motion != LoadState.STILL:
            yield _plain(WAIT, Cue.CHANGE_EXPECTED if is_idle or is_unfinished(screen) else "waits for no reason")

    def _wanted_moves(self, screen: Screen) -> Iterator[MacroAction]:
        for action in self._wanted:
            try:
                widget = gesture_for(screen, action).widget
            except NotActionable:
                continue
            if widget and action.verb == Verb.TYPE and action.value is None:
                action = replace(action, value=self._filler.value_for(screen, form_of(screen, widget), widget))
            if widget is None or widget.role != "surface" or action.value:
                yield replace(_plain(action), order=widget.index if widget else NO_WIDGET, wanted=True)

    def _shared_moves(self, screen: Screen, widget: Widget) -> Iterable[MacroAction]:
        """List a widget's moves once for all searches, each of which weighs the whole map. Options and scrolls depend on the goal."""
        if widget.options or Verb.SCROLL in widget.verbs:
            return self._on_widget(screen, widget)
        known: dict[int, list[MacroAction]] = vars(screen).setdefault("_moves", {})
        if widget.index not in known:
            known[widget.index] = list(self._on_widget(screen, widget))
        return known[widget.index]

    def _on_widget(self, screen: Screen, widget: Widget) -> Iterator[MacroAction]:
        if Verb.SCROLL in widget.verbs and screen.partial:
            yield _plain(
                Action(Verb.SCROLL, value="down"),
                Cue.IDLE_SCROLL if self._targets and _has_virtual_list(screen) else "scrolls to more",
            )
        if Verb.SCROLL in widget.verbs:
            yield _plain(Action(Verb.SCROLL, value="up" if screen.partial else "bottom"), Cue.IDLE_SCROLL)
        gestures: list[tuple[Verb, str | None, str]] = []
        if Verb.CHECK in widget.verbs:
            if not (widget.checked and widget.role == "radio"):
                gestures.append((Verb.UNCHECK if widget.checked else Verb.CHECK, None, "a switch"))
        elif Verb.SELECT in widget.verbs and widget.options:
            gestures += [(Verb.SELECT, option, "an option") for option in self._options(screen, widget)]
        elif widget.role == "surface":
            gestures += [(Verb.TAP, point, "a surface") for point in SURFACE_POINTS]
        elif Verb.TAP in widget.verbs and widget.role != "field":
            has_switch = any(inner.checked is not None for inner in screen.contents(widget)[1:])
            gestures.append((Verb.TAP, None, "a switch" if has_switch else f"a {_ROLES.get(widget.role, widget.role)}"))
        if widget.role != "field":
            rare = (Verb.LONG_PRESS, Verb.DOUBLE_TAP, Verb.HOVER)
            gestures += [(verb, None, Cue.RARE) for verb in rare if verb in widget.verbs]
        for verb, value, trait in gestures:
            if target := describe_widget(screen, hover_spot(screen, widget) if verb == Verb.HOVER else widget, verb):
                traits = (trait, *tap_traits(screen, widget)) if verb == Verb.TAP and not value else (trait,)
                yield self._move(screen, widget, (Action(verb, target, value),), traits)

    def _entering(self, screen: Screen) -> Iterator[MacroAction]:
        if screen.presence in (AppState.CRASHED, AppState.OUTSIDE):
            return
        forms = forms_on(screen)
        homes = {widget.index: form for form in reversed(forms) for widget in form}
        for field in (each for each in screen.widgets if Verb.TYPE in each.verbs and each.enabled):
            if self._safety.permits(screen, field) and (target := describe_widget(screen, field, Verb.TYPE)):
                yield from self._typing(screen, homes.get(field.index, [field]), field, target)
        for form in forms:
            yield from self._on_form(screen, form)

    def _options(self, screen: Screen, select: Widget) -> list[str]:
        options = [each for each in select.options if each != select.value and re.search(r"\w", each)]
        options = options[:MAX_OPTIONS] + [each for each in options[MAX_OPTIONS:] if fold(each) in self._goal_words]
        options = [
            each for each in options if fold(each) in self._goal_words or not lexicon.means("languages", fold(each))
        ]
        return [option for option in options if self._safety.permits(screen, select, option)]

    def _typing(self, screen: Screen, form: list[Widget], field: Widget, target: Target) -> Iterator[MacroAction]:
        button = submit_button(form)
        # Enter submits, so it needs the same care as the form's button.
        may_submit = all(
            self._safety.permits(screen, w) for w in form if w is button or (w.role == "button" and not button)
        )
        own, attempt = self._filler.value_for(screen, form, field), self._filler.attempt(form)
        for value in [*([own] if own else []), *(self._to_type if field.rules.kind != "password" else ())]:
            typing, traits = Action(Verb.TYPE, target, value), typing_traits(field, value != own)
            moves = [self._move(screen, field, (typing,), ("types only", *traits))]
            if may_submit and field.rules.kind != "textarea":
                trait = "types and presses Enter, beside a button" if button else "types and presses Enter"
                moves.insert(0, self._move(screen, field, (typing, ENTER), (trait, *traits)))
            for move in moves:  # a made-up value differs from seed to seed, and the move is the same
                key = f"{len(move.actions)} {describe_target(target)} {attempt}"
                yield replace(move, key=key, label=key, words="") if value == own else move

    def _on_form(self, screen: Screen, form: list[Widget]) -> Iterator[MacroAction]:
        button = submit_button(form)
        if button is None or not self._safety.permits(screen, button):
            return
        enabled = screen.with_enabled(button)
        submit = describe_widget(enabled, enabled.widgets[button.index], Verb.TAP)
        entries = self._filler.entries(screen, form, self._safety)
        if submit is None or not entries:
            return
        texts = [
            field
            for field, _ in entries
            if takes(field, Verb.TYPE) and field.rules.kind in ("text", "textarea", "search")
        ]
        variants = {
            f"{field and field.name} {words}": (field, words, entries)
            for field, words in [(None, ""), *product(texts[:3], self._to_type)]
        }
        if needed := self._filler.needed(form, entries):
            variants = {"required": (None, "", needed)} | variants
        for variant, (field, words, filled) in variants.items():
            chosen = [(each, words if each is field else value) for each, value in filled]
            actions = (*self._filler.actions(screen, chosen), Action(Verb.TAP, submit))
            afresh = (*self._filler.actions(screen, chosen, afresh=True), actions[-1])
            required = self._filler.actions(screen, [entry for entry in chosen if entry[0].rules.required])
            key = f"fill in and tap {button.name} {self._filler.attempt(form)} {variant}"
            about = " ".join([button.name, words, *(each.name for each, _ in entries)])
            traits = [Cue.FORM, *typing_traits(entries[0][0], bool(words)), *self._form_traits(form)]
            if needed and filled is entries:
                traits.append("with its optional fields")
            yield MacroAction(
                key, actions, key, about, key, tuple(traits), button.index, afresh=afresh, required=frozenset(required)
            )

    def _form_traits(self, form: list[Widget]) -> Iterator[str]:
        if is_sign_in(form):
            yield Cue.SIGNS_IN_TO_ACCOUNT if self._filler.has_account else "signs in with no account"
        elif self._filler.has_passed(form):
            yield Cue.PASSED
        elif refusals := [
            (each.field, each.message.replace(each.value, "")) for each in self._filler.failures_on(form)
        ]:
            yield Cue.MENDS if len(refusals) == len(set(refusals)) else "meets one refusal again"

    def _move(
        self, screen: Screen, widget: Widget, actions: tuple[Action, ...], traits: tuple[str, ...]
    ) -> MacroAction:
        first = actions[0]
        name = blurred(widget.name, self._filler.typed)
        row = widget if widget.role == "row" else screen.enclosing(widget, "row")
        on_data = "#" in name or name == "…" or (row is not None and row.index in self.state(screen).data_rows)
        how = " ".join(action.verb for action in actions)
        detail = first.value or "" if first.verb == Verb.TYPE or widget.role == "surface" else ""
        link = "" if is_anchor(screen, widget) else without_way_back(without_anchor(widget.link))
        alike = patterns_of(address_of(link))[1] if link else "anchor" if widget.link else name
        kind = (
            f"{how} {widget.role} {detail} {(widget.place or widget.ids) if row and (on_data or not link) else alike}"
        )
        beside = screen.contents(row) if row and Cue.ENDS_THINGS not in traits else []  # deleting a row is no way to it
        row_words = " ".join(each.text for each in beside) if len(beside) <= MAX_IN_A_ROW else ""
        words = f"{widget.readable or widget.name} {first.value or ''}"
        if not on_data:  # each row's address has the name of its list
            words += " " + re.sub(r"\?[^#]*", "", address_of(widget.link))
        label = f"{how} {as_name(widget.name)} {first.value or ''} {link}"
        flips = next((each.name for each in screen.contents(widget) if each.role == "checkbox"), "")
        key, address = ", ".join(map(describe, actions)), address_of(link) if first.verb == Verb.TAP else ""
        if on_data:
            traits += ("in a row of data",)
        move = MacroAction(
            key, actions, label, words, kind, traits, widget.index, on_data, flips, False, address, row_words
        )
        if address or move.on_surface or move.turns_back or not {Cue.GOES_ON, Cue.ANSWERS}.isdisjoint(traits):
            return move
        dialog = screen.enclosing(widget, "dialog")
        title = next((each.text for each in screen.contents(dialog) if each.text), "") if dialog else ""
        what = describe(replace(first, value="") if first.verb == Verb.TYPE and Cue.SEARCHES in traits else first)
        return replace(move, control=digest(self.state(screen).page, title, widget.place, how, what))


def _by_key(offered: Iterable[MacroAction]) -> dict[str, MacroAction]:
    """Map each move's key to it. Links to one address are one move: the first of them, with the words of all."""
    moves, links = dict[str, MacroAction](), dict[str, str]()
    for move in offered:
        is_link = move.address and Cue.SAME_PAGE not in move.traits
        if is_link and (first := links.setdefault(move.address, move.key)) in moves:
            moves[first] = replace(moves[first], words=f"{moves[first].words} {move.words}")
        else:
            moves.setdefault(move.key, move)
    return moves


def _plain(action: Action, *traits: str) -> MacroAction:
    text = describe(action) if action != WAIT else "wait"
    return MacroAction(text, (action,), text, "", text, traits)


def _is_plain(screen: Screen, row: Widget) -> bool:
    """Return whether a row has no link, so that a tap on its text may be what opens it."""
    return Verb.TAP not in row.verbs and not any(each.link for each in screen.contents(row))


def _has_virtual_list(screen: Screen) -> bool:
    return any(widget.scrolled for widget in screen.widgets)
