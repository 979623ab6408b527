"""Picks the moves that are worth a try, and works out the features that each is judged by."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import OFFERED
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.text.matching import stems
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.addresses import address_of, area_of, is_endless, is_paged, patterns_of
from gherkin2ltl_runner.search.model.app_model import Data, Evidence, Record, user_in
from gherkin2ltl_runner.search.policy.priors import Features, relevance
from gherkin2ltl_runner.search.policy.revisits import Revisits
from gherkin2ltl_runner.search.product_state import ProductState

# These bounds make a search end. Raising one finds rarer goals, and makes every not_found slower.
MAX_REPEATS = 4  # of a move that may work only when repeated, or only under other data
MAX_RETRIES = 8  # of a move that keeps bringing something new
MAX_LIST_PAGES = 8  # of one list, after which its next page is a link like any other
ALIKE = 2  # rows of data that led to one kind of screen, and so speak for the rest of their list
MAX_NAMESAKES = 4  # moves of a screen that bear on the goal alike. More share only the app's own subject, as "ticket"

LATER = 2  # how much deeper a change, a rare gesture or a repeat counts, so that navigation goes first

UNFINISHED = frozenset({Cue.NEXT_STEP, Cue.MENDS, Cue.SIGNS_IN_TO_ACCOUNT})
_ASKED_FOR = frozenset({Cue.NAMES_GOAL, Cue.NAMES_LATER_GOAL, Cue.SHARES_A_WORD, Cue.POINTS_TO_GOAL, Cue.GOALS_ROW})
_NO_NAVIGATION = frozenset(
    {Cue.RARE, Cue.AGAIN, Cue.ENDS_THINGS, Cue.EXPANDED, Cue.FILE, Cue.SAME_PAGE, Cue.ANCHOR, Cue.IDLE_SCROLL}
)


class Candidate(NamedTuple):
    move: MacroAction
    features: Features
    delay: int | None  # what is added to its control's depth to give its rank. None if the goal or a flow asks for it


class Candidates:
    def __init__(self, env: Environment) -> None:
        self._env, self._map = env, env.context.app_model
        self._ending, ending = env.objective.words_of(OFFERED), env.objective.ending
        places = ending.target.chain[1:] if ending and ending.target else []
        self._row = next((each.name for each in places if each.name and each.role == "row"), "")  # of the ending
        self._home = env.screen.home_urls
        self._counts: Counter[tuple[str, str]] = Counter()
        self._episodes: dict[tuple[str, str, int], set[int]] = defaultdict(set)  # in which a move was made at a stage
        self._kinds: Counter[str] = Counter()  # of the rows that this search has tried, on any screen
        self._episode = 0
        self._contents = {env.screen.content}
        self._states: set[str] = set()
        self._productive: set[tuple[str, str]] = set()
        self._advancing: set[str] = set()  # labels, as in FARLEAD
        self._in_flow: dict[str, bool] = {}  # the states that a flow has led to, and whether it has yet to go on
        self._left_behind: set[str] = set()  # forms that stood beside a flow's step, as those in a sidebar do
        self._creating: set[str] = set()  # the states that a "New" has led to, such as a menu of what to make
        self._revisits = Revisits()
        self._seeks_a_field = bool(ending and ending.verb in (Verb.TYPE, Verb.SET, Verb.SELECT))
        self._seeks_a_value = any(each.kind == AssertionKind.VALUE for each in env.objective.observations)
        written = [each.action.target for each in env.context.session.trace if each.action and not each.added]
        self._topic = " ".join(name for target in written[-1:] if target for name in target.names)

    def on(self, at: ProductState, data: Data) -> Iterator[Candidate]:
        """Yield the tries at a state. `data` is what will have been written to the app on arrival."""
        state, moves = at.place[0], self._env.action_space.moves(at.screen)
        tried, goals = self._map.tried.get(state, {}), self._goal_words(at)
        # A visitor's page stands in for a user's until that has been seen. Only its links are likely to be there.
        is_a_stand_in = user_in(data) and not self._map.users.get(state)
        shared = None
        for move in moves.values():
            if (
                move.flips
                and f"setting {move.flips}" in self._env.settings
                and at.automaton is self._env.start_automaton
            ):
                continue  # it would only put the switch back
            if is_a_stand_in and (not move.address or Cue.SIGNS_IN in move.traits):
                continue
            seen = tried.get(move.key)
            history = self._again(at, move, seen, data) if seen else self._untried(state, move, data)
            if not seen and history and (elsewhere := self._seen_under_other_layers(move)):
                history = [Cue.AGAIN, "again: in another case of this screen"]
                if not elsewhere.changed:
                    history.append("again: it did nothing")
            if history is None:
                continue
            bearing = self._bearing(move, goals, moves.values())
            if Cue.LANGUAGE in move.traits and at.screen.capabilities.has_addresses and Cue.NAMES_GOAL not in bearing:
                continue  # neither the goal nor care could read the pages after it
            is_like_others = move.on_data and Cue.LIKE_OTHERS in history
            if is_like_others and not bearing and not move.address:  # a link's page may list other pages
                continue
            shared = shared or self._of_screen(at, len(moves), at.automaton.words)
            if bearing and Cue.ANCHOR in move.traits:
                history.append("an anchor that bears on the goal")
            features = (*move.traits, *history, *bearing, *shared, *self._of_move(at, move, data))
            yield Candidate(move, features, self._delay(state, move, features))

    def _seen_under_other_layers(self, move: MacroAction) -> Evidence | None:
        step = self._map.of_control.get(move.control)
        return self._map.evidence.get(step) if step else None

    def _delay(self, state: str, move: MacroAction, features: Features) -> int | None:
        """Put navigation before change, and the first few of a kind before the rest."""
        is_a_change = move.changes_data or move.key in self._map.writers
        cues = _ASKED_FOR - {Cue.SHARES_A_WORD} if is_a_change else _ASKED_FOR
        is_asked_for = Cue.CROWD not in features and not cues.isdisjoint(features)
        is_asked_for |= Cue.NEW_FORM in features and Cue.ON_TOPIC in features
        if Cue.AGAIN not in features and (
            move.wanted or Cue.NEXT_LEAF in features or not UNFINISHED.isdisjoint(features)
        ):
            return None
        is_fresh = Cue.NAMES_GOAL in features or Cue.GOALS_ROW in features or self._like_tries(state, move) < ALIKE
        if is_asked_for and is_fresh and _NO_NAVIGATION.isdisjoint(set(features) - {Cue.ANCHOR}):
            return None
        if Cue.NEXT_PAGE in features:
            return 0
        is_a_namesake = move.on_data and move.label in self._map.labels and Cue.GOALS_ROW not in features
        is_navigation = (
            not is_a_change and not is_a_namesake and not move.turns_back and _NO_NAVIGATION.isdisjoint(features)
        )
        return (0 if is_navigation else LATER) + int(math.log2(1 + self._like_tries(state, move)))

    def _like_tries(self, state: str, move: MacroAction) -> int:
        """Count the known pages like a link's, or else the tries of like rows or of this label, if they had one result."""
        if move.address:
            kinds = (area_of(move.address, self._home), patterns_of(move.address, self._home)[0])
            return max(3 * self._known_like(move)[2], *(self._map.plain_pages[each] for each in kinds))
        records = (self._label_record(move), self._map.kinds.get((state, move.kind)))
        return max((each.tries for each in records if each and len(each.results) <= 1), default=0)

    def _known_like(self, move: MacroAction) -> tuple[int, int, int]:
        """Count the known pages in a link's section, with its kind of address, and behind links of its name."""
        section, alike = (self._map.patterns[each] for each in patterns_of(move.address, self._home))
        # Each page of a wiki has a "History" and a "Log in" of its own, at an address of its own. Rows
        # that share a link's name are told apart by their addresses.
        namesakes = 0 if move.on_data else self._map.patterns[move.label.rpartition(" ")[0]]
        return max(section, namesakes), max(alike, namesakes), namesakes

    def _bearing(self, move: MacroAction, goals: tuple[str, ...], others: Iterable[MacroAction]) -> tuple[str, ...]:
        if not goals:
            return ()
        bearing = relevance(move.words, goals[0])
        peers = (each for each in others if each.on_data == move.on_data)
        if bearing and sum(relevance(each.words, goals[0]) == bearing for each in peers) > MAX_NAMESAKES:
            bearing += (Cue.CROWD,)
        if Cue.NAMES_GOAL not in bearing and self._names_a_goal(move.words, goals[1:]):
            bearing += (Cue.NAMES_LATER_GOAL,)
        elif not bearing and any(relevance(move.words, goal) for goal in goals[1:3]):
            bearing = ("bears on a later goal",)
        rows = tuple(self._row if goal == self._ending else goal for goal in goals)
        if move.row_words and self._names_a_goal(move.row_words, rows):
            return (*(each for each in bearing if each != Cue.CROWD), Cue.GOALS_ROW)
        if not bearing and move.row_words and relevance(move.row_words, goals[0]):
            return ("in a row about the goal",)
        return bearing

    def _names_a_goal(self, words: str, goals: tuple[str, ...]) -> bool:
        """Return whether the words name a goal. The next action's target does not count: many rows have one."""
        return any(goal != self._ending and Cue.NAMES_GOAL in relevance(words, goal) for goal in goals[:3])

    def _of_screen(self, at: ProductState, moves: int, goals: tuple[str, ...]) -> list[str]:
        screen, record = at.screen, self._map.states.get(at.place[0])
        features = ["any try"]
        if moves <= 5:
            features.append("on a small screen")
        elif moves > 25:
            features.append("on a crowded screen")
        if screen.capabilities.has_addresses:
            features.append("on the web")
        tries_an_exit = record.tries / (record.left + 1) if record else 0
        features += [f"where at most 1 try in {count} has led on" for count in (2, 4, 8, 16) if tries_an_exit >= count]
        if goals and relevance(f"{screen.heading} {screen.title} {address_of(screen.url).partition('?')[0]}", goals[0]):
            features.append(Cue.ON_TOPIC)
        if self._names_a_goal(screen.heading, goals):
            features.append("on a screen that a goal names")
        return features

    def _of_move(self, at: ProductState, move: MacroAction, data: Data) -> Iterator[str]:
        state, alike = at.place[0], self._kinds.get(_kind(move), 0)
        if move.turns_back and self._has_a_way_back(at):
            yield Cue.OTHER_WAY_BACK
        if move.tapped and not move.turns_back:
            yield from (f"{count} of its kind were tried" for count in (4, 8) if alike >= count)
        # A blank form is the likelier, and the plainer, place for a scenario to type.
        if self._seeks_a_field and len(at.automaton.words) <= 1 and alike < ALIKE:
            yield from (
                f"{trait}, and the goal is a field" for trait in (Cue.CREATES, Cue.EDITS) if trait in move.traits
            )
        if self._seeks_a_field and state in self._creating and move.tapped and not move.turns_back:
            yield Cue.NEW_FORM
        if self._seeks_a_value and Cue.EDITS in move.traits:
            yield "edits, and the goal is a field's value"
        known = (self._map.evidence.get(step) for step in self._map.pages.get(move.address, {}).values())
        if at.automaton.words and any(
            seen and relevance(_headings(seen.screen), at.automaton.words[0]) for seen in known
        ):
            yield "to a page that was about the goal"
        if len(self._map.data_under.get(move.address, ())) > 1:
            yield "to a page seen under several kinds of data"
        if Cue.SIGNS_IN in move.traits and self._env.context.filler.has_account:
            yield "leads to a sign-in that can work"
        if move.label in self._advancing:
            yield "has advanced the formula"
        if move.tapped and move.tapped not in self._topic and stems(move.tapped) & stems(self._topic):
            yield "shares a word with the step before"
        if (
            self._in_flow.get(state)
            and move.continues
            and not self._counts.get((state, move.key))
            and Cue.PASSED not in move.traits
            and move.key not in self._left_behind
        ):
            yield Cue.NEXT_STEP
        if (
            at.screen.capabilities.has_addresses
            and not move.tapped
            and len(move.actions) == 1
            and move.actions[0].target
        ):
            yield "works one field or widget of a page"
        if Cue.SAME_PAGE in move.traits and self._shows_a_part(at):
            yield Cue.NEXT_LEAF
        if move.tapped and self._map.homes[move.tapped] > 2:
            yield "on many screens"
            is_a_menu = at.screen.capabilities.has_addresses and not (move.on_data or move.address or move.changes_data)
            is_untried = not move.turns_back and move.label not in self._map.labels
            if is_a_menu and is_untried and self._map.is_in_the_frame(move.tapped):
                yield Cue.NEW_MENU
        if data and move.tapped and move.tapped not in self._map.first_offered:
            yield "offered since data was changed"

    def _has_a_way_back(self, at: ProductState) -> bool:
        moves = self._env.action_space.moves(at.screen)
        tried = self._map.tried.get(at.place[0], {})
        return any(seen.changed and key in moves and moves[key].turns_back for key, seen in tried.items())

    def _goal_words(self, at: ProductState) -> tuple[str, ...]:
        """List the words of what is still sought. Once a Given's page has been reached, its name leads nowhere."""
        reached = self._env.objective.names_met_by(at.screen)
        return tuple(words for words in at.automaton.words if words not in reached) or at.automaton.words

    def _label_record(self, move: MacroAction) -> Record | None:
        """Return what moves with this label have done on any screen."""
        return self._map.labels.get(move.label)

    def _shows_a_part(self, at: ProductState) -> bool:
        """Return whether a goal's text occurs inside a longer text on this screen."""
        texts = self._goal_words(at)
        return any(text != self._ending and text in passage for text in texts for passage in at.screen.passages)

    def _untried(self, state: str, move: MacroAction, data: Data) -> list[str] | None:
        if is_endless(move.address) and not move.wanted:
            return None
        if (self._map.users.get(state) or user_in(data)) in self._map.pages.get(move.address, ()):
            is_due = data not in self._map.data_under[move.address]
            return [] if move.wanted else ["a page known under other data"] if is_due else None
        features: list[str] = [] if move.actions == (WAIT,) or Cue.IDLE_SCROLL in move.traits else [Cue.FIRST_TRY]
        if move.address:
            features += self._of_address(move)
        label, kind = self._label_record(move), self._map.kinds.get((state, move.kind))
        if (
            label
            and not move.address
            and (move.actions[0].target or move.changes_data)
            and Cue.ANSWERS not in move.traits
        ):
            outcome = (
                "did nothing"
                if label.inert == label.tries
                else "varied"
                if len(label.results) > 1
                else "led to one place"
            )
            features.append(f"its label {outcome}{', more than once' if label.tries > 1 else ''}")
        if kind and len(kind.results) == 1:
            features.append(Cue.LIKE_OTHERS if kind.tries >= ALIKE else "like one that was tried")
        return features

    def _of_address(self, move: MacroAction) -> list[str]:
        section, alike, namesakes = self._known_like(move)
        features = ["like a link of that name elsewhere" if namesakes else Cue.UNKNOWN_PAGE]
        if not section:
            features.append("to a new section")
        if not alike:
            features.append("to a new kind of address")
        features += [f"to a section of {count} known pages" for count in (3, 8, 20) if section >= count]
        if is_paged(move.address) and alike < MAX_LIST_PAGES:
            features.append(Cue.NEXT_PAGE)
        return features

    def _again(self, at: ProductState, move: MacroAction, seen: Evidence, data: Data) -> list[str] | None:
        key = (at.place[0], move.key)
        count, episodes = self._counts.get(key, 0), self._episodes.get((*key, at.automaton.stage), ())
        is_untried_here = move.key not in self._map.edges.get(at.place, ())
        # A move that the formula names may have missed only because of data that the search itself had made.
        if move.wanted and self._episode not in episodes and len(episodes) < MAX_REPEATS:
            return []
        if move.actions == (WAIT,) and Cue.CHANGE_EXPECTED not in move.traits:
            return None
        if not seen.fresh:
            reason = "tried in an earlier run only"
        elif count < MAX_REPEATS and self.may_need_repeating(at, move):
            return ["may need repeating"]
        elif count < MAX_RETRIES and move.on_surface and is_untried_here:
            return ["a surface in another mode"]
        elif (
            count < (MAX_REPEATS if move.address else 2)
            and seen.changed
            and data not in self._map.data_under[move.address or key]
        ):
            return ["a page known under other data" if move.address else "tried under other data"]
        elif count < MAX_RETRIES and key in self._productive:
            reason = "it kept bringing something new"
        elif seen.changed and is_untried_here:
            reason = "in another case of this screen"
        elif seen.changed and not episodes and at.automaton.stage != self._env.start_automaton.stage:
            reason = "at another stage of the formula"
        elif not (reason := self._revisits.reason(key, move, seen.changed)):
            return None
        features = [Cue.AGAIN, f"again: {reason}"]
        return features if seen.changed else [*features, "again: it did nothing"]

    def may_need_repeating(self, at: ProductState, move: MacroAction) -> bool:
        """Return whether a "Next" or "Yes" led to a screen that looks the same, as in a wizard or a licence."""
        results = self._map.edges.get(at.place, {}).get(move.key, {}) if Cue.GOES_ON in move.traits else {}
        return list(results) == [at.place] and (
            results[at.place].changed
            or (len(self._map.states) <= 3 and len(self._env.action_space.moves(at.screen)) <= 3)
        )

    def restarted(self) -> None:
        self._episode += 1
        self._revisits.restarted()

    def observe(self, before: ProductState, move: MacroAction, was_chosen: bool) -> None:
        """Note a move's result. One that was only on the route to another was not chosen."""
        env, key, state = self._env, (before.place[0], move.key), self._env.refined.state
        self._counts[key] += 1
        self._kinds[_kind(move)] += was_chosen
        self._episodes[*key, before.automaton.stage].add(self._episode)
        self._states.add(before.place[0])
        if env.automaton.remaining < before.automaton.remaining:
            self._advancing.add(move.label)
        if Cue.CREATES in move.traits and state != before.place[0] and _is_a_menu(env.screen):
            self._creating.add(state)
        if move.continues and state != before.place[0]:
            self._in_flow = {state: True} | self._in_flow | {before.place[0]: False}
            self._left_behind |= {key for key, each in env.action_space.moves(before.screen).items() if each.afresh}
        # Something new on a screen that was known: the move has changed the app's data.
        is_new = env.screen.content not in self._contents and move.actions[0].verb not in (
            Verb.BACK,
            Verb.WAIT,
            Verb.HOVER,
        )
        has_effect = is_new and (move.changes_data or state in self._states)
        (self._productive.add if has_effect else self._productive.discard)(key)
        self._contents.add(env.screen.content)
        changed = env.screen.content != before.screen.content and move.actions[0].verb != Verb.SCROLL
        is_change = bool(env.context.session.here.writes) or (changed and (has_effect or move.changes_data))
        self._revisits.observe(key, is_change, env.settings, was_chosen)


def _is_a_menu(screen: Screen) -> bool:
    return not screen.capabilities.has_addresses and not any(Verb.TYPE in widget.verbs for widget in screen.widgets)


def _headings(screen: Screen) -> str:
    return " ".join(widget.text for widget in screen.widgets if widget.role == "heading")


def _kind(move: MacroAction) -> str:
    """Return a move's kind. A link goes by its name, as each product's "Write a review": the map counts addresses."""
    return move.tapped if move.address else move.kind
