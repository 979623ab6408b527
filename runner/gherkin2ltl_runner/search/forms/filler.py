"""Decides what goes into each field of a form, and learns from what the app says to it."""

import datetime
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count

from gherkin2ltl.language.ir.steps import DAYS, Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.resolve import form_contents, submit_button
from gherkin2ltl_runner.gui.driver import Gesture
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, takes
from gherkin2ltl_runner.gui.model.screen import Screen, Widget, digest
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.gui.text import dates, lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, fold
from gherkin2ltl_runner.search.forms import constraints
from gherkin2ltl_runner.search.forms.form_solver import Entry, solve
from gherkin2ltl_runner.search.forms.plausible import OTHER_FORMATS, kind_named, kind_of, plausible
from gherkin2ltl_runner.search.forms.solver import Contradiction
from gherkin2ltl_runner.search.forms.validation_messages import ValidationFailure, is_complaint, remarks
from gherkin2ltl_runner.search.safety import SafetyPolicy
from gherkin2ltl_runner.secrets.redaction import resolved

MAX_FAILURES = 12  # for one form; then it is not going to be passed
CHECKED = "checked"
_PLACEHOLDER = re.compile(r"\W*|\W*(please )?(select|choose|pick)\b.*|none")

Suggest = Callable[[Screen, Widget, Sequence[ValidationFailure]], str | None]


def forms_on(screen: Screen) -> list[list[Widget]]:
    """List the screen's forms. Fields outside any form element make one, with the rest of the screen."""
    outers = dict.fromkeys(screen.enclosing(field, "form", "dialog") for field in _fields(screen.widgets))
    loose = [widget for widget in screen.widgets if not screen.enclosing(widget, "form")] if None in outers else []
    return [screen.contents(outer) if outer else loose for outer in outers]


def form_of(screen: Screen, field: Widget) -> list[Widget]:
    return next((form for form in forms_on(screen) if any(each is field for each in form)), [field])


def is_search(field: Widget) -> bool:
    return field.rules.kind == "search" or lexicon.mentions("searches", fold(field.name))


def _is_a_search_box(form: list[Widget]) -> bool:
    """Recognise a form that only searches, whose word on its results is no refusal."""
    fields, button = [each for each in _fields(form) if takes(each, Verb.TYPE)], submit_button(form)
    return bool(fields) and (all(map(is_search, fields)) or (len(fields) == 1 and bool(button and is_search(button))))


def is_sign_in(form: Sequence[Widget]) -> bool:
    kinds, button = [kind_of(field) for field in _fields(form) if takes(field, Verb.TYPE)], submit_button(list(form))
    return (
        len(kinds) <= 2
        and kinds.count("password") == 1
        and lexicon.mentions("signs_in", fold(button.name if button else ""))
    )


def _fields(form: Sequence[Widget]) -> list[Widget]:
    return [widget for widget in form if widget.verbs and takes(widget, Verb.SET) and not widget.concealed]


def _form_key(form: Sequence[Widget]) -> str:
    return digest([field.name for field in _fields(form) if field.checked is None])


