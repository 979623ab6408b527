"""Carries out the steps that reach past the screen, and keeps what they and the checks need until the next reset."""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.server import TYPED_OTP, ApiRequest, Source
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.server import which_email
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.backend import emails, responses
from gherkin2ltl_runner.gui.driver import Driver, NoEffect, Reading, RecordsEffects, SendsRequests, Unverifiable
from gherkin2ltl_runner.gui.model.messages import Email, Response
from gherkin2ltl_runner.gui.model.origins import advice_to_list, origin_of
from gherkin2ltl_runner.secrets.heuristics import credentials_inside, names_a_credential
from gherkin2ltl_runner.secrets.redaction import Secrets, filled

OTP_MARGIN = 2.0  # seconds for which a one-time code must still be valid


class Backend:
    def __init__(self, secrets: Secrets, origins: Sequence[str] = (), mail_port: int | None = None) -> None:
        """Take the `origins` that may be reached besides the app's own."""
        self._secrets, self._origins, self._mail_port = secrets, frozenset(map(origin_of, origins)), mail_port
        self._response: Response | None = None
        self._inbox: list[Email] = []  # the mailbox's thread appends to it
        self._old = 0  # emails that came before the actions whose outcomes are judged next
        self._otp_secret = ""  # of the latest one-time code
        self._is_listening = False

    def listen(self) -> None:
        if self._mail_port and not self._is_listening:
            from gherkin2ltl_runner.gui.backend.mailbox import Mailbox

            Mailbox.subscribe(self._mail_port, self._inbox)
            self._is_listening = True

    def close(self) -> None:
        if self._mail_port and self._is_listening:
            from gherkin2ltl_runner.gui.backend.mailbox import Mailbox

            Mailbox.unsubscribe(self._mail_port, self._inbox)
            self._is_listening = False

    def forget(self) -> None:
        self._inbox.clear()
        self._response, self._old = None, 0

    def set_old_mail_aside(self) -> None:
        """Let no email that has come so far count as one that arrives."""
        self._old = len(self._inbox)

    def add_to(self, reading: Reading, driver: Driver) -> Reading:
        """Put beside a reading's screen what the checks need. The reading then ends when that has been read too."""
        inbox = list(self._inbox)
        state = reading.screen.browser_state._replace(
            response=self._response,
            requests=driver.effects().requests if isinstance(driver, RecordsEffects) else (),
            old_emails=tuple(inbox[: self._old]),
            emails=tuple(inbox[self._old :]),
        )
        return reading._replace(screen=replace(reading.screen, browser_state=state), end=driver.clock.now())

    def send(self, verb: Verb, value: str, remembered: Mapping[str, str], driver: Driver) -> None:
        """Send a request. Raise NoEffect if it gets no answer, or must be accepted and is not."""
        assert isinstance(driver, SendsRequests)  # the preflight has seen to it
        written, self._response = ApiRequest.read(value), None
        self._response = driver.send(responses.filled_in(written, remembered), self._origins)
        if verb == Verb.SEND_REQUEST and (refusal := responses.refusal_in(self._response, written.method)):
            raise NoEffect(
                f"{responses.name_of(written)} may not have done its work. {refusal}\n"
                f"{responses.describe_response(self._response)}\n"
                f"If that is meant, add: the server's response has the status {self._response.status}"
            )

    def fetch(
        self, verb: Verb, value: str, remembered: Mapping[str, str], driver: Driver, wait: Callable[[], bool]
    ) -> dict[str, str]:
        """Find a value to remember, or raise NoEffect. `wait` pauses, and returns whether there is time left."""
        source = Source(*(filled(each, remembered) for each in Source.read(value)))
        if verb == Verb.REMEMBER_RESPONSE:
            return {source.name: self._from_the_response(source)}
        if verb == Verb.REMEMBER_OTP:
            self._otp_secret = source.key
            return {source.name: self._one_time_code(source.key)}
        email = self._newest(source, wait)
        is_a_link = verb == Verb.REMEMBER_LINK
        return {source.name: self._link(email, source.key, driver) if is_a_link else self._code(email, source.key)}

    def renewed(self, remembered: Mapping[str, str], action: Action) -> Mapping[str, str]:
        """Compute anew a one-time code that the action types, since the search for its field may have outlasted it."""
        if action.value != f"${{{TYPED_OTP}}}" or TYPED_OTP not in remembered:
            return remembered
        return {**remembered, TYPED_OTP: self._one_time_code(self._otp_secret)}

    def _from_the_response(self, source: Source) -> str:
        if self._response is None:
            raise Unverifiable("no step has sent a request, so there is no response to remember a value from")
        if (value := responses.value_at(self._response, source.key)) is None:
            raise NoEffect(
                f"The response had nothing at {quote(source.key)}.\n{responses.describe_response(self._response)}"
            )
        if names_a_credential(source.key) or names_a_credential(source.name):
            self._secrets.add_stored(value)
        for credential in credentials_inside(value):
            self._secrets.add_stored(credential)
        return value

    def _newest(self, which: Source, wait: Callable[[], bool]) -> Email:
        while not (fitting := [each for each in self._inbox if emails.fits(each, which)]):
            if not wait():
                others = f" These did: {emails.list_emails(self._inbox)}." if self._inbox else ""
                raise NoEffect(f"No email{which_email(which)} arrived.{others}")
        return fitting[-1]

    def _link(self, email: Email, label: str, driver: Driver) -> str:
        assert isinstance(driver, SendsRequests)
        if not (links := emails.links_in(email, label)):
            raise NoEffect(
                f"The email had no {f'{quote(label)} ' if label else ''}link: {emails.list_emails([email])}."
            )
        # Its home page and its footer's links have no token.
        links = [each for each in links if emails.tokens_in(each)] or links
        if not (own := [each for each in links if origin_of(each) in driver.origins | self._origins]):
            raise Unverifiable(
                f"the email's link was not opened. Does the app know its own address?\n{advice_to_list(origin_of(links[0]))}"
            )
        if len(own) > 1:
            raise Unverifiable(
                f"the email has {len(own)} links that fit. Give words of its text or its address, as in: "
                'I open the "Confirm" link in the email'
            )
        for token in emails.tokens_in(own[0]):
            self._secrets.add(token)
        return own[0]

    def _code(self, email: Email, label: str) -> str:
        if not (codes := emails.codes_in(email, label)):
            where = f" after {quote(label)}" if label else ""
            raise NoEffect(f"The email had no code{where}: {emails.list_emails([email])}.")
        if len(codes) > 1:
            raise Unverifiable(
                f"the email has {len(codes)} things that may be the code. Say which, as in: "
                'I type the code after "Your code is" from the email'
            )
        self._secrets.add(codes[0])
        return codes[0]

    def _one_time_code(self, secret: str) -> str:
        """Compute the code for a base32 secret or an otpauth:// address, waiting for the next if this one is ending."""
        import pyotp

        warnings.filterwarnings("ignore", "Loaded a .* OTP secret")  # that it is short, which is the app's choice
        self._secrets.add(secret)
        try:
            totp = pyotp.parse_uri(secret) if secret.startswith("otpauth:") else pyotp.TOTP("".join(secret.split()))
            if not isinstance(totp, pyotp.TOTP):
                raise ValueError
            if (left := totp.interval - time.time() % totp.interval) < OTP_MARGIN:
                time.sleep(left)
            code = totp.at(int(time.time()))
        except ValueError:  # its message may quote the secret
            raise Unverifiable(
                "the secret of a one-time code must be in base32, or an otpauth://totp address"
            ) from None
        self._secrets.add(code)
        return code
