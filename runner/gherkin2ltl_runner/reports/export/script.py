"""Writes a test line by line, and runs each line against the app as it goes.

So a locator is known to find the widget that the runner took, and a test that is written has passed once.
"""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.to_ltl import EVENTUALLY_SECONDS
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl_runner.gui.actions.resolve import gesture_for
from gherkin2ltl_runner.gui.assertions.values import with_state
from gherkin2ltl_runner.gui.locators.labelled_values import shown_values
from gherkin2ltl_runner.gui.locators.resolve import containers, describe_widget, find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.reports.export.dialect import Dialect
from gherkin2ltl_runner.reports.export.helpers.expecting import SHORT_TIMER
from gherkin2ltl_runner.reports.export.helpers.rules import affirms
from gherkin2ltl_runner.reports.export.literals import quoted
from gherkin2ltl_runner.secrets.redaction import Secrets, resolved
from gherkin2ltl_runner.settings import Settings

HELPERS = "gherkin2ltl_helpers"  # the package beside the test
_ON_A_WIDGET = (
    Verb.TAP,
    Verb.DOUBLE_TAP,
    Verb.LONG_PRESS,
    Verb.TYPE,
    Verb.SELECT,
    Verb.CHECK,
    Verb.UNCHECK,
    Verb.HOVER,
)
_ON_THE_APP = (Verb.BACK, Verb.OPEN, Verb.RESTART, Verb.RELOAD, Verb.SCROLL, Verb.WAIT)
_STATES = {
    "checked": "app.is_checked",
    "unchecked": "not app.is_checked",
    "enabled": "app.is_enabled",
    "disabled": "not app.is_enabled",
}


