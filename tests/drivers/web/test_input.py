"""Input as people give it: keys in any script, drags that need a hold, and the question on leaving a page."""

import pytest

from tests.twins import Twins, check, runner

BOARD = """<style>section {{display: inline-block; vertical-align: top; width: 200px; height: 150px; border: 1px solid}}</style>
<section aria-label=Todo><div id=card style="cursor: grab">Paint fence</div></section><section id=done aria-label=Done><h2>Done</h2></section>
<script>let timer, isUp, from, drops = 0; const isOver = (e) => done.contains(document.elementFromPoint(e.x, e.y)); {}</script>"""
DRAG = 'And I drag "Paint fence" to "Done"\nThen I see "1 finished"'
EDITOR = """<label>Title <input id=title></label><button onclick="isSaved = true">Save</button> <a href=/archive>Archive</a>
<script>var isSaved; onbeforeunload = (e) => {{ if (title.value && !isSaved) e.preventDefault() }}; {}</script>"""
TYPE = 'And I type "Plan" into "Title"\n'
CASES = {
    "keys in any script": Twins(
        "<label>City <input onkeydown='keys += event.key' onkeyup='say(`${value} by ${keys}`)'></label><script>var keys = ''</script>",
        'And I type "Льв" into "City"\nAnd I type "東é😀" into "City"\nAnd I press the "ж" key\nThen I see "東é😀ж by Льв東é😀ж"',
        "onkeyup",
        "onblur",
    ),
    "a key in an editor": Twins(
        "<div contenteditable role=textbox aria-label=Note class=ProseMirror onkeyup='say(`${innerText.length} letters`)'><p>Old</p></div>",
        'And I type "Привіт" into "Note"\nThen I see "6 letters"',
        "onkeyup",
        "onblur",
    ),
    "a card that lifts after a hold": Twins(
        BOARD.format("""card.onpointerdown = (e) => { from = e; timer = setTimeout(() => isUp = true, 250) };
        onpointermove = (e) => { if (from && Math.hypot(e.x - from.x, e.y - from.y) > 3) clearTimeout(timer) };
        onpointerup = (e) => { if (isUp && isOver(e)) say(`${++drops} finished`); isUp = false }"""),
        DRAG,
        "isUp && isOver(e)",
        "false",
    ),
    "a drop that shows late is made once, and a lost one is not made again": Twins(
        BOARD.format("""card.onpointerdown = () => { isUp = true; card.style.opacity = 1 };
        onpointerup = (e) => { if (isUp && isOver(e)) { drops++; setTimeout(() => say(`${drops} finished`), 100) } isUp = false }"""),
        DRAG,
        "card.style.opacity = 1",
        "card.style.opacity = 0.5; isUp = Boolean(from); from = true",
    ),
    "staying on a page": Twins(
        EDITOR.format(""),
        f'{TYPE}And I tap "Archive"\nThen I see "Changes you made may not be saved"\nWhen I dismiss the dialog\nThen "Title" is "Plan"',
        "e.preventDefault()",
        "",
    ),
    "leaving it all the same": Twins(
        EDITOR.format("if (sessionStorage.seen) say('Back again'); sessionStorage.seen = 1"),
        f'{TYPE}And I reload the page\nAnd I accept the dialog\nThen I see "Back again"\n'
        f'When I type "Plan" into "Title"\nAnd I tap "Archive"\nAnd I tap "Leave"\nThen I see "Old plans"',
        "e.preventDefault()",
        "",
    ),
    "no question after saving": Twins(
        EDITOR.format(""),
        f'{TYPE}And I tap "Save"\nAnd I reload the page\nThen I do not see a dialog',
        "isSaved = true",
        "",
    ),
}


@pytest.fixture(scope="module")
def run(site, browser):
    site.pages["/archive"] = "<h1>Old plans</h1>"
    return runner(site, browser)


@pytest.mark.parametrize("broken", [False, True], ids=["sound", "broken"])
@pytest.mark.parametrize("name", CASES)
def test_input(run, tmp_path, name, broken):
    check(run, tmp_path, CASES[name], broken)


def test_a_restart_and_the_runners_own_actions_leave_without_being_asked(run, tmp_path):
    steps = f'{TYPE}And I restart the app\nThen "Title" is empty\nWhen I type "Plan" into "Title"\nThen I can find "Old plans"'
    result = run(tmp_path, EDITOR.format(""), steps)
    assert (result.status, result.way[-1].text) == ("passed", 'I tap "Archive"'), result.message
