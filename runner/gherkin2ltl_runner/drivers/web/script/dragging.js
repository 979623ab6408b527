// Tells whether a drag has picked its element up. Hovering and a page's background work must not look like that.
import { all, lineage } from "./dom.js";
import { listen, nextFrame } from "./state.js";

const AROUND = 4; // a card's text or handle is this close to the card

/** @type {{parts: El[], text: string, look: string, hasStarted: boolean} | null} */
let drag = null;
for (const type of ["dragstart", "input"]) listen.call(window, type, () => { if (drag) drag.hasStarted = true; }, true);

/** Describes where an element is, how solid, and how often its text shows. @param {El[]} parts @param {string} text */
function lookOf(parts, text) {
  const copies = text ? all(document, "body *").filter((each) => !each.firstElementChild && each.textContent?.trim() === text).length : 0;
  const styles = parts.map((each) => getComputedStyle(each)).map(({ opacity, visibility, display, position }) => [opacity, visibility, display, position]);
  return JSON.stringify([copies, styles, parts.map((each) => [each.isConnected, each.offsetTop, each.offsetLeft, each.style.transform, each.style.translate])]);
}

/** Notes how the element looks before it is pressed. An earlier drag may have selected text, which would be dragged in its place. @param {El} element */
export function beforeDrag(element) {
  getSelection()?.removeAllRanges();
  const parts = lineage(element, AROUND);
  const text = [element, ...all(element, "*")].find((each) => !each.firstElementChild && each.textContent?.trim())?.textContent?.trim() ?? "";
  // What a stroke does to a drawing cannot be seen from here.
  drag = { parts, text, look: lookOf(parts, text), hasStarted: Boolean(element.closest("canvas, svg")) };
}

/** Says whether the element has moved, faded or been copied since, or the browser drags it. */
export async function lifted() {
  await nextFrame();
  return { isLifted: !drag || drag.hasStarted || lookOf(drag.parts, drag.text) !== drag.look };
}
