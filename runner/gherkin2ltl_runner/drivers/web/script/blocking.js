// Whether a control is behind a modal layer. What merely lies under a sticky bar can still be scrolled clear.
import { areaOf, boxOf, centreOf, hasArea, holdsPoint, overlap, topmostAt, viewport } from "./boxes.js";
import { all, isWithin, lineage, memoized } from "./dom.js";
import { labelsOf } from "./names.js";

/** Returns whether a tap that hits `top` goes to the element. @param {El | null} top @param {El} element */
export const reaches = (top, element) => isWithin(top, element) || labelsOf(element).some((label) => isWithin(top, label));

const openModal = memoized((/** @type {Document} */ page) =>
  all(page, "dialog:modal, [aria-modal=true]").findLast((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true })));

const topmostAtTheEdge = memoized(() => topmostAt([2, innerHeight / 2]));

const fullLayersAround = memoized((/** @type {El} */ top) => lineage(top).filter((layer) =>
  getComputedStyle(layer).position === "fixed" && areaOf(boxOf(layer)) > 0.9 * areaOf(viewport())));

/** @param {El} element @param {El} face what stands for it on the screen @param {Box} box @param {Scroller | null} scroller */
export function isBlocked(element, face, box, scroller) {
  if (element.closest("[inert]")) return true;
  // What is scrolled out of an inner list is as free as the list.
  const list = scroller && scroller.element !== document.scrollingElement && !holdsPoint(scroller.box, centreOf(box)) ? scroller : null;
  const seen = overlap(list?.box ?? box, viewport());
  const top = !hasArea(seen) ? topmostAtTheEdge(document) : list ? topmostIn(list) : topmostAt(centreOf(seen));
  if (reaches(top, element) || isWithin(top, list?.element ?? face)) return false;
  const modal = openModal(document);
  return Boolean(modal && !isWithin(element, modal)) || (top !== null && fullLayersAround(top).some((layer) => !isWithin(element, layer)));
}

const topmostIn = memoized((/** @type {Scroller} */ list) => topmostAt(centreOf(overlap(list.box, viewport()))));
