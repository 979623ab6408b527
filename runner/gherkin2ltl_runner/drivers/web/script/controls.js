// One element as a widget: whether it is one, what it is called, and what can be done to it.
import { isBlocked } from "./blocking.js";
import { boxOf, hasArea, isShown, overlap } from "./boxes.js";
import { isComboboxPart, shellOf } from "./comboboxes.js";
import { attribute, hasWords, hears, squeeze } from "./dom.js";
import { checkedOf, expandedOf, faceOf, fieldDetails } from "./fields.js";
import { isElsewhere } from "./hooks.js";
import { iconNames, iconOf, namedIcons } from "./icons.js";
import { headingOf, idsOf, labelOf, namesOfEntry } from "./names.js";
import { isClickable, isUnmarked, landmarkNames, roleOf } from "./roles.js";
import { trackOf } from "./sliders.js";
import { hasCells } from "./tables.js";
import { tooltipOf } from "./tooltips.js";
import { completeNode } from "./trees.js";

export const LEAVES = new Set(["input", "select", "textarea", "img", "canvas", "progress", "iframe", "frame"]);
/** @type {Record<string, string[]>} */
const VERBS = {
  field: ["type", "tap"], slider: ["type"], select: ["select", "tap"], checkbox: ["check", "tap"], radio: ["check", "tap"],
  file: ["attach"], button: ["tap"], link: ["tap"], tab: ["tap"], option: ["tap"], surface: ["tap"],
};

/** @param {El} element @param {string} role @param {boolean} isTapped */
function verbsOf(element, role, isTapped) {
  const isDropDown = shellOf(element) !== null && !element.matches("input[aria-haspopup=dialog]");
  const verbs = isTapped ? ["tap"] : (VERBS[role] ?? []).filter((verb) => verb !== "type" || !(element.readOnly || (isDropDown && element.inputMode === "none")));
  if (isDropDown) return [...new Set([...verbs, "select", "tap"])];
  // "set" alone: a value cannot be typed into it, but it may open a calendar.
  const mayOpenCalendar = role === "field" ? element.readOnly : role === "button" && element.matches("[aria-haspopup=dialog], [id*=date i], [class*=date i]");
  return mayOpenCalendar ? [...verbs, "set"] : verbs;
}

