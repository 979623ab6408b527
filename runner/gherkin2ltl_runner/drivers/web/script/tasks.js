// Carries a cause through the work that waits for no clock: frames, posted tasks, promises and the database.
import { currentJob, enter, newJob, owners, sitesOf } from "./causes.js";
import { onPageClock } from "./clock.js";
import { listen, state } from "./state.js";

const FRAME_ROUND = 40; // ms that a repeated frame counts for, so that an endless animation is soon known

/** @type {Map<unknown, Job>} those that have yet to run */
export const tasks = new Map();

/** Replaces a method, if this browser has it. @param {any} holder @param {string} name @param {(plain: Function, self: any, given: any[]) => unknown} replacement */
export function hook(holder, name, replacement) {
  if (holder?.[name]) holder[name] = new Proxy(holder[name], { apply: replacement });
}

for (const [request, cancel] of [["requestAnimationFrame", "cancelAnimationFrame"], ["requestIdleCallback", "cancelIdleCallback"]]) {
  hook(window, request, (plain, _self, [callback, ...rest]) => {
    if (typeof callback !== "function") return plain(callback);
    const job = newJob(() => sitesOf(callback, 0), FRAME_ROUND);
    const id = plain((/** @type {unknown} */ given) => {
      tasks.delete(request + id);
      enter(job);
      callback(typeof given === "number" ? onPageClock(given) : given);
    }, ...rest);
    tasks.set(request + id, job);
    return id;
  });
  hook(window, cancel, (plain, _self, [id]) => {
    tasks.delete(request + id);
    plain(id);
  });
}

hook(Reflect.get(window, "Scheduler")?.prototype, "postTask", (plain, self, [callback, ...rest]) => {
  const job = newJob();
  tasks.set(job, job);
  return plain.call(self, () => {
    tasks.delete(job);
    enter(job);
    return callback();
  }, ...rest);
});

/** @type {WeakMap<MessagePort, {peer: MessagePort, sent: Job[]}>} */
const ports = new WeakMap();
window.MessageChannel = new Proxy(MessageChannel, {
  construct(target, given, subclass) {
    const channel = Reflect.construct(target, given, subclass);
    for (const [port, peer] of [[channel.port1, channel.port2], [channel.port2, channel.port1]]) {
      /** @type {Job[]} */
      const sent = [];
      ports.set(port, { peer, sent });
      listen.call(peer, "message", () => {
        const job = sent.shift();
        tasks.delete(job);
        if (job) owners.set(peer, job);
        else owners.delete(peer);
      });
    }
    return channel;
  },
});
hook(MessagePort.prototype, "postMessage", (plain, port, given) => {
  plain.apply(port, given);
  const { peer, sent } = ports.get(port) ?? {};
  if (!peer || !(peer.onmessage || state.listeners.has(peer))) return; // it has been handed to a worker or a frame
  const job = newJob();
  sent?.push(job);
  tasks.set(job, job);
});

/** Returns a promise like the given one, whose callbacks run as a job's work. @template T @param {Promise<T>} promise @param {Job | null} job */
export const carried = (promise, job) => promise.finally(() => enter(job));

/** @type {[any, string[]][]} */
const PROMISES = [
  [Response.prototype, ["json", "text", "blob", "arrayBuffer", "formData", "bytes"]],
  [Blob.prototype, ["text", "arrayBuffer"]],
  [ReadableStreamDefaultReader.prototype, ["read"]],
  [Reflect.get(window, "Scheduler")?.prototype, ["yield"]],
];
for (const [holder, names] of PROMISES) {
  for (const name of names) hook(holder, name, (plain, self, given) => carried(plain.apply(self, given), currentJob()));
}

/** @type {[any, string, string[]][]} what starts some work, and the events that end it */
const STORES = [[IDBFactory.prototype, "open", ["success", "error", "blocked"]], [IDBDatabase.prototype, "transaction", ["complete", "abort"]]];
for (const [holder, name, ends] of STORES) {
  hook(holder, name, (plain, self, given) => {
    const [target, job] = [plain.apply(self, given), newJob()];
    owners.set(target, job);
    tasks.set(job, job);
    for (const type of ends) listen.call(target, type, () => tasks.delete(job));
    return target;
  });
}
