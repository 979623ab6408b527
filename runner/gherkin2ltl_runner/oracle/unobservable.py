"""What a platform does not tell of a screen. An outcome that depends on it is unknown."""

from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.steps import STATES, AssertionKind, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.assertions.evaluate import with_state
from gherkin2ltl_runner.gui.locators.labelled_values import shown_values
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.stability import with_widgets
from gherkin2ltl_runner.gui.session.trace import Position

# On Android these take several calls: to open a list, switch keyboards, leave the app or wait for a network.
_PREPARED = (Verb.KEY, Verb.TYPE, Verb.SET, Verb.CLEAR, Verb.SELECT, Verb.RESTART, Verb.PAUSE_RESUME, Verb.GO_ONLINE)


def may_be_under_a_dialog(trace: Sequence[Position], at: int, observation: Observation, screen: Screen) -> bool:
    """It showed until the dialog opened, and nothing says whether it has gone since."""
    if not screen.veiled:
        return False
    beneath = next((trace[n].screen for n in range(at, -1, -1) if not trace[n].screen.veiled), None)
    if beneath is None:
        return False
    earlier_messages = [widget for widget in beneath.widgets if widget.message]
    is_message = bool(earlier_messages) and trace[at].observes(observation, with_widgets(Screen(), earlier_messages))
    return trace[at].observes(observation, beneath) and not is_message


def asks_for_an_untold_value(observation: Observation, screen: Screen) -> bool:
    """A slider may give only its step, or a percentage of its track."""
    if observation.aspect not in (AssertionKind.VALUE, AssertionKind.NUMBER) or not any(
        widget.untold for widget in screen.widgets
    ):
        return False
    found = shown_values(screen, observation.target or Target())
    return any(widget.untold and not widget.message for widget, _ in found)


def asks_for_an_untold_state(observation: Observation, screen: Screen) -> bool:
    """Android never says "required", and a chip that is off or a section that says nothing is just a button."""
    if observation.aspect != AssertionKind.STATE or not screen.capabilities.omits_states:
        return False
    target, state = observation.target or Target(), observation.value or ""
    pair, controls = {state, STATES[state]}, find(screen, target, among=lambda widget: bool(widget.verbs))
    if "focused" in pair:
        return any(widget.role not in ("field", "select") for widget in controls)
    is_silent = bool(pair & {"checked", "expanded"}) and not with_state(screen, target, state)
    return bool(controls) and ("required" in pair or is_silent)


def may_mean_on_or_off(trace: Sequence[Position], observation: Observation, screen: Screen) -> bool:
    """A switch that is off is "enabled" in one sense only. If it has been seen greyed out, that sense is meant."""
    target = observation.target or Target()
    if observation.aspect != AssertionKind.STATE or observation.value not in ("enabled", "disabled"):
        return False
    if target.role == "checkbox" or target.selector:
        return False
    if not any(
        each.role == "checkbox" and each.enabled and not each.checked for each in with_state(screen, target, "enabled")
    ):
        return False
    return all(each.enabled for position in trace for each in with_state(position.screen, target, "enabled"))


def without_old_toasts(screen: Screen) -> Screen:
    """Android goes on listing a toast that may have gone. That is a message which is `untold`."""
    if not any(widget.untold and widget.message for widget in screen.widgets):
        return screen
    rest = (Widget(w.index, "group") if w.untold and w.message else w for w in screen.widgets)
    return replace(screen, widgets=tuple(rest))


def rests_on_an_old_toast(position: Position, observation: Observation, screen: Screen) -> bool:
    rest = without_old_toasts(screen)
    return rest is not screen and position.observes(observation, rest) != position.observes(observation, screen)


def delay_in_sending(position: Position) -> float:
    """At most how long after `sent` the action reached the app."""
    cause = position.cause
    is_prepared = cause.action is not None and cause.action.verb in _PREPARED and cause.screen.capabilities.sends_slowly
    return cause.done - cause.sent if is_prepared else 0.0
