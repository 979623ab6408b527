"""A real handset, through an Appium server and its UiAutomator2 driver."""

import base64
import contextlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from appium import webdriver
from appium.options.common import AppiumOptions
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from selenium.common import exceptions
from selenium.common.exceptions import WebDriverException
from urllib3.exceptions import HTTPError

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.drivers.android import intents, keys, shell_output
from gherkin2ltl_runner.drivers.android.device import Refused
from gherkin2ltl_runner.drivers.android.dumps import MAX_DEPTH
from gherkin2ltl_runner.drivers.android.error_hints import CURES, WRONG_PATH, explained
from gherkin2ltl_runner.drivers.android.nodes import Point, height, width
from gherkin2ltl_runner.gui.driver import DeviceError, NotActionable, SessionLost, WallClock
from gherkin2ltl_runner.gui.model.screen import Box

HTTP_SECONDS = 180  # a first session installs Appium's own apps on the device
STATUS_SECONDS = 10
RECONNECT_SECONDS = 5.0  # Appium returns as soon as Wi-Fi is switched on, before it has found a network
READ_ATTEMPTS = 3
SETTINGS = {
    "waitForIdleTimeout": 0,  # we settle by comparing readings
    "mapTestTagToResourceId": True,
    "enableMultiWindows": True,  # or a pop-up that takes no focus is left out
    "includeA11yActionsInPageSource": True,  # they say which way a list can still scroll
    "snapshotMaxDepth": MAX_DEPTH,
    "enforceXpath1": True,  # as lxml has it, which writes our paths
    "useResourcesForOrientationDetection": True,  # or a tablet's landscape is its portrait
    # Material's sliders and Compose's holders of Views are marked invisible, and show. The narrower setting,
    # alwaysTraversableViewClasses, is tried on such a node's parent, which may be of any class.
    "allowInvisibleElements": True,
}
_CAPABILITIES = {
    "platformName": "Android",
    "automationName": "UiAutomator2",
    "noReset": True,  # we clear the data ourselves
    "autoLaunch": False,
    "newCommandTimeout": 600,
    "disableWindowAnimation": True,
    "hideKeyboard": True,  # it covers widgets, and closing it may press Back
    "uiautomator2ServerReadTimeout": 60_000,
}
_LOST = re.compile(
    r"instrumentation process is not running|Could not proxy command|socket hang up|ECONNRE|timeout of \d+ms"
)
_FROZEN = "waiting for the root AccessibilityNodeInfo"
Answer = TypeVar("Answer")


class ServerError(DeviceError):
    """One command failed, and the session lives on."""


class NotInstalled(DeviceError):
    def __init__(self, package: str) -> None:
        super().__init__(f"{package} is not installed on the device\nInstall it, or give --app its APK.")


def locale_capabilities(locale: str) -> dict[str, str]:
    """Appium sets the whole device's locale as a session starts, and ignores a language that has no country."""
    parts = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?[-_]([A-Za-z]{2}|\d{3})", locale)
    if parts is None:
        raise UsageError(f"on Android a locale needs a language and a country, as in de-DE; {locale!r} does not do")
    return {"language": parts[1], "locale": parts[3]} | ({"localeScript": parts[2]} if parts[2] else {})


def with_defaults(capabilities: Mapping[str, Any]) -> dict[str, Any]:
    """A user's settings are added to ours, in either of Appium's two spellings."""
    given = {name.removeprefix("appium:"): value for name, value in capabilities.items()}
    singles = {name[9:-1]: given.pop(name) for name in list(given) if re.fullmatch(r"settings\[.+\]", name)}
    if not isinstance(settings := given.get("settings", {}), dict):
        raise UsageError("the capability settings must be a JSON object")
    if given.get("userProfile"):
        raise UsageError("the capability userProfile cannot be used: Appium would not clear that user's data")
    return _CAPABILITIES | given | {"settings": SETTINGS | settings | singles}


def _area(box: Box) -> dict[str, int]:
    return {"left": box.left, "top": box.top, "width": width(box), "height": height(box)}


