// The state of a control: its value, whether it is checked or expanded, and what it accepts.
import { boxOf, hasArea, isShown } from "./boxes.js";
import { choiceIn, shellOf } from "./comboboxes.js";
import { attribute, classesOf, parentOf, squeeze } from "./dom.js";
import { contentOf, editorAround, placeholderOf } from "./editors.js";
import { labelsOf, textOfIds } from "./names.js";
import { isSegmented, segmentedValue } from "./segments.js";
import { thumbOf } from "./sliders.js";
import { state } from "./state.js";

/** @type {WeakMap<El, string>} a placeholder that is drawn by a script goes once there is a value, and the name must stay */
const placeholders = new WeakMap();

/** Finds what a person sees and touches of a control. Many are hidden, with something else drawn in their place. @param {El} element */
export function faceOf(element) {
  const around = shellOf(element) ?? editorAround(element);
  if (around) return around;
  const isPlain = () => isShown(element) && getComputedStyle(element).clip === "auto";
  if (element.matches("button:is([role=switch], [role=checkbox], [role=radio])") && !isPlain()) return labelsOf(element).find(isShown) ?? element;
  if (!element.matches("input, select")) return element;
  if (element.type === "range") return element.checkVisibility() ? thumbOf(element) : element;
  if (!element.matches("[type=checkbox], [type=radio], select") || isPlain()) return element;
  const [label, parent] = [labelsOf(element).find(isShown), parentOf(element)];
  const isLaidOut = element.checkVisibility({ visibilityProperty: true });
  const isInSwitch = isLaidOut && element.matches("[role=switch]") && !label?.contains(element);
  if (label && element.localName === "input" && !isInSwitch) return label;
  const isOverlay = isLaidOut && hasArea(boxOf(element)) && getComputedStyle(element).pointerEvents !== "none" && !element.matches("select[aria-hidden=true]");
  return parent && (isOverlay || isInSwitch) && !parent.closest("[role=checkbox], [role=radio], [role=switch]") ? parent : element;
}

/** @param {El} element @param {string} role */
export function checkedOf(element, role) {
  const isBox = ["checkbox", "radio"].includes(role);
  if (element.localName === "input") return isBox ? element.checked : null;
  const said = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => attribute(element, name)).find(Boolean);
  return said ? said === "true" : isBox ? false : null;
}

/** @param {El} element @param {El} face */
export function expandedOf(element, face) {
  if (element.localName === "summary") return /** @type {El | null} */ (element.parentElement)?.open;
  const said = attribute(element, "aria-expanded") || attribute(face, "aria-expanded");
  return said ? said === "true" : undefined;
}

/** @param {El} element @param {El} face @param {string} role @returns {Partial<Widget> & {placeholder?: string}} */
function valueOf(element, face, role) {
  if (shellOf(element)) return choiceIn(element, face);
  if (element.options) {
    const options = [...element.options];
    const chosen = options.filter((option) => option.selected).map((option) => squeeze(option.label));
    const offered = options.filter((option) => !option.disabled && !option.hidden).map((option) => squeeze(option.label));
    return { value: chosen.join(", "), text: chosen.join(", "), chosen, options: offered };
  }
  if (role === "file") return { value: [...(element.files ?? [])].map((file) => file.name).join(", ") };
  if (role === "checkbox" || role === "radio") return { value: null };
  if (isSegmented(element)) return segmentedValue(element);
  if (role === "slider") return { value: element.value ?? element.getAttribute("aria-valuenow") };
  if (face === element && element.value !== undefined) return { value: element.value };
  return { value: contentOf(face), placeholder: placeholderOf(face) };
}

/** @param {El} element @param {El} face @param {string} role @returns {Partial<Widget>} */
export function fieldDetails(element, face, role) {
  const own = (/** @type {string} */ name) => attribute(element, name);
  const { placeholder, ...value } = valueOf(element, face, role);
  const written = squeeze(own("placeholder") || own("aria-placeholder")) || placeholder;
  if (written && (placeholder !== undefined)) placeholders.set(element, written);
  const kind = element.localName !== "input" ? element.localName : (element.type === "text" && own("inputmode")) || element.type;
  return {
    hint: written || (value.value && placeholders.get(element)) || squeeze(own("title")),
    help: squeeze(`${textOfIds(element, "aria-describedby")} ${textOfIds(element, "aria-errormessage")} ${own("title")}`),
    invalid: element.validity?.valid === false || own("aria-invalid") === "true" || /(^|[\s-])(invalid|error)\b/.test(classesOf(element)),
    error: state.refused === element ? element.validationMessage : "",
    rules: [
      kind, element.required === true || own("aria-required") === "true",
      own("min") || own("aria-valuemin"), own("max") || own("aria-valuemax"), own("step"),
      Number(own("minlength")) || 0, Number(own("maxlength")) || 0, own("pattern"), own("autocomplete"),
    ],
    ...value,
  };
}
