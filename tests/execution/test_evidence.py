"""A pass carries no doubt. Each page that must not pass has a twin that must."""

from dataclasses import replace

import pytest

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.stages import Check
from gherkin2ltl_runner.execution.verdict.evidence import Met, lacking_evidence, with_still
from gherkin2ltl_runner.execution.verdict.refusals import refusals
from gherkin2ltl_runner.gui.driver import Reading
from gherkin2ltl_runner.gui.model.effects import Effects, Request
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.messages import seen_as_message
from tests.execution.pages import GO, TYPE, graphql, page, runner
from tests.helpers import compiled, verdict, write
from tests.screens import expect_of, screen_of

HELP = "<p>Your changes are saved when you tap.</p>"
MILK = "<ul id=l><li>Milk</ul>"
FIELD = "<label>Item <input id=i></label>"
ADD = "o.innerHTML = `<ul><li>${i.value}</ul>`"
CLAMP = (
    "<p id=t style='width:9em;display:-webkit-box;-webkit-line-clamp:2;-webkit-box-orient:vertical;overflow:hidden'>"
)
TENT = f"{CLAMP}A light tent for two that packs small and stands up to wind and rain. Pegs are extra.</p>"
ELLIPSIS = "width:9em;white-space:nowrap;overflow:hidden;text-overflow:ellipsis"
VEIL = "<div id=v hidden style='position:fixed;inset:0;background:#0007'><div role=dialog style='margin:400px auto;width:99px;background:#fff'>Oh</div></div>"
HINT = "<p id=t role=tooltip></p><script>onload = () => b.onmouseenter = () => t.textContent = 'Published posts are public'</script>"
LAYER = "<div id=v hidden style='position:fixed;inset:0;background:#0007'>Sure? <button onclick=b.click()>Yes</button></div>"
SEARCH = 'When I type "Tea" into "Search" and press Enter\n'
TOAST = "<p id=t role=alert style='position:fixed;bottom:0;z-index:{}'></p>".format


@pytest.fixture(scope="module")
def run(site, browser):
    return runner(site, browser)


