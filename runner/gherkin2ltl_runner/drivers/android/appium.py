"""A real handset, through an Appium server and its UiAutomator2 driver."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from appium import webdriver
from appium.options.common import AppiumOptions
from appium.webdriver.client_config import AppiumClientConfig
from selenium.common.exceptions import (
    InvalidElementStateException,
    NoSuchElementException,
    StaleElementReferenceException,
    WebDriverException,
)
from urllib3.exceptions import HTTPError

from gherkin2ltl_runner.drivers.android.handset import Point
from gherkin2ltl_runner.gui.driver import DeviceError, NotDone, SessionLost, WallClock
from gherkin2ltl_runner.gui.screen import Box

HTTP_SECONDS = 180  # a first session installs Appium's own apps on the device
_CAPABILITIES = {
    "platformName": "Android",
    "automationName": "UiAutomator2",
    "noReset": True,  # we clear the data ourselves, and do not reinstall
    "autoLaunch": False,
    "newCommandTimeout": 600,
    "disableWindowAnimation": True,
    "hideKeyboard": True,  # it covers widgets, and closing it may press Back
    "uiautomator2ServerReadTimeout": 60_000,
    "settings": {"waitForIdleTimeout": 0, "mapTestTagToResourceId": True},  # we settle by comparing readings
}
_CURES = {
    r"could not find a connected|not in the list of connected|no devices|device .* (offline|unauthorized)": (
        "Start an emulator or plug in a phone, and check that `adb devices` lists it."
    ),
    r"ANDROID_HOME|ANDROID_SDK_ROOT": "Set ANDROID_HOME to the Android SDK's folder before starting Appium.",
    r"could not find a driver": "Run `appium driver install uiautomator2`.",
    r"requested resource could not be found": "Leave /wd/hub out of --server: Appium 2 and later do not use it.",
    r"adb_shell": "To read wake locks, start Appium with `--allow-insecure uiautomator2:adb_shell`.",
    r"CLEAR_APP_USER_DATA": "This phone forbids clearing an app's data. Give --app the APK, which is then reinstalled.",
    r"not installed|resolve-activity|unable to (find|resolve) (an active|the launchable)": "Install the app, or give --app its APK.",
}


def _explained(error: Exception) -> tuple[str, str | None]:
    cause = str(getattr(error, "msg", None) or type(error).__name__).partition("\n")[0]
    cause = cause.removeprefix("An unknown server-side error occurred while processing the command. Original error: ")
    return cause, next((cure for sign, cure in _CURES.items() if re.search(sign, cause, re.IGNORECASE)), None)


def _area(box: Box) -> dict[str, int]:
    return {"left": box.left, "top": box.top, "width": box.right - box.left, "height": box.bottom - box.top}


class AppiumHandset:
    clock = WallClock()

    def __init__(self, server: str, app: str | Path, capabilities: Mapping[str, Any]) -> None:
        self._server, self._apk = server, app if isinstance(app, Path) else None
        own = {"app": str(app), "enforceAppInstall": True} if self._apk else {"appPackage": app}
        self._capabilities = (
            _CAPABILITIES | own | {name.removeprefix("appium:"): value for name, value in capabilities.items()}
        )
        self.package = str(self._capabilities.get("appPackage", ""))
        self._driver: webdriver.Remote | None = None

    def _connect(self) -> webdriver.Remote:
        config = AppiumClientConfig(
            self._server,
            timeout=HTTP_SECONDS,
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )
        try:
            driver = webdriver.Remote(
                self._server, options=AppiumOptions().load_capabilities(self._capabilities), client_config=config
            )
        except HTTPError:
            raise DeviceError(
                f"no Appium server answers at {self._server}\nStart one with `appium`, or name yours with --server."
            ) from None
        except (WebDriverException, KeyError, TypeError) as error:  # the last two: it is not an Appium server
            cause, cure = _explained(error)
            raise DeviceError(
                f"Appium could not start a session: {cause}\n{cure or 'Its own log says more.'}"
            ) from None
        self.package = self.package or str(driver.capabilities.get("appPackage", ""))
        return driver

    @contextlib.contextmanager
    def _session(self) -> Iterator[webdriver.Remote]:
        """A command that failed or timed out may still have run, so none is sent again: the session is given up."""
        if self._driver is None:
            raise SessionLost("the Appium session has ended")
        try:
            yield self._driver
        except (WebDriverException, HTTPError) as error:
            cause, cure = _explained(error)
            if cure:
                raise DeviceError(f"{cause}\n{cure}") from None
            self.close()
            raise SessionLost(
                f"the Appium session was lost: {cause}\nCheck the device's cable and Appium's log."
            ) from None

    def _mobile(self, command: str, /, **arguments: Any) -> Any:
        with self._session() as driver:
            return driver.execute_script(f"mobile: {command}", arguments)

    def clear_data(self) -> None:
        if self._driver is None:
            self._driver = self._connect()
            if not self._mobile("isAppInstalled", appId=self.package):
                self.close()
                raise DeviceError(f"{self.package} is not installed on the device\nInstall it, or give --app its APK.")
        try:
            self._mobile("clearApp", appId=self.package)
        except DeviceError as error:
            if self._apk is None or "CLEAR_APP_USER_DATA" not in str(error):
                raise
            self._mobile("removeApp", appId=self.package)
            self._mobile("installApp", appPath=str(self._apk))
        if self._capabilities.get("autoGrantPermissions"):  # clearing the data has revoked them
            self._mobile("changePermissions", permissions="all", appPackage=self.package, action="grant")

    def launch(self) -> None:
        if activity := self._capabilities.get("appActivity"):
            self._mobile("startActivity", component=f"{self.package}/{activity}")
        else:
            self._mobile("activateApp", appId=self.package)

    def stop(self) -> None:
        self._mobile("terminateApp", appId=self.package, timeout=0)

    def source(self) -> str:
        with self._session() as driver:
            return driver.page_source

    def activity(self) -> str:
        return str(self._mobile("getCurrentActivity") or "")

    def new_log_lines(self) -> list[str]:
        with self._session() as driver:
            return [entry["message"] for entry in driver.get_log("logcat")]

    def holds_wake_lock(self) -> bool:
        power = str(self._mobile("shell", command="dumpsys", args=["power"]))
        locks = re.findall(r"(?m)^\s*(?:SCREEN_\w+|FULL)_WAKE_LOCK.*", power)
        locks = [lock for lock in locks if "UiAutomator2" not in lock]  # Appium keeps the screen on itself
        return any(self.package in lock or "'WindowManager" in lock for lock in locks)

    def screenshot(self) -> bytes | None:
        with contextlib.suppress(WebDriverException, HTTPError):  # a secure window refuses
            return self._driver.get_screenshot_as_png() if self._driver else None
        return None

    def tap(self, point: Point) -> None:
        self._mobile("clickGesture", x=point[0], y=point[1])

    def double_tap(self, point: Point) -> None:
        self._mobile("doubleClickGesture", x=point[0], y=point[1])

    def long_press(self, point: Point) -> None:
        self._mobile("longClickGesture", x=point[0], y=point[1], duration=800)

    def drag(self, start: Point, end: Point) -> None:
        self._mobile("dragGesture", startX=start[0], startY=start[1], endX=end[0], endY=end[1])

    def swipe(self, area: Box, direction: str) -> None:
        self._mobile("swipeGesture", **_area(area), direction=direction, percent=0.75)

    def scroll(self, area: Box, direction: str) -> None:
        self._mobile("scrollGesture", **_area(area), direction=direction, percent=0.7)

    def set_text(self, xpath: str, text: str) -> None:
        with self._session() as driver:
            try:
                element = driver.find_element("xpath", xpath)
                if text:
                    driver.execute_script("mobile: replaceElementValue", {"elementId": element.id, "text": text})
                else:
                    element.clear()
            except (NoSuchElementException, StaleElementReferenceException):
                raise NotDone("the field is no longer on the screen") from None
            except InvalidElementStateException:  # some fields take text only from a keyboard
                element.click()
                driver.execute_script("mobile: type", {"text": text})

    def press(self, keycode: int) -> None:
        self._mobile("pressKey", keycode=keycode)

    def pause_and_resume(self) -> None:
        self._mobile("backgroundApp", seconds=1)

    def rotate(self, landscape: bool) -> None:
        with self._session() as driver:
            driver.orientation = "LANDSCAPE" if landscape else "PORTRAIT"

    def open_link(self, url: str) -> None:
        self._mobile("deepLink", url=url, package=self.package, waitForLaunch=False)

    def close(self) -> None:
        driver, self._driver = self._driver, None
        with contextlib.suppress(WebDriverException, HTTPError):
            if driver:
                driver.quit()
