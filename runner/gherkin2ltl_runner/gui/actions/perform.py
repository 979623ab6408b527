"""Carries out a gesture as its widget's pattern requires, and checks that it had an effect."""

import re
from dataclasses import replace
from decimal import Decimal

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl_runner.gui.actions.combobox import Selection, select
from gherkin2ltl_runner.gui.actions.context import ActionContext, counterpart
from gherkin2ltl_runner.gui.actions.spinbutton import stepper_around
from gherkin2ltl_runner.gui.assertions.texts import is_shown
from gherkin2ltl_runner.gui.driver import Gesture, NoEffect, NotActionable, NothingLifted
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.scrolling.pager import lists_on, seek
from gherkin2ltl_runner.gui.text.dates import is_another_date, is_date
from gherkin2ltl_runner.gui.text.matching import fold

_NUMBER = re.compile(r"-?[\d.,]+")
_SIGN_OR_FRACTION = re.compile(r"^-|[.,]\d\d?$")
PHONE_DIGITS = 7  # a mask may put a country's code before so many
HOLD_SECONDS = 0.8  # before a drag that lifts nothing without it
MAX_STEPS = 200  # taps on a plus or a minus
# A field of these kinds drops letters by design, and a scenario may be there to show it.
_FILTERING = ("number", "numeric", "decimal", "tel")


def operate(context: ActionContext, gesture: Gesture, asked: Verb) -> None:
    """Carry out a gesture. `asked` is the step's own verb: "I fill in" promises a value, and "I type" only keys."""
    widget = gesture.widget
    match gesture.verb:
        case Verb.CHECK | Verb.UNCHECK if widget:
            _check(context, widget, gesture.verb == Verb.CHECK, verify=asked != Verb.FILL_FORM)
        case Verb.EXPAND | Verb.COLLAPSE if widget:
            _expand(context, widget, gesture.verb)
        case Verb.SCROLL if gesture.sought:
            _scroll_to(context, gesture.sought)
        case Verb.DRAG if widget and gesture.to:
            _drag(context, widget, gesture.to)
        case Verb.SELECT:
            select(context, gesture)
        case Verb.SET if widget and widget.role == "cell":
            _edit_cell(context, widget, gesture.value or "")
        case Verb.SET if widget:
            _step(context, widget, gesture.value or "")
        case Verb.TYPE if widget and gesture.value and asked != Verb.FILL_FORM:
            _type(context, widget, gesture.value, fills_in=asked == Verb.SET)
        case _:
            context.commit(gesture)


def _changes(context: ActionContext, before: Screen) -> bool:
    return context.comes(lambda screen: screen.content != before.content)


def _scroll_to(context: ActionContext, target: Target) -> None:
    def shows(screen: Screen) -> bool:
        return bool(find(screen, target) or is_shown(screen, target))

    if not (seek(context, lists_on(context.screen), shows) or context.comes(shows)):
        raise NoEffect(f"scrolling through the list did not bring up {describe_target(target)}")
    context.commit(Gesture(Verb.SCROLL, next(iter(find(context.screen, target)), None)))


def _drag(context: ActionContext, widget: Widget, destination: Widget) -> None:
    """Drag at once, and if the app takes no notice at all, once more after a hold. A drop that failed is not repeated."""
    before = context.screen
    try:
        context.commit(Gesture(Verb.DRAG, widget, to=destination))
    except NothingLifted:
        if not _changes(context, before):
            context.commit(Gesture(Verb.DRAG, widget, to=destination, seconds=HOLD_SECONDS))


def _check(context: ActionContext, box: Widget, wanted: bool, verify: bool) -> None:
    if box.checked == wanted:
        return
    before = context.screen if verify else None
    context.commit(Gesture(Verb.TAP, box))
    if before is None:
        return
    if box.role == "option" and context.screen.content == before.content:  # a node of a tree
        context.commit(Gesture(Verb.KEY, box, "Space"))
    if not _changes(context, before):
        raise NoEffect(f'"{box.name}" was tapped, but it did not become {"checked" if wanted else "unchecked"}')


def _expand(context: ActionContext, widget: Widget, verb: Verb) -> None:
    if widget.expanded is None:
        _toggle(context, widget, verb)
        return
    wanted = verb == Verb.EXPAND

    def is_done(screen: Screen) -> bool:
        now = counterpart(screen, widget)
        return now is None or now.expanded == wanted

    # A tree's node also takes the arrow keys. An open menu may lie over its own button.
    is_node = widget.role in ("option", "row")
    tap = [Gesture(verb, widget)] if widget.verbs or is_node else []
    keys = ["ArrowRight" if wanted else "ArrowLeft"] if is_node else [] if wanted or tap else ["Escape"]
    for gesture in [*tap, *(Gesture(Verb.KEY, widget if is_node else None, key) for key in keys)]:
        if is_done(context.screen):
            return
        context.commit(gesture)
    if not context.comes(is_done):
        raise NoEffect(f'"{widget.name}" was tapped, but it did not {verb}')


