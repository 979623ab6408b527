"""Controls an Android device through an Appium server and its UiAutomator2 driver."""

import base64
import contextlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gherkin2ltl_runner.drivers.android import intents, keys, shell_output
from gherkin2ltl_runner.drivers.android.capabilities import is_emulator, is_upload, with_defaults
from gherkin2ltl_runner.drivers.android.connection import FROZEN, Connection, ServerError
from gherkin2ltl_runner.drivers.android.nodes import Point, height, width
from gherkin2ltl_runner.gui.driver import DeviceError, NotActionable, WallClock
from gherkin2ltl_runner.gui.model.screen import Box

RECONNECT_SECONDS = 5.0  # Appium returns as soon as Wi-Fi is switched on, before it has found a network


class NotInstalled(DeviceError):
    def __init__(self, package: str) -> None:
        super().__init__(f"{package} is not installed on the device\nInstall it, or give --app its APK.")


class OtherBuild(DeviceError):
    def __init__(self, package: str) -> None:
        super().__init__(
            f"the {package} on the device is newer than this build, or signed with another key\n"
            f"A run uninstalls it, with its data. To do that now: adb uninstall {package}"
        )


def _area(box: Box) -> dict[str, int]:
    return {"left": box.left, "top": box.top, "width": width(box), "height": height(box)}