class AppiumHandset:
    clock = WallClock()

    def __init__(self, server: str, app: str | Path, capabilities: Mapping[str, Any]) -> None:
        self._server, self._apk = server, app if isinstance(app, Path) else None
        self._capabilities = with_defaults({"app" if self._apk else "appPackage": str(app), **capabilities})
        self.package = str(self._capabilities.get("appPackage", ""))
        self.max_depth = int(self._capabilities["settings"]["snapshotMaxDepth"])
        self._driver: webdriver.Remote | None = None
        self._must_install = self._apk is not None
        self._is_started, self._has_shell = False, True
        # What the device had before we changed it.
        self._connectivity: dict[str, bool] | None = None
        self._night_mode: str | None = None
        self._dark: bool | None = None

    def connect(self) -> Mapping[str, Any]:
        """Returns the session's capabilities, which describe the device. It changes nothing of the app."""
        if self._driver is None:
            self._driver = self._new_session()
            self.package = self.package or str(self._driver.capabilities.get("appPackage", ""))
        return self._driver.capabilities

    def _config(self, timeout: int) -> AppiumClientConfig:
        no_retries = {"init_args_for_pool_manager": {"retries": False}}
        return AppiumClientConfig(self._server, timeout=timeout, init_args_for_pool_manager=no_retries)

    def _no_server(self) -> DeviceError:
        return DeviceError(
            f"no Appium server answers at {self._server}\nStart one with `appium`, or name yours with --server."
        )

    def _status(self) -> Any:
        connection: Any = AppiumConnection(client_config=self._config(STATUS_SECONDS))
        connection.add_command("status", "GET", "/status")
        return connection.execute("status", {})

    def server_version(self) -> str:
        try:
            status = self._status()
        except HTTPError:
            raise self._no_server() from None
        said = status.get("value") if isinstance(status, dict) else None
        if not (isinstance(said, dict) and "ready" in said):
            cure = CURES[WRONG_PATH] if "/wd/hub" in self._server else "Name your Appium server with --server."
            raise DeviceError(f"what answers at {self._server} is not an Appium server\n{cure}")
        return str(said.get("build", {}).get("version", "unknown"))

    def _new_session(self) -> webdriver.Remote:
        options = AppiumOptions().load_capabilities(self._capabilities)
        try:
            return webdriver.Remote(self._server, options=options, client_config=self._config(HTTP_SECONDS))
        except HTTPError:
            raise self._no_server() from None
        except (WebDriverException, KeyError, TypeError) as error:  # the last two: it is not an Appium server
            cause, cure = explained(error)
            if re.search(r"(?i)resolve-activity|unable to (find|resolve) the launchable", cause):
                raise NotInstalled(self.package) from None
            raise DeviceError(
                f"Appium could not start a session: {cause}\n{cure or 'Its own log says more.'}"
            ) from None

    def _send(self, command: Callable[[webdriver.Remote], Answer]) -> Answer:
        """A command that was cut off may still have run, so the session is given up and nothing is sent again."""
        if self._driver is None:
            raise SessionLost("the Appium session has ended")
        try:
            return command(self._driver)
        except (exceptions.NoSuchElementException, exceptions.StaleElementReferenceException):
            raise NotActionable("the field is no longer on the screen") from None
        except (exceptions.InvalidElementStateException, exceptions.InvalidArgumentException) as error:
            raise Refused(explained(error)[0]) from None
        except (WebDriverException, HTTPError) as error:
            cause, cure = explained(error)
            if isinstance(error, HTTPError | exceptions.InvalidSessionIdException) or _LOST.search(cause):
                self._quit()
                raise SessionLost(
                    f"the Appium session was lost: {cause}\nCheck the device's cable and Appium's log."
                ) from None
            raise ServerError(f"{cause}\n{cure or 'Appium’s own log says more.'}") from None

    def _read(self, command: Callable[[webdriver.Remote], Answer]) -> Answer:
        """A reading changes nothing, and fails by chance when a window closes under it, so it is tried again."""
        for _ in range(READ_ATTEMPTS - 1):
            try:
                return self._send(command)
            except (ServerError, NotActionable) as error:
                if _FROZEN in str(error):
                    raise
        try:
            return self._send(command)
        except NotActionable as error:
            raise ServerError(f"the screen could not be read: {error}") from None

    def _mobile(self, command: str, /, **arguments: Any) -> Any:
        return self._send(lambda driver: driver.execute_script(f"mobile: {command}", arguments))

    def require_installed(self) -> None:
        if not self._mobile("isAppInstalled", appId=self.package):
            self.close()
            raise NotInstalled(self.package)

    def clear_data(self) -> None:
        self._is_started = False
        if self._driver is None:
            self.connect()
            self.require_installed()  # Appium has installed an APK if its package was not there
        if self._must_install:  # under noReset, Appium leaves an installed app as it is, whatever the APK
            self._install()
        try:
            self._mobile("clearApp", appId=self.package)
        except ServerError as error:
            if self._apk is None or "CLEAR_APP_USER_DATA" not in str(error):
                raise
            self._mobile("removeApp", appId=self.package)
            self._install()
        if self._capabilities.get("autoGrantPermissions"):  # clearing the data has revoked them
            self._mobile("changePermissions", permissions="all", appPackage=self.package, action="grant")

    def _install(self) -> None:
        arguments = {"appPath": str(self._apk), "allowTestPackages": True}  # Android Studio's builds are test-only
        try:
            self._mobile("installApp", **arguments)
        except ServerError as error:
            if not re.search("UPDATE_INCOMPATIBLE|VERSION_DOWNGRADE", str(error)):  # another key, or a later version
                raise
            self._mobile("removeApp", appId=self.package)
            self._mobile("installApp", **arguments)
        self._must_install = False

    def launch(self) -> None:
        resumes, self._is_started = self._is_started, True
        if not any(map(self._capabilities.get, intents.SHAPE_THE_LAUNCH)):
            self._mobile("activateApp", appId=self.package)
            return
        # The session has looked the activity up, if none was named.
        for intent in intents.launch_intents(self.package, {**self.connect(), **self._capabilities}, resumes):
            try:
                said = str(self._mobile("startActivity", intent=intent))
            except ServerError as error:
                said = f"Error: {error}"
            if not re.search(r"(?m)^Error", said):  # `am` may say so and still exit with 0
                return
        raise DeviceError(f"{self.package} did not start: {said}\nCheck appActivity and the intent's capabilities.")

    def stop(self) -> None:
        self._is_started = False
        self._mobile("terminateApp", appId=self.package, timeout=0)

    def source(self) -> str:
        try:
            return self._read(lambda driver: driver.page_source)
        except ServerError as error:
            if _FROZEN in str(error):  # only with enableMultiWindows off. With it on, the window is left out
                return "<hierarchy/>"
            raise

    def activity(self) -> str:
        return str(self._read(lambda driver: driver.execute_script("mobile: getCurrentActivity")) or "")

    def new_log_lines(self) -> list[str]:
        return [entry["message"] for entry in self._send(lambda driver: driver.get_log("logcat"))]

    def notification_tickers(self) -> list[str]:
        """None are known before Android 10, unless Appium Settings was given access to notifications by hand."""
        try:
            return shell_output.tickers_of(self._mobile("getNotifications"))
        except ServerError:
            return []

    def _shell(self, command: str) -> str:
        """Empty if it fails, as it does unless Appium was started with the adb_shell flag."""
        try:
            return str(self._mobile("shell", command=command)) if self._has_shell else ""
        except ServerError as error:
            self._has_shell = "adb_shell" not in str(error)
            return ""

    def activity_and_tickers(self) -> tuple[str, list[str]]:
        """These are the two commands that Appium would run."""
        said = self._shell("dumpsys window displays; am broadcast -a io.appium.settings.notifications")
        activity, posted = shell_output.focused_activity(said), shell_output.posted_notifications(said)
        return activity or self.activity(), shell_output.tickers_of(posted) if posted else self.notification_tickers()

    def holds_wake_lock(self) -> bool:
        return shell_output.keeps_awake(str(self._mobile("shell", command="dumpsys", args=["power"])), self.package)

    def screenshot(self) -> bytes | None:
        with contextlib.suppress(WebDriverException, HTTPError):  # a secure window refuses
            return self._driver.get_screenshot_as_png() if self._driver else None
        return None

    def tap(self, point: Point) -> None:
        self._mobile("clickGesture", x=point[0], y=point[1])

    def double_tap(self, point: Point) -> None:
        self._mobile("doubleClickGesture", x=point[0], y=point[1])

    def long_press(self, point: Point, seconds: float) -> None:
        self._mobile("longClickGesture", x=point[0], y=point[1], duration=round(seconds * 1000))

    def drag(self, start: Point, end: Point) -> None:
        self._mobile("dragGesture", startX=start[0], startY=start[1], endX=end[0], endY=end[1])

    def swipe(self, area: Box, direction: str) -> None:
        self._mobile("swipeGesture", **_area(area), direction=direction, percent=1.0)

    def scroll(self, area: Box, direction: str) -> bool:
        return bool(self._mobile("scrollGesture", **_area(area), direction=direction, percent=1.0))

    def set_text(self, xpath: str, text: str) -> None:
        element = self._send(lambda driver: driver.find_element("xpath", xpath))
        if text.endswith("\\n"):  # the on-device server would take these two characters for Enter
            self._mobile("replaceElementValue", elementId=element.id, text=text[:-1])
            self.press(*keys.key_event("n"))
        elif text:
            self._mobile("replaceElementValue", elementId=element.id, text=text)
        else:
            self._send(lambda _driver: element.clear())

    def type_keys(self, text: str) -> None:
        self._mobile("type", text=text)

    def press(self, keycode: int, modifiers: int = 0) -> None:
        self._mobile("pressKey", keycode=keycode, **({"metastate": modifiers} if modifiers else {}))

    def keyboard_action(self) -> int | None:
        return shell_output.keyboard_action(self._shell("dumpsys input_method"))

    def press_keyboard_action(self, action: int) -> None:
        self._mobile("performEditorAction", action=action)

    def hide_keyboard(self) -> None:
        with contextlib.suppress(ServerError):  # the reading then says that it is incomplete
            self._mobile("hideKeyboard")

    def rotate(self, landscape: bool) -> None:
        self._send(lambda driver: setattr(driver, "orientation", "LANDSCAPE" if landscape else "PORTRAIT"))

    def open_link(self, url: str) -> None:
        try:
            self._mobile("deepLink", url=url, package=self.package)  # without waiting, `am` keeps its error to itself
        except ServerError as error:
            if "unable to resolve intent" in str(error).lower():
                raise NotActionable(f"{self.package} has no screen for the link {url}") from None
            raise

    def set_offline(self, offline: bool) -> None:
        """It turns off Wi-Fi and mobile data. Airplane mode may leave Wi-Fi on."""
        if offline:
            if re.search(r"^(?!localhost|127\.).+:\d+$|_adb-tls-connect", str(self.connect().get("deviceUDID"))):
                raise DeviceError("going offline would cut off adb, which reaches this device by Wi-Fi\nUse a cable.")
            self._connectivity = self._connectivity or self._mobile("getConnectivity", services=["wifi", "data"])
            self._mobile("setConnectivity", wifi=False, data=False)
        elif self._connectivity:
            self._reconnect()
            self.clock.sleep(RECONNECT_SECONDS)

    def _reconnect(self) -> None:
        if self._connectivity:
            self._mobile("setConnectivity", **self._connectivity)
            self._connectivity = None

    def set_dark_mode(self, dark: bool | None) -> None:
        if dark != self._dark:
            self._night_mode = self._night_mode or self._mobile("getUiMode", mode="night")
            self._mobile("setUiMode", mode="night", value=self._night_mode if dark is None else "yes" if dark else "no")
            self._dark = dark

    def clipboard(self) -> str:
        return base64.b64decode(self._mobile("getClipboard")).decode()

    def set_clipboard(self, text: str) -> None:
        self._mobile("setClipboard", content=base64.b64encode(text.encode()).decode())

    def close(self) -> None:
        """It leaves the network and dark mode as it found them."""
        with contextlib.suppress(DeviceError):
            self._reconnect()
            self.set_dark_mode(None)
        self._quit()

    def _quit(self) -> None:
        driver, self._driver = self._driver, None
        with contextlib.suppress(WebDriverException, HTTPError):
            if driver:
                driver.quit()
