// An SVG icon as a small grey picture, which is the same whatever its size, colour and margin.
import { all, attribute, lineage, rootOf } from "./dom.js";

export const SIDE = 12; // cells
const CANVAS = 48; // pixels
const MAX_SHAPES = 24; // more make an illustration
const SHAPES = "path, circle, ellipse, rect, line, polyline, polygon";

/** Returns its outline as path data. @param {El} shape */
function pathOf(shape) {
  const size = (/** @type {string} */ name) => parseFloat(attribute(shape, name)) || 0;
  const [rx, ry] = [size("r") || size("rx"), size("r") || size("ry")];
  switch (shape.localName) {
    case "path": return attribute(shape, "d");
    case "line": return `M${size("x1")} ${size("y1")}L${size("x2")} ${size("y2")}`;
    case "rect": return `M${size("x")} ${size("y")}h${size("width")}v${size("height")}h${-size("width")}z`;
    case "polyline": return `M${attribute(shape, "points")}`;
    case "polygon": return `M${attribute(shape, "points")}z`;
    default: return `M${size("cx") - rx} ${size("cy")}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;
  }
}

/** Returns what holds its shapes: itself, or the symbol that it uses. @param {El} svg @returns {El} */
export function drawingOf(svg) {
  const use = /** @type {El | null} */ (svg.querySelector("use"));
  const address = use ? attribute(use, "href") || attribute(use, "xlink:href") : "";
  return (address.startsWith("#") && rootOf(svg).getElementById(address.slice(1))) || svg;
}

/** Draws it from its markup alone, so that one which shows only on hover has a picture too. @param {El} svg */
function inkOf(svg) {
  const drawing = drawingOf(svg);
  const shapes = drawing.matches(SHAPES) ? [drawing] : all(drawing, SHAPES).filter((shape) => !shape.closest("clipPath, mask"));
  const view = (attribute(drawing, "viewBox") || attribute(svg, "viewBox")).trim().split(/[\s,]+/).map(Number);
  const [left, top, width, height] = view.length === 4 ? view : [0, 0, ...["width", "height"].map((name) => parseFloat(attribute(svg, name)) || 24)];
  const pen = new OffscreenCanvas(CANVAS, CANVAS).getContext("2d", { willReadFrequently: true });
  if (!pen || shapes.length > MAX_SHAPES) return null;
  for (const shape of shapes) {
    const [path, style] = [new Path2D(pathOf(shape)), getComputedStyle(shape)];
    pen.setTransform(new DOMMatrix().scale(CANVAS / Math.max(width, height)).translate(-left, -top));
    const around = lineage(shape);
    for (const each of around.slice(0, around.indexOf(drawing)).toReversed()) {
      for (const { matrix: { a, b, c, d, e, f } } of Reflect.get(each, "transform")?.baseVal ?? []) pen.transform(a, b, c, d, e, f);
    }
    Object.assign(pen, { lineWidth: parseFloat(style.strokeWidth), lineCap: style.strokeLinecap, lineJoin: "round", globalAlpha: Number(style.opacity) });
    if (style.fill !== "none") pen.fill(path, /** @type {CanvasFillRule} */ (style.fillRule));
    if (style.stroke !== "none") pen.stroke(path);
  }
  return pen.getImageData(0, 0, CANVAS, CANVAS).data.filter((_, index) => index % 4 === 3);
}

/** Returns SIDE × SIDE shades from 0 to 15, centred on the ink and softened, or null if it has none. @param {El} svg */
export function sketchOf(svg) {
  const dots = [...(inkOf(svg) ?? [])].flatMap((shade, index) => (shade > 32 ? [{ x: index % CANVAS, y: Math.floor(index / CANVAS), shade }] : []));
  if (!dots.length) return null;
  const [[left, right], [top, bottom]] = [dots.map(({ x }) => x), dots.map(({ y }) => y)].map((each) => [Math.min(...each), Math.max(...each)]);
  const scale = (SIDE - 1) / Math.max(right - left, bottom - top, 1);
  const cells = Array.from({ length: SIDE * SIDE }, () => 0);
  for (const { x, y, shade } of dots) {
    const [across, down] = [x - (left + right) / 2, y - (top + bottom) / 2].map((offset) => offset * scale + (SIDE - 1) / 2);
    for (const column of [Math.floor(across), Math.floor(across) + 1]) {
      for (const row of [Math.floor(down), Math.floor(down) + 1]) {
        if (Math.min(column, row) >= 0 && Math.max(column, row) < SIDE) cells[row * SIDE + column] += shade * (1 - Math.abs(across - column)) * (1 - Math.abs(down - row));
      }
    }
  }
  const darkest = Math.max(...cells);
  return cells.map((cell) => Math.round((15 * cell) / darkest));
}
