// What an icon shows: by its shape, or else by what its font or its set calls it.
import { all, attribute } from "./dom.js";
import { SHAPES } from "./shapes.js";
import { drawingOf, sketchOf } from "./sketches.js";

const LIKENESS = 0.85; // the correlation from which two sketches show the same thing
const MAX_REMEMBERED = 1000; // icons
const CALLED = Object.entries({
  more: /^([⋮⋯…]|\.\.\.|•••)$|\b(ellipsis|kebab|more (vert|horiz)|three dots|dots (vertical|horizontal))/,
  menu: /^([☰≡]|menu)$|\b(hamburger|fa bars)\b/,
  add: /^add$|\b(fa|bi|mdi|pi|icon) (plus|add)$/,
  edit: /^edit$|\b(fa|bi|mdi|pi|icon) (pencil|pen|edit)$/,
  delete: /^delete$|\b(fa|bi|mdi|pi|icon) (trash( can| alt| o)?|delete)$/,
  close: /^close$|\b(fa|bi|mdi|pi|icon) (xmark|times|close)$/,
  search: /^search$|\b(fa|bi|mdi|pi|icon) (search|magnify|magnifying glass)$/,
  filter: /^filter( list| alt)?$|\b(fa|bi|mdi|pi|icon) (filter|funnel)$/,
  settings: /^settings$|\b(fa|bi|mdi|pi|icon) (cog|gear)$/,
});

/** @type {{name: string, shades: number[]}[] | undefined} */
let table;
/** @type {Map<string, string>} by markup, since every row of a table has the same icons */
const remembered = new Map();

/** Scales shades so that the product of two sketches is their correlation. @param {number[]} shades */
function standardized(shades) {
  const mean = shades.reduce((sum, shade) => sum + shade) / shades.length;
  const length = Math.hypot(...shades.map((shade) => shade - mean)) || 1;
  return shades.map((shade) => (shade - mean) / length);
}

/** @param {number[]} sketch */
function nearestShape(sketch) {
  table ??= SHAPES.map(([name, digits]) => ({ name, shades: standardized([...digits].map((digit) => parseInt(digit, 16))) }));
  const own = standardized(sketch);
  const scores = table.map(({ shades }) => shades.reduce((sum, shade, index) => sum + shade * own[index], 0));
  const best = Math.max(...scores);
  return best >= LIKENESS ? table[scores.indexOf(best)].name : "";
}

/** @param {El} svg */
function shapeOf(svg) {
  const markup = drawingOf(svg).innerHTML + svg.innerHTML;
  if (!remembered.has(markup) && remembered.size < MAX_REMEMBERED) {
    const sketch = sketchOf(svg);
    remembered.set(markup, sketch ? nearestShape(sketch) : "");
  }
  return remembered.get(markup) ?? "";
}

/** Lists what the icons in a control are called in the markup. @param {El} control */
export const iconNames = (control) => all(control, "i, svg, use, [class*=icon]").slice(0, 4).flatMap((icon) =>
  [...icon.classList, ...["data-icon", "data-testid", "href"].map((name) => attribute(icon, name).split("#").at(-1) ?? "")]).filter(Boolean);

/** Lists the names that are given to a control's icons as such, which say more than any class. @param {El} control */
export const namedIcons = (control) => all(control, "[data-icon]").slice(0, 1).map((icon) => attribute(icon, "data-icon"));

/** Returns what the one icon of a control shows, such as "delete", or nothing. @param {El} control @param {string[]} glyphs its characters and ligatures */
export function iconOf(control, glyphs) {
  const drawn = control.localName === "svg" ? [control] : all(control, "svg");
  if (drawn.length > 1) return "";
  const called = [...glyphs, ...iconNames(control)].map((name) => name.replace(/[-_]/g, " ").toLowerCase());
  return (drawn.length && shapeOf(drawn[0])) || (CALLED.find(([, pattern]) => called.some((name) => pattern.test(name)))?.[0] ?? "");
}
