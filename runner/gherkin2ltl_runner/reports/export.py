"""A passed run as a pytest file for Playwright or Appium, which needs nothing of this package."""

import re
from collections.abc import Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.ir.steps import Action, AssertionKind, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.drivers import DEFAULT_APPIUM_SERVER, is_android, is_web
from gherkin2ltl_runner.drivers.android.keys import key_event
from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.gui.actions.resolve import gesture_for
from gherkin2ltl_runner.gui.assertions.values import with_state
from gherkin2ltl_runner.gui.locators.labelled_values import shown_values
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.secrets.redaction import REFERENCE, Secrets, resolved
from gherkin2ltl_runner.settings import Settings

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
_ON_THE_APP = (Verb.KEY, Verb.BACK, Verb.OPEN, Verb.RESTART, Verb.SCROLL, Verb.WAIT)


def to_pytest(result: Result, trace: Sequence[Position], settings: Settings, secrets: Secrets) -> str:
    app = settings.app or ""
    if not (is_web(app) or app.startswith("android:")):
        raise UsageError("export needs a web app or android:PACKAGE" + (", not an APK" if is_android(app) else ""))
    writer = _Writer(secrets)
    lines = [line for position in trace for line in writer.lines(position)]
    templates = Environment(
        loader=PackageLoader(__package__ or ""), undefined=StrictUndefined, keep_trailing_newline=True
    )
    templates.filters["literal"] = writer.literal
    written = result.scenario.written
    return templates.get_template("playwright.txt" if is_web(app) else "appium.txt").render(
        name=re.sub(r"[^a-z0-9]+", "_", secrets.mask(written.name).lower()).strip("_") or "scenario",
        title=secrets.mask(written.name),
        lines=lines,
        app=app.removeprefix("android:"),
        server=re.sub(r"://[^/]*@", "://", settings.server or DEFAULT_APPIUM_SERVER),
        reset=settings.reset,
        timeout=settings.timeout,
        **({} if is_web(app) else _for_android(trace, settings, secrets)),
    )


def _for_android(trace: Sequence[Position], settings: Settings, secrets: Secrets) -> dict[str, object]:
    """The script starts its session as the driver does, so that it reads the same trees."""
    from gherkin2ltl_runner.drivers.android.capabilities import EMULATOR, IDENTITY, with_defaults

    given = {name: value for name, value in settings.capabilities.items() if secrets.mask(str(value)) == str(value)}
    pressed = [each.action.value or "" for each in trace if each.action and each.action.verb == Verb.KEY]
    return {
        "capabilities": with_defaults(given),
        "keys": {name: key_event(name) for name in ["n", *pressed]},
        "clear_data": settings.clear_data,
        "emulator": EMULATOR,
        "identity": IDENTITY,
    }


class _Writer:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def literal(self, value: object) -> str:
        """Python source for a value. Secrets are read from the environment."""
        if not isinstance(value, str):
            return ascii(value)
        pieces = REFERENCE.split(self._secrets.mask(value))
        parts = [f"os.environ[{piece!a}]" if index % 2 else ascii(piece) for index, piece in enumerate(pieces) if piece]
        return " + ".join(parts) or "''"

    def _call(self, name: str, *arguments: object) -> str:
        return f"app.{name}({', '.join(map(self.literal, arguments))})"

    def lines(self, position: Position) -> Iterator[str]:
        action = position.action
        if action and position.previous and action != Action(Verb.WAIT) and action.verb != Verb.LAUNCH:
            yield self._action(action, position.previous, position)
        for expect in position.judged:
            yield self._outcome(expect, position)

    def _action(self, action: Action, screen: Screen, position: Position) -> str:
        gesture = gesture_for(screen, resolved(action, position.remembered))
        is_plain = not (action.described or gesture.words or gesture.seconds)
        if gesture.widget and gesture.widget.locator and gesture.verb in _ON_A_WIDGET and is_plain:
            return self._call(
                gesture.verb, gesture.widget.locator, *filter(lambda value: value is not None, [gesture.value])
            )
        if action.verb in _ON_THE_APP and action.target is None:
            return self._call(action.verb, *filter(None, [gesture.value]))
        raise UsageError(f"export has no counterpart for the step: {describe(action)}")

    def _outcome(self, expect: Expect, position: Position) -> str:
        observation, screen = resolved(expect.observation, position.remembered), position.screen
        check = self._check(observation, screen, expect.absent)
        if check is None or expect.lasting is not None:
            raise UsageError(
                f"export has no counterpart for this kind of outcome: {observation.aspect}{' for a time' * bool(expect.lasting)}"
            )
        return f"app.expect(lambda: {'not ' * expect.absent}{check}{'' if expect.within is None else f', within={expect.within}'})"

    def _check(self, observation: Observation, screen: Screen, absent: bool) -> str | None:
        target, value = observation.target or Target(), observation.value or ""
        if not observation.is_plain:
            return None
        match observation.aspect:
            case AssertionKind.SHOWN if target == Target(target.name):
                return self._call("sees", target.name)
            case AssertionKind.SHOWN if target.role and not absent and (widgets := find(screen, target)):
                return self._call("sees", widgets[0].name, widgets[0].locator) if widgets[0].text else None
            case AssertionKind.SCREEN | AssertionKind.ACTIVITY if not absent:
                if screen.activity:
                    return self._call("is_on", screen.activity, screen.heading)
                return self._call("is_on", screen.heading or screen.title)
            case AssertionKind.VALUE if observation.operator in ("=", "~") and (widget := _valued(screen, target)):
                actual = self._call("value", widget.locator)
                return (
                    f"{actual} == {self.literal(widget.value)}"
                    if observation.operator == "="
                    else f"has_words({self.literal(value)}, {actual})"
                )
            case AssertionKind.STATE if fold(value) in ("checked", "unchecked", "enabled", "disabled"):
                state = "is_checked" if "checked" in value else "is_enabled"
                return "not " * (value in ("unchecked", "disabled")) + self._call(
                    state, with_state(screen, target, value)[0].locator
                )
        return None


def _valued(screen: Screen, target: Target) -> Widget | None:
    return next((widget for widget, _ in shown_values(screen, target) if widget.role == "field"), None)
