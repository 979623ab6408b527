"""Talks to an Appium server over HTTP, and turns every answer that is not a success into an exception."""

import contextlib
import ipaddress
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from appium import webdriver
from appium.options.common import AppiumOptions
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from appium.webdriver.errorhandler import MobileErrorHandler
from selenium.common import exceptions
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy, ProxyType
from urllib3.exceptions import HTTPError, ProxyError, ReadTimeoutError, SSLError

from gherkin2ltl_runner.drivers.android.device import Refused
from gherkin2ltl_runner.drivers.android.error_hints import HINTS, WRONG_PATH, explain
from gherkin2ltl_runner.gui.driver import DeviceError, NotActionable, SessionLost

STATUS_SECONDS = 10
COMMAND_SECONDS = 90  # above uiautomator2ServerReadTimeout, so that Appium gives up first and says why
QUEUE_SECONDS = 900  # a grid or a cloud holds the request until a device is free. Selenium Grid's own limit is 300
READ_ATTEMPTS = 3
FROZEN = "waiting for the root AccessibilityNodeInfo"
_LOST = re.compile(
    r"instrumentation process is not running|Could not proxy command|socket hang up|ECONNRE|timeout of \d+ms"
    r"|has already finished|not started or terminated"
)
_PLAIN_APPIUM = "The server is ready to accept new connections"
Answer = TypeVar("Answer")


class ServerError(DeviceError):
    """Reports that one command failed. The session lives on."""


class _ForeignAnswer(WebDriverException):
    """Reports that a gateway, a grid or a cloud answered in Appium's place, so the command may or may not have run."""


