"""The phrases that reach past the screen, and how they are tied to their neighbours."""

import pytest

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.lowering.stages import Act
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl.language.printing.gherkin import describe
from tests.helpers import compiled, feature
from tests.language.corpus import reading

SEND = 'I send a POST request to "/notes"'


def actions(tmp_path, steps):
    return [stage.action for stage in compiled(feature(tmp_path, steps))[0].stages if isinstance(stage, Act)]


@pytest.mark.parametrize("text", [each.text for each in examples("server_examples.txt") if each.text.startswith("I ")])
def test_an_action_is_printed_as_steps_that_mean_the_same(tmp_path, text):
    first = actions(tmp_path, f"When {text}")
    assert actions(tmp_path, "\n".join(f"When {describe(each)}" for each in first)) == first


def test_a_given_is_loaded_once_after_its_requests_and_their_checks(tmp_path):
    steps = f'Given {SEND}\nAnd {SEND}\nAnd the server\'s response has the status 409\nWhen {SEND}\nThen I see "A"'
    verbs = [each.verb for each in actions(tmp_path, steps)]
    assert verbs == ["send_request", "try_request", "load_anew", "send_request"]


def test_the_email_is_the_one_that_was_checked(tmp_path):
    steps = 'When I tap "Go"\nThen an email to "ada@a.b" arrives within 9 seconds\nWhen I open the link in the email'
    said = [each.text for each in read_back(compiled(feature(tmp_path, steps))[0])]
    assert 'a new email to "ada@a.b" has arrived, within 9 s' in said[1]
    assert 'the link in the email to "ada@a.b"' in said[2]


def test_a_widget_named_response_is_still_a_widget():
    assert reading('Then the response contains "Milk"') == '[value ~ "Milk", of ~ "response"]'


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        (f"When {SEND}\nThen the response status is 201", "response-or-widget"),
        (f'When {SEND}\nAnd I tap "Save"\nThen the server\'s response contains "A"', "needs-a-request"),
        (f"When {SEND} with the JSON '{{title: 1}}'", "bad-body"),
        (f"When {SEND} with the JSON:", "bad-body"),
        (f'When {SEND} with the form "a=b" and the JSON "1"', "bad-body"),
        (f"When {SEND}\n| a | b |", "unused-argument"),
        (f"When {SEND} with the JSON:\n| a | b |", "bad-body"),
        (f'When {SEND} with the header "no colon"', "bad-header"),
        ('When I send a "BREW" request to "/"', "bad-method"),
        (f'When {SEND}\nThen the server\'s response has "A" at "items["', "bad-path"),
        ('When I tap "Go"\nThen no email arrives', "needs-a-time"),
        ('When I tap "Go"\nThen an email to "" arrives', "empty-quotes"),
        ('When I tap "Go"\nThen an email to "a" to "b" arrives', "said-twice"),
    ],
)
def test_a_step_that_would_mislead_is_refused(tmp_path, steps, code):
    assert [each.code for each in Compiler().compile([feature(tmp_path, steps)]).problems] == [code]
