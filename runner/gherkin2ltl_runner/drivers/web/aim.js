// Getting ready to touch an element. The touch itself is real input, sent by the browser.
const elementAt = (handle) => elements.get(handle)?.deref();
const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && hasArea(element.getBoundingClientRect());

// The point to touch, or the point to hover over first, or why there is none.
function aim({ handle, across, down, confined }) {
  state.confined = confined;
  let element = elementAt(handle);
  if (!element?.isConnected) return { problem: "it is no longer on the page" };
  const label = labelsOf(element).find(isShown);
  if (label && !isShown(element)) element = label;
  let shown = element;
  while (shown && !isShown(shown)) shown = parentOf(shown);
  if (!shown) return { problem: "it is not visible" };
  const spots = across === null ? [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.15], [0.5, 0.85]] : [[across, down]];
  let cover;
  for (const block of ["nearest", "center", "start", "end"]) {
    shown.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    for (const box of [...shown.getClientRects()].filter(hasArea)) {
      for (const [x, y] of spots.map(([a, d]) => [box.left + Math.min(a * box.width, box.width - 1), box.top + Math.min(d * box.height, box.height - 1)])) {
        cover = topmostAt(x, y);
        if (reaches(cover, shown) && !takesOver(cover, shown, element)) return { x, y, hoverFirst: shown !== element };
      }
    }
  }
  return { problem: `it is covered by "${squeeze(cover?.textContent).slice(0, 40) || cover?.localName}"` };
}

// A tap meant for a row must not land on a button inside it.
function takesOver(top, shown, element) {
  const control = top.closest("a[href], button, input, select");
  return shown === element && control !== null && control !== element && element.contains(control) && control !== element.control;
}

// Focuses a field and selects its content. Values that are picked and not typed are set here.
function startTyping({ handle, text, confined }) {
  state.confined = confined;
  const element = elementAt(handle);
  if (!element?.isConnected) return { problem: "it is no longer on the page" };
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  element.focus();
  if (!element.matches(":focus-within")) return { problem: "it does not take the focus" };
  if (/^(date|time|month|week|datetime-local|color|range)$/.test(element.type)) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(element, text);
    if (text && !element.value) return { problem: `the browser takes a ${element.type} only in ISO form, as in 2030-12-31 or 14:30` };
    announce(element);
    return { done: true };
  }
  if (element.select) element.select();
  else getSelection().selectAllChildren(element);
  return { done: false };
}

function choose({ handle, text, confined }) {
  state.confined = confined;
  const element = elementAt(handle);
  const option = element?.isConnected && [...element.options].find((each) => squeeze(each.label) === text && !each.disabled);
  if (!option) return { problem: "it is no longer on the page" };
  element.focus();
  if (option.selected) return {};
  option.selected = true;
  announce(element);
  return {};
}

function announce(element) {
  state.inputAt = performance.now();
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

function scroll({ handle, text: direction }) {
  let element = elementAt(handle);
  if (!direction) return element?.scrollIntoView({ block: "center", behavior: "instant" }) ?? {};
  const scrolls = (each) => /auto|scroll/.test(getComputedStyle(each).overflow) && (each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth);
  element ??= topmostAt(innerWidth / 2, innerHeight / 2);
  while (element && !scrolls(element)) element = parentOf(element);
  if (!element || element === document.body) element = document.scrollingElement;
  const [width, height] = [element.clientWidth * 0.9, element.clientHeight * 0.9];
  const [left, top] = { up: [0, -height], down: [0, height], left: [-width, 0], right: [width, 0], top: [0, -1e7], bottom: [0, 1e7] }[direction];
  state.inputAt = performance.now();
  element.scrollBy({ left, top, behavior: "instant" });
  return {};
}

// A headless page is never really hidden, so it is told that it was.
function pauseAndResume() {
  for (const hidden of [true, false]) {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
    window.dispatchEvent(new Event(hidden ? "blur" : "focus"));
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }
  return {};
}

function confine({ confined }) {
  state.confined = confined;
  return {};
}

Object.defineProperty(window, "__gherkin2ltl", { value: { read, aim, startTyping, choose, scroll, pauseAndResume, confine, elementAt } });
