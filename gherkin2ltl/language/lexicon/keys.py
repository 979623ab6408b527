"""Reads the names of keys and chords, and spells them as Playwright does."""

import re

_SIDES = ("up", "down", "left", "right")
# These are keys even in quotes. No app has a button called "Enter" as often as people press the key.
PLAIN_KEYS = {"enter": "Enter", "return": "Enter", "escape": "Escape", "esc": "Escape", "tab": "Tab", "space": "Space"}
PLAIN_KEYS |= {"spacebar": "Space", "backspace": "Backspace"}
PLAIN_KEYS |= {name: f"Arrow{side.title()}" for side in _SIDES for name in (f"arrow{side}", f"{side}arrow")}
KEYS = PLAIN_KEYS | {name.lower(): name for name in ("Delete", "Home", "End", "Insert", "PageUp", "PageDown", "Menu")}
KEYS |= {"del": "Delete"} | {f"f{n}": f"F{n}" for n in range(1, 13)} | {side: f"Arrow{side.title()}" for side in _SIDES}
MODIFIERS = {"ctrl": "Control", "control": "Control", "alt": "Alt", "option": "Alt", "shift": "Shift"}
MODIFIERS |= dict.fromkeys(("meta", "cmd", "command"), "Meta")
_ORDER = ("Control", "Alt", "Shift", "Meta")

_MODIFIER = f"(?:{'|'.join(MODIFIERS)})"
_NAMED = r"(?:page ?(?:up|down)|arrow (?:up|down|left|right)|(?:up|down|left|right) arrow)"
# "Ctrl+Shift+A", "Ctrl + S", "Ctrl-S" and "Shift Tab".
CHORD = rf"""(?:{_MODIFIER}\s?\+\s?)+(?:{_NAMED.replace(" ", "[ ]")}|[^\s,]+|,)
           | (?:(?:ctrl|cmd|shift|alt|control)(?:-|[ ](?:and[ ])?))+(?:{"|".join(KEYS)}|[a-z\d])(?=[\s,]|$)"""


def squeezed(name: str) -> str:
    return name.lower().replace(" ", "")


def is_key(text: str) -> bool:
    return squeezed(text) in KEYS.keys() - {"menu", "home"} | MODIFIERS.keys()


def is_chord(text: str) -> bool:
    return re.fullmatch(CHORD, text, re.IGNORECASE | re.VERBOSE) is not None


def key_named(text: str) -> str | None:
    """Return Playwright's name for a key or a chord, or None if there is no such key."""
    held = set()
    while is_chord(text) and (first := re.match(rf"({_MODIFIER})(\s?\+\s?|-| and | )", text, re.IGNORECASE)):
        held.add(MODIFIERS[first[1].lower()])
        text = text[first.end() :]
    key = KEYS.get(squeezed(text)) or (None if len(text) != 1 else text.lower() if held else text)
    return key and "+".join([*(each for each in _ORDER if each in held), key])
