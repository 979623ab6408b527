"""Names the features of a move that the code branches on. Each value is also that feature's key in prior.toml."""

from enum import StrEnum


class Cue(StrEnum):
    # What a control is.
    ANSWERS = "answers"
    COLLAPSED = "is collapsed"
    CREATES = "creates"
    EDITS = "edits"
    EMPTY_FORM = "submits an empty form"
    ENDS_THINGS = "ends things"
    EXPANDED = "is expanded"
    FILE = "links to a file"
    FORM = "fills in a form"
    GOES_ON = "goes on"
    LANGUAGE = "names a language"
    MENDS = "mends a refusal"
    PASSED = "was passed before"
    RARE = "a rare gesture"
    SAME_PAGE = "links to this page"
    ANCHOR = "an anchor on this page"
    SEARCHES = "searches"
    SIGNS_IN = "signs in"
    SIGNS_IN_TO_ACCOUNT = "signs in to an account"
    TURNS_BACK = "turns back"
    IDLE_SCROLL = "scrolls for no reason"
    CHANGE_EXPECTED = "a change is expected"

    # How it bears on the goal.
    NAMES_GOAL = "names the goal"
    NAMES_LATER_GOAL = "names a later goal"
    SHARES_A_WORD = "shares a word with the goal"
    POINTS_TO_GOAL = "points to the goal"
    GOALS_ROW = "in a row that a goal names"
    NEW_FORM = "creates, and the goal is a field"
    ON_TOPIC = "on a screen about the goal"
    CROWD = "bears on the goal as many here do"
    NEXT_LEAF = "turns a page that shows a part of the goal"
    NEXT_PAGE = "to another page of a list"
    NEXT_STEP = "the next step of a flow"

    # What it and its like have done.
    FIRST_TRY = "a first try"
    UNKNOWN_PAGE = "to an unknown page"
    NEW_MENU = "an untried part of every page's frame"
    AGAIN = "again"
    LIKE_OTHERS = "like others that led to one kind of screen"
    SAMPLED = "4 of its kind were tried"
    OTHER_WAY_BACK = "another way back is known"
    DULL_SCREEN = "where at most 1 try in 16 has led on"
