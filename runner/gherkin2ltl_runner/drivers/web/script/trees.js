// The nodes of a tree.
import { boxOf, isShown } from "./boxes.js";
import { attribute, classesOf, descendants, hasWords, lineage, parentOf, textNodesIn } from "./dom.js";
import { asLines } from "./names.js";

const TOGGLE = /switcher|toggle|expand|collaps|arrow|caret|chevron|twist|icon-?container/i;

/** @param {El} element */
const nodeAround = (element) => lineage(element).find((each) => each.matches("[role=treeitem], [role=row]"));

/** @param {El} element */
const isToggle = (element) => TOGGLE.test(`${classesOf(element)} ${attribute(element, "aria-label")} ${attribute(element, "slot")}`)
  && isShown(element) && boxOf(element).width < 60;

/** Finds the arrow that opens a node. @param {El} node */
export const toggleOf = (node) => descendants(node).find((each) => nodeAround(each) === node && isToggle(each)) ?? toggleBeside(node);

/** Lists the words that it shows, without its icons' titles. @param {El} element */
const wordsIn = (element) => textNodesIn(element).filter((node) => hasWords(node.data) && !node.parentElement?.closest("svg, [aria-hidden=true]"));

/** Finds the arrow of a node with no role, in a wrapper that has no words but the node's name. @param {El} node its name, or all of it */
function toggleBeside(node) {
  const [name] = wordsIn(node);
  if (!name || node.matches("[role], [aria-expanded], summary, button")) return undefined;
  const count = node.matches("li") ? 1 : wordsIn(node).length;
  const line = lineage(/** @type {El} */ (parentOf(name)), 5).findLast((each) => wordsIn(each).length <= count) ?? node;
  return descendants(line).find((each) => !each.contains(name) && isToggle(each) && getComputedStyle(each).pointerEvents !== "none"
    && !each.matches("input, [role=switch], [role=checkbox]"));
}

/** Names a node and its checkbox by the node's visible text, whichever element holds that. @param {Widget} node @param {Widget[]} inside */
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