# The steps, the rest of the page, a script that is sound, one that is not, and the reason for the second.
TWINS = {
    "words that the help text has": (f'{GO}Then I see "Saved"', HELP, "say('Saved')", "", "shows-nothing"),
    "words that a dialog had only hidden": ('When I tap "Edit"\nAnd I tap "Store"\nThen I see "Saved"', f"{HELP}<button onclick=d.showModal()>Edit</button><dialog id=d><button onclick='d.close(); b.click()'>Store</button></dialog>", "say('Saved')", "", "shows-nothing"),
    "a row that came before the dialog was closed": (f'{GO}And I tap "OK"\nThen I see "Eggs"', "<dialog id=d><button onclick=d.close()>OK</button></dialog>", "say('Eggs'); d.showModal()", "d.showModal()", "not-met"),
    "a live preview": (f'{TYPE}Then I see "Tea"', f"{FIELD}<script>i.oninput = () => m.textContent = i.value</script>", ADD, "", "shows-nothing"),
    "a filter that needs no Enter": ('When I type "Te" into "Search" and press Enter\nThen I do not see "Milk"', f"{MILK}<input type=search aria-label=Search oninput=b.click()>", "l.hidden = true", "", "not-met"),
    "an echo of the query": ('When I type "Tea" into "Search" and press Enter\nThen I see "Tea"', "<input type=search aria-label=Search oninput='m.textContent = value' onchange=b.click()>", "say('Tea')", "", "shows-nothing"),
    "a suggestion for the query": (f'{SEARCH}Then I see "Green tea"', "<input type=search aria-label=Search oninput='s.hidden = false' onchange=b.click()><ul id=s role=listbox hidden><li role=option>Green tea</ul>", "s.remove(); say('Green tea')", "", "shows-nothing"),
    "a query that found nothing": (f'{SEARCH}Then I see "Tea"', "<input type=search aria-label=Search onchange=b.click()>", "say('Tea')", "say('No results for “Tea”')", "undecided"),
    "words of the button's tooltip": (f'{GO}Then I see "Published"', HINT, "say('Published')", "", "only-on-hover"),
    "a dimming layer that has lost its buttons": ('When I tap "Edit"\nAnd I tap "Yes"\nThen I do not see a dialog', f"<button onclick='v.hidden = false'>Edit</button>{LAYER}", "v.hidden = true", "v.textContent = 'Quota exceeded'", "not-met"),
    "a dimming layer with nothing on it": (f'{GO}Then I see a dialog', LAYER, "v.hidden = false", "v.innerHTML = '<button aria-label=Close></button>'; v.hidden = false", "not-met"),
    "a mutation that is answered with errors": (f'{TYPE}Then I see "Tea"', FIELD, f"{ADD}; {graphql('mutation Add', answer={'data': {'add': 1}, 'errors': [1]})}", f"{ADD}; {graphql('mutation Add', answer={'data': {'add': None}, 'errors': [1]})}", "refused"),
    "a failed mutation that a query follows": (f'{TYPE}Then I see "Tea"', FIELD, f"{ADD}; {graphql('mutation Add', 500)} {graphql('mutation Add')}", f"{ADD}; {graphql('mutation Add', 500)} {graphql('query List')}", "refused"),
    "a step of which one half is news": (f'{GO}Then I see "App" but not "Eggs"', "<p id=e>Eggs</p>", "e.remove()", "", "not-met"),
    "a Given that proves nothing of the When": (f'Given I tap "About"\nAnd I wait for "Version 2"\n{GO}Then I see "Saved"', HELP, "say('Saved')", "", "shows-nothing"),
    "a write that the server fails": (f'{TYPE}Then I see "Tea"', FIELD, f"{ADD}; post(200)", f"{ADD}; post(500)", "refused"),
    "one that it forbids": (f'{TYPE}Then I see "Tea"', FIELD, f"{ADD}; post(201)", f"{ADD}; post(403)", "refused"),
    "one whose answer is not read": (f'{TYPE}Then I see "Tea"', FIELD, f"await post(200); {ADD}", f"await post(422); {ADD}", "refused"),
    "a refusal that is the outcome": (f'{GO}Then I see "Unknown name"', "", "await post(401); say('Unknown name')", "await post(500); say('Unknown name')", "refused"),
    "a row that is no report of a refusal": (f'{GO}Then I see "Eggs"', "", "await post(422); o.innerHTML = '<ul class=errors><li>Eggs</ul>'", "await post(403); o.innerHTML = '<ul><li>Eggs</ul>'", "refused"),
    "a refusal beside a claim of success": (f'{TYPE}Then I see "Items"\nAnd I see "Tea"', FIELD, f"await post(200); {ADD}; m.append('Items')", f"await post(403); {ADD}; m.append('Items')", "refused"),
    "an empty list that never loaded": (f'{GO}Then I see "No orders yet"', "", "await post(200); say('No orders yet')", "await post(500); say('No orders yet')", "refused"),
    "a failure that the step expects": (f'{GO}Then I see "Could not save"', "", "await post(500); say('Could not save')", "post(500); say('Saved')", "not-met"),
    "a row that is removed whatever the answer": (f'{GO}Then I do not see "Milk"', MILK, "await post(200); l.remove()", "await post(409); l.remove()", "refused"),
    "a handler that throws": (f'{GO}Then I see "Done"', "", "say('Done')", "say('Done'); storage.save()", "refused"),
    "a row taken back in mid-scenario": (f'{GO}Then I see "Eggs"\nWhen I tap "About"\nThen I see "Version 2"', "", "say('Eggs'); setTimeout(() => {}, 1100)", "say('Eggs'); setTimeout(() => say(''), 1100)", "not-met"),
    "a row that comes back in mid-scenario": (f'{GO}Then I do not see "Milk"\nWhen I tap "About"\nThen I see "Version 2"', MILK, "l.hidden = true", "l.hidden = true; setTimeout(() => l.hidden = false, 1100)", "not-met"),
    "a stated G": (f'{GO}Then the formula holds:\n"""\nG ![text ~ "Error"]\n"""', "", "say('Sent'); setTimeout(() => say('Fine'), 1500)", "say('Sent'); setTimeout(() => say('Error'), 1500)", "not-met"),
    "text behind a modal": (f'{GO}Then I see "Eggs"', VEIL, "say('Eggs')", "say('Eggs'); v.hidden = false", "not-met"),
    "text behind a native one": (f'{GO}Then I see "Eggs"', "<dialog id=d>Oh</dialog>", "say('Eggs'); d.show()", "say('Eggs'); d.showModal()", "not-met"),
    "a toast over a modal": (f'{GO}Then I see "Eggs"', VEIL + TOAST(2), "t.append('Eggs'); v.hidden = false", "t.append('Eggs'); v.hidden = false; v.style.zIndex = 3", "not-met"),
    "text that a clamp cuts off": (f'Then I see "A light tent"\n{GO}Then I see "Pegs are extra"', TENT, "t.style = ''", "", "not-met"),
    "words that an ellipsis cuts off": (f'{GO}Then I see "Tea was added"', f"<p id=t style='{ELLIPSIS}'></p>", "t.append('Tea was added to the list of things to buy')", "t.append('Tea was added'); t.style.width = '3em'", "undecided"),
    "words that a clamp cuts off in a control": ('When I tap "Tent for two with pegs and poles and a bag"\nThen I see "a bag"\nAnd I see "Open"', f"<a href=# onclick=b.click()>{CLAMP}Tent for two with pegs and poles and a bag</p></a>", "t.style = ''; say('Open')", "say('Open')", "undecided"),
    "a row that goes by words that are cut off": ('When I tap "Drop" in the row with "Tent for two and a bag"\nThen I do not see "Tent for two and a bag"', f"<ul><li id=r><p style='{ELLIPSIS};width:3em'>Tent for two and a bag</p><button onclick=b.click()>Drop</button><li>Peg <button>Drop</button></ul>", "r.remove()", "", "undecided"),
    "text that stays blurred": (f'{GO}Then I see "Eggs"', "", "say('Eggs'); o.style.filter = 'blur(1px)'", "say('Eggs'); o.style.filter = 'blur(9px)'", "not-met"),
    "text under frosted glass": (f'{GO}Then I see "Eggs"', "<div id=v hidden style='position:fixed;inset:0;backdrop-filter:blur(9px)'></div>", "say('Eggs'); v.hidden = false; v.style.height = '9px'", "say('Eggs'); v.hidden = false", "not-met"),
    "a minus sign from a style": (f'{GO}Then I see "$60"', "<style>.debt::before {content: '-'} .item::before {content: '-'; margin-right: 1em}</style>", "say('$60'); o.className = 'item'", "say('$60'); o.className = 'debt'", "not-met"),
    "a button that ignores the pointer": (f'{GO}Then "Pay" is enabled', "<button id=n style='pointer-events:none'>Pay</button>", "n.style = ''", "", "not-met"),
    "a date in another language's order": (f'Given today is "2030-04-03"\n{GO}Then I see today\'s date', "<html lang=en-GB>", "say('03/04/2030')", "say('04/03/2030')", "undecided"),
    "words that a style shows on hover": (f'{GO}Then I see "Stored"', "<style>li i {visibility: hidden} li:hover i {visibility: visible}</style>", "o.innerHTML = '<ul><li>Status <b>Stored</b></ul>'", "o.innerHTML = '<ul><li>Status <i>Stored</i></ul>'", "not-met"),
    "a control that is inert": (f'{GO}Then "Pay" is enabled', "<main id=n inert><button>Pay</button></main>", "n.inert = false", "", "not-met"),
}  # fmt: skip


