// Whether the page will change by itself: its timers, animations and open channels.
import { channelMotions } from "./sockets.js";
import { listen, plainTimeout, state } from "./state.js";

const SHORT_TIMER = 500; // ms: a debounce or a delayed redraw is part of the action
const SHORT_ANIMATION = 1000; // a longer one may be a toast's countdown, which must not be waited out
const RECURRENCES = 4; // a timer that has been set this often with no input is a background loop
const LATE_NEWS = "mozInnerScreenX" in window ? 1000 : 0; // ms: Firefox is slow to report the requests that a page starts as it loads
const BUSIEST_FIRST = ["loading", "under_way", "expected", "unknown"];

/** @type {Map<number | undefined, {at: number, delay: number, background: boolean}>} */
const timers = new Map();
/** @type {Map<number | undefined, {at: number, delay: number}>} */
const intervals = new Map();
/** @type {Map<string, number>} */
const recurring = new Map();
const { clearTimeout: plainClear, setInterval: plainInterval } = window;

window.setTimeout = (callback, delay = 0, ...rest) => {
  if (typeof callback !== "function") return plainTimeout(callback, delay);
  const id = plainTimeout(() => {
    timers.delete(id);
    callback.apply(window, rest);
  }, delay);
  const at = performance.now();
  const key = `${delay} ${String(callback).slice(0, 80)}`;
  if (at - lastStirred() > 30) recurring.set(key, (recurring.get(key) ?? 0) + 1);
  timers.set(id, { at, delay: Number(delay), background: (recurring.get(key) ?? 0) > RECURRENCES });
  return id;
};
window.setInterval = (...given) => {
  const id = plainInterval(...given);
  intervals.set(id, { at: performance.now(), delay: Number(given[1] ?? 0) });
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  timers.delete(id);
  intervals.delete(id);
  plainClear(id);
};

let loadedAt = -Infinity;
listen.call(window, "load", () => void (loadedAt = performance.now()));

const lastStirred = () => Math.max(state.inputAt, state.scrolledAt);

/** The running animations that move, resize or fade something, and will end. */
export function movements() {
  const moves = /opacity|transform|translate|scale|rotate|height|width|visibility|margin|top|left|right|bottom/i;
  return document.getAnimations().flatMap(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect)) return [];
    const duration = Number(effect.getComputedTiming().endTime);
    const properties = effect.getKeyframes().flatMap(Object.keys).filter((name) => moves.test(name) && !/color|radius/i.test(name));
    return properties.length && duration < Infinity ? [{ target: effect.target, duration, properties }] : [];
  });
}

/** @param {number} horizon milliseconds. What is due later than this after it was scheduled is not expected. */
export function motion(horizon) {
  if (document.readyState !== "complete" || performance.now() - state.leavingAt < 300) return "loading";
  /** @type {string[]} */
  const motions = [
    ...[...timers.values()].map(({ at, delay, background }) => {
      if (background || at < state.firstInputAt || delay > horizon) return "unknown";
      return delay <= SHORT_TIMER && at >= lastStirred() ? "under_way" : "expected";
    }),
    ...movements().map(({ duration }) => (duration <= SHORT_ANIMATION ? "under_way" : duration <= horizon ? "expected" : "unknown")),
    ...channelMotions(),
    ...(performance.now() - loadedAt < LATE_NEWS ? ["under_way"] : []),
    ...[...intervals.values()].map(({ at, delay }) => {
      // One that the last input started may be counting down, or polling for an answer.
      return state.inputAt && at >= state.inputAt && delay <= horizon && performance.now() - at < horizon ? "expected" : "unknown";
    }),
  ];
  return BUSIEST_FIRST.find((each) => motions.includes(each)) ?? "still";
}
