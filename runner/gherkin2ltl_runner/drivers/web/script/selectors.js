// From a CSS selector or an XPath to elements, and from an element to an XPath.
import { all, attribute, childElementsOf, memoized } from "./dom.js";

/** @param {string} selector @returns {(Node | null)[]} */
export function selectedBy(selector) {
  const text = selector.replace(/^(css|xpath)=/, "");
  try {
    if (!/^[(.]*\//.test(text)) return all(document, text);
    const found = document.evaluate(text, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  } catch {
    return []; // not a selector after all, so it is matched as a name
  }
}

/** Maps each child to its number among the children with its tag. */
const numbersIn = memoized((/** @type {Element} */ parent) => {
  const tags = Map.groupBy(childElementsOf(parent), (child) => child.localName);
  return new Map([...tags.values()].flatMap((alike) => alike.map((child, index) => [child, index + 1])));
});

const elementsById = memoized((/** @type {Document} */ page) => Map.groupBy(all(page, "[id]"), (each) => attribute(each, "id")));

/** Writes an XPath from the nearest id. It is empty inside a shadow tree, where no XPath reaches. @param {El} element @returns {string} */
export function xpathOf(element) {
  const [id, parent] = [attribute(element, "id"), element.parentElement];
  if (element.getRootNode() !== document) return "";
  if (/^[\w-]+$/.test(id) && elementsById(document).get(id)?.length === 1) return `//*[@id="${id}"]`;
  return parent ? `${xpathOf(parent)}/${element.localName}[${numbersIn(parent).get(element)}]` : "/html";
}
