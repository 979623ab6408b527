// The editor: CodeMirror with Gherkin's colours, completion, problems, and a run's verdict at its step.

import * as cm from "./codemirror.js";
import { newScenario, newStep, read, usableKeywords } from "./gherkin.js";
import { element } from "./page.js";

const mark = (kind) => cm.Decoration.mark({ class: `cm-${kind}` });

function colours({ state, viewport }) {
  const marks = [];
  for (let number = state.doc.lineAt(viewport.from).number; number <= state.doc.lineAt(viewport.to).number; number++) {
    const { text, from, to } = state.doc.line(number);
    const { word, indent } = read(text);
    const start = from + indent.length;
    const whole = { "#": "comment", "@": "tag" }[text[indent.length]];
    if (whole) marks.push(mark(whole).range(start, to));
    if (word) marks.push(mark("keyword").range(start, start + word.length));
    for (const { 0: name, index } of whole ? [] : text.matchAll(/"(?:\\.|[^"\\])+"|<[^<>\s][^<>]*>/g)) {
      marks.push(mark("name").range(from + index, from + index + name.length));
    }
  }
  return cm.Decoration.set(marks, true);
}

class Message extends cm.WidgetType {
  constructor(status, text, buttons) {
    super();
    Object.assign(this, { status, text, buttons });
  }

  toDOM() {
    const label = element("b", {}, `${this.status.replace("_", " ")}: `);
    return element("div", { className: `verdict message ${this.status}` }, label, this.text, ...this.buttons);
  }
}

const setVerdict = cm.StateEffect.define();
// An edit clears it: it was the verdict on other words.
const verdictMarks = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setVerdict))?.value ?? (change.docChanged ? cm.Decoration.none : marks),
  provide: (field) => cm.EditorView.decorations.from(field),
});

// A phrase's quoted names become fields to tab through.
function phraseOption(text, detail, argument = [], boost = 0) {
  const fields = text.replace(/[{}]/g, "\\$&").replace(/"[^"]*"/g, '"#{}"').replace(/<([^<>]+)>/g, "#{$1}");
  const template = [`${fields}#{}`, ...argument.map((line) => `\t${line}`)].join("\n");
  return { label: text, detail, boost, apply: cm.snippet(template) };
}

export class Editor {
  #options = { phrases: [], names: [] };

  draft = null; // the one on show

  // `buttonFor(edit)` makes the button for an edit that a verdict offers.
  constructor(parent, buttonFor, onUpdate) {
    this.buttonFor = buttonFor;
    this.extensions = [
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.search(),
      cm.highlightActiveLine(),
      cm.closeBrackets(),
      cm.EditorState.languageData.of(() => [{ closeBrackets: { brackets: ['"'] } }]),
      cm.autocompletion({ override: [(context) => this.#complete(context)], icons: false, selectOnOpen: false }),
      cm.keymap.of([
        { key: "Enter", run: cm.insertNewlineKeepIndent },
        { key: "Mod-Enter", run: () => true }, // the page runs the scenario
        ...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, ...cm.lintKeymap,
      ]),
      cm.EditorView.lineWrapping,
      cm.EditorView.scrollMargins.of(() => ({ bottom: 40 })),
      cm.EditorView.contentAttributes.of({ "aria-label": "The file's text", tabindex: "0" }),
      cm.ViewPlugin.define(
        (view) => ({ marks: colours(view), update(update) { this.marks = colours(update.view); } }),
        { decorations: (plugin) => plugin.marks },
      ),
      cm.EditorView.updateListener.of((update) => {
        if (!(update.docChanged || update.selectionSet)) return;
        this.draft.follow(update);
        onUpdate(update);
      }),
      verdictMarks,
    ];
    this.view = new cm.EditorView({ parent });
  }

  get doc() { return this.view.state.doc; }
  get text() { return this.doc.toString(); }
  get line() { return this.doc.lineAt(this.view.state.selection.main.head).number; }

  stateOf(text) {
    return cm.EditorState.create({ doc: text, extensions: this.extensions });
  }

  open(draft) {
    this.draft = draft;
    this.view.setState(draft.state);
    this.view.dispatch({ scrollIntoView: true });
  }

  // The draft need not be the one on show.
  edit(draft, transaction) {
    if (draft === this.draft) this.view.dispatch(transaction);
    else draft.follow(draft.state.update(transaction));
  }

  replaceLine(number, insert) {
    const { from, to } = this.doc.line(number);
    this.view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length }, scrollIntoView: true });
    this.view.focus();
  }

