"""Controls with no words of their own go by their icon or their heading, and never by a generated class."""

import pytest

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import id_words
from tests import twins
from tests.helpers import way
from tests.twins import Twins

TAP = frozenset({Verb.TAP})
DOTS = "<svg width=16 height=16><circle cx=8 cy=3 r=1.5 /><circle cx=8 cy=8 r=1.5 /><circle cx=8 cy=13 r=1.5 /></svg>"
STROKED = '<svg width=20 viewBox="0 0 100 100" stroke=black stroke-width=9 fill=none>{}</svg>'
PLUS = '<path d="M50 15v70M15 50h70"/>'
# A tooltip opens after a while, and stays until another takes its place.
TOOLTIPS = """<p id=tip class=tooltip hidden style="position:absolute;margin:0"></p><script>
for (const each of $$('[data-says]')) each.onmouseenter = () => each.dataset.says && setTimeout(() => {
  const {left, bottom} = each.getBoundingClientRect();
  Object.assign(tip, {hidden: false, textContent: each.dataset.says}); Object.assign(tip.style, {left: `${left}px`, top: `${bottom + 4}px`});
}, 400)</script>"""
CASES = {
    "an icon goes by the tooltip that hovering opens": Twins(
        f"""<span data-says=Share><button>⇪</button></span><span data-says=Keep><button onclick="say('Kept')">✓</button></span>{TOOLTIPS}""",
        'When I tap "Keep"\nThen I see "Kept"',
        "data-says=Keep",
        "data-says=Drop",
        'there is no "Keep"',
    ),
    "or by one in its markup": Twins(
        """<button data-bs-title=Keep onclick="say('Kept')">✓</button>""",
        'When I tap "Keep"\nThen I see "Kept"',
        "Keep",
        "Drop",
    ),
    "a picture that hears clicks is not the button": Twins(
        f"""<table><tr><td><span onclick=""><i style="padding:9px"></i></span><td>Ada
        <td><button onclick="say('Menu of Ada')">{DOTS}</button></table>""",
        'When I tap the button in the row with "Ada"\nThen I see "Menu of Ada"',
        '<span onclick="">',
        "<span role=button>",
        "matches 2",
    ),
    "a field is named by the text above its clickable wrapper": Twins(
        """<div>Format</div><div style=cursor:pointer onclick="f.value = 'JSON'"><input id=f readonly value=CSV></div>""",
        'When I tap the "Format" field\nThen the "Format" field contains "JSON"',
        "'JSON'",
        "'XML'",
    ),
    "a layer that dims the page is the dialog": Twins(
        """<p>Milk</p><button onclick="v.hidden = false">Delete</button><div id=v hidden style="position:fixed;inset:0">
        <div style="position:absolute;inset:0;background:#0008"></div><div style="position:relative;margin:200px;background:#fff">
        <button onclick="v.hidden = true; say('Deleted')">Delete</button></div></div>""",
        'When I tap "Delete"\nAnd I tap "Delete" in the dialog\nThen I see "Deleted"',
        "v.hidden = true; ",
        "",
    ),
    "a field that only shows the choice leaves the tap to its frame": Twins(
        """<div onclick="o.hidden = false"><input aria-label=Format id=f readonly style=pointer-events:none></div>
        <ul id=o hidden><li onclick="f.value = 'JSON'; o.hidden = true">JSON</ul>""",
        'When I select "JSON" from "Format"\nThen the "Format" field contains "JSON"',
        "<div onclick",
        "<div style=pointer-events:none onclick",
    ),
    "a link labels the field that shares its row": Twins(
        """<table><tr><td><a href=#a>Title</a><td><input oninput="say('Titled')"><tr><td><a href=#b>Motto</a><td><input></table>""",
        'When I type "Hi" into "Title"\nThen I see "Titled"',
        ">Title<",
        ">Owner<",
    ),
    "a row goes by the words of its clickable wrapper": Twins(
        """<div style=cursor:pointer><div class=row><input type=checkbox onclick="say('Ticked')"> <span>Late parcel</span></div></div>""",
        'When I check the checkbox in the row with "Late parcel"\nThen I see "Ticked"',
        "Late parcel",
        "Lost parcel",
    ),
    "a notice that a tap would close may fade": Twins(
        """<div class=notification id=n onclick="textContent = ''"></div>
        <button onclick="n.textContent = 'Successfully sent'; setTimeout(() => n.style.textIndent = '-999px', 550);
        setTimeout(() => n.textContent = '', 600)">Send</button>""",
        'When I tap "Send"\nThen I see "Successfully sent"',
        "n.textContent = '', 600",
        "(n.style = '', n.textContent = 'That failed'), 600",
    ),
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


def test_a_tooltip_that_is_left_over_does_not_name_the_next_control(run, tmp_path):
    html = f"""<b data-says=Keep>★</b><button data-says="" onclick="say('Dropped')">⇪</button>{TOOLTIPS}"""
    result = run(tmp_path, html, 'When I hover over "★"\nAnd I tap "Keep"\nThen I see "Dropped"', timeout=0.8)
    assert (result.status, result.step.text) == ("failed", 'I tap "Keep"')


def test_a_way_to_a_control_that_its_tooltip_names_only_hovers(run, tmp_path):
    html = f"""<button data-says=Keep onclick="say(out.textContent + 'Kept')">✓</button>{TOOLTIPS}"""
    result = run(tmp_path, html, 'When later I tap "Keep"\nThen I see "Kept"')
    assert (result.status, way(result)[1:]) == ("passed", ['I hover over "✓"', 'I tap "Keep"']), result.message


def test_the_search_takes_a_control_and_its_icon_for_one_thing_named_by_the_icon(run, tmp_path):
    icon = "<span class=small onclick=''><i data-icon={} style='padding:9px'></i></span>".format
    html = f"""<button class=large>{icon("people")}</button><button class=large onclick="k.hidden = false">{icon("insights")}</button>
    <p id=k hidden>Sales</p>"""
    result = run(tmp_path, html, 'Then I can find "Sales"')
    assert way(result)[1:] == ['I tap "insights"'], result.message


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
