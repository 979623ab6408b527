"""How much a move is worth trying: optimism for what is untried, tempered by what the app has shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.screen import Screen, digest
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import Environment, ProductState
from gherkin2ltl_runner.search.model.app_model import Evidence
from gherkin2ltl_runner.search.policy.baselines import shaped_reward
from gherkin2ltl_runner.search.policy.priors import goes_on, relevance
from gherkin2ltl_runner.search.policy.revisits import Revisits

FIRST_PASS = 0.011  # untried moves promise at least this; second tries, when no goal words favour them, less
MAX_REPEATS = 4  # in a row, of a move that may work only when repeated
MAX_RETRIES = 8  # of a move that keeps bringing something new
BENEFIT_OF_THE_DOUBT = 15  # tries that a new screen is credited with having led somewhere
LIKE_ROWS = 3  # tried with one result, they speak for the rest

Advice = Callable[[Screen, Sequence[MacroAction], Sequence[str], Sequence[str]], Mapping[str, float]]


@dataclass(frozen=True)
class Tuning:
    """The parts of the planner that the benchmark switches off one by one."""

    words: bool = True
    labels: bool = True
    summaries: bool = True
    advice: Advice | None = None  # a language model's ranking of untried moves


class ActionValues:
    def __init__(self, env: Environment, rng: Random, tuning: Tuning) -> None:
        self._env, self._map, self._tuning = env, env.context.app_model, tuning
        self._salt = rng.random()
        self._appeal: dict[tuple[str, tuple[str, ...]], float] = {}
        self._label_values: dict[str, float] = defaultdict(float)
        self._tries: Counter[tuple[str, str]] = Counter()
        self._tried_at_stage: dict[tuple[str, str, int], set[int]] = defaultdict(set)  # after which restarts
        self._restarts = 0
        self._advised: dict[str, Mapping[str, float]] = {}
        self._seen: set[str] = {env.screen.content}
        self._states: set[str] = set()
        self._productive: dict[tuple[str, str], bool] = {}
        self._revisits = Revisits()

    def of(self, at: ProductState, move: MacroAction) -> float:
        state = at.place[0]
        seen = self._map.tried.get(state, {}).get(move.key)
        if move.flips and f"setting {move.flips}" in self._env.settings and at.automaton is self._env.start_automaton:
            return 0.0  # it would only put the switch back
        if move.actions == (WAIT,) and move.prior < 1:  # nothing says that the screen will change, and waiting is slow
            return 0.0 if seen else FIRST_PASS / 2
        worth = self._untried(state, move) * self._yield_of(state) if seen is None else self._again(at, move, seen)
        if not worth:
            return 0.0
        appeal = self._appeal_of(at, move)
        if seen is None and self._is_like_the_rest(state, move) and appeal < 3:
            return 0.0 if move.on_data else FIRST_PASS
        worth *= (
            appeal * self._advised.get(state, {}).get(move.key, 1.0) * (1 + 4 * self._label_values.get(move.label, 0.0))
        )
        return FIRST_PASS + worth if seen is None else worth

    def _untried(self, state: str, move: MacroAction) -> float:
        record = self._map.labels.get(move.label)
        if record is None or not self._tuning.labels or move.actions[0].verb in (Verb.BACK, Verb.SCROLL, Verb.WAIT):
            return move.prior
        if move.answers:
            return move.prior
        if record.inert == record.tries:
            return move.prior * 0.3**record.tries
        # A label that always leads to one place is a menu bar; one that does not, such as OK, is worth each try.
        return move.prior * (0.7 if len(record.results) > 1 else 0.4**record.tries)

    def _yield_of(self, state: str) -> float:
        """A screen whose moves keep leading nowhere, such as a list of languages, is left for last."""
        record = self._map.states.get(state)
        return (record.left + BENEFIT_OF_THE_DOUBT) / (record.tries + BENEFIT_OF_THE_DOUBT) if record else 1.0

    def _is_like_the_rest(self, state: str, move: MacroAction) -> bool:
        record = self._map.kinds.get((state, move.kind))
        return record is not None and record.tries >= LIKE_ROWS - move.on_data and len(record.results) == 1

    def _again(self, at: ProductState, move: MacroAction, seen: Evidence) -> float:
        key = (at.place[0], move.key)
        tries = self._tries.get(key, 0)
        attempts = self._tried_at_stage.get((*key, at.automaton.stage), ())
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
        if seen.changed and not attempts and at.automaton.stage != self._env.start_automaton.stage:
            return 0.008
        return self._revisits.promise(key, move, seen.changed)

    def may_need_repeating(self, at: ProductState, move: MacroAction) -> bool:
        target = move.actions[0].target
        stays = list(self._map.edges.get(at.place, {}).get(move.key, ())) == [at.place]
        return stays and len(move.actions) == 1 and target is not None and goes_on(target.name or "")

    def _appeal_of(self, at: ProductState, move: MacroAction) -> float:
        goals = at.automaton.words
        if (move.key, goals) not in self._appeal:
            nearness = max((relevance(move.words, goal) / rank for rank, goal in enumerate(goals[:3], 1)), default=0.0)
            jitter = int(digest(self._salt, move.key)[:4], 16) / 0xFFFF  # the seed breaks ties
            self._appeal[move.key, goals] = (1 + 8 * nearness * self._tuning.words) * (1 + 0.1 * jitter)
        return self._appeal[move.key, goals]

    def consult(self, at: ProductState) -> None:
        state = at.place[0]
        if self._tuning.advice and state not in self._advised:
            moves = self._env.action_space.moves(at.screen).values()
            untried = [move for move in moves if move.key not in self._map.tried.get(state, {})]
            tried = [key for _, key in self._tries if key.startswith("I tap")][-8:]
            self._advised[state] = (
                self._tuning.advice(at.screen, untried, at.automaton.words, tried) if len(untried) > 1 else {}
            )

    def restarted(self) -> None:
        self._restarts += 1
        self._revisits.restarted()

    def observe(self, before: ProductState, move: MacroAction, was_chosen: bool) -> None:
        env, key = self._env, (before.place[0], move.key)
        self._tries[key] += 1
        self._tried_at_stage[*key, before.automaton.stage].add(self._restarts)
        if env.automaton.remaining < before.automaton.remaining:
            self._label_values[move.label] = max(shaped_reward(before.automaton, env.automaton), 0.0)
        state, changed = env.action_space.state(env.screen), env.screen.content != before.screen.content
        is_new = env.screen.content not in self._seen
        only_looks = move.actions[0].verb in (Verb.BACK, Verb.WAIT, Verb.HOVER)
        # Something new at a place that was known: the move has changed the app's data.
        has_effect = is_new and not only_looks and (move.changes_data or state.key in self._states)
        self._productive[key] = has_effect
        self._seen.add(env.screen.content)
        self._states |= {state.key, before.place[0]}
        is_change = changed and move.actions[0].verb != Verb.SCROLL and (has_effect or move.changes_data)
        self._revisits.observe(key, is_change, env.settings, was_chosen)
