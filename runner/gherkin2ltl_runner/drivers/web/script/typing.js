// Getting a control ready for a value. The keys themselves are real input, sent by the browser.
import { isCalendarOpen } from "./calendars.js";
import { formatIn, formatted, isoDate, nativeValue } from "./dates.js";
import { attribute, squeeze } from "./dom.js";
import { editorAround } from "./editors.js";
import { labelOf, textOfIds } from "./names.js";
import { isEditor } from "./roles.js";
import { isSegmented, keysForSegments } from "./segments.js";
import { isBareThumb } from "./sliders.js";
import { nextFrame, noteInput, plainTimeout, state } from "./state.js";

const PICKED = /^(date|time|month|week|datetime-local|color|range)$/;

/** @param {El} element */
function announce(element) {
  noteInput();
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @param {El} element */
export function focus(element) {
  element.focus();
  return element.matches(":focus-within") ? {} : { problem: "it does not take the focus" };
}

/** Focuses what a key goes to: the element, or else the field that was last filled in. @param {El | undefined} element */
export function readyForKey(element) {
  (element ?? (document.activeElement === document.body ? state.left : null))?.focus();
  state.left = null;
}

/** Says how the value is to be entered. For text, it focuses the field and selects its content. @param {El} element @param {{text: string}} wanted */
export function startTyping(element, { text }) {
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (isSegmented(element)) return { how: "segments", segments: keysForSegments(element, text) };
  if (element.localName !== "input" && !isEditor(element) && (element.matches("[role=slider], [role=spinbutton]") || isBareThumb(element))) return { how: "slider" };
  if (element.readOnly || element.matches("button, [role=button], [aria-haspopup=dialog]:not(input)")) return { how: "calendar" };
  const refusal = focus(element);
  if (refusal.problem) return refusal;
  if (PICKED.test(element.type ?? "")) return pick(element, text);
  if (isEditor(element) || editorAround(element)) return { how: "editor" };
  if (element.select) element.select();
  else getSelection()?.selectAllChildren(element);
  return { how: "text" };
}

/** Sets a native picker's value directly, since it has no keys that work in every locale. @param {El} input @param {string} text */
function pick(input, text) {
  const [type, before] = [input.type ?? "", input.value];
  const value = type === "range" ? String(parseFloat(text.replace(/^[^\d.-]+/, ""))) : nativeValue(type, text);
  if (value === "NaN") return { problem: `a slider takes a number, and "${text}" is not one` };
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(input, value);
  if (text && !input.value) {
    input.value = before;
    return { problem: `"${text}" is not a ${type}: write it as the field shows it, or in ISO form, as in 2030-12-31 or 14:30` };
  }
  announce(input);
  return { how: type === "range" ? "range" : "done" };
}

/**
 * Returns what a text field made of a date, and that date in the field's own format if it was in ISO form.
 * @param {El} element @param {{text: string}} wanted
 */
export async function typed(element, { text }) {
  await nextFrame();
  await nextFrame();
  await Promise.race([Promise.allSettled(document.getAnimations().map((each) => each.finished)), new Promise((done) => plainTimeout(done, 400))]);
  const [date, isOpen] = [text.length === 10 && isoDate(text), isCalendarOpen()];
  const format = formatIn(`${attribute(element, "placeholder")} ${labelOf(element)} ${textOfIds(element, "aria-describedby")}`);
  return {
    value: element.value ?? "",
    asShown: date ? formatted(date, format ?? undefined) : null,
    hasFormat: Boolean(format),
    staysOpen: isOpen,
    hasCalendar: isOpen || element.matches("[aria-haspopup=dialog], [aria-haspopup=grid]"),
  };
}

/** Says whether a field keeps its value when the focus leaves. A date picker wipes what it cannot read. @param {El} element */
export async function keepsOnLeaving(element) {
  const before = element.value;
  element.blur();
  await nextFrame();
  element.focus();
  return { keeps: element.value === before };
}

/** Chooses an option of a native <select>, whose list is not part of the page. @param {El} select @param {{text: string}} wanted */
export function choose(select, { text }) {
  const option = [...(select.options ?? [])].find((each) => squeeze(each.label) === text && !each.disabled);
  if (!option) return { problem: "it is no longer on the page" };
  select.focus();
  if (!option.selected) {
    option.selected = true;
    announce(select);
  }
  return {};
}
