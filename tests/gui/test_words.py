"""Each wording runs on a page where it is true and on one where it is not."""

import datetime

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict
from tests.language.semantics.test_phrases import read


def items(*texts, name="Items"):
    return f'<ul aria-label="{name}">{"".join(f"<li>{text}</li>" for text in texts)}</ul>'


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return f"<table><tr><th>Name</th><th>State</th><th>Sum</th></tr>{''.join(f'<tr>{each}</tr>' for each in cells)}</table>"


def field(value, kind="text"):
    return f'<label>Name <input type="{kind}" value="{value}"></label>'


def boxes(*ticked):
    return "".join(
        f"<label><input type=checkbox {'checked' * on}>{name}</label>"
        for name, on in zip(("Terms", "B", "C"), ticked, strict=False)
    )


def on_go(script, html=""):
    return f'{html}<button onclick="{script}">Go</button><p id=out></p>'


def rows_become(before, after):
    return on_go(
        f"l.innerHTML = '<li>Milk <button>Remove</button>'.repeat({after})",
        f"<ul id=l>{'<li>Milk <button>Remove</button>' * before}</ul>",
    )


def echo(event, what, html=""):
    return f"{html}<p id=out>Ready</p><script>addEventListener('{event}', e => out.textContent = {what})</script>"


def tabs(selected):
    return "".join(
        f"<button role=tab aria-selected={str(name == selected).lower()}>{name}</button>" for name in ("Home", "Help")
    )


def board(to_do, done):
    return f"<section><h2>To do</h2>{to_do}</section><section><h2>Done</h2>{done}</section>"


def cards(*names):
    card = "<li class=product><a href=#{0}>{0}</a> <button onclick='out.append(` {0} bought`)'>Buy</button>".format
    return echo(
        "hashchange", "location.hash", f"{items('Books', 'Toys', name='Kinds')}<ul>{''.join(map(card, names))}</ul>"
    )


TODAY = datetime.date.today()
GO = 'When I tap "Go"\nThen {}'
LATER = "setTimeout(() => out.textContent = '{}', {})".format
KEYS = "['ctrlKey', 'shiftKey'].filter(k => e[k]).concat(e.key).join(' ')"
TYPED = echo("input", "`Now [${e.target.value}]`", field("Ada"))
EGGS, BOTH, MILK = items("Eggs"), items("Milk", "Eggs"), items("Milk")

