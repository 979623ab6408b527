"""What a tester knows of apps in general. It orders the search and decides nothing."""

from functools import lru_cache

from gherkin2ltl_runner.gui import lexicon
from gherkin2ltl_runner.gui.names import as_name, stems

# On the left, what a goal may mention; on the right, the labels that such things live behind.
_LIVES_BEHIND = {
    "theme dark light color font size appearance display style layout language icon large small medium": (
        "settings preferences appearance display theme color customize font"
    ),
    "sound notification reminder alarm vibrate volume ringtone": "settings notifications sound reminders",
    "about version license licence privacy terms credits legal author copyright support feedback contact help faq": (
        "about help info information legal settings"
    ),
    "password email username profile avatar account": "account profile settings",
    "import export backup restore sync storage": "settings data backup import export",
    "cart basket checkout order shipping total": "cart basket checkout",
    "added created saved new": "add new create",
    "deleted removed trash": "delete remove trash",
    "updated changed renamed": "edit rename change",
}


def label_prior(name: str) -> float:
    name = as_name(name)
    if lexicon.mentions("opens_more", name) or lexicon.means("goes_on", name):
        return 1.8
    return 0.35 if lexicon.turns_back(name) else 0.6 if lexicon.mentions("ends_things", name) else 1.0


def turns_back(name: str) -> bool:
    return lexicon.turns_back(as_name(name))


def is_an_answer(name: str) -> bool:
    """What OK did in one dialog says nothing of what it does in another."""
    return lexicon.means("answers", as_name(name))


def goes_on(name: str) -> bool:
    """It may need tapping again on a screen that looks the same, as in a run of licences."""
    return lexicon.means("goes_on", as_name(name))


def closes_an_interruption(name: str) -> bool:
    return lexicon.means("closes_an_interruption", as_name(name))


@lru_cache(maxsize=1000)
def _signposts(goal: str) -> frozenset[str]:
    return frozenset().union(*(stems(labels) for about, labels in _LIVES_BEHIND.items() if stems(about) & stems(goal)))


@lru_cache(maxsize=200_000)
def relevance(words: str, goal: str) -> float:
    """From 0, for a label that has nothing to do with the goal, to 1."""
    label, wanted = stems(words), stems(goal)
    shared = sum(any(a == b or (min(len(a), len(b)) > 3 and (a in b or b in a)) for a in label) for b in wanted)
    if shared:
        return 0.5 + 0.5 * shared / len(wanted)
    return 0.25 if label & _signposts(goal) else 0.0
