// Opening and saving files. A draft stays in the browser's storage until it is saved.

import { $, ask, call, element, notify, say, sentence } from "./page.js";

const FIRST_FILE = "features/first.feature";

export class Files {
  name = "";
  #base = null; // the text on disk that the draft started from; null if there was no file
  #names = [];

  constructor(editor, onOpen) {
    Object.assign(this, { editor, onOpen });
    $("#files").onchange = () => this.open($("#files").value);
    $("#save").onclick = () => this.save();
    $("#new-file").onclick = () => this.#create();
  }

  async start() {
    const { id, app, files } = await call("project");
    [this.prefix, this.#names] = [`gherkin2ltl-draft/1 ${id} `, files];
    say($("#app"), app);
    const last = decodeURIComponent(location.hash.slice(1));
    const others = this.#allNames.filter((name) => name !== last);
    for (const name of [...(this.#allNames.includes(last) ? [last] : []), ...others, FIRST_FILE]) {
      if (await this.open(name).then(() => true, (error) => notify(error.message))) return;
    }
  }

  get #drafted() {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  get #allNames() {
    return [...new Set([...this.#names, ...this.#drafted, ...(this.name ? [this.name] : [])])];
  }

  get isSaved() {
    return this.editor.text === this.#base;
  }

  async open(name) {
    const { text } = await call("read", { file: name }).finally(() => this.#show());
    const draft = JSON.parse(localStorage.getItem(this.prefix + name));
    const title = sentence(name.split("/").at(-1).replace(/\.\w+$/, "").replace(/[-_]/g, " "));
    [this.name, this.#base] = [name, draft ? draft.base : text];
    this.editor.open(draft?.text ?? text ?? `Feature: ${title}\n`);
    history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    this.#show();
    await this.onOpen();
  }

  keepDraft() {
    const key = this.prefix + this.name;
    try {
      if (this.isSaved) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify({ base: this.#base, text: this.editor.text }));
    } catch {
      notify("this browser has no room for the draft, so a reload would lose it. Save it soon");
    }
    this.#show();
  }

  // Follows changes that were made elsewhere, for as long as there is no draft to lose.
  async refresh() {
    const [name, base] = [this.name, this.#base];
    const [{ files }, { text }] = await Promise.all([call("project"), call("read", { file: name })]);
    this.#names = files;
    if (name === this.name && base === this.#base && this.isSaved && text !== null && text !== base) this.#take(text, text);
    this.#show();
  }

  async save() {
    const [name, text] = [this.name, this.editor.text];
    const { conflict } = await call("save", { file: name, text, base: this.#base });
    if (name !== this.name) return;
    if (conflict) return this.#resolve(conflict);
    this.#base = text;
    this.#names = [...new Set([...this.#names, name])];
    this.keepDraft();
  }

  async #resolve({ message, difference, theirs, combined }) {
    $("#conflict h2").textContent = message;
    $("#conflict pre").textContent = difference;
    $("#conflict [value=combine]").hidden = combined === null;
    $("#conflict [value=theirs]").hidden = theirs === null;
    const choice = await ask($("#conflict"));
    if (choice === "theirs") this.#take(theirs, theirs);
    if (choice === "copy") await this.#saveCopy();
    if (choice === "combine") {
      this.#take(theirs, combined);
      await this.save();
    }
  }

  #take(base, text) {
    this.#base = base;
    this.editor.replaceAll(text);
  }

  async #saveCopy() {
    for (let number = 1; ; number++) {
      const file = this.name.replace(/\.\w+$/, `-copy${number > 1 ? number : ""}$&`);
      const { conflict } = await call("save", { file, text: this.editor.text, base: null });
      if (conflict) continue;
      localStorage.removeItem(this.prefix + this.name);
      this.#names.push(file);
      return this.open(file);
    }
  }

  async #create() {
    const input = $("#naming input");
    input.value = "features/new.feature";
    const answer = ask($("#naming"));
    input.setSelectionRange("features/".length, "features/new".length);
    if ((await answer) === "create") await this.open(input.value);
  }

  #show() {
    const drafted = this.#drafted;
    const labels = this.#allNames.map((name) => [name, drafted.includes(name) ? `${name} •` : name]);
    if (labels.map(([, label]) => label).join("") !== $("#files").textContent) {
      $("#files").replaceChildren(...labels.map(([value, label]) => element("option", { value }, label)));
    }
    $("#files").value = this.name;
    say($("#saved"), this.isSaved ? "Saved" : "Not saved yet");
  }
}
