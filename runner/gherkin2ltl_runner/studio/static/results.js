// The last run or proof, with the edits that it offers.

import { $, element } from "./page.js";

const FATES = { caught: ["passed", "notices"], survived: ["failed", "misses"], undecided: ["inconclusive", "unknown"] };
const SUMMARIES = {
  proved: ["passed", "Yes. It went red for each fault that was tried."],
  weak: ["failed", "Not always. It still passes when the app is broken in some ways."],
  undecided: ["inconclusive", "That could not be decided."],
  no_faults: ["skipped", ""],
  not_passing: ["inconclusive", "It must pass first."],
  needs_reset: ["inconclusive", "It needs a reset command."],
  skipped: ["skipped", "It is tagged @skip or @xfail."],
};

const badge = (tone, text) => element("span", { className: `status ${tone}` }, text.replace("_", " "));

function proofParts({ status, message, faults }) {
  const [tone, summary] = SUMMARIES[status];
  const row = ({ fate, line, fault, message }) =>
    element("li", {}, badge(...FATES[fate]), ` Line ${line}: ${fault}`, element("p", { className: "quiet message" }, message));
  return [
    element("p", { className: `verdict message ${tone}` }, `${summary}\n${message}`.trim()),
    element("ul", { className: "faults" }, ...faults.map(row)),
  ];
}

// The server's parts are rendered from templates that escape all text. `buttonFor(edit)` makes an edit's button.
export function showResult(verdict, buttonFor) {
  const { proof, edits } = verdict;
  const title = proof ? [`Would “${verdict.name}” notice?`] : [badge(verdict.status, verdict.status), ` ${verdict.name}`];
  const offered = edits.map((edit) =>
    element("div", { className: "offered" }, element("pre", {}, edit.shown), edit.why && element("p", { className: "quiet" }, edit.why), buttonFor(edit)),
  );
  $("#result").innerHTML = verdict.story;
  $("#result").prepend(element("h2", {}, ...title), ...(proof ? proofParts(proof) : []), ...offered);
}

export function showNoResult(text) {
  $("#result").replaceChildren(element("p", { className: "quiet" }, text));
}
