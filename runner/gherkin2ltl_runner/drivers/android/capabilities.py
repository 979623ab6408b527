"""Builds the capabilities of an Appium session: our defaults, the user's, and those that cannot be changed."""

import re
from collections.abc import Mapping
from typing import Any

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.drivers.android.dumps import MAX_DEPTH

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
_DEFAULTS = {
    "platformName": "Android",
    "automationName": "UiAutomator2",
    "autoLaunch": False,
    "allowTestPackages": True,  # Android Studio's Run button makes test-only builds
    "androidInstallTimeout": 180_000,
    "newCommandTimeout": 600,
    "disableWindowAnimation": True,
    "hideKeyboard": True,  # it covers widgets, and closing it may press Back
    "uiautomator2ServerReadTimeout": 60_000,
}
# Under these Appium would clear the app before we know whose it is, or keep crashes out of the log.
_IGNORED = ("noReset", "fullReset", "fastReset", "skipLogcatCapture", "logcatFormat", "logcatFilterSpecs")
# A device's serial number, maker and model, of an emulator on a cable's port or over the network.
EMULATOR = r"(?i)^emulator-\d+ |sdk_gphone|sdk built for|genymo(bile|tion)|cuttlefish|redroid|waydroid"
IDENTITY = ("deviceUDID", "deviceManufacturer", "deviceModel")


def is_upload(app: str) -> bool:
    """Return whether this is a cloud's own name for a build, such as bs://… or storage:…, and no path or URL."""
    return re.match(r"(?!https?:)[a-z][a-z-]+:", app) is not None


def is_emulator(session: Mapping[str, Any]) -> bool:
    return re.search(EMULATOR, " ".join(str(session.get(key)) for key in IDENTITY)) is not None


def locale_capabilities(locale: str) -> dict[str, str]:
    """Return those that set the whole device's locale. Appium ignores a language that has no country."""
    parts = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?[-_]([A-Za-z]{2}|\d{3})", locale)
    if parts is None:
        raise UsageError(f"on Android a locale needs a language and a country, as in de-DE; {locale!r} does not do")
    return {"language": parts[1], "locale": parts[3]} | ({"localeScript": parts[2]} if parts[2] else {})


def flatten(capabilities: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the `appium:` prefixes, and unpack `appium:options`."""
    flat = {name.removeprefix("appium:"): value for name, value in capabilities.items()}
    if not isinstance(options := flat.pop("options", {}), dict):
        raise UsageError("the capability options must be a JSON object")
    return flat | flatten(options) if options else flat


def with_defaults(capabilities: Mapping[str, Any]) -> dict[str, Any]:
    """Add a user's capabilities and Appium settings to ours."""
    given = {name: value for name, value in flatten(capabilities).items() if name not in _IGNORED}
    singles = {name[9:-1]: given.pop(name) for name in list(given) if re.fullmatch(r"settings\[.+\]", name)}
    if not isinstance(settings := given.get("settings", {}), dict):
        raise UsageError("the capability settings must be a JSON object")
    if not isinstance(given.get("androidInstallTimeout", 0), int):
        raise UsageError("the capability androidInstallTimeout must be a whole number of milliseconds")
    if given.get("userProfile"):
        raise UsageError("the capability userProfile cannot be used: Appium would not clear that user's data")
    # A cloud knows an upload only as the session starts, so there it is Appium that must replace the installed build.
    resets = {"noReset": False, "enforceAppInstall": True} if is_upload(str(given.get("app"))) else {"noReset": True}
    return _DEFAULTS | given | resets | {"settings": SETTINGS | settings | singles}
