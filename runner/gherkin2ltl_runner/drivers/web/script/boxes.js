// Rectangles, and what lies at a point.
import { shadowOf } from "./dom.js";

export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @param {Box} a @param {Box} b @returns {Box} */
export const overlap = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
/** @param {Box} a @param {Box} b @returns {Box} */
export const union = (a, b) => ({
  left: Math.min(a.left, b.left), top: Math.min(a.top, b.top), right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom),
});
/** @param {Box} outer @param {Box} inner */
export const encloses = (outer, inner, slack = 2) =>
  outer.left - slack <= inner.left && outer.top - slack <= inner.top && inner.right <= outer.right + slack && inner.bottom <= outer.bottom + slack;
/** @param {Box} box */
export const hasArea = (box) => box.right - box.left > 1 && box.bottom - box.top > 1;
/** @param {Box} box */
export const areaOf = (box) => (hasArea(box) ? (box.right - box.left) * (box.bottom - box.top) : 0);
/** @param {Box} box */
export const corners = (box) => [box.left, box.top, box.right, box.bottom].map(Math.round);
/** @param {Box} box @returns {Point} */
export const centreOf = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
/** @param {Box} box @param {Point} point */
export const holdsPoint = (box, [x, y]) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
/** @param {Element} element */
export const boxOf = (element) => element.getBoundingClientRect();
export const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @param {Element} element */
export const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && hasArea(boxOf(element));

/** @param {Text} node */
export function textBox(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Returns what a tap at the point would hit. @param {Point} point @returns {El | null} */
export function topmostAt([x, y]) {
  let top = document.elementFromPoint(x, y);
  for (let inner; top && (inner = shadowOf(top)?.elementFromPoint(x, y)) && inner !== top;) top = inner;
  return /** @type {El | null} */ (top);
}

/** Finds the point nearest to the box's centre that its scrollers show now. @param {Box} box @param {Scroller | null} scroller */
export function nearestInView(box, scroller) {
  let [x, y] = centreOf(box);
  for (; scroller; scroller = scroller.outer) {
    x = Math.min(Math.max(x, scroller.box.left + 2), scroller.box.right - 2);
    y = Math.min(Math.max(y, scroller.box.top + 2), scroller.box.bottom - 2);
  }
  return /** @type {Point} */ ([x, y]);
}