class Script:
    def __init__(self, dialect: Dialect, secrets: Secrets, out: Path) -> None:
        self._dialect, self._literals, self._secrets, self._out = dialect, dialect.literals, secrets, out
        self._names: dict[str, Any] = vars(dialect.helper) | {
            "os": os,
            "Path": Path,
            "__file__": str(out.resolve()),
            "affirms": affirms,
            "env": lambda name: self._literals.variables[name],
        }
        self._lines: list[str] = []

    def write(self, title: str, trace: Sequence[Position], settings: Settings) -> str:
        """Return the text of the test. Raise UsageError if it would be looser than the scenario, or did not pass."""
        if any(position.blocked for position in trace):
            self._refuse("its way relies on read-only to block a write. Set a reset command, and run it again")
        options = self._dialect.options(settings, Path(self._names["__file__"]).parent) | {
            "timeout": repr(settings.timeout)
        }
        if settings.reset:
            options["reset"] = self._literals.setting(settings.reset, "RESET_COMMAND")
        arguments = "".join(f"        {name}={code},\n" for name, code in options.items())
        with contextlib.ExitStack() as stack, self._rehearsing():
            # The rehearsal is on the app that the runner used, whatever APP_URL may say.
            here = re.sub(r"os\.environ\.get\(\"\w+\"\) or ", "", arguments)
            self._names["app"] = stack.enter_context(self._evaluate(f"launch(Options({here}))"))
            for line in self._dialect.preamble:
                self._add(line)
            for positions, following in _by_action(trace):
                self._step(positions, following)
        return self._module(self._secrets.mask(title), arguments)

    @contextlib.contextmanager
    def _rehearsing(self) -> Iterator[None]:
        try:
            yield
        except (AssertionError, self._dialect.error) as error:
            where = f"at {self._lines[-1]}" if self._lines else "at its start"
            self._refuse(
                f"the test, which is stricter where it cannot be sure, failed {where}: {str(error).partition(chr(10))[0]}"
            )

    def _refuse(self, reason: str) -> NoReturn:
        raise UsageError(self._secrets.mask(f"this scenario cannot be exported: {reason}")) from None

    def _evaluate(self, code: str) -> Any:
        return eval(code, self._names)  # all text in it has been through `Literals`

    def _add(self, line: str) -> None:
        self._lines.append(line)
        exec(line, self._names)

    def _step(self, positions: list[Position], following: Position | None) -> None:
        """Write an action, and the outcomes that were met up to the next one."""
        first = positions[0]
        if first.action and first.previous and first.action.verb != Verb.LAUNCH:
            self._add(self._action(first.action, first.previous, first))
        judged = [(expect, position) for position in positions for expect in position.judged]
        for expect, position in judged:
            self._add(self._outcome(expect, position, positions[-1]))
        for write in dict.fromkeys(map(str, first.effects.accepted_writes if first.effects else ())):
            self._add(f"app.expect_write({self._literals.of(write)})")
        # Waiting out the timers would take away a notice that the next action may need, such as one with "Undo".
        needs_notice = following and following.previous and any(w.message or w.live for w in following.previous.widgets)
        if judged and not needs_notice:
            self._add("app.settle()")

    def _action(self, action: Action, screen: Screen, position: Position) -> str:
        wanted = resolved(action, position.remembered)
        gesture = gesture_for(screen, wanted)
        widget, value = gesture.widget, gesture.value
        if action.verb == Verb.KEY and widget is None:
            return self._dialect.key(value or "")
        if action.verb in _ON_THE_APP and action.target is None and hasattr(self._names["app"], action.verb):
            return f"app.{action.verb}({self._literals.of(value) if value else ''})"
        if not widget or gesture.verb not in _ON_A_WIDGET or action.described or gesture.words or gesture.seconds:
            self._refuse(f"there is no counterpart for the step: {describe(action)}")
        is_named = wanted.target and widget in find(screen, wanted.target, gesture.verb)
        target = wanted.target if is_named else describe_widget(screen, widget, gesture.verb)
        self._names["app"].settle(SHORT_TIMER)
        arguments = [self._locator(screen, widget, target or wanted.target or Target())]
        if value is not None and gesture.verb not in (Verb.CHECK, Verb.UNCHECK):
            is_password = widget.rules.kind == "password"
            if is_password:
                self._secrets.add_password(value)
            arguments.append(self._literals.of(value, "PASSWORD" if is_password else "SECRET"))
        return f"app.{gesture.verb}({', '.join(arguments)})"

    def _locator(self, screen: Screen, widget: Widget, target: Target) -> str:
        def locate() -> str | None:
            return self._dialect.locate(screen, widget, target, self._evaluate)

        with contextlib.suppress(AssertionError):
            self._names["app"].until(locate, "")
        return locate() or self._refuse(f"no role, label or text singles out {describe_target(target)}")

    def _outcome(self, expect: Expect, position: Position, last: Position) -> str:
        observation = resolved(expect.observation, position.remembered)
        target, screen = observation.target or Target(), position.screen
        bound = "" if expect.within is None else f", within={expect.within}"
        if expect.within is None and (expect.eventually or expect.awaited):
            bound = f", within={EVENTUALLY_SECONDS}"
        is_words = observation.kind == AssertionKind.SHOWN and target == Target(target.name)
        if expect.lasting is None and expect.absent and is_words:
            if screen.partial and screen.capabilities.has_addresses:
                self._refuse(f"a list draws its rows only on scrolling, so {describe_target(target)} may be in it")
            may_appear = "" if expect.must_not_appear else ", may_appear=True"
            return f"app.expect_no({self._literals.of(target.name)}{bound}{may_appear})"
        is_simple = observation.is_plain and expect.lasting is None and not expect.absent
        if not (check := is_simple and self._check(observation, screen)):
            kind = f"{'not ' if expect.absent else ''}{observation.kind}{' for a time' if expect.lasting else ''}"
            self._refuse(f"there is no counterpart for this kind of outcome: {kind}")
        widgets = position.evaluate(expect.observation).widgets
        is_notice = bool(widgets) and all(each.message or each.live for each in widgets)
        may_fade = is_notice or not last.observes(expect.observation, last.last_read if last.readings else None)
        return f"app.expect(lambda: {check}{bound}{', may_fade=True' if may_fade else ''})"

    def _check(self, observation: Observation, screen: Screen) -> str | None:
        write, target, value = self._literals.of, observation.target or Target(), observation.value or ""
        match observation.kind:
            case AssertionKind.SHOWN if target == Target(target.name):
                return f"app.sees({write(target.name)})"
            case AssertionKind.SHOWN if (target.role or target.selector) and (widgets := find(screen, target)):
                return f"app.shows({self._locator(screen, widgets[0], target)})"
            case AssertionKind.SHOWN if target.inside and not target.nth and screen.capabilities.has_addresses:
                places = containers(screen, target.inside)
                if len(places) == 1 and places[0].is_container:
                    return f"app.sees({write(target.name)}, inside={self._locator(screen, places[0], target.inside)})"
            case AssertionKind.VALUE if observation.operator in ("=", "~"):
                for widget in (each for each, _ in shown_values(screen, target) if each.role == "field"):
                    actual = f"app.value({self._locator(screen, widget, target)})"
                    is_equality = observation.operator == "="
                    return (
                        f"{actual} == {write(widget.value)}"
                        if is_equality
                        else f'affirms({write(value)}, {actual} or "")'
                    )
            case AssertionKind.STATE if value in _STATES and (widgets := with_state(screen, target, value)):
                return f"{_STATES[value]}({self._locator(screen, widgets[0], target)})"
        return self._dialect.page_check(observation, screen)

    def _module(self, title: str, arguments: str) -> str:
        body = "".join(f"    {line}\n" for line in self._lines)
        code, module = arguments + body, self._dialect.files[0].removesuffix(".py")
        package = f".{HELPERS}" if self._out.with_name("__init__.py").exists() else HELPERS
        imports = [f"{module} import App, {'By, ' if 'By(' in code else ''}Options, launch"]
        imports += [line for line, use in _SHARED.items() if use in code]
        is_plain = title.isprintable() and not re.search(r'["\\]', title)
        return _MODULE.format(
            needs=self._dialect.needs,
            standard="".join(f"{line}\n" for line, use in _STANDARD.items() if use in code),
            helpers="".join(f"from {package}.{line}\n" for line in sorted(imports)),
            arguments=arguments,
            name=re.sub(r"[^a-z0-9]+", "_", title.lower()).strip("_") or "scenario",
            title=f'"""{title}"""' if is_plain else quoted(title),
            body=body,
        )

    def variables(self, code: str) -> list[str]:
        """List the environment variables that the code reads."""
        return [name for name in self._literals.variables if f"env({quoted(name)})" in code]


def _by_action(trace: Sequence[Position]) -> Iterator[tuple[list[Position], Position | None]]:
    """Group each action with the runner's waits after it, and give the next action too."""
    groups: list[list[Position]] = []
    for position in trace:
        if groups and position.action in (None, Action(Verb.WAIT)):
            groups[-1].append(position)
        else:
            groups.append([position])
    return zip(groups, [*(group[0] for group in groups[1:]), None], strict=True)


# Each import, and the code that calls for it.
_STANDARD = {"import os": "os.environ", "from collections.abc import Iterator": "", "from pathlib import Path": "Path("}
_SHARED = {"expecting import env": "env(", "rules import affirms": "affirms("}
_MODULE = '''"""Exported by gherkin2ltl. It needs {needs}."""

{standard}
import pytest

{helpers}

@pytest.fixture
def app() -> Iterator[App]:
    options = Options(
{arguments}    )
    with launch(options) as launched:
        yield launched


def test_{name}(app: App) -> None:
    {title}
{body}'''
