"""Lists the kinds of assertion: one row for each, with all that the compiler needs to know of it.

To add one, add its row here, a rule of the same name to `_statement` in phrases.lark, and its test to the runner's
evaluator. `gherkin2ltl phrases --markdown` then prints the new body of docs/phrases.md.
"""

from enum import Flag, StrEnum, auto
from typing import NamedTuple


class Trait(Flag):
    NONE = 0
    NEEDS_TARGET = auto()
    NUMERIC = auto()  # its value is a number, compared with =, <, >= and the like
    ENUMERATED = auto()  # its value is a word from a fixed set, which an atom does not quote
    HAS_OPPOSITE = auto()  # "not" turns its operator round, so the widget must still be there
    CAN_BE_ABSENT = auto()  # "not" asks that it does not hold
    CAN_FADE = auto()  # it can hold "for at most" some time
    OF_EACH = auto()  # its target can be "every" widget of a kind
    WHOLE_SCREEN = auto()  # it needs all that scrolling can show
    SINCE_BEFORE = auto()  # it compares with the screen before the last action
    OF_THE_PAGE = auto()  # it is about no widget, so it has no place, and scrolling cannot help
    OF_THE_BROWSER = auto()  # it is about what a browser keeps beside the page, which a platform may lack
    OF_THE_SERVER = auto()  # it is about requests or mail, which the runner keeps beside what the browser does


class English(NamedTuple):
    """Words an assertion as a clause. The fields in braces are the properties of `_Words` in printing/english.py."""

    usual: str
    absent: str = ""  # if it is not to hold
    exact: str = ""  # with the operator "="
    bare: str = ""  # with no value


_OF_A_WIDGET = Trait.NEEDS_TARGET | Trait.HAS_OPPOSITE | Trait.OF_EACH
_FIGURE = Trait.NEEDS_TARGET | Trait.NUMERIC
_PAGE = Trait.OF_THE_PAGE | Trait.CAN_BE_ABSENT
_BROWSER = Trait.OF_THE_PAGE | Trait.OF_THE_BROWSER
_SERVER = _BROWSER | Trait.OF_THE_SERVER | Trait.SINCE_BEFORE


def _kept(holder: str) -> English:
    return English(f"{holder} {{matches}}", bare=f"{holder} {{be}} there")


