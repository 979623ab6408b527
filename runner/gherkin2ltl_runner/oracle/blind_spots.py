"""What a platform does not tell of a screen. An outcome that depends on it is unknown."""

from collections.abc import Sequence

from gherkin2ltl.language.meaning import Aspect, Observation, Target
from gherkin2ltl_runner.gui.screen import Screen
from gherkin2ltl_runner.gui.settling import with_widgets
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.gui.values import shown_values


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
    if observation.aspect not in (Aspect.VALUE, Aspect.NUMBER) or not any(widget.untold for widget in screen.widgets):
        return False
    found = shown_values(screen, observation.target or Target())
    return any(widget.untold for widget, _ in found)
