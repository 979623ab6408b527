"""Implements `gherkin2ltl explore` and `gherkin2ltl reduce`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.lowering.stages import Act, ExternalStep, Gap, Goal, StatedFormula
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.execution.preflight import problems_of
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.verdict.expectations import is_tagged
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Result
from gherkin2ltl_runner.execution.ways.not_found import HOW_TO_ALLOW_WRITES
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.reports.html import Explored, exploration_html, map_picture
from gherkin2ltl_runner.reports.printer import Printer, safe
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph
from gherkin2ltl_runner.reports.text import counted, way_lines
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.selection import compile_paths, project_glossary, require_some
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.suites.coverage import CoverageRecorder, Run
from gherkin2ltl_runner.suites.exploring import Exploration
from gherkin2ltl_runner.suites.findings import Finding, Findings
from gherkin2ltl_runner.suites.reducing import Reducer, Test, cost
from gherkin2ltl_runner.suites.writing import FeatureWriter, is_as_recorded, lines_of

JSON_FORMAT = "gherkin2ltl-suite/1"


def explore_app(out: Path, set_up: Sequence[str], unusual: bool, settings: Settings, secrets: Secrets) -> Exit:
    _require_ours(out / "explored.feature")
    runner, printer = Runner(settings, secrets), Printer(secrets)
    opening = runner.load_steps(set_up, "--set-up") if set_up else None
    assistant, worker = runner.assistant, runner.worker(remembers=False)
    coverage = CoverageRecorder(worker, opening)
    exploration = Exploration(coverage, Findings(coverage))
    steps = [f"{'And' if number else 'Given'} {text}" for number, text in enumerate(set_up)]
    runs, visits, suspicions, code = list[Run](), list[Result](), list[Finding](), Exit.PASSED
    try:
        worker.begin(opening, lambda: None)
        if assistant:
            worker.wants_pictures = True
        exploration.crawl(unusual, assistant.unusual_values if assistant else None)
        runs = exploration.runs()
        writer = FeatureWriter(runs, steps, secrets)
        with coverage.as_the_runners_own():
            exploration.findings.shrink_all()
            if assistant:
                from gherkin2ltl_runner.assist import reviewing

                reviewing.propose_hints(assistant, exploration)
                suspicions = reviewing.suspicions(assistant, exploration)
            worker.wants_pictures = False
            runs = writer.verified(runs, worker, project_glossary(settings))
        visits = _run_own_features(coverage, out)
    except KeyboardInterrupt:
        runs, code = runs or exploration.runs(), Exit.INTERRUPTED
        writer = FeatureWriter(runs, steps, secrets)
        printer.line("Interrupted. What was found is kept, but not all of it has been replayed.")
    except NotPassed as error:
        raise UsageError(f"the set-up step '{error.step.text}' did not pass: {error}") from None
    finally:
        runner.close()
    findings, figures = list(exploration.findings), coverage.figures(runs)
    graph = ScreenGraph([worker.context.app_model], visits, runs[0].stops[0].position.screen if runs else None)
    unvisited = [node.name for node in graph.unvisited]
    summary = f"{counted(len(graph.screens), 'screen')}; {_summary(figures)}; {counted(len(findings), 'finding')}."
    write_atomically(out / "explored.feature", writer.feature("What the app does now", runs))
    write_atomically(out / "map.svg", map_picture(graph, secrets))
    lines = [line for finding in findings for line in _finding_lines(finding)]
    lines += [line for suspicion in suspicions for line in _finding_lines(suspicion)]
    lines += [f"No existing feature visits: {', '.join(unvisited)}"] if unvisited else []
    if blocked := list(worker.context.blocked):
        lines += [f"Not explored, since it would change data: what lies behind {listed(blocked)}.", HOW_TO_ALLOW_WRITES]
    write_atomically(out / "findings.txt", safe("\n".join(lines or ["Nothing was found wrong."]), secrets) + "\n")
    page = exploration_html(Explored(summary, findings, suspicions, steps), graph, settings.app or "", secrets)
    write_atomically(settings.report or out / "report.html", page)
    more = {
        "findings": list(map(_finding_json, findings)),
        "suspicions": list(map(_finding_json, suspicions)),
        "unvisited": unvisited,
    }
    _write_json(settings, secrets, figures | more)
    for line in (*lines, summary, f"They are in {out}. `gherkin2ltl reduce` makes the suite smaller."):
        printer.line(line)
    return code


def _run_own_features(coverage: CoverageRecorder, out: Path) -> list[Result]:
    """Run the team's features, to learn which screens they visit. The map makes that cheap now."""
    worker = coverage.worker
    if not (worker.settings.root / "features").is_dir():
        return []
    scenarios = compile_paths(None, worker.settings).scenarios
    own = [
        each
        for each in scenarios
        if each.compiled and not Path(each.written.file).resolve().is_relative_to(out.resolve())
    ]
    own = [
        each
        for each in own
        if not is_tagged(each.written, "@skip")
        and not problems_of(each, worker.settings)
        and not any(isinstance(stage, ExternalStep) for stage in each.stages)
        and not any(tag.startswith("@app=") for tag in each.written.tags)
    ]
    results = [ScenarioRun(replace(each, mode=Mode.PLAINEST), worker, keeps_witness=False).advance() for each in own]
    return [result for result in results if result]


