// The studio's page: it ties the editor, the files and the live app together.

import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { setKeywords, withoutSteps } from "./gherkin.js";
import { Live } from "./live.js";
import { $, Disconnected, call, counted, element, notify, say } from "./page.js";

const TYPING_PAUSE = 120; // milliseconds before a draft is checked
const RETRY_AFTER = 1000; // milliseconds, when the connection is lost

let timer, checkedLine, verdict;
let navigation = []; // the lines that the runner could find by itself
const kept = new Set(); // such steps that the author wants to keep

const editor = new Editor($("#editor"), ({ docChanged }) => {
  if (docChanged) {
    files.keepDraft();
    $("#navigation").hidden = true;
  }
  if (!docChanged && editor.line === checkedLine) return;
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE);
});
const files = new Files(editor, () => Promise.all([check(), loadWords()]).then(markVerdict));
const live = new Live(async ({ kind, sentence }, words) => {
  const done = await call("perform", { file: files.name, sentence, words });
  if (kind && $("#records").checked) editor.addStep(kind, done.sentence);
});

const draft = () => ({ file: files.name, text: editor.text, line: editor.line });
const navigationText = () => navigation.map((number) => editor.doc.line(number).text).join();

async function loadWords() {
  editor.setWords(await call("words", { file: files.name }));
}

async function check() {
  const sent = draft();
  const { keywords, problems, scenario } = await call("check", sent);
  if (sent.file !== files.name || sent.text !== editor.text || sent.line !== editor.line) return; // another follows
  checkedLine = sent.line;
  setKeywords(keywords);
  editor.showProblems(problems);
  const hasErrors = problems.some(({ severity }) => severity === "error");
  $("#problems").className = `link ${hasErrors ? "failed" : problems.length ? "warning" : "passed"}`;
  say($("#problems"), problems.length ? counted(problems.length, "problem") : "No problems");
  showMeaning(scenario, problems);
  navigation = scenario?.navigation ?? [];
  const steps = navigation.length === 1 ? "The first step only leads" : `The first ${navigation.length} steps only lead`;
  say($("#navigation span"), `${steps} to another screen. The runner can find that way by itself, even after a redesign.`);
  $("#navigation").hidden = !navigation.length || kept.has(navigationText());
  if (!$("#navigation").hidden) editor.view.dispatch({ scrollIntoView: true }); // the offer may cover the cursor
}

// The server's parts are rendered from templates that escape all text.
function showMeaning(scenario, problems) {
  const panel = $("#meaning > div");
  panel.innerHTML = scenario?.meaning ?? "";
  if (!scenario) panel.append(element("p", { className: "quiet" }, "Put the cursor in a scenario to see how it is read."));
  else if (!panel.querySelector("[data-line]")) panel.append(element("p", {}, "Point at the app to add a step, or type one."));
  for (const { line, severity, message } of problems) {
    const note = element("p", { className: `verdict message ${severity}` }, message);
    const row = panel.querySelector(`[data-line="${line}"]`);
    if (row) row.append(note);
    else if (line === editor.line || !scenario) panel.prepend(note);
  }
  const current = panel.querySelector(`[data-line="${editor.line}"]`);
  current?.classList.add("current");
  $("#meaning").scrollTop = current ? current.offsetTop - Math.max($("#meaning").clientHeight - current.offsetHeight, 0) : 0;
}

function markVerdict() {
  if (verdict?.file === files.name && verdict.text === editor.text) editor.showVerdict(verdict);
}

function showVerdict() {
  const status = element("span", { className: `status ${verdict.status}` }, verdict.status.replace("_", " "));
  $("#result").innerHTML = verdict.story;
  $("#result").prepend(element("h2", {}, status, ` ${verdict.name}`));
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
  notify("");
  showTab($("#live-tab"));
  return call(name, fields);
}

function run() {
  editor.showVerdict();
  return start("run", draft());
}

async function watch() {
  for (let version = -1; ; ) {
    try {
      const view = await call("watch", { version, frame: live.frame?.number ?? 0, verdict: verdict?.number ?? 0 });
      const [wasIdle, isFirst] = [live.isIdle, version < 0];
      version = view.version;
      live.show(view);
      if (view.verdict) {
        verdict = view.verdict;
        showVerdict();
        if (!isFirst) showTab($("#result-tab"));
      }
      if (version === 0) await call("play", { ...draft(), line: 0 });
      if (live.isIdle && (!wasIdle || view.frame)) await Promise.all([loadWords(), check()]); // it has seen new names
    } catch (error) {
      if (!(error instanceof Disconnected)) notify(error.message);
      if (version === 0) version = NaN; // the app could not be started; do not try again unasked
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    }
  }
}

$("#run").onclick = run;
$("#stop").onclick = () => call("stop");
$("#play").onclick = () => start("play", draft());
$("#restart").onclick = () => start("play", { ...draft(), line: 0 });
$("#problems").onclick = () => editor.goToNextProblem();
$("#drop").onclick = () => editor.view.dispatch({ changes: withoutSteps(editor.doc, navigation) });
$("#keep").onclick = () => {
  kept.add(navigationText());
  $("#navigation").hidden = true;
};
$("#new-scenario").onclick = () => {
  editor.addScenario();
  editor.view.focus();
  if (live.isIdle) start("play", draft()); // the Background, if there is one
};
for (const tab of document.querySelectorAll("[role=tab]")) tab.onclick = () => showTab(tab);
addEventListener("focus", () => files.name && files.refresh());
addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && { s: () => files.save(), Enter: run }[event.key];
  if (!command) return;
  event.preventDefault();
  command();
});

await files.start().finally(() => (document.body.inert = false));
watch();
