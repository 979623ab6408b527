// The page's clock and timers, which can be moved forward.
import { enter, newJob, sitesOf } from "./causes.js";
import { plainTimeout } from "./state.js";

/** @type {Map<number | undefined, Timer>} by the id that the page was given */
export const timers = new Map();
const plainClear = window.clearTimeout.bind(window);
let skipped = 0; // ms

/** Converts one of the browser's own time stamps to the page's clock. @param {number} stamp */
export const onPageClock = (stamp) => stamp + skipped;

const realNow = performance.now.bind(performance);
performance.now = () => onPageClock(realNow());
// Vue compares an event's time with performance.now(), and drops an event that seems older than its listener.
const stampOf = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp")?.get;
Object.defineProperty(Event.prototype, "timeStamp", { get() { return onPageClock(stampOf?.call(this)); } });
const PlainDate = Date;
const dateNow = () => PlainDate.now() + skipped;
window.Date = PlainDate.prototype.constructor = new Proxy(PlainDate, {
  construct: (target, given, maker) => Reflect.construct(target, given.length ? given : [dateNow()], maker),
  get: (target, key) => (key === "now" ? dateNow : Reflect.get(target, key)),
});

/** @param {TimerHandler} callback @param {unknown} given the delay @param {unknown[]} rest @param {boolean} repeats */
function schedule(callback, given, rest, repeats) {
  const delay = Math.max(Number(given) | 0, 0);
  const work = typeof callback === "function" ? callback : () => window.eval(callback); // oxlint-disable-line no-eval
  const job = newJob(() => sitesOf(work, delay), delay);
  if (repeats) job.loop = { ...job.loop };
  const run = () => {
    if (repeats) arm(timer, Math.max(timer.due + delay, performance.now()));
    else timers.delete(id);
    enter({ ...job, isDirect: job.isDirect && !delay });
    try {
      work.apply(window, rest);
    } finally {
      // RxJS debounces by an interval that it clears at its first tick. One that goes on is a loop, and was from the start.
      if (timers.has(id)) job.loop.renews = true;
    }
  };
  const id = plainTimeout(run, delay);
  const timer = { job, delay, due: performance.now() + delay, run, handle: id };
  timers.set(id, timer);
  return id;
}

/** @param {Timer} timer @param {number} due */
function arm(timer, due) {
  plainClear(timer.handle);
  timer.due = due;
  timer.handle = plainTimeout(timer.run, Math.ceil(due - performance.now()));
}

window.setTimeout = (callback, delay, ...rest) => schedule(callback, delay, rest, false);
window.setInterval = (callback, delay, ...rest) => schedule(callback, delay, rest, true);
window.clearTimeout = window.clearInterval = (given) => {
  const id = Number(given);
  plainClear(timers.get(id)?.handle);
  timers.delete(id);
};

/** Moves the clock, the timers and the animations forward, and waits until the timers that are due have run. @param {number} span ms */
export function skip(span) {
  skipped += span;
  for (const timer of [...timers.values()].sort((one, other) => one.due - other.due)) arm(timer, timer.due);
  for (const animation of document.getAnimations().filter(runsOnTheClock)) animation.currentTime = Number(animation.currentTime) + span * animation.playbackRate;
  return new Promise((done) => plainTimeout(done));
}

/** @param {Animation} animation */
export const runsOnTheClock = ({ playState, timeline }) => playState === "running" && timeline instanceof DocumentTimeline;
