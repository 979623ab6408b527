// What the style sheets do beyond what an element's own computed style says.
import { boxOf } from "./boxes.js";
import { isElement, parentOf } from "./dom.js";

const PSEUDO = /::(before|after)$/;
let styled = { count: -1, onHover: "", worded: "", painted: "" };

/** Selectors for what shows only on hover, and for elements whose ::before or ::after has words or paint. */
export function styleSheetSelectors() {
  const sheets = [...document.styleSheets].flatMap((sheet) => {
    try { return [sheet.cssRules]; } catch { return []; } // another origin's rules are closed to scripts
  });
  const count = sheets.reduce((sum, rules) => sum + rules.length, 0);
  if (count === styled.count) return styled;
  const [onHover, worded, painted] = /** @type {string[][]} */ ([[], [], []]);
  /** @param {CSSRuleList} rules */
  const visit = (rules) => {
    for (const rule of /** @type {Iterable<Partial<CSSStyleRule>>} */ (rules)) {
      if (rule.cssRules) visit(rule.cssRules);
      const { selectorText = "", style } = rule;
      if (!style || !/:hover|::(before|after)/.test(selectorText)) continue;
      const parts = selectorText.split(/,(?![^(]*\))/);
      const hosts = parts.filter((part) => PSEUDO.test(part)).map((part) => part.replace(PSEUDO, ""));
      if (/^attr\(|^"[^"]*\p{L}{2}/u.test(style.content)) worded.push(...hosts);
      if (style.background || style.backgroundColor || style.backgroundImage) painted.push(...hosts);
      if ((style.display && style.display !== "none") || style.visibility === "visible" || Number(style.opacity) > 0) {
        onHover.push(...parts.filter((part) => part.includes(":hover")).map((part) => part.replaceAll(":hover", ":is(*)")));
      }
    }
  };
  sheets.forEach(visit);
  /** @param {string[]} parts */
  const joined = (parts) => parts.filter((part) => !part.includes("::") && CSS.supports(`selector(${part})`)).join(",");
  styled = { count, onHover: joined(onHover), worded: joined(worded), painted: joined(painted) };
  return styled;
}

/** @param {Style} style */
export const isIconFont = (style) => /icons|symbols|font ?awesome/i.test(style.fontFamily.split(",", 1)[0]);

/** @param {El} element @param {string} pseudo */
export function generatedWords(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const shows = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !isIconFont(style);
  return shows ? /^"(.*\p{L}{2}.*)"$/u.exec(style.content)?.[1] : undefined;
}

/** The hidden side of a card that flips. @param {El} element @param {Style} style */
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
