"""Evaluates the assertions about what a browser keeps beside the page."""

from fnmatch import fnmatchcase

from gherkin2ltl.language.ir.steps import Observation
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, View
from gherkin2ltl_runner.gui.assertions.values import compares
from gherkin2ltl_runner.gui.model.browser_state import Download
from gherkin2ltl_runner.gui.text.matching import find_words

MAX_QUOTED = 200  # characters of a file or the clipboard in a message


def download(observation: Observation, view: View) -> Evaluation:
    return Evaluation(_last_download(view, observation.value or "") is not None, lambda: _list_downloads(view))


def file(observation: Observation, view: View) -> Evaluation:
    found = _last_download(view, next(iter(observation.items), ""))
    if found is None:
        return Evaluation(False, lambda: _list_downloads(view))
    if found.text is None:
        return Evaluation(False, lambda: f"{quote(found.name)} is not UTF-8 text, so its contents cannot be read.")
    return _contents("file", found.text, observation)


def _last_download(view: View, name: str) -> Download | None:
    pattern = name.replace("[", "[[]") or "*"
    return next(
        (each for each in reversed(view.screen.browser_state.downloads) if fnmatchcase(each.name, pattern)), None
    )


def _list_downloads(view: View) -> str:
    names = ", ".join(quote(each.name) for each in view.screen.browser_state.downloads)
    return f"The downloads were: {names}." if names else "Nothing had been downloaded."


def clipboard(observation: Observation, view: View) -> Evaluation:
    return _contents("clipboard", view.screen.browser_state.clipboard, observation)


def _contents(holder: str, text: str, observation: Observation) -> Evaluation:
    shown = text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED].rpartition(" ")[0] + " …"
    return Evaluation(_matches(text, observation), lambda: f"The {holder} held {quote(shown)}.")


def _matches(text: str, observation: Observation) -> bool:
    operator, wanted = observation.operator, observation.value or ""
    matches = text.strip() == wanted if operator.endswith("=") else bool(find_words(wanted, text))
    return matches != operator.startswith("!")


def cookie(observation: Observation, view: View) -> Evaluation:
    return _stored("cookie", dict(view.screen.browser_state.cookies), observation)


def storage(observation: Observation, view: View) -> Evaluation:
    return _stored("local storage item", dict(view.screen.browser_state.storage), observation)


def _stored(kind: str, items: dict[str, str], observation: Observation) -> Evaluation:
    """Test a stored value. The reason never quotes it, since it may be a secret."""
    key = next(iter(observation.items), "")
    if key not in items:
        return Evaluation(False, lambda: f"The {kind} {quote(key)} was not set.")
    holds = (not observation.value and observation.operator == "~") or _matches(items[key], observation)
    return Evaluation(holds, lambda: f"The {kind} {quote(key)} was set, and not as the step says.")


def tabs(observation: Observation, view: View) -> Evaluation:
    return _of_tabs(view, compares(view.screen.browser_state.tabs, observation))


def new_tab(_observation: Observation, view: View) -> Evaluation:
    return _of_tabs(view, view.before is not None and view.screen.browser_state.tabs > view.before.browser_state.tabs)


def _of_tabs(view: View, holds: bool) -> Evaluation:
    return Evaluation(holds, lambda: f"The number of open tabs was {view.screen.browser_state.tabs}.")


def errors(_observation: Observation, view: View) -> Evaluation:
    if thrown := view.screen.browser_state.errors:
        return Evaluation(True, lambda: f"The page had errors: {'; '.join(thrown[:5])}")
    return Evaluation(False, lambda: "The page had no errors.")
