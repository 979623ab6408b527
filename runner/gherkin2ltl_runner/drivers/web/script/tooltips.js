// Names a control that has no words by its tooltip.
import { boxOf, isShown } from "./boxes.js";
import { all, attribute, isWithin, squeeze } from "./dom.js";
import { listen } from "./state.js";

// Where libraries keep a tooltip's words. Bootstrap moves the title to one of these.
const TITLES = ["data-bs-title", "data-bs-original-title", "data-original-title", "data-tooltip-content", "data-tippy-content", "data-tip", "mattooltip"];
const MAX_LENGTH = 60; // characters
const MAX_GAP = 24; // pixels between a control and its tooltip

const openTooltips = () => all(document, "[role=tooltip], [class*=tooltip i], [id*=tooltip i]").filter((each) =>
  isShown(each) && !each.matches(":hover") && !each.querySelector("a, button, input") && each.innerText?.trim() && each.innerText.length <= MAX_LENGTH);

/** @type {WeakMap<EventTarget, string[]>} the tooltips that were open before the pointer came, and so are another's */
const leftOver = new WeakMap();
listen.call(window, "pointerover", (event) => {
  const [from, texts] = [Reflect.get(event, "relatedTarget"), openTooltips().map((each) => each.innerText)];
  for (const entered of event.composedPath()) if (entered instanceof Element && !entered.contains(from)) leftOver.set(entered, texts);
}, true);

/** Returns the words of a control's tooltip: from its markup, or from the one that the pointer has opened beside it. @param {El} control */
export function tooltipOf(control) {
  const title = TITLES.map((name) => squeeze(attribute(control, name))).find(Boolean);
  if (title || !control.matches(":hover")) return title;
  const own = boxOf(control);
  const beside = openTooltips().filter((each) => {
    const { left, top, right, bottom } = boxOf(each);
    const isBeside = Math.max(left - own.right, own.left - right, top - own.bottom, own.top - bottom) <= MAX_GAP;
    return isBeside && !isWithin(control, each) && !leftOver.get(control)?.includes(each.innerText);
  });
  const texts = new Set(beside.map((each) => squeeze(each.innerText)));
  return texts.size === 1 ? [...texts][0] : undefined;
}
