// What the hooks have noted, and the browser's own functions from before they were hooked.

export const state = {
  /** @type {WeakMap<EventTarget, Set<string>>} */
  listeners: new WeakMap(),
  /** @type {WeakMap<Element, ShadowRoot>} */
  shadowRoots: new WeakMap(),
  /** @type {WeakSet<Element>} those that an IntersectionObserver watches */
  observed: new WeakSet(),
  /** @type {Set<WakeLockSentinel>} */
  wakeLocks: new Set(),
  /** @type {El | null} the field on which the browser shows its validation bubble */
  refused: null,
  /** @type {El | null} the field that the runner has just left, to close its pop-up */
  left: null,
  hasShadows: false,
  inputAt: 0,
  scrolledAt: 0,
  leavingAt: -Infinity,
  failedAt: -Infinity, // the last uncaught error
  confined: false,
};

// A sandbox that turns a page's scripts off also stops our timers. Such a page does not change, so nothing is waited for.
const isInert = matchMedia("(scripting: none)").matches;
/** @param {Function} callback */
const atOnce = (callback) => (Promise.resolve().then(() => callback(performance.now())), 0);
/** @type {Window["setTimeout"]} */
export const plainTimeout = isInert ? /** @type {any} */ (atOnce) : window.setTimeout.bind(window);
export const plainFrame = isInert ? atOnce : window.requestAnimationFrame.bind(window);
export const listen = EventTarget.prototype.addEventListener;

export function noteInput() {
  state.inputAt = performance.now();
  state.refused = null;
}

/** Waits until the page has been drawn again. A frame that is out of sight is never drawn. */
export const nextFrame = () => new Promise((done) => {
  plainFrame(() => plainTimeout(done));
  plainTimeout(done, 50);
});
