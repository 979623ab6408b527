"""Finds the gesture that carries an action out on a screen."""

import re
from collections.abc import Iterable
from dataclasses import replace

from gherkin2ltl.language.ir.steps import LAST, Action, Target
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl.language.semantics.quantities import ORDINALS
from gherkin2ltl_runner.gui.actions.spinbutton import stepper_named_by
from gherkin2ltl_runner.gui.assertions.texts import is_shown
from gherkin2ltl_runner.gui.driver import Gesture, NotActionable
from gherkin2ltl_runner.gui.locators.labelled_values import shown_values
from gherkin2ltl_runner.gui.locators.resolve import containers, find, scope, takes
from gherkin2ltl_runner.gui.model.screen import ID_RANK, AppState, Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, id_words

_OFF = frozenset({"no", "false", "off", "unchecked", "0", ""})


class Missing(NotActionable):
    """Reports that nothing on the screen takes the action."""


class NoSuchOption(Missing):
    """Reports a list that is there, but does not offer the option."""


class Ambiguous(NotActionable):
    def __init__(self, target: Target, matches: list[Widget]) -> None:
        super().__init__(f"{describe_target(target)} matches {len(matches)} things")
        self.target, self.matches = target, matches


def is_offered(screen: Screen, action: Action) -> bool:
    """Return whether the screen takes the action. An ambiguous target counts, so that the step fails there."""
    try:
        gesture_for(screen, action)
    except Missing:
        return False
    except Ambiguous:
        pass
    return True


def has_targets(screen: Screen, actions: Iterable[Action]) -> bool:
    """Return whether each action's target is there. It may be disabled, as a form's button is at first."""
    return all(not each.target or find(screen, each.target) or is_offered(screen, each) for each in actions)


def named_by_id_alone(screen: Screen, action: Action) -> Widget | None:
    """Return the action's widget if only its id matches what looks like a label in the step, and it shows another."""
    name = action.target.name or "" if action.target else ""
    ranks = screen.by_name.get(as_name(name), {}) if name[:1].isupper() else {}
    found = find(screen, action.target, action.verb) if action.target and ranks else []
    by_id = (each for each in found if ranks.get(each.index) == ID_RANK)
    return next((each for each in by_id if each.label or each.text or each.nearby), None)


def gesture_for(screen: Screen, action: Action) -> Gesture:
    verb, target = action.verb, action.target
    if screen.presence == AppState.CRASHED and not verb.has(Trait.WITHOUT_APP):
        raise Missing("the app is not running")
    if verb in (Verb.ACCEPT, Verb.DISMISS):
        return Gesture(Verb.TAP, _dialog_button(screen, verb))
    if verb in (Verb.SUBMIT, Verb.FILL_FORM):
        fields = form_contents(screen, target or Target(role="form"))
        button = submit_button(fields)
        if verb == Verb.SUBMIT and button is None:
            raise Missing("the form has no button that submits it")
        return Gesture(Verb.TAP if verb == Verb.SUBMIT else verb, button)
    if verb == Verb.ATTACH and target is None:
        target = Target(role="file")
    if target is None:
        if verb not in (Verb.TYPE, Verb.CLEAR):
            return Gesture(verb, value=action.value)
        field = next((widget for widget in screen.widgets if widget.focused and Verb.TYPE in widget.verbs), None)
        if field is None:
            raise Missing("no field has the focus")
        return Gesture(Verb.TYPE, field, action.value or "")
    if verb == Verb.REMEMBER:
        shown = shown_values(screen, target)
        return Gesture(verb, _one([widget for widget, _ in shown], target, "to read"), shown[0][1])
    if (
        verb == Verb.SCROLL and action.value is None
    ):  # "I scroll to". On a phone, the looking before it has done the work
        named = find(screen, target)
        if not named and not is_shown(screen, target):
            if any(widget.scrolled for widget in screen.widgets):
                return Gesture(verb, sought=target)
            raise Missing(f"there is no {describe_target(target).removeprefix('the ')} to scroll to")
        return Gesture(verb, named[0] if named else None)
    if verb == Verb.SCROLL:
        return Gesture(verb, _one(containers(screen, target), target, "to scroll"), action.value)
    purpose = "to type into" if verb == Verb.TYPE else f"to {verb.replace('_', ' ')}"
    found = _takers(screen, target, verb)
    if not found and (gesture := _by_pattern(screen, action, target, purpose)):
        return gesture
    widget = _one(found, target, purpose)
    to = _one(containers(screen, action.to), action.to, "to drop it on") if action.to else None
    return _for_widget(Gesture(verb, widget, action.value, to, seconds=action.seconds), action.described)