class AssertionKind(StrEnum):
    """Holds an assertion's key in an atom, a step that asserts it, its reading in English, and its traits."""

    example: str
    english: English
    traits: Trait

    def __new__(
        cls, key: str, example: str = "", english: str | English = "", traits: Trait = Trait.NONE
    ) -> "AssertionKind":
        kind = str.__new__(cls, key)
        kind._value_, kind.example, kind.traits = key, example, traits
        kind.english = English(english) if isinstance(english, str) else english
        return kind

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    # fmt: off
    SHOWN = "shown", 'I see "Milk"', "{shown}", Trait.CAN_BE_ABSENT | Trait.CAN_FADE
    SCREEN = "screen", 'I am on the "Shop" screen', "the screen {be} named {quoted}", _PAGE | Trait.CAN_FADE
    ACTIVITY = "activity", 'the activity is "Shop"', "the activity {be} named {quoted}", _PAGE
    URL = "url", 'the URL contains "/shop"', "the URL {matches}", _PAGE
    TITLE = "title", 'the title is "Shop"', "the title {matches}", _PAGE
    VALUE = "value", 'the "Name" field contains "Ada"', "the value of {thing} {matches}", _OF_A_WIDGET
    NUMBER = "number", '"Total" is greater than 100', "the number in {thing} is {amount}", _OF_A_WIDGET | _FIGURE
    CHANGE = ("change", '"Total" rose by 20', "the change in {thing} since before the last action is {amount}",
              _FIGURE | Trait.HAS_OPPOSITE | Trait.SINCE_BEFORE)
    COUNT = ("count", "I see 3 products", "the count of {counted} is {amount}",
             _FIGURE | Trait.HAS_OPPOSITE | Trait.WHOLE_SCREEN)
    STATE = ("state", '"Save" is enabled', English("{thing} is there and is {value}", absent="{thing} is not {value}"),
             Trait.NEEDS_TARGET | Trait.ENUMERATED | Trait.OF_EACH | Trait.CAN_FADE)
    ORDER = ("order", '"Milk" comes before "Eggs"', "{in_order} are shown in this order{place}",
             Trait.OF_EACH | Trait.WHOLE_SCREEN)
    UNCHANGED = ("unchanged", "the screen is unchanged", "the screen {be} as it was before the last action",
                 _PAGE | Trait.SINCE_BEFORE)
    AWAKE = "awake", "the device stays awake", "the app {be} keeping the device awake", _PAGE
    RUNNING = "running", "the app is still running", "the app is in front, and has not crashed", Trait.OF_THE_PAGE
    ONLY = ("only", 'I see only "Milk", "Eggs" and "Tea"',
            "the screen shows {all_items}{place}, and no other row or text of that kind",
            Trait.OF_EACH | Trait.WHOLE_SCREEN)
    EITHER = ("either", 'I see either "Milk" or "Cocoa"',
              English("at least one of {items} is shown{place}", exact="the value of {thing} is {any_item}"),
              Trait.OF_EACH)
    # Its value is the number of the target's row in its list, or "last".
    RANK = ("rank", '"Tea" is last', "{thing} is {position} in its list",
            Trait.NEEDS_TARGET | Trait.ENUMERATED | Trait.WHOLE_SCREEN)
    COUNT_CHANGE = ("count_change", "I see 2 more products",
                    "the change since before the last action in the count of {counted} is {amount}",
                    _FIGURE | Trait.WHOLE_SCREEN | Trait.SINCE_BEFORE)
    # Here, and for a file, a cookie or a stored item, the one item is its name.
    ATTRIBUTE = ("attribute", 'the attribute "href" of "Help" is "/help"',
                 English("the attribute{named} of {thing} {matches}", bare="{thing} {has} the attribute{named}"),
                 _OF_A_WIDGET)
    DATE = ("date", "I see today's date",
            English("{value}'s date {be} shown{place}", exact="{value}'s date {be} the value of {thing}"),
            Trait.ENUMERATED | Trait.OF_EACH)
    DOWNLOAD = ("download", 'the file "report.csv" is downloaded',
                English("the file {quoted} {be} downloaded", bare="a file {be} downloaded"), _BROWSER)
    FILE = "file", 'the downloaded file contains "Ada"', _kept("the downloaded file{named}"), _BROWSER
    CLIPBOARD = "clipboard", 'the clipboard contains "abc"', _kept("the clipboard"), _BROWSER
    COOKIE = "cookie", 'the cookie "session" is "abc"', _kept("the cookie{named}"), _BROWSER
    STORAGE = "storage", 'the local storage item "tour" is "done"', _kept("the local storage item{named}"), _BROWSER
    TABS = "tabs", "2 tabs are open", "the number of open tabs is {amount}", _BROWSER
    NEW_TAB = ("new_tab", "a new tab opens", English("a new tab has opened", absent="no new tab has opened"),
               _BROWSER | Trait.SINCE_BEFORE)
    ERRORS = ("errors", "there are no page errors",
              English("the page has had an error", absent="the page has had no error"), _BROWSER)
    RESPONSE_STATUS = ("response_status", "the server's response has the status 201",
                       "the server's response {has} the status {value}", _SERVER)
    # Its one item, if it has any, is a path in the JSON.
    RESPONSE = "response", 'the server\'s response contains "Milk"', "the server's response{at} {matches}", _SERVER
    # The value of these two is a method and a path.
    REQUEST = ("request", 'a POST request to "/api/notes" is sent',
               English("the action has sent {request}", absent="the action has not sent {request}"), _SERVER)
    ACCEPTED = ("accepted", 'a PUT request to "/api/notes/*" is accepted',
                "the action has sent {request}, and that {be} accepted", _SERVER)
    # Its items are the lines of a `Source`.
    EMAIL = ("email", 'an email containing "Milk" arrives',
             English("a new email{which} has arrived", absent="no new email{which} has arrived"), _SERVER)
    # A team's own function. Its phrase is the value.
    PREDICATE = "predicate", "", "the Python observation {quoted} {be} true"
    # fmt: on


OF_THE_BROWSER = frozenset(kind for kind in AssertionKind if kind.has(Trait.OF_THE_BROWSER))
OF_THE_SERVER = frozenset(kind for kind in AssertionKind if kind.has(Trait.OF_THE_SERVER))
