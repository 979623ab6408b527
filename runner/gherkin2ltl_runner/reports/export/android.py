"""Words a test for Appium: its options, and its views by text, id and class."""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element as Node

from selenium.common.exceptions import WebDriverException

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import LAST, Observation, Target
from gherkin2ltl_runner.drivers import DEFAULT_APPIUM_SERVER
from gherkin2ltl_runner.drivers.android.capabilities import with_defaults
from gherkin2ltl_runner.drivers.android.keys import key_event
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.reports.export.dialect import Dialect, is_called, spelt_on
from gherkin2ltl_runner.reports.export.helpers import android
from gherkin2ltl_runner.reports.export.helpers.android import By, id_of, kind_of, names_of
from gherkin2ltl_runner.settings import Settings

MAX_LEVELS = 5  # above a text, at which the view that it names is sought


class Android(Dialect):
    helper = android
    files = ("android.py",)
    needs = "pytest, appium-python-client and an Appium server"
    error = WebDriverException

    def options(self, settings: Settings, folder: Path) -> dict[str, str]:
        """Start the session as the driver does, so that the test reads the same trees."""
        device = {"udid": settings.device[0]} if settings.device else {}
        return {
            "package": self.literals.of((settings.app or "").removeprefix("android:")),
            "server": self.overridable(settings.server or DEFAULT_APPIUM_SERVER, "APPIUM_URL"),
            "capabilities": self.literals.of(with_defaults(settings.capabilities | device)),
            "clear_data": repr(settings.clear_data),
        }

    def key(self, name: str) -> str:
        return "app.enter()" if name == "Enter" else f"app.key{key_event(name)}  # {name!a}"

    def page_check(self, observation: Observation, screen: Screen) -> str | None:
        if observation.kind not in (AssertionKind.SCREEN, AssertionKind.ACTIVITY):
            return None
        return f"app.is_on({self.literals.of(screen.activity)}, {self.literals.of(screen.heading)})"

    def locate(self, screen: Screen, widget: Widget, target: Target, evaluate: Callable[[str], Any]) -> str | None:
        app: android.App = evaluate("app")
        windows = app.windows()
        if (node := _at(widget.locator, windows)) is None:
            return None
        for view in _candidates(node, windows, target):
            found = app.matches(view, windows)
            if len(found) == 1 and found[0] in node.iter():
                given = ((each.name, getattr(view, each.name), each.default) for each in fields(view))
                return f"By({', '.join(f'{key}={self.literals.of(value)}' for key, value, usual in given if value != usual)})"
        return None


def _at(xpath: str, windows: list[Node]) -> Node | None:
    """Follow a widget's path. It names its window by package, counting from the bottom."""
    if (parts := re.fullmatch(r"[^']*'(.*?)'.*?last\(\)-?(\d*)\](.*)", xpath)) is None:
        return None
    ours = [each for each in windows if each.get("package") == parts[1]][::-1][int(parts[2] or 0) :]
    return ours[0].find(f".{parts[3]}") if ours else None


def _candidates(node: Node, windows: list[Node], target: Target) -> Iterator[By]:
    """List descriptions, the best first. Each asks for a name that the step gives, so it fails when that has gone."""
    texts = [name for window in windows for each in window.iter() for name in names_of(each)]
    kinds = [By(id=id_of(node))] if id_of(node) else []
    kinds.append(By(kind=kind_of(node)))
    if not target.name or target.selector or is_called(target, id_of(node)):
        own = list(kinds)
    else:
        # A tap on a row's text is a tap on the row. A hint goes once its field has a value.
        is_passive = node.get("checkable") != "true" and "EditText" not in node.tag and "SeekBar" not in node.tag
        inner = node.iter() if is_passive else [node]
        names = spelt_on(target, (name for each in inner for name in names_of(each)))
        own = [view for name in names for view in (By(name), By(name, kind=kind_of(node)))]
        own += _near(kinds, spelt_on(target, texts))
    if target.inside and target.inside.name and target.inside.role != "screen":
        own = _near([view for view in own if view.near is None], spelt_on(target.inside, texts))
    nth = None if target.nth is None else -1 if target.nth == LAST else target.nth - 1
    return (replace(view, nth=nth) for view in own)


def _near(views: list[By], texts: list[str]) -> list[By]:
    return [replace(view, near=text, up=up) for up in range(1, MAX_LEVELS + 1) for text in texts for view in views]