def _takers(screen: Screen, target: Target, verb: Verb) -> list[Widget]:
    if verb in (Verb.EXPAND, Verb.COLLAPSE):
        stated = find(screen, target, among=lambda widget: widget.expanded is not None and widget.enabled)
        return stated or find(screen, target, verb)
    return find(screen, target, verb)


def _by_pattern(screen: Screen, action: Action, target: Target, purpose: str) -> Gesture | None:
    """Find the gesture that a person would use, where nothing of that name says that it takes the action."""
    verb, value = action.verb, action.value or ""
    by_name = replace(target, role=None) if target.name and target.role in ("select", "field") else target
    if verb == Verb.TAP and target.name:
        texts = [w for w in screen.widgets if w.has_links and find_words(target.name, w.text)]
        texts = texts and [w for w in scope(screen, target.inside) if w in texts]
        return Gesture(verb, _one(texts, target, purpose), words=target.name) if texts else None
    if verb == Verb.ATTACH:
        if find(screen, by_name, among=lambda widget: not widget.enabled):
            return None
        found = find(screen, by_name, Verb.TAP) or find(screen, by_name)
        found = found or find(screen, replace(by_name, partial=True))
        return Gesture(verb, _one(found, target, purpose), value) if found else None
    if verb in (Verb.SELECT, Verb.SET) and (option := _option_in(screen, by_name, action)):
        return Gesture(Verb.CHECK if option.checked is not None else Verb.TAP, option)
    if verb in (Verb.SET, Verb.TYPE, Verb.SELECT):
        cells = [w for w in scope(screen, target.inside) if w.role == "cell" and w.verbs]
        if cells := [cell for cell in cells if as_name(cell.column) == as_name(target.name or "")]:
            return Gesture(Verb.SET, _one(cells, target, purpose), value)
    if verb == Verb.SELECT:
        if found := find(screen, by_name, Verb.TAP, lambda widget: widget.role in ("button", "field", "row")):
            return _for_widget(Gesture(verb, _one(found, target, purpose), value), action.described)
    elif verb in (Verb.SET, Verb.TYPE):
        steppers = filter(None, (stepper_named_by(screen, label) for label in find(screen, by_name)))
        if figures := list(dict.fromkeys(each.figure for each in steppers if verb == Verb.SET or each.figure.value)):
            return Gesture(Verb.SET, _one(figures, target, purpose), value)
        pickers = find(screen, by_name, among=lambda widget: Verb.SET in widget.verbs and widget.enabled)
        if pickers and re.search(r"\d{4}", value):
            return Gesture(Verb.TYPE, _one(pickers, target, purpose), value)
    return None


def _option_in(screen: Screen, group: Target, action: Action) -> Widget | None:
    """Find the action's option in a list box or a set of radio buttons, whose options show all the time."""
    if action.described or not action.value:
        return None
    if not group.name:  # "from the list"
        found = find(screen, Target(action.value, inside=Target(role="list")), Verb.TAP)
    else:
        places = (Target(action.value, inside=replace(group, role=role)) for role in (None, "group"))
        options = (find(screen, each, Verb.TAP, lambda w: w.role in ("option", "radio", "checkbox")) for each in places)
        found = next(filter(None, options), [])
    return found[0] if len(found) == 1 else None


