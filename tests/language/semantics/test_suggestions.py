"""A refused step is pointed at, and answered with advice that helps."""

import textwrap

import pytest

from gherkin2ltl.language.compiler import Compiler
from tests.helpers import compiled, feature, write


def problem(folder, step):
    path = feature(folder, step)
    [found] = Compiler().compile([path]).problems
    return found, step.splitlines()[0][found.span_in(step.splitlines()[0]).start :]


# The word after "^" is the one in the way.
REFUSED = """
    ^Nobody sees "Milk" / ^Nobody can see "Milk" / I see the ^completed task "Milk"
    I see the ^unread message "Hello" / I should not see ^duplicate rows / I am on a ^different page / I ^cannot find "Milk"
    I tap ^outside "Menu" / I click ^outside "Menu" / I click ^anywhere outside "Menu" / I click ^anywhere but "Menu"
    I click ^beside "Menu" / I click ^below "Menu" / I click ^off "Menu" / I tap ^anything except "Save"
    I hover ^outside "Menu" / I check ^everything except "Terms" / I check all ^except "Terms" / I check all ^but "Terms"
    I select ^everything except "Milk" / I clear ^everything except "Name" / I fill in ^everything except "Email"
    I fill in all ^fields except "Email" / I tap "Save" ^repeatedly / I tap ^every "Remove" / I tap ^all "Remove"
    I tap ^both "Remove" / I select ^nothing from "Currency" / I type ^whitespace into "Name"
    I enter password ^in "Password" / I write a memo ^called "Milk" / I see "Milk" within ^1,500 seconds
    I see the "Milk" ^price / I see "Milk" in ^stock / ^Quickly tap "Save" / I tap the ^red save button
    I see "Saved" and ^"Save" is disabled / I see "Milk" in the "Basket" and ^"Wishlist" lists / "Price" is under 50 ^cents
    "Date" is ^before "2026-01-01" / I see "Total" ^under "Subtotal" / I hold down ^Shift / I tap the ^left arrow
    I select the ^cheapest option from "Shipping" / I follow the ^user "Ada" / ^"Save" was tapped
    I see "Error" ^under the "Email" field / I tap the Save ^and Close button / I press ^Ctrl+K Ctrl+S / I see ^10+ products
    I see a row with "Milk" and ^"2" / "Milk" is in the last ^3 rows / I see "Milk" 3 times in a ^row
    I see the "Email" ^field error / I see the "Save" ^button tooltip / I tap the "Password" ^help icon
    I tap the ^footer link "Help" / I am on the "Order" ^confirmation page / the "Name" ^field label is "Full name"
    the ^dialog title is "Confirm" / I see "Milk" and ^tap "Buy"
    I pull down ^to refresh / I swipe left ^to delete / I scroll down ^to load more / I drag "Volume" to ^50%
    I drag "Milk" to the ^end of the list / I select ^2 options from "Toppings" / I see an image ^of "Teapot"
    I replace ^"Milk" with "Tea" in "Name" / I change ^"Milk" to "Tea" in the "Name" field
    I remember the ^URL as "before" / the ^URL is unchanged / the page ^title is unchanged
    no row contains both "Milk" ^and "Eggs" / the "Items" list ^ends with "Eggs" and "Tea" / the "Items" list has ^grown by 2
    I see the "Cart" ^badge / I see the ^tooltip "Save" / I see the ^total "5" / I see the "Teapot" ^review
    I see the "Email" ^error / I see the "Cart" ^icon / I tap the ^delete button with "Milk" / I see the ^logo
    I see 3 ^badges / I see 3 ^social links / I see 2 ^sliders / I see the ^last row "Milk" / I see a ^field with "Ada"
    I tap the ^product / I tap the ^last product / I do not see the ^third product / I tap the first ^products / I tap ^my name / I tap the ^Milk price / I tap ^Bob's row / I do not see the ^arrow button
    I see "Milk" in ^French / I type ^gibberish into "Name" / "Total" is ^>5 / I type a valid ^future date into "Date"
    ^"Reset" clears "Name" / ^"Milk" is on the "Cart" page / ^"Ada" is entered in "Name" / I ^return to the "Login" page
    "a.csv" is ^being downloaded / "Milk" is ^loading / "Name" ^cannot be empty / "Terms" does not ^have to be checked
    "Milk" is ^still shown in 5 seconds / "Ticket" is ^closed / the "Dark" switch is ^enabled / I ^find "Milk"
    I ^paste "x" into "Name" / I swipe right ^to "Archive" / I see ^everything except "Milk" / I press Escape ^to close
    I ^put "Milk" in "Basket" / I am in the "Sales" ^team / there is a ^user "Bob" / I type "a" ^3 times
    ^any row with "Late" contains "Pay" / ^any row has a "Pay" button / each ^product has an "Add" button
    no ^product shows "Sold out" / "Total" equals ^"Subtotal" / "Confirm password" is not equal to ^"Password"
    I hold ^"Shift" and click "Milk" / I hold down ^"Ctrl" / I press ^"Ctrl" and press "A" / I see an ^"img" in "#post"
    the "Password" field does not ^show "x" / "New password" ^displays "x" / I ^see "x" in the "PIN" field
    I do not ^see "x" in "Password" / I see an element with test ^id "cart" / I see the ^text editor
    ^"Ada" is in a text-editor / the browser opens ^the "Cart" page / ^the importer selects "A" / the ^anonymous user taps "Save"
    I select the ^cheapest shipping method / I pick the colour ^quickly / the ^length of "Name" is 5 / the ^job is "Done"
    I see "Done" ^after "Saving" / the "Password" field is ^hidden / the basket contains 2 ^"Milk" / I see 2 ^"Milk" in the cart
    I see the "Price" ^column header / I turn on the ^lights / I do not see "Milk" ^in the app
    I see no results ^for "xyz" / ^"Draft" changes to "Published" / ^the "Follow" button becomes "Unfollow" / I ^check my "Inbox"
    the ^app has 3 users / the "Currency" ^dropdown does not have "Euro" / I press ^Delete on the row with "Milk" / I tap "Edit" and then "Delete" ^in the row with "Milk"
"""