@pytest.mark.parametrize("name", TWINS)
def test_a_sound_page_passes_and_its_broken_twin_does_not(run, tmp_path, name):
    steps, html, sound, broken, reason = TWINS[name]
    result = run(tmp_path / "sound", page(sound, html), steps, timeout=3)
    assert (result.status, result.reason) == ("passed", None), result.message
    is_quick = "setTimeout" not in broken and reason in ("not-met", "undecided")
    result = run(tmp_path / "broken", page(broken, html), steps, timeout=0.3 if is_quick else 3)
    assert (result.status, result.reason) == ("failed" if reason == "not-met" else "inconclusive", reason), (
        result.message
    )


def test_the_edit_for_a_pass_that_shows_nothing_settles_it_and_keeps_the_witness(run, tmp_path):
    result = run(tmp_path, page("", MILK), f'{GO}Then I see "Milk"')
    assert (result.edit, result.step.line, result.judgement.holds) == (("replace", 4, 'I still see "Milk"'), 4, True)
    assert run(tmp_path, page("", MILK), f"{GO}Then {result.edit.text}", frozen=True).status == "passed"
    assert run(tmp_path, page("l.remove()", MILK), f"{GO}Then {result.edit.text}", timeout=0.2).status == "failed"


@pytest.mark.parametrize(
    "steps",
    [
        f'{GO}And I reload the page\nThen I see "Milk"',
        f'{GO}Then "Loading" disappears',
        f"{GO}Then the screen is unchanged",
        f'{GO}Then I do not see "Error" for 100 ms',
        'When I tap "About"\nThen I see "Version 2"\nAnd I see "Milk"',
        'Then I see "Milk"',
    ],
)
def test_an_outcome_may_hold_all_along_where_that_is_its_point(run, tmp_path, steps):
    assert run(tmp_path, page("", MILK), steps).status == "passed"


