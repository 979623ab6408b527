// What an element is called.
import { isShown } from "./boxes.js";
import { all, attribute, childElementsOf, childrenOf, isElement, isText, isWithin, lineage, memoized, rootOf, squeeze, textOf } from "./dom.js";

const TEST_IDS = ["data-testid", "data-test", "data-test-id", "data-cy", "data-qa"];
const CAPTIONED = new Set(["fieldset", "table", "svg"]);
const ENTRY = "input:not([type=hidden], [type=file]), select, textarea, [contenteditable=true], [role=combobox], [role=slider]";
const CONTROL = `${ENTRY}, button, [role=switch], [role=checkbox]`;
const HEADING = "h2, h3, h4, h5, h6, [role=heading]";
const MAX_WRAPPERS = 8;

/** Joins names, each once and on a line of its own. @param {(string | null | undefined)[]} names */
export const asLines = (names) => [...new Set(names.flatMap((name) => name?.split("\n") ?? []).filter(Boolean))].join("\n");

// The browser's own `labels` searches the whole document for each control, and ignores a label for a <div>.
const labelsIn = memoized((/** @type {Document | ShadowRoot} */ root) => {
  /** @type {Map<El, El[]>} */
  const labels = new Map();
  for (const label of all(root, "label")) {
    const control = label.control ?? root.getElementById(attribute(label, "for"));
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  // A `for` that was copied, or an id that is repeated, ties two labels to one control and leaves its neighbour none.
  for (const [control, own] of labels) {
    for (const label of own.length > 1 ? own : []) {
      const entry = entryBeside(label), others = labels.get(control)?.filter((each) => each !== label) ?? [];
      if (entry && others.length && !labels.has(entry) && !isReplaced(control) && !entry.matches("[aria-label], [aria-labelledby]")) {
        labels.set(control, others).set(entry, [label]);
      }
    }
  }
  return labels;
});

/** Finds the control that a person would take the label to be for. @param {El} label */
function entryBeside(label) {
  if (label.matches("[class*=error i], [class*=invalid i]")) return null;
  const entries = lineage(label, 4).map(entriesIn).find((some) => some.length) ?? [];
  return entries.length === 1 ? entries[0] : entries.find((each) => each === label.nextElementSibling);
}

/** @param {El} element */
export const labelsOf = (element) => (element.isConnected && labelsIn(rootOf(element)).get(element)) || [];

/** @param {El} element */
export function idsOf(element) {
  const testId = TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? "";
  return [testId, attribute(element, "id"), attribute(element, "name")].filter(Boolean);
}

/** @param {El} element @param {string} name of an attribute that lists ids @returns {El[]} */
export const referredTo = (element, name) => attribute(element, name).split(/\s+/).flatMap((id) => (id && rootOf(element).getElementById(id)) || []);

/** @param {El} element @param {string} name */
export const textOfIds = (element, name) => squeeze(referredTo(element, name).map(textOf).join(" "));

/** Reads a label, with a line for each block, since a label often holds a hint as well as the name. @param {El} label */
function labelText(label) {
  /** @param {Node} node @returns {string} */
  const wordsOf = (node) => {
    if (!isElement(node)) return isText(node) ? node.data.replace(/\s+/g, " ") : "";
    const { display, visibility } = getComputedStyle(node);
    if (node.matches("select, textarea, button") || display === "none" || visibility !== "visible") return "";
    const words = [...childrenOf(node)].map(wordsOf).join("");
    return /^(inline|contents)/.test(display) && !node.matches("small, br") ? words : `\n${words}\n`;
  };
  return asLines([...childrenOf(label)].map(wordsOf).join("").split("\n").map(squeeze));
}

/** @param {El} element */
export function labelOf(element) {
  const caption = CAPTIONED.has(element.localName) ? element.querySelector(":scope > :is(legend, caption, title)") : null;
  const own = element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? caption?.textContent;
  const title = element.localName === "iframe" ? element.title : "";
  return asLines([...labelsOf(element).map(labelText), textOfIds(element, "aria-labelledby"), squeeze(own), title]);
}

/** Reads a control's labels, without its own value, which some list among them. @param {El} element @param {El} face */
function outerLabelOf(element, face) {
  const labels = referredTo(element, "aria-labelledby").filter((label) => label.localName === "label" || !isWithin(label, face));
  return asLines([...labelsOf(element).map(labelText), squeeze(labels.map(textOf).join(" "))]);
}

/** Lists the control, and the wrappers that hold no other. @param {El} element @param {El} face */
function wrappersOf(element, face) {
  const around = lineage(element, MAX_WRAPPERS);
  const end = around.findIndex((wrapper) => wrapper.matches("body, form, tr, li") || (!isWithin(wrapper, face) && holdsAnother(wrapper, face)));
  return end < 0 ? around : around.slice(0, end);
}

const entriesIn = memoized((/** @type {El} */ wrapper) => all(wrapper, ENTRY));

/** @param {El} wrapper @param {El} face */
const holdsAnother = (wrapper, face) => entriesIn(wrapper).some((each) => !isWithin(each, face) && !isReplaced(each));

/** Returns whether it is a native control that a widget has hidden and taken the place of. @param {El} element */
const isReplaced = (element) => element.matches("input, select, textarea") && (!isShown(element) || element.matches("[aria-hidden=true]"));

/** Finds what comes just before a wrapper, or before an editor's toolbar. @param {El} wrapper @returns {El[]} */
function forerunnerOf(wrapper) {
  const before = /** @type {El | null} */ (wrapper.previousElementSibling);
  const earlier = /** @type {El | null} */ (before?.previousElementSibling);
  if (earlier?.matches("textarea") && before?.matches("[role=toolbar], [class*=toolbar i]")) return [earlier];
  return before ? [before] : [];
}

/**
 * Lists the names of a control that takes a value. A label may be written for its wrapper, or for the native control that it replaces.
 * @param {El} element @param {El} face
 */
export function namesOfEntry(element, face) {
  const outer = outerLabelOf(element, face);
  if (outer) return { label: asLines([outer, labelOf(element)]), ids: idsOf(element) };
  const wrappers = wrappersOf(element, face);
  const isWidget = face !== element || !element.matches("input, select, textarea") || !attribute(element, "name");
  const replaced = !isWidget ? [] : wrappers.flatMap((wrapper) => [
    ...forerunnerOf(wrapper),
    ...(isWithin(wrapper, face) ? childElementsOf(wrapper) : []),
  ]).filter((each) => each !== element && isReplaced(each) && !each.matches("[type=checkbox], [type=radio], [type=file]"));
  const inner = all(face, ENTRY).filter((each) => each !== element && isReplaced(each));
  const donors = [...new Set([...inner, ...replaced])];
  const borrowed = [...wrappers.slice(1), ...donors].map((each) => outerLabelOf(each, face)).find(Boolean);
  const spoken = [...wrappers.slice(1, 4).filter((each) => each.matches(":not([role]), [role=group]")), ...donors].map((each) => squeeze(each.getAttribute("aria-label")));
  const ids = [element, ...(face === element ? [] : [face]), ...donors.filter((each) => each.type !== "hidden")].flatMap(idsOf);
  return { label: asLines([borrowed, labelOf(element)]), nearby: asLines(spoken), ids };
}

/** Returns the heading of the row or section that has this control and no other. @param {El} face */
export function headingOf(face) {
  for (const wrapper of lineage(face, MAX_WRAPPERS).slice(1)) {
    const isShared = controlsIn(wrapper).some((each) => !isWithin(each, face) && !isWithin(face, each) && !isReplaced(each));
    if (isShared || wrapper.matches("body, main, form, dialog, [role=dialog]")) break;
    const headings = all(wrapper, HEADING);
    if (headings.length) return headings.length === 1 && isShown(headings[0]) ? squeeze(headings[0].innerText) : "";
  }
  return "";
}

const controlsIn = memoized((/** @type {El} */ wrapper) => all(wrapper, CONTROL));
