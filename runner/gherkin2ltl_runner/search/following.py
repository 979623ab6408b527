"""Takes a known way, waiting for its controls and closing what comes in between."""

from collections.abc import Callable, Sequence

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.popups import closes_a_popup
from gherkin2ltl_runner.secrets.redaction import resolved

MAX_WAITS = 5  # and pop-ups closed, before one action of a known way
BRIEF_TIMEOUT = 1.0  # seconds, for a candidate way on a screen that gives no sign of changing


def follow(
    env: Environment,
    way: Sequence[Action],
    patient: bool,
    eager: bool = True,
    fits: Callable[[Screen], bool] | None = None,
) -> bool:
    """Take a known way from the start of the gap. With `eager`, whether it reaches the goal; else whether it runs.

    While the way goes on, it stops early only on a screen that `fits`.
    """
    is_stored = tuple(way) in env.context.safety.stored_ways
    for action in way:
        if eager and env.arrived and (not fits or _may_stop(env, fits, action)):
            return True
        env.close_any_popup()
        wanted = resolved(action, env.context.session.here.remembered)
        is_optional = closes_a_popup(action.target.name or "") if action.target else False
        if (is_optional or env.context.banners.is_closer(action)) and not is_offered(env.screen, wanted):
            continue  # it has not come up this time
        if not _await(env, lambda wanted=wanted: is_offered(env.screen, wanted), patient):  # type: ignore[misc]
            return False
        if not env.action_space.permits(env.screen, action) or not _take_known(env, action, is_stored):
            return False
    return not eager or _await(env, lambda: env.arrived, patient)


def _may_stop(env: Environment, fits: Callable[[Screen], bool], next_action: Action) -> bool:
    takes_the_ending = env.objective.offered(env.context.session.here, env.screen)
    return takes_the_ending and (fits(env.screen) or not is_offered(env.screen, next_action))


def _take_known(env: Environment, action: Action, is_stored: bool) -> bool:
    source, before, data = env.refined, env.screen, env.data
    try:
        env.take(action, is_stored=is_stored)
    except NotActionable:
        return env.dismiss_banner() and _take_known(env, action, is_stored)
    if env.is_spoilt:
        env.relocate()
        return False
    # The way that a search keeps belongs on the map. For a stored witness, working out the moves is not worth it.
    moves = env.action_space.moves(before).values() if env.seen else ()
    if move := next((move for move in moves if move.actions == (action,)), None):
        env.teach(source, before, data, move)
    else:
        env.relocate()
    return True


def _await(env: Environment, ready: Callable[[], bool], patient: bool) -> bool:
    clock, began = env.context.session.clock, env.context.session.clock.now()
    for _ in range(MAX_WAITS):
        if ready() or env.automaton.dead or env.screen.presence == AppState.CRASHED:
            break
        if env.dismiss_banner() or env.survey_if_undecided():
            continue
        if closer := env.popups.closer(env.screen):
            env.make(closer)
            env.closed += closer.actions
            continue
        timeout = {LoadState.STILL: 0.0, LoadState.UNKNOWN: BRIEF_TIMEOUT}.get(
            env.screen.motion, env.context.session.timeout
        )
        left = began + (env.context.session.timeout if patient else timeout) - clock.now()
        if left <= 0 and not (env.objective.judged and env.automaton.accepting):
            break
        env.take(WAIT, max(left, 0))
    return ready()
