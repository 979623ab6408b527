"""What a browser keeps beside the page, and whether an observation of that holds."""

import datetime
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import AssertionKind, Observation
from gherkin2ltl.language.lexicon.numbers import COMPARISONS
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.text.matching import find_words

MAX_QUOTED = 200  # characters of a file or the clipboard in a message


class Download(NamedTuple):
    name: str
    text: str | None  # None: it is not a text file


class BrowserState(NamedTuple):
    downloads: tuple[Download, ...] = ()  # since the launch
    errors: tuple[str, ...] = ()  # uncaught, since the launch
    tabs: int = 1
    cookies: tuple[tuple[str, str], ...] = ()
    storage: tuple[tuple[str, str], ...] = ()
    clipboard: str = ""
    today: datetime.date | None = None  # if the page's is not this machine's

    def holds(self, observation: Observation, before: "BrowserState | None") -> bool:
        operator, wanted = observation.operator, observation.value or ""
        match observation.aspect:
            case AssertionKind.ERRORS:
                return bool(self.errors)
            case AssertionKind.TABS:
                return bool(COMPARISONS[operator](self.tabs, Decimal(wanted)))
            case AssertionKind.NEW_TAB:
                return before is not None and self.tabs > before.tabs
            case AssertionKind.DOWNLOAD:
                return self._download(wanted) is not None
            case AssertionKind.COOKIE | AssertionKind.STORAGE if not wanted and operator == "~":
                return self._text(observation) is not None
        text = self._text(observation)
        matches = text is not None and (
            text.strip() == wanted if operator.endswith("=") else bool(find_words(wanted, text))
        )
        return text is not None and matches != operator.startswith("!")

    def _download(self, name: str) -> Download | None:
        """The last one, or the last of that name."""
        pattern = name.replace("[", "[[]") or "*"
        return next((each for each in reversed(self.downloads) if fnmatchcase(each.name, pattern)), None)

    def _text(self, observation: Observation) -> str | None:
        key = next(iter(observation.items), "")
        if observation.aspect == AssertionKind.FILE:
            return download.text if (download := self._download(key)) else None
        if observation.aspect == AssertionKind.CLIPBOARD:
            return self.clipboard
        return dict(self.cookies if observation.aspect == AssertionKind.COOKIE else self.storage).get(key)

    def finding(self, observation: Observation) -> str:
        """What was so instead. The values of cookies and storage are secrets, so it tells none."""
        key, text = next(iter(observation.items), ""), self._text(observation)
        match observation.aspect:
            case AssertionKind.ERRORS:
                return (
                    f"The page had errors: {'; '.join(self.errors[:5])}" if self.errors else "The page had no errors."
                )
            case AssertionKind.TABS | AssertionKind.NEW_TAB:
                return f"The number of open tabs was {self.tabs}."
            case AssertionKind.COOKIE | AssertionKind.STORAGE:
                what = "cookie" if observation.aspect == AssertionKind.COOKIE else "local storage item"
                state = "was not set" if text is None else "was set, and not as the step says"
                return f"The {what} {quote(key)} {state}."
            case AssertionKind.FILE if text is None and (download := self._download(key)):
                return f"{quote(download.name)} is not UTF-8 text, so its contents cannot be read."
            case AssertionKind.FILE | AssertionKind.CLIPBOARD if text is not None:
                shown = text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED].rpartition(" ")[0] + " …"
                return f"The {observation.aspect} held {quote(shown)}."
        names = ", ".join(quote(each.name) for each in self.downloads)
        return f"The downloads were: {names}." if names else "Nothing had been downloaded."
