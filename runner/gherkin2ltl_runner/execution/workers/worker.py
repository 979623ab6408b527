"""Holds one browser or device, and all that is learnt on it from scenario to scenario."""

import contextlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import OF_THE_BROWSER, AssertionKind
from gherkin2ltl.language.ir.steps import ActionPart, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import words_of
from gherkin2ltl.language.semantics.browser import PASTE
from gherkin2ltl.logic.formula import atoms_of
from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.execution.verdict.cold_start import ColdStartLog
from gherkin2ltl_runner.execution.verdict.expectations import is_tagged
from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.gui.actions.overlays import Banners
from gherkin2ltl_runner.gui.assertions.user_predicates import use_observations_of
from gherkin2ltl_runner.gui.backend.backend import Backend
from gherkin2ltl_runner.gui.driver import Driver, KeepsTraces, ReadOptions
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.session.session import Observer, Session
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import as_name, fold
from gherkin2ltl_runner.search.context import SearchContext
from gherkin2ltl_runner.search.forms.filler import Filler, Suggest
from gherkin2ltl_runner.search.goal_search import SearchOptions
from gherkin2ltl_runner.search.model.store import MapStore
from gherkin2ltl_runner.search.safety import SafetyPolicy
from gherkin2ltl_runner.secrets.discovery import add_credentials, add_secrets_at, add_secrets_of
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


class ScenarioObserver(Observer):
    def after_scenario(self) -> None:
        pass


