"""Words a test for Playwright: its options, and its locators by role, label and text."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Error, Locator

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import LAST, Observation, Target
from gherkin2ltl_runner.drivers.web.profile import DEFAULT_WINDOW
from gherkin2ltl_runner.gui.locators.resolve import containers
from gherkin2ltl_runner.gui.locators.screen_names import is_named, screen_names
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.reports.export.dialect import Dialect, is_called, spelt_on
from gherkin2ltl_runner.reports.export.helpers import web
from gherkin2ltl_runner.reports.export.literals import quoted
from gherkin2ltl_runner.secrets.credentials import basic_auth, without_credentials
from gherkin2ltl_runner.settings import Settings

MAX_LEVELS = 5  # above a text, at which the element that it names is sought
# The ARIA roles that a widget's role may stand for, the likeliest first.
_ROLES = {
    "button": ("button", "tab", "menuitem", "link"),
    "link": ("link", "tab", "menuitem"),
    "field": ("textbox", "searchbox", "spinbutton", "combobox", "slider"),
    "select": ("combobox", "listbox"),
    "checkbox": ("checkbox", "switch", "menuitemcheckbox", "button"),
    "radio": ("radio", "menuitemradio"),
    "option": ("option", "menuitem", "treeitem"),
    "row": ("row", "listitem", "article", "treeitem", "option"),
    "dialog": ("dialog", "alertdialog", "menu"),
    "list": ("list", "table", "grid", "listbox"),
    "group": ("group", "region", "navigation", "tabpanel"),
    "image": ("img",),
    **{role: (role,) for role in ("tab", "heading", "form", "cell", "slider")},
}
_IS_THE_WIDGET = "(found, meant) => meant.contains(found) || (found.contains(meant) && found.innerText === meant.innerText) || found.control === meant || meant.control === found"


class Web(Dialect):
    helper = web
    files = ("web.py", "page.js")
    needs = "pytest and playwright"
    error = Error
    preamble = ("page = app.page",)

    def options(self, settings: Settings, folder: Path) -> dict[str, str]:
        write, url = self.literals, without_credentials(settings.app or "")
        window = tuple(map(int, settings.window.split("x"))) if settings.window else None
        options = {"url": self.overridable(url, "APP_URL")}
        plain = {
            "engine": settings.engine if settings.engine != "chromium" else None,
            "browser": settings.browser,
            "browser_args": settings.browser_arg,
            "device": settings.emulate,
            "window": window or (None if settings.emulate else DEFAULT_WINDOW),
            "locale": settings.locale,
            "time_zone": settings.time_zone,
            "ignore_https_errors": settings.ignore_https_errors,
        }
        options |= {name: write.of(value, name) for name, value in plain.items() if value}
        if state := settings.storage_state:
            path = Path(os.path.relpath(state if state.exists() else settings.root / state, folder))
            up = path.parts.count("..")
            options["storage_state"] = f"Path(__file__).parents[{up}] / {quoted('/'.join(path.parts[up:]))}"
        if credentials := basic_auth(settings):
            options["basic_auth"] = write.secret(settings.basic_auth or ":".join(credentials), "BASIC_AUTH")
        if settings.header:
            pairs = (
                f"{quoted(name)}: {write.secret(value, f'HEADER_{name}')}" for name, value in settings.header.items()
            )
            options["headers"] = "{" + ", ".join(pairs) + "}"
        return options

    def key(self, name: str) -> str:
        return f"app.key({self.literals.of(name)})"

    def page_check(self, observation: Observation, screen: Screen) -> str | None:
        write, wanted = self.literals.of, observation.value or ""
        if observation.kind == AssertionKind.URL and observation.operator in ("=", "~"):
            return f"app.{'is_at' if observation.operator == '=' else 'address_has'}({write(wanted)})"
        if observation.kind not in (AssertionKind.SCREEN, AssertionKind.TITLE):
            return None
        if observation.kind == AssertionKind.SCREEN and is_named(wanted, screen_names(Screen(heading=screen.heading))):
            return f"app.has_heading({write(screen.heading)})"
        if observation.kind == AssertionKind.TITLE or is_named(wanted, screen_names(Screen(title=screen.title))):
            return f"app.has_title({write(screen.title)})"
        address = urlsplit(screen.url)
        return f"app.is_at({write(address.path + (f'#{address.fragment}' if address.fragment else ''))})"

    def locate(self, screen: Screen, widget: Widget, target: Target, evaluate: Callable[[str], Locator]) -> str | None:
        meant = evaluate("page").locator(f"xpath={widget.locator}") if widget.locator else None
        element = meant.element_handle() if meant and meant.count() == 1 else None  # none in a shadow tree
        for code in self._candidates(screen, widget, target):
            for each in _narrowed(code, target):
                found = evaluate(each)
                if found.count() == 1 and (element is None or found.evaluate(_IS_THE_WIDGET, element)):
                    return each
        return None

    def _candidates(self, screen: Screen, widget: Widget, target: Target) -> Iterator[str]:
        """List locators, the best first. Each asks for the names that the step does, so it fails when one has gone."""
        write, roles = self.literals.of, _ROLES.get(widget.role, ())
        outer = containers(screen, target.inside) if target.inside and target.inside.role != "screen" else []
        outer = [each for each in outer if widget in screen.contents(each)] or outer
        places = self._candidates(screen, outer[0], target.inside) if outer and target.inside else ["page"]
        for place in (
            each for code in places for each in ([code] if code == "page" else _narrowed(code, target.inside))
        ):
            hidden = ", include_hidden=True" if widget.concealed else ""
            by_role = [f"{place}.get_by_role({quoted(role)}{hidden})" for role in roles]
            if target.selector and target.name in widget.selectors:
                yield f"{place}.locator({write(target.name)})"
            if not target.name:
                yield from by_role
                continue
            names = [write(name) for name in spelt_on(target, (widget.label, widget.text, widget.hint))]
            yield from (f"{code[:-1]}, name={name}, exact=True)" for name in names for code in by_role)
            ways = ("label", "placeholder", "text", "title", "alt_text")
            if not widget.is_container:
                yield from (f"{place}.get_by_{way}({name}, exact=True)" for name in names for way in ways)
            inner = [each.text for each in screen.contents(widget)]
            for text in map(write, spelt_on(target, (*inner, widget.nearby))):
                label = f"get_by_text({text}, exact=True)"
                yield from (f"{code}.filter(has=page.{label})" for code in by_role)
                for levels in range(1, MAX_LEVELS + 1):
                    above = f"{place}.{label}.locator({quoted('/'.join(['..'] * levels))})"
                    yield from (
                        [above] if widget.is_container else (above + code.removeprefix(place) for code in by_role)
                    )
            for identifier in (each for each in widget.ids if is_called(target, each)):
                yield f"{place}.get_by_test_id({write(identifier)})"
                yield from (f"{place}.locator({write(f'[{key}={json.dumps(identifier)}]')})" for key in ("id", "name"))
                if re.fullmatch(r"[a-zA-Z][\w-]*", identifier):
                    yield f"{place}.locator({write(f'.{identifier}')})"


def _narrowed(code: str, target: Target | None) -> list[str]:
    """Take a match by its position only if the step does. Else try it alone, and among what is visible."""
    if target and target.nth:
        return [f"{code}.last" if target.nth == LAST else f"{code}.nth({target.nth - 1})"]
    return [code] if code.rpartition(".")[2].startswith("get_by_role") else [code, f"{code}.filter(visible=True)"]
