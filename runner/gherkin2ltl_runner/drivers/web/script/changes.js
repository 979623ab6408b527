// Whether the page is as it was at the last walk, so that it need not be walked again.
import { causes } from "./causes.js";
import { all } from "./dom.js";
import { listen, state } from "./state.js";
import { ruleCount } from "./styles.js";

const EVENTS = ["pointerover", "pointerdown", "pointerup", "keydown", "input", "focusin", "focusout", "scroll", "load", "toggle", "invalid", "transitionend", "animationend"];

let changes = 0;
const count = () => void changes++;
for (const type of EVENTS) listen.call(document, type, count, { capture: true, passive: true });

/** Returns a stamp that stays equal as long as nothing has happened that a walk could see. @param {boolean} roughly ignore what can change unseen */
export function pageStamp(roughly) {
  // No observer reaches into a shadow tree that the parser made, and an animation changes the page with no event.
  const isMoving = document.getAnimations().some(({ playState, effect }) => playState === "running" && !(roughly && effect?.getTiming().iterations === Infinity));
  if (isMoving || (state.hasShadows && !roughly)) count();
  const values = all(document, "input, select, textarea").map(({ value, checked }) => `${value} ${checked}`);
  return JSON.stringify([changes, causes.changes, values, ruleCount(), document.fonts.status, location.hash, innerWidth, innerHeight, scrollX, scrollY]);
}