@pytest.mark.parametrize(
    "marked", [each.strip() for line in REFUSED.strip().splitlines() for each in line.split(" / ")]
)
def test_a_refusal_points_at_the_word(tmp_path, marked):
    assert problem(tmp_path, f"Then {marked.replace('^', '')}")[1] == marked.partition("^")[2]


@pytest.mark.parametrize(
    ("step", "offered"),
    [
        ('I clcik "Save"', ['I click "Save"']),
        ('I see the completed task "Milk"', ['I see the task "Milk"']),
        ("I tap the red button", ["I tap the button", 'I tap the "red" button']),
        ('I see the missing task "Milk"', []),
        ('I click outside "Menu"', []),
        ('I am logged in as "x"', []),
    ],
)
def test_only_the_step_itself_is_offered_mended(tmp_path, step, offered):
    lines = problem(tmp_path, f"When {step}")[0].advice.splitlines()
    assert [line.strip() for line in lines if line.startswith("  I ")] == offered


@pytest.mark.parametrize("existing", [None, "Feature: W\n", "# language: fr\nFonctionnalité: W\n"])
@pytest.mark.parametrize(
    "step",
    ["""Given I am logged in as "a \\"b\\"" or 'c'.""", "When I frob:\n| a | b |", 'Then it frobs:\n"""\na\n"""'],
)
def test_the_offered_definition_works_as_pasted(tmp_path, monkeypatch, step, existing):
    monkeypatch.chdir(tmp_path)
    file = write(tmp_path / "steps/Words.STEPS", existing) if existing else tmp_path / "steps/words.steps"
    before, _, pasted = problem(tmp_path, step)[0].advice.partition("in place of these:\n")
    assert file.name in before
    write(file, (existing or "") + textwrap.dedent(pasted))
    assert compiled(tmp_path / "features")[0].parsed_steps[0].definition


def test_the_definition_offered_for_an_outcome_has_a_blank_to_fill_in(tmp_path):
    advice = problem(tmp_path, 'Then I do not see both "A" and "B"')[0].advice
    assert 'Then I see "<value1>" in "…"' in advice


@pytest.mark.parametrize(("keyword", "offered"), [("When", ["When", "And", "And"]), ("Then", ["Then", "And"])])
def test_the_offered_definition_says_its_keyword_once(tmp_path, keyword, offered):
    advice = problem(tmp_path, f'{keyword} I frob "A" with "B"')[0].advice
    assert [line.split()[0] for line in advice.splitlines() if line.startswith("    ")] == offered
