// A draft: one file's text as one tab is editing it. It stays in the browser's storage until it is saved or discarded.
//
// Each tab writes only under its own name, and holds a lock of that name while it lives. So no tab can overwrite
// another's draft, and one whose lock is free was left behind and may be taken over.

import { lineAt, placeOf } from "./gherkin.js";
import { notify } from "./page.js";

const FORMAT = "gherkin2ltl-draft/2";
const OWNERLESS_FORMAT = "gherkin2ltl-draft/1";
const HANDOVER = 1500; // milliseconds in which the page before a reload lets go of its lock

function hold(name) {
  return new Promise((resolve, reject) => {
    const forGood = () => new Promise(() => resolve(name));
    navigator.locks.request(name, { signal: AbortSignal.timeout(HANDOVER) }, forGood).catch(reject);
  });
}

// The stored drafts of one project.
export class Shelf {
  // A duplicated tab starts with the name of its original, and finds that taken.
  static async open(project) {
    const owner = await hold(sessionStorage.owner ?? crypto.randomUUID()).catch(() => hold(crypto.randomUUID()));
    sessionStorage.owner = owner;
    return Object.assign(new Shelf(), { project, owner });
  }

  keyOf(name) {
    return `${FORMAT} ${this.project} ${this.owner} ${name}`;
  }

  get entries() {
    const pattern = new RegExp(`^(?:${FORMAT} ${this.project} (\\S+)|${OWNERLESS_FORMAT} ${this.project}) (.+)$`);
    const found = Object.keys(localStorage).map((key) => key.match(pattern)).filter(Boolean);
    return found.map(([key, owner, name]) => ({ key, owner, name })).sort((one, other) => one.key.localeCompare(other.key));
  }

  // Gives the other drafts of a file: those of open tabs, and those that were left behind.
  async others(name) {
    const living = (await navigator.locks.query()).held.map((lock) => lock.name);
    const all = this.entries.filter((entry) => entry.name === name && entry.owner !== this.owner);
    return { open: all.filter(({ owner }) => living.includes(owner)), left: all.filter(({ owner }) => !living.includes(owner)) };
  }

  read(name) {
    return JSON.parse(localStorage.getItem(this.keyOf(name)));
  }

  // Makes a draft that was left behind this tab's own. The tab's draft, if it has one, is left behind in its turn.
  takeOver({ key, name }) {
    const [left, own] = [localStorage.getItem(key), localStorage.getItem(this.keyOf(name))];
    if (left === null) return;
    if (own !== null) localStorage.setItem(`${FORMAT} ${this.project} left-${Date.now()} ${name}`, own);
    localStorage.setItem(this.keyOf(name), left);
    localStorage.removeItem(key);
  }
}

export class Draft {
  isAtRisk = false; // the browser has no room for it
  #marks = new Set();

  // `base` is the text that the edits started from, and `disk` what the file last held. Null stands for no file.
  constructor(shelf, name, disk, blank, stateOf) {
    const stored = shelf.read(name);
    Object.assign(this, { shelf, name, disk, stateOf, base: stored ? stored.base : disk });
    const place = JSON.parse(sessionStorage.getItem(shelf.keyOf(name))) ?? stored?.place;
    this.#begin(stored?.text ?? disk ?? blank, place);
  }

  get text() { return this.state.doc.toString(); }
  get line() { return this.state.doc.lineAt(this.state.selection.main.head).number; }
  get isSaved() { return this.text === this.disk; }
  get hasEdits() { return this.text !== this.base; }

  #begin(text, place) {
    const state = this.stateOf(text);
    const line = place && lineAt(state.doc, place);
    this.state = state.update({ selection: { anchor: line ? state.doc.line(line).to : text.trimEnd().length } }).state;
  }

  // Takes in a text that came from elsewhere. The history starts anew, or Undo would take back another's edit.
  restart(disk, text = disk) {
    const { doc } = this.state;
    const places = [...this.#marks].map((mark) => [mark, mark.at !== null && placeOf(doc, doc.lineAt(mark.at).number)]);
    this.#begin(text, placeOf(doc, this.line));
    for (const [mark, place] of places) {
      const line = place && lineAt(this.state.doc, place);
      mark.at = line ? this.state.doc.line(line).to : null;
    }
    this.base = this.disk = disk;
    this.keep();
  }

  // Follows a transaction, or an update of the editor.
  follow({ state, changes }) {
    const TRACK_DELETION = 1;
    for (const mark of this.#marks) mark.at &&= changes.mapPos(mark.at, -1, TRACK_DELETION);
    this.state = state;
    this.keep();
  }

  // Runs `work`, and gives its result with the line that the cursor's line has become by then: null if it has gone.
  async following(work) {
    const mark = { at: this.state.doc.line(this.line).to };
    this.#marks.add(mark);
    try {
      return [await work(), mark.at === null ? null : this.state.doc.lineAt(mark.at).number];
    } finally {
      this.#marks.delete(mark);
    }
  }

  keep() {
    const [key, place] = [this.shelf.keyOf(this.name), placeOf(this.state.doc, this.line)];
    try {
      if (this.isSaved) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify({ base: this.base, text: this.text, place }));
      sessionStorage.setItem(key, JSON.stringify(place));
      this.isAtRisk = false;
    } catch {
      this.isAtRisk = true;
      notify("this browser has no room for the draft, so a reload would lose it. Save it soon");
    }
  }

  forget() {
    localStorage.removeItem(this.shelf.keyOf(this.name));
  }
}