class Worker(Observer):
    def __init__(
        self,
        settings: Settings,
        secrets: Secrets,
        driver: Driver | None = None,
        remembers: bool = True,
        options: SearchOptions | None = None,
        suggest: Suggest | None = None,
        observers: Sequence[ScenarioObserver] = (),
    ) -> None:
        self.settings, self.secrets = settings, secrets
        add_credentials(settings, secrets)
        session = Session(driver or open_driver(settings), settings.timeout, settings.reset, [self, *observers])
        session.backend = Backend(secrets, settings.request_origins, settings.mailbox_port)
        capabilities = session.driver.capabilities
        safety = SafetyPolicy(
            tuple(settings.allow),
            tuple(settings.avoid),
            capabilities.has_side_effects,
            read_only=capabilities.records_effects and settings.is_read_only,
            trusts_what_is_written=not settings.read_only,
        )
        self.context = SearchContext(session, Filler(settings.seed, settings.values, suggest, safety), safety)
        self.options = options or SearchOptions(settings.strategy, settings.episode_length)
        self.cold_starts = ColdStartLog()
        self._app, self._remembers = settings.app or "", remembers and settings.strategy == "planner"
        self.context.store = self._open_store()
        self._observers, self._counts = observers, (0, 0)
        self._on_crash: Callable[[], None] = lambda: None
        self._began = time.monotonic()
        self.resources = contextlib.ExitStack()  # closed with the worker, in the thread that closes it
        self.resources.callback(session.backend.close)
        self.resources.callback(lambda: session.driver.close())
        self.wants_locators = False
        self.wants_pictures = settings.report is not None

    def after_action(self, position: Position) -> None:
        self.context.tree.note(position)
        self.cold_starts.note(position)
        add_secrets_at(position, self.secrets, self.context.filler.is_made_up)
        if position.added and position.screen.presence == AppState.CRASHED:
            self._on_crash()

    def picture_of(self, screen: Screen) -> bytes | None:
        return self.picture(screen) if self.wants_pictures else None

    def _open_store(self) -> MapStore | None:
        app = re.sub(r":\d+(?=/|$)|\?.*", "", self._app)  # neither a port nor a sample's switches make it another app
        if self.context.safety.read_only:  # what lies behind a form is then out of reach
            app += " read-only"
        return MapStore(self.settings.root / self.settings.cache, app, self.secrets) if self._remembers else None

    def _use_sample_of(self, scenario: Scenario) -> None:
        """Switch to the sample that a tag such as @app=sample:chess picks, if the app is a sample."""
        given = self.settings.app or ""
        app = next((tag[5:] for tag in reversed(scenario.written.tags) if tag.startswith("@app=sample:")), given)
        if not given.startswith("sample:") or given.startswith(app.partition("?")[0] + "?"):
            app = given
        if app != self._app:
            self.context.session.driver = open_driver(self.settings.model_copy(update={"app": app}))
            self.context.forget()
            self._app = app
            self.context.store = self._open_store()

    @property
    def actions_spent(self) -> int:
        """Count the actions of the current scenario."""
        return self.context.session.actions - self._counts[0]

    def picture(self, screen: Screen | None = None) -> bytes | None:
        """Take a screenshot, unless the screen shows a secret. The report then draws it from its masked widgets."""
        screen = screen or self.context.session.screen
        shown = "\n".join(f"{w.readable} {w.value if w.rules.kind != 'password' else ''}" for w in screen.widgets)
        return self.context.session.driver.screenshot() if self.secrets.mask(shown) == shown else None

    def with_playwright_trace(self, result: Result) -> Result:
        """Save the browser's trace since its last reset, if that is asked for and the result is not green."""
        folder, driver = self.settings.playwright_traces, self.context.session.driver
        if folder is None or not isinstance(driver, KeepsTraces):
            return result
        if result.is_green or is_tagged(result.scenario.written, "@xfail"):
            return result
        path = folder / f"{result.file_stem}.zip"
        return replace(result, playwright_trace=path) if driver.save_trace(path) else result

    def begin(self, scenario: Scenario | None, on_crash: Callable[[], None]) -> None:
        context, session = self.context, self.context.session
        if scenario:
            self._use_sample_of(scenario)
            use_observations_of(Path(scenario.written.file))
            add_secrets_of(scenario, self.secrets)
        parts = [part for parsed in scenario.parsed_steps for part in parsed.parts] if scenario else []
        actions = [part.action for part in parts if isinstance(part, ActionPart)]
        options = (_read_options_for(scenario) if scenario else ReadOptions())._replace(locators=self.wants_locators)
        if options != session.read_options:
            session.read_options = options
            context.tree.forget()
        session.files = Path(scenario.written.file).parent if scenario else Path()
        named = frozenset(as_name(action.target.name) for action in actions if action.target and action.target.name)
        context.safety = replace(context.safety, named=named, stored_ways=frozenset())
        absent = [part.observation.target for part in parts if isinstance(part, Expect) and part.absent]
        context.banners = Banners(tuple(self.settings.dismiss), [each.name for each in absent if each and each.name])
        context.action_limit, self._on_crash = session.actions + self.settings.max_actions, on_crash
        context.deadline = time.monotonic() + (self.settings.max_seconds or inf)
        context.filler.begin_scenario(words_of(scenario) if scenario else ())
        context.filler.typed |= {
            fold(action.value)
            for action in actions
            if action.verb == Verb.TYPE and len(action.value or "") > 3 and action.value
        }
        if self.settings.strategy != "planner":
            context.forget()
        self._counts, self._began = (session.actions, session.resets), time.monotonic()

    def end(self, result: Result) -> Result:
        self.save_map()
        for observer in self._observers:
            observer.after_scenario()
        return self.with_costs(result)

    def with_costs(self, result: Result) -> Result:
        """Fill in what the current scenario has cost so far."""
        result.actions, result.resets = self.actions_spent, self.context.session.resets - self._counts[1]
        result.seconds = result.seconds or time.monotonic() - self._began
        return result

    def save_map(self) -> None:
        if self.context.store:
            self.context.store.save(self.context.app_model, self.context.filler.failures)

    def close(self) -> None:
        """Close the browser or device. A second call does nothing."""
        self.resources.close()


def _read_options_for(scenario: Scenario) -> ReadOptions:
    clauses = [atom for atom in atoms_of(scenario.skeleton) if atom.clauses and atom != atoms.APP_GONE]
    meanings = [atoms.read_atom(atom) for atom in clauses]
    targets = [each.target if isinstance(each, Observation) else each[1] for each in meanings]
    selectors = set()
    for target in targets:
        while isinstance(target, Target):
            selectors |= {target.name} if target.selector and target.name else set()
            target = target.inside
    observations = [each for each in meanings if isinstance(each, Observation)]
    kinds = frozenset(each.kind for each in observations)
    kinds |= {AssertionKind.CLIPBOARD} if ("input", PASTE) in meanings else set()  # so that it starts empty
    attributes = frozenset(each.items[0] for each in observations if each.kind == AssertionKind.ATTRIBUTE)
    return ReadOptions(
        frozenset(selectors),
        AssertionKind.AWAKE in kinds,
        attributes=attributes,
        browser_kinds=kinds & OF_THE_BROWSER,
    )
