// The heading over a cell. It goes by position, since a grid may keep its headings in a table of their own.
import { centreOf } from "./boxes.js";
import { attribute, hears, squeeze } from "./dom.js";

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";

export class Columns {
  constructor() {
    /** @type {Map<Element | null, {box: Box, name: string}[]>} */
    this.headings = new Map();
    /** @type {{box: Box, name: string}[]} those of the last table, while it has had no cell under them */
    this.spare = [];
  }

  /** Notes a heading, or gives a cell its column. @param {Context} context */
  visit(context) {
    const { element, box } = context;
    const role = attribute(element, "role");
    if (!/^t[dh]$/.test(element.localName) && !/cell$|^(row|column)header$/.test(role)) return;
    const table = element.closest(TABLE);
    const row = element.parentElement;
    if (role === "columnheader" || row?.parentElement?.localName === "thead" || (element.localName === "th" && !row?.querySelector(":scope > td"))) {
      const name = squeeze(element.innerText.trim().split("\n")[0]);
      this.spare = this.headings.get(table) ?? [];
      this.headings.set(table, this.spare);
      if (name) this.spare.push({ box, name });
      return;
    }
    if (!this.headings.has(table)) this.headings.set(table, this.spare);
    this.spare = [];
    const [x] = centreOf(box);
    const heading = this.headings.get(table)?.findLast((each) => each.box.left <= x && x < each.box.right);
    if (heading) context.column = heading.name;
  }
}

/** Returns whether a row is split into columns. @param {El} row */
export const hasCells = (row) => row.querySelectorAll(":scope > td, [role$=cell]").length > 1;

/** Returns whether it is a cell that may turn into a field when it is double-clicked. @param {Context} context */
export function mayBeEdited({ element, column, hearsDoubleClicks }) {
  if (!column || !element.matches("td, [role$=cell]") || element.matches("[aria-readonly=true]")) return false;
  return Boolean(hearsDoubleClicks) || element.matches("[role=gridcell]") || hears(element, ["click"]);
}
