// What a person can see and reach on the page.
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const CLIPS_ALL = /^(inset\((50%\)|100%|.* 100%)|(circle|ellipse)\(0(px|%))/;

const overlap = (a, b) => ({ left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) });
const hasArea = (box) => box.right - box.left > 1 && box.bottom - box.top > 1;
const corners = (box) => [box.left, box.top, box.right, box.bottom].map(Math.round);
const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

function childrenOf(element) {
  const root = element.shadowRoot ?? state.shadowRoots.get(element);
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
  return root ? root.childNodes : slotted.length ? slotted : element.childNodes;
}

function inVisualOrder(children, style) {
  if (!/flex|grid/.test(style.display)) return children;
  const orderOf = (node) => (node.nodeType === Node.ELEMENT_NODE ? Number(getComputedStyle(node).order) : 0);
  const ordered = [...children].sort((one, other) => orderOf(one) - orderOf(other));
  return style.flexDirection.endsWith("reverse") ? ordered.reverse() : ordered;
}

function topmostAt(x, y) {
  let top = document.elementFromPoint(x, y);
  for (let inner; top && (inner = (top.shadowRoot ?? state.shadowRoots.get(top))?.elementFromPoint(x, y)) && inner !== top;) top = inner;
  return top;
}

function isWithin(node, outer) {
  while (node && node !== outer) node = parentOf(node);
  return Boolean(node);
}

const reaches = (top, element) => isWithin(top, element) || labelsOf(element).some((label) => isWithin(top, label));

function fixedLayerOf(node) {
  while (node && getComputedStyle(node).position !== "fixed") node = parentOf(node);
  return node;
}

// Behind a modal layer. What merely lies under a sticky bar can still be scrolled clear.
function isBlocked(element, box, page) {
  if (element.closest("[inert]") || (page.modal && !isWithin(element, page.modal))) return true;
  const seen = overlap(box, viewport());
  const [x, y] = hasArea(seen) ? [(seen.left + seen.right) / 2, (seen.top + seen.bottom) / 2] : [2, innerHeight / 2];
  const top = topmostAt(x, y);
  if (!top || reaches(top, element)) return false;
  for (let layer = fixedLayerOf(top); layer; layer = fixedLayerOf(parentOf(layer))) {
    const { width, height } = layer.getBoundingClientRect();
    if (width * height > 0.9 * innerWidth * innerHeight && !isWithin(element, layer)) return true;
  }
  return false;
}

// An opaque layer over the whole page, such as a loading screen that has not gone.
function curtain() {
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const layer = stack.find((element) => {
    const { position, backgroundColor, opacity } = getComputedStyle(element);
    const { width, height } = element.getBoundingClientRect();
    return position === "fixed" && backgroundColor.startsWith("rgb(") && opacity === "1" && width * height > 0.97 * innerWidth * innerHeight;
  });
  // A backdrop with a negative z-index is behind the page, not over it.
  return layer && !(getComputedStyle(layer).zIndex <= 0) ? layer : null;
}

function isInFrontOf(layer, element, style) {
  if (element === layer) return true;
  if (style.position === "static") return false;
  const seen = overlap(element.getBoundingClientRect(), viewport());
  const stack = document.elementsFromPoint((seen.left + seen.right) / 2, (seen.top + seen.bottom) / 2);
  const own = stack.findIndex((each) => isWithin(each, element) && !isWithin(each, layer));
  if (own >= 0) return !isWithin(layer, element) && own < stack.indexOf(layer);
  return Number(style.zIndex) >= Number(getComputedStyle(layer).zIndex);
}

// The hidden side of a card that flips.
function facesAway(element, style) {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(style.transform);
  for (let outer = parentOf(element); outer && getComputedStyle(outer).transformStyle === "preserve-3d"; outer = parentOf(outer)) {
    turn = new DOMMatrix(getComputedStyle(outer).transform).multiply(turn);
  }
  return turn.m33 < 0;
}

// Selectors for what the style sheets show only on hover, and for where they write words themselves.
let styled = { count: -1 };
function styleSheetSelectors() {
  const sheets = [...document.styleSheets].flatMap((sheet) => {
    try { return [sheet.cssRules]; } catch { return []; } // another origin's rules are closed to scripts
  });
  const count = sheets.reduce((sum, rules) => sum + rules.length, 0);
  if (count === styled.count) return styled;
  const [onHover, worded] = [[], []];
  const visit = (rules) => [...rules].forEach((rule) => {
    if (rule.cssRules) visit(rule.cssRules);
    const { display, visibility, opacity, content } = rule.style ?? {};
    const parts = rule.selectorText?.split(/,(?![^(]*\))/) ?? [];
    if (/^attr\(|^"[^"]*\p{L}{2}/u.test(content ?? "")) worded.push(...parts.map((part) => part.replace(/::(before|after)$/, "")));
    if ((display && display !== "none") || visibility === "visible" || Number(opacity) > 0) {
      onHover.push(...parts.filter((part) => part.includes(":hover")).map((part) => part.replaceAll(":hover", ":is(*)")));
    }
  });
  sheets.forEach(visit);
  const joined = (parts) => parts.filter((part) => !part.includes("::") && CSS.supports(`selector(${part})`)).join(",");
  styled = { count, onHover: joined(onHover), worded: joined(worded) };
  return styled;
}

function generatedWords(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const isShown = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && !isIconFont(style);
  return isShown ? /^"(.*\p{L}{2}.*)"$/u.exec(style.content)?.[1] : undefined;
}

const isIconFont = (style) => /icons|symbols|font ?awesome/i.test(style.fontFamily.split(",")[0]);

// What a framework leaves when an error takes the app down: the page's frame around an empty mount point.
function hasCollapsed() {
  const mounts = [...document.querySelectorAll("#root, #app, #__next, app-root, main")];
  return state.failedAt >= state.inputAt && mounts.some((mount) => !mount.innerText.trim() && !mount.querySelector("img, svg, canvas, input"));
}
