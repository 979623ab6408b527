"""Finds what a platform does not tell of a run. An outcome that depends on it is unknown."""

from collections.abc import Sequence

from gherkin2ltl.language.ir.steps import Observation
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.stability import with_widgets
from gherkin2ltl_runner.gui.session.trace import Position

# On Android these take several calls: to open a list, switch keyboards, leave the app or wait for a network.
_PREPARED = (Verb.KEY, Verb.TYPE, Verb.SET, Verb.CLEAR, Verb.SELECT, Verb.RESTART, Verb.PAUSE_RESUME, Verb.GO_ONLINE)


def may_be_under_a_dialog(trace: Sequence[Position], at: int, observation: Observation, screen: Screen) -> bool:
    """Return whether it showed until the dialog opened, and nothing says whether it has gone since."""
    if not screen.veiled:
        return False
    beneath = next((trace[n].screen for n in range(at, -1, -1) if not trace[n].screen.veiled), None)
    if beneath is None:
        return False
    earlier_messages = [widget for widget in beneath.widgets if widget.message]
    is_message = bool(earlier_messages) and trace[at].observes(observation, with_widgets(Screen(), earlier_messages))
    return trace[at].observes(observation, beneath) and not is_message


def delay_in_sending(position: Position) -> float:
    """Return at most how long after `sent` the action reached the app."""
    cause = position.cause
    is_prepared = cause.action is not None and cause.action.verb in _PREPARED and cause.screen.capabilities.sends_slowly
    return cause.done - cause.sent if is_prepared else 0.0
