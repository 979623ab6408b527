// Runs before the page's own scripts. It notes what cannot be read off the DOM afterwards.
const SHORT_TIMER = 500; // ms: a debounce or a delayed redraw is part of the action
const LONG_TIMER = 10000;
const RECURRENCES = 4; // a timer that has been set this often with no input is a background loop

const state = {
  listeners: new WeakMap(),
  shadowRoots: new WeakMap(),
  timers: new Map(),
  intervals: new Set(),
  recurring: new Map(),
  wakeLocks: new Set(),
  refused: null, // the field on which the browser shows its validation bubble
  inputAt: 0,
  leavingAt: -Infinity,
  failedAt: -Infinity, // the last uncaught error
  confined: false,
};
const { setTimeout: plainTimeout, clearTimeout: plainClear, setInterval: plainInterval, open: plainOpen } = window;
const listen = EventTarget.prototype.addEventListener;

EventTarget.prototype.addEventListener = function (type, ...rest) {
  const target = this ?? window;
  state.listeners.set(target, (state.listeners.get(target) ?? new Set()).add(type));
  return listen.call(target, type, ...rest);
};

const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  state.shadowRoots.set(this, root);
  return root;
};

window.setTimeout = (callback, delay = 0, ...rest) => {
  if (typeof callback !== "function") return plainTimeout(callback, delay);
  const id = plainTimeout((...args) => {
    state.timers.delete(id);
    callback.apply(window, args);
  }, delay, ...rest);
  const now = performance.now();
  const key = `${delay} ${String(callback).slice(0, 80)}`;
  if (now - state.inputAt > 30) state.recurring.set(key, (state.recurring.get(key) ?? 0) + 1);
  state.timers.set(id, { at: now, delay: Number(delay), background: state.recurring.get(key) > RECURRENCES });
  return id;
};
window.setInterval = (...args) => {
  const id = plainInterval(...args);
  state.intervals.add(id);
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  state.timers.delete(id);
  state.intervals.delete(id);
  plainClear(id);
};

for (const type of ["pointerdown", "pointerup", "keydown", "input"]) {
  listen.call(window, type, (event) => {
    if (!event.isTrusted) return;
    state.inputAt = performance.now();
    state.refused = null;
  }, true);
}
for (const type of ["error", "unhandledrejection"]) listen.call(window, type, () => { state.failedAt = performance.now(); });
listen.call(window, "invalid", (event) => {
  const field = event.target;
  // checkValidity() fires this too, but only a bubble moves the focus.
  plainTimeout(() => { if (field.matches(":focus")) state.refused = field; });
}, true);

const isElsewhere = (url) => URL.canParse(url, location.href) && ![location.origin, "null"].includes(new URL(url, location.href).origin);
if (window.navigation) {
  listen.call(navigation, "navigate", (event) => {
    if (state.confined && isElsewhere(event.destination.url)) event.preventDefault();
    else if (!event.destination.sameDocument) state.leavingAt = performance.now();
  });
}
window.open = (url, ...rest) => {
  state.leavingAt = performance.now();
  return state.confined && url && isElsewhere(url) ? null : plainOpen.call(window, url, ...rest);
};
listen.call(window, "click", (event) => {
  if (event.target.closest?.("a[target=_blank], form[target=_blank] [type=submit]")) state.leavingAt = performance.now();
});

if (window.WakeLock) {
  const request = WakeLock.prototype.request;
  WakeLock.prototype.request = async function (...args) {
    const lock = await request.apply(this, args);
    state.wakeLocks.add(lock);
    return lock;
  };
}

function motion() {
  const now = performance.now();
  const timers = [...state.timers.values()];
  const own = timers.filter((timer) => !timer.background);
  if (document.readyState !== "complete" || now - state.leavingAt < 300) return "loading";
  if (own.some((timer) => timer.delay <= SHORT_TIMER && timer.at >= state.inputAt) || isAnimating()) return "under_way";
  if (own.some((timer) => timer.delay <= LONG_TIMER)) return "expected";
  return state.intervals.size || timers.some((timer) => timer.background) ? "unknown" : "still";
}

function isAnimating() {
  const moves = /opacity|transform|translate|height|width|visibility|top|left|right|bottom/i;
  return document.getAnimations().some(({ playState, effect }) =>
    playState === "running" && effect.getComputedTiming().endTime <= 1000 &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => moves.test(name) && !/color/i.test(name))));
}
