// Tracks which action, or the page's load, each piece of the page's work descends from.
//
// No script can hook `await`. But a task's promise callbacks all run before the next task, so the job that a task
// enters stays current until the task has ended. Work of unknown descent is put down to the latest cause.
import { listen, state } from "./state.js";

const RENEWING_AFTER = 200; // ms that a chain of work spends on repeating itself
const LEAST_ROUND = 10; // ms that each repeat counts for, since libraries pass ordinary work through zero timers
const STACK_FRAMES = 16; // enough to see past a framework's own wrappers

/** @param {{isLoad?: boolean, isTyping?: boolean, isReadOnly?: boolean}} kind @returns {Cause} */
const newCause = ({ isLoad = false, isTyping = false, isReadOnly = false }) => ({ isLoad, isTyping, isReadOnly, at: performance.now(), hasShown: false, spent: new Map() });

export const causes = {
  latest: newCause({ isLoad: true }),
  changes: 0, // to the page, by any work
  ownChanges: 0, // by work that is not background
  ownChangesRead: 0, // as of the last reading
};
/** @type {Job} for work that nobody asked for */
export const BACKGROUND = { cause: causes.latest, at: 0, spent: new Map(), loop: { renews: true }, isDirect: false };
/** @type {WeakMap<object, Job>} the job that the events at a target belong to */
export const owners = new WeakMap();
/** @type {Set<string>} */
const renewingSites = new Set();
/** @type {Job | null} */
let running = null;
/** @type {Job | null} */
let lastRun = null;
let entries = 0;
const taskEnds = new MessageChannel();
const post = MessagePort.prototype.postMessage.bind(taskEnds.port2);
taskEnds.port1.onmessage = (/** @type {MessageEvent} */ { data }) => { if (data === entries) running = null; };
for (const type of ["pointerdown", "pointerup", "keydown", "keyup", "input"]) listen.call(window, type, ({ isTrusted }) => { if (isTrusted) running = null; }, true);

/** Starts an action. What earlier ones left is no longer the latest cause's. @param {{isTyping: boolean, isReadOnly: boolean}} kind */
export function begin(kind) {
  causes.latest = newCause(kind);
  running = lastRun = null;
}

/** Forgets what the latest cause has repeated. What each of the runner's scrolls starts anew is no loop of the page's. */
export function forgetRepeats() {
  causes.latest.spent = new Map();
}

/** Makes a job current for the rest of this task. @param {Job | null} job */
export function enter(job) {
  running = lastRun = job;
  if (job?.cause === causes.latest) job.cause.spent = job.spent;
  post(++entries);
}

/** Returns the job whose work is running, or null if that is not known. */
export function currentJob() {
  const { event } = window;
  if (!event?.isTrusted || !event.target) return running;
  return owners.get(event.target) ?? owners.get(Reflect.get(event.target, "transaction")) ?? null;
}

/** Returns the job that threw. A rejected promise is reported in a task of its own. @param {Event} event */
export const jobThatThrew = ({ type }) => (type === "error" ? running : lastRun);

/**
 * Creates a job that descends from the running one.
 * @param {() => string[]} sites names for the place that starts it, by which a repeat is known
 * @param {number} cost ms that a round takes
 * @param {Job | null} parent
 * @returns {Job}
 */
export function newJob(sites = () => [], cost = 0, parent = currentJob()) {
  const cause = parent?.cause ?? causes.latest;
  const job = { cause, at: performance.now(), spent: parent?.spent ?? cause.spent, loop: parent?.loop ?? { renews: false }, isDirect: parent?.isDirect ?? true };
  const names = job.loop.renews ? [] : sites();
  if (!names.length) return job;
  // A debounce renews its timer for as long as keys keep coming.
  const earlier = parent && parent.at < state.inputAt && !cause.isLoad && cause === causes.latest ? new Map() : job.spent;
  job.spent = new Map(earlier);
  for (const name of names) job.spent.set(name, earlier.has(name) ? earlier.get(name) + Math.max(cost, LEAST_ROUND) : 0);
  const repeated = names.filter((name) => Number(job.spent.get(name)) >= RENEWING_AFTER || (!parent && renewingSites.has(name)));
  if (repeated.length) job.loop = { renews: true };
  if (cost >= RENEWING_AFTER) for (const name of repeated) renewingSites.add(name);
  return job;
}

/** Names the place that schedules a callback, by its stack and by its source. @param {Function} callback @param {number} delay */
export function sitesOf(callback, delay) {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", STACK_FRAMES);
  const stack = String(new Error().stack);
  Reflect.set(Error, "stackTraceLimit", limit);
  const source = Function.prototype.toString.call(callback);
  return source.includes("[native code]") ? [stack] : [stack, `${delay} ${source}`];
}

/**
 * Says how a job stands to the latest cause. "lingering" work is an action's, and may yet change the screen, but no
 * screen waits for it to settle: it renews itself, or a later action has begun.
 * @param {Job | null} job @returns {Standing}
 */
export function standing(job) {
  if (!job) return "own";
  const isLatest = job.cause === causes.latest;
  if (isLatest && !job.loop.renews) return "own";
  return job.cause.isLoad || (job.loop.renews && !isLatest) ? "background" : "lingering";
}

/** Notes a change to the page, by the work that is running. */
function noteChange() {
  const made = standing(currentJob());
  causes.changes++;
  if (made !== "background") causes.ownChanges++;
  if (made === "own") causes.latest.hasShown = true;
}

const observer = new MutationObserver(noteChange);
/** @param {Node} root */
export const watchForChanges = (root) => observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
watchForChanges(document);
listen.call(window, "toggle", noteChange, true); // a popover opens with no mutation
