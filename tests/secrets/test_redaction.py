"""What the redactor masks, and what it leaves."""

import base64
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl_runner.secrets.discovery import unset_secrets
from gherkin2ltl_runner.secrets.redaction import Secrets
from tests.helpers import compiled, feature
from tests.secrets.leaks import ENCODINGS, leaked


@settings(max_examples=40)
@given(st.text(" &<>\"'\\/+%=?é€😀~*\n", max_size=4), st.sampled_from([Secrets.add, Secrets.add_password]))
def test_a_secret_is_masked_in_each_encoding(middle, add):
    secret, secrets = f"Zq81xk44w{middle}Pm0o7Tr2c", Secrets()
    add(secrets, secret)
    for name, encode in ENCODINGS.items():
        text = f"Got {encode(secret)} back"
        assert leaked({name: secret}, text) == [name]
        masked = secrets.mask(text)
        assert (leaked({name: secret}, masked), masked[:4], masked[-5:]) == ([], "Got ", " back"), masked
        assert secrets.mask(masked) == masked


@pytest.mark.parametrize(
    "wrap", [str, quote, json.dumps, lambda text: "base64-" + base64.b64encode(text.encode()).decode()]
)
def test_the_credentials_inside_a_stored_value_are_masked_and_its_plain_words_are_not(wrap):
    user = {
        "name": "Ada Lovelace",
        "page": "Dashboard",
        "mail": "ada@shop.test",
        "keys": ["k-93xq1"],
        "id": "u-7f3a9c21",
    }
    secrets = Secrets()
    secrets.add_stored(wrap(json.dumps({"accessToken": "abc", "user": json.dumps(user)})))
    assert secrets.mask("abc, u-7f3a9c21: Ada Lovelace, ada@shop.test, Dashboard") == "***, ***: Ada Lovelace, ada@shop.test, Dashboard"  # fmt: skip


@pytest.mark.parametrize(
    "masked",
    [
        "at /cb?access_token=***&page=2.",
        '"/cb#id_token=***", and ?apiKey=***.',
        "/a;jsessionid=***?x=1&amp;user[password]=***",
        "/in?next=%2Fcb%3Ftoken%3D***%26page%3D2",
        "https://s3.test/f?X-Amz-Signature=*** postgres://ada:***@db/shop",
    ],
)
def test_a_credential_in_an_address_is_blanked_though_nobody_named_it(masked):
    assert Secrets().mask(masked.replace("***", "a.b-1")) == masked


def test_other_values_in_an_address_stay():
    text = "/s?q=token&code=SAVE10&key=name&author=ada&bypass=1&token=${TOKEN} http://127.0.0.1:80/@ada"
    assert Secrets().mask(text) == text
    assert Secrets().mask("/cb?code=4f9Ab77cd01e55") == "/cb?code=***"


def test_a_plain_password_leaves_other_words_and_placeholders_alone():
    secrets = Secrets()
    secrets.add_password("admin")
    secrets.add("pass", "${PASSWORD}")
    assert (
        secrets.mask("admin Admin administrator ${PASSWORD} PASS") == "*** Admin administrator ${PASSWORD} ${PASSWORD}"
    )


def test_secrets_that_overlap_are_both_masked():
    secrets = Secrets()
    secrets.add("north-wind")
    secrets.add("wind-mill")
    assert secrets.mask("a north-wind-mill") == "a ***"


def test_no_secret_is_lost_when_threads_add_and_mask_at_once():
    secrets, values, interval = Secrets(), [f"v{number:03}x" for number in range(300)], sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert set(pool.map(lambda value: secrets.add(value) or secrets.mask(value), values)) == {"***"}
    finally:
        sys.setswitchinterval(interval)
    assert set(secrets.mask(" ".join(values)).split()) == {"***"}


def test_a_reference_is_read_from_one_field_of_a_step(tmp_path, monkeypatch):
    monkeypatch.setenv("A\\B", "set")
    steps = 'When I type "}" into "${"\nAnd I type "${A\\B}" into "Name"\nThen I see "${NOT_SET}"'
    assert [problem.line for problem in unset_secrets(compiled(feature(tmp_path, steps))[0])] == [5]
