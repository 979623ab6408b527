// What an element passes on to its contents: clipping, scrolling, visibility and meaning.
import { EVERYWHERE, areaOf, boxOf, hasArea, overlap, viewport } from "./boxes.js";
import { backdropInside } from "./colours.js";
import { all, attribute, classesOf, hears } from "./dom.js";
import { scrollerAt } from "./scrolling.js";
import { facesAway } from "./styles.js";

const CLIPS_ALL = /^(inset\((50%\)|100%|.* 100%)|(circle|ellipse)\(0(px|%))/;
// Their app may hide them and draw something else in their place.
const STOOD_IN_FOR = "input[type=checkbox], input[type=radio], input[type=file], select";

/** @param {View | null} view @returns {Context} */
export function pageContext(view) {
  const element = document.documentElement;
  const style = getComputedStyle(element);
  const scroller = scrollerAt(/** @type {El} */ (document.scrollingElement ?? element), null);
  let clip = { left: document.dir === "rtl" ? -Infinity : -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  if (view?.clip) {
    const [{ left, top, right, bottom }, { room }] = [view.clip, scroller];
    clip = overlap(clip, { left: left - room.left, top: top - room.top, right: right + room.right, bottom: bottom + room.bottom });
  }
  // A frame's own background is clear, and a dark scheme's is the browser's choice.
  const backdrop = backdropInside(style, window !== top || style.colorScheme.includes("dark") ? null : [255, 255, 255, 1]);
  return {
    element, style, box: boxOf(element), parent: null, place: "", clip, ownClip: clip, positionedClip: clip, scroller, opacity: 1, backdrop,
    hearsClicks: hears(document, ["click"]),
  };
}

/**
 * Makes the context for an element's contents, or returns null if nobody can see or reveal them.
 * @param {El} element @param {Context} outer @param {boolean} showsOnHover @returns {Context | null}
 */
export function contextInside(element, outer, showsOnHover) {
  const style = getComputedStyle(element);
  const { display, position } = style;
  if ((display === "none" && !showsOnHover && !element.matches(STOOD_IN_FOR)) || facesAway(element, style)) return null;
  const box = boxOf(element);
  const opacity = outer.opacity * Number(style.opacity);
  const isUnseen = display === "none" || style.visibility !== "visible" || style.opacity === "0";
  const ownClip = position === "fixed" ? viewport() : position === "absolute" ? outer.positionedClip : outer.clip;
  const { clip, scroller } = clipping(element, style, box, ownClip, position === "fixed" ? null : outer.scroller);
  const [role, classes] = [attribute(element, "role"), classesOf(element)];
  const announces = role === "status" || element.hasAttribute("aria-live");
  return {
    element, style, box, clip, ownClip, scroller, opacity,
    parent: outer.parent,
    owner: outer.owner,
    column: outer.column,
    inRow: outer.inRow,
    inRecord: outer.inRecord,
    place: `${outer.place}/${element.localName}${element.id ? `#${element.id}` : ""}.${element.classList[0] ?? ""}`,
    positionedClip: position === "static" && style.transform === "none" ? outer.positionedClip : clip,
    backdrop: backdropInside(style, outer.backdrop),
    concealed: outer.concealed || (showsOnHover && isUnseen),
    invisible: isUnseen || opacity === 0,
    floats: outer.floats || position === "absolute" || position === "fixed",
    heading: outer.heading || /^h[1-6]$/.test(element.localName) || role === "heading",
    message: outer.message || role === "alert" || /toast|snack/i.test(`${classes} ${element.id}`) || (announces && position === "fixed"),
    // Where a page puts words that may fade, without saying that they are a toast.
    live: outer.live || role === "status" || element.localName === "output" || /\b(flash|notice|notification|alert)\b/i.test(classes)
      || (position === "fixed" && areaOf(box) < 0.15 * areaOf(viewport())),
    tooltip: outer.tooltip || role === "tooltip" || (/tooltip/i.test(classes) && (position === "absolute" || position === "fixed")),
    disabled: outer.disabled || element.matches(":disabled, [aria-disabled=true], [inert]") || (!isUnseen && ignoresThePointer(element, style, outer)),
    hearsClicks: outer.hearsClicks || hears(element, ["click"]),
    hearsDoubleClicks: outer.hearsDoubleClicks || hears(element, ["dblclick"]),
  };
}

/**
 * Returns whether a style disables a button or a link. A modal may do that to the whole page, which does not count.
 * @param {El} element @param {Style} style @param {Context} outer
 */
function ignoresThePointer(element, style, outer) {
  if (!element.matches("button, a, input[type=submit], [role=button]") || style.pointerEvents !== "none") return false;
  const isServedByParent = outer.element.matches("label, a") || hears(outer.element, ["click"]);
  return !isServedByParent && outer.style.pointerEvents !== "none" && all(element, "*").every((each) => getComputedStyle(each).pointerEvents === "none");
}

/** @param {El} element @param {Style} style @param {DOMRect} box @param {Box} clip @param {Scroller | null} scroller */
function clipping(element, style, box, clip, scroller) {
  if (style.clip !== "auto" || CLIPS_ALL.test(style.clipPath) || style.contentVisibility === "hidden") {
    const showsSome = hasArea(box) && style.clip !== "auto" && !/rect\((\d)px, \1px/.test(style.clip);
    clip = overlap(clip, showsSome ? box : { left: 0, top: 0, right: 0, bottom: 0 });
  }
  if (style.overflow === "visible" || element.matches("body, html") || /^(inline|contents)$/.test(style.display)) return { clip, scroller };
  const isOpen = hasArea(overlap(clip, box));
  const scrollsNatively = isOpen && /auto|scroll/.test(style.overflow);
  if (scrollsNatively || (isOpen && hears(element, ["wheel"]))) {
    const own = scrollerAt(element, scroller);
    if (Object.values(own.room).some((room) => room > 1)) scroller = own;
  }
  const [wide, tall] = [style.overflowX === "visible" ? EVERYWHERE : box, style.overflowY === "visible" ? EVERYWHERE : box];
  return { scroller, clip: scrollsNatively ? EVERYWHERE : overlap(clip, { left: wide.left, right: wide.right, top: tall.top, bottom: tall.bottom }) };
}
