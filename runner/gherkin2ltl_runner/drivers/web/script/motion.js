// Whether the latest cause's work is done, and skipping the time that it would wait.
import { causes, standing } from "./causes.js";
import { channelMotions } from "./channels.js";
import { runsOnTheClock, skip, timers } from "./clock.js";
import { all, lineage } from "./dom.js";
import { listen, nextFrame, state } from "./state.js";
import { tasks } from "./tasks.js";

const GLANCE = 500; // ms. What an action shows for no longer than this is a part of its response, and no screen of its own
const REACTION_TIME = 1000; // nobody takes their next action sooner
const GLIMPSES = 4; // of an animation with several stages, when time is skipped
const LATE_NEWS = "mozInnerScreenX" in window ? 1000 : 0; // ms: Firefox is slow to report the requests that a page starts as it loads
const BUSIEST_FIRST = ["loading", "under_way", "expected", "unknown"];

let loadedAt = -Infinity;
listen.call(window, "load", () => void (loadedAt = performance.now()));

/** Lists the running animations that move, resize or fade something, and will end. */
export function movements() {
  const moves = /opacity|transform|translate|scale|rotate|height|width|visibility|margin|top|left|right|bottom/i;
  return document.getAnimations().filter(runsOnTheClock).flatMap(({ effect, currentTime, playbackRate }) => {
    if (!(effect instanceof KeyframeEffect) || !playbackRate) return [];
    const duration = Number(effect.getComputedTiming().endTime);
    const left = (playbackRate > 0 ? duration - Number(currentTime) : Number(currentTime)) / Math.abs(playbackRate);
    const keyframes = effect.getKeyframes();
    const properties = keyframes.flatMap(Object.keys).filter((name) => moves.test(name) && !/color|radius/i.test(name));
    // One that fades a message in and out again must be seen on its way.
    const stride = keyframes.length > 2 ? Math.min(left, duration / GLIMPSES) : left;
    return properties.length && duration < Infinity ? [{ target: effect.target, duration, stride, properties }] : [];
  });
}

/** Returns whether the page has buttons that only a script can serve, and no script listens to any of them yet. */
function awaitsHydration() {
  const buttons = all(document, "button[type=button], button:not(form *, [form], [popovertarget])");
  const listens = (/** @type {EventTarget} */ target) => Reflect.get(target, "onclick") || state.listeners.get(target)?.has("click");
  return buttons.length > 0 && !buttons.some((button) => [...lineage(button), document].some(listens));
}

/**
 * Says what a timer means for the page's motion.
 * A timer may be there to take away what the action has shown, such as a toast with its "Undo". So a long one is waited
 * out only if it cannot be: the action has shown nothing yet, or it was typing, or the page is not ready for input.
 * @param {Timer} timer @param {Patience} patience
 */
function motionOf({ job, delay }, { horizon, beforeAction }) {
  const { cause } = job;
  if (standing(job) === "background" || delay > horizon) return "unknown";
  if (standing(job) === "lingering") return job.loop.renews && performance.now() - Math.max(cause.at, state.inputAt) > horizon ? "unknown" : "expected";
  if (delay <= (beforeAction || cause.isLoad ? REACTION_TIME : GLANCE)) return "under_way";
  const isHarmless = cause.isLoad ? awaitsHydration() : !cause.hasShown || (cause.isTyping && job.isDirect);
  return isHarmless ? "under_way" : "expected";
}

/** Lists what waits for the clock, with the time that is left of each. @param {Patience} patience */
function timed(patience) {
  const ofLength = (/** @type {number} */ duration) => (duration <= REACTION_TIME ? "under_way" : duration <= patience.horizon ? "expected" : "unknown");
  return [
    ...[...timers.values()].map((timer) => ({ motion: motionOf(timer, patience), left: timer.due - performance.now() })),
    ...movements().map(({ duration, stride }) => ({ motion: ofLength(duration), left: stride, isDrawn: true })),
  ];
}

/** Lists the motions of the work that no clock can hurry. @param {number} horizon ms */
function untimed(horizon) {
  const now = performance.now();
  if (document.readyState !== "complete" || now - state.leavingAt < 300) return ["loading"];
  // A frame that is out of sight is never drawn, and a closed port delivers nothing.
  for (const [key, job] of tasks) if (now - job.at > REACTION_TIME) tasks.delete(key);
  const isAtWork = now - loadedAt < LATE_NEWS || [...tasks.values()].some((job) => standing(job) === "own");
  return [...channelMotions(horizon), isAtWork ? "under_way" : "still"];
}

/** Says whether the page will change by itself. @param {Patience} patience */
export function motion(patience) {
  const motions = [...untimed(patience.horizon), ...timed(patience).map((each) => each.motion)];
  return BUSIEST_FIRST.find((each) => motions.includes(each)) ?? "still";
}

/** Returns whether the latest cause has work left, however far off. */
export const hasWorkLeft = () =>
  [...timers.values()].some(({ job }) => standing(job) === "own") || channelMotions(Infinity).includes("expected");

/**
 * Skips to the next timer or the next end of an animation, if nothing but the clock is awaited.
 * @param {{limit: number, patience: Patience, settling: boolean}} how While `settling`, only for work that is under way.
 */
export async function advance({ limit, patience, settling }) {
  const scheduled = timed(patience).filter((each) => each.motion !== "unknown");
  const isAwaited = scheduled.some((each) => !settling || each.motion === "under_way");
  const isUnread = causes.ownChanges !== causes.ownChangesRead;
  if (!isAwaited || isUnread || untimed(patience.horizon).some((each) => each !== "still" && each !== "unknown")) return { skipped: 0, isWorthReading: true };
  const span = Math.ceil(Math.max(Math.min(limit, ...scheduled.map(({ left }) => left)), 0));
  const [changes, endsAnimation] = [causes.changes, scheduled.some((each) => "isDrawn" in each && each.left <= span)];
  await skip(span);
  if (endsAnimation) await nextFrame(); // its events come with the next frame
  return { skipped: span, isWorthReading: endsAnimation || changes !== causes.changes };
}
