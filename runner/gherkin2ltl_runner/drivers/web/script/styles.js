// What the style sheets do beyond what an element's own computed style says.
import { boxOf } from "./boxes.js";
import { isElement, parentOf } from "./dom.js";

const PSEUDO = /::(before|after)$/;
const BRACKETS = /\[[^[\]]*\]|\([^()]*\)/g;
const LAST_CLASS = /\.([\w-]+)(?:[:#][\w:#-]*)?$/;

/** @typedef {{kind: "onHover" | "worded" | "painted", selector: string, byClass: string}} Styling */
/** @type {WeakMap<CSSRule, Styling[]>} An app that styles by script adds rules at every step, and keeps thousands. */
const known = new WeakMap();
let styled = { count: -1, onHover: testFor([]), worded: testFor([]), painted: testFor([]) };

const ruleLists = () => [...document.styleSheets].flatMap((sheet) => {
  try { return [sheet.cssRules]; } catch { return []; } // another origin's rules are closed to scripts
});
export const ruleCount = () => ruleLists().reduce((sum, rules) => sum + rules.length, 0);

/** Makes the tests for what shows only on hover, and for elements whose ::before or ::after has words or paint. */
export function styleSheetTests() {
  const count = ruleCount();
  if (count === styled.count) return styled;
  const { onHover = [], worded = [], painted = [] } = Object.groupBy(ruleLists().flatMap(stylingsIn), ({ kind }) => kind);
  styled = { count, onHover: testFor(onHover), worded: testFor(worded), painted: testFor(painted) };
  return styled;
}

/** @param {CSSRuleList} rules @returns {Styling[]} */
function stylingsIn(rules) {
  return [...rules].flatMap((rule) => {
    if (!known.has(rule)) known.set(rule, stylingsOf(rule));
    const { cssRules } = /** @type {Partial<CSSGroupingRule>} */ (rule);
    return cssRules?.length ? [...stylingsIn(cssRules), ...known.get(rule) ?? []] : known.get(rule) ?? [];
  });
}

/** @param {Partial<CSSStyleRule>} rule @returns {Styling[]} */
function stylingsOf(rule) {
  const { selectorText = "" } = rule;
  const style = /:hover|::(before|after)/.test(selectorText) && rule.style;
  if (!style) return [];
  const parts = selectorText.split(/,(?![^(]*\))/);
  const hosts = parts.filter((part) => PSEUDO.test(part)).map((part) => part.replace(PSEUDO, ""));
  const reveals = (style.display && style.display !== "none") || style.visibility === "visible" || Number(style.opacity) > 0;
  /** @param {Styling["kind"]} kind @param {string[]} selectors */
  const as = (kind, selectors) => selectors.filter((each) => !each.includes("::") && CSS.supports(`selector(${each})`))
    .map((selector) => ({ kind, selector, byClass: lastClassOf(selector) }));
  return [
    ...as("worded", /^attr\(|^"[^"]*\p{L}{2}/u.test(style.content) ? hosts : []),
    ...as("painted", style.background || style.backgroundColor || style.backgroundImage ? hosts : []),
    ...as("onHover", reveals ? parts.filter((part) => part.includes(":hover")).map((part) => part.replaceAll(":hover", ":is(*)")) : []),
  ];
}

/** Returns a class that an element must have to match the selector, or "". @param {string} selector @returns {string} */
function lastClassOf(selector) {
  const plainer = selector.replace(BRACKETS, "");
  if (selector.includes("\\")) return ""; // an escape
  return plainer === selector ? LAST_CLASS.exec(selector)?.[1].toLowerCase() ?? "" : lastClassOf(plainer);
}

/** Makes a test that tries only the selectors for an element's own classes, as a browser does. @param {Styling[]} stylings */
function testFor(stylings) {
  const groups = [...Map.groupBy(stylings, ({ byClass }) => byClass)];
  const selectors = new Map(groups.map(([name, group]) => [name, group.map(({ selector }) => selector).join(",")]));
  return (/** @type {El} */ element) => selectors.size > 0 && ["", ...element.classList].some((name) => {
    const selector = selectors.get(name.toLowerCase());
    return selector !== undefined && element.matches(selector);
  });
}

/** @param {Style} style */
export const isIconFont = (style) => /icons|symbols|font ?awesome/i.test(style.fontFamily.split(",", 1)[0]);

/** @param {El} element @param {string} pseudo */
export function generatedWords(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const shows = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !isIconFont(style);
  return shows ? /^"(.*\p{L}{2}.*)"$/u.exec(style.content)?.[1] : undefined;
}

/** Returns whether it is the hidden side of a card that flips. @param {El} element @param {Style} style */
export function facesAway(element, style) {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(style.transform);
  for (let outer = parentOf(element); outer && getComputedStyle(outer).transformStyle === "preserve-3d"; outer = parentOf(outer)) {
    turn = new DOMMatrix(getComputedStyle(outer).transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** @param {Iterable<Node>} nodes @param {Style} style of their parent */
export function inVisualOrder(nodes, style) {
  const children = [...nodes];
  if (children.length < 2) return children;
  const elements = children.filter(isElement);
  // A virtual list places its rows one by one, and reuses them in any order.
  if (elements.length > 2 && elements.every((each) => getComputedStyle(each).position === "absolute")) {
    return sortedBy(children, (element) => Math.round(boxOf(element).top) * 1e5 + boxOf(element).left);
  }
  if (!/flex|grid/.test(style.display)) return children;
  const ordered = sortedBy(children, (element) => Number(getComputedStyle(element).order));
  return style.flexDirection.endsWith("reverse") ? ordered.reverse() : ordered;
}

/** @param {Node[]} nodes @param {(element: El) => number} rankOf */
function sortedBy(nodes, rankOf) {
  const ranked = nodes.map((node) => ({ node, rank: isElement(node) ? rankOf(node) : 0 }));
  return ranked.sort((one, other) => one.rank - other.rank).map(({ node }) => node);
}
