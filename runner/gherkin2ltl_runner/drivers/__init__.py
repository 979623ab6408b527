"""Opens the driver for an app's address. Each driver is imported only when an app needs it."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.ir.assertions import OF_THE_BROWSER, AssertionKind
from gherkin2ltl.language.ir.verbs import SENDS, Trait, Verb
from gherkin2ltl_runner.gui.driver import Driver
from gherkin2ltl_runner.secrets.credentials import basic_auth, extra_headers, without_credentials
from gherkin2ltl_runner.settings import Settings

if TYPE_CHECKING:
    from gherkin2ltl_runner.drivers.android.appium import AppiumDevice
    from gherkin2ltl_runner.drivers.web.browser import BrowserThread

DEFAULT_APPIUM_SERVER = "http://127.0.0.1:4723"
_FORMS = "a URL such as http://localhost:8000, android:PACKAGE, an .apk, sample:notes, or a recording's .json"
_started_early: list["BrowserThread"] = []


def is_web(app: str) -> bool:
    return app.startswith(("http://", "https://"))


def is_android(app: str) -> bool:
    return app.startswith("android:") or (app.lower().endswith((".apk", ".apks")) and not is_web(app))


@contextlib.contextmanager
def browser_started_early(settings: Settings) -> Iterator[None]:
    """Start a browser for the first driver that is opened inside, so that it comes up while Python imports and compiles.

    One that has a window or is on a server waits until the scenarios are known to be sound.
    """
    if is_web(settings.app or "") and not (settings.headed or settings.server):
        _started_early.append(_browser(settings))
        _started_early[0].start_soon()
    try:
        yield
    finally:
        while _started_early:
            _started_early.pop().close()


def _browser(settings: Settings) -> "BrowserThread":
    from gherkin2ltl_runner.drivers.web.browser import BrowserThread

    return BrowserThread(settings.browser, settings.browser_arg, settings.server, settings.headed, settings.engine)


def _web(app: str, settings: Settings) -> Driver:
    from gherkin2ltl_runner.drivers.web.driver import WebDriver
    from gherkin2ltl_runner.drivers.web.profile import Profile

    _check_address(app)
    width, _, height = (settings.window or "").partition("x")
    profile = Profile(
        settings.read_storage_state(),
        settings.emulate,
        (int(width), int(height)) if width else None,
        settings.locale,
        settings.time_zone,
        basic_auth=basic_auth(settings),
        headers=extra_headers(settings),
        ignore_https_errors=settings.ignore_https_errors,
        is_traced=settings.playwright_traces is not None,
    )
    browser = _started_early.pop() if _started_early else _browser(settings)
    return WebDriver(without_credentials(app), browser, profile)


def appium_device(app: str, settings: Settings, capabilities: dict[str, Any]) -> "AppiumDevice":
    from gherkin2ltl_runner.drivers.android.appium import AppiumDevice

    target = app.removeprefix("android:") if app.startswith("android:") else _file(app, settings).absolute()
    chosen = {"udid": settings.device[0]} if settings.device else {}
    return AppiumDevice(_appium_server(settings), target, capabilities | chosen, settings.clear_data)


def _appium_server(settings: Settings) -> str:
    server = settings.server or DEFAULT_APPIUM_SERVER
    _check_address(server)
    return server


def hands_out_devices(settings: Settings) -> bool:
    """Ask the server whether it is a grid or a cloud. Appium alone would give every session the first device."""
    from gherkin2ltl_runner.drivers.android.connection import Connection

    if settings.server is None or "udid" in str(settings.capability):
        return False
    return not Connection(_appium_server(settings)).is_plain_appium()


def _android(app: str, settings: Settings) -> Driver:
    from gherkin2ltl_runner.drivers.android.capabilities import locale_capabilities
    from gherkin2ltl_runner.drivers.android.driver import AndroidDriver

    place = locale_capabilities(settings.locale) if settings.locale else {}
    place |= {"timeZone": settings.time_zone} if settings.time_zone else {}
    return AndroidDriver(appium_device(app, settings, place | settings.capabilities), settings.dismiss)


def _sample(app: str, settings: Settings) -> Driver:
    from gherkin2ltl_runner.drivers.simulated import simulated_driver

    return simulated_driver(app.removeprefix("sample:"), settings.locale)


def _recording(app: str, settings: Settings) -> Driver:
    from gherkin2ltl_runner.drivers.recording import RecordingDriver, read_recording

    return RecordingDriver(read_recording(_file(app, settings)))


class Platform(NamedTuple):
    name: str
    takes: Callable[[str], bool]  # an app's address
    open: Callable[[str, Settings], Driver]
    lacks: frozenset[Verb | AssertionKind] = frozenset()


_OF_A_BROWSER = frozenset[Verb | AssertionKind](
    {Verb.RIGHT_CLICK, *OF_THE_BROWSER, *(verb for verb in Verb if verb.has(Trait.OF_THE_BROWSER))}
) | {*SENDS, Verb.REMEMBER_RESPONSE, Verb.REMEMBER_LINK}
_NOT_ON_ANDROID = _OF_A_BROWSER - {
    Verb.GO_OFFLINE,
    Verb.GO_ONLINE,
    Verb.SET_THEME,
    Verb.COPY,
    AssertionKind.CLIPBOARD,
    AssertionKind.EMAIL,
}


# The first that takes an address gets it.
PLATFORMS = (
    Platform("the web", is_web, _web),
    Platform("Android", is_android, _android, _NOT_ON_ANDROID),
    Platform("a sample", lambda app: app.startswith("sample:"), _sample, _NOT_ON_ANDROID),
    Platform("a recording", lambda app: app.lower().endswith(".json"), _recording, _OF_A_BROWSER),
)


def platform_of(app: str | None) -> Platform:
    if app is None:
        raise UsageError(f"say which app to test, with --app (under behave, -D app=…): {_FORMS}")
    if platform := next((each for each in PLATFORMS if each.takes(app)), None):
        return platform
    if app.startswith(("bs://", "lt://", "tb://", "storage:")):
        raise UsageError(f"name a cloud's upload like this: --app android:PACKAGE --capability app={app}")
    raise UsageError(f"{app!r} is not an app that can be tested. Give {_FORMS}")


def open_driver(settings: Settings) -> Driver:
    """Make the driver for the app in the settings. Nothing is started until its first reset."""
    return platform_of(settings.app).open(settings.app or "", settings)


def _file(name: str, settings: Settings) -> Path:
    path = next((path for path in (Path(name), settings.root / name) if path.is_file()), None)
    if path is None:
        raise UsageError(f"{name}: no such file")
    return path


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = bool(parts.hostname) and parts.port != 0 and parts.scheme in ("http", "https")
    except ValueError:
        is_valid = False
    if not is_valid:
        raise UsageError(f"{url!r} is not a web address")
