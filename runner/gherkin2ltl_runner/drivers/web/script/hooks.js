// Runs before the page's own scripts. It notes what cannot be read off the DOM afterwards.
import { watchForChanges } from "./causes.js";
import { listen, noteInput, plainTimeout, state } from "./state.js";

/** @this {EventTarget | undefined} @param {Parameters<typeof listen>} given */
EventTarget.prototype.addEventListener = function (...given) {
  const target = this ?? window;
  state.listeners.set(target, (state.listeners.get(target) ?? new Set()).add(given[0]));
  return listen.apply(target, given);
};

const attachShadow = Element.prototype.attachShadow;
/** @param {ShadowRootInit} options */
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  state.shadowRoots.set(this, root);
  state.hasShadows = true;
  watchForChanges(root);
  return root;
};

const observe = IntersectionObserver.prototype.observe;
/** @param {Element} target */
IntersectionObserver.prototype.observe = function (target) {
  observe.call(this, target);
  state.observed.add(target);
};

for (const type of ["pointerdown", "pointerup", "keydown", "input"]) {
  listen.call(window, type, (event) => event.isTrusted && noteInput(), true);
}
for (const type of ["error", "unhandledrejection"]) listen.call(window, type, () => { state.failedAt = performance.now(); });
// A framework's error boundary catches what was thrown, and logs it.
const logError = console.error;
console.error = (...given) => {
  if (given.some((each) => each instanceof Error)) state.failedAt = performance.now();
  logError.apply(console, given);
};
listen.call(window, "invalid", (event) => {
  const field = /** @type {El} */ (event.target);
  // checkValidity() fires this too, but only a bubble moves the focus.
  plainTimeout(() => { if (field.matches(":focus")) state.refused = field; });
}, true);

/** @param {string | URL} url */
export const isElsewhere = (url) => URL.canParse(url, location.href) && ![location.origin, "null"].includes(new URL(url, location.href).origin);

if (window.navigation) {
  listen.call(window.navigation, "navigate", (event) => {
    const { url, sameDocument } = Reflect.get(event, "destination");
    if (state.confined && isElsewhere(url)) event.preventDefault();
    else if (!sameDocument) state.leavingAt = performance.now();
  });
}
const plainOpen = window.open;
window.open = (url, ...rest) => {
  state.leavingAt = performance.now();
  return state.confined && url && isElsewhere(url) ? null : plainOpen.call(window, url, ...rest);
};
listen.call(window, "click", ({ target }) => {
  if (target instanceof Element && target.closest("a[target=_blank], form[target=_blank] [type=submit]")) state.leavingAt = performance.now();
});

if (window.WakeLock) {
  const request = WakeLock.prototype.request;
  /** @param {Parameters<typeof request>} given */
  WakeLock.prototype.request = async function (...given) {
    const lock = await request.apply(this, given);
    state.wakeLocks.add(lock);
    return lock;
  };
}

/** Tells the page that it was hidden and shown again, since a headless page is never really hidden. */
export function pauseAndResume() {
  for (const hidden of [true, false]) {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
    window.dispatchEvent(new Event(hidden ? "blur" : "focus"));
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }
}
