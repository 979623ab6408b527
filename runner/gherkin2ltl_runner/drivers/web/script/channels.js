// Answers from a worker, a WebSocket or an event stream. Nothing ties such an answer to its question, so order and time do.
import { BACKGROUND, causes, newJob, owners, standing } from "./causes.js";
import { listen } from "./state.js";
import { hook } from "./tasks.js";

const PROMPT_ANSWER = 2000; // ms. The screen has not settled until an answer comes or this has passed
const AFTERWORD = 1000; // the first answer may be a mere receipt, so another is expected for this long

/** @typedef {{question: Job | null, isAnswered: boolean, ignores: boolean}} Exchange */
/** @type {Map<EventTarget, Exchange>} */
const channels = new Map();
export const sockets = { sent: 0 }; // the messages that actions have sent

/** @template {typeof WebSocket | typeof EventSource | typeof Worker} Kind @param {Kind} kind @returns {Kind} */
const watched = (kind) => new Proxy(kind, {
  construct(target, given, subclass) {
    const channel = Reflect.construct(target, given, subclass);
    /** @type {Exchange} */
    const exchange = { question: null, isAnswered: false, ignores: false };
    channels.set(channel, exchange);
    owners.set(channel, newJob());
    const answered = () => {
      const { question, isAnswered } = exchange;
      owners.set(channel, question && (!isAnswered || performance.now() - question.at < AFTERWORD) ? question : BACKGROUND);
      Object.assign(exchange, { isAnswered: true, ignores: false });
    };
    listen.call(channel, "message", answered);
    listen.call(channel, "error", answered);
    // A stream's events have names of the app's choosing.
    channel.addEventListener = (/** @type {Parameters<typeof listen>} */ ...listener) => {
      if (!["open", "close"].includes(listener[0])) listen.call(channel, listener[0], answered);
      listen.apply(channel, listener);
    };
    return channel;
  },
});
window.WebSocket = watched(WebSocket);
window.EventSource = watched(EventSource);
window.Worker = watched(Worker);

/** Notes a question, unless background work asks it. @param {EventTarget} channel @param {Job} job */
function ask(channel, job) {
  const exchange = channels.get(channel);
  if (exchange && standing(job) === "own") Object.assign(exchange, { question: job, isAnswered: false });
}

hook(WebSocket.prototype, "send", (plain, socket, given) => {
  plain.apply(socket, given);
  const job = newJob(() => ["send"]);
  if (!job.cause.isLoad) sockets.sent++;
  ask(socket, job);
});
hook(Worker.prototype, "postMessage", (plain, worker, given) => {
  plain.apply(worker, given);
  ask(worker, newJob(() => ["post"]));
});
hook(Worker.prototype, "terminate", (plain, worker) => {
  channels.delete(worker);
  plain.call(worker);
});

/** Notes an ordinary request as a question to every event stream. @param {Job} job */
export function askStreams(job) {
  if (!job.cause.isLoad) for (const channel of channels.keys()) if (channel instanceof EventSource) ask(channel, job);
}

/** Lists the motion that each open channel stands for. @param {number} horizon ms */
export function channelMotions(horizon) {
  for (const channel of channels.keys()) if ("CLOSED" in channel && Reflect.get(channel, "readyState") === channel.CLOSED) channels.delete(channel);
  return [...channels].map(([channel, exchange]) => {
    const idle = channel instanceof Worker ? "still" : "unknown";
    if (exchange.question?.cause !== causes.latest) return idle;
    const waited = performance.now() - exchange.question.at;
    if (exchange.isAnswered) return waited < AFTERWORD && !causes.latest.isLoad ? "expected" : idle;
    exchange.ignores ||= waited > PROMPT_ANSWER; // so that a channel that never answers holds up only one step
    return !exchange.ignores ? "loading" : waited < horizon ? "expected" : "unknown";
  });
}
