"""Tries unusual inputs, after InputBlaster: values just outside each constraint, and values that are odd anywhere."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.resolve import submit_button
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import describe_widget
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.forms.filler import forms_on
from gherkin2ltl_runner.search.forms.form_solver import Entry
from gherkin2ltl_runner.search.forms.plausible import DATE_KINDS, NUMERIC_KINDS
from gherkin2ltl_runner.search.macro_action import ENTER
from gherkin2ltl_runner.search.policy.routes import Route, Routes

TEXTS = ["", " ", "x" * 1000, "日本語 العربية Ωж", "😀", "O'Brien \"<b>&%\\"]
NUMBERS = ["0", "-1", "0.5", "2147483648", "1e99", "abc"]
DATES = ["2024-02-29", "2023-02-30", "0001-01-01", "9999-12-31"]
Extra = Callable[[Screen, Widget, str], Sequence[str]]  # more values for a field, given a valid one


def unusual_values(entry: Entry, valid: Mapping[str, str]) -> Iterator[str]:
    for constraint in entry.about("length", "amount", "date", "field"):
        limit = valid.get(constraint.value, "") if constraint.about == "field" else constraint.value
        if constraint.about == "length":
            yield from ("x" * max(int(Decimal(limit)) + step, 0) for step in (-1, 0, 1) if Decimal(limit) < 10_000)
        else:
            yield from _around(limit)
    # Two fields of one kind often hide a rule between them that nothing states.
    yield from (value for value in valid.values() if entry.kind in (*NUMERIC_KINDS, *DATE_KINDS))
    yield from NUMBERS if entry.kind in NUMERIC_KINDS else DATES if entry.kind in DATE_KINDS else ()
    yield from TEXTS


def _around(limit: str) -> list[str]:
    try:
        if limit.count("-") == 2:
            return [str(datetime.date.fromisoformat(limit) + datetime.timedelta(days)) for days in (-1, 0, 1)]
        return [str(Decimal(limit) + step) for step in (-1, 0, 1)]
    except (ValueError, ArithmeticError):
        return [limit + "x"]


def try_unusual_inputs(env: Environment, restart: Callable[[], None], extra: Extra | None) -> None:
    """Submit each known form with one odd value at a time, and the other fields valid."""
    routes, done = Routes(env), set()
    for screen in (env.start.screen, *list(env.context.app_model.names.values())):
        for form in forms_on(screen):
            names = tuple(widget.name for widget in form if Verb.TYPE in widget.verbs)
            if names not in done:
                done.add(names)
                look = env.action_space.state(screen).key
                for attempt in _attempts(env, screen, form, extra):
                    restart()
                    route = routes.to(Route(env.here), lambda at, look=look: at.place[0] == look)  # type: ignore[misc]
                    try:
                        for action in (
                            *(action for move in (route.moves() if route else []) for action in move.actions),
                            *attempt,
                        ):
                            env.take(action)
                    except NotActionable:
                        continue


def _attempts(env: Environment, screen: Screen, form: list[Widget], extra: Extra | None) -> Iterator[list[Action]]:
    filler, safety, button = env.context.filler, env.context.safety, submit_button(form)
    if not all(
        safety.permits(screen, each) for each in form if each is button or (each.role == "button" and not button)
    ):
        return
    target = describe_widget(screen, button, Verb.TAP) if button else None
    entries = filler.entries(screen, form, safety)
    valid = {field.name: value for field, value in entries}
    for entry in filler.sheet(screen, form).values():
        field = entry.widget
        values = [*unusual_values(entry, valid), *(extra(screen, field, valid.get(field.name, "")) if extra else ())]
        for value in dict.fromkeys(each for each in values if each != valid.get(field.name)):
            odd = [(other, value if other is field else usual) for other, usual in entries]
            yield [*filler.actions(screen, odd), Action(Verb.TAP, target) if target else ENTER]
