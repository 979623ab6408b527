"""Evaluates the assertions that reach past the screen: on a step's response, an action's own requests, and mail."""

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ANY_METHOD, ApiRequest, Source
from gherkin2ltl.language.ir.steps import Observation
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, View, unsure
from gherkin2ltl_runner.gui.backend.emails import fits, list_emails
from gherkin2ltl_runner.gui.backend.responses import describe_response, text_of, value_at
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, Request
from gherkin2ltl_runner.gui.text.matching import find_words
from gherkin2ltl_runner.gui.text.wording import MAX_LISTED

_NO_RESPONSE = "No step before this one has sent a request."


def response_status(observation: Observation, view: View) -> Evaluation:
    if (answer := view.screen.browser_state.response) is None:
        return unsure(_NO_RESPONSE)
    return Evaluation(
        _is_as_asked(str(answer.status) == observation.value, observation), lambda: describe_response(answer)
    )


def response(observation: Observation, view: View) -> Evaluation:
    if (answer := view.screen.browser_state.response) is None:
        return unsure(_NO_RESPONSE)
    wanted, path = observation.value or "", next(iter(observation.items), None)
    text = text_of(answer) if path is None else value_at(answer, path)
    if text is None:
        return Evaluation(False, lambda: f"It had nothing at {quote(path or '')}. {describe_response(answer)}")
    if observation.operator.endswith("="):
        matches = " ".join(text.split()) == wanted
    else:
        matches = any(find_words(wanted, each) for each in (text, *([] if path or answer.is_a_page else [answer.body])))
    return Evaluation(_is_as_asked(matches, observation), lambda: describe_response(answer))


def _is_as_asked(matches: bool, observation: Observation) -> bool:
    return matches != observation.operator.startswith("!")


def request(observation: Observation, view: View) -> Evaluation:
    """Test whether the action sent such a request, or whether the last such request was accepted."""
    requests, wanted = view.screen.browser_state.requests, ApiRequest.read(observation.value or "")
    fitting = [each for each in requests if _has_the_shape(each, wanted)]
    if observation.kind == AssertionKind.ACCEPTED:
        # A page that a write redirects to, or a list that is read after it, does not make up for its refusal.
        last = {each.call: each for each in fitting}
        holds = bool(last) and all(each.is_accepted for each in last.values())
    else:
        holds = bool(fitting)
    shown = ", ".join(map(_with_its_answer, (fitting or requests)[:MAX_LISTED]))
    return Evaluation(holds, lambda: f"The action sent: {shown}." if shown else "The action sent no request.")


def _has_the_shape(request: Request, wanted: ApiRequest) -> bool:
    segments, patterns = (path.rstrip("/").split("/") for path in (request.path, wanted.address))
    return (
        wanted.method in (ANY_METHOD, request.method)
        and len(segments) == len(patterns)
        and all(pattern in ("*", segment) for segment, pattern in zip(segments, patterns, strict=True))
    )


def _with_its_answer(request: Request) -> str:
    return f"{request} ({ {None: 'no answer yet', NO_ANSWER: 'failed'}.get(request.status, request.status) })"


def email(observation: Observation, view: View) -> Evaluation:
    state, which = view.screen.browser_state, Source.read(observation.items)

    def explain() -> str:
        new = f"These emails arrived: {list_emails(state.emails)}." if state.emails else "No email arrived."
        return f"{new} These came before the action: {list_emails(state.old_emails)}." if state.old_emails else new

    return Evaluation(any(fits(each, which) for each in state.emails), explain)