class _StrictConnection(AppiumConnection):
    """Raises unless the answer is a success. The client alone returns a gateway's error page as a command's result."""

    def execute(self, command: str, params: Any) -> Any:
        try:
            response = super().execute(command, params)  # type: ignore[no-untyped-call]
        except (UnicodeDecodeError, TypeError):
            raise _ForeignAnswer("something answered in Appium's place, and not in JSON") from None
        MobileErrorHandler().check_response(response)
        MobileErrorHandler().check_response({"value": response})  # an error that came with status 200
        # Selenium adds a status, and no session, to what it could not parse.
        if response.get("status") or ("status" in response and "sessionId" not in response):
            words = " ".join(re.sub(r"<[^>]*>", " ", str(response["value"])).split())[:200]
            raise _ForeignAnswer(f"something answered in Appium's place (status {response['status'] or 200}): {words}")
        return response


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Connection:
    """Holds one session at a time on one server."""

    def __init__(self, server: str) -> None:
        self._url = urlsplit(server)
        self._address = self._url._replace(netloc=self._url.netloc.rpartition("@")[2]).geturl()
        self._driver: webdriver.Remote | None = None

    @property
    def session(self) -> Mapping[str, Any] | None:
        """Return the open session's capabilities, which describe the device, or None if there is no session."""
        return self._driver.capabilities if self._driver else None

    def _config(self, seconds: int) -> AppiumClientConfig:
        is_local = _is_loopback(self._url.hostname or "")
        return AppiumClientConfig(
            self._address,
            timeout=seconds,
            username=unquote(self._url.username or ""),
            password=unquote(self._url.password or ""),
            proxy=Proxy({"proxyType": ProxyType.DIRECT if is_local else ProxyType.SYSTEM}),
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )

    def _unreachable(self, error: HTTPError) -> DeviceError:
        if isinstance(error, ProxyError):
            hint = "The proxy in http_proxy or https_proxy failed. To pass it by, list the server in no_proxy."
        elif isinstance(error, SSLError):
            hint = f"No secure connection could be made: {error}"
        else:
            hint = "Start one with `appium`, or name yours with --server."
        return DeviceError(f"no Appium server answers at {self._address}\n{hint}")

    def _status(self) -> dict[str, Any]:
        """Return what the server says of itself, or nothing if it does not speak WebDriver."""
        link: Any = _StrictConnection(client_config=self._config(STATUS_SECONDS))
        link.add_command("status", "GET", "/status")
        try:
            status = link.execute("status", {})["value"]
        except HTTPError as error:
            raise self._unreachable(error) from None
        except WebDriverException:
            return {}
        return status if isinstance(status, dict) else {}

    def server_version(self) -> str:
        status = self._status()
        if "ready" not in status:
            hint = HINTS[WRONG_PATH] if "/wd/hub" in self._address else "Name your Appium server with --server."
            raise DeviceError(f"what answers at {self._address} is not an Appium server\n{hint}")
        return str(status.get("build", {}).get("version", "unknown"))

    def is_plain_appium(self) -> bool:
        """Return whether Appium itself answers, and not a grid or a cloud."""
        return self._status().get("message") == _PLAIN_APPIUM

    def start(self, capabilities: Mapping[str, Any]) -> Mapping[str, Any]:
        """Start a session, and return its capabilities. Any request may take as long as an install, and then some."""
        install_seconds = capabilities["androidInstallTimeout"] // 1000
        config = self._config(QUEUE_SECONDS + install_seconds)
        options = AppiumOptions().load_capabilities(dict(capabilities))
        try:
            self._driver = webdriver.Remote(_StrictConnection(client_config=config), options=options)
        except ReadTimeoutError:
            raise DeviceError(
                f"{self._address} took the request, but started no session in {config.timeout} seconds\n"
                "A grid or a cloud may have no free device that fits the capabilities."
            ) from None
        except HTTPError as error:
            raise self._unreachable(error) from None
        except _ForeignAnswer as error:
            raise SessionLost(f"no session was started: {error.msg}\nCheck --server, and its user and key.") from None
        except (WebDriverException, KeyError, TypeError) as error:  # the last two: it is not an Appium server
            cause, hint = explain(error)
            raise DeviceError(
                f"Appium could not start a session: {cause}\n{hint or 'Its own log says more.'}"
            ) from None
        config.timeout = COMMAND_SECONDS + install_seconds
        return self._driver.capabilities

    def send(self, command: Callable[[webdriver.Remote], Answer]) -> Answer:
        """Run a command once. One that was cut off may still have run, so the session is then given up."""
        if self._driver is None:
            raise SessionLost("the Appium session has ended")
        try:
            return command(self._driver)
        except (exceptions.NoSuchElementException, exceptions.StaleElementReferenceException):
            raise NotActionable("the field is no longer on the screen") from None
        except (exceptions.InvalidElementStateException, exceptions.InvalidArgumentException) as error:
            raise Refused(explain(error)[0]) from None
        except (WebDriverException, HTTPError) as error:
            cause, hint = explain(error)
            is_lost = isinstance(error, HTTPError | _ForeignAnswer | exceptions.InvalidSessionIdException)
            if is_lost or _LOST.search(cause):
                self.quit()
                raise SessionLost(
                    f"the Appium session was lost: {cause}\nCheck the way to the device, and Appium's log."
                ) from None
            raise ServerError(f"{cause}\n{hint or 'Appium’s own log says more.'}") from None

    def read(self, command: Callable[[webdriver.Remote], Answer]) -> Answer:
        """Run a command that changes nothing, and retry it: it fails by chance when a window closes under it."""
        for _ in range(READ_ATTEMPTS - 1):
            try:
                return self.send(command)
            except (ServerError, NotActionable) as error:
                if FROZEN in str(error):
                    raise
        try:
            return self.send(command)
        except NotActionable as error:
            raise ServerError(f"the screen could not be read: {error}") from None

    def mobile(self, command: str, /, **arguments: Any) -> Any:
        """Run one of the UiAutomator2 driver's `mobile:` commands."""
        return self.send(lambda driver: driver.execute_script(f"mobile: {command}", arguments))

    def screenshot(self) -> bytes | None:
        with contextlib.suppress(WebDriverException, HTTPError):  # a secure window refuses
            return self._driver.get_screenshot_as_png() if self._driver else None
        return None

    def quit(self) -> None:
        driver, self._driver = self._driver, None
        with contextlib.suppress(WebDriverException, HTTPError):
            if driver:
                driver.quit()
