"""What to tell the author of a step that is not understood."""

import re
from itertools import chain, count, repeat

from rapidfuzz import fuzz, process

from gherkin2ltl.language.definitions import Glossary, normal_form
from gherkin2ltl.language.examples import examples

_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')


def advice_for(text: str, glossary: Glossary) -> str:
    text = normal_form(text)
    known = [definition.phrase for definition in glossary.definitions]
    known += [example.text for example in examples() if not example.argument]
    known += [example.text.replace("I tap", "I click") for example in examples()[:1]]
    nearest = process.extract(text, known, scorer=fuzz.ratio, processor=lambda s: _QUOTED.sub('""', s).lower(), limit=9)
    proposals = list(dict.fromkeys(_with_names_of(text, match[0]) for match in nearest))[:3]
    numbers = count(1)
    phrase = _QUOTED.sub(lambda _match: f'"<value{next(numbers)}>"', text)
    return "\n".join(
        [
            "The nearest phrases are:",
            *(f"  {proposal}" for proposal in proposals),
            "Or say what it means, under a Feature line in steps/words.steps:",
            f"  Scenario: {phrase}",
            *['    When I tap "…"'] * (re.search(r"\b(should|see|is|are)\b", text) is None),
            '    Then I see "…"',
        ]
    )


def _with_names_of(step: str, example: str) -> str:
    names = chain(_QUOTED.findall(step), repeat(None))
    return _QUOTED.sub(lambda match: next(names) or match[0], example)