@pytest.mark.parametrize(
    ("script", "status"), [("confirm('Sure?') && l.remove()", "passed"), ("confirm('Sure?'); l.remove()", "failed")]
)
def test_what_a_dismissed_dialog_spares_has_survived(run, tmp_path, script, status):
    steps = f'{GO}And I dismiss the dialog\nThen I see "Milk"'
    assert run(tmp_path, page(script, MILK), steps, timeout=0.3).status == status


@pytest.mark.parametrize(
    ("parts", "motion", "holds"),
    [
        (["# Models", "Version 1"], "still", True),
        (["# How to mend a server error", "Not found"], "still", True),
        (["# Page Not Found"], "still", False),
        (["# Seite nicht gefunden"], "still", False),
        (["# Something went wrong!"], "still", False),
        (["Something went wrong. Please reload."], "still", False),
        (["# Models"], "loading", None),
        (["# Forecast"], "loading", True),
    ],
)
def test_an_address_names_a_screen_only_if_its_page_has_come(parts, motion, holds):
    screen = replace(screen_of(*parts), url="http://app.test/#/models/forecast", motion=LoadState(motion))
    assert Position(screen).evaluate(expect_of('I am on the "Forecast" page').observation).holds is holds


@pytest.mark.parametrize(
    ("words", "is_a_toast", "counts"),
    [("See you", True, True), ("Something went wrong", True, False), ("Ada is offline", False, True)],
)
def test_bad_news_in_a_message_takes_a_toast_back(words, is_a_toast, counts):
    saved, later = (
        Screen((Widget(0, "text", "Saved", message=True),)),
        Screen((Widget(0, "text", words, message=is_a_toast),)),
    )
    seen = seen_as_message(lambda screen: "Saved" in screen.passages, "Saved", [saved, later], Screen())
    assert list(seen) == [True, counts]


@pytest.mark.parametrize(
    ("before", "shown", "counts"), [("Ready", "Sent", True), ("Status: Draft", "Status: Sent", False)]
)
def test_a_labelled_value_that_goes_back_is_no_notice(before, shown, counts):
    old, new = (Screen((Widget(0, "text", text, place="p"),)) for text in (before, shown))
    assert list(seen_as_message(lambda screen: shown in screen.passages, "Sent", [new, old], old))[-1] == counts


