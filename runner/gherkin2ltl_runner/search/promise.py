"""How much a move is worth trying: optimism for what is untried, tempered by what the app has shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from gherkin2ltl.language.meaning import Verb
from gherkin2ltl_runner.gui.screen import Screen, digest
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.search.app_map import Evidence
from gherkin2ltl_runner.search.baselines import shaped_reward
from gherkin2ltl_runner.search.hunches import goes_on, relevance
from gherkin2ltl_runner.search.moves import Move
from gherkin2ltl_runner.search.sweep import Sweep
from gherkin2ltl_runner.search.walker import Walker, Whereabouts

FIRST_PASS = 0.011  # untried moves promise at least this; second tries, when no goal words favour them, less
MAX_REPEATS = 4  # in a row, of a move that may work only when repeated
MAX_RETRIES = 8  # of a move that keeps bringing something new
BENEFIT_OF_THE_DOUBT = 15  # tries that a new screen is credited with having led somewhere
LIKE_ROWS = 3  # tried with one result, they speak for the rest

Advice = Callable[[Screen, Sequence[Move], Sequence[str], Sequence[str]], Mapping[str, float]]


@dataclass(frozen=True)
class Tuning:
    """The parts of the planner that the benchmark switches off one by one."""

    words: bool = True
    labels: bool = True
    summaries: bool = True
    advice: Advice | None = None  # a language model's ranking of untried moves


class Promise:
    def __init__(self, walker: Walker, rng: Random, tuning: Tuning) -> None:
        self._walker, self._map, self._tuning = walker, walker.kit.app_map, tuning
        self._salt = rng.random()
        self._appeal: dict[tuple[str, tuple[str, ...]], float] = {}
        self._label_values: dict[str, float] = defaultdict(float)
        self._tries: Counter[tuple[str, str]] = Counter()
        self._tried_at_stage: dict[tuple[str, str, int], set[int]] = defaultdict(set)  # after which restarts
        self._restarts = 0
        self._advised: dict[str, Mapping[str, float]] = {}
        self._seen: set[str] = {walker.screen.content}
        self._looks: set[str] = set()
        self._productive: dict[tuple[str, str], bool] = {}
        self._sweep = Sweep()

    def of(self, at: Whereabouts, move: Move) -> float:
        look = at.place[0]
        seen = self._map.tried.get(look, {}).get(move.key)
        if move.flips and f"setting {move.flips}" in self._walker.settings and at.cursor is self._walker.start_cursor:
            return 0.0  # it would only put the switch back
        if move.actions == (WAIT,) and move.prior < 1:  # nothing says that the screen will change, and waiting is slow
            return 0.0 if seen else FIRST_PASS / 2
        worth = self._untried(look, move) * self._yield_of(look) if seen is None else self._again(at, move, seen)
        if not worth:
            return 0.0
        appeal = self._appeal_of(at, move)
        if seen is None and self._is_like_the_rest(look, move) and appeal < 3:
            return 0.0 if move.on_data else FIRST_PASS
        worth *= (
            appeal * self._advised.get(look, {}).get(move.key, 1.0) * (1 + 4 * self._label_values.get(move.label, 0.0))
        )
        return FIRST_PASS + worth if seen is None else worth

    def _untried(self, look: str, move: Move) -> float:
        record = self._map.labels.get(move.label)
        if record is None or not self._tuning.labels or move.actions[0].verb in (Verb.BACK, Verb.SCROLL, Verb.WAIT):
            return move.prior
        if move.answers:
            return move.prior
        if record.inert == record.tries:
            return move.prior * 0.3**record.tries
        # A label that always leads to one place is a menu bar; one that does not, such as OK, is worth each try.
        return move.prior * (0.7 if len(record.results) > 1 else 0.4**record.tries)

    def _yield_of(self, look: str) -> float:
        """A screen whose moves keep leading nowhere, such as a list of languages, is left for last."""
        record = self._map.looks.get(look)
        return (record.left + BENEFIT_OF_THE_DOUBT) / (record.tries + BENEFIT_OF_THE_DOUBT) if record else 1.0

    def _is_like_the_rest(self, look: str, move: Move) -> bool:
        record = self._map.kinds.get((look, move.kind))
        return record is not None and record.tries >= LIKE_ROWS - move.on_data and len(record.results) == 1

    def _again(self, at: Whereabouts, move: Move, seen: Evidence) -> float:
        key = (at.place[0], move.key)
        tries = self._tries.get(key, 0)
        attempts = self._tried_at_stage.get((*key, at.cursor.stage), ())
        # A move that the formula names may have missed only because of data that the search itself had made.
        if move.wanted and self._restarts not in attempts and len(attempts) < MAX_REPEATS:
            return 1.0
        if not seen.fresh:
            return 0.01 if seen.changed else 0.002
        if tries < MAX_REPEATS and self.may_need_repeating(at, move):
            return 0.4
        if move.on_surface and tries < MAX_RETRIES and move.key not in self._map.edges.get(at.place, {}):
            return 0.3 / (1 + tries)
        if tries < MAX_RETRIES and self._productive.get(key):
            return 0.02 / (1 + tries)
        if seen.changed and move.key not in self._map.edges.get(at.place, {}):
            return 0.01
        if seen.changed and not attempts and at.cursor.stage != self._walker.start_cursor.stage:
            return 0.008
        return self._sweep.promise(key, move, seen.changed)

    def may_need_repeating(self, at: Whereabouts, move: Move) -> bool:
        target = move.actions[0].target
        stays = list(self._map.edges.get(at.place, {}).get(move.key, ())) == [at.place]
        return stays and len(move.actions) == 1 and target is not None and goes_on(target.name or "")

    def _appeal_of(self, at: Whereabouts, move: Move) -> float:
        goals = at.cursor.words
        if (move.key, goals) not in self._appeal:
            nearness = max((relevance(move.words, goal) / rank for rank, goal in enumerate(goals[:3], 1)), default=0.0)
            jitter = int(digest(self._salt, move.key)[:4], 16) / 0xFFFF  # the seed breaks ties
            self._appeal[move.key, goals] = (1 + 8 * nearness * self._tuning.words) * (1 + 0.1 * jitter)
        return self._appeal[move.key, goals]

    def consult(self, at: Whereabouts) -> None:
        look = at.place[0]
        if self._tuning.advice and look not in self._advised:
            moves = self._walker.repertoire.moves(at.screen).values()
            untried = [move for move in moves if move.key not in self._map.tried.get(look, {})]
            tried = [key for _, key in self._tries if key.startswith("I tap")][-8:]
            self._advised[look] = (
                self._tuning.advice(at.screen, untried, at.cursor.words, tried) if len(untried) > 1 else {}
            )

    def restarted(self) -> None:
        self._restarts += 1
        self._sweep.restarted()

    def observe(self, before: Whereabouts, move: Move, was_chosen: bool) -> None:
        walker, key = self._walker, (before.place[0], move.key)
        self._tries[key] += 1
        self._tried_at_stage[*key, before.cursor.stage].add(self._restarts)
        if walker.cursor.remaining < before.cursor.remaining:
            self._label_values[move.label] = max(shaped_reward(before.cursor, walker.cursor), 0.0)
        look, changed = walker.repertoire.look(walker.screen), walker.screen.content != before.screen.content
        is_new = walker.screen.content not in self._seen
        only_looks = move.actions[0].verb in (Verb.BACK, Verb.WAIT, Verb.HOVER)
        # Something new at a place that was known: the move has changed the app's data.
        has_effect = is_new and not only_looks and (move.changes_data or look.key in self._looks)
        self._productive[key] = has_effect
        self._seen.add(walker.screen.content)
        self._looks |= {look.key, before.place[0]}
        is_change = changed and move.actions[0].verb != Verb.SCROLL and (has_effect or move.changes_data)
        self._sweep.observe(key, is_change, walker.settings, was_chosen)
