// Dialogs that are not marked up as dialogs.
import { areaOf, boxOf, viewport } from "./boxes.js";
import { colourOf } from "./colours.js";
import { childElementsOf } from "./dom.js";

const MARKED = "dialog, [role$=dialog], [role=menu], [role=listbox], .modal, .dialog, .popup";
const CONTENT = "img, svg, video, canvas, iframe, input, textarea";
const MAX_DEPTH = 2; // of the backdrop in its layer

/** @param {El} element */
const fillsTheWindow = (element) => areaOf(boxOf(element)) > 0.97 * areaOf(viewport());

/** Returns whether it, or something in it that is as large, dims all that is behind it. @param {El} element @returns {boolean} */
function dimsTheWindow(element, depth = MAX_DEPTH) {
  const { backgroundColor, opacity } = getComputedStyle(element);
  const alpha = colourOf(backgroundColor)[3] * Number(opacity);
  if (alpha > 0.97 || opacity === "0" || !fillsTheWindow(element)) return false;
  return alpha > 0.05 || (depth > 0 && childElementsOf(element).some((child) => dimsTheWindow(child, depth - 1)));
}

/** @type {WeakSet<El>} a dialog has not closed just because its buttons have gone */
const hadAButton = new WeakSet();

/** Returns whether it is a layer that dims the page and has a button, with nothing in or around it to say what it is. @param {El} element @param {Style} style */
export function isBareModal(element, style) {
  if (style.position !== "fixed" || !dimsTheWindow(element) || element.querySelector(MARKED) || element.closest(MARKED)) return false;
  if (element.querySelector("button, [role=button]")) hadAButton.add(element);
  return hadAButton.has(element) && Boolean(element.innerText?.trim() || element.querySelector(CONTENT));
}
