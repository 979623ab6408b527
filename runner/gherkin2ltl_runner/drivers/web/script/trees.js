// The nodes of a tree.
import { boxOf, isShown } from "./boxes.js";
import { attribute, classesOf, descendants, hasWords, lineage } from "./dom.js";
import { asLines } from "./names.js";

const TOGGLE = /switcher|toggle|expand|collaps|arrow|caret|chevron|twist|icon-?container/i;

/** @param {El} element */
const nodeAround = (element) => lineage(element).find((each) => each.matches("[role=treeitem], [role=row]"));

/** The arrow that opens it. @param {El} node */
export function toggleOf(node) {
  const own = descendants(node).filter((each) => nodeAround(each) === node && isShown(each) && boxOf(each).width < 60);
  return own.find((each) => TOGGLE.test(`${classesOf(each)} ${attribute(each, "aria-label")} ${attribute(each, "slot")}`));
}

/** A node goes by its visible text, whichever element holds that, and so does its checkbox. @param {Widget} node @param {Widget[]} inside */
export function completeNode(node, inside) {
  const { element } = node.draft;
  const own = inside.filter((each) => nodeAround(each.draft.element) === element);
  const name = [node, ...own].map((each) => each.text).find(hasWords)?.split("\n")[0];
  const box = own.find((each) => each.role === "checkbox");
  for (const each of box ? [node, box] : [node]) each.nearby = asLines([each.nearby, name]);
  if (box) node.checked = undefined; // the box speaks for it
  else if (element.hasAttribute("aria-checked") && node.verbs.length) node.verbs.push("check");
  // Some trees say that a node is expanded, and never that it is not.
  if (node.expanded === undefined && toggleOf(element)?.matches("button")) node.expanded = false;
}
