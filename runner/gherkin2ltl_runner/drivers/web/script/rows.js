// Rows that are not marked up as rows: sibling blocks that repeat.
import { boxOf } from "./boxes.js";
import { childElementsOf, classesOf, memoized } from "./dom.js";

const STRUCTURES = new Set(["list", "form", "dialog", "header"]);
const LONG_RUN = 4; // so many lines in a stack are a list, and not the lines of one card

const outlineOf = memoized((/** @type {Element} */ element) =>
  `${element.localName} ${classesOf(element)} ${childElementsOf(element).map((child) => child.localName)}`);

/** Returns whether its class says that it is a row, or it has a control and a twin. @param {El} element @param {Style} style */
export function isMarkedAsRow(element, style) {
  if (!element.firstElementChild || element.localName === "p" || style.display.startsWith("inline")) return false;
  const isCardLayout = element.classList.contains("row") && element.parentElement?.closest(".card, .item, li, article");
  if (!isCardLayout && /(^|[\s_-])(row|item|card)(\s|$)/.test(classesOf(element))) return true;
  const hasTwin = [element.previousElementSibling, element.nextElementSibling].some((other) => other && outlineOf(other) === outlineOf(element));
  return hasTwin && !isCell(element) && element.textContent.trim() !== "" && element.querySelector("button, a[href], [type=checkbox]") !== null;
}

/** @param {El} element */
const isCell = (element) => element.matches("td, th, tbody, [role$=cell], [role$=header], [role=rowgroup]");

/** Names a block's kind by first classes only. Later ones tend to be states, such as "odd" or "selected". @param {Element} element */
const kindOf = ({ localName, classList, firstElementChild: first }) => `${localName}.${classList[0]} ${first?.localName}.${first?.classList[0]}`;
const childrenByKind = memoized((/** @type {Element} */ parent) => Map.groupBy(childElementsOf(parent), kindOf));

/** @type {WeakMap<Element, Set<string>>} so that the last row of a list that has shrunk is still a row */
const knownKinds = new WeakMap();

/** Finds the blocks of its kind among its siblings, if it may be a row. @param {Context} context */
export function repeatsOf({ element, style, inRecord, message }) {
  const parent = element.parentElement;
  if (!parent || inRecord || message || /^(inline|contents)$/.test(style.display)) return null;
  if (/^(h[1-6]|p|label|dt|dd|body|legend)$/.test(element.localName) || isCell(element)) return null;
  const alike = childrenByKind(parent).get(kindOf(element)) ?? [];
  return alike.length > 1 || knownKinds.get(parent)?.has(kindOf(element)) ? alike : null;
}

/**
 * Makes a row of a repeated block, unless it is a cell, a labelled field, or a section with rows of its own.
 * @param {Widget} block @param {string | null} role what it is otherwise @param {Widget[]} inside @param {El[]} alike
 */
export function promoteToRow(block, role, inside, alike) {
  const { element } = block.draft;
  const parent = /** @type {El} */ (element.parentElement);
  if (inside.some((each) => STRUCTURES.has(each.role) || (each.role === "row" && each.draft.block?.firm !== false))) return;
  const controls = inside.filter((each) => each.verbs.length && each.role !== "row");
  const lines = [block, ...inside].flatMap((each) => (each.text && !controls.includes(each) ? each.text.split("\n") : []));
  const parts = lines.length + controls.length;
  const [own, other] = [boxOf(element), boxOf(alike[alike[0] === element ? 1 : 0] ?? element)];
  const isBeside = alike.length > 1 && other.top < own.bottom - 2 && own.top < other.bottom - 2;
  const isKnown = knownKinds.get(parent)?.has(kindOf(element));
  if (controls.length === 1 && controls[0].label?.split("\n").includes(lines[0]) && !controls[0].verbs.includes("check")) return;
  if (parts < 2 || !(lines.length || controls.some((each) => each.text))) {
    const isListed = isKnown || (alike.length > 2 && alike.length >= parent.childElementCount - 2);
    if (!lines.length || isBeside || role === "button" || !isListed) return;
  } else if (isBeside && !controls.length && alike.length < 3 && !isKnown) return;
  const firm = isBeside ? controls.length > 0 && parts > 2 : controls.length > 0 || alike.length >= LONG_RUN;
  for (const each of inside.filter((inner) => inner.draft.block)) {
    each.role = each.draft.block?.role ?? "group";
    each.draft.dropped = !each.draft.block?.role;
  }
  block.role = "row";
  block.draft.block = { role, firm };
  block.draft.dropped = false;
  knownKinds.set(parent, (knownKinds.get(parent) ?? new Set()).add(kindOf(element)));
}
