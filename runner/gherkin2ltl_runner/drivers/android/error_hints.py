"""Shortens Appium's errors, and says what a user can do about each."""

import re

WRONG_PATH = "requested resource could not be found"
HINTS = {
    r"could not find a connected|not in the list of connected|no devices|unable to find an active device|device .*(offline|unauthorized|not found)": (
        "Start an emulator or plug in a phone, and check that `adb devices` lists it."
    ),
    r"ANDROID_HOME|ANDROID_SDK_ROOT": "Set ANDROID_HOME to the Android SDK's folder before starting Appium.",
    r"could not find a driver": "Run `appium driver install uiautomator2`.",
    WRONG_PATH: "Leave /wd/hub out of --server: Appium 2 and later do not use it.",
    r"adb_shell": "To read wake locks, start Appium with `--allow-insecure uiautomator2:adb_shell`.",
    r"CLEAR_APP_USER_DATA": "This phone forbids clearing an app's data. Give --app the APK, which is then reinstalled.",
    r"INJECT_EVENTS|WRITE_SECURE_SETTINGS": "In the phone's developer options, turn on USB debugging (Security settings).",
    r"aapt2": "Install the Android SDK's build tools, or give the capabilities appPackage and appActivity.",
    r"does not exist or is not accessible": (
        "Appium looks for the APK on its own host. Give --app android:PACKAGE --capability app=URL, or a path there."
    ),
    r"INSTALL_(PARSE_)?FAILED": "Check that `adb install` takes this APK.",
}


def explain(error: Exception) -> tuple[str, str | None]:
    """Return the error's first line, and a hint if there is one."""
    message = str(getattr(error, "msg", None) or type(error).__name__)
    message = message.removeprefix(
        "An unknown server-side error occurred while processing the command. Original error: "
    )
    hint = next((hint for sign, hint in HINTS.items() if re.search(sign, message, re.IGNORECASE)), None)
    reason = re.search(r"INSTALL_\w+|CLEAR_APP_USER_DATA|unable to resolve Intent", message)  # adb says it further down
    first = message.partition("\n")[0]
    return (first if reason is None or reason[0] in first else f"{first} ({reason[0]})"), hint
