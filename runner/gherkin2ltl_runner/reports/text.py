"""A result as plain text, for the console, behave and JUnit alike."""

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl_runner.execution.verdict.result import Result, Status, WayStep


def way_lines(way: list[WayStep]) -> list[str]:
    return [
        f"{'And' if number else 'When'} {step.text}{'  # added by the runner' if step.added else ''}"
        for number, step in enumerate(way)
    ]


def account(result: Result) -> list[str]:
    """The step, what went wrong, and the way there."""
    step = result.step
    lines = [f"line {step.line}: {step.keyword} {step.text}"] if step else []
    lines += result.message.splitlines()
    if result.way and (result.status != Status.PASSED or any(step.added for step in result.way)):
        lines += ["The way:", *(f"  {line}" for line in way_lines(result.way))]
    if result.status == Status.PASSED:
        lines += [
            f"line {t.line}: it took between {t.earliest:.2f} and {t.latest:.2f} of {t.limit:g} seconds"
            for t in result.timings
        ]
    return lines + [f"Note: {note}" for note in result.warnings]


def why_not(result: Result) -> str:
    """For a tool that has only "failed", and shows this at the step."""
    status = f"{result.status}: " * (result.status != Status.FAILED)
    return status + "\n".join(account(result)[1 if result.step else 0 :])


def step_times(result: Result) -> dict[int, float]:
    """Seconds by line. The launch counts to the first step, and what followed the verdict to the step that earned it."""
    lines = [step.line for step in result.scenario.written.steps]
    last = result.step.line if result.step else max(lines, default=0)
    times = dict.fromkeys(lines, 0.0)
    for line, seconds in result.step_seconds.items():
        times[min(line, last)] += seconds
    for first in lines[:1]:
        times[first] += max(result.seconds - sum(times.values()), 0)
    return times


def step_statuses(result: Result) -> list[tuple[Step, Status]]:
    """As Cucumber tells it: the steps before the verdict's have passed, and those after it are skipped."""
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
    return f"{number} {noun}{'s' * (number != 1)}"
