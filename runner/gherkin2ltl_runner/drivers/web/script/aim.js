// Getting ready to touch an element, and checking what the touch hit. The touch itself is real input, sent by the browser.
import { reaches } from "./blocking.js";
import { boxOf, corners, hasArea, isShown, textBox, topmostAt } from "./boxes.js";
import { forget, hasWords, isWithin, lineage, parentOf, squeeze, textNodesIn } from "./dom.js";
import { faceOf } from "./fields.js";
import { throughFrame } from "./frames.js";
import { movements } from "./motion.js";
import { labelsOf } from "./names.js";
import { thumbOf } from "./sliders.js";
import { listen, nextFrame, state } from "./state.js";
import { toggleOf } from "./trees.js";

const MAX_MOVEMENT = 5000; // ms. What moves for longer is tapped on the move, and the hit is checked
const SPOTS = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.15], [0.5, 0.85], [0.75, 0.5], [0.97, 0.5]];
const BOX = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";
const CONTROL = "a[href], button, input, select, [role=treeitem], [role=button], [role=checkbox]";

/** @param {El} element */
const isAnimated = (element) => movements().some(({ target, properties }) =>
  target && isWithin(element, /** @type {El} */ (target)) && properties.some((name) => !/opacity|visibility/.test(name)));

/** @param {El} element @param {boolean} hasMoved since it was read */
async function comeToRest(element, hasMoved) {
  const giveUp = performance.now() + MAX_MOVEMENT;
  while ((hasMoved || isAnimated(element)) && performance.now() < giveUp) {
    const before = JSON.stringify(boxOf(element));
    await nextFrame();
    await nextFrame();
    hasMoved = JSON.stringify(boxOf(element)) !== before;
  }
  forget();
}

/**
 * Returns whether another control would take the tap. A tap meant for a row must not land on a button inside it.
 * @param {El} top @param {El} face @param {El} element
 */
function isTakenOver(top, face, element) {
  const control = lineage(top).find((each) => each === face || each.matches(CONTROL));
  if (!control || control === face || control === element || control === element.control) return false;
  if (element.matches(BOX) && control.matches(BOX)) return false; // its own input
  return face === element ? !control.matches("[role=button], [role=checkbox]") || !element.matches(CONTROL) : control.matches("a[href], button");
}

/** @param {El} face */
function boxesOf(face) {
  const name = face.matches("[role=treeitem]") && textNodesIn(face).find((node) => hasWords(node.data));
  const lines = [...face.getClientRects()];
  return (name ? [textBox(name), ...lines] : lines).filter(hasArea);
}

/** @param {El | null} cover */
const coveredBy = (cover) => ({ problem: cover ? `it is covered by "${squeeze(cover.textContent).slice(0, 40) || cover.localName}"` : "it cannot be scrolled into view" });

/**
 * Finds the points at which a touch would reach the element, or those to hover over first, or why there are none.
 * @param {El} element @param {{spot: Point | null, part: string | null, readAt: number[] | null, all: boolean}} how
 */
