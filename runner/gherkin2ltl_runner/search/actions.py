"""The moves that a screen offers to the search."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl_runner.gui.actions.resolve import gesture_for, submit_button
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, takes
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, fold
from gherkin2ltl_runner.search.forms.filler import Filler, form_of, forms_on, is_search, is_sign_in
from gherkin2ltl_runner.search.model.abstraction import AbstractState, abstract_state, blurred
from gherkin2ltl_runner.search.model.addresses import address_of, is_a_file, is_same_page, patterns_of, without_anchor
from gherkin2ltl_runner.search.safety import SafetyPolicy

MAX_OPTIONS = 6  # of one select, besides those that the goal mentions. The rest of a list of countries adds nothing
MAX_TAPPED_TEXTS = 12  # when more texts take a tap, one listener hears the whole page and they are not controls
MAX_IN_A_ROW = 30  # widgets. A row with more lays a page out, and is about nothing
MANY = 10  # controls: more than a screen offers while it is loading
SURFACE_POINTS = [str(Spot(x, y)) for y in (80, 55, 20) for x in (55, 30, 80)]
NO_WIDGET = 10**6  # in reading order, after every widget

BACK = Action(Verb.BACK)
ENTER = Action(Verb.KEY, value="Enter")
_TO_A_LANGUAGE = re.compile(r"[/?&_](set)?(lang|language|locale)[/=]")
_TAPS = frozenset({Verb.TAP, Verb.DOUBLE_TAP})
_ROLES = {"tab": "button", "option": "button", "heading": "text", "group": "text"}  # that share another's trait


@dataclass(frozen=True)
class MacroAction:
    """One or a few actions that the search takes as a whole: an option, in the terms of reinforcement learning."""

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

    @property
    def on_surface(self) -> bool:
        return self.actions[0].verb == Verb.TAP and self.actions[0].value is not None

    @property
    def tapped(self) -> str:
        last = self.actions[-1]
        return last.target.name or "" if last.verb == Verb.TAP and last.target else ""

    @property
    def turns_back(self) -> bool:
        return "turns back" in self.traits or self.actions[0] == BACK

    @property
    def continues(self) -> bool:
        """Whether it may take a flow of several pages one page further."""
        is_idle = not {"searches", "links to this page", "submits an empty form"}.isdisjoint(self.traits)
        return not is_idle and ("goes on" in self.traits or "fills in a form" in self.traits)

    @cached_property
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
        targets: Sequence[Target] = (),
    ) -> None:
        self._only_navigates, self._targets = only_navigates, targets
        self.avoided: dict[str, Screen] = {}  # the controls that care has spared, by name
        self._safety, self._filler, self._wanted, self._goal_words = safety, filler, wanted, fold(goal_words)
        self._to_type: Sequence[str] = ()
        self._moves: dict[tuple[str, LoadState, bool], tuple[int, dict[str, MacroAction]]] = {}
        self._fixed: dict[tuple[str, LoadState, bool], dict[str, MacroAction]] = {}  # those that need no made-up value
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
            if key not in self._fixed:
                self._fixed[key] = _by_key(self._offered(screen))
            moves = self._fixed[key] | _by_key(self._entering(screen))
            moves |= {name: move for name, move in self._fixed[key].items() if move.wanted}
            moves = {
                n: move for n, move in moves.items() if move.wanted or not (self._only_navigates and move.changes_data)
            }
            self._moves[key] = self._filler.version, moves
        return moves

    def permits(self, screen: Screen, action: Action) -> bool:
        """For an action from a stored way, since the care rules may have changed."""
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
            texts = {each.index for each in controls if each.role in ("text", "heading") and each.verbs <= _TAPS}
            for widget in controls:
                if (
                    widget.index in texts
                    and len(texts) > MAX_TAPPED_TEXTS
                    and fold(widget.name) not in self._goal_words
                ):
                    continue
                if self._safety.may_choose(screen, widget):
                    yield from self._on_widget(screen, widget)
                elif widget.index not in texts and not widget.leaves_app:
                    self.avoided[widget.name] = screen
            for target in self._targets if _has_virtual_list(screen) else ():
                yield replace(_plain(Action(Verb.SCROLL, target), "scrolls to the target"), label="scroll to")
        if screen.can_go_back:
            yield _plain(BACK, "back", *["back to a known page"] * screen.capabilities.has_addresses)
        is_idle = not any(widget.verbs for widget in screen.widgets)
        if screen.motion != LoadState.STILL:
            is_expected = is_idle or screen.motion != LoadState.UNKNOWN
            traits = ["a change is expected" if is_expected else "waits for no reason"]
            is_busy = screen.motion == LoadState.EXPECTED and sum(bool(each.verbs) for each in screen.widgets) > MANY
            yield _plain(WAIT, *traits, *["waits for a timer, with much else to do"] * is_busy)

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

    def _on_widget(self, screen: Screen, widget: Widget) -> Iterator[MacroAction]:
        if Verb.SCROLL in widget.verbs and screen.partial:
            yield _plain(
                Action(Verb.SCROLL, value="down"),
                "scrolls for no reason" if self._targets and _has_virtual_list(screen) else "scrolls to more",
            )
        if Verb.SCROLL in widget.verbs:
            yield _plain(Action(Verb.SCROLL, value="up" if screen.partial else "bottom"), "scrolls for no reason")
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
            gestures += [(verb, None, "a rare gesture") for verb in rare if verb in widget.verbs]
        for verb, value, trait in gestures:
            if target := describe_widget(screen, widget, verb):
                traits = (trait, *_tap_traits(screen, widget)) if verb == Verb.TAP and not value else (trait,)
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
            typing, traits = Action(Verb.TYPE, target, value), _typing_traits(field, value != own)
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
            traits = ["fills in a form", *_typing_traits(entries[0][0], bool(words)), *self._form_traits(form)]
            traits += ["with its optional fields"] * (bool(needed) and filled is entries)
            yield MacroAction(
                key, actions, key, about, key, tuple(traits), button.index, afresh=afresh, required=frozenset(required)
            )

    def _form_traits(self, form: list[Widget]) -> Iterator[str]:
        if is_sign_in(form):
            yield "signs in to an account" if self._filler.has_account else "signs in with no account"
        elif self._filler.has_passed(form):
            yield "was passed before"
        elif refusals := [(each.field, each.message.replace(each.value, "")) for each in self._filler.lessons_on(form)]:
            yield "mends a refusal" if len(refusals) == len(set(refusals)) else "meets one refusal again"

    def _move(
        self, screen: Screen, widget: Widget, actions: tuple[Action, ...], traits: tuple[str, ...]
    ) -> MacroAction:
        first = actions[0]
        name = blurred(widget.name, self._filler.typed)
        row = widget if widget.role == "row" else screen.enclosing(widget, "row")
        how = " ".join(action.verb for action in actions)
        detail = first.value or "" if first.verb == Verb.TYPE or widget.role == "surface" else ""
        link = "" if _is_anchor(screen, widget) else without_anchor(widget.link)
        alike = patterns_of(address_of(link))[1] if link else "anchor" if widget.link else name
        kind = f"{how} {widget.role} {detail} {(widget.place or widget.ids) if row else alike}"
        beside = screen.contents(row) if row and "ends things" not in traits else []  # deleting a row is no way to it
        row_words = " ".join(each.text for each in beside) if len(beside) <= MAX_IN_A_ROW else ""
        words = f"{widget.readable or widget.name} {first.value or ''}"
        words += " " + re.sub(r"\?[^#]*", "", address_of(widget.link))
        on_data = "#" in name or name == "…" or (row is not None and row.index in self.state(screen).data_rows)
        label = f"{how} {as_name(widget.name)} {first.value or ''} {link}"
        flips = next((each.name for each in screen.contents(widget) if each.role == "checkbox"), "")
        key, address = ", ".join(map(describe, actions)), address_of(link) if first.verb == Verb.TAP else ""
        traits += ("in a row of data",) * on_data
        return MacroAction(
            key, actions, label, words, kind, traits, widget.index, on_data, flips, False, address, row_words
        )


def _by_key(offered: Iterable[MacroAction]) -> dict[str, MacroAction]:
    """Links to one address are one move: the first of them, with the words of all."""
    moves, links = dict[str, MacroAction](), dict[str, str]()
    for move in offered:
        is_link = move.address and "links to this page" not in move.traits
        if is_link and (first := links.setdefault(move.address, move.key)) in moves:
            moves[first] = replace(moves[first], words=f"{moves[first].words} {move.words}")
        else:
            moves.setdefault(move.key, move)
    return moves


def _plain(action: Action, *traits: str) -> MacroAction:
    text = describe(action) if action != WAIT else "wait"
    return MacroAction(text, (action,), text, "", text, traits)


def _is_anchor(screen: Screen, widget: Widget) -> bool:
    return widget.link != without_anchor(widget.link) == without_anchor(screen.url)


def _has_virtual_list(screen: Screen) -> bool:
    return any(widget.scrolled for widget in screen.widgets)


def _typing_traits(field: Widget, types_a_given: bool) -> list[str]:
    return ["searches"] * is_search(field) + ["types a Given's words"] * types_a_given


def _tap_traits(screen: Screen, widget: Widget) -> Iterator[str]:
    name = as_name(widget.name)
    yield from (kind.replace("_", " ") for kind in ("goes_on", "answers") if lexicon.means(kind, name))
    kinds = ("opens_more", "creates", "edits", "ends_things", "searches", "signs_in")
    yield from (kind.replace("_", " ") for kind in kinds if lexicon.mentions(kind, name))
    form = screen.enclosing(widget, "form") if widget.submits else None
    facts = {
        "turns back": lexicon.turns_back(name),
        "has a long name": len(name.split()) > 4,
        "has a name of one word": len(name.split()) == 1,
        "has figures": any(map(str.isdigit, name)),
        "far down a phone's screen": not screen.capabilities.has_addresses and widget.index > 14,
        "at the end of a phone's screen": not screen.capabilities.has_addresses
        and widget.index > len(screen.widgets) - 3,
        "names a language": lexicon.means("languages", name) or bool(_TO_A_LANGUAGE.search(widget.link)),
        "has no words": not any(map(str.isalpha, name)),
        "is collapsed": widget.expanded is False,
        "is expanded": widget.expanded is True,
        "in a message": widget.message,
        "links to this page": bool(widget.link) and "#" not in widget.link and is_same_page(widget.link, screen.url),
        "an anchor on this page": _is_anchor(screen, widget),
        "links to a file": is_a_file(address_of(widget.link)),
        "submits an empty form": form is not None and any(each.value == "" for each in screen.contents(form)),
    }
    yield from (trait for trait, holds in facts.items() if holds)
