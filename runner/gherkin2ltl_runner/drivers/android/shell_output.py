"""Reads what Android's shell commands print."""

import json
import re

_ACTION, _NO_ACTION, _NO_ENTER_ACTION = 0xFF, 1, 0x40000000  # of EditorInfo.imeOptions
_EDITOR = re.compile(r"mInputEditorInfo:\s+inputType=\w+ imeOptions=(\w+)[\s\S]*?actionLabel=(.*) actionId=(\d+)")


def keyboard_action(input_method: str) -> int | None:
    """Work out the action key from `dumpsys input_method`, as Android's own keyboard does."""
    if not (editor := _EDITOR.search(input_method)):
        return None
    options = int(editor[1], 16)
    action = int(editor[3]) if editor[2] != "null" else options & _ACTION
    return 0 if options & _NO_ENTER_ACTION or (editor[2], action) == ("null", _NO_ACTION) else action


def focused_activity(windows: str) -> str | None:
    """Read the focused activity from `dumpsys window displays`. Return None if there are several displays."""
    found = re.findall(r"(?m)^\s*mFocusedApp=.*Record\{.*\s[^\s/}]+/([^\s/},]+)", windows)
    return found[0] if len(found) == 1 else None


def posted_notifications(broadcast: str) -> object:
    """Parse the Appium Settings app's answer to a request for the notifications."""
    try:
        return json.loads(data[1]) if (data := re.search(r'result=-1, data="(.+)"', broadcast)) else None
    except ValueError:
        return None


def tickers_of(posted: object) -> list[str]:
    notifications = posted.get("statusBarNotifications", []) if isinstance(posted, dict) else []
    return [ticker for each in notifications if (ticker := each["notification"].get("tickerText"))]


def keeps_awake(power: str, package: str) -> bool:
    locks = re.findall(r"(?m)^\s*(?:SCREEN_\w+|FULL)_WAKE_LOCK.*", power)
    locks = [lock for lock in locks if "UiAutomator2" not in lock]  # Appium keeps the screen on itself
    return any(package in lock or "'WindowManager" in lock for lock in locks)