/** @param {El} element @returns {Partial<Widget>} */
function destinationOf(element) {
  if (element.form) return { submits: true, leaves_app: isElsewhere(attribute(element.form, "action")) };
  const link = typeof element.href === "string" && !/^(#?$|javascript:)/.test(attribute(element, "href")) ? element.href : "";
  return { link, leaves_app: Boolean(link) && (isElsewhere(link) || !/^https?:/.test(link) || element.hasAttribute("download")) };
}

/**
 * Describes an element as a widget, or returns null if it is none.
 * @param {Context} inner @param {Context} outer @param {{isWatched: boolean, isFrameBlocked: boolean}} page
 * @returns {{role: string, box: Box, ownsText: boolean, details: Partial<Widget>} | null}
 */
export function describe(inner, outer, { isWatched, isFrameBlocked }) {
  const { element, style } = inner;
  const face = inner.concealed ? element : faceOf(element);
  const isSeen = face !== element ? isShown(face) && (hasArea(overlap(boxOf(face), outer.clip)) || face.contains(element) && outer.element !== face)
    : !inner.invisible && (hasArea(overlap(inner.box, inner.ownClip)) || (element.firstElementChild !== null && style.overflow === "visible"));
  if (!isSeen && !inner.concealed && element.type !== "file") return null;
  const found = roleOf(element, style, outer.style.cursor);
  const hovers = element.localName !== "body" && hears(element, ["mouseenter", "mouseover"]) && element.textContent.length < 300;
  const [ids, label, expanded] = [idsOf(element), labelOf(element), expandedOf(element, face)];
  const isCombobox = shellOf(element) !== null;
  if (!found && !ids.length && !isWatched && !hovers && !label && !isCombobox && expanded === undefined) return null;
  if (found === "image" && outer.owner && !isWatched) {
    outer.owner.draft.unseen?.push(label);
    return null;
  }
  const role = isCombobox && !["field", "button"].includes(found ?? "") ? "select" : found === "select" && isComboboxPart(element) ? "button" : found ?? "group";
  // A transparent control keeps its own place on the face that is drawn under it.
  const box = role === "slider" ? boxOf(trackOf(element)) : face === element || (face === outer.element && !isCombobox && hasArea(inner.box)) ? inner.box : boxOf(face);
  const verbs = verbsOf(element, role, ["row", "image"].includes(role) && isClickable(element, style, outer.style.cursor));
  const isOutOfReach = verbs.length > 0 && isSeen && !inner.concealed && (isFrameBlocked || isBlocked(element, face, box, outer.scroller && inner.scroller));
  const takesValue = isCombobox || ["field", "select", "slider"].includes(role);
  /** @type {Partial<Widget>} */
  const details = {
    ids: role === "group" ? [...ids, ...landmarkNames(element)] : ids,
    label,
    verbs: isOutOfReach ? [] : [...verbs, ...(hovers ? ["hover"] : []), ...(verbs.length && hears(element, ["dblclick"]) ? ["double_tap"] : [])],
    enabled: !inner.disabled,
    focused: element.matches(role === "field" ? ":focus-within" : ":focus"),
    checked: checkedOf(element, role) ?? undefined,
    expanded,
    is_inferred: (role === "button" && isUnmarked(element)) || undefined,
    concealed: inner.concealed || !isSeen || undefined,
  };
  if (takesValue) Object.assign(details, namesOfEntry(element, face));
  if (takesValue || (element.localName === "input" && role !== "button")) Object.assign(details, fieldDetails(element, face, role));
  if (takesValue || role === "checkbox") details.section = headingOf(face) || undefined;
  if (element.localName === "input" && role === "button") details.text = element.type === "image" ? "" : element.value || element.type;
  if (role === "link" || element.type === "submit") Object.assign(details, destinationOf(element));
  if (role === "group" && outer.owner) details.text = squeeze(element.textContent);
  const keepsItsCells = role === "row" && expanded === undefined && hasCells(element);
  return { role, box, details, ownsText: verbs.length > 0 && !LEAVES.has(element.localName) && role !== "field" && !keepsItsCells };
}

/** Adds what can be said of a widget only once its contents have been read. @param {Widget} widget @param {() => Widget[]} inside @param {Context} context */
export function complete(widget, inside, { element, floats }) {
  const role = attribute(element, "role");
  const { unseen } = widget.draft;
  if (role === "treeitem" || (role === "row" && widget.expanded !== undefined)) completeNode(widget, inside());
  else if ((role === "listbox" && !floats && widget.role === "list") || role === "radiogroup" || element.localName === "fieldset") completeChoice(widget, inside());
  if (unseen && !hasWords(widget.text) && widget.role !== "slider" && !widget.nearby) {
    widget.label ||= squeeze(element.title) || squeeze(unseen.join(" ").replaceAll("_", " "));
    if (!widget.label) widget.ids?.push(...new Set([...namedIcons(element), ...element.classList, ...iconNames(element)]));
    widget.nearby = tooltipOf(element);
    if (["button", "link", "image"].includes(widget.role)) widget.icon = nameFromIcon(widget, element, unseen) || undefined;
  }
}

/** Names a control by its icon.
 * A control that has words of its own is not also "delete" or "close", but a menu's button is a menu under any name.
 * @param {Widget} widget @param {El} element @param {string[]} unseen */
function nameFromIcon({ text, label }, element, unseen) {
  const icon = iconOf(element, [text, ...unseen]);
  const hasOwnWords = hasWords(label ?? "") && label !== squeeze(unseen.join(" ").replaceAll("_", " "));
  return hasOwnWords && icon !== "more" && icon !== "menu" ? "" : icon;
}

/** Gives a list box or a set of radio buttons the value of what is chosen in it. @param {Widget} group @param {Widget[]} inside */
function completeChoice(group, inside) {
  const options = inside.filter((each) => ["option", "radio"].includes(each.role));
  if (!options.length || inside.some((each) => ["field", "select"].includes(each.role))) return;
  group.chosen = options.filter((each) => each.checked).map((each) => (each.text || each.label || "").split("\n")[0]);
  group.value = group.chosen.join(", ");
  group.nearby = group.label; // so that it is found before its own legend
}
