"""Builds plain screens, for the rules that need no app."""

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.semantics.elaborate import meaning_of
from gherkin2ltl_runner.gui.model.screen import Screen, Widget


def screen_of(*parts):
    """Take each text as a paragraph, or as a heading after "# ", and each list of texts as a list of rows."""
    widgets = []

    def add(role, text="", parent=None):
        widgets.append(Widget(len(widgets), role, text, parent=parent))
        return len(widgets) - 1

    for part in parts:
        if isinstance(part, str):
            add("heading" if part.startswith("# ") else "text", part.removeprefix("# "))
        else:
            holder = add("list")
            for text in part:
                add("text", text, add("row", parent=holder))
    return Screen(tuple(widgets), heading=next((each.text for each in widgets if each.role == "heading"), ""))


def expect_of(sentence):
    [expect] = meaning_of(Step(0, "Then", sentence, "then", sentence))
    return expect