class AppiumDevice:
    clock = WallClock()

    def __init__(self, server: str, app: str | Path, capabilities: Mapping[str, Any], may_clear: bool = False) -> None:
        """Take a package or an APK as `app`. `may_clear` allows clearing it even where it is someone's own."""
        self._link, self._may_clear = Connection(server), may_clear
        self._mobile = self._link.mobile
        self._capabilities = with_defaults({"app" if isinstance(app, Path) else "appPackage": str(app), **capabilities})
        self._build = str(self._capabilities.get("app") or "")  # a path on Appium's host, a URL or a cloud's upload
        self.package = str(self._capabilities.get("appPackage", ""))
        self.max_depth = int(self._capabilities["settings"]["snapshotMaxDepth"])
        self._is_installed = self._is_started = False
        self._has_shell = True
        self._language: str | None = None
        # What the device had before we changed it.
        self._connectivity: dict[str, bool] | None = None
        self._night_mode: str | None = None
        self._dark: bool | None = None

    def server_version(self) -> str:
        return self._link.server_version()

    def connect(self) -> Mapping[str, Any]:
        """Start a session if there is none, and return its capabilities."""
        if self._link.session is not None:
            return self._link.session
        try:
            session = self._link.start(self._capabilities)
        except DeviceError as error:
            if re.search(r"(?i)resolve-activity|unable to (find|resolve) the launchable", str(error)):
                raise NotInstalled(self.package) from None
            raise
        self.package = self.package or str(session.get("appPackage", ""))
        self._is_installed = False  # a grid may have handed out another device
        return session

    def install(self) -> None:
        """Put the given build over the installed one, once a session. With none, check that the app is there."""
        self.connect()
        if self._is_installed:
            return
        if self._build and not is_upload(self._build):  # under noReset, Appium leaves an installed app as it is
            timeout = self._capabilities["androidInstallTimeout"]
            try:
                self._mobile("installApp", appPath=self._build, allowTestPackages=True, timeout=timeout)
            except ServerError as error:
                if re.search("UPDATE_INCOMPATIBLE|VERSION_DOWNGRADE", str(error)):
                    raise OtherBuild(self.package) from None
                raise
        elif not self._mobile("isAppInstalled", appId=self.package):
            self.close()
            raise NotInstalled(self.package)
        self._is_installed = True

    def _reinstall(self) -> None:
        self._mobile("removeApp", appId=self.package)
        self._is_installed = False
        self.install()

    def require_leave_to_clear(self) -> None:
        """Raise if the app may hold a person's own data: it is on a physical device, and we did not install it."""
        session = self.connect()
        if not (self._may_clear or self._build or is_emulator(session)):
            raise DeviceError(
                f"every scenario would erase all data of {self.package} on this {session.get('deviceModel') or 'device'}"
                ", which is no emulator. Nothing was erased\n"
                "If that data may go, pass --clear-data, or set clear-data = true. Or use an emulator."
            )

    def clear_data(self) -> None:
        self._is_started = False
        try:
            self.install()
        except OtherBuild:
            self._reinstall()
        self.require_leave_to_clear()
        try:
            self._mobile("clearApp", appId=self.package)
        except ServerError as error:
            if not self._build or is_upload(self._build) or "CLEAR_APP_USER_DATA" not in str(error):
                raise
            self._reinstall()
        if self._capabilities.get("autoGrantPermissions"):  # clearing the data has revoked them
            self._mobile("changePermissions", permissions="all", appPackage=self.package, action="grant")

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
            source = self._link.read(lambda driver: driver.page_source)
        except ServerError as error:
            if FROZEN in str(error):  # only with enableMultiWindows off. With it on, the window is left out
                return "<hierarchy/>"
            raise
        if " bounds=" in source and " showing-hint=" not in source:  # since 7.2.0, every node has it
            raise DeviceError(
                "the UiAutomator2 server on the device is older than 7.2.0, and leaves fields' errors out\n"
                "Run `appium driver update uiautomator2 --unsafe`. In a cloud, ask for Appium 3."
            )
        return source

    def activity(self) -> str:
        return str(self._link.read(lambda driver: driver.execute_script("mobile: getCurrentActivity")) or "")

    def language(self) -> str:
        if self._language is None:
            self._language = str(self._mobile("deviceInfo").get("locale", "")).partition("_")[0]
        return self._language

    def new_log_lines(self) -> list[str]:
        return [entry["message"] for entry in self._link.send(lambda driver: driver.get_log("logcat"))]

    def notification_tickers(self) -> list[str]:
        """List the notifications' tickers. Before Android 10, Appium Settings must be given access to them by hand."""
        try:
            return shell_output.tickers_of(self._mobile("getNotifications"))
        except ServerError:
            return []

    def _shell(self, command: str) -> str:
        """Run a shell command. Return "" if it fails, as it does unless Appium was started with the adb_shell flag."""
        try:
            return str(self._mobile("shell", command=command)) if self._has_shell else ""
        except ServerError as error:
            self._has_shell = "adb_shell" not in str(error)
            return ""

    def activity_and_tickers(self) -> tuple[str, list[str]]:
        """Fetch both in one call, by running the two shell commands that Appium would run."""
        said = self._shell("dumpsys window displays; am broadcast -a io.appium.settings.notifications")
        activity, posted = shell_output.focused_activity(said), shell_output.posted_notifications(said)
        return activity or self.activity(), shell_output.tickers_of(posted) if posted else self.notification_tickers()

    def holds_wake_lock(self) -> bool:
        return shell_output.keeps_awake(str(self._mobile("shell", command="dumpsys", args=["power"])), self.package)

    def screenshot(self) -> bytes | None:
        return self._link.screenshot()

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
        element = self._link.send(lambda driver: driver.find_element("xpath", xpath))
        if text.endswith("\\n"):  # the on-device server would take these two characters for Enter
            self._mobile("replaceElementValue", elementId=element.id, text=text[:-1])
            self.press(*keys.key_event("n"))
        elif text:
            self._mobile("replaceElementValue", elementId=element.id, text=text)
        else:
            self._link.send(lambda _driver: element.clear())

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
        self._link.send(lambda driver: setattr(driver, "orientation", "LANDSCAPE" if landscape else "PORTRAIT"))

    def open_link(self, url: str) -> None:
        try:  # without waiting, `am` keeps its error to itself
            said = str(self._mobile("startActivity", intent=intents.link_intent(self.package, url), wait=True))
        except ServerError as error:
            said = f"Error: {error}"
        if "unable to resolve intent" in said.lower():
            raise NotActionable(f"{self.package} has no screen for the link {url} that a browser may open")
        if re.search(r"(?m)^Error", said):
            raise ServerError(f"the link {url} could not be opened: {said}")

    def set_offline(self, offline: bool) -> None:
        """Turn Wi-Fi and mobile data off, or back to how they were. Airplane mode may leave Wi-Fi on."""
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
        """Restore the network and dark mode, and end the session."""
        with contextlib.suppress(DeviceError):
            self._reconnect()
            self.set_dark_mode(None)
        self._link.quit()