# Sentences that mean the same, the scenario that they go into, a page where it passes and one where it must not.
PAIRS = [
    (
        ['I see nothing like "Milk"', 'I see anything but "Milk"', 'I see nothing about "Milk"', 'I see something other than "Milk"',
         'anything but "Milk" is shown'],
        "Then {}", EGGS, BOTH,
    ),
    (['I see all rows except "Milk"'], "Then {}", EGGS, "<p>Nothing here</p>"),
    (['I see all products except "Milk"', 'I see every product but "Milk"', 'I see products excluding "Milk"'], "Then {}", EGGS, BOTH),
    (['I see results without "Milk"'], "Then {}", EGGS, BOTH),
    (['I see the list without "Milk"', 'I see a list without "Milk"'], "Then {}", f"<p>Milk</p>{EGGS}", BOTH),
    (
        ['I do not see "Error" within 1 second', '"Error" does not appear within 1 second', 'I should not see "Error" within 1 second',
         'no "Error" appears within 1 second', 'I never see "Error" within 1 second', '"Error" never appears within 1 second',
         'I do not see "Error" for up to 1 second'],
        GO, on_go(""), on_go(LATER("Error", 700)),
    ),
    (
        ['"Loading" is visible for at most 2 seconds', '"Loading" is shown for at most 2 seconds', 'I see "Loading" for at most 2 seconds'],
        GO, on_go(f"out.textContent = 'Loading'; {LATER('', 900)}"), on_go("out.textContent = 'Loading'"),
    ),
    (['"Loading" is shown for at most 2 seconds'], GO, on_go(f"out.textContent = 'Loading'; {LATER('', 900)}"), on_go("")),
    (
        ['I should only see "Milk"', 'I should see only "Milk"', 'only "Milk" is shown', 'I see nothing but "Milk"', 'I see just "Milk"',
         'the page only shows "Milk"', 'the page shows only "Milk"', 'the page shows nothing but "Milk"', 'I see "Milk" and nothing else'],
        "Then {}", f"<h1>Shop</h1>{MILK}", f"<h1>Shop</h1>{BOTH}",
    ),
    (['I see only "Milk"'], "Then {}", "<h1>Shop</h1><p>Milk</p>", "<h1>Shop</h1><p>Milk</p><p>Eggs</p>"),
    (['I only see "Milk" in the "Items" list'], "Then {}", MILK + items("Eggs", name="Other"), items("Milk", "Milk chocolate")),
    (['the "Items" list should only contain "Milk"'], "Then {}", MILK, BOTH),
    (['"Name" should only contain "Ada"', '"Name" only shows "Ada"'], "Then {}", field("Ada"), field("Ada King")),
    (['only "Terms" is checked'], "Then {}", boxes(1, 0), boxes(1, 1)),
    (['I see exactly "Milk"', 'I see the exact text "Milk"'], "Then {}", MILK, items("Oat Milk")),
    (['I see "Milk" and "Eggs" in the "Items" list'], "Then {}", BOTH, f"<p>Milk</p>{EGGS}"),
    (['I see "Milk", "Eggs" and "Tea" in the "Items" list'], "Then {}", items("Milk", "Eggs", "Tea"), f"<p>Eggs</p>{items('Milk', 'Tea')}"),
    (['I see "Paid" and "$20" in the row with "Ada"'], "Then {}", table("Ada|Paid|$20"), table("Ada|Due|$20", "Bob|Paid|$5")),
    (['I do not see "Milk" and "Eggs" in the "Items" list'], "Then {}", f"<p>Milk</p>{items('Tea')}", MILK),
    (['I do not see "Milk" on the "Cart" screen', 'I do not see "Milk" on the "Cart" page'], "Then {}", "<h1>Cart</h1>", "<h1>Help</h1>"),
    (['I see the disabled button "Save"'], "Then {}", "<button disabled>Save</button>", "<button>Save</button>"),
    (['I see the selected tab "Home"', 'I see the active tab "Home"'], "Then {}", tabs("Home"), tabs("Help")),
    (['I see the empty field "Name"'], "Then {}", field(""), field("Ada")),
    (['I see checked "Terms"'], "Then {}", boxes(1), boxes(0)),
    (['I see unchecked "Terms"'], "Then {}", boxes(0), boxes(1)),
    (['I see "Milk" 2 more times'], GO, rows_become(1, 3), rows_become(1, 2)),
    (['I see the "Remove" button 2 more times'], GO, rows_become(1, 3), rows_become(1, 2)),
    (["I see 2 more rows"], GO, rows_become(1, 3), rows_become(1, 2)),
    (["I see 2 fewer rows"], GO, rows_become(3, 1), rows_become(3, 2)),
    (['I see another "Milk"'], GO, rows_become(1, 2), rows_become(2, 2)),
    (["I see 3 checked checkboxes", "3 checkboxes are checked"], "Then {}", boxes(1, 1, 1), boxes(1, 0, 1)),
    (["I see 2 disabled buttons"], "Then {}", "<button disabled>A</button>" * 2, "<button disabled>A</button><button>B</button>"),
    (['every row contains "Paid"', 'each row shows "Paid"'], "Then {}", table("Ada|Paid", "Bob|Paid"), table("Ada|Paid", "Bob|Due")),
    (["all checkboxes are checked", "the checkboxes are checked"], "Then {}", boxes(1, 1), boxes(1, 0)),
    (['neither "Terms" nor "B" is checked'], "Then {}", boxes(0, 0, 1), boxes(0, 1)),
    (['I toggle "Terms" off', 'I toggle off "Terms"'], 'When {}\nThen "Terms" is not checked', boxes(1), boxes(1).replace(">T", " onclick='return false'>T")),
    (['I type nothing into "Name"'], 'When {}\nThen I see "Now []"', TYPED, field("Ada")),
    (['I fill in "Name" with nothing', 'I set "Name" to empty', 'I set "Name" to blank'], 'When {}\nThen I see "Now []"', TYPED, field("Ada")),
    (['I type today into "Name"'], 'When {}\nThen "Name" is today', field("", "date"), field("", "date").replace("<input", "<input oninput=\"value='2001-01-01'\"")),
    (['I type tomorrow into "Name"'], "When {}\nThen I see tomorrow's date", echo("input", "e.target.value", field("")), f"{field('')}<p>{TODAY}</p>"),
    (["I press Shift Tab", "I press Shift+Tab"], 'When {}\nThen I see "shiftKey Tab"', echo("keydown", KEYS), "<button>Shift</button>"),
    (["I press Ctrl+Enter"], 'When {}\nThen I see "ctrlKey Enter"', echo("keydown", KEYS), echo("click", "'ctrlKey Enter'", "<button>Ctrl+Enter</button>")),
    (['I press "Ctrl+S"', "I press control + s"], 'When {}\nThen I see "ctrlKey s"', echo("keydown", KEYS), echo("click", "'ctrlKey s'", "<button>Ctrl+S</button>")),
    (["I press Delete"], 'When {}\nThen I see "Key Delete"', echo("keydown", "'Key ' + e.key"), echo("click", "'Key Delete'", "<button>Delete</button>")),
    (['I see either "Milk" or "Tea"'], "Then {}", BOTH, EGGS),
    (['"Milk" is first in the list', 'I see "Milk" first in the list'], "Then {}", BOTH, items("Eggs", "Milk")),
    (['"Milk" is last'], "Then {}", items("Eggs", "Milk"), BOTH),
    (['"Name" starts with "Ada"'], "Then {}", field("Ada King"), field("Lady Ada")),
    (['I see "Shop" in the title', 'the title contains "Shop"'], "Then {}", "<title>My Shop</title>Hi", "<title>Help</title>Shop"),
    (['the cell in row "Bob" and column "Sum" is "5"'], "Then {}", table("Ada|5|20", "Bob|Due|5"), table("Ada|Due|5", "Bob|5|20")),
    (['the cell in row 1, column 2 is "Paid"'], "Then {}", table("Ada|Paid|1", "Bob|Due|1"), table("Ada|Due|1", "Bob|Paid|1")),
    (['the "Help" link has the attribute "href" with the value "/help"'], "Then {}", "<a href=/help>Help</a>", "<a href=/helper>Help</a>"),
    (['I see a link to "/help"'], "Then {}", "<a href=/help>Read on</a>", "<a href=/other>Read on</a>"),
    (["I see 2 products"], "Then {}", f"<nav>{EGGS}</nav><h2>Products</h2>{BOTH}", f"<nav>{BOTH}</nav><h2>Products</h2>{EGGS}"),
    (['I enter "2030-01-02" into the date field'], 'When {}\nThen I see "2030-01-02"', echo("input", "e.target.value", field("", "date")), echo("input", "e.target.value", field(""))),
    (['I tap "Go" on the "Cart" screen'], 'When I wait 0 seconds\nAnd {}\nThen I see "Done"', on_go(LATER("Done", 0), "<h1>Cart</h1>"), on_go(LATER("Done", 0), "<h1>Help</h1>")),
    (['my wish list should contain "Milk"'], "Then {}", "<h1>Wish list</h1><ul><li>Milk</ul>", "<h1>Wish list</h1><ul><li>Eggs</ul><p>Milk"),
    (["the list is empty"], "Then {}", table(), table("Ada")),
    (['"Milk" is in the "Done" column'], "Then {}", board(EGGS, MILK), board(MILK, EGGS)),
    (['the "Done" column has 2 cards'], "Then {}", board(items("Tea"), BOTH), board(BOTH, items("Tea"))),
    (['I am on the "Lid rattles" page'], "Then {}", "<h1>Lid rattles #1</h1>", "<h1>Lid rattles 1 time</h1>"),
    (['the "Items" list is empty'], "Then {}", items("No orders yet"), items("Milk" + items("No notes yet", name="Notes"))),
    (["I see 1 order"], "Then {}", table("Ada|Paid"), table("No orders yet")),
    (["I see at least 1 row"], "Then {}", items("No smoking"), items("No data available in table")),
    (["I see 0 rows"], "Then {}", items("Your basket is empty."), items("No orders yet", "Milk")),
    (['the "Items" list is not empty'], "Then {}", MILK, items("Keine Einträge")),
    (
        ['I see "Error" on the "Login" page'], GO, on_go("h.textContent = 'Login'; out.textContent = 'Error'", "<h1 id=h>Home</h1>"),
        on_go("out.textContent = 'Error'; setTimeout(() => {h.textContent = 'Login'; out.textContent = ''}, 900)", "<h1 id=h>Home</h1>"),
    ),
    (['I see the "Items" list', 'the "Items" list is shown'], "Then {}", MILK, "<p>Items</p>"),
    (['I see the buttons "A" and "B"', 'I see the "A" and "B" buttons'], "Then {}", "<button>A</button><button>B</button>", "<button>A</button><p>B"),
    (['"Milk" is added to the list', '"Milk" is in the list'], "Then {}", MILK, f"<p>Milk</p>{EGGS}"),
    (['I see "Paid" in the row for "Ada"', 'I see "Paid" in the row with "Ada"'], "Then {}", table("Ada|Paid"), table("Ada|Due", "Bob|Paid")),
    (['I see "Milk" under the "Dairy" heading'], "Then {}", "<section><h2>Dairy</h2><p>Milk</section>", "<section><h2>Dairy</h2><p>Eggs</section><section><h2>Other</h2><p>Milk</section>"),
    (["I click the second product"], 'When {}\nThen I see "#eggs"', cards("milk", "eggs"), cards("eggs", "milk")),
    (['I tap "Buy" in the first product'], 'When {}\nThen I see "milk bought"', cards("milk", "eggs"), cards("eggs", "milk")),
    (['the first product is "milk"'], "Then {}", cards("milk", "eggs"), cards("oat milk", "milk")),
    (['the last product in the list is "Eggs"'], "Then {}", BOTH, items("Eggs", "Milk")),
    (['the available balance should be "$5"'], "Then {}", "<p>Available balance: $5<p>Balance: $6", "<p>Available balance: $6<p>Balance: $5"),
    (['the error message should say "Too short"'], "Then {}", "<p role=alert>Too short", "<p role=alert>Too long"),
    (['the sum of "Ada" is "5"'], "Then {}", table("Ada|Paid|5", "Bob|Due|6"), table("Ada|Paid|6", "Bob|Due|5")),
    (["the Home tab is active"], "Then {}", tabs("Home"), tabs("Help")),
    (['I see "Vote: 👎"'], "Then {}", "<p>Vote: 👎", "<p>Vote: 👍"),
    (['"Rating" is "★★★★★"'], "Then {}", "<p>Rating: ★★★★★", "<p>Rating: ★☆☆☆☆"),
    (['I see "200 €"'], "Then {}", table("Tea|1|200 €"), table("Tea|Due|1 200 €")),
    (['I see "Paid"'], "Then {}", table("Ada|No|Paid"), table("Ada|Not paid")),
]  # fmt: skip