  addScenario(draft, name = "A new scenario") {
    const { end, ...changes } = newScenario(draft.state.doc, name);
    this.edit(draft, { changes, selection: { anchor: end - name.length, head: end }, scrollIntoView: true });
  }

  // The cursor goes with the step, unless the author has taken it to another line meanwhile.
  addStep(draft, line, kind, sentence) {
    const step = newStep(draft.state.doc, line, kind, sentence);
    if (!step) {
      this.addScenario(draft);
      return this.addStep(draft, draft.line, kind, sentence);
    }
    const { end, ...changes } = step;
    this.edit(draft, draft.line === line ? { changes, selection: { anchor: end }, scrollIntoView: true } : { changes });
  }

  showProblems(problems, apply) {
    const diagnostics = problems.map(({ line, start, end, severity, message, mend }) => {
      const { from, text } = this.doc.line(line);
      const offset = (column) => from + [...text].slice(0, column).join("").length; // the server counts code points
      const actions = mend ? [{ name: mend.label, apply: () => apply(mend) }] : [];
      return { from: offset(start), to: offset(end), severity, message, actions };
    });
    this.view.dispatch(cm.setDiagnostics(this.view.state, diagnostics));
  }

  goToNextProblem() {
    this.view.focus();
    cm.lintKeymap.find(({ key }) => key === "F8").run(this.view);
  }

  showVerdict({ steps, message, edits } = { steps: [] }) {
    const judged = steps.filter(([, status]) => status !== "skipped");
    const marks = judged.flatMap(([number, status]) => {
      const { from, to } = this.doc.line(number);
      const line = cm.Decoration.line({ class: `judged ${status}` }).range(from);
      const widget = cm.Decoration.widget({ widget: new Message(status, message, edits.map(this.buttonFor)), block: true, side: 1 });
      return status === "passed" ? [line] : [line, widget.range(to)];
    });
    const scroll = marks.slice(-1).map(({ from }) => cm.EditorView.scrollIntoView(from, { y: "start", yMargin: 90 }));
    this.view.dispatch({ effects: [setVerdict.of(cm.Decoration.set(marks, true)), ...scroll] });
  }

  setWords({ phrases, definitions, names }) {
    this.#options = {
      phrases: [
        ...definitions.map((text) => phraseOption(text, "this project", [], 1)),
        ...phrases.map(({ text, note, section, argument }) => phraseOption(text, note || section, argument)),
      ],
      names: names.map((label) => ({ label })),
    };
  }

  // In quotes, the app's names; after a step's keyword, the phrases; at the start of a line, the keywords.
  #complete({ state, pos, explicit }) {
    const line = state.doc.lineAt(pos);
    const before = line.text.slice(0, pos - line.from);
    const { word, indent, isStep } = read(before);
    if (isStep) {
      const name = before.match(/^(?:[^"]|"(?:\\.|[^"\\])*")*"((?:\\.|[^"\\])*)$/)?.[1];
      if (name !== undefined) return { from: pos - name.length, options: this.#options.names };
      const from = line.from + indent.length + word.length;
      return before.includes('"') || pos < line.to ? null : { from, options: this.#options.phrases };
    }
    if (word || !(explicit || /^\s*\p{L}+$/u.test(before))) return null;
    const options = usableKeywords().map(({ word }) => ({ label: word.trim(), apply: word.replace(/:$/, ": ") }));
    return { from: line.from + indent.length, options };
  }
}
