// Answers that come over a WebSocket or an event stream. Nothing ties such an answer to its question, so time does.
import { listen, state } from "./state.js";

const CAUSED_WITHIN = 600; // ms after input. A later message is a heartbeat
const PROMPT_ANSWER = 2000; // the screen has not settled until an answer comes or this has passed
const LATE_ANSWER = 5000; // an answer is expected for this long
const AFTERWORD = 1000; // the first answer may be a mere receipt, so another is expected for this long

/** @typedef {{openedAt: number, askedAt: number, answeredAt: number, ignores: boolean}} Exchange */
/** @type {Map<WebSocket | EventSource, Exchange>} */
const channels = new Map();

/** @template {typeof WebSocket | typeof EventSource} Kind @param {Kind} kind @returns {Kind} */
const watched = (kind) => new Proxy(kind, {
  construct(target, given, subclass) {
    const channel = Reflect.construct(target, given, subclass);
    const exchange = { openedAt: performance.now(), askedAt: -Infinity, answeredAt: -Infinity, ignores: false };
    channels.set(channel, exchange);
    const answered = () => { exchange.answeredAt = performance.now(); };
    listen.call(channel, "message", answered);
    // A stream's events have names of the app's choosing.
    channel.addEventListener = (/** @type {Parameters<typeof listen>} */ ...listener) => {
      if (!["open", "error", "close"].includes(listener[0])) listen.call(channel, listener[0], answered);
      listen.apply(channel, listener);
    };
    return channel;
  },
});
window.WebSocket = watched(WebSocket);
window.EventSource = watched(EventSource);

/** @param {Exchange | undefined} exchange */
function ask(exchange) {
  const now = performance.now();
  if (!exchange || now - Math.max(state.inputAt, exchange.openedAt) > CAUSED_WITHIN) return;
  exchange.askedAt = now;
}

const sendOnSocket = WebSocket.prototype.send;
/** @param {Parameters<typeof sendOnSocket>[0]} data */
WebSocket.prototype.send = function (data) {
  ask(channels.get(this));
  sendOnSocket.call(this, data);
};

// A stream is asked by an ordinary request.
function askStreams() {
  for (const [channel, exchange] of channels) if (channel instanceof EventSource && state.inputAt) ask(exchange);
}
const [plainFetch, sendRequest] = [window.fetch, XMLHttpRequest.prototype.send];
window.fetch = (...given) => {
  askStreams();
  return plainFetch.apply(window, given);
};
/** @param {Parameters<typeof sendRequest>[0]} body */
XMLHttpRequest.prototype.send = function (body) {
  askStreams();
  sendRequest.call(this, body);
};

/** The motion that each open channel stands for. */
export function channelMotions() {
  const now = performance.now();
  for (const channel of channels.keys()) if (channel.readyState === channel.CLOSED) channels.delete(channel);
  return [...channels.values()].map((exchange) => {
    const waited = now - exchange.askedAt;
    if (exchange.answeredAt >= exchange.askedAt) return waited < AFTERWORD && state.inputAt ? "expected" : "unknown";
    exchange.ignores ||= waited > PROMPT_ANSWER; // so that a channel that never answers holds up only one step
    return !exchange.ignores ? "loading" : waited < LATE_ANSWER ? "expected" : "unknown";
  });
}
