"""Keeps the witnesses of unsaved scenarios in the cache, until the scenarios are saved."""

from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import parse_document
from gherkin2ltl_runner.authoring.drafts import wording_of
from gherkin2ltl_runner.execution.ways.witness_store import WitnessFile
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


class _Loan(NamedTuple):
    scenario: Scenario
    original: str | None  # the project's own witness, when the draft was run


class DraftWitnesses:
    def __init__(self, settings: Settings, secrets: Secrets) -> None:
        self._settings, self._secrets = settings, secrets
        self._folder = settings.cache / "draft-witnesses"
        self._loans: dict[tuple[str, Hashable], _Loan] = {}

    def folder_for(self, scenario: Scenario, file: str) -> Path:
        """Return the folder to run a draft's scenario with, holding the way that its saved form would replay."""
        if scenario.compiled:
            own, key = self._file(self._settings.witnesses, scenario), (file, wording_of(scenario.written))
            earlier, original = self._loans.get(key), _text_of(own.path)
            if not (earlier and earlier.original == original) and (stored := _text_of(own.source)):
                write_atomically(self._file(self._folder, scenario).path, stored)
            self._loans[key] = _Loan(scenario, original)
        return self._folder

    def keep(self, file: str, saved: str) -> None:
        """Give the project the witnesses of those scenarios in a saved text that have been run as drafts."""
        for written in parse_document(saved, file).scenarios if self._loans else ():
            if loan := self._loans.pop((file, wording_of(written)), None):
                own = self._file(self._settings.witnesses, loan.scenario)
                found = _text_of(self._file(self._folder, loan.scenario).path)
                if found and found != _text_of(own.source) and _text_of(own.path) == loan.original:
                    write_atomically(own.path, found)

    def _file(self, folder: Path, scenario: Scenario) -> WitnessFile:
        return WitnessFile(self._settings.root / folder, scenario, self._secrets, self._settings)


def _text_of(path: Path) -> str | None:
    return path.read_text("utf-8", errors="replace") if path.is_file() else None
