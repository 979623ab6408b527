"""Generates apps from a seed, as recordings: trees of menus with shared toolbars, dialogs, dead controls and dead ends."""

from functools import partial
from random import Random

from gherkin2ltl_runner.drivers.recording import Recording, RecordingDriver

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def made_up_word(rng):
    return "".join(rng.choices(SYLLABLES, k=4)).title()


def generate(size, seed):
    """Return an app, and each screen's depth and the text that only it shows."""
    rng = Random(seed)
    word = partial(made_up_word, rng)
    screens, facts, open_screens = {}, {}, []
    for number in range(size):
        name, title = str(number), word()
        parent = rng.choice(open_screens) if number else None
        # One goal in three shares a word with the label that leads to it.
        fact = f"{title} {word()}" if rng.random() < 1 / 3 else word()
        widgets = [{"role": "text", "label": fact}]
        widgets += [{"role": rng.choice(["button", "checkbox"]), "label": word()} for _ in range(rng.randrange(4))]
        screens[name] = {"name": title, "widgets": widgets, "back": parent if rng.random() < 0.85 else None}
        facts[name] = (facts[parent][0] + 1 if parent else 0, fact)
        if parent:
            siblings = screens[parent]["widgets"]
            siblings.insert(rng.randrange(1, len(siblings) + 1), {"role": "button", "label": title, "to": name})
            if rng.random() < 0.3:
                widgets.append({"role": "button", "label": "Cancel", "to": parent})
            if rng.random() < 0.3:
                widgets.append({"role": "button", "label": "Start page", "to": "0"})
            if len(siblings) > 10:
                open_screens.remove(parent)
        if len(open_screens) < 3 or rng.random() < 0.4:
            open_screens.append(name)
    recording = Recording.model_validate({"format": "gherkin2ltl-recording/1", "start": "0", "screens": screens})
    return RecordingDriver(recording), list(facts.values())


def feature_for(facts, seed, count=6):
    goals = Random(seed).sample([fact for depth, fact in facts if depth >= 3], count)
    return "Feature: Generated\n" + "".join(f'Scenario: {goal}\nThen I can find "{goal}"\n' for goal in goals)


def licence_screens():
    """Make SwiftHand's example: three screens that look alike, where No quits."""

    def licence(following):
        labels = [("text", "Do you accept the terms?", None), ("button", "Yes", following), ("button", "No", "quit")]
        return {"widgets": [{"role": role, "label": label, "to": to} for role, label, to in labels], "back": "quit"}

    screens = {"1": licence("2"), "2": licence("3"), "3": licence("main"), "quit": {"widgets": []}}
    screens["main"] = {"widgets": [{"role": "text", "label": "Welcome"}]}
    return RecordingDriver(
        Recording.model_validate({"format": "gherkin2ltl-recording/1", "start": "1", "screens": screens})
    )
