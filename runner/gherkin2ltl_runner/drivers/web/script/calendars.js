// A pop-up calendar: which month it shows, and what to tap next to reach a date.
import { areaOf, boxOf, isShown } from "./boxes.js";
import { formatIn, monthIn, parseDate } from "./dates.js";
import { attribute, classesOf, descendants, handleOf, isText, lineage, parentOf, squeeze, textNodesIn, textOf } from "./dom.js";
import { nextFrame } from "./state.js";

const BACK = /prev|back|earlier|left|[‹«<←]/i;
const FORTH = /next|forward|later|right|[›»>→]/i;
const CHOSEN = "[aria-selected=true], [aria-pressed=true], [data-selected], [class*=selected i], .active";
const BY_YEAR = /year|super|d-arrow|double|[«»]/i;

/** Lists the days of each month that shows: a run of cells that counts from 1 to at least 28. */
function months() {
  /** @type {El[][]} */
  const runs = [];
  for (const node of textNodesIn(document.body).filter((each) => /^\s*\d\d?\s*$/.test(each.data))) {
    const [cell, day] = [/** @type {El} */ (parentOf(node)), Number(node.data)];
    if (cell.localName === "option" || !isShown(cell)) continue;
    if (day === 1) runs.push([cell]);
    else if (runs.at(-1)?.length === day - 1) runs.at(-1)?.push(cell);
  }
  return runs.filter((days) => days.length >= 28 && days.length <= 31 && Math.abs(boxOf(days[0]).left - boxOf(days[7]).left) < 12);
}

/** Reads the month and year that are written over the days. @param {El[]} days */
function headingOf(days) {
  for (const panel of lineage(days[0], 12).filter((each) => each.contains(days[27]))) {
    const words = [panel, ...descendants(panel)].filter(isShown).flatMap((each) => (each instanceof HTMLSelectElement
      ? [each.selectedOptions[0]?.label] : each.localName === "input" ? [each.value] : [...each.childNodes].filter(isText).map((node) => node.data))).join(" ");
    const [month, year] = [monthIn(words), /\b\d{4}\b/.exec(words)];
    if (month && year) return { panel, count: Number(year[0]) * 12 + month };
  }
  return null;
}

/** Finds the control that turns the page. @param {El} panel @param {RegExp} way @param {boolean} byYear */
function turner(panel, way, byYear) {
  for (const around of lineage(panel, 4)) {
    const found = descendants(around).filter((each) => {
      const isControl = each.matches("button, a, [role=button]") || getComputedStyle(each).cursor === "pointer";
      const said = attribute(each, "aria-label") || each.title;
      const words = way.test(said) ? said : `${classesOf(each)} ${attribute(each, "data-direction")} ${attribute(each, "slot")} ${attribute(each, "data-testid")} ${textOf(each)}`;
      return isControl && way.test(words) && BY_YEAR.test(words) === byYear && !/^\d+$/.test(textOf(each)) && isShown(each) && areaOf(boxOf(each)) < 6000;
    });
    if (found.length) return found[0];
  }
  return null;
}

export const isCalendarOpen = () => months().some((days) => lineage(days[0]).some((each) => /absolute|fixed/.test(getComputedStyle(each).position)));

/** Says what to tap next, and whether that is the day itself. @param {El} field @param {{text: string}} wanted */
export async function calendarStep(field, { text }) {
  await nextFrame();
  const date = parseDate(text, formatIn(attribute(field, "placeholder"))?.order);
  if (!date) return { problem: `it takes a date from a calendar, and "${squeeze(text)}" is not one` };
  const shown = months().map((days) => ({ days, heading: headingOf(days) })).filter(({ heading }) => heading);
  const heading = shown[0]?.heading;
  if (!heading) return { month: null };
  const ahead = date[0] * 12 + date[1] - heading.count;
  const day = shown.find((each) => each.heading?.count === heading.count + ahead)?.days[date[2] - 1];
  const way = ahead < 0 ? BACK : FORTH;
  const next = day ?? (Math.abs(ahead) >= 12 ? turner(heading.panel, way, true) : null) ?? turner(heading.panel, way, false);
  const isChosen = day !== undefined && lineage(day, 3).some((each) => each.matches(CHOSEN));
  return { month: heading.count, handle: next && handleOf(next), isDay: Boolean(day), isChosen };
}
