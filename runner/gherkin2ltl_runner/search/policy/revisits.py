"""Schedules known moves again after a change, for a goal that depends on a change made elsewhere."""

from collections import Counter
from collections.abc import Collection

from gherkin2ltl_runner.search.macro_action import MacroAction

MAX_REVISITS = 3  # of one move under changed settings, or the sweeps would never end
MAX_REMAKES = 6  # of one change, since each restart undoes it
Key = tuple[str, str]  # an abstract state and a move
_DEFAULTS = ("", "")  # in force while no setting is changed, since a change may also hide something


class Revisits:
    def __init__(self) -> None:
        self._made: Counter[Key] = Counter()
        self._revisits: Counter[Key] = Counter()
        self._in_force = {_DEFAULTS}
        self._makers: dict[str, Key] = {}  # of each setting that is in force
        self._undoing: set[Key] = set()
        self._unfinished: set[Key] = set()  # changes after which a move was made that had not been made under them
        self._tried_under: dict[Key, set[Key]] = {}

    def reason(self, key: Key, move: MacroAction, has_changed_the_screen: bool) -> str:
        """Say why a known move is due again. That is empty if it is not."""
        if move.changes_data or key in self._made:
            is_due = self._made.get(key, 0) < 2 or (key in self._unfinished and self._made[key] < MAX_REMAKES)
            is_useful = has_changed_the_screen and key not in self._in_force and key not in self._undoing
            return "a change" if is_due and is_useful else ""
        if self._in_force <= self._tried_under.get(key, set()) or self._revisits.get(key, 0) >= MAX_REVISITS:
            return ""
        return "in the start's state" if self._in_force == {_DEFAULTS} else "after a change"

    def observe(self, key: Key, is_change: bool, settings: Collection[str], was_chosen: bool) -> None:
        tried_under = self._tried_under.setdefault(key, set())
        self._revisits[key] += was_chosen and bool(tried_under) and not self._in_force <= tried_under
        self._unfinished |= self._in_force - tried_under
        tried_under |= self._in_force
        undone = [self._makers.pop(name) for name in list(self._makers) if name not in settings]
        if undone:
            self._in_force.difference_update(undone)
            self._undoing |= {key} - set(undone)
            return
        new_settings = dict.fromkeys((name for name in settings if name not in self._makers), key)
        if not (is_change or new_settings or key in self._made):
            return
        self._makers |= new_settings
        self._in_force -= {_DEFAULTS} if new_settings else set()
        self._made[key] += 1
        self._in_force.add(key)
        self._unfinished.discard(key)

    def restarted(self) -> None:
        self._in_force = {_DEFAULTS}
        self._makers.clear()
