// The document as it is drawn: through shadow roots and slots.
import { state } from "./state.js";

/** @param {string | null | undefined} text */
export const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
/** @param {string} text */
export const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);
/** @param {Element} element @param {string} name */
export const attribute = (element, name) => element.getAttribute(name) ?? "";
/** @param {Element} element */
export const classesOf = (element) => attribute(element, "class");
/** @param {Node} node @returns {node is El} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
/** @param {Node} node @returns {node is Text} */
export const isText = (node) => node.nodeType === Node.TEXT_NODE;
/** @param {ParentNode} root @param {string} selector @returns {El[]} */
export const all = (root, selector) => /** @type {El[]} */ ([...root.querySelectorAll(selector)]);
/** @param {Element} element */
export const shadowOf = (element) => element.shadowRoot ?? state.shadowRoots.get(element);
/** @param {Element} element */
export const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** @param {Element | Text} node @returns {El | null} */
export function parentOf(node) {
  const shadow = /** @type {{host?: El} | null} */ (node.parentNode);
  return node.assignedSlot ?? node.parentElement ?? shadow?.host ?? null;
}

/** @param {El} element @returns {Iterable<Node>} */
export function childrenOf(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (element.localName === "details" && !element.open) return all(element, ":scope > summary");
  return shadowOf(element)?.childNodes ?? (slotted.length ? slotted : element.childNodes);
}

/** Lists the child elements. It avoids `children`, which a form's <input name="children"> would shadow. @param {Element} element */
export const childElementsOf = (element) => [...element.childNodes].filter(isElement);

/** Lists the element, then those around it. @param {El | null} element */
export function lineage(element, limit = Infinity) {
  const found = [];
  for (; element && found.length < limit; element = parentOf(element)) found.push(element);
  return found;
}

/** @param {El} element @returns {El[]} */
export const descendants = (element) => [...childrenOf(element)].filter(isElement).flatMap((child) => [child, ...descendants(child)]);

/** @param {El} element @returns {Text[]} */
export const textNodesIn = (element) => [...childrenOf(element)].flatMap((child) =>
  isText(child) ? [child] : isElement(child) && !child.matches("style, script") ? textNodesIn(child) : []);

/** @param {El} element */
export const textOf = (element) => squeeze(textNodesIn(element).map((node) => node.data).join(""));

/** @param {El | null} node @param {El} outer */
export function isWithin(node, outer) {
  while (node && node !== outer) node = parentOf(node);
  return Boolean(node);
}

let generation = 0;

/** Voids all that `memoized` functions know, since the page may have changed. */
export const forget = () => void generation++;

/** @template {object} Key @template Value @param {(key: Key) => Value} compute @returns {(key: Key) => Value} */
export function memoized(compute) {
  let [known, knownIn] = [new WeakMap(), generation];
  return (key) => {
    if (knownIn !== generation) [known, knownIn] = [new WeakMap(), generation];
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/** Returns whether a script listens on this very element. @param {EventTarget} target @param {string[]} types */
export function hears(target, types) {
  const heard = state.listeners.get(target);
  return types.some((type) => heard?.has(type) || Reflect.get(target, `on${type}`) || delegatedTo(target).includes(`on${type}`));
}

// React listens once, at the root, and keeps each element's handlers on the element.
const delegatedTo = memoized((/** @type {EventTarget} */ target) => {
  const key = Object.keys(target).find((each) => each.startsWith("__reactProps"));
  return key ? Object.keys(Reflect.get(target, key) ?? {}).map((name) => name.toLowerCase().replace("double", "dbl")) : [];
});

/** @type {WeakMap<El, string>} */
const handles = new WeakMap();
/** @type {WeakRef<El>[]} */
const handled = [];

/** Returns the name by which the driver asks for an element. @param {El} element */
export function handleOf(element) {
  const handle = handles.get(element) ?? String(handled.push(new WeakRef(element)) - 1);
  handles.set(element, handle);
  return handle;
}

/** @param {string} handle */
export const elementAt = (handle) => (handle ? handled[Number(handle)]?.deref() : undefined);
