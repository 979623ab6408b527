"""Implements `gherkin2ltl doctor`."""

import contextlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.drivers import appium_device, is_android, is_web, open_driver
from gherkin2ltl_runner.gui.driver import DeviceError, Driver, ReadOptions, SessionLost
from gherkin2ltl_runner.gui.model.screen import AppState
from gherkin2ltl_runner.gui.session.stability import settle
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

if TYPE_CHECKING:
    from gherkin2ltl_runner.drivers.android.appium import AppiumDevice

# With these, the start of a session would already change the device.
_CHANGING = {"language", "locale", "localeScript", "timeZone", "gpsEnabled", "orientation"}
_CHANGING |= {"otherApps", "uninstallOtherPackages"}
_OF_THE_APP = {"app", "appPackage", "appActivity"}
Link = tuple[str, str]  # its name, and what was found there


class _Broken(Exception):
    """Reports a broken link of the chain. The arguments are its name, and the cause with a hint."""


@contextlib.contextmanager
def _link(name: str) -> Iterator[None]:
    try:
        yield
    except DeviceError as error:
        raise _Broken(name, str(error)) from None


def examine(settings: Settings, device_check: bool, secrets: Secrets) -> Exit:
    printer = Printer(secrets)
    try:
        if device_check or is_android(settings.app or ""):
            return _examine_android(settings, device_check, printer)
        with contextlib.closing(open_driver(settings)) as driver:
            _print(
                printer, _web_links(driver, settings) if is_web(settings.app or "") else _own_links(driver, settings)
            )
    except _Broken as broken:
        _print_line(printer, ("BROKEN", "bold red"), *broken.args)
        return Exit.ENVIRONMENT
    return Exit.PASSED


def _print(printer: Printer, links: Iterable[Link]) -> None:
    for name, found in links:
        _print_line(printer, ("ok", "green"), name, found)


def _print_line(printer: Printer, mark: tuple[str, str], name: str, message: str) -> None:
    word, style = mark
    printer.line((f"{word:<8}", style), (f"{name:<9}", "bold"), message.replace("\n", "\n" + " " * 17))


def _first_screen(driver: Driver, settings: Settings) -> Link:
    with _link("app"):
        screen = settle(lambda: driver.read(ReadOptions()), driver.clock, settings.timeout)[-1].screen
    faults = {
        AppState.CRASHED: f"it crashed as it started: {screen.crash}",
        AppState.MISSING: "its server has no page at that address\nCheck the path in --app.",
        AppState.DENIED: "its server refuses access (401 or 403)\nGive it what it asks for, in `basic-auth` or `header`.",
        AppState.OUTSIDE: "it left for another app as it started\nGive --app the one where it ends up.",
        AppState.BLANK: "its first screen has nothing that can be read\nOpen it yourself, and check that it shows something.",
    }
    if screen.presence == AppState.OUTSIDE and screen.url:
        return "app", (
            f"{settings.app} leads to another site, {urlsplit(screen.url).netloc}, where only written steps act. "
            "If that is its sign-in, write those steps or set `storage-state`. If it is the app, give it to --app"
        )
    if screen.presence in faults:
        raise _Broken("app", faults[screen.presence])
    controls = [widget for widget in screen.widgets if widget.verbs and not widget.is_container]
    return (
        "app",
        f"{settings.app} starts; {sum(bool(w.name) for w in controls)} of its first {len(controls)} controls have a name",
    )


def _own_links(driver: Driver, settings: Settings) -> Iterator[Link]:
    """Check a sample or a recording, which runs in this process."""
    driver.reset()
    yield _first_screen(driver, settings)


def _web_links(driver: Driver, settings: Settings) -> Iterator[Link]:
    from gherkin2ltl_runner.drivers.web.browser import BrowserNotStarted

    try:
        driver.reset()  # a new, empty browser profile
    except (BrowserNotStarted, SessionLost) as error:
        raise _Broken("browser", str(error)) from None
    except DeviceError as error:
        yield "browser", "it starts"
        raise _Broken("app", str(error)) from None
    yield "browser", "it starts"
    yield _first_screen(driver, settings)


def _examine_android(settings: Settings, device_check: bool, printer: Printer) -> Exit:
    from gherkin2ltl_runner.drivers.android.capabilities import flatten
    from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
    from gherkin2ltl_runner.drivers.android.self_check import SETTINGS_APP

    dropped = _CHANGING | (_OF_THE_APP if device_check else set())
    kept = {name: value for name, value in flatten(settings.capabilities).items() if name not in dropped}
    app = f"android:{SETTINGS_APP}" if device_check else settings.app or ""
    with contextlib.closing(appium_device(app, settings, kept)) as device:
        links = list[Link]()
        for link in _android_links(device):
            _print(printer, [link])
            links.append(link)
        if device_check:
            return _print_device_check(device, dict(links), printer)
        driver = AndroidDriver(device, settings.dismiss)
        with _link("app"):
            device.install()
            driver.start()
        _print(printer, [_first_screen(driver, settings)])
        try:
            device.require_leave_to_clear()
        except DeviceError as error:
            _print_line(printer, ("note", "yellow"), "run", f"is refused: {error}")
    return Exit.PASSED


def _android_links(device: "AppiumDevice") -> Iterator[Link]:
    """Check Appium, its driver and the device. One request tries the last two, so its error tells which is broken."""
    with _link("Appium"):
        yield "Appium", f"version {device.server_version()}"
    try:
        session = device.connect()
    except DeviceError as error:
        message = str(error)
        if "appium driver install" in message or "ANDROID_HOME" in message:
            raise _Broken("driver", message) from None
        yield "driver", "UiAutomator2"
        if "APK" not in message and "aapt2" not in message:
            raise _Broken("device", message) from None
        yield "device", "it answers"
        raise _Broken("app", message) from None
    with _link("driver"):
        device.source()  # it shows whether the server on the device is too old
    yield "driver", "UiAutomator2"
    model = " ".join(str(session.get(key, "")) for key in ("deviceManufacturer", "deviceModel")).strip()
    yield "device", f"{model}, Android {session.get('platformVersion')}, {session.get('deviceScreenSize')}"


def _print_device_check(device: "AppiumDevice", links: dict[str, str], printer: Printer) -> Exit:
    """Print the checks as a Markdown table, for a bug report."""
    from gherkin2ltl_runner.drivers.android.self_check import FAILED, check_device

    printer.line(f"\ngherkin2ltl {version('gherkin2ltl')}; Appium {links['Appium']}; {links['device']}\n")
    printer.line(f"| {'Check':<32} | {'Result':<9} | Seconds | Detail |\n|{'-' * 34}|{'-' * 11}|--------:|--------|")
    has_failed = False
    for row in check_device(device):
        has_failed |= row.result == FAILED
        seconds = "" if row.seconds is None else f"{row.seconds:.1f}"
        printer.line(f"| {row.check:<32} | {row.result:<9} | {seconds:>7} | {row.detail.replace('|', '/')} |")
    return Exit.NOT_PASSED if has_failed else Exit.PASSED