def _toggle(context: ActionContext, node: Widget, verb: Verb) -> None:
    """Open or close a node that does not tell its state. A tap that goes the wrong way is undone."""
    before = context.screen
    context.commit(
        Gesture(verb if before.capabilities.reports_widget_state else Verb.TAP, node)
    )  # a browser looks for its arrow
    if not _changes(context, before):
        raise NoEffect(f'"{node.name}" was tapped, and nothing changed')
    after = context.screen

    def has_turned(start: Screen, end: Screen) -> bool:
        return _has_more(end, start) if verb == Verb.EXPAND else _has_more(start, end)

    if (
        before.capabilities.reports_widget_state
        and has_turned(after, before)
        and not has_turned(before, after)
        and (now := counterpart(after, node))
    ):
        context.commit(Gesture(verb, now))
        if not context.comes(lambda screen: has_turned(after, screen)):
            raise NoEffect(f'"{node.name}" was tapped, but it did not {verb}')


def _has_more(screen: Screen, other: Screen) -> bool:
    """Return whether a screen has words that the other lacks. A line that is only reworded or redrawn does not count."""
    known = {each for w in other.widgets if _bare(w.text) and not w.concealed for each in (w.handle, w.text)}
    return any(_bare(w.text) and not w.concealed and known.isdisjoint((w.handle, w.text)) for w in screen.widgets)


def _type(context: ActionContext, field: Widget, text: str, fills_in: bool) -> None:
    before = context.screen
    suggests = fills_in and Verb.SELECT in field.verbs and field.rules.kind != "search"
    selection = Selection(context, field, text) if suggests else None
    promises_number = fills_in and field.role == "field" and _NUMBER.fullmatch(text) is not None
    promises_date = fills_in and is_date(text)
    context.commit(Gesture(Verb.TYPE, field, text, commits=(promises_number or promises_date) and not suggests))
    if selection and (option := selection.suggestion()):
        return selection.take(option)
    is_held = any(_bare(text) == _bare(each) for each in (field.value or "", *field.chosen))
    has_changed = context.screen.content != before.content
    if not (is_held or has_changed) and numbers_in(text) and stepper_around(before, field):
        return _step(context, field, text)
    if (now := counterpart(context.screen, field)) and (
        is_another_date(now.value or "", text) if promises_date else promises_number and _is_another_number(now, text)
    ):
        raise NoEffect(f'"{field.name}" made "{now.value}" of "{text}"')
    if is_held or has_changed or field.role == "slider":
        return None
    is_plain = field.rules.kind not in ("date", "time", "div")
    if (fills_in or not is_plain) and field.rules.kind not in _FILTERING and not _changes(context, before):
        raise NoEffect(f'"{field.name}" did not take what was typed')
    return None


def _is_another_number(field: Widget, text: str) -> bool:
    """Return whether the field holds another number than was typed, beyond formatting and a length that it states."""
    value = field.value or ""
    wanted, shown = numbers_in(text), numbers_in(value)
    typed, kept = _bare(text), _bare(value)
    is_masked = typed == kept or (len(typed) >= PHONE_DIGITS and kept.endswith(typed))
    lost_a_mark = _SIGN_OR_FRACTION.search(text) and not re.search(r"[-−(.,]", value)
    if (is_masked and not lost_a_mark) or field.rules.max_length or field.rules.kind == "password":
        return False
    return len(wanted) == len(shown) == 1 and wanted != shown


def _bare(text: str) -> str:
    """Drop what an input mask adds."""
    return re.sub(r"[\W_]", "", fold(text))


def _step(context: ActionContext, figure: Widget, text: str) -> None:
    if not (numbers := numbers_in(text)):
        raise NotActionable(f'it takes a number, and "{text}" is not one')
    last: Decimal | None = None
    for _ in range(MAX_STEPS):
        now = (
            counterpart(context.screen, figure)
            or context.screen.widgets[min(figure.index, len(context.screen.widgets) - 1)]
        )
        stepper = stepper_around(context.screen, now)
        if stepper and stepper.value == numbers[0]:
            return
        if stepper is None or (last is not None and abs(stepper.value - numbers[0]) >= abs(last - numbers[0])):
            break
        last, button = stepper.value, stepper.more if stepper.value < numbers[0] else stepper.less
        if not button.enabled:
            break
        before = context.screen
        context.commit(Gesture(Verb.TAP, button))
        _changes(context, before)
    raise NoEffect(f"it stops at {last}, not at {text}")


def _edit_cell(context: ActionContext, cell: Widget, text: str) -> None:
    """Set a grid's cell. A double tap makes it a field, and Enter ends the editing."""
    before = context.screen
    known = {widget.handle for widget in before.widgets}

    def editor(screen: Screen) -> Widget | None:
        new = [w for w in screen.widgets if w.handle not in known and w.verbs & {Verb.TYPE, Verb.SELECT}]
        return next((each for each in new if each.focused), new[0] if new else None)

    context.do(Gesture(Verb.DOUBLE_TAP, cell))
    if not editor(context.screen):
        context.do(Gesture(Verb.KEY, value="Enter"))
    if not (field := editor(context.screen) if context.comes(editor) else None):
        raise NoEffect(f'the cell under "{cell.column}" does not open for editing')
    if Verb.TYPE in field.verbs and Verb.SELECT not in field.verbs:
        context.commit(Gesture(Verb.TYPE, field, text))
    else:
        option = next((each for each in field.options if fold(each) == fold(text)), text)
        select(context, Gesture(Verb.SELECT, replace(field, value=None, chosen=()), option))
    if field := editor(context.screen):
        context.commit(Gesture(Verb.KEY, field, "Enter"))
    held = {_bare(w.text) for w in before.widgets if w.parent == cell.parent and w.column == cell.column}
    if _bare(text) not in held and not _changes(context, before):
        raise NoEffect(f'the cell under "{cell.column}" did not keep what was typed')
