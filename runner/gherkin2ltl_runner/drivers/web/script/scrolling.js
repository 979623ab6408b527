// Scrolling, and the lists that draw or load their rows only as they are scrolled to.
import { boxOf, centreOf, topmostAt, viewport } from "./boxes.js";
import { forgetRepeats } from "./causes.js";
import { descendants, hears, lineage } from "./dom.js";
import { nextFrame, state } from "./state.js";

const PAGE = 0.9; // of the visible height, so that pages overlap
const BLANK = 150; // px of nothing, out of view in a list, that stand for rows not drawn
const GAP = 40; // px that may lie between two rows
const MIN_TEXTS = 3;
const MIN_PAGE_ROWS = 10; // the page as a whole is taken for a list only with this many rows
const FOOTER = 300; // px that may follow the last row of a page that grows

/** @type {WeakMap<El, number>} how far each list can be scrolled down before it reaches what was not drawn at the last reading */
const drawnAhead = new WeakMap();

/** @param {El} element */
const isPage = (element) => element === document.scrollingElement;

/** @param {El} element @param {Scroller | null} outer @returns {Scroller} */
export function scrollerAt(element, outer) {
  /**
   * Splits a scroll range into the room before and after. A list that runs backwards counts its offset down from zero.
   * @param {number} offset @param {number} range @param {boolean} isReversed
   */
  const split = (offset, range, isReversed) => (isReversed ? [range + offset, -offset] : [offset, range - offset]);
  const style = getComputedStyle(element);
  const [left, right] = split(element.scrollLeft, element.scrollWidth - element.clientWidth, style.direction === "rtl");
  const [top, bottom] = split(element.scrollTop, element.scrollHeight - element.clientHeight, style.flexDirection === "column-reverse");
  return { element, outer, box: isPage(element) ? viewport() : boxOf(element), room: { left, top, right, bottom } };
}

/** Lists the stretches with nothing in them that lie out of view, in order. @param {Scroller} scroller @param {Box[]} drawn @param {boolean} across */
function blanks({ box, room }, drawn, across) {
  const [start, end] = /** @type {(keyof Box)[]} */ (across ? ["left", "right"] : ["top", "bottom"]);
  const last = box[end] + room[end];
  const found = [];
  let reached = box[start] - room[start];
  for (const [from, to] of [...drawn, box].map((each) => [each[start], each[end]]).concat([[last, last]]).sort((one, other) => one[0] - other[0])) {
    if (from - reached > GAP) found.push({ from: reached, length: from - reached });
    reached = Math.max(reached, to);
  }
  return found;
}

/**
 * Returns what a list that has not drawn all its rows says of itself; null for one that has.
 * @param {Scroller} scroller @param {Box[]} drawn its texts and controls @param {Box[]} rows @param {Box[]} watched what an IntersectionObserver watches in it
 */
export function onDemand(scroller, drawn, rows, watched) {
  const { element, box, room } = scroller;
  // A list that was known to draw on demand has not ended where it has little to draw.
  if ((drawn.length < MIN_TEXTS && !drawnAhead.has(element)) || (isPage(element) && rows.length < MIN_PAGE_ROWS)) return null;
  const end = (rows.length ? rows : drawn).reduce((lowest, each) => Math.max(lowest, each.bottom), -Infinity);
  const listens = isPage(element) ? hears(window, ["scroll"]) || hears(document, ["scroll"]) : hears(element, ["scroll", "wheel"]);
  const endsWithList = box.bottom + room.bottom - end < FOOTER;
  const hasSentinel = endsWithList && watched.some((each) => each.bottom >= end - 2);
  const gaps = blanks(scroller, drawn, false);
  const blank = gaps.reduce((longest, { length }) => Math.max(longest, length), 0);
  const isTall = hasSentinel || (isPage(element) ? listens && (endsWithList || blank > innerHeight) : listens || blank > Math.max(BLANK, box.bottom - box.top));
  const isWide = !isPage(element) && listens && blanks(scroller, drawn, true).some(({ length }) => length > BLANK);
  const ways = { up: isTall && room.top, down: isTall && room.bottom, left: isWide && room.left, right: isWide && room.right };
  const more = Object.entries(ways).filter(([, left]) => Number(left) > 1).map(([way]) => way);
  if (more.length) drawnAhead.set(element, (gaps.find(({ from }) => from >= box.bottom)?.from ?? box.bottom + room.bottom) - box.top - 2 * GAP);
  return more.length ? { more, scrolled: [Math.round(room.left), Math.round(room.top)] } : null;
}

/** @param {El} element @param {boolean} across */
function scrolls(element, across) {
  const hasRoom = across ? element.scrollWidth > element.clientWidth + 1 : element.scrollHeight > element.clientHeight + 1;
  return hasRoom && element !== document.body && (/auto|scroll/.test(getComputedStyle(element).overflow) || hears(element, ["wheel"]));
}

/**
 * Scrolls the element, or what scrolls in or around it. `way` is a direction, an end, or an offset "x,y". With none, it brings the element into view.
 * @param {El | undefined} element @param {{way: string | null, isPage: boolean}} how
 */
export async function scroll(element, { way, isPage: wholePage }) {
  state.scrolledAt = performance.now();
  forgetRepeats();
  if (!way) return element?.scrollIntoView({ block: "center", behavior: "instant" });
  const ownOrInner = element ? [element, ...descendants(element)] : [];
  const candidates = wholePage ? [] : [...ownOrInner, ...lineage(element ?? topmostAt(centreOf(viewport())))];
  const across = way === "left" || way === "right";
  const list = candidates.find((each) => scrolls(each, across) || (way.includes(",") && scrolls(each, true))) ?? /** @type {El} */ (document.scrollingElement);
  const [width, height] = [list.clientWidth * PAGE, list.clientHeight * PAGE];
  const { room } = scrollerAt(list, null);
  const [x, y] = way.split(",").map(Number);
  /** @type {Record<string, Point>} */
  const moves = {
    up: [0, -height], down: [0, height], left: [-width, 0], right: [width, 0], top: [0, -room.top], bottom: [0, room.bottom],
    onwards: [0, Math.max(height, drawnAhead.get(list) ?? 0)],
  };
  const [left, top] = moves[way] ?? [x - room.left, y - room.top];
  list.scrollBy({ left, top, behavior: "instant" });
  await nextFrame();
}