def reduce_suite(folder: Path, out: Path, settings: Settings, secrets: Secrets) -> Exit:
    if out.resolve().is_relative_to(folder.resolve()) or (out / "reduced.feature").resolve() == folder.resolve():
        raise UsageError("reduce never changes its input: give --out a folder outside it")
    _require_ours(out / "reduced.feature")
    compilation = compile_paths([folder], settings)
    require_some(compilation, settings)
    runner, printer = Runner(settings, secrets), Printer(secrets)
    scenarios = runner.preflight(compilation, allow_undefined=False)
    backgrounds = {
        tuple(line for s in each.written.steps if s.background for line in lines_of(s)) for each in scenarios
    }
    if len(backgrounds) > 1:
        raise UsageError(
            "these tests have different Backgrounds, so they cannot be spliced. Reduce one file at a time."
        )
    opening = replace(scenarios[0], stages=tuple(stage for stage in scenarios[0].stages if stage.step.background))
    tests = list(map(_actions, scenarios))
    worker = runner.worker(remembers=False)
    coverage = CoverageRecorder(worker, opening, counts_blocks=True)
    reducer = Reducer(coverage, tests)
    try:
        for scenario in (*scenarios, opening):
            worker.begin(scenario, lambda: None)
        reducer.reduce()
        writer = FeatureWriter(reducer.original, backgrounds.pop(), secrets)
        runs = writer.verified(reducer.suite, worker, next(iter(compilation.glossaries.values())))
    except NotPassed as error:
        raise UsageError(f"the Background step '{error.step.text}' did not pass: {error}") from None
    finally:
        runner.close()
    before, after = coverage.figures(reducer.original), coverage.figures(runs)
    after["blocks"] = sum(item[0] == "block" for item in coverage.items(*runs) & coverage.items(*reducer.original))
    places = [f"{each.written.file}:{each.written.line}" for each in scenarios]
    set_aside = [places[index] for index in sorted(reducer.cut_short)]
    lost = _lost_states(reducer.original, runs)
    write_atomically(out / "reduced.feature", writer.feature("What the app does now", runs))
    more = {"before": before, "set_aside": set_aside, "lost": lost, "cost_of_reducing": reducer.spent}
    _write_json(settings, secrets, after | more)
    for index, kept in sorted(reducer.cut_short.items()):
        printer.line(
            f"{places[index]}: replays the same for only {kept} of its {counted(len(tests[index]), 'action')}."
            " The rest is set aside, with whatever only it covered."
        )
    if lost:
        printer.line(f"Lost {counted(len(lost), 'state')} that no test reaches steadily: {', '.join(lost)}")
    printer.line(f"Before: {_summary(before)}\nAfter:  {_summary(after)}")
    printer.line(
        f"It costs {cost(tests) / max(cost([run.actions for run in runs]), 1):.1f} times less to run, and is in {out}."
    )
    return Exit.PASSED if runs else Exit.NOT_PASSED


def _lost_states(before: Sequence[Run], after: Sequence[Run]) -> list[str]:
    kept = {state for run in after for state in run.states}
    screens = {stop.state: stop.position.screen for run in before for stop in run.stops if stop.state not in kept}
    return [each.heading or each.title or each.url or each.activity for each in screens.values()]


def _actions(scenario: Scenario) -> Test:
    own = [stage for stage in scenario.stages if not stage.step.background]
    acts = [stage for stage in own if isinstance(stage, Act)]
    if any(isinstance(stage, Goal | StatedFormula | ExternalStep) for stage in own) or any(
        act.gap != Gap.NONE for act in acts[1:]
    ):
        place = f"{scenario.written.file}:{scenario.written.line}"
        raise UsageError(f"{place}: reduce takes tests that spell out every action, as explore writes them")
    return tuple(act.action for act in acts)


def _require_ours(path: Path) -> None:
    if path.is_file() and not is_as_recorded(path.read_text("utf-8-sig", "replace")):
        raise UsageError(
            f"{path} is there already, and was not left as it was recorded. Move it, or give another --out."
        )


def _summary(figures: dict[str, int]) -> str:
    """Put the figures in words. Their "screens" are states: a screen has one for each set of controls that it offers."""
    nouns = {"screens": "state"}
    shown = {name: count for name, count in figures.items() if count or name != "blocks"}
    return ", ".join(counted(count, nouns.get(name, name.removesuffix("s"))) for name, count in shown.items())


def _finding_lines(finding: Finding) -> list[str]:
    way = [f"    {line}" for line in way_lines([step._replace(added=False) for step in finding.way])] or [
        "    (at the start)"
    ]
    doubt = [] if finding.replays else ["    (not confirmed by a replay)"]
    return [f"{finding.kind}: " + "\n  ".join(finding.detail.splitlines()), *way, *doubt, ""]


def _finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "detail": finding.detail,
        "way": [step.text for step in finding.way],
        "replays": finding.replays,
    }


def _write_json(settings: Settings, secrets: Secrets, data: dict[str, Any]) -> None:
    if settings.json_file:
        write_atomically(
            settings.json_file, json.dumps({"format": JSON_FORMAT, **secrets.mask_all(data)}, indent=2) + "\n"
        )
