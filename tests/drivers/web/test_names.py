"""Controls with no words of their own go by their icon or their heading, and never by a generated class."""

import pytest

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import id_words
from tests import twins
from tests.twins import Twins

TAP = frozenset({Verb.TAP})
DOTS = "<svg width=16 height=16><circle cx=8 cy=3 r=1.5 /><circle cx=8 cy=8 r=1.5 /><circle cx=8 cy=13 r=1.5 /></svg>"
STROKED = '<svg width=20 viewBox="0 0 100 100" stroke=black stroke-width=9 fill=none>{}</svg>'
PLUS = '<path d="M50 15v70M15 50h70"/>'
CASES = {
    "three dots open a row's menu": Twins(
        f"""<table><tr><td>Ada<td><button class=k-button onclick="say('Menu of Ada')">{DOTS}</button>
        <tr><td>Wen<td><button class=k-button onclick="say('Menu of Wen')">{DOTS}</button></table>""",
        'When I open the menu in the row with "Wen"\nAnd I tap the menu in the row with "Wen"\nThen I see "Menu of Wen"',
        "Menu of Wen",
        "Menu of Ada",
    ),
    "a plus is the add button, and a turned one is not": Twins(
        f"""<button onclick="say('Added')">{STROKED.format(PLUS)}</button>
        <button onclick="say('Closed')">{STROKED.format(f'<g transform="rotate(45 50 50)">{PLUS}</g>')}</button>""",
        'When I tap the close button\nAnd I tap the add button\nThen I see "Added"',
        "M50 15v70M15 50h70",
        "M30 15l40 35l-40 35",
        '"add" button',
    ),
    "a sprite's symbol and a font's class": Twins(
        f"""<svg hidden><symbol id=a1 viewBox="0 0 100 100">{PLUS.replace("/>", " stroke=black stroke-width=9 />")}</symbol></svg>
        <button onclick="this.next = 'Both'"><svg width=20 height=20><use href="#a1"/></svg></button>
        <button onclick="say(previousElementSibling.next)"><i class="fa fa-ellipsis-v">&nbsp;</i></button>""",
        'When I tap the add button\nAnd I tap "More options"\nThen I see "Both"',
        "fa-ellipsis-v",
        "fa-star",
    ),
    "a word beats an icon": Twins(
        f"""<button onclick="say('Icon')">{STROKED.format(PLUS)}</button> <a href=# onclick="say('Word')">Add</a>""",
        'When I tap the "Add" button\nThen I see "Word"',
        "say('Word')",
        "",
    ),
    "a lone switch goes by its heading": Twins(
        """<div><div><h4>Volume units</h4>How loudness is shown.</div><div><button role=switch aria-checked=false id=s
        onclick="ariaChecked = true; l.textContent = 'Decibels'">&nbsp;</button><label id=l for=s>Percent</label></div></div>
        <div><h4>Alerts</h4><label><input type=checkbox>Sound</label></div>""",
        'When I turn on "Volume units"\nThen I see "Decibels"\nAnd "Volume units" is checked',
        "<h4>Volume units</h4>",
        "<h4>Volume units</h4><label><input type=checkbox>Muted</label>",
        "Volume units",
    ),
    "a clickable row keeps its columns": Twins(
        """<style>tbody tr {cursor: pointer}</style><table><thead><tr><th>Kiln<th>Heat<tbody>
        <tr onclick="cells[1].textContent = 1000"><td>North<td>900<tr onclick="cells[1].textContent = 1100"><td>South<td>950</table>""",
        """When I tap "South"\nAnd I tap the row with "North"\nThen the "Heat" column in the row with "South" is "1100"
        And the "Heat" column in the row with "North" is "1000" """,
        "cells[1].textContent = 1100",
        "cells[0].textContent += ' 1100'",
    ),
    "a form's button beats a drop-down with the same word": Twins(
        """<form onsubmit="say('Sent'); return false"><button type=button aria-expanded=false aria-haspopup=menu>Comment</button>
        <label>Text <input></label><button>Comment</button></form>""",
        'When I type "Hi" into "Text"\nAnd I tap "Comment"\nThen I see "Sent"',
        "aria-expanded=false aria-haspopup=menu",
        "",
        "2",
    ),
}


@pytest.fixture(scope="module")
def run(site, browser):
    return twins.runner(site, browser)


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_twins(run, tmp_path, name, broken):
    twins.check(run, tmp_path, CASES[name], broken)


@pytest.mark.parametrize(
    "generated",
    ["css-3hiaxp", "css-qwerty", "sc-bdVaJa", "kXyZab", "Button_root__a1B2c", "p-2", ":r1:", "jss12", "_1x2yz"],
)
def test_a_generated_class_is_never_written_but_an_old_witness_still_finds_it(generated):
    screen = Screen((Widget(0, "button", ids=(generated,), verbs=TAP), Widget(1, "button", "Save", verbs=TAP)))
    assert describe_widget(screen, screen.widgets[0], Verb.TAP) == Target(role="button", nth=1)
    assert find(screen, Target(id_words(generated)), Verb.TAP) == [screen.widgets[0]]


@pytest.mark.parametrize(
    ("identifier", "name"),
    [("destroy", "destroy"), ("app:id/btn_ok", "ok"), ("android:id/button1", "button1"), ("goToTop", "go to top")],
)
def test_an_id_that_someone_chose_is_a_name(identifier, name):
    assert Widget(0, "button", ids=("css-3hiaxp", identifier)).name == name
