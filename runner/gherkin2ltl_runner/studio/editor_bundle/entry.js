// The parts of CodeMirror that the studio uses.
export { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, snippet } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
export { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
export { search, searchKeymap } from "@codemirror/search";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export {
  Decoration, EditorView, MatchDecorator, ViewPlugin, WidgetType, highlightActiveLine, keymap, lineNumbers,
} from "@codemirror/view";
