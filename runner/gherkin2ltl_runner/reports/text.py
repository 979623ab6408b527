"""A result as plain text, for the console, behave and JUnit alike."""

from gherkin2ltl_runner.execution.results import Result, Status, WayStep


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
    return lines + [f"Warning: {warning}" for warning in result.warnings]


def cost(actions: int, resets: int, seconds: float) -> str:
    return f"{counted(actions, 'action')}, {counted(resets, 'reset')}, {seconds:.1f} s"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
