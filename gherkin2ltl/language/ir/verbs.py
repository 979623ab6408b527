"""Lists the verbs: one row for each, with all that the compiler and the runner need to know of it."""

from enum import Flag, StrEnum, auto


class Trait(Flag):
    NONE = 0
    NEEDS_TARGET = auto()
    NEEDS_VALUE = auto()
    PASSIVE = auto()  # it only looks, so the runner may add it anywhere
    CHANGES_DATA = auto()
    ON_ANY_WIDGET = auto()  # a widget need not announce that it takes it
    WITHOUT_APP = auto()  # it works even after a crash
    OF_THE_BROWSER = auto()  # it is about the browser or the device, and a platform may lack it
    SETS_UP = auto()  # it changes the app's surroundings, and is nothing that the user does in the app
    OF_THE_SERVER = auto()  # it reaches past the screen, and does not touch the page
    REMEMBERS = auto()  # it only keeps a value for later steps


_SETTING = Trait.OF_THE_BROWSER | Trait.SETS_UP
_SENDING = Trait.OF_THE_SERVER | Trait.SETS_UP | Trait.NEEDS_VALUE
_FETCHING = _SENDING | Trait.REMEMBERS


class Verb(StrEnum):
    """Holds a verb's word in an atom, the sentence that the runner writes for it, and its traits."""

    sentence: str
    traits: Trait

    def __new__(cls, word: str, sentence: str = "", traits: Trait = Trait.NONE) -> "Verb":
        verb = str.__new__(cls, word)
        verb._value_, verb.sentence, verb.traits = word, sentence, traits
        return verb

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    TAP = "tap", "I tap {target}", Trait.NEEDS_TARGET
    DOUBLE_TAP = "double_tap", "I double tap {target}", Trait.NEEDS_TARGET | Trait.ON_ANY_WIDGET
    LONG_PRESS = "long_press", "I long press {target}", Trait.NEEDS_TARGET | Trait.ON_ANY_WIDGET
    HOVER = "hover", "I hover over {target}", Trait.NEEDS_TARGET | Trait.ON_ANY_WIDGET | Trait.PASSIVE
    TYPE = "type", "I type {value} into {target}", Trait.NEEDS_VALUE | Trait.CHANGES_DATA
    # It types, selects or checks: whichever the widget takes.
    SET = "set", "I set {target} to {value}", Trait.NEEDS_VALUE | Trait.CHANGES_DATA
    CLEAR = "clear", "I clear {target}", Trait.CHANGES_DATA
    KEY = "key", "I press the {value} key", Trait.NEEDS_VALUE
    SELECT = "select", "I select {value} from {target}", Trait.NEEDS_VALUE | Trait.CHANGES_DATA
    CHECK = "check", "I check {target}", Trait.NEEDS_TARGET | Trait.CHANGES_DATA
    UNCHECK = "uncheck", "I uncheck {target}", Trait.NEEDS_TARGET | Trait.CHANGES_DATA
    EXPAND = "expand", "I expand {target}", Trait.NEEDS_TARGET
    COLLAPSE = "collapse", "I collapse {target}", Trait.NEEDS_TARGET
    ATTACH = "attach", "I attach {value} to {target}", Trait.NEEDS_VALUE | Trait.CHANGES_DATA
    FILL_FORM = "fill_form", "I fill in {target}"
    SUBMIT = "submit", "I submit {target}"
    SCROLL = "scroll", "I scroll to {target}", Trait.PASSIVE
    SWIPE = "swipe", "I swipe {value}", Trait.ON_ANY_WIDGET
    DRAG = "drag", "I drag {target} to {to}", Trait.NEEDS_TARGET | Trait.ON_ANY_WIDGET
    ACCEPT = "accept", "I accept the dialog"
    DISMISS = "dismiss", "I dismiss the dialog"
    BACK = "back", "I go back", Trait.WITHOUT_APP
    OPEN = "open", "I open the URL {value}", Trait.NEEDS_VALUE | Trait.WITHOUT_APP
    RELOAD = "reload", "I reload the page", Trait.WITHOUT_APP
    LAUNCH = "launch", "I launch the app", Trait.WITHOUT_APP
    RESTART = "restart", "I restart the app", Trait.WITHOUT_APP
    PAUSE_RESUME = "pause_resume", "I pause and resume the app"
    ROTATE = "rotate", "I rotate the device"
    WAIT = "wait", "I wait {value} seconds", Trait.PASSIVE | Trait.WITHOUT_APP
    REMEMBER = "remember", "I remember {target} as {value}", Trait.NEEDS_VALUE | Trait.REMEMBERS
    RIGHT_CLICK = "right_click", "I right click {target}", Trait.NEEDS_TARGET | Trait.ON_ANY_WIDGET
    TURN_TO_USER = "turn_to_user", "it is the turn of {value}", _SETTING | Trait.NEEDS_VALUE
    TURN_TO_TAB = "turn_to_tab", "I switch to the {value} browser tab", Trait.OF_THE_BROWSER | Trait.NEEDS_VALUE
    OPEN_TAB = "open_tab", "I open {value} in a new tab", Trait.OF_THE_BROWSER | Trait.NEEDS_VALUE
    CLOSE_TAB = "close_tab", "I close the tab", Trait.OF_THE_BROWSER
    SET_COOKIE = "set_cookie", "I set the cookie {name} to {value}", _SETTING | Trait.NEEDS_VALUE
    SET_STORAGE = "set_storage", "I set the local storage item {name} to {value}", _SETTING | Trait.NEEDS_VALUE
    CLEAR_COOKIES = "clear_cookies", "I clear the cookies", _SETTING
    CLEAR_STORAGE = "clear_storage", "I clear the local storage", _SETTING
    COPY = "copy", "I copy {value} to the clipboard", _SETTING | Trait.NEEDS_VALUE
    RESIZE = "resize", "I resize the window to {value}", _SETTING | Trait.NEEDS_VALUE
    EMULATE = "emulate", "I emulate the device {value}", _SETTING | Trait.NEEDS_VALUE
    SET_LOCALE = "set_locale", "I set the locale to {value}", _SETTING | Trait.NEEDS_VALUE
    SET_TIME_ZONE = "set_time_zone", "I set the time zone to {value}", _SETTING | Trait.NEEDS_VALUE
    SET_DATE = "set_date", "I set the system date to {value}", _SETTING | Trait.NEEDS_VALUE
    SET_THEME = "set_theme", "I switch the device to {value} mode", _SETTING | Trait.NEEDS_VALUE
    GO_OFFLINE = "go_offline", "I go offline", _SETTING
    GO_ONLINE = "go_online", "I go online", _SETTING
    FAIL_REQUESTS = "fail_requests", "I make requests to {value} fail", _SETTING | Trait.NEEDS_VALUE
    DELAY_REQUESTS = "delay_requests", "requests to {value} are slow", _SETTING | Trait.NEEDS_VALUE
    MEND_REQUESTS = "mend_requests", "requests to {value} work", _SETTING | Trait.NEEDS_VALUE
    # The first counts as done only if the server accepts it. The second takes any answer, since a step checks that.
    SEND_REQUEST = "send_request", "I send a {method} request to {address}", _SENDING
    TRY_REQUEST = "try_request", "I send a {method} request to {address}", _SENDING
    LOAD_ANEW = "load_anew", "I load the page anew", _SETTING
    REMEMBER_RESPONSE = "remember_response", "I remember {key} from the server's response as {name}", _FETCHING
    REMEMBER_LINK = "remember_link", "I remember the link{key} in the email{which} as {name}", _FETCHING
    REMEMBER_CODE = "remember_code", "I remember the code{key} from the email{which} as {name}", _FETCHING
    REMEMBER_OTP = "remember_otp", "I remember the one-time code for {key} as {name}", _FETCHING


SENDS = (Verb.SEND_REQUEST, Verb.TRY_REQUEST)
READS_MAIL = (Verb.REMEMBER_LINK, Verb.REMEMBER_CODE)