def _for_widget(gesture: Gesture, described: bool) -> Gesture:
    assert gesture.widget
    widget = gesture.widget
    if gesture.verb == Verb.SET:
        verb = next(verb for verb in (Verb.TYPE, Verb.SELECT, Verb.CHECK) if verb in widget.verbs)
        is_off = verb == Verb.CHECK and as_name(gesture.value or "") in _OFF
        gesture = replace(gesture, verb=Verb.UNCHECK if is_off else verb)
    if gesture.verb == Verb.CLEAR:
        return replace(gesture, verb=Verb.TYPE, value="")
    if gesture.verb == Verb.SELECT:
        nth = _position(gesture.value or "") if described else None
        return (
            replace(gesture, value=_option(widget, gesture.value or "", nth))
            if widget.options
            else replace(gesture, nth=nth)
        )
    return gesture


def _position(words: str) -> int:
    word = words.lower()
    return (
        LAST if word == "last" else ORDINALS.index(word) + 1 if word in ORDINALS else int(re.sub(r"\D", "", word) or 1)
    )


def _option(widget: Widget, wanted: str, nth: int | None) -> str:
    if nth:
        found = widget.options[-1:] if nth == LAST else widget.options[nth - 1 : nth]
    else:
        found = tuple(option for option in widget.options if as_name(option) == as_name(wanted))
    if not found:
        raise NoSuchOption(f'"{widget.name}" has no option "{wanted}"; it offers {", ".join(widget.options[:12])}')
    return found[0]


def _one(found: list[Widget], target: Target, purpose: str) -> Widget:
    if not found:
        raise Missing(f"there is no {describe_target(target).removeprefix('the ')} {purpose}")
    if len(found) > 1:
        raise Ambiguous(target, found)
    return found[0]


def _dialog_button(screen: Screen, verb: Verb) -> Widget:
    dialogs = [widget for widget in screen.widgets if widget.role == "dialog"]
    buttons = [w for w in screen.contents(dialogs[-1]) if takes(w, Verb.TAP) and w.value is None] if dialogs else []
    words, android_id = ("accepts", "button1") if verb == Verb.ACCEPT else ("cancels", "button2")
    found = [w for w in buttons if lexicon.means(words, as_name(w.name)) or android_id in map(id_words, w.ids)]
    others = [w for w in buttons if w.role == "button" and not lexicon.means("cancels", as_name(w.name))]
    if not found and len(others) == 1 and (verb == Verb.ACCEPT or len(buttons) == 1):
        found = others
    if not found:
        raise Missing(f"there is no dialog to {verb}")
    # Android lists "Allow limited access", which does not grant what was asked for, above "Allow all".
    in_full = [w for w in buttons if verb == Verb.ACCEPT and "permission allow all" in map(id_words, w.ids)]
    return (in_full or found)[0]


def form_contents(screen: Screen, target: Target) -> list[Widget]:
    """List the widgets of the form that is meant. A screen with fields and no form element is one form."""
    forms = [screen.contents(form) for form in find(screen, target)]
    if not forms and target.name is None:
        forms = [list(screen.widgets)]
    forms = [widgets for widgets in forms if any(takes(widget, Verb.SET) for widget in widgets)]
    in_use = [widgets for widgets in forms if any(widget.focused for widget in widgets)]
    if len(forms) > 1 and len(in_use) != 1:
        raise Ambiguous(target, [widgets[0] for widgets in forms])
    if not forms:
        raise Missing(f"there is no {describe_target(target).removeprefix('the ')}")
    return (in_use or forms)[0]


def submit_button(form: list[Widget]) -> Widget | None:
    """Find the button that submits a form. It may be disabled until the form is filled in."""
    buttons = [
        w for w in form if w.role == "button" and not w.concealed and not lexicon.means("cancels", as_name(w.name))
    ]
    buttons = [w for w in buttons if Verb.TAP in w.verbs and not lexicon.mentions("never_submits", as_name(w.name))]
    worded = [button for button in buttons if lexicon.mentions("submits", as_name(button.name))]
    ranked = [w for w in worded if w.submits] + [w for w in buttons if w.submits] + worded
    return ranked[0] if ranked else buttons[0] if len(buttons) == 1 else None
