// A frame as its outer page shows it: moved, scaled or turned, clipped, and partly covered.
import { boxOf, centreOf, encloses, overlap, topmostAt } from "./boxes.js";
import { lineage } from "./dom.js";

/** Returns the transform from the frame's own coordinates to this page's. @param {El} frame */
export function matrixOf(frame) {
  let turn = new DOMMatrix();
  for (const { transform, rotate } of lineage(frame).map((each) => getComputedStyle(each))) {
    const { a, b, c, d } = new DOMMatrix().rotate(parseFloat(rotate) || 0).multiply(new DOMMatrix(transform));
    turn = new DOMMatrix([a, b, c, d, 0, 0]).multiply(turn);
  }
  // The frame's real size accounts for what is left: `scale`, `zoom` and every translation.
  const [box, { offsetWidth: width, offsetHeight: height }, style] = [boxOf(frame), frame, getComputedStyle(frame)];
  const turned = mapped({ left: 0, top: 0, right: width, bottom: height }, turn);
  return new DOMMatrix().translate(...centreOf(box)).scale(box.width / (turned.right - turned.left), box.height / (turned.bottom - turned.top)).multiply(turn)
    .translate(frame.clientLeft + parseFloat(style.paddingLeft) - width / 2, frame.clientTop + parseFloat(style.paddingTop) - height / 2);
}

/** @param {Box} box @param {DOMMatrix} matrix @returns {Box} */
function mapped({ left, top, right, bottom }, matrix) {
  const points = [[left, top], [right, top], [left, bottom], [right, bottom]].map(([x, y]) => matrix.transformPoint({ x, y }));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** @param {Context} context of the frame's element @param {Box[]} covers @param {boolean} blocked */
export function viewInto({ element, box, ownClip }, covers, blocked) {
  const matrix = matrixOf(element);
  const inwards = (/** @type {Box} */ each) => mapped(overlap(each, box), matrix.inverse());
  /** @type {View} */
  const view = { clip: encloses(ownClip, box) ? null : inwards(ownClip), covers: covers.map(inwards), blocked };
  return { view, matrix: [matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f] };
}

/** Lists the points in a frame that this page leaves free, in this page's coordinates. @param {El} frame @param {Point[]} points */
export function throughFrame(frame, points) {
  const matrix = matrixOf(frame);
  const outer = points.map(([x, y]) => matrix.transformPoint({ x, y })).map(({ x, y }) => /** @type {Point} */ ([x, y]));
  return { points: outer.filter((point) => topmostAt(point) === frame), cover: topmostAt(outer[0]), first: outer[0] };
}
