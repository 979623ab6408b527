// Whether a large page is as it was at the last walk, so that it need not be walked again.
import { all } from "./dom.js";
import { listen, state } from "./state.js";
import { styleSheetSelectors } from "./styles.js";

const EVENTS = ["pointerover", "pointerdown", "pointerup", "keydown", "input", "focusin", "focusout", "scroll", "load", "toggle", "invalid", "transitionend", "animationend"];

let changes = 0;
let isWatching = false;
const count = () => void changes++;

/** Equal as long as nothing has happened that a walk could see. */
export function pageStamp() {
  if (!isWatching) {
    new MutationObserver(count).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of EVENTS) listen.call(document, type, count, { capture: true, passive: true });
    isWatching = true;
  }
  // No observer reaches into a shadow tree, and an animation changes the page with no event.
  if (state.hasShadows || document.getAnimations().some(({ playState }) => playState === "running")) count();
  const values = all(document, "input, select, textarea").map(({ value, checked }) => `${value} ${checked}`);
  return JSON.stringify([changes, values, styleSheetSelectors().count, document.fonts.status, location.hash, innerWidth, innerHeight, scrollX, scrollY]);
}
