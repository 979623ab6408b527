// The studio's page: it ties the editor, the files and the live app together.

import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { headingOf, setKeywords, withoutSteps } from "./gherkin.js";
import { Live } from "./live.js";
import { showMeaning } from "./meaning.js";
import { $, Disconnected, call, counted, element, notify, say, tell } from "./page.js";
import { showNoResult, showResult } from "./results.js";

const TYPING_PAUSE = 120; // milliseconds before a draft is checked
const RETRY_AFTER = 1000; // milliseconds, when the connection is lost
const DISK_PAUSE = 1000; // milliseconds between looks at the open file

let timer, checkedLine, verdict;
let checked = ""; // the last answer that was shown, with what it was about
let navigation = []; // the lines that the runner could find by itself
const kept = new Set(); // such steps that are to stay

const editor = new Editor($("#editor"), buttonFor, ({ docChanged }) => {
  if (docChanged) {
    files.show();
    $("#navigation").hidden = true;
    live.dismissProblem();
    if (!files.current.isAtRisk) tell("");
    checked = "";
    for (const button of document.querySelectorAll("#meaning .edit")) button.disabled = true; // it was for the text before
    enableEdits();
  }
  if (!docChanged && editor.line === checkedLine) return;
  showDestination();
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE);
});
const files = new Files(editor, async () => {
  [checked, $("#navigation").hidden] = ["", true];
  showDestination();
  await Promise.all([check(), loadWords()]);
  markVerdict();
});
const live = new Live(files, record);

const request = () => ({ file: files.name, text: editor.text, line: editor.line });
const linesOf = ({ state }, numbers) => numbers.map((number) => number <= state.doc.lines && state.doc.line(number).text).join("\n");

// The step goes where the cursor was when it was chosen, whatever is opened or typed while the app carries it out.
async function record({ kind, sentence, asks }, fields = {}) {
  const [draft, isRecorded] = [files.current, kind && $("#records").checked];
  const isSeenToHold = kind === "check" && !asks;
  tell("");
  if (isRecorded) sessionStorage.unwritten = sentence;
  const [done, line] = await draft
    .following(() => (isSeenToHold ? { sentence } : call("perform", { file: draft.name, sentence, ...fields })))
    .catch((error) => {
      if (!(error instanceof Disconnected)) delete sessionStorage.unwritten;
      throw error;
    });
  delete sessionStorage.unwritten;
  if (!isRecorded) return;
  if (line === null) return notify(`its scenario has gone meanwhile, so this step was not written: ${done.sentence}`);
  setKeywords(draft.keywords); // the file on show may be in another language
  editor.addStep(draft, line, kind, done.sentence);
  setKeywords(files.current.keywords);
  files.show();
  if (done.note || draft !== files.current) tell(done.note || `The step was written in ${draft.name}, where you chose it.`);
}

function showDestination() {
  const heading = headingOf(editor.doc, editor.line);
  say($("#destination"), `into ${heading ? `“${heading}”` : "a new scenario"}`);
}

async function loadWords() {
  editor.setWords(await call("words", { file: files.name }));
}

async function check() {
  const sent = request();
  const answer = await call("check", sent);
  if (sent.file !== files.name || sent.text !== editor.text || sent.line !== editor.line) return; // another follows
  const [{ keywords, problems, scenario }, summary] = [answer, JSON.stringify([sent.line, answer])];
  if (summary === checked) return; // showing it anew would lose the reader's place
  [checked, checkedLine] = [summary, sent.line];
  setKeywords((files.current.keywords = keywords));
  showDestination();
  editor.showProblems(problems, apply);
  const hasErrors = problems.some(({ severity }) => severity === "error");
  $("#problems").className = `link ${hasErrors ? "failed" : problems.length ? "warning" : "passed"}`;
  say($("#problems"), problems.length ? counted(problems.length, "problem") : "No problems");
  showMeaning(scenario, problems, editor.line, buttonFor);
  navigation = scenario?.navigation ?? [];
  const steps = navigation.length === 1 ? "The first step only leads" : `The first ${navigation.length} steps only lead`;
  say($("#navigation span"), `${steps} to another screen. The runner may find that way by itself, even after a redesign.`);
  $("#navigation").hidden = !navigation.length || kept.has(linesOf(files.current, navigation));
  if (!$("#navigation").hidden) editor.view.dispatch({ scrollIntoView: true }); // the offer may cover the cursor
}

function keep(draft, numbers) {
  kept.add(linesOf(draft, numbers));
  $("#navigation").hidden = true;
}

