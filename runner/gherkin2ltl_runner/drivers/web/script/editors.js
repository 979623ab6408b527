// Rich-text and code editors.
import { boxOf, isShown } from "./boxes.js";
import { all, attribute, classesOf, lineage, squeeze } from "./dom.js";

const PLACEHOLDER_ATTRIBUTES = ["data-placeholder", "aria-placeholder", "placeholder"];
const PLACEHOLDER = "[class*=placeholder i]:not([data-placeholder]), [data-slate-placeholder]";

/** Finds the code editor around an element. Some draw their text themselves, and take keys through a hidden textarea. @param {El} element */
export function editorAround(element) {
  if (!element.matches("textarea, [role=textbox]:empty") || element.matches("[aria-hidden=true]") || !element.checkVisibility()) return null;
  const isTiny = lineage(element, 2).some((each) => boxOf(each).width < 16 || !isShown(each));
  return (isTiny && lineage(element, 4).slice(1).find((each) => /editor|code/i.test(classesOf(each)) && isShown(each))) || null;
}

/** @param {El} editor */
export function placeholderOf(editor) {
  const holders = [editor, ...(editor.firstElementChild ? [editor.firstElementChild] : [])];
  const written = holders.flatMap((each) => PLACEHOLDER_ATTRIBUTES.map((name) => attribute(each, name))).find(Boolean);
  const beside = editor.parentElement ? all(editor.parentElement, ":scope > [class*=placeholder i]") : [];
  return squeeze(written ?? [...all(editor, PLACEHOLDER), ...beside].find(isShown)?.textContent);
}

/** Reads an editor's lines, without the placeholder or line numbers. @param {El} editor */
export function contentOf(editor) {
  const layer = editor.isContentEditable ? editor : all(editor, "[class*=lines], [class*=text-layer]")[0] ?? editor;
  const asides = all(layer, `${PLACEHOLDER}, [class*=linenumber]`).map((each) => each.innerText);
  const text = asides.reduce((rest, aside) => rest.replace(aside, ""), layer.innerText);
  return text.replace(/[\u200b\ufeff]/g, "").replaceAll("\u00a0", " ").trim();
}
