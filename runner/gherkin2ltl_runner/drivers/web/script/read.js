// One reading of the page, as the driver gets it.
import { pageStamp } from "./changes.js";
import { all, forget, squeeze } from "./dom.js";
import { viewInto } from "./frames.js";
import { motion } from "./motion.js";
import { Reader } from "./reader.js";
import { news } from "./record.js";
import { onDemand } from "./scrolling.js";
import { xpathOf } from "./selectors.js";
import { listen, nextFrame, plainTimeout, state } from "./state.js";

const MAX_PARSING = 15; // seconds
const LARGE_PAGE = 3000; // elements. A smaller page is walked now and then though it seems unchanged:
const FRESH = 100; // after this many ms,
const FRESH_AT_WORK = 500; // or this many while a walk would take the processor from the app

let versions = 0;
let last = { widgets: "", facts: { version: "" }, stamp: "", at: 0 };

/** Walks the page. What hides a text is known only after a walk, so a page that has such text is walked twice. @param {ReadRequest} request */
function walk(request) {
  let reader = new Reader(request, new Set());
  const verdicts = reader.sight.judge();
  const hidden = new Set([...verdicts.keys()].filter((node) => verdicts.get(node) === "hidden"));
  if (hidden.size) reader = new Reader(request, hidden);
  for (const [widget, pieces] of verdicts.size ? Map.groupBy(reader.sight.pieces, (piece) => piece.widget) : []) {
    const texts = pieces.filter(({ node }) => node !== widget.draft.element);
    if ((texts.length ? texts : pieces).every(({ node }) => verdicts.has(node))) widget.covered = true;
  }
  return reader;
}

/** Marks the inner lists that draw on demand, and tells whether the page does. @param {Reader} reader */
function markLists({ scrollers, page, sight, watched }) {
  const pieces = Map.groupBy(sight.pieces, ({ context, node }) => (context.scroller?.element === node ? context.scroller.outer : context.scroller));
  const sentinels = Map.groupBy(watched, (context) => context.scroller);
  /** @param {Scroller} scroller */
  const ask = (scroller) => {
    const own = pieces.get(scroller) ?? [];
    // An empty group may be the spacer that stands for the rows that are not drawn.
    const drawn = own.filter(({ node, widget }) => node !== widget.draft.element || (!node.firstChild && widget.role !== "group"));
    const rows = own.filter(({ widget }) => widget.role === "row" || widget.draft.parent?.role === "row");
    return onDemand(scroller, ...(/** @type {[Box[], Box[], Box[]]} */ ([drawn, rows, sentinels.get(scroller) ?? []].map((found) => found.map(({ box }) => box)))));
  };
  for (const scroller of scrollers) {
    const [list, { widget }] = [ask(scroller), scroller];
    if (!list || !widget) continue;
    Object.assign(widget, list, { verbs: [...widget.verbs, "scroll"] });
    widget.draft.dropped = false;
  }
  return page.scroller && ask(page.scroller);
}

/** Lists the widgets that are kept, with their parents as numbers. @param {Widget[]} drafts */
function numbered(drafts) {
  const kept = drafts.filter(({ draft }) => !draft.dropped);
  kept.forEach((widget, index) => {
    let { parent } = widget.draft;
    while (parent?.draft.dropped) ({ parent } = parent.draft);
    widget.parent = parent?.draft.index ?? null;
    widget.draft.index = index;
  });
  return kept;
}

function mainHeading() {
  const visible = (/** @type {string} */ selector) => all(document, selector).find((each) => each.checkVisibility());
  const heading = visible(":is(main, [role=main]) h1") ?? visible("h1:not(header *)") ?? visible("h1") ?? visible("h2");
  return squeeze(heading?.innerText);
}

/** Returns whether only the page's frame is left around an empty mount point, as when an error takes an app down. */
function hasCollapsed() {
  const mounts = all(document, "#root, #app, #__next, app-root, main");
  return state.failedAt >= state.inputAt && mounts.some((mount) => !mount.innerText.trim() && !mount.querySelector("img, svg, canvas, input"));
}

/** Reads all that takes a walk of the page. @param {ReadRequest} request */
function survey(request) {
  forget();
  const reader = walk(request);
  const list = markLists(reader);
  const kept = numbered(reader.widgets);
  if (request.locators) for (const widget of kept) widget.locator = xpathOf(widget.draft.element);
  const widgets = JSON.stringify(kept.map(({ draft: _draft, ...widget }) => widget));
  const version = widgets === last.widgets ? last.facts.version : `${performance.timeOrigin} ${++versions}`;
  const frames = reader.frames.map(({ widget, context, blocked }) => (
    { index: widget.draft.index, handle: widget.handle, ...viewInto(context, reader.sight.layersOver(context), blocked) }));
  return { widgets, facts: { version, frames, list, truncated: reader.count > request.maxWidgets, busy: reader.busy } };
}

/** @param {ReadRequest} request */
function report(request) {
  const elements = document.getElementsByTagName("*").length;
  if (elements > request.maxElements) return [JSON.stringify({ elements }), null];
  const now = motion(request.patience);
  const isAtWork = request.isLoading || now === "loading" || now === "under_way";
  const stamp = JSON.stringify([request.selectors, request.attributes, request.locators, request.view, pageStamp(isAtWork)]);
  const isTrusted = elements > LARGE_PAGE || performance.now() - last.at < (isAtWork ? FRESH_AT_WORK : FRESH);
  if (stamp !== last.stamp || !isTrusted) last = { ...survey(request), stamp, at: performance.now() };
  const { widgets, facts } = last;
  const page = {
    ...facts,
    collapsed: hasCollapsed(),
    threw: state.failedAt >= state.inputAt,
    url: location.href,
    title: squeeze(document.title).toWellFormed(),
    language: document.documentElement.lang ?? "",
    heading: mainHeading().toWellFormed(),
    motion: now,
    scrolls: document.documentElement.scrollHeight > innerHeight + 1,
    canGoBack: window.navigation?.canGoBack ?? history.length > 1,
    awake: [...state.wakeLocks].some((lock) => !lock.released),
    size: [innerWidth, innerHeight],
  };
  // JSON.stringify escapes only those halves of surrogate pairs that stand alone, which Python could not print.
  const wellFormed = () => widgets.replace(/\\(\\|ud[89a-f]..)/g, (escape) => (escape.length > 2 ? "\ufffd" : escape));
  return [JSON.stringify(page), facts.version === request.known ? null : wellFormed(), JSON.stringify(news())];
}

/** Waits for the page to load: for a second, or for as long as the parser keeps adding to the page, since a walk would hold it up. */
async function loaded() {
  for (let [second, elements] = [0, -1]; document.readyState !== "complete" && second < MAX_PARSING; second++) {
    const now = document.getElementsByTagName("*").length;
    if (second && (document.readyState !== "loading" || now === elements)) return;
    elements = now;
    await new Promise((done) => {
      listen.call(window, "load", () => plainTimeout(done));
      plainTimeout(done, 1000);
    });
  }
}

/** Returns the page's facts, its widgets and its news, each as JSON. The widgets are left out if the driver has them. @param {ReadRequest} request */
export async function read(request) {
  await loaded();
  if (request.afterFrame) await nextFrame();
  try {
    return document.documentElement ? report(request) : null;
  } catch (error) {
    return [JSON.stringify({ failure: String(error) }), null];
  }
}

/** Returns the page's motion, and its news as JSON, with no walk. @param {Patience} patience */
export async function glance(patience) {
  await loaded();
  await nextFrame();
  return [motion(patience), JSON.stringify(news())];
}
