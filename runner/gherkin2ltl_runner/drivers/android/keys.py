"""Turns key names, as Playwright writes them, into the codes of android.view.KeyEvent."""

from gherkin2ltl_runner.gui.driver import NotActionable

HOME, BACK, ENTER = 3, 4, 66
MOVE_HOME = 122  # to the start of a text. "Home" alone is the phone's button
_CODES = {"Enter": ENTER, "Escape": 111, "Tab": 61, "Space": 62, "Backspace": 67, "Delete": 112, "Insert": 124}
_CODES |= {"Home": HOME, "Menu": 82, "End": 123, "PageUp": 92, "PageDown": 93}
_CODES |= {"ArrowUp": 19, "ArrowDown": 20, "ArrowLeft": 21, "ArrowRight": 22}
_CODES |= {chr(ord("a") + n): 29 + n for n in range(26)} | {str(n): 7 + n for n in range(10)}
_CODES |= {f"F{n}": 130 + n for n in range(1, 13)}
_MODIFIERS = {"Shift": 0x1, "Alt": 0x2, "Control": 0x1000, "Meta": 0x10000}


def key_event(chord: str) -> tuple[int, int]:
    """Return the key code and the meta state of a chord such as "Enter" or "Control+a"."""
    *held, key = chord.split("+")
    code = MOVE_HOME if held and key == "Home" else _CODES.get(key) or _CODES.get(key.lower())
    if code is None or not set(held) <= _MODIFIERS.keys():
        raise NotActionable(f"Android has no key {chord!r}")
    return code, sum(_MODIFIERS[name] for name in set(held))
