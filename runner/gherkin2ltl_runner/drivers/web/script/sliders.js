// Sliders and spin buttons: where they are, and what they stand at.
import { boxOf, centreOf, isShown } from "./boxes.js";
import { all, attribute, classesOf, lineage, parentOf, textNodesIn } from "./dom.js";
import { nextFrame } from "./state.js";

const SLIDER = "[role=slider], input[type=range]";
const NUMBERS = /-?\d+(?:,\d{3})*(?:\.\d+)?/g;

/** Returns whether it is the thumb of a slider that has no role. @param {El} element */
export function isBareThumb(element) {
  if (!/(^|[\s_-])(handle|thumb|knob)(\s|$)/i.test(classesOf(element)) || element.closest(SLIDER)) return false;
  const track = lineage(element, 3).findLast((each) => /slider|range|track/i.test(classesOf(each)) && !/scroll|switch|toggle|carousel/i.test(classesOf(each)));
  return track !== undefined && !parentOf(track)?.querySelector(SLIDER) && !/scroll/i.test(classesOf(element));
}

/** Finds the part of a slider that a person takes hold of. @param {El} slider */
export function thumbOf(slider) {
  const around = lineage(slider, 4);
  return around.slice(around.findLastIndex((each) => getComputedStyle(each).clip !== "auto") + 1).find(isShown) ?? slider;
}

/** @param {El} slider */
export function trackOf(slider) {
  const length = (/** @type {El} */ each) => Math.max(boxOf(each).width, boxOf(each).height);
  const thumb = thumbOf(slider);
  return length(thumb) > 60 ? thumb : lineage(thumb, 4).find((each) => length(each) > 3 * length(thumb) && !/absolute/.test(getComputedStyle(each).position)) ?? thumb;
}

/** Returns the points of the lowest and the highest value, or null for a spin button. @param {El} slider */
export function track(slider) {
  slider.scrollIntoView({ block: "nearest", behavior: "instant" });
  const [{ left, top, right, bottom, width, height }, [x, y]] = [boxOf(trackOf(slider)), centreOf(boxOf(thumbOf(slider)))];
  const across = getComputedStyle(slider).direction === "rtl" ? [[right, y], [left, y]] : [[left, y], [right, y]];
  return { ends: slider.matches("[role=spinbutton]") ? null : height > width ? [[x, bottom], [x, top]] : across };
}

/** Reads a slider's value. If it states none, lists every number written near it, of which one may follow it. @param {El} slider */
export async function gauge(slider) {
  await nextFrame();
  const stated = slider.type === "range" ? slider.value : attribute(slider, "aria-valuenow");
  const around = lineage(trackOf(slider), 3).at(-1) ?? slider;
  const texts = () => [...textNodesIn(around).map((node) => node.data), ...all(around, "input").map((input) => input.value)];
  return {
    values: stated ? [Number(stated)] : (texts().join(" ").replaceAll("\u2212", "-").match(NUMBERS) ?? []).map((each) => Number(each.replaceAll(",", ""))),
    stated: Boolean(stated),
  };
}