class Filler:
    def __init__(
        self,
        seed: int = 0,
        pinned: Mapping[str, str] | None = None,
        suggest: Suggest | None = None,
        safety: SafetyPolicy = SafetyPolicy(),  # noqa: B008
    ) -> None:
        self._seed, self._safety = seed, safety
        self._suggest = suggest
        self._pinned = {as_name(name): value for name, value in (pinned or {}).items()}
        self.taboo: Collection[str] = ()
        self._solved: dict[object, dict[str, str]] = {}
        self._help: dict[str, set[tuple[str, str]]] = {}  # what each form said when it was first seen
        self._made: set[str] = set()
        self._account: dict[str, str] = {}  # by kind of field: what a form with a password has accepted
        self.failures: list[ValidationFailure] = []
        self.unpassed: dict[str, tuple[Screen, ValidationFailure]] = {}  # by form: the last refusal, in this scenario
        self._passed: set[str] = set()
        self.typed: set[str] = set()  # folded; the map ignores these words wherever they come back
        self.contradictions: dict[Contradiction, None] = {}
        self.version = 0  # rises whenever the values may have changed

    def begin_scenario(self, taboo: Collection[str]) -> None:
        """Keep made-up values clear of the words in `taboo`. Only a field's own rules can force one of them."""
        self.taboo, self.contradictions, self.unpassed = taboo, {}, {}
        self._values_have_changed()

    def is_made_up(self, value: str) -> bool:
        return value in self._made and value not in self._pinned.values()

    def recall(self, failures: Sequence[ValidationFailure]) -> None:
        self.failures += [failure for failure in failures if failure not in self.failures]

    @property
    def has_account(self) -> bool:
        return bool(self._account) or any(lexicon.mentions("password", name) for name in self._pinned)

    def has_passed(self, form: Sequence[Widget]) -> bool:
        return _form_key(form) in self._passed

    def attempt(self, form: Sequence[Widget]) -> str:
        """Name this try at the form. Each refusal and each new account changes it, and so makes a new move."""
        account = digest(self._account) if self._account and is_sign_in(form) else ""
        return f"{_form_key(form)}/{account or len(self.failures_on(form))}"

    def needed(self, form: Sequence[Widget], entries: Sequence[tuple[Widget, str]]) -> list[tuple[Widget, str]]:
        """Drop the optional texts from the entries. Return none if the form does not say which those are."""
        blamed = {failure.field for failure in self.failures_on(form)} | {
            _key(field) for field in form if as_name(field.name) in self._pinned
        }
        kept = [
            (field, value)
            for field, value in entries
            if field.rules.required or _key(field) in blamed or not takes(field, Verb.TYPE)
        ]
        return kept if len(kept) < len(entries) and any(field.rules.required for field, _ in kept) else []

    def value_for(self, screen: Screen, form: Sequence[Widget], field: Widget) -> str | None:
        return self._values(screen, form).get(_key(field))

    def entries(
        self, screen: Screen, form: Sequence[Widget], safety: SafetyPolicy | None = None
    ) -> list[tuple[Widget, str]]:
        """List what the form should hold. What someone else has put there stays, unless the app has refused it."""
        safety = safety or self._safety
        values, refused = self._values(screen, form), {(each.field, each.value) for each in self.failures_on(form)}
        blamed = {field for field, _ in refused}
        entries = []
        for field in _fields(form):
            key = _key(field)
            if takes(field, Verb.TYPE):
                is_ours = not field.value or field.value in self._made or (key, field.value) in refused
                entries += [(field, values[key])] if is_ours or (field.rules.kind == "range" and key in blamed) else []
            elif field.options:
                usable = [o for o in field.options if not _PLACEHOLDER.fullmatch(fold(o)) and (key, o) not in refused]
                safe = (each for each in usable if safety.may_choose(screen, field, each))
                choice = self._pinned.get(as_name(field.name)) or next(safe, None)
                entries += [(field, choice)] if choice and (field.value not in usable or field.value == choice) else []
            elif field.role == "radio":
                group = [other for other in _fields(form) if other.role == "radio" and other.ids[-1:] == field.ids[-1:]]
                first = next((other for other in group if safety.may_choose(screen, other)), None)
                if field is first and not any(other.checked for other in group if other is not field):
                    entries.append((field, CHECKED))
            elif field.checked is not None and (
                field.rules.required or key in blamed or lexicon.mentions("consent", fold(field.name))
            ):
                entries.append((field, CHECKED))
        return entries

    def actions(self, screen: Screen, entries: Sequence[tuple[Widget, str]], afresh: bool = False) -> list[Action]:
        """Turn entries into actions: with `afresh`, also for the fields that hold their value already."""
        gestures = _gestures(entries, afresh)
        targets = [describe_widget(screen, each.widget, each.verb) if each.widget else None for each in gestures]
        return [Action(each.verb, target, each.value) for each, target in zip(gestures, targets, strict=True) if target]

    def concrete(self, session: Session, action: Action) -> Callable[[Gesture], list[Gesture]] | None:
        """Supply the gestures of a step that leaves its values to the runner."""
        screen, remembered = session.screen, session.here.remembered
        if action.verb == Verb.FILL_FORM:
            form = form_contents(screen, resolved(action.target or Target(role="form"), remembered))
            entries = [
                (field, resolved(Target(value), remembered).name or "") for field, value in self.entries(screen, form)
            ]
            return lambda _gesture: _gestures(entries)
        if action.described and action.verb != Verb.SELECT:
            return lambda gesture: [replace(gesture, value=self._wished(screen, gesture.widget, action.value or ""))]
        return None

    def _wished(self, screen: Screen, field: Widget | None, wish: str) -> str:
        assert field
        if wish in DAYS:
            return dates.to_type(wish, field, screen)
        form = form_of(screen, field)
        entries = self.sheet(screen, form)
        entry, today = entries[_key(field)], datetime.date.today()
        wanted = [each for each in constraints.from_words(wish, [], today) if each.about == "amount"]
        kind = "amount" if wanted else kind_named(fold(wish)) or entry.kind
        value = self._plausible(kind, field, 0)
        entries[_key(field)] = Entry(field, kind, value, constraints=wanted or entry.constraints)
        return solve(entries, today)[0][_key(field)]

    def learn(self, submitted: Screen, answer: Screen) -> None:
        """Learn from a submission: if the form is still there, a new complaint is a refusal of a value."""
        sent = {_form_key(form): form for form in forms_on(submitted) if not (self._account and is_sign_in(form))}
        for key in sent.keys() - map(_form_key, forms_on(answer)):
            self.version += key not in self._passed
            self._passed.add(key)
            self.unpassed.pop(key, None)
            made = {kind_of(field): field.value or "" for field in _fields(sent[key]) if field.value in self._made}
            if "password" in made and made.keys() & {"email", "username"} and not self._account:
                self._account = made
                self._values_have_changed()
        for form in forms_on(answer):
            key, fields = _form_key(form), _fields(form)
            if key not in sent or _is_a_search_box(form) or len(self.failures_on(form)) >= MAX_FAILURES:
                continue
            values = {_key(field): field.value or "" for field in _fields(sent[key])}
            for field, text in remarks(answer, form, fields):
                remark = (_key(field), text)
                if remark not in self._help.get(key, ()) and (field.invalid or is_complaint(text)):
                    self._add(failure := ValidationFailure(key, *remark, values.get(_key(field), "")))
                    if key not in self._passed:
                        self.unpassed[key] = answer, failure

    def _add(self, failure: ValidationFailure) -> None:
        if failure not in self.failures:
            self.failures.append(failure)
            self._values_have_changed()

    def _values_have_changed(self) -> None:
        self._solved.clear()
        self.version += 1

    def failures_on(self, form: Sequence[Widget]) -> list[ValidationFailure]:
        key = _form_key(form)
        return [failure for failure in self.failures if failure.form == key]

    def _values(self, screen: Screen, form: Sequence[Widget]) -> dict[str, str]:
        key = tuple((_key(f), f.rules, f.help, f.value if f.value not in self._made else "") for f in _fields(form))
        if key not in self._solved:
            said = remarks(screen, list(form), _fields(form))
            self._help.setdefault(_form_key(form), {(_key(field), text) for field, text in said if text != field.error})
            values, contradictions = solve(self.sheet(screen, form), datetime.date.today())
            self._solved[key] = values | self._suggestions(screen, form, values)
            self._made |= set(self._solved[key].values())
            self.typed |= {
                fold(value) for value in self._solved[key].values() if len(value) > 3 and not value.isdigit()
            }
            self.contradictions |= dict.fromkeys(contradictions)
        return self._solved[key]

    def _suggestions(self, screen: Screen, form: Sequence[Widget], values: Mapping[str, str]) -> dict[str, str]:
        """Ask for a value for each field that was refused again, or for a reason that the rules cannot read."""
        suggested = {}
        for field in _fields(form):
            failures = [failure for failure in self.failures_on(form) if failure.field == _key(field)]
            if self._suggest and _key(field) in values and len({failure.value for failure in failures}) > 1:
                value = self._suggest(screen, field, failures)
                if value and not self._is_taboo(value) and all(value != failure.value for failure in failures):
                    suggested[_key(field)] = value
        return suggested

    def sheet(self, screen: Screen, form: Sequence[Widget]) -> dict[str, Entry]:
        fields, today = _fields(form), datetime.date.today()
        said, failures = remarks(screen, list(form), fields), self.failures_on(form)
        entries, account = {}, self._account if is_sign_in(form) else {}
        for field in (field for field in fields if takes(field, Verb.TYPE)):
            others = [other for other in fields if other is not field]
            own = [failure for failure in failures if failure.field == _key(field)]
            helps = [field.label, field.hint, *(text for about, text in said if about is field)]
            # A pattern says exactly what its help text says loosely.
            texts = dict.fromkeys([*([] if field.rules.pattern else helps), *(failure.message for failure in own)])
            known = [*constraints.from_attributes(field)]
            known += [each for text in texts for each in constraints.from_words(text, others, today)]
            # A refusal that yields no constraint, such as "already taken", calls for another value.
            unread = {each.value for each in own if not any(constraints.from_words(each.message, others, today))}
            repeated = len({each.value for each in own}) - len({each.message for each in own})
            kind = _kind(field, known)
            entry = Entry(field, kind, self._plausible(kind, field, len(unread) + max(repeated, 0)), constraints=known)
            theirs = (
                field.value if field.value not in self._made and all(field.value != each.value for each in own) else ""
            )
            ours = account.get(kind) or account.get("username") or account.get("email")
            if (
                fixed := self._pinned.get(as_name(field.name))
                or (theirs if field.rules.kind != "range" else "")
                or ours
            ):
                entry.value, entry.fixed = fixed, True
            entries[_key(field)] = entry
        return entries

    def _plausible(self, kind: str, field: Widget, variant: int) -> str:
        if variant and kind in OTHER_FORMATS:
            return OTHER_FORMATS[kind][(variant - 1) % len(OTHER_FORMATS[kind])]
        values = (plausible(kind, f"{self._seed} {_key(field)} {variant} {n}", datetime.date.today()) for n in count())
        return next(value for n, value in enumerate(values) if n > 20 or not self._is_taboo(value))

    def _is_taboo(self, value: str) -> bool:
        return any(find_words(words, value) for words in self.taboo)


def _key(field: Widget) -> str:
    return field.name or f"field {field.handle}"


def _kind(field: Widget, known: Sequence[constraints.Constraint]) -> str:
    """Tell a field's kind by its context, unless the app's words say otherwise."""
    kind, abouts = kind_of(field), {each.about for each in known}
    stated = next((each.value for each in reversed(known) if each.about == "kind"), None)
    if stated in ("email", "url", "phone"):
        return stated
    if (stated == "date" or abouts & {"date", "layout"}) and kind != "birthday":
        return "date"
    is_vague = kind in ("words", "name", "paragraph", "time")
    compares = any(each.about == "field" and each.operator not in ("=", "!=") for each in known)
    return "count" if is_vague and (stated or compares or abouts & {"amount", "multiple"}) else kind


def _gestures(entries: Sequence[tuple[Widget, str]], afresh: bool = False) -> list[Gesture]:
    gestures = []
    for field, value in entries:
        if field.checked is not None:
            gestures += [] if field.checked else [Gesture(Verb.CHECK, field)]
        elif afresh or field.value != value:
            gestures.append(Gesture(Verb.SELECT if field.options else Verb.TYPE, field, value))
    return gestures
