// Drop-downs that are not a native <select>. One element takes the focus and the name; another, its shell, is what a person sees.
import { boxOf, centreOf, hasArea, holdsPoint, isShown, textBox } from "./boxes.js";
import { CLEAR, blended, colourOf } from "./colours.js";
import { all, classesOf, hasWords, isWithin, lineage, memoized, parentOf, squeeze, textNodesIn, textOf } from "./dom.js";
import { isIconFont } from "./styles.js";

const TYPED = ":is(input, textarea):is([role=combobox], [aria-haspopup=listbox], [aria-autocomplete=list], [aria-autocomplete=both])";
const COMBOBOX = `${TYPED}, [role=combobox], [aria-haspopup=listbox], [role=listbox][aria-haspopup]`;
const TEXT_INPUT = "input:is(:not([type]), [type=text], [type=search])";
const TAB_STOP = "[tabindex='0']:not([role], a, button, input)";
const SELECT_CLASS = /(^|[\s_-])((multi)?select|combobox)(\s|$)/i; // not "selected" or "select-none"
const MAX_SHELL_DEPTH = 6;
const MAX_SHELL_HEIGHT = 160; // px: a few lines of chips

/** @type {Set<string>} the texts of the options seen so far, which tell "Paris, France" from two chosen options */
export const optionTexts = new Set();

/** @param {El} element */
function isFramed(element) {
  const { borderBottomWidth, borderBottomColor, boxShadow, backgroundColor } = getComputedStyle(element);
  return (parseFloat(borderBottomWidth) > 0 && borderBottomColor !== CLEAR) || boxShadow !== "none" || backgroundColor !== CLEAR;
}

/** Finds an input's nearest wrapper that is drawn as a box, or failing that the widest that invites a click. @param {El} input */
function shellAround(input) {
  const around = lineage(input, MAX_SHELL_DEPTH);
  const declared = around.slice(1).find((each) => each.matches(COMBOBOX));
  if (declared) return declared;
  let shell = input;
  for (const wrapper of around) {
    const others = all(wrapper, "input, textarea").filter((each) => each !== input && isShown(each) && !each.matches("[aria-hidden=true]"));
    if (others.length || wrapper.matches("body, form") || boxOf(wrapper).height > MAX_SHELL_HEIGHT) break;
    if (!isShown(wrapper) || boxOf(wrapper).width < 24) continue;
    if (isFramed(wrapper)) return wrapper;
    if (/text|pointer/.test(getComputedStyle(wrapper).cursor) || !isShown(shell)) shell = wrapper;
  }
  return shell;
}

/** Finds what a script draws in place of a <select> that it has hidden, if that has no roles of its own. @param {El} select */
function shellReplacing(select) {
  if (isShown(select) && !select.matches("[aria-hidden=true]")) return null;
  const shell = /** @type {(El | null)[]} */ ([select.nextElementSibling, select.parentElement])
    .find((each) => each && /select|chosen|choices|drop-?down|combo/i.test(classesOf(each)) && isShown(each));
  const isSpokenFor = all(select.parentElement ?? select, "select").length === 1 && select.parentElement?.querySelector(COMBOBOX);
  return shell && !isSpokenFor && !shell.closest(COMBOBOX) && !shell.querySelector(COMBOBOX) && boxOf(shell).height < MAX_SHELL_HEIGHT ? shell : null;
}

/** Finds a drop-down with no roles: its class says so, it invites a click, and it has one place for the focus. @param {El} element */
function bareShellOf(element) {
  if (!element.matches(`${TEXT_INPUT}, ${TAB_STOP}`)) return null;
  const around = lineage(element, MAX_SHELL_DEPTH);
  const shell = around.find((each) => SELECT_CLASS.test(classesOf(each)));
  if (!shell || boxOf(shell).height > MAX_SHELL_HEIGHT || !around.some((each) => isWithin(each, shell) && getComputedStyle(each).cursor === "pointer")) return null;
  const isSpokenFor = shell.closest(COMBOBOX) || shell.querySelector(`${COMBOBOX}, select, [type=radio]`) || shell.previousElementSibling?.localName === "select";
  const inPlace = (/** @type {string} */ selector) => [shell, ...all(shell, selector)].filter((each) => each.matches(selector) && isInPlace(each, shell));
  const takers = [inPlace(TEXT_INPUT), inPlace(TAB_STOP)].find((found) => found.length);
  return !isSpokenFor && takers?.length === 1 && takers[0] === element ? shell : null;
}

