"""Tracks what a screen does not show of the app's state, by which the map may split an abstract state."""

from collections.abc import Iterable, Sequence

from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl_runner.gui.model.screen import Screen, Widget, digest
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.abstraction import AbstractState, blurred
from gherkin2ltl_runner.search.model.addresses import address_of
from gherkin2ltl_runner.search.model.app_model import USER, Data, Effect, RefinedState

# Each further value of a feature makes more transitions to store, and explains fewer.
MAX_STREAK = 5
MAX_SETTINGS = 12
MODE = f"{USER} mode"  # starts the kind of write that a switch of menus makes


def data_written(positions: Iterable[Position]) -> Data:
    """Sum up what was written by kinds of request, so that a second item in the basket makes no new state.

    Getting past a password counts too, by the name that was given with it.
    """
    kinds = set()
    for position in positions:
        kinds |= set(map(blurred, position.writes))
        is_a_link = position.widget and position.widget.link  # what that stores is only where the user has been
        if position.previous and position.previous.storage not in ("", position.screen.storage) and not is_a_link:
            kinds.add("storage")
        filled = [w for w in position.previous.widgets if w.role == "field" and w.value] if position.previous else []
        if any(map(_is_password, filled)) and not any(map(_is_password, position.screen.widgets)):
            kinds.add(f"{USER} {digest([field.value for field in filled if not _is_password(field)])}")
    return frozenset(kinds)


def _is_password(widget: Widget) -> bool:
    return widget.rules.kind == "password"


def effect_of(move: MacroAction, stayed: bool) -> Effect:
    last = move.actions[-1].verb
    if move.changes_data:
        return Effect.SUBMITS if len(move.actions) > 1 else Effect.NONE if last == Verb.TYPE else Effect.SETS
    return Effect.COUNTS if stayed and last == Verb.TAP else Effect.NONE


class History:
    """Tracks the data and settings that one walk has changed since the start of its gap."""

    def __init__(self, trace: Sequence[Position]) -> None:
        self.data = data_written(trace)
        self._routine = data_written(trace[:1])  # what the launch writes too, such as a page view
        self.has_changed_data = False
        self.settings: dict[str, str] = {}  # the switches and choices that are no longer as they were at the start
        self._last_move, self._streak, self._came_from = "", 0, ""

    def written_at(self, position: Position) -> Data:
        return data_written([position]) - self._routine

    def note(self, position: Position) -> None:
        written = self.written_at(position)
        self.data |= written
        self.has_changed_data |= bool(written or (position.action and position.action.verb.has(Trait.CHANGES_DATA)))

    def note_move(self, move: MacroAction, before: Screen, after: Screen, left: str) -> None:
        """Note what a move has changed. `left` is the abstract state that it has left, if it has."""
        self._streak = 0 if left else min(self._streak + 1 if move.key == self._last_move else 1, MAX_STREAK)
        self._last_move, self._came_from = move.key, left or self._came_from
        if left and Cue.FORM in move.traits and move.continues and not after.capabilities.records_effects:
            self.data |= {move.tapped}
        if after.content == before.content or move.on_data:
            return
        self._note_mode(before, after)
        was, action = {w.name: w.checked for w in before.widgets if w.role == "checkbox"}, move.actions[0]
        changes = {
            w.name: "flipped" for w in after.widgets if w.role == "checkbox" and was.get(w.name) == (not w.checked)
        }
        if action.target and (action.verb == Verb.SELECT or (action.verb == Verb.CHECK and not changes)):
            changes[action.target.name or ""] = action.value or "chosen"
        for name, value in changes.items():
            if self.settings.pop(f"setting {name}", None) != "flipped" and len(self.settings) < MAX_SETTINGS:
                self.settings[f"setting {name}"] = value

    def _note_mode(self, before: Screen, after: Screen) -> None:
        """Note a stored switch that swaps a page's links. As for another user, known pages may differ under it."""
        if before.url != after.url or before.storage == after.storage:
            return
        was, now = ({address_of(w.link) for w in screen.widgets if w.link} for screen in (before, after))
        if was - now and now - was:
            mode, undone = (f"{MODE} {digest(sorted(links))}" for links in (now - was, was - now))
            self.data = self.data - {undone} if undone in self.data else self.data | {mode}

    def refine(self, screen: Screen, state: AbstractState) -> RefinedState:
        filled = "".join(str(int(bool(widget.value))) for widget in screen.widgets if widget.role == "field")
        # They are tried as explanations in the order of their names: a number sorts first, and "~" last.
        features = {"1 wording": state.wording, "2 filled": filled, **self.settings}
        features |= {f"wrote {kind}": "yes" for kind in sorted(self.data)[:MAX_SETTINGS]}
        features |= {"~1 came from": self._came_from, "~2 streak": str(self._streak or "")}
        mode = state.wording if any(widget.role == "surface" for widget in screen.widgets) else ""
        return RefinedState(state.key, tuple(sorted(item for item in features.items() if item[1])), mode)
