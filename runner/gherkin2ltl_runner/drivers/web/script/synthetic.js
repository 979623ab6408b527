// Input that a browser cannot be made to send: files dropped from the desktop, and in some engines touches and double clicks.
import { boxOf, centreOf, topmostAt } from "./boxes.js";
import { all, handleOf, hears, lineage } from "./dom.js";
import { listen, nextFrame, noteInput } from "./state.js";

/** Lists the ways in which an element may take a file. @param {El} element */
export function fileRoutes(element) {
  const around = lineage(element, 4).filter((each) => each !== document.body);
  const inputs = around.map((each) => all(each, "input[type=file]")).find((found) => found.length) ?? [];
  const opens = (/** @type {El} */ each) => each.matches("button, a, label, [role=button]") || getComputedStyle(each).cursor === "pointer" || hears(each, ["click"]);
  // A caption stands for the button or the zone that follows it.
  const control = around.slice(0, 3).find((each) => opens(each) && !each.matches("#root, #app"));
  const zone = [...around, ...around.slice(0, 2).flatMap((each) => (each.nextElementSibling ? [/** @type {El} */ (each.nextElementSibling)] : []))]
    .find((each) => hears(each, ["drop"]) && !each.matches("#root, #app"));
  return { isInput: element.type === "file", isControl: Boolean(control), zone: zone && handleOf(zone), input: inputs.length === 1 ? handleOf(inputs[0]) : null };
}

/** Drops a file on a zone, and says whether the zone took it. @param {El} zone @param {{file: {name: string, type: string, base64: string}}} given */
export async function dropFile(zone, { file: { name, type, base64 } }) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
  const [clientX, clientY] = centreOf(boxOf(zone));
  const isRefused = (/** @type {string} */ kind) =>
    zone.dispatchEvent(new DragEvent(kind, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }));
  noteInput();
  isRefused("dragenter");
  await nextFrame();
  // A browser drops only on what has cancelled the dragover.
  if (isRefused("dragover")) return { taken: false };
  isRefused("drop");
  return { taken: true };
}

/** @param {undefined} _element @param {{path: Point[]}} finger */
export async function touch(_element, { path }) {
  const target = topmostAt(path[0]) ?? document.body;
  noteInput();
  for (const [index, [clientX, clientY]] of [...path, path[path.length - 1]].entries()) {
    const [touchType, pointerType] = index === 0 ? ["touchstart", "pointerdown"] : index < path.length ? ["touchmove", "pointermove"] : ["touchend", "pointerup"];
    const where = { clientX, clientY, pageX: clientX + scrollX, pageY: clientY + scrollY, screenX: clientX, screenY: clientY };
    const how = { bubbles: true, cancelable: true, composed: true };
    const changedTouches = [{ identifier: 1, target, ...where }];
    const touches = index < path.length ? changedTouches : [];
    target.dispatchEvent(new PointerEvent(pointerType, { ...how, ...where, pointerType: "touch", isPrimary: true }));
    target.dispatchEvent(Object.assign(new Event(touchType, how), { touches, targetTouches: touches, changedTouches }));
    await nextFrame();
  }
}

/** @type {MouseEvent | null} */
let release = null;
listen.call(window, "mouseup", (event) => void (release = event.isTrusted && event instanceof MouseEvent ? event : release), true);

/** Sends a missing dblclick event. Over WebDriver BiDi, Firefox counts the two clicks of a double click as single ones. */
export function finishDoubleClick() {
  if (release?.detail !== 1) return;
  const { clientX, clientY } = release;
  noteInput();
  topmostAt([clientX, clientY])?.dispatchEvent(new MouseEvent("dblclick", { clientX, clientY, detail: 2, view: window, bubbles: true, cancelable: true, composed: true }));
}
