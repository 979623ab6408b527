// What kind of thing an element is.
import { isBareModal } from "./modals.js";
import { attribute, classesOf, hears, memoized, parentOf } from "./dom.js";
import { hasWorkLeft } from "./motion.js";
import { labelOf } from "./names.js";
import { isMarkedAsRow } from "./rows.js";
import { isSegmented } from "./segments.js";
import { isBareThumb } from "./sliders.js";

/** @type {Record<string, string>} */
const ARIA_ROLES = {
  button: "button", link: "link", checkbox: "checkbox", switch: "checkbox", menuitemcheckbox: "checkbox",
  radio: "radio", menuitemradio: "radio", tab: "tab", option: "option", menuitem: "option", treeitem: "option",
  combobox: "select", textbox: "field", searchbox: "field", slider: "slider", spinbutton: "slider", img: "image", progressbar: "progress",
  row: "row", listitem: "row", article: "row", list: "list", table: "list", grid: "list", listbox: "list", tree: "list", treegrid: "list",
  form: "form", search: "form", dialog: "dialog", alertdialog: "dialog",
  menu: "group", navigation: "group", group: "group", region: "group", radiogroup: "group", tabpanel: "group",
};
/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button", summary: "button", select: "select", textarea: "field", img: "image", canvas: "surface",
  progress: "progress", li: "row", tr: "row", article: "row", ul: "list", ol: "list", table: "list",
  form: "form", dialog: "dialog", nav: "group", header: "group", footer: "group", aside: "group",
  section: "group", fieldset: "group", iframe: "group", frame: "group", object: "group",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button",
  checkbox: "checkbox", radio: "radio", file: "file", range: "slider",
};
const CLICKS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchend"];

/** @param {El} element @param {Style} style @param {string} outerCursor */
export function roleOf(element, style, outerCursor) {
  const [tag, aria] = [element.localName, attribute(element, "role")];
  if (tag === "input") return INPUT_ROLES[element.type ?? ""] ?? "field";
  if (isEditor(element) || isSegmented(element)) return "field";
  if (aria === "row" && element.querySelector("[role=columnheader]")) return "header";
  if (Object.hasOwn(ARIA_ROLES, aria)) return ARIA_ROLES[aria];
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (tag === "tr" && (element.parentElement?.localName === "thead" || !element.querySelector(":scope > td"))) return "header";
  if (Object.hasOwn(TAG_ROLES, tag)) return TAG_ROLES[tag];
  if ((/(^|\s)(modal|dialog|popup)(\s|$)/.test(classesOf(element)) && tag !== "body") || isBareModal(element, style)) return "dialog";
  if (isBareThumb(element)) return "slider";
  if (isMarkedAsRow(element, style)) return "row";
  if (isClickable(element, style, outerCursor)) return "button";
  return tag === "svg" && labelOf(element) ? "image" : null;
}

/** Returns whether neither its tag nor its role says what it is. @param {El} element */
export const isUnmarked = (element) => !element.matches("button, summary, input, [role]");

/** @param {El} element */
export const isEditor = (element) => element.isContentEditable && !parentOf(element)?.isContentEditable;

/** The names that its tag gives to a landmark. @param {El} element */
export function landmarkNames({ localName }) {
  return localName === "nav" ? ["navigation", "menu"] : TAG_ROLES[localName] === "group" ? [localName] : [];
}

/** @param {El} element @param {Style} style @param {string} outerCursor */
export function isClickable(element, style, outerCursor) {
  if (["body", "html"].includes(element.localName) || element.control) return false;
  if (style.cursor === "pointer" && outerCursor !== "pointer") return true;
  // A listener on something that holds controls or rows is there for their sake.
  return (hears(element, CLICKS) || element.hasAttribute("data-action"))
    && !element.querySelector("a[href], button, input, select, textarea, li, tr, h1") && element.textContent.length < 300;
}

/**
 * Returns whether an element stands in for content that has yet to come. A bar that shows a value is a figure, not a wait.
 * A shape that moves without end is one while the action has work left. After that, only its name tells it from an ornament.
 * @param {El} element
 */
export function isBusy(element) {
  if (element.matches("[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])")) return true;
  const moving = endlesslyAnimated(document);
  if (moving.has(element) && !element.textContent.trim() && hasWorkLeft()) return true;
  return moving.size > 0 && /spinner|skeleton|loader/i.test(classesOf(element)) && [...moving].some((each) => element.contains(each));
}

const endlesslyAnimated = memoized((/** @type {Document} */ page) => new Set(page.getAnimations().flatMap(({ playState, effect }) =>
  (playState === "running" && effect instanceof KeyframeEffect && effect.getTiming().iterations === Infinity ? [effect.target] : []))));
