// The last run or proof, with the edits that it offers.

import { $, element } from "./page.js";

const SUMMARIES = {
  proved: ["passed", "Yes. It went red for each fault that counts."],
  weak: ["failed", "Not always. It still passes when the app is broken in some ways."],
  undecided: ["inconclusive", "That could not be decided."],
  no_faults: ["skipped", "There is no fault to try."],
  not_passing: ["inconclusive", "It must pass first."],
  needs_reset: ["inconclusive", "It needs a reset command."],
  skipped: ["skipped", "It is tagged @skip or @xfail."],
};

function headings({ name, status, proof }) {
  if (!proof) return [element("h2", {}, element("span", { className: `status ${status}` }, status.replace("_", " ")), ` ${name}`)];
  const [tone, summary] = SUMMARIES[proof.status];
  return [
    element("h2", {}, `Would “${name}” notice?`),
    element("p", { className: `verdict message ${tone}` }, `${summary}\n${proof.message}`.trim()),
  ];
}

// The story is the report's, rendered from templates that escape all text. Each edit that it shows gets `buttonFor(edit)`.
export function showResult(verdict, buttonFor) {
  $("#result").innerHTML = verdict.story;
  $("#result").prepend(...headings(verdict));
  for (const shown of document.querySelectorAll("#result div.edit")) {
    const edit = verdict.edits.find((each) => !verdict.proof || each.shown === shown.querySelector("pre").textContent);
    if (edit) shown.append(buttonFor(edit));
  }
}

export function showNoResult(text) {
  $("#result").replaceChildren(element("p", { className: "quiet" }, text));
}
