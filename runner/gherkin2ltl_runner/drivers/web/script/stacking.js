// Which of two things is painted later, by CSS's rules. A hit test cannot say so off the screen, or with pointer-events: none.
import { memoized, parentOf } from "./dom.js";

const IN_FLOW = -0.5; // above negative z-indexes, and below all that is positioned
const STACKING_PROPERTIES = ["transform", "translate", "scale", "rotate", "filter", "backdrop-filter", "perspective", "clip-path"];

/** @typedef {{z: number, element: El, isContext: boolean, pseudo?: string}} Level */

/** @param {Level[]} outer @param {El} element @param {Style} style @param {boolean} isItem @param {string} [pseudo] */
function levelsInside(outer, element, style, isItem, pseudo) {
  const isPositioned = style.position !== "static";
  const hasIndex = style.zIndex !== "auto" && (isPositioned || isItem);
  const isContext = hasIndex || /fixed|sticky/.test(style.position) || style.opacity !== "1" || style.isolation === "isolate"
    || /transform|opacity/.test(style.willChange) || /paint|layout|strict|content/.test(style.contain)
    || STACKING_PROPERTIES.some((name) => style.getPropertyValue(name) !== "none");
  if (!isContext && !isPositioned) return outer;
  return [...outer.filter((level) => level.isContext), { z: hasIndex ? Number(style.zIndex) : 0, element, isContext, pseudo }];
}

/** Lists an element's stacking levels, from the outermost context inwards. @type {(element: El) => Level[]} */
export const levelsOf = memoized((element) => {
  const parent = parentOf(element);
  if (!parent) return [];
  if (element.matches(":modal, :popover-open")) return [{ z: Infinity, element, isContext: true }];
  return levelsInside(levelsOf(parent), element, getComputedStyle(element), /flex|grid/.test(getComputedStyle(parent).display));
});

/** @param {El} element @param {string} pseudo */
export const levelsOfPseudo = (element, pseudo) => levelsInside(levelsOf(element), element, getComputedStyle(element, pseudo), false, pseudo);

/**
 * Returns whether the first is painted after the second, or null if both are in the flow of the same level.
 * @param {Level[]} one @param {Level[]} other @param {(element: El) => number} orderOf its place in the document
 */
export function isPaintedLater(one, other, orderOf) {
  let depth = 0;
  while (depth < one.length && one[depth] === other[depth]) depth++;
  const [mine, theirs] = [one.at(depth), other.at(depth)];
  if (!mine && !theirs) return null;
  if (!mine || !theirs || mine.z !== theirs.z) return (mine?.z ?? IN_FLOW) > (theirs?.z ?? IN_FLOW);
  return orderOf(mine.element) > orderOf(theirs.element) || (mine.pseudo === "::after" && mine.element.contains(theirs.element));
}