/** Returns a drop-down's shell, if this is the one element that speaks for it. @type {(element: El) => El | null} */
export const shellOf = memoized((element) => {
  if (element.localName === "select") return shellReplacing(element);
  if (!element.matches(COMBOBOX)) return bareShellOf(element);
  if (element.matches("input, textarea")) {
    const shell = shellAround(element);
    // Not the search field of the list that drops down.
    return shell.matches(COMBOBOX) && !isInPlace(element, shell) ? null : shell;
  }
  if (all(element, TYPED).some((input) => isInPlace(input, element))) return null;
  const isArrow = !hasWords(textOf(element)) && boxOf(element).width < 64;
  return isArrow && lineage(element, 4).some((wrapper) => wrapper.querySelector(TYPED)) ? null : element;
});

/** @param {El} input @param {El} shell */
const isInPlace = (input, shell) => input.checkVisibility({ visibilityProperty: true }) && holdsPoint(boxOf(shell), centreOf(boxOf(input)));

/** Returns whether it is a part of a drop-down for which another element speaks. @param {El} element */
export const isComboboxPart = (element) => element.localName !== "select" && element.matches("[role=combobox]") && !shellOf(element);

/** Returns whether it shows a placeholder. Some draw the chosen option in that element, so the colour decides. @param {El} element @param {El} shell */
function isPlaceholder(element, shell) {
  const marked = lineage(element, 3).filter((each) => isWithin(each, shell));
  if (marked.some((each) => each.matches("[data-placeholder=''], [data-placeholder=true], [data-placeholder-shown]"))) return true;
  const { color, opacity } = getComputedStyle(element);
  const [red, green, blue, alpha] = colourOf(color);
  const ink = blended([red, green, blue, alpha * Number(opacity)], [255, 255, 255, 1]);
  const isFaint = Math.min(ink[0], ink[1], ink[2]) > 105 && (ink[1] < 215 || alpha < 1);
  return isFaint && marked.some((each) => /placeholder/i.test(`${classesOf(each)} ${each.id}`));
}

/** Reads the options that the shell shows as chosen, and its placeholder. @param {El} element @param {El} shell */
export function choiceIn(element, shell) {
  /** @type {Map<El, string>} */
  const shown = new Map();
  for (const node of textNodesIn(shell)) {
    const [parent, box] = [/** @type {El} */ (parentOf(node)), textBox(node)];
    const holder = lineage(parent).find((each) => getComputedStyle(each).display !== "contents") ?? parent;
    const wrappers = lineage(holder).filter((each) => each !== shell && isWithin(each, shell));
    const isAside = wrappers.some((each) => each.matches("label, legend, select, textarea, [aria-live]") || /remove|clear|close/i.test(each.matches("button, a") ? each.outerHTML : ""));
    const isInside = hasArea(box) && box.top < boxOf(shell).bottom - 2 && box.bottom > boxOf(shell).top + 2;
    if (isInside && !isAside && isShown(holder) && !isIconFont(getComputedStyle(holder))) shown.set(holder, (shown.get(holder) ?? "") + node.data);
  }
  const texts = [...shown].map(([holder, text]) => ({ text: squeeze(text), isHint: isPlaceholder(holder, shell) })).filter(({ text }) => hasWords(text));
  const typed = element.matches("input, textarea") ? squeeze(element.value) : "";
  const drawn = texts.filter(({ isHint }) => !isHint).map(({ text }) => text);
  // An input that cannot be seen may hold a key, and not the option's text.
  const chosen = [...new Set([...drawn, ...(typed && (isShown(element) || !drawn.length) ? [typed] : [])])];
  return {
    value: typed && isShown(element) ? element.value ?? "" : chosen.join(", "),
    chosen: [...new Set(chosen.flatMap((text) => (optionTexts.has(text) ? [text] : [text, ...text.split(", ")])))],
    placeholder: texts.find(({ isHint }) => isHint)?.text ?? "",
  };
}