TIMEOUT = 0.2  # for both twins, so that the broken one cannot go red by the clock alone


@pytest.fixture(scope="module")
def run(site, browser):
    driver = WebDriver(site.url + "page", browser)

    def run(folder, html, steps):
        site.pages["/page"] = f"<!doctype html><meta charset=utf-8>{html}"
        return verdict(folder, site.url + "page", steps, driver=driver, timeout=TIMEOUT, max_actions=3)

    return run


@pytest.mark.parametrize(("sentences", "steps", "sound", "broken"), PAIRS, ids=[pair[0][0] for pair in PAIRS])
def test_a_wording_tells_a_sound_page_from_a_broken_one(run, tmp_path, sentences, steps, sound, broken):
    assert [each for each in sentences if read(each) != read(sentences[0])] == []
    passing = run(tmp_path / "sound", sound, steps.format(sentences[0]))
    assert passing.status == "passed", passing.message
    assert run(tmp_path / "broken", broken, steps.format(sentences[0])).status in ("failed", "not_found")


def test_enabled_does_not_pass_for_a_switch_that_is_off(run, tmp_path):
    def status(name, html, steps):
        return run(tmp_path / name, html, steps).status

    assert status("on", boxes(1), 'Then "Terms" is enabled') == "passed"
    assert status("off", boxes(0), 'Then "Terms" is enabled') == "inconclusive"
    assert status("named", boxes(0), 'Then the "Terms" checkbox is clickable') == "passed"
    greyed = on_go("t.disabled = false", boxes(0).replace("<input", "<input id=t disabled"))
    assert status("greyed", greyed, GO.format('"Terms" is enabled')) == "passed"


def test_a_failure_says_that_the_search_took_a_field_by_its_id(run, tmp_path):
    page = "<button onclick='f.hidden = false'>More</button><label id=f hidden>Tags <input name=keyword></label>"
    result = run(tmp_path, page, 'When I type "x" into "Keyword"\nThen I see "Added"')
    assert result.message.startswith('The runner took "Tags" for "Keyword"'), result.message


def test_a_negated_match_is_quoted_in_the_message(run, tmp_path):
    result = run(tmp_path, "<p>Your note could not be saved.</p>", 'Then I see "Saved"')
    assert 'only negated, in "Your note could not be saved."' in result.message
