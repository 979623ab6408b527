"""Names the likeliest cause of a failure, from what the written actions before it caused."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.refusals import is_ignored
from gherkin2ltl_runner.execution.ways.witness_store import Witness
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, Effects, Request
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position

# What a user does in order to make something happen. Typing and the like say for themselves if they had no effect.
_COMMANDS = (Verb.TAP, Verb.DOUBLE_TAP, Verb.LONG_PRESS, Verb.RIGHT_CLICK, Verb.SUBMIT, Verb.KEY, Verb.DRAG, Verb.SWIPE)


def did_nothing(trace: Sequence[Position], at: int) -> bool:
    """Return whether a command left every reading as it was and, if the driver can know, caused nothing out of sight."""
    acted = trace[at]
    if not (acted.action and acted.previous) or acted.action.verb not in _COMMANDS:
        return False
    since = [acted, *takewhile(_only_watches, trace[at + 1 :])]
    if any((each.effects or Effects()) != Effects() for each in since) or (
        acted.widget and acted.widget.role == "field"
    ):
        return False
    before = _as_seen(acted.previous)
    return all(_as_seen(reading.screen) == before for position in since for reading in position.readings)


def _only_watches(position: Position) -> bool:
    return position.anchor is not None or (position.action is not None and position.action.verb == Verb.WAIT)


def _as_seen(screen: Screen) -> object:
    sizes = [(w.box.right - w.box.left, w.box.bottom - w.box.top, w.expanded, w.concealed) for w in screen.widgets]
    return screen.content, sizes, screen.browser_state, screen.awake


def likeliest_cause(trace: Sequence[Position], witness: Witness | None, ignored: Sequence[str]) -> str:
    """Say in one sentence what went wrong behind the latest written action at which something did. It may be empty."""
    written = [at for at, position in enumerate(trace) if position.is_written]
    stored = witness.effects.writes if witness and witness.effects else {}
    commands = [at for at in written if (action := trace[at].action) and action.verb in _COMMANDS]
    for number, at in reversed(list(enumerate(written, 1))):
        if at in commands[-1:] and did_nothing(trace, at):
            how = "it sent no request, and " if trace[at].effects else ""
            return f"{_name_of(trace[at])} did nothing: {how}the screen stayed as it was."
        if trouble := next(_troubles(trace, at, stored.get(number, []), ignored), None):
            return f"{_name_of(trace[at])} {trouble}."
    return ""


def _troubles(trace: Sequence[Position], at: int, once_sent: Sequence[str], ignored: Sequence[str]) -> Iterator[str]:
    if (effects := trace[at].effects) is None:
        return
    later = [request for position in trace[at:] if position.effects for request in position.effects.requests]
    for request in effects.requests:
        is_made_good = any(each.call == request.call and each.is_accepted for each in later)
        if went_wrong(request) and not (request.is_planned or is_made_good or is_ignored(str(request), ignored)):
            yield _fate_of(request)
    usual = trace[0].effects.errors if trace[0].effects else ()
    for error in effects.errors:
        if error not in usual and not is_ignored(error, ignored) and not any(r.is_planned for r in effects.requests):
            yield f"ran into an error in the page ({error.splitlines()[0]})"
    if once_sent and not any(request.is_write or request.call in once_sent for request in later):
        yield f"sent nothing to be saved, though it used to ({', '.join(once_sent)})"


def went_wrong(request: Request) -> bool:
    """Return whether it is a write that was refused, or any request that broke down. A read's 404 is often normal."""
    status = request.status
    return status is not None and not request.is_accepted and (request.is_write or not NO_ANSWER < status < 500)


def _fate_of(request: Request) -> str:
    if not request.status:
        return f"got no answer from the server ({request})"
    how = "ran into an error on the server" if request.status >= 500 else "was refused by the server"
    return f"{how} ({request} answered {request.status})"


def _name_of(position: Position) -> str:
    action = position.action
    assert action
    if action.verb == Verb.TAP and action.target and action.target.name:
        return quote(action.target.name)
    return f"Line {position.line} ({describe(action)})"
