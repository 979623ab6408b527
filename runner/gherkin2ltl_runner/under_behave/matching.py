"""Defines one behave step for all that we understand. This is the only module that touches behave's registry."""

import contextlib
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import behave.model
import behave.runner
from behave.matchers import Match, Matcher
from behave.model_type import FileLocation
from behave.step_registry import StepRegistry

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.frontend.definitions import Glossary, steps_folders
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.semantics.resolver import StepReader, Undefined
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in


def _registry() -> Any:
    return behave.runner.the_step_registry  # behave.step_registry.registry is an empty stand-in during a run


@cache
def glossary_of(folder: Path) -> Glossary:
    """Read the definitions. Call it once behave has loaded every steps file, and so every predicate."""
    folders = dict.fromkeys(each.absolute() for each in (folder, *steps_folders(folder)))
    return Compiler(predicates=definitions_in).glossary(tuple(folders))


def _running_steps() -> list[Any]:
    """List them, innermost first. behave tells a step function neither which step it runs for, nor whether a hook asked for it."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code is behave.model.Step.run.__code__)
    return [frame.f_locals["self"] for frame in frames]


class _Phrases(Matcher):  # type: ignore[misc]
    """Matches the steps that the glossary of `folder` understands. With no folder it matches all, to explain them."""

    def __init__(self, registry: Any, folder: Path | None = None, imported_at: FileLocation | None = None) -> None:
        def gherkin2ltl(context: Any) -> None:
            bridge = getattr(context._runner, "gherkin2ltl", None)
            assert bridge, "gherkin2ltl_runner.behave_steps was imported before this run. Import it in a steps file."
            bridge.run_step(context, _running_steps(), self._users_match)

        super().__init__(gherkin2ltl, "any step that gherkin2ltl understands", "step")
        self._registry, self._folder, self._imported_at = registry, folder, imported_at

    def _users_match(self, step: Any) -> Match | None:
        """Find the user's own definition of a behave step, which wins over ours."""
        return None if self._registry.find_step_definition(step) is self else self._registry.find_match(step)

    def compile(self) -> "_Phrases":
        return self

    def match(self, step_text: str) -> Match | None:
        if found := super().match(step_text):
            found.location = self._imported_at  # behave prints it beside each step
        return found

    def matches(self, step_text: str) -> bool:
        return False  # keeps us out of behave's check for ambiguous definitions

    def check_match(self, step_text: str) -> list[Any] | None:
        if any(other is not self and other.match(step_text) for other in self._registry.steps["step"]):
            return None
        if self._folder is None:
            return []
        try:
            StepReader(glossary_of(self._folder)).read(Step(0, "When", step_text, "when", step_text, language=""))
        except Undefined as error:
            if error.text == step_text:
                return None
        except StepError:
            pass  # it may lack its table here; any real fault is reported when it runs
        return []


@contextlib.contextmanager
def registry_of_its_own() -> Iterator[Any]:
    """Collect the steps that are defined meanwhile in a new registry, with ours after them."""
    shared, own = _registry(), StepRegistry()
    kept, shared.steps = shared.steps, own.steps
    try:
        yield own
    finally:
        shared.steps = kept
    own.steps["step"] = [*(each for each in own.steps["step"] if not isinstance(each, _Phrases)), _Phrases(own)]


def register() -> Path:
    """Define our steps, and return the folder of the steps file that imports us: the team's `.steps` files are there."""
    package = Path(__file__).parents[1]
    frames = (frame for frame in reversed(traceback.extract_stack()) if not frame.filename.startswith("<"))
    frame = next(frame for frame in frames if not Path(frame.filename).is_relative_to(package))
    importer = Path(frame.filename)
    folder = importer.parent if importer.name != "environment.py" else importer.parent / "steps"
    _registry().steps["step"].append(
        _Phrases(_registry(), folder.absolute(), FileLocation(frame.filename, frame.lineno))
    )
    return folder.absolute()