def test_a_value_keeps_its_label_in_an_element_of_its_own():
    label = Widget(0, "text", "Status:")
    old, new = (
        Screen((label, Widget(1, "group"), Widget(2, "text", text, " ", place="b"))) for text in ("Draft", "Sent")
    )
    assert not list(seen_as_message(lambda screen: "Status: Sent" in screen.passages, "Sent", [new, old], old))[-1]


def test_an_error_page_keeps_an_address_that_is_its_own():
    screen = replace(screen_of("# Page not found"), url="http://app.test/404")
    assert Position(screen).evaluate(expect_of('I am on the "404" page').observation).holds


def test_what_disappears_must_have_been_there(run, tmp_path):
    steps = f'{GO}Then I see "Deleted"\nAnd "{{}}" disappears'
    assert run(tmp_path, page("l.remove(); say('Deleted')", MILK), steps.format("Milk")).status == "passed"
    result = run(tmp_path, page("say('Deleted')", MILK), steps.format("Mlik"))
    assert (result.reason, result.step.line, 'Nearest to it: "Milk"' in result.message) == ("shows-nothing", 5, True)


@pytest.mark.parametrize("script", ["post(503)", "tracker.send()"])
def test_the_edit_for_a_refusal_ignores_just_that(run, tmp_path, script):
    html, steps = page(f"say('Done'); {script}"), f'{GO}Then I see "Done"'
    edit = run(tmp_path, html, steps, ignore=["/other"]).edit
    assert (edit.kind, edit.line) == ("ignore", 3)
    result = run(tmp_path, html, steps, ignore=[edit.text], strict=True)
    assert (result.status, result.warnings) == ("passed", [])


def test_a_planned_fault_is_no_refusal_and_must_be_met(run, tmp_path):
    html, steps = (
        page("post(200).catch(() => {}); say('Queued')"),
        'Given requests to "{}" fail\n' + f'{GO}Then I see "Queued"',
    )
    assert run(tmp_path, html, steps.format("/api")).status == "passed"
    assert run(tmp_path, html, steps.format("/apy")).reason == "fault-unmet"


def test_an_absence_needs_a_list_that_has_loaded(run, tmp_path, site):
    html = "<h1>Orders</h1><ul></ul><script>fetch('/api/{}/orders', {{method: 'POST'}})</script>".format
    assert [run(tmp_path, html(status), "Then I see no orders").reason for status in (200, 500, 403)] == [
        None,
        *["refused"] * 2,
    ]


def test_what_shows_on_hover_is_seen_after_the_step_that_is_offered(run, tmp_path):
    html = page("", """<p onmouseenter="say('Stored')">Status</p>""")
    result = run(tmp_path, html, f'{GO}Then I see "Stored"', timeout=0.2)
    assert (result.reason, result.edit.kind, result.edit.line) == ("only-on-hover", "insert", 4)
    assert run(tmp_path, html, f'{GO}And {result.edit.text}\nThen I see "Stored"').status == "passed"


def test_an_undo_that_will_go_is_not_waited_out(run, tmp_path):
    script = """l.hidden = true; o.innerHTML = '<button onclick="l.hidden = false">Undo</button>'; setTimeout(() => say(''), 2500)"""
    steps = f'{GO}Then I do not see "Milk"\nWhen I tap "Undo"\nThen I see "Milk"'
    assert run(tmp_path, page(script, MILK), steps, timeout=3).status == "passed"


def test_what_only_lingers_from_the_page_before_is_not_seen(run, tmp_path):
    leave = "setTimeout(() => { location.hash = 'next'; document.body.innerHTML = `<h1>Next</h1>%s` }, 400)"
    steps = f'{GO}Then I see "Milk" for 100 ms'
    assert run(tmp_path, page(leave % "Milk", MILK), steps).status == "passed"
    result = run(tmp_path, page(leave % "", MILK), steps, timeout=0.6)
    assert (result.status, "It was so before the action, but not after it" in result.message) == ("failed", True)


