from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl.language.printing.json import to_json
from tests.helpers import feature


def test_a_scenario_is_read_back(tmp_path):
    steps = 'Given I am on the "Teapot" product page\nWhen I tap "Add"\nThen I do not see "Error" within 3 seconds'
    compilation = Compiler().compile([feature(tmp_path, steps)])
    given_, when, then = (reading.text for reading in read_back(compilation.scenarios[0]))
    assert (
        given_ == 'The runner searches until the screen is named "Teapot". Only description, and not checked: product.'
    )
    assert when == 'The runner will tap "Add". It may first search, as long as the Given still holds.'
    assert then.startswith('Checks that the screen does not show the words "Error"')
    assert "lasts 3 s" in then
    assert [each["reading"] for each in to_json(compilation)["scenarios"][0]["english"]] == [given_, when, then]
