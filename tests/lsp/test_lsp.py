"""The language server over stdio, with pygls's client."""

import asyncio
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from gherkin2ltl_runner.lsp.analysis import Analysis
from gherkin2ltl_runner.lsp.incremental import IncrementalCheck
from gherkin2ltl_runner.settings import Settings
from tests.helpers import verdict, write

PYTHON = """
from pathlib import Path
from behave import given
from gherkin2ltl_runner import observation

Path("ran").touch()

@given("a {kind} customer")
def customer(context, kind): ...

@observation("the board is full")
def is_full(screen): ...
"""
WORDS = 'Feature: Words\nScenario: I note "<text>"\nWhen I type "<text>" into "Title"\nAnd I tap "Save"\n'
TEXT = """Feature: F
Scenario: S
  Given a gold customer
  When I note "Milk"
  And I tap "Save"
  Then the board is full
"""


class Editor:
    """Has one file open."""

    def __init__(self, root):
        self.root, self.uri, self.version = root, (root / "features/a.feature").as_uri(), 0
        self.run = asyncio.new_event_loop().run_until_complete
        self.client, self.published = LanguageClient("test", "1"), asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.run(self.client.start_io(str(Path(sys.executable).with_name("gherkin2ltl")), "lsp", "--stdio"))
        snippets = types.CompletionClientCapabilities(completion_item=types.ClientCompletionItemOptions(True))
        can = types.ClientCapabilities(text_document=types.TextDocumentClientCapabilities(completion=snippets))
        self.run(self.client.initialize_async(types.InitializeParams(can, root_uri=root.as_uri())))

    def tell(self, notify, params):
        async def diagnostics():
            notify(params)
            return list((await asyncio.wait_for(self.published.get(), 60)).diagnostics)

        return self.run(diagnostics())

    def open(self, text):
        item = types.TextDocumentItem(self.uri, "gherkin", 0, text)
        return self.tell(self.client.text_document_did_open, types.DidOpenTextDocumentParams(item))

    def edit(self, span, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        changes = [types.TextDocumentContentChangePartial(span, text)]
        return self.tell(self.client.text_document_did_change, types.DidChangeTextDocumentParams(document, changes))

    def ask(self, method, kind, line=None, column=0, **more):
        place = {} if line is None else {"position": types.Position(line - 1, column)}
        params = kind(text_document=types.TextDocumentIdentifier(self.uri), **place, **more)
        return self.run(getattr(self.client, f"text_document_{method}_async")(params))

    def close(self):
        async def leave():
            await self.client.shutdown_async(None)
            self.client.exit(None)
            await self.client.stop()

        self.run(leave())


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    write(root / "pyproject.toml", '[tool.gherkin2ltl]\napp = "sample:notes"')
    for name in ("Export notes", "Title"):  # the searches draw the map
        assert verdict(root, "sample:notes", f'Then I can find "{name}"').status == "passed"
    write(root / "steps/steps.py", PYTHON)
    write(root / "steps/words.steps", WORDS)
    editor = Editor(root)
    yield editor
    editor.close()


def test_it_knows_the_projects_python_and_runs_none_of_it(editor):
    assert {each.code for each in editor.open(TEXT)} <= {"unseen-name"}
    places = [editor.ask("definition", types.DefinitionParams, line) for line in (3, 4, 5, 6)]
    assert [[(Path(each.uri).name, each.range.start.line + 1) for each in found] for found in places] == [
        [("steps.py", 7)],
        [("words.steps", 2)],
        [],
        [("steps.py", 10)],
    ]
    assert editor.ask("hover", types.HoverParams, 6)
    assert not (editor.root / "ran").exists()


def test_a_slip_is_marked_in_the_editors_units_and_its_fix_mends_it(editor):
    line = '  When I type "🥛" itno "Title"'
    (problem,) = editor.open(f'Feature: F\r\nScenario: S\r\n{line}\r\n  Then I see "Notes"\r\n')
    start = line.index("itno") + 1  # the emoji is two units
    assert problem.range == types.Range(types.Position(2, start), types.Position(2, start + 4))
    context = types.CodeActionContext([problem])
    (action,) = editor.ask("code_action", types.CodeActionParams, range=problem.range, context=context)
    (edit,) = action.edit.changes[editor.uri]
    assert editor.edit(edit.range, edit.new_text) == []


def test_it_completes_phrases_and_the_names_on_the_map(editor):
    editor.open('Feature: F\nScenario: S\n  When I\n  And I tap "Ex" twice\n')
    phrases = {each.label: each.text_edit for each in editor.ask("completion", types.CompletionParams, 3, 8)}
    assert phrases['I type "Milk" into "Name"'].new_text == 'I type "${1:Milk}" into "${2:Name}"'
    assert phrases['I note "<text>"'].range == types.Range(types.Position(2, 7), types.Position(2, 8))
    names = {each.label: each.text_edit for each in editor.ask("completion", types.CompletionParams, 4, 14)}
    assert names["Export notes"].range == types.Range(types.Position(3, 13), types.Position(3, 15))
    assert not editor.ask("completion", types.CompletionParams, 2, 10)


def test_hovering_gives_a_steps_english_and_formula(editor):
    editor.open(TEXT)
    english, formula = editor.ask("hover", types.HoverParams, 5).contents.value.split("\n\n")
    assert '"Save"' in english and " U " in formula
    assert editor.ask("hover", types.HoverParams, 1) is None


BLOCKS = [
    'Scenario: Sound\nWhen I tap "A"\nThen I see "B"',
    '@slow\n# a remark\n@wip\nScenario: Slip\nWhen I tpa "A"\nThen I see "B"',
    'Scenario: No outcome\nWhen I tap "A"',
    'Scenario: Clash\nWhen I tap "A"\nThen I see "B"\nAnd I do not see "B"',
    'Scenario: Quoted\nWhen I type into "A":\n"""\nScenario: not one\n"""\nThen I see "B"',
    'Scenario Outline: Rows\nWhen I tap "<a>"\nThen I see "<b>"\n@rows\nExamples:\n| a |\n| 1 |',
    'Rule: R\nBackground:\nGiven I see "B"',
    "",
]


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(BLOCKS), max_size=4), min_size=2, max_size=4))
def test_after_any_edits_the_problems_are_those_of_a_fresh_check(tmp_path_factory, versions):
    root = tmp_path_factory.getbasetemp()
    kept = Analysis(root / "a.feature", Settings(root=root))
    for blocks in versions:
        text = "\n".join(["Feature: F", *blocks])
        assert set(kept.problems(text)) == set(Analysis(root / "a.feature", Settings(root=root)).problems(text))


def test_a_keystroke_checks_only_its_own_scenario():
    checked = []
    check = IncrementalCheck("a.feature", lambda text: checked.append(text) or [])
    text = "Feature: F\n" + "".join(f'Scenario: {number}\nWhen I tap "A{number}"\n' for number in range(100))
    check.problems(text)
    check.problems(text.replace('"A50"', '"A50x"'))
    assert checked[1] == 'Feature: F\nScenario: 50\nWhen I tap "A50x"\n'
