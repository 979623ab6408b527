// What only the page can add to the record of effects: whose work each request and error was, and what is stored.
import { BACKGROUND, causes, jobThatThrew, newJob, owners, standing } from "./causes.js";
import { askStreams, sockets } from "./channels.js";
import { listen } from "./state.js";
import { carried, hook } from "./tasks.js";

const MAX_UNREPORTED = 1000; // a tab that is never read must not grow without end
const REQUEST_ROUND = 100; // ms that a repeat of the very same request counts for

/** @type {{method: string, url: string, job: Job}[]} */
const requests = [];
/** @type {string[]} */
const backgroundErrors = [];
let changesRead = 0;

/** @param {string} method @param {string | URL} address @param {unknown} body */
function noteRequest(method, address, body) {
  const url = (URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : "").split("#")[0];
  const job = { ...newJob(() => [`${method} ${url} ${typeof body === "string" ? body : body && Math.random()}`], REQUEST_ROUND), isDirect: false };
  if (url.startsWith("http") && requests.push({ method: method.toUpperCase(), url, job }) > MAX_UNREPORTED) requests.shift();
  askStreams(job);
  return job;
}

hook(window, "fetch", (plain, _self, given) => {
  const [what, how] = given;
  const job = what instanceof Request ? noteRequest(how?.method ?? what.method, what.url, how?.body ?? what.body) : noteRequest(how?.method ?? "GET", String(what), how?.body);
  return carried(plain.apply(window, given), job);
});

/** @type {WeakMap<XMLHttpRequest, [string, string]>} */
const opened = new WeakMap();
hook(XMLHttpRequest.prototype, "open", (plain, request, given) => {
  opened.set(request, [String(given[0]), String(given[1])]);
  return plain.apply(request, given);
});
hook(XMLHttpRequest.prototype, "send", (plain, request, given) => {
  const [method, url] = opened.get(request) ?? ["", "about:blank"];
  owners.set(request, noteRequest(method, url, given[0]));
  return plain.apply(request, given);
});

// The browser never says that a shared worker's script has arrived.
if (window.SharedWorker) {
  window.SharedWorker = new Proxy(SharedWorker, {
    construct(target, given, subclass) {
      Object.assign(noteRequest("GET", String(given[0]), null), BACKGROUND);
      return Reflect.construct(target, given, subclass);
    },
  });
}

for (const type of ["error", "unhandledrejection"]) {
  listen.call(window, type, (event) => {
    const thrown = Reflect.get(event, type === "error" ? "error" : "reason");
    const job = jobThatThrew(event);
    if (job && (job.cause !== causes.latest || standing(job) === "background") && backgroundErrors.length < MAX_UNREPORTED) backgroundErrors.push(String(thrown?.message ?? thrown));
  });
}

/** @param {string} text */
function hash(text) {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (sum * 31 + text.charCodeAt(index)) | 0;
  return sum;
}

/** Returns a hash of each stored value, by its key. @param {"localStorage" | "sessionStorage"} name */
function storedIn(name) {
  try {
    return Object.entries(window[name]).sort().map(([key, value]) => [key.toWellFormed(), hash(value)]);
  } catch {
    return []; // a sandboxed page has no storage
  }
}

/** Returns what has happened since the last call. */
export function news() {
  const { sent } = sockets;
  sockets.sent = 0;
  const isQuiet = causes.ownChanges === causes.ownChangesRead && causes.changes > changesRead;
  [causes.ownChangesRead, changesRead] = [causes.ownChanges, causes.changes];
  return {
    requests: requests.splice(0).map(({ method, url, job }) => [method, url, standing(job), job.cause.isLoad && !job.loop.renews, job.cause.isLoad || job.cause === causes.latest ? null : job.cause.isReadOnly]),
    backgroundErrors: backgroundErrors.splice(0),
    socketMessages: sent,
    isQuiet,
    stored: [storedIn("localStorage"), storedIn("sessionStorage")],
  };
}

// The driver cannot block what a page sends as it closes, such as a draft of what a read-only action typed.
let isClosing = false;
for (const type of ["pagehide", "pageshow", "visibilitychange"]) {
  listen.call(window, type, ({ isTrusted }) => { if (isTrusted) isClosing = type === "pagehide" || document.hidden; }, true);
}
const isMuted = () => isClosing && causes.latest.isReadOnly;
hook(window, "fetch", (plain, _self, given) => (isMuted() ? new Promise(() => {}) : plain.apply(window, given)));
hook(Navigator.prototype, "sendBeacon", (plain, self, given) => isMuted() || plain.apply(self, given));
hook(XMLHttpRequest.prototype, "send", (plain, request, given) => (isMuted() ? undefined : plain.apply(request, given)));