async function drop() {
  const [draft, offered] = [files.current, navigation];
  const about = Array.from({ length: offered.at(-1) + 1 }, (_, index) => index + 1);
  const before = linesOf(draft, about);
  const { lines, message, may_replay } = await start("drop", request());
  if (linesOf(draft, about) !== before) return notify("the steps have changed meanwhile, so none was dropped");
  keep(draft, offered);
  if (lines.length) editor.edit(draft, { changes: withoutSteps(draft.state.doc, lines) });
  keep(draft, offered.slice(lines.length).map((number) => number - lines.length));
  tell(`${message}${may_replay ? "" : " To go on recording, press Play to cursor, which sends the steps' writes again."}`);
  if (may_replay) await call("play", { file: draft.name, text: draft.text, line: draft.line });
}

function buttonFor(edit) {
  return element("button", { className: "edit", onclick: () => apply(edit) }, edit.label);
}

// An edit is of one line, or of the settings. One from a verdict is for the text that was judged.
async function apply({ line, was, becomes, settles }) {
  const isStale = line && linesOf(files.current, [line]) !== was;
  if (isStale) return notify("the text has changed since. Run it again");
  if (!settles) return editor.replaceLine(line, becomes);
  if (!isJudged()) return notify("the text has changed since. Run it again");
  if (line) editor.replaceLine(line, becomes);
  else await start("settle", { verdict: verdict.number });
}

const isJudged = () => verdict?.file === files.name && verdict.text === editor.text;

function enableEdits() {
  for (const button of document.querySelectorAll("#result button.edit")) button.disabled = !isJudged();
}

function markVerdict() {
  enableEdits();
  if (isJudged()) editor.showVerdict(verdict);
}

function showVerdict(next) {
  verdict = next;
  if (verdict) showResult(verdict, buttonFor);
  else showNoResult("There is no verdict: the last run has not ended, or was stopped.");
  editor.showVerdict();
  markVerdict();
}

async function showTab(chosen) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.ariaSelected = tab === chosen;
    $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
  if (chosen !== $("#map-tab")) return;
  const { map } = await call("map");
  $("#map").innerHTML = map ?? '<p class="quiet">The runner draws the map while it searches. Run a scenario first.</p>';
  if (map) openMap($("#map .atlas"));
}

function start(name, fields) {
  tell("");
  showTab($("#live-tab"));
  return call(name, fields);
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function watch() {
  for (let version = -1; ; ) {
    try {
      const view = await call("watch", { version, frame: live.frame?.number ?? 0, verdict: verdict?.number ?? 0 });
      const [wasIdle, isFirst] = [live.isIdle, version < 0];
      version = view.version;
      live.show(view);
      if ("verdict" in view) showVerdict(view.verdict);
      if (view.verdict && !isFirst) showTab($("#result-tab"));
      if (version === 0) await call("launch", { file: files.name, text: editor.text });
      if (live.isIdle && (!wasIdle || view.frame)) await Promise.all([loadWords(), check()]); // it has seen new names
    } catch (error) {
      if (!(error instanceof Disconnected)) notify(error.message);
      if (version === 0) version = NaN; // the app could not be started; do not try again unasked
      await pause(RETRY_AFTER);
    }
  }
}

async function watchTheDisk() {
  for (;;) {
    await pause(DISK_PAUSE);
    if (!document.hidden) await files.refresh().catch(() => {}); // a save says what is wrong
  }
}

const run = () => start("run", request());
$("#run").onclick = run;
$("#prove").onclick = () => start("prove", request());
$("#stop").onclick = () => call("stop");
$("#play").onclick = () => start("play", request());
$("#restart").onclick = () => start("play", { ...request(), line: 0 });
$("#problems").onclick = () => editor.goToNextProblem();
$("#drop").onclick = drop;
$("#keep").onclick = () => keep(files.current, navigation);
$("#new-scenario").onclick = ({ detail }) => {
  editor.view.focus();
  if (detail > 1) return;
  editor.addScenario(files.current);
  if (live.isIdle) start("play", request()); // the Background, if there is one
};
for (const tab of document.querySelectorAll("[role=tab]")) tab.onclick = () => showTab(tab);
addEventListener("focus", () => files.name && files.refresh(true));
addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && { s: () => files.save(), Enter: run }[event.key];
  if (!command) return;
  event.preventDefault();
  command();
});

await files.start().finally(() => (document.body.inert = false));
if (sessionStorage.unwritten) notify(`the page was reloaded during this step, so it was not written: ${sessionStorage.unwritten}`);
delete sessionStorage.unwritten;
watch();
watchTheDisk();
