"""Speaks the Language Server Protocol for `Analysis`."""

import os
import re
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from gherkin2ltl.errors import Problem, Span, UsageError
from gherkin2ltl_runner.authoring.project import SUFFIXES
from gherkin2ltl_runner.lsp.analysis import Analysis, Completion
from gherkin2ltl_runner.settings import Settings, load_settings

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("gherkin2ltl", version("gherkin2ltl"))
        self.files: dict[str, Analysis] = {}  # by URI

    def text(self, uri: str) -> str:
        return re.sub(r"\r\n?", "\n", self.workspace.get_text_document(uri).source)

    def analyse(self, uri: str) -> None:
        """Read the settings, the definitions and the map anew, and check the whole file."""
        path = Path(to_fs_path(uri) or "")
        if path.suffix not in SUFFIXES:
            return
        try:
            settings = load_settings({})
        except UsageError as error:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"gherkin2ltl: {error}"))
            settings = Settings.model_validate({})
        self.files[uri] = Analysis(path, settings)
        self.publish(uri)

    def publish(self, uri: str) -> None:
        diagnostics = [diagnostic for _, diagnostic in self.problems(uri)]
        number = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, number))

    def problems(self, uri: str) -> list[tuple[Problem, types.Diagnostic]]:
        """List the file's problems. One in a file of definitions is shown at the first line."""
        text, analysis = self.text(uri), self.files[uri]
        lines, found = text.split("\n"), []
        for problem in analysis.problems(text):
            if problem.file != analysis.file:
                problem = Problem(analysis.file, 1, str(problem), problem.severity, code=problem.code)
            line = min(problem.line, len(lines))
            diagnostic = types.Diagnostic(
                self.range(lines, line, problem.span_in(lines[line - 1])),
                f"{problem.message}\n{problem.advice}".rstrip(),
                _SEVERITIES[problem.severity],
                problem.code,
                source=self.name,
            )
            found.append((problem, diagnostic))
        return found

    def range(self, lines: list[str], line: int, span: Span) -> types.Range:
        """Convert a span to the client's units, which are usually those of UTF-16."""
        start, end = (self.workspace.position_codec.client_num_units(lines[line - 1][:column]) for column in span)
        return types.Range(types.Position(line - 1, start), types.Position(line - 1, end))


server = Server()


@server.feature(types.INITIALIZE)
def enter_the_project(ls: Server, _params: types.InitializeParams) -> None:
    """Work from the editor's root folder, as a command does from the current one."""
    if (root := ls.workspace.root_path) and Path(root).is_dir():
        os.chdir(root)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.analyse(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if params.text_document.uri in ls.files:
        ls.publish(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    uri = params.text_document.uri
    for each in list(ls.files) if uri.endswith(".steps") else [uri]:
        ls.analyse(each)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.files.pop(params.text_document.uri, None)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, actions = params.text_document.uri, []
    lines = ls.text(uri).split("\n")
    for problem, diagnostic in ls.problems(uri) if uri in ls.files else []:
        if problem.fix and params.range.start.line <= problem.line - 1 <= params.range.end.line:
            edit = types.TextEdit(ls.range(lines, problem.line, problem.fix.span), problem.fix.text)
            title, kind = f"Write: {problem.fix.text}", types.CodeActionKind.QuickFix
            actions.append(types.CodeAction(title, kind, [diagnostic], edit=types.WorkspaceEdit({uri: [edit]})))
    return actions


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"']))
def complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    uri, line = params.text_document.uri, params.position.line + 1
    text = ls.text(uri)
    lines = text.split("\n")
    if uri not in ls.files or line > len(lines):
        return []
    column = ls.workspace.position_codec.position_from_client_units(lines, params.position).character
    wishes = ls.client_capabilities.text_document and ls.client_capabilities.text_document.completion
    has_snippets = bool(wishes and wishes.completion_item and wishes.completion_item.snippet_support)
    return [
        types.CompletionItem(
            each.text,
            kind=types.CompletionItemKind.Snippet if each.is_phrase else types.CompletionItemKind.Value,
            detail=each.note,
            insert_text_format=types.InsertTextFormat.Snippet if has_snippets else types.InsertTextFormat.PlainText,
            text_edit=types.TextEdit(ls.range(lines, line, each.span), _inserted(each, has_snippets)),
        )
        for each in ls.files[uri].completions(text, line, column)
    ]


def _inserted(completion: Completion, as_snippet: bool) -> str:
    """Write what to insert. In a snippet, Tab goes from each quoted name of a phrase to the next."""
    text = "\n  ".join([completion.text, *completion.argument])
    if not as_snippet:
        return text
    pieces = re.sub(r"[$}\\]", r"\\\g<0>", text).split('"')
    return '"'.join(
        f"${{{index // 2 + 1}:{piece}}}" if index % 2 and completion.is_phrase else piece
        for index, piece in enumerate(pieces)
    )


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    meaning = ls.files[uri].meaning(ls.text(uri), params.position.line + 1) if uri in ls.files else None
    if meaning is None:
        return None
    sentences, formula = meaning
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n".join([*sentences, "", formula]).strip()))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def go_to_definition(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    uri = params.text_document.uri
    places = ls.files[uri].definitions(ls.text(uri), params.position.line + 1) if uri in ls.files else []
    return [
        types.Location(Path(file).absolute().as_uri(), ls.range([""] * line, line, Span(0, 0))) for file, line in places
    ]
