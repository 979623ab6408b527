"""What every driver must do, as scenarios on a notes app, each with its verdict."""

MENU = 'When I tap "More options"\nAnd I tap "About"\n'
WRITE = 'When I tap "New note"\nAnd later I type "Milk" into "Title"\n'

# A recording has no data, so these come first.
NAVIGATION = [
    (MENU + 'Then I am on the "About" screen\nAnd I see "Version 1.4"\nAnd I do not see "Settings"', "passed"),
    (MENU + 'Then I see "Version 1"', "failed"),
    (MENU + 'And I go back\nThen I do not see "Version"', "passed"),
    ('When I tap "More options"\nAnd I tap "Abo"', "failed"),
    ('Then I can reach the "About" screen within 2 steps', "passed"),
]
CONTRACT = [
    *NAVIGATION,
    (WRITE + 'Then the "Title" field contains "Milk"\nAnd I do not see "Milk"', "passed"),
    (WRITE + 'And I type "Tea" into "Title"\nThen the "Title" field is "Tea"', "passed"),
    (WRITE + 'And I clear "Title"\nThen the "Title" field is empty', "passed"),
    (WRITE + 'And I tap "Save"\nAnd I restart the app\nThen I see "Milk"', "passed"),
    ('Then I do not see "Milk"', "passed"),  # a reset has wiped it
    (
        'When I tap "More options"\nAnd I tap "Settings"\nAnd I check "Dark theme"\nThen "Dark theme" is checked',
        "passed",
    ),
    (MENU + 'And I pause and resume the app\nAnd I rotate the device\nThen I see "Version 1.4"', "passed"),
]
NEW = 'When I tap "New note"\nAnd I tap "{}"\n'.format
ON_ANDROID = [
    (NEW("Text note") + 'And I tap "Save"\nThen I see "Note saved"', "passed"),
    ('Then I see "Note saved"', "failed"),  # the toast of the run before does not leak
    (
        NEW("Text note")
        + f'And I type "{"x" * 41}" into "Title"\nAnd I tap "Save"\nThen the "Title" field is invalid\nAnd I see "at most 40"',
        "passed",
    ),
    (NEW("Voice note") + 'And I accept the dialog\nThen I see "Ready to record"', "passed"),
    (NEW("Checklist") + 'And I type "Tea" into "New item"\nAnd I press Enter\nThen "Tea" is not checked', "passed"),
    (
        NEW("Sketch")
        + 'And I double tap "Canvas" at 10%, 10%\nAnd I swipe left on "Canvas"\nAnd I drag "Canvas" to "Undo"\nThen "Strokes" is 4',
        "passed",
    ),
    (NEW("Text note") + 'And I tap "Save"\nAnd I long press "Untitled"\nThen I see "Duplicate"', "passed"),
    ('When I open "notes://about"\nThen the activity is "About"', "passed"),
    (
        'When I tap "More options"\nAnd I tap "Settings"\nAnd I select "Large" from "Font size"\nThen "Large" is selected in "Font size"',
        "passed",
    ),
    (
        'When I tap "More options"\nAnd I tap "Help"\nAnd I tap "Troubleshooting"\nThen I see "All about troubleshooting"',
        "passed",
    ),
    (
        'When I tap "More options"\nAnd I tap "Help"\nThen I see 18 rows\nAnd "Writing" comes before "Shortcuts"',
        "passed",
    ),
    (
        'When I tap "More options"\nAnd I tap "Help"\nThen I do not see "Troubleshooting"',
        "failed",
    ),  # it is below the fold
    ('When I go back\nThen I do not see "Error"', "failed"),  # the launcher is not the app
]


def _booking(step, outcome):
    return f'When I tap "Book"\nAnd {step}\nAnd I tap "Reserve"\nThen I see "{outcome}"'


# On sample:booking: a scenario for each control, and the bug that it must find.
BOOKING = {
    "a field": (_booking('I type "ada@example.com" into "Email"', "Receipt to ada@example.com"), "deaf-email"),
    "a long drop-down": (_booking('I select "Thai" from "Cuisine"', "Thai food"), "dead-cuisine"),
    "a suggestion, tapped": (_booking('I type "Li" into "City"\nAnd I tap "Liverpool"', "in Liverpool"), None),
    "a suggestion, selected": (_booking('I select "Lyon" from "City"', "in Lyon"), None),
    "a date": (_booking('I set "Date" to "2043-03-24"', "2043-03-24"), "day-early"),
    "a time": (_booking('I fill in "Time" with "08:05"', "at 08:05"), None),
    "a slider": (
        _booking('I set "Tip" to "35"', "Tip: 35%"),
        "stuck-slider",
    ),
    "a link in a text": ('When I tap "Book"\nAnd I tap "our terms"\nThen I see "A table is held"', "dead-link"),
    "a bottom sheet": ('When I tap "Reserve"\nAnd I accept the dialog\nThen I see "Table booked"', None),
    "tabs": (
        'When I tap the "Bookings" tab\nThen the "Bookings" tab is selected\nAnd the "Book" tab is not selected\n'
        'And I see "Nothing is booked"',
        None,
    ),
}