export async function aim(element, { spot, part, readAt, all: wantsAll }) {
  let face = (part === "toggle" && toggleOf(element)) || (part === "thumb" && thumbOf(element)) || faceOf(element);
  if (face === parentOf(element) && element.matches("[type=checkbox], [type=radio], select") && hasArea(boxOf(element)) && face.localName !== "label") face = element;
  else if (!isShown(face)) face = labelsOf(element).find(isShown) ?? face;
  const isOverlay = face === element && faceOf(element) !== element;
  const shown = isOverlay ? face : lineage(face).find(isShown);
  if (!shown) return { problem: "it is not visible" };
  await comeToRest(shown, readAt !== null && String(corners(boxOf(shown))) !== String(readAt));
  // A virtual list takes no clicks while it scrolls.
  for (let frames = 0; frames < 30 && getComputedStyle(shown).pointerEvents === "none" && performance.now() - state.scrolledAt < 1000; frames++) await nextFrame();
  // A box that is only a picture leaves the click to the node that it is drawn in.
  // So does a field that only shows a drop-down's choice.
  const isPicture = element.matches(`${BOX}, input[readonly]`) && getComputedStyle(shown).pointerEvents === "none";
  const around = element.matches(BOX) ? "[role=treeitem], [role=option], [role=row], li, tr" : ":has(> input)";
  const receiver = (isPicture && lineage(shown).find((each) => each.matches(around))) || shown;
  let cover = null;
  for (const block of /** @type {const} */ (["nearest", "center", "start", "end"])) {
    shown.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    /** @type {Point[]} */
    const points = [];
    for (const box of boxesOf(shown)) {
      for (const [across, down] of spot ? [spot] : SPOTS) {
        /** @type {Point} */
        const point = [box.left + Math.min(across * box.width, box.width - 1), box.top + Math.min(down * box.height, box.height - 1)];
        const top = points.length && !wantsAll ? null : topmostAt(point);
        if (top && reaches(top, receiver) && (receiver !== face || !isTakenOver(top, face, element))) points.push(point);
        else cover ??= top;
      }
    }
    if (points.length) {
      guard = { target: receiver, missed: null, isArmed: false };
      return { points, hoverFirst: shown !== face };
    }
  }
  return coveredBy(cover);
}

/** Aims at points inside a frame, as `aim` does at an element. @param {El} frame @param {{points: Point[]}} inside */
export async function aimThrough(frame, { points }) {
  await nextFrame(); // the frame may have asked this page to scroll
  await comeToRest(frame, false);
  let found = throughFrame(frame, points);
  if (!found.points.length) {
    scrollBy({ top: found.first[1] - innerHeight / 2, behavior: "instant" }); // clear of a sticky bar
    found = throughFrame(frame, points);
  }
  return found.points.length ? { points: found.points } : coveredBy(found.cover);
}

/** @type {{target: El, missed: El | null, isArmed: boolean} | null} the tap that is about to come */
let guard = null;

// The page can move between aiming and touching. A touch that would land elsewhere is withheld from the page, whole.
for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"]) {
  listen.call(window, type, (event) => {
    if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
    if (type === "pointerdown" && !guard.isArmed) {
      const top = topmostAt([event.clientX, event.clientY]);
      guard.isArmed = true;
      if (guard.target.isConnected && !reaches(top, guard.target)) guard.missed = top;
    }
    if (!guard.missed) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }, true);
}

/** Ends the check of a touch. */
export function landed() {
  const missed = guard?.missed;
  guard = null;
  return missed ? coveredBy(missed) : {};
}

/** Finds a point at which a click does nothing but close pop-ups: inside the same dialog, if the element is in one. @param {El} element */
export function blankSpot(element) {
  const dialog = lineage(element).find((each) => each.matches("dialog, [role$=dialog], .modal"));
  const room = dialog ? boxOf(dialog) : new DOMRect(0, 0, innerWidth, innerHeight);
  const steps = [0.98, 0.02, 0.5, 0.25, 0.75, 0.1, 0.9, 0.4, 0.6];
  const points = steps.flatMap((down) => steps.map((across) => /** @type {Point} */ ([room.left + across * room.width, room.top + down * room.height])));
  /** @param {El | null} top */
  const isBlank = (top) => top !== null && /^(auto|default)$/.test(getComputedStyle(top).cursor) && !top.closest(`${CONTROL}, label, textarea, iframe, canvas, tr, li`)
    && (dialog ? isWithin(top, dialog) && (top.matches("h1, h2, h3, h4, h5, p, header") || (isWithin(element, top) && boxOf(top).width < 0.95 * innerWidth)) : isWithin(element, top));
  guard = null;
  state.left = element;
  return { point: points.find((point) => isBlank(topmostAt(point))) ?? null, inDialog: Boolean(dialog) };
}
