import re
from functools import cache

import pytest

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.frontend.i18n import LANGUAGES, Translation, _slot, shipped, to_english
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl.language.semantics.elaborate import read_phrase
from tests.helpers import compiled, verdicts, write

FEATURES = {
    "de": 'Funktionalität: F\nSzenario: S\nAngenommen ich bin auf dem Bildschirm „Settings“\nWenn ich "Dark theme" aktiviere\nDann ist "Dark theme" angehakt\nUnd ich sehe "Error" nicht',
    "es": 'Característica: F\nEscenario: S\nDado que estoy en la pantalla "Settings"\nCuando marco "Dark theme"\nEntonces "Dark theme" está marcado\nY no veo "Error"',
    "fr": 'Fonctionnalité: F\nScénario: S\nSoit je suis sur l’écran « Settings »\nQuand je coche "Dark theme"\nAlors "Dark theme" est coché\nEt je ne vois pas "Error"',
    "pt": 'Funcionalidade: F\nCenário: S\nDado que estou na tela "Settings"\nQuando marco "Dark theme"\nEntão "Dark theme" está marcado\nE não vejo "Error"',
}
ENGLISH = 'Feature: F\nScenario: S\nGiven I am on the "Settings" screen\nWhen I check "Dark theme"\nThen "Dark theme" is checked\nAnd I do not see "Error"'


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_feature_runs_with_no_set_up(tmp_path, language):
    scenarios = compiled(write(tmp_path / "a.feature", f"# language: {language}\n{FEATURES[language]}"))
    assert scenarios[0].formula == compiled(write(tmp_path / "b.feature", ENGLISH))[0].formula
    assert verdicts(scenarios, tmp_path, "sample:notes")[0].status == "passed"


def backwards(translation):
    """From English to the first of its wordings."""
    words = [
        (f'"<{slot.placeholder}>"' if slot.kind == "Q" else f"<{slot.placeholder}>") if slot.kind else min(slot.words)
        for slot in translation.slots
    ]
    english = translation.english.replace(",", " ,")
    unused = [slot for slot in translation.slots if slot.kind and f"<{slot.placeholder}>" not in english]
    slots = [_slot(word) for word in english.split()]
    slots = [
        slot._replace(words=slot.words | {form for word in slot.words for form in (f"{word}s", word.removesuffix("s"))})
        for slot in slots
    ]
    return Translation("en", translation.kind, tuple(slots), " ".join(words)), unused


@cache
def from_english(language):
    known = shipped(language)
    reverse = []
    for translation, unused in map(backwards, known):
        foreign = translation.english
        for slot in unused:
            whole = next(each for each in known if each.kind == slot.kind)
            foreign = foreign.replace(f"<{slot.placeholder}>", backwards(whole)[0].english)
        reverse.append(Translation("en", translation.kind, translation.slots, foreign))
    return reverse


# Wordings that only English has. Another example says the same.
SAME_AS = {
    "I tap the Save button": 'I tap the "Save" button',
    'I type "Milk" into "Name" and press Enter': 'I type "Milk" into "Name" and I press Enter',
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_of_the_manual_can_be_said(language):
    def meaning(text, example):
        table = tuple(tuple(re.findall(r"[^|\s]+", row)) for row in example.argument if row[0] == "|")
        doc_string = "true" if example.argument and not table else None
        return read_phrase(Step(1, "When", text, "when", text, table=table, doc_string=doc_string))

    def survives(example):
        foreign = to_english(SAME_AS.get(example.text, example.text), from_english(language))
        english = foreign and to_english(foreign, shipped(language))
        return english and meaning(english, example) == meaning(example.text, example)

    lost = [example.text for example in (*examples(), *examples("browser_examples.txt")) if not survives(example)]
    assert not lost, "\n".join(lost)


def test_a_team_adds_a_language_the_same_way(tmp_path):
    write(
        tmp_path / "steps/nl.steps",
        """
        # language: nl
        @translation
        Functionaliteit: Nederlands
          Scenario: ik tik/klik (op) <widget>
            * I tap <widget>
          @widget
          Scenario: de knop "<naam>"
            * the "<naam>" button
        """,
    )
    path = write(tmp_path / "a.feature", '# language: nl\nFunctionaliteit: F\nScenario: S\nAls ik klik op de knop "Ja"')
    english = write(tmp_path / "b.feature", 'Feature: F\nScenario: S\nWhen I tap the "Ja" button')
    assert compiled(path)[0].formula == compiled(english)[0].formula


@pytest.mark.parametrize(
    ("step", "words"), [('ich tippe neben "A"', "not understood"), ("ich warte 1.500 Sekunden", "two ways")]
)
def test_no_word_is_dropped_in_translation(tmp_path, step, words):
    path = write(tmp_path / "a.feature", f"# language: de\nFunktionalität: F\nSzenario: S\nWenn {step}")
    assert words in Compiler().compile([path]).problems[0].message
