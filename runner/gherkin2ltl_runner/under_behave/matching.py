"""One step definition for all that we understand. This is the only module that touches behave's registry."""

import traceback
from functools import cache
from pathlib import Path
from typing import Any

import behave.model
import behave.runner
from behave.matchers import Match, Matcher
from behave.model_type import FileLocation

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.frontend.definitions import Glossary, steps_folders
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.frontend.resolver import StepReader, Undefined
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in
from gherkin2ltl_runner.under_behave.lost_lines import check_before_the_run
from gherkin2ltl_runner.under_behave.running import run_step


def _registry() -> Any:
    return behave.runner.the_step_registry  # behave.step_registry.registry is an empty stand-in during a run


@cache
def _glossary(folder: Path) -> Glossary:
    """Read at the first step, when behave has loaded every steps file and so every predicate."""
    folders = dict.fromkeys(each.absolute() for each in (folder, *steps_folders(folder)))
    return Compiler(predicates=definitions_in).glossary(tuple(folders))


def users_match(step: Any) -> Match | None:
    """The user's own definition of a behave step, which wins over ours."""
    match = _registry().find_match(step)
    return None if match is None or isinstance(_registry().find_step_definition(step), _Phrases) else match


def _running_steps() -> list[Any]:
    """Innermost first. behave tells a step function neither which step it runs for, nor whether a hook asked for it."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code is behave.model.Step.run.__code__)
    return [frame.f_locals["self"] for frame in frames]


class _Phrases(Matcher):  # type: ignore[misc]
    def __init__(self, folder: Path, imported_at: FileLocation) -> None:
        def gherkin2ltl(context: Any) -> None:
            run_step(context, _running_steps(), _glossary(folder), users_match)

        super().__init__(gherkin2ltl, "any step that gherkin2ltl understands", "step")
        self._folder, self._imported_at = folder, imported_at

    def compile(self) -> "_Phrases":
        return self

    def match(self, step_text: str) -> Match | None:
        if found := super().match(step_text):
            found.location = self._imported_at  # behave prints it beside each step
        return found

    def matches(self, step_text: str) -> bool:
        return False  # keeps us out of behave's check for ambiguous definitions

    def check_match(self, step_text: str) -> list[Any] | None:
        if any(other is not self and other.match(step_text) for other in _registry().steps["step"]):
            return None
        try:
            StepReader(_glossary(self._folder)).read(Step(0, "When", step_text, "when", step_text, language=""))
        except Undefined as error:
            if error.text == step_text:
                return None
        except StepError:
            pass  # it may lack its table here; any real fault is reported when it runs
        return []


def register() -> None:
    """The folder of the steps file that imports us is where the team's `.steps` files are."""
    package = Path(__file__).parents[1]
    frames = (frame for frame in reversed(traceback.extract_stack()) if not frame.filename.startswith("<"))
    frame = next(frame for frame in frames if not Path(frame.filename).is_relative_to(package))
    importer = Path(frame.filename)
    folder = importer.parent if importer.name != "environment.py" else importer.parent / "steps"
    _registry().steps["step"].append(_Phrases(folder.absolute(), FileLocation(frame.filename, frame.lineno)))
    check_before_the_run(lambda: _glossary(folder.absolute()))
