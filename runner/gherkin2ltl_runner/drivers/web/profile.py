"""Describes one user's browser: its device, place, date, stored session and network."""

import contextlib
import datetime
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rapidfuzz import process

from gherkin2ltl.language.ir.values import Delay, Failure, WindowSize
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.driver import NotActionable

DEFAULT_WINDOW = (1280, 800)


class NetworkFault(NamedTuple):
    """Says what goes wrong with the requests whose address has some text, in which * stands for anything."""

    address: str
    delay: float = 0.0
    status: int | None = None  # 0: no answer at all

    def matches(self, method: str, url: str) -> bool:
        only, _, address = self.address.rpartition(" ")
        return only.upper() in ("", method) and bool(re.search(".*".join(map(re.escape, address.split("*"))), url))


@dataclass(frozen=True)
class Profile:
    storage_state: Mapping[str, Any] | None = None
    device: str | None = None  # by Playwright's name
    window: tuple[int, int] | None = None
    locale: str | None = None
    time_zone: str | None = None
    today: str | None = None  # in ISO form, with or without a time
    theme: str | None = None
    offline: bool = False
    faults: tuple[NetworkFault, ...] = ()
    basic_auth: tuple[str, str] | None = field(default=None, repr=False)  # a user's name and password
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    ignore_https_errors: bool = False
    is_traced: bool = False  # Playwright records all that happens in the context

    def after(self, verb: Verb, value: str) -> "Profile | None":
        """Return the profile as a set-up step leaves it, or None if the verb is not about the profile."""
        match verb:
            case Verb.RESIZE:
                width, height = WindowSize.read(value)
                return replace(self, window=(width, height))
            case Verb.EMULATE:
                return replace(self, device=value, window=None)
            case Verb.SET_LOCALE:
                return replace(self, locale=value)
            case Verb.SET_TIME_ZONE:
                return replace(self, time_zone=value)
            case Verb.SET_DATE:
                return replace(self, today=value)
            case Verb.SET_THEME:
                return replace(self, theme=value)
            case Verb.GO_OFFLINE | Verb.GO_ONLINE:
                return replace(self, offline=verb == Verb.GO_OFFLINE)
            case Verb.FAIL_REQUESTS:
                status, address = Failure.read(value)
                return replace(self, faults=(*self.faults, NetworkFault(address, status=status)))
            case Verb.DELAY_REQUESTS:
                seconds, address = Delay.read(value)
                return replace(self, faults=(*self.faults, NetworkFault(address, delay=seconds)))
            case Verb.MEND_REQUESTS if all(each.address != value for each in self.faults):
                raise NotActionable(f'no step has made requests to "{value}" fail or be slow')
            case Verb.MEND_REQUESTS:
                return replace(self, faults=tuple(each for each in self.faults if each.address != value))
        return None

    @property
    def fixed_at_start(self) -> tuple[object, ...]:
        """Return what a browser context cannot change once it is open."""
        return self.device, self.locale, self.time_zone, self.today

    def context_options(self, devices: Mapping[str, Any], origin: str) -> dict[str, Any]:
        """Give Playwright's options for a new context. Only `origin` gets the credentials."""
        options = _device_options(self.device, devices) if self.device else {}
        if self.window or not self.device:
            options["viewport"] = dict(zip(("width", "height"), self.window or DEFAULT_WINDOW, strict=True))
        given = {"storage_state": self.storage_state, "locale": self.locale, "timezone_id": self.time_zone}
        given |= {"color_scheme": self.theme}
        options |= {name: value for name, value in given.items() if value}
        options["ignore_https_errors"] = self.ignore_https_errors
        if self.basic_auth:
            username, password = self.basic_auth
            options["http_credentials"] = {"username": username, "password": password, "origin": origin}
        return options

    def clock_script(self) -> str:
        """Write a script that shifts the page's date but not its timers. The clock runs on from page to page."""
        moment = f"{self.today}T12:00" if len(self.today or "") == len("2030-12-31") else self.today
        return _SHIFT_DATE % (json.dumps(moment), datetime.datetime.now(datetime.UTC).timestamp() * 1000)


def _device_options(name: str, devices: Mapping[str, Any]) -> dict[str, Any]:
    with contextlib.suppress(StopIteration):
        options = dict(next(options for known, options in devices.items() if known.casefold() == name.casefold()))
        del options["default_browser_type"]
        return options
    nearest = ", ".join(match[0] for match in process.extract(name, list(devices), limit=3))
    raise NotActionable(f"there is no device {name!r}; the nearest are {nearest}")


_SHIFT_DATE = """(() => {
  const Real = Date, shift = new Real(%s).getTime() - %d, now = () => Real.now() + shift;
  globalThis.Date = new Proxy(Real, {
    construct: (target, given, maker) => Reflect.construct(target, given.length ? given : [now()], maker),
    apply: () => new Real(now()).toString(),
    get: (target, key) => (key === "now" ? now : target[key]),
  });
  const format = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, "format").get;
  Object.defineProperty(Intl.DateTimeFormat.prototype, "format", {
    get() { return (date = now()) => format.call(this)(date); },
  });
})();"""
