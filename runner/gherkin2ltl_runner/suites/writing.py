"""Writes runs as a feature file, with names that say where they go, and outcomes that are distinctive and stable."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from gherkin2ltl.language.compiler import Compiler, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Step, parse_document
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.verdict.result import Status
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.model.screen import Screen, digest
from gherkin2ltl_runner.gui.text.matching import find_words
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.suites.coverage import Run, Stop

MAX_REWRITES = 3  # of a test whose outcome turns out not to be stable; then it is cut short there
PREAMBLE = """\
  These scenarios were recorded from the app. They say what it does now, which may not be what it should do.
  Review them: keep what is right, rename what is unclear, and report what is wrong."""
_UNSTEADY = re.compile(
    r"\d|\$\{|[<>|]|\b(today|yesterday|tomorrow|ago|just now|morning|afternoon|evening|(mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.IGNORECASE,
)


def _seal(text: str) -> str:
    return f"\n# Recording {digest(text)}: once edited, this file is never overwritten.\n"


def is_as_recorded(text: str) -> bool:
    body = text.rpartition("\n# Recording ")[0]
    return text == body + _seal(body)


def lines_of(step: Step) -> list[str]:
    """Write the step as Gherkin, with its table or doc string."""
    escapes = str.maketrans({"\\": "\\\\", "|": "\\|", "\n": "\\n"})
    lines = [f"  | {' | '.join(cell.translate(escapes) for cell in row)} |" for row in step.table]
    if step.doc_string is not None:
        lines += [f"  {line}" for line in ('"""', *step.doc_string.replace('"""', '\\"' * 3).split("\n"), '"""')]
    return [f"{step.keyword} {step.text}", *lines]


class FeatureWriter:
    def __init__(self, runs: Iterable[Run], set_up: Sequence[str], secrets: Secrets) -> None:
        self._set_up, self._secrets = set_up, secrets
        self._banned: set[str] = set()
        # A text is stable if every visit to a look showed it, and the fewer looks show it, the more it says.
        self._always: dict[str, dict[str, None]] = {}
        for stop in (stop for run in runs for stop in run.stops):
            texts = dict.fromkeys(self._texts(stop.position.screen))
            self._always[stop.state] = {text: None for text in self._always.get(stop.state, texts) if text in texts}
        self._spread = Counter(text for texts in self._always.values() for text in texts)

    def _texts(self, screen: Screen) -> Iterator[str]:
        shown = (widget for widget in screen.widgets if not widget.message and not widget.value)
        for line in (" ".join(line.split()) for widget in shown for line in widget.readable.split("\n")):
            if (
                2 < len(line) <= 50
                and line.isprintable()
                and not _UNSTEADY.search(line)
                and self._secrets.mask(line) == line
            ):
                yield line

    def _telling_text(self, stop: Stop, before: Stop | None) -> str | None:
        screen = stop.position.screen
        earlier = before.position.screen.passages if before else []
        texts = [
            text
            for text in self._texts(screen)
            if text not in self._banned and not any(find_words(text, old) for old in earlier)
        ]
        always = self._always.get(stop.state, {})
        return min(
            texts, key=lambda text: (text not in always, text != screen.heading, self._spread[text]), default=None
        )

    def _outcome(self, stop: Stop, before: Stop) -> str | None:
        action, screen = stop.action, stop.position.screen
        if (
            action.verb in (Verb.CHECK, Verb.UNCHECK)
            and action.target
            and action.target.name
            and not action.target.inside
        ):
            step = f"{quote(action.target.name)} is {'' if action.verb == Verb.CHECK else 'not '}checked"
            alike = [w for w in screen.widgets if w.name == action.target.name and w.checked is not None]
            if [w.checked for w in alike] == [action.verb == Verb.CHECK] and step not in self._banned:
                return step
        text = self._telling_text(stop, before) if action.verb != Verb.TYPE else None
        return text and f"I see {quote(text)}"

    def steps(self, run: Run) -> list[str]:
        lines, has_judged = [], True
        for before, stop in zip(run.stops, run.stops[1:], strict=False):
            lines.append(f"{'When' if has_judged else 'And'} {describe(stop.action)}")
            outcome = self._outcome(stop, before)
            has_judged = outcome is not None
            if has_judged:
                lines.append(f"Then {outcome}")
        if (not has_judged or not lines) and (text := self._telling_text(run.stops[-1], None)):
            lines.append(f"Then I see {quote(text)}")
        return lines

    def name(self, run: Run) -> str:
        titles = [stop.position.screen.heading or self._telling_text(stop, None) or "" for stop in run.stops]
        places = [
            title for title in dict.fromkeys(titles) if title and title != titles[0] and not _UNSTEADY.search(title)
        ]
        touched = list(
            dict.fromkeys(
                stop.action.target.name for stop in run.stops[1:] if stop.action.target and stop.action.target.name
            )
        )
        verb, names = ("Visit", places) if places else ("Use", touched) if touched else ("Start on", titles[:1])
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        return " ".join(f"{verb} {', '.join(self._secrets.mask(name)[:30] for name in names[:3])}{more}".split())

    def feature(self, title: str, runs: Sequence[Run]) -> str:
        blocks, used = [f"Feature: {title}\n{PREAMBLE}"], Counter[str]()
        if self._set_up:
            blocks.append("\n    ".join(["  Background:", *self._set_up]))
        for run in runs:
            used[name := self.name(run)] += 1
            number = f" ({used[name]})" if used[name] > 1 else ""
            blocks.append("\n    ".join([f"  Scenario: {name}{number}", *self.steps(run)]))
        text = self._secrets.mask("\n\n".join(blocks)) + "\n"
        return text + _seal(text)

    def verified(self, runs: Sequence[Run], worker: Worker, glossary: Glossary) -> list[Run]:
        """Keep as much of each run as passes, in the words in which it will be written.

        An outcome that one test shows to be unsteady is replaced in all, so those that have passed may need another run.
        """
        kept, passed = list(runs), set[tuple[str, ...]]()
        while (
            index := next((n for n, run in enumerate(kept) if tuple(self.steps(run)) not in passed), None)
        ) is not None:
            if run := self._passing_part(kept[index], worker, glossary):
                kept[index] = run
                passed.add(tuple(self.steps(run)))
            else:
                del kept[index]
        return kept

    def _passing_part(self, run: Run, worker: Worker, glossary: Glossary) -> Run | None:
        """Judge the run like any other scenario. Replace an outcome that fails, and cut before an action that does."""
        for attempt in count():
            if not self.steps(run):
                return None
            scenario = self._compiled(run, glossary)
            result = ScenarioRun(scenario, worker, keeps_witness=False).advance()
            if result and result.status == Status.PASSED:
                return run
            if result is None or result.step is None or result.step.background:
                return None
            if result.step.role == "then":
                self._banned |= {result.step.text, result.step.text.removeprefix("I see ")[1:-1]}
            if result.step.role != "then" or attempt >= MAX_REWRITES:
                steps, line = scenario.written.steps, result.step.line
                done = sum(step.role == "when" and not step.background and step.line < line for step in steps)
                if (length := min(done + 1, len(run.stops) - 1)) < 1:
                    break
                run = Run(run.stops[:length])
        return None

    def _compiled(self, run: Run, glossary: Glossary) -> Scenario:
        document = parse_document(self.feature("Draft", [run]), "draft.feature")
        return Compiler().compile_document(document, glossary).scenarios[0]
