// Opening and saving files, and following what happens to them on disk.

import { Draft, Shelf } from "./draft.js";
import { setKeywords } from "./gherkin.js";
import { $, ask, call, element, notify, say, sentence, tell } from "./page.js";

const FIRST_FILE = "features/first.feature";

export class Files {
  #drafts = new Map(); // of each file that this tab has opened
  #names = [];
  #queue = Promise.resolve();

  constructor(editor, onOpen) {
    Object.assign(this, { editor, onOpen });
    $("#files").onchange = ({ target: { value } }) => this.#inTurn(() => this.#open(value));
    $("#save").onclick = () => this.save();
    $("#discard").onclick = () => this.#inTurn(() => this.#discard());
    $("#new-file").onclick = () => this.#create();
    $("#others button").onclick = () => this.#inTurn(() => this.#takeOver());
    addEventListener("beforeunload", (event) => {
      if ([...this.#drafts.values()].some((draft) => draft.isAtRisk)) event.preventDefault();
    });
  }

  get current() { return this.editor.draft; }
  get name() { return this.current?.name; }

  // Each task compares a draft with the disk, and so must not overlap another.
  #inTurn(task) {
    const done = this.#queue.then(task).finally(() => this.show());
    this.#queue = done.catch(() => {});
    return done;
  }

  async start() {
    const { id, app, files } = await call("project");
    [this.shelf, this.#names] = [await Shelf.open(id), files];
    say($("#app"), app);
    const last = decodeURIComponent(location.hash.slice(1));
    const others = this.#allNames.filter((name) => name !== last);
    for (const name of [...(this.#allNames.includes(last) ? [last] : []), ...others, FIRST_FILE]) {
      if (await this.#inTurn(() => this.#open(name)).then(() => true, (error) => notify(error.message))) return;
    }
  }

  get #allNames() {
    return [...new Set([...this.#names, ...this.shelf.entries.map(({ name }) => name), ...this.#drafts.keys()])];
  }

  async #open(name) {
    const { text, keywords } = await call("read", { file: name });
    setKeywords(keywords);
    const [left] = (await this.shelf.others(name)).left;
    if (left && !this.shelf.read(name) && !this.#drafts.get(name)?.isAtRisk) {
      this.shelf.takeOver(left);
      this.#drafts.delete(name);
    }
    const blank = `Feature: ${sentence(name.split("/").at(-1).replace(/\.\w+$/, "").replace(/[-_]/g, " "))}\n`;
    const draft = this.#drafts.get(name) ?? new Draft(this.shelf, name, text, blank, (doc) => this.editor.stateOf(doc));
    this.#drafts.set(name, Object.assign(draft, { keywords }));
    this.editor.open(draft);
    tell("");
    await this.#see(draft, text);
    history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    this.onOpen();
  }

  #restart(draft, disk, text) {
    draft.restart(disk, text);
    if (draft !== this.current) return;
    this.editor.open(draft);
    this.onOpen();
  }

  // Takes note of what is on disk. A draft with no edits of its own follows it.
  async #see(draft, disk) {
    const hasChanged = disk !== draft.disk;
    draft.disk = disk;
    if (disk !== null && disk !== draft.base && draft.isSaved) {
      this.#restart(draft, disk);
    } else if (disk !== null && disk !== draft.base && !draft.hasEdits) {
      this.#restart(draft, disk);
      tell(`${draft.name} was changed elsewhere. This is how it is now.`);
    } else if (hasChanged || draft.isSaved) {
      draft.keep();
    }
    const { open, left } = await this.shelf.others(draft.name);
    const other = left.length ? "A tab that is closed now left another" : "Another tab has its own";
    say($("#others span"), `${other} unsaved draft of this file.`);
    $("#others").hidden = !(left.length || open.length);
    $("#others button").hidden = !left.length;
  }

  refresh(withNames = false) {
    return this.#inTurn(async () => {
      if (withNames) this.#names = (await call("project")).files;
      await this.#see(this.current, (await call("read", { file: this.name })).text);
    });
  }

  async #takeOver() {
    const { name, isAtRisk } = this.current;
    const [left] = (await this.shelf.others(name)).left;
    if (!left || isAtRisk) return;
    this.shelf.takeOver(left);
    this.#drafts.delete(name);
    await this.#open(name);
  }

  save() {
    const draft = this.current;
    return this.#inTurn(() => this.#save(draft));
  }

  async #save(draft) {
    const { name, text, base } = draft;
    const { conflict } = await call("save", { file: name, text, base });
    if (conflict) return this.#resolve(draft, text, conflict);
    draft.base = draft.disk = text;
    draft.keep();
    this.#names = [...new Set([...this.#names, name])];
    tell("");
  }

  async #resolve(draft, sent, { message, difference, theirs, combined }) {
    draft.disk = theirs;
    draft.keep();
    $("#conflict h2").textContent = message;
    $("#conflict pre").textContent = difference;
    $("#conflict div").hidden = $("#conflict [value=theirs]").hidden = theirs === null;
    $("#conflict [value=combine]").hidden = combined === null;
    $("#conflict [value=again]").hidden = theirs !== null;
    const choice = await ask($("#conflict"));
    if (!choice) return;
    if (choice === "copy") return this.#saveCopy(draft, theirs);
    if (draft.text !== sent) return this.#save(draft); // a recorded step came meanwhile, which the choice was not about
    if (choice === "theirs") return this.#restart(draft, theirs);
    this.#restart(draft, theirs, combined ?? sent);
    await this.#save(draft);
  }

  async #saveCopy(draft, theirs) {
    for (let number = 1; ; number++) {
      const [file, text] = [draft.name.replace(/\.\w+$/, `-copy${number > 1 ? number : ""}$&`), draft.text];
      if ((await call("save", { file, text, base: null })).conflict) continue;
      if (draft.text === text) this.#drop(draft, theirs);
      this.#names.push(file);
      return this.#open(file);
    }
  }

  #drop(draft, disk) {
    if (disk !== null) return this.#restart(draft, disk);
    draft.forget();
    this.#drafts.delete(draft.name);
    this.#names = this.#names.filter((name) => name !== draft.name);
  }

  async #discard() {
    const draft = this.current;
    if ((await ask($("#discarding"))) !== "discard") return;
    const { text } = await call("read", { file: draft.name });
    this.#drop(draft, text);
    if (text === null) await this.#open(this.#allNames[0] ?? FIRST_FILE);
  }

  async #create() {
    $("#naming input").value = "";
    if ((await ask($("#naming"))) !== "create") return;
    const { file } = await call("place", { name: $("#naming input").value });
    await this.#inTurn(() => this.#open(file));
    if (this.current.disk !== null) tell(`${file} is there already. This is it.`);
  }

  show() {
    if (!this.current) return;
    const drafted = this.shelf.entries.map(({ name }) => name);
    const labels = this.#allNames.map((name) => [name, drafted.includes(name) ? `${name} •` : name]);
    if (labels.map(([, label]) => label).join("") !== $("#files").textContent) {
      $("#files").replaceChildren(...labels.map(([value, label]) => element("option", { value }, label)));
    }
    if ($("#files").value !== this.name) $("#files").value = this.name;
    const { isSaved, disk, base } = this.current;
    const elsewhere = disk === null ? "Not saved: the file was deleted" : "Not saved, and changed elsewhere";
    say($("#saved"), isSaved ? "Saved" : disk === base ? "Not saved yet" : elsewhere);
    $("#discard").disabled = isSaved;
  }
}
