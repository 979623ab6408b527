"""Implements `gherkin2ltl inspect`."""

from collections.abc import Iterator, Sequence

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.running import exit_code
from gherkin2ltl_runner.gui.locators.resolve import describe_widget
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.reports.console import print_result
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def inspect_app(steps: Sequence[str], settings: Settings, secrets: Secrets) -> Exit:
    printer = Printer(secrets)
    with Runner(settings, secrets) as runner:
        scenario = runner.load_steps(steps or ["I launch the app"], "--after")
        worker = runner.worker()
        result = runner.run_one(scenario, worker, keeps_witness=False)
    if not result.has_held:
        print_result(printer, result)
        return exit_code([result])
    screen = worker.context.session.screen
    names = screen_names(screen)
    printer.line(
        ("Screen: ", "bold"),
        listed(names[:5]) or "it has no name",
        f"\n  I am on the {quote(names[0])} screen" if names else "",
    )
    told: set[str] = set()  # a picture and a title often link to one page
    for widget in screen.widgets:
        if sentences := [each for each in sentences_for(screen, widget) if each not in told]:
            told.update(sentences)
            cared = widget.verbs and not worker.context.safety.permits(screen, widget)
            notes = [note for note, holds in (("on hover", widget.concealed), ("never tapped unasked", cared)) if holds]
            printer.line(
                (f"{widget.role:<10}", "cyan"),
                f"\n{'':<10}".join(sentences),
                ("".join(f"  ({note})" for note in notes), "dim"),
            )
    return Exit.PASSED


def sentences_for(screen: Screen, widget: Widget) -> Iterator[str]:
    values = {Verb.TYPE: "…", Verb.ATTACH: "…", Verb.SELECT: next(iter(widget.options), "…")}
    verbs = [verb for verb in Verb if verb in widget.verbs and widget.enabled]
    for verb in (verb for verb in verbs if verb != Verb.TAP or not widget.verbs & {Verb.TYPE, Verb.CHECK, Verb.SELECT}):
        if verb == Verb.SCROLL:
            yield "I scroll down"
        elif target := describe_widget(screen, widget, verb):
            value = "50,50" if widget.role == "surface" and verb == Verb.TAP else values.get(verb)
            yield describe(Action(Verb.UNCHECK if verb == Verb.CHECK and widget.checked else verb, target, value))
    if not widget.enabled and widget.name and widget.verbs:
        yield f"{quote(widget.name)} is disabled"
    elif widget.role in ("text", "heading", "image") or (widget.readable and not verbs):
        yield from (f"I see {quote(line.strip())}" for line in widget.readable.split("\n") if line.strip())
