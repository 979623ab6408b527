"""Renders a result as plain text, for the console, behave and JUnit alike."""

from difflib import SequenceMatcher

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.result import Result, Status, WayChange, WayStep
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.oracle.diagnostics import Timing
from gherkin2ltl_runner.search.model.screens import short_address, title_of

RAW_DATA = "It holds raw page data, with no secret masked."


def way_lines(way: list[WayStep]) -> list[str]:
    return [
        f"{'And' if number else 'When'} {step.text}{'  # added by the runner' if step.added else ''}"
        for number, step in enumerate(way)
    ]


def account(result: Result) -> list[str]:
    """List the lines that tell of a result: the step and what went wrong, or where it passed; then the way."""
    step, has_passed = result.step, result.status == Status.PASSED
    lines = [f"line {step.line}: {step.keyword} {step.text}"] if step else []
    lines += [*result.message.splitlines(), *filter(None, [tested_on(result)])]
    changes = changes_to_show(result)
    if result.way and (not has_passed or (any(step.added for step in result.way) and not changes)):
        lines += ["The way:", *(f"  {line}" for line in way_lines(result.way))]
    for change in changes:
        lines += [f"{heading_of(change)}:", *(f"  {sign} {text}" for sign, text in difference(change))]
    if has_passed:
        lines += [f"line {timing.line}: {time_taken(timing)}" for timing in result.timings]
    if result.playwright_trace:
        lines.append(f"Playwright's trace: {result.playwright_trace}  ({RAW_DATA})")
    return lines + [f"Note: {note}" for note in result.warnings]


def time_taken(timing: Timing) -> str:
    return f"it took between {timing.earliest:.2f} and {timing.latest:.2f} of {timing.limit:g} seconds"


def tested_on(result: Result) -> str:
    """Name the page on which a pass's own When steps began, and the one on which it ended if that is another."""
    if result.status != Status.PASSED or result.last is None:
        return ""
    own = {step.line for step in result.scenario.written.steps if not step.background and step.role != "given"}
    last = result.last.screen
    first = next((step.before.screen for step in result.way if not step.added and step.line in own), last)
    return f"Tested on {', ending on '.join(dict.fromkeys(map(_page_name, (first, last))))}."


def _page_name(screen: Screen) -> str:
    title, address = title_of(screen) or screen.heading, short_address(screen)
    if title and screen.capabilities.has_addresses:
        return f"{quote(title)} ({address})"
    return quote(title) if title else address or "a screen with no title"


def changes_to_show(result: Result) -> list[WayChange]:
    """List the ways to review. A new one matters only in a pass, since nothing else makes it the witness."""
    return [change for change in result.way_changes if change.stored is not None or result.status == Status.PASSED]


def heading_of(change: WayChange) -> str:
    return f"The way to line {change.line} {'is new' if change.stored is None else 'differs from the stored one'}"


def difference(change: WayChange) -> list[tuple[str, str]]:
    """List the actions of both ways, each after "-" if it is only in the stored one, "+" if it is new, or a space."""
    stored, lines = change.stored or [], []
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, stored, change.taken, False).get_opcodes():
        lines += [(" " if tag == "equal" else "-", text) for text in stored[start:stop]]
        if tag != "equal":
            lines += [("+", text) for text in change.taken[new_start:new_stop]]
    return lines


def why_not(result: Result) -> str:
    """Explain a result for a tool that has only "failed", and shows the text at the step."""
    status = "" if result.status == Status.FAILED else f"{result.status}: "
    return status + "\n".join(account(result)[1 if result.step else 0 :])


def step_times(result: Result) -> dict[int, float]:
    """Share the seconds out by line: the launch to the first step, and what followed the verdict to the verdict's."""
    lines = [step.line for step in result.scenario.written.steps]
    last = result.step.line if result.step else max(lines, default=0)
    times = dict.fromkeys(lines, 0.0)
    for line, seconds in result.step_seconds.items():
        times[min(line, last)] += seconds
    for first in lines[:1]:
        times[first] += max(result.seconds - sum(times.values()), 0)
    return times


def step_statuses(result: Result) -> list[tuple[Step, Status]]:
    """Give each step a status as Cucumber does: those before the verdict's have passed, and later ones are skipped."""
    steps = result.scenario.written.steps
    if result.status in (Status.PASSED, Status.SKIPPED):
        return [(step, result.status) for step in steps]
    at = (result.step or steps[0 if result.status == Status.ERROR else -1]).line
    before = Status.SKIPPED if result.status == Status.UNDEFINED else Status.PASSED  # no app was started
    return [
        (step, before if step.line < at else result.status if step.line == at else Status.SKIPPED) for step in steps
    ]


def cost(actions: int, resets: int, seconds: float) -> str:
    return f"{counted(actions, 'action')}, {counted(resets, 'reset')}, {seconds:.1f} s"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
