// The panel that says how the scenario at the cursor is read, and what is wrong with it.

import { $, element } from "./page.js";

// The server's part is rendered from a template that escapes all text. `buttonFor(edit)` makes a mend's button.
export function showMeaning(scenario, problems, cursor, buttonFor) {
  const panel = $("#meaning > div");
  panel.innerHTML = scenario?.meaning ?? "";
  if (!scenario) panel.append(element("p", { className: "quiet" }, "Put the cursor in a scenario to see how it is read."));
  else if (!panel.querySelector("[data-line]")) panel.append(element("p", {}, "Point at the app to add a step, or type one."));
  for (const { line, severity, message, mend } of problems) {
    const note = element("p", { className: `verdict message ${severity}` }, mend ? buttonFor(mend) : "", message);
    const row = panel.querySelector(`[data-line="${line}"]`);
    if (row) row.append(note);
    else if (line === cursor || !scenario) panel.prepend(note);
  }
  const current = panel.querySelector(`[data-line="${cursor}"]`);
  current?.classList.add("current");
  $("#meaning").scrollTop = current ? current.offsetTop - Math.max($("#meaning").clientHeight - current.offsetHeight, 0) : 0;
}