@pytest.mark.parametrize(
    ("sentence", "is_evidence"),
    [('I do not see "Milk"', True), ('I do not see "Mlik"', False), ('I see "Tea"', False), ('I see "Gone"', True)],
)
def test_what_follows_a_phones_dialog_is_compared_with_the_screen_under_it(sentence, is_evidence):
    dialog = replace(screen_of("Sure?"), veiled=True)
    screens = [screen_of("# Notes", ["Milk", "Tea"]), dialog, screen_of("# Notes", ["Tea"], "Gone")]
    actions = [None, *(Action(Verb.TAP, Target(name)) for name in ("Delete", "OK"))]
    trace = [
        Position(screen, action, before, readings=[Reading(screen, 0, 0)])
        for screen, action, before in zip(screens, actions, [None, *screens], strict=False)
    ]
    check = Check(Step(5, "Then", sentence, "then", sentence), expect_of(sentence))
    assert (not any(lacking_evidence(trace, [Met([check], trace[-1])]))) == is_evidence


@pytest.mark.parametrize(
    ("statuses", "motion", "is_doubted"),
    [([None], "loading", True), ([None], "still", False), ([401, 200], "still", False), ([200, 503], "still", True)],
    ids=["never answered", "called off", "sent again with a new token", "failed the second time"],
)
def test_a_write_must_end_in_an_acceptance(statuses, motion, is_doubted):
    requests = tuple(
        Request("POST", "/notes", True, status, at, status and at + 1) for at, status in enumerate(statuses)
    )
    screen = replace(screen_of(["Milk"]), motion=LoadState(motion))
    acted = Position(screen, Action(Verb.TAP), screen_of(), readings=[Reading(screen, 0, 0)], line=3)
    acted.effects, check = Effects(requests), Check(Step(4, "Then", "", "then", ""), expect_of('I see "Milk"'))
    assert any(refusals([acted], [Met([check], acted)], [])) == is_doubted


def test_a_search_may_not_do_what_the_action_should_have(tmp_path):
    steps = 'When I type "Milk" into "Title"\nAnd I tap "{}"\nThen I can find "1 note"'
    assert [verdict(tmp_path, "sample:notes", steps.format(each)).reason for each in ("Save", "Cancel")] == [
        None,
        "arranged",
    ]


@pytest.mark.parametrize(
    ("text", "still"),
    [
        ('I see "Is it"', 'I still see "Is it"'),
        ('the user should see "A"', 'the user should still see "A"'),
        ('"Dark mode" is checked', '"Dark mode" is still checked'),
        ('"A" is not checked', '"A" is still not checked'),
        ('"A" is not shown', '"A" is still not shown'),
        ('I am on the "Login" page', 'I am still on the "Login" page'),
        ('"A" disappears within 2 seconds', '"A" disappears within 2 seconds as before'),
        ("the basket is as we left it", None),
    ],
)
def test_any_outcome_can_say_that_nothing_should_change(text, still):
    assert with_still(Step(4, "Then", text, "then", text)) == still


@pytest.mark.parametrize(
    ("language", "words", "step"),
    [
        ("de", ("Funktionalität", "Szenario", "Dann"), 'sehe ich "A"'),
        ("es", ("Característica", "Escenario", "Entonces"), 'veo "A"'),
        ("fr", ("Fonctionnalité", "Scénario", "Alors"), 'je vois "A"'),
        ("pt", ("Funcionalidade", "Cenário", "Então"), 'vejo "A"'),
    ],
)
def test_so_can_one_in_another_language(tmp_path, language, words, step):
    still = with_still(Step(4, words[2], step, "then", step, language=language))
    path = write(tmp_path / "a.feature", f"# language: {language}\n{words[0]}: F\n{words[1]}: S\n{words[2]} {still}\n")
    assert compiled(path)[0].parsed_steps[0].parts[0].stays
