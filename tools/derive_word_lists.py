"""Makes nouns.txt, modifiers.txt, concrete.txt and persons.txt from WordNet 3.0 (Debian's wordnet-base).

python tools/derive_word_lists.py /usr/share/wordnet
"""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

LISTS = Path(__file__).parents[1] / "gherkin2ltl" / "language" / "lexicon" / "data"
# A word is a plain noun if it is used as one this many times as often as it is used as an adjective or adverb.
NOUN_MAJORITY = 3
_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_SPECIES = {"05", "20"}  # WordNet's files of animals and plants: mostly Latin, and a quarter of its nouns
# The same, and its files of artefacts, foods, natural objects and substances.
_CONCRETE = {*_SPECIES, "06", "13", "17", "27"}
_PERSONS = "18"


def _entries(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text("latin-1").splitlines() if not line.startswith(" ")]


def _uses(wordnet: Path) -> dict[str, Counter[str]]:
    """Count each word's uses in each part of speech. Each sense counts as seen half a time more."""
    uses = {part: Counter[str]() for part in _PARTS.values()}
    for part, counts in uses.items():
        for entry in _entries(wordnet / f"data.{part}"):
            for word in (each.partition("(")[0] for each in entry[4 : 4 + 2 * int(entry[3], 16) : 2]):
                if re.fullmatch("[a-z]{2,}", word) and not (part == "noun" and entry[1] in _SPECIES and len(word) > 7):
                    counts[word] += 1
    for key, _, count in _entries(wordnet / "cntlist.rev"):
        word, _, sense = key.partition("%")
        if word in uses[_PARTS[sense[0]]]:
            uses[_PARTS[sense[0]]][word] += 2 * int(count)
    return uses


def _files(wordnet: Path) -> dict[str, list[str]]:
    """Map each noun to the file of each of its senses, the commonest first."""
    files = {entry[0]: entry[1] for entry in _entries(wordnet / "data.noun")}
    return {entry[0]: [files[sense] for sense in entry[-int(entry[2]) :]] for entry in _entries(wordnet / "index.noun")}


def main(wordnet: Path) -> None:
    uses = _uses(wordnet)
    modifying = uses["adj"] + uses["adv"]
    participles = {entry[0] for entry in _entries(wordnet / "verb.exc") if re.fullmatch("[a-z]+[nkdtge]", entry[0])}
    nouns = {word for word, count in uses["noun"].items() if count >= NOUN_MAJORITY * modifying[word]}
    # "Blinking" is listed as a noun, but nobody has been seen to use it so.
    nouns -= {word for word in nouns if word.endswith("ing") and uses["noun"][word] < 4 and len(word) > 6}
    compared = {entry[0] for entry in _entries(wordnet / "adj.exc") if entry[0].isalpha()}
    modifiers = {*modifying, *compared, *(word for word in participles if not word.endswith(("ed", "ing")))} - nouns
    files = _files(wordnet)
    concrete = {word for word in nouns if files[word][0] in _CONCRETE}
    # In every sense, since "the browser" and "the server" are people too.
    persons = {word for word in nouns if set(files[word]) == {_PERSONS}}
    for name, words in (("nouns", nouns), ("modifiers", modifiers), ("concrete", concrete), ("persons", persons)):
        (LISTS / f"{name}.txt").write_text(textwrap.fill(" ".join(sorted(words)), 1000) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
