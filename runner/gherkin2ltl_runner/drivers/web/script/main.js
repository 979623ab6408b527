// What the driver can call. The driver joins the modules into one script, each after those that it imports.
import { pauseAndResume } from "./hooks.js";
import { aim, aimThrough, blankSpot, landed } from "./aim.js";
import { calendarStep } from "./calendars.js";
import { begin } from "./causes.js";
import { elementAt, forget, handleOf } from "./dom.js";
import { advance } from "./motion.js";
import { beforeDrag, lifted } from "./dragging.js";
import { glance, read } from "./read.js";
import { scroll } from "./scrolling.js";
import { gauge, track } from "./sliders.js";
import { state } from "./state.js";
import { dropFile, fileRoutes, finishDoubleClick, touch } from "./synthetic.js";
import { choose, focus, keepsOnLeaving, readyForKey, startTyping, typed } from "./typing.js";

/** @type {Record<string, (element: any, given: any) => unknown>} each takes the element, if the call names one */
const actions = {
  aim, aimThrough, beforeDrag, blankSpot, calendarStep, choose, dropFile, fileRoutes, finishDoubleClick, focus, gauge, keepsOnLeaving, landed, pauseAndResume,
  lifted, readyForKey, scroll, startTyping, touch, track, typed,
  device: () => ({ hasTouch: navigator.maxTouchPoints > 0, size: [innerWidth, innerHeight] }),
};

/** @param {{name: string, handle: string, confined: boolean}} given */
async function call(given) {
  const element = elementAt(given.handle);
  state.confined = given.confined;
  if (given.handle && !element?.isConnected) return { problem: "it is no longer on the page" };
  forget();
  return (await actions[given.name](element, given)) ?? {};
}

Object.defineProperty(window, "__gherkin2ltl", { value: { read, glance, begin, advance, call, elementAt, handleOf } });
