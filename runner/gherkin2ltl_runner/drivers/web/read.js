// One reading: the page as a list of widgets, in reading order.
const MAX_WIDGETS = 5000;
const SPACES = /(?!(?<=\d)[\u00a0\u2009\u202f]\d)\s+/g; // but not one that groups digits
const UNREAD = new Set(["script", "style", "noscript", "template", "head", "iframe", "datalist", "title", "desc"]);
const LEAVES = new Set(["input", "select", "textarea", "img", "canvas", "progress"]);
const VERBS = { field: ["type", "tap"], slider: ["type"], select: ["select", "tap"], checkbox: ["check", "tap"],
  radio: ["check", "tap"], file: ["attach"], button: ["tap"], link: ["tap"], tab: ["tap"], option: ["tap"], surface: ["tap"] };

const handles = new WeakMap();
const elements = new Map();
function handleOf(element) {
  if (!handles.has(element)) {
    handles.set(element, String(elements.size));
    elements.set(handles.get(element), new WeakRef(element));
  }
  return handles.get(element);
}

class Reader {
  constructor(selectors) {
    this.widgets = [];
    this.matched = selectors.map((selector) => [selector, new Set(select(selector))]);
    this.styled = styleSheetSelectors();
    this.curtain = curtain();
    this.modal = [...document.querySelectorAll("dialog:modal, [aria-modal=true]")].findLast((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
    this.busy = false;
    this.passage = null; // the text widget that is being written
    this.last = null; // the last piece of text in this line of flow
    this.space = false;
    this.range = document.createRange();
  }

  add(element, role, box, outer, details) {
    const widget = { role, text: "", parent: outer.parent, box: corners(box), handle: handleOf(element), place: outer.place, ...details };
    if (outer.concealed) widget.concealed = true;
    if (outer.message) widget.message = true;
    if (outer.live) widget.live = true;
    widget.index = this.widgets.push(widget) - 1;
    return widget;
  }

  breakLine() {
    this.passage = this.last = null;
  }

  text(node, outer) {
    const words = node.data.replace(outer.keepsLines ? /[^\S\n]+/g : SPACES, " ");
    if (!words.trim()) return void (this.space ||= words !== "");
    this.range.selectNodeContents(node);
    const boxes = [...this.range.getClientRects()].filter((box) => hasArea(overlap(box, outer.clip)));
    if (outer.icon || (!outer.concealed && (outer.invisible || !boxes.length))) return void outer.owner?.unseen.push(words.trim());
    const box = this.range.getBoundingClientRect();
    const { last } = this;
    const gap = last?.box && boxes[0] && (Math.abs(boxes[0].left - last.box.right) > 2 || boxes[0].top >= last.box.bottom - 2);
    const glue = !last ? null : this.space || words[0] === " " || gap || (last.owner && outer.owner && last.owner !== outer.owner) ? " " : "";
    let widget = outer.owner ?? this.passage;
    if (!widget) {
      const verbs = outer.inRow ? [...(outer.hearsClicks ? ["tap"] : []), ...(outer.hearsDoubleClicks ? ["double_tap"] : [])] : [];
      widget = this.passage = this.add(outer.element, outer.heading ? "heading" : "text", box, outer, { verbs });
    } else if (!outer.owner) {
      const [left, top, right, bottom] = widget.box;
      widget.box = corners({ left: Math.min(left, box.left), top: Math.min(top, box.top), right: Math.max(right, box.right), bottom: Math.max(bottom, box.bottom) });
    }
    if (!widget.text && glue !== null) widget.glue = glue;
    widget.text += (widget.text ? glue ?? "\n" : "") + words.trim();
    this.last = { box: boxes.at(-1), owner: outer.owner };
    this.space = words.endsWith(" ");
  }

  // Words that a style sheet puts before or after an element's own.
  generated(element, pseudo, inner) {
    const words = this.styled.worded && element.matches(this.styled.worded) && generatedWords(element, pseudo);
    if (!words || inner.invisible || !hasArea(overlap(inner.box, inner.own))) return;
    this.breakLine();
    this.add(element, "text", inner.box, inner, { text: words, verbs: [] });
  }

  element(element, outer) {
    if (UNREAD.has(element.localName) || this.widgets.length > MAX_WIDGETS) return;
    if (element.localName === "br") return void (this.passage || outer.owner ? (this.last = null) : this.breakLine());
    const style = getComputedStyle(element);
    const inner = this.contextInside(element, style, outer);
    if (!inner) return;
    this.busy ||= !inner.invisible && hasArea(overlap(inner.box, inner.own)) && isBusy(element);
    const isBlock = !/^(inline|contents)/.test(style.display);
    if (isBlock) this.breakLine();
    const widget = this.widgetFor(element, style, outer, inner);
    if (widget) {
      this.passage = null;
      inner.parent = widget.index;
      inner.inRow ||= widget.role === "row";
      if (widget.unseen) inner.owner = widget;
    }
    if (!LEAVES.has(element.localName) && widget?.role !== "field") {
      this.generated(element, "::before", inner);
      for (const child of inVisualOrder(childrenOf(element), style)) {
        if (child.nodeType === Node.TEXT_NODE) this.text(child, inner);
        else if (child.nodeType === Node.ELEMENT_NODE) this.element(child, inner);
      }
      this.generated(element, "::after", inner);
    }
    if (widget) this.finish(widget, element);
    if (isBlock || (widget && LEAVES.has(element.localName))) this.breakLine();
  }

  // What holds for the element's contents, or null if nobody can see or reveal them.
  contextInside(element, style, outer) {
    const onHover = Boolean(this.styled.onHover) && element.matches(this.styled.onHover);
    const unseen = style.visibility !== "visible" || style.opacity === "0";
    const isCustomInput = element.localName === "input" && ["checkbox", "radio", "file"].includes(element.type);
    if ((style.display === "none" && !onHover && !isCustomInput) || facesAway(element, style)) return null;
    const inFront = !this.curtain || outer.inFront || isInFrontOf(this.curtain, element, style);
    const box = element.getBoundingClientRect();
    let clip = style.position === "fixed" ? viewport() : style.position === "absolute" ? outer.positionedClip : outer.clip;
    const own = clip;
    if (style.clip !== "auto" || CLIPS_ALL.test(style.clipPath) || style.contentVisibility === "hidden") clip = overlap(clip, hasArea(box) && style.clip !== "auto" && !/rect\((\d)px, \1px/.test(style.clip) ? box : { ...box, right: box.left });
    if (!["body", "html"].includes(element.localName) && !/^(inline|contents)$/.test(style.display) && style.overflow !== "visible") {
      const scrolls = /auto|scroll/.test(style.overflow) && hasArea(overlap(clip, box));
      const open = { ...(style.overflowX === "visible" && { left: -Infinity, right: Infinity }), ...(style.overflowY === "visible" && { top: -Infinity, bottom: Infinity }) };
      clip = scrolls ? EVERYWHERE : overlap(clip, { ...box.toJSON(), ...open });
    }
    return {
      ...outer, element, box, clip, own, inFront,
      positionedClip: style.position === "static" && style.transform === "none" ? outer.positionedClip : clip,
      concealed: outer.concealed || (onHover && (unseen || style.display === "none")),
      transparent: outer.transparent || style.opacity === "0",
      invisible: outer.transparent || unseen || style.display === "none" || !inFront,
      icon: isIconFont(style) || style.color === "rgba(0, 0, 0, 0)" && style.backgroundClip !== "text",
      keepsLines: style.whiteSpace.startsWith("pre"),
      cursor: style.cursor,
      heading: outer.heading || /^h[1-6]$/.test(element.localName) || element.getAttribute("role") === "heading",
      message: outer.message || isMessage(element, style),
      live: outer.live || isLive(element, style, box),
      disabled: outer.disabled || element.matches(":disabled, [aria-disabled=true]"),
      hearsClicks: outer.hearsClicks || hears(element, ["click"]),
      hearsDoubleClicks: outer.hearsDoubleClicks || hears(element, ["dblclick"]),
      place: `${outer.place}/${element.localName}${element.id ? `#${element.id}` : ""}.${element.classList[0] ?? ""}`,
    };
  }

  widgetFor(element, style, outer, inner) {
    const selectors = this.matched.filter(([, found]) => found.has(element)).map(([selector]) => selector);
    const [label] = labelsOf(element);
    let box = inner.box;
    let isSeen = !inner.invisible && (hasArea(overlap(box, inner.own)) || (element.childElementCount > 0 && style.overflow === "visible"));
    if (!isSeen && ["checkbox", "radio"].includes(element.type) && label?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
      [isSeen, box] = [hasArea(overlap(label.getBoundingClientRect(), outer.clip)), label.getBoundingClientRect()];
    }
    if (!isSeen && !inner.concealed && element.type !== "file") return null;
    let role = roleOf(element, style, outer.cursor);
    const ids = [testIdOf(element), element.id, element.getAttribute("name")].filter((id) => id && typeof id === "string");
    const hovers = element.localName !== "body" && hears(element, ["mouseenter", "mouseover"]) && element.textContent.length < 300;
    if (!role && !ids.length && !selectors.length && !hovers && !labelOf(element)) return null;
    if (role === "image" && outer.owner && !selectors.length) return void outer.owner.unseen.push(labelOf(element));
    role ??= "group";
    const isTapped = ["row", "image"].includes(role) && isClickable(element, style, outer.cursor);
    const isField = element.localName === "input" ? role !== "button" : ["field", "select", "slider"].includes(role);
    const verbs = [...(isTapped ? ["tap"] : VERBS[role] ?? [])].filter((verb) => verb !== "type" || !element.readOnly);
    const blocked = verbs.length && !inner.concealed && isSeen && isBlocked(element, box, this);
    return this.add(element, role, box, { ...inner, concealed: inner.concealed || !isSeen }, {
      ids: role === "group" && TAG_ROLES[element.localName] ? [...ids, ...(element.localName === "nav" ? ["navigation", "menu"] : [element.localName])] : ids,
      selectors,
      label: labelOf(element),
      verbs: blocked ? [] : [...verbs, ...(hovers ? ["hover"] : []), ...(hears(element, ["dblclick"]) && verbs.length ? ["double_tap"] : [])],
      enabled: !inner.disabled,
      focused: element.matches(":focus"),
      checked: checkedOf(element, role),
      ...(isField ? fieldDetails(element, role) : {}),
      ...(verbs.length && !LEAVES.has(element.localName) ? { unseen: [] } : {}),
      ...(element.localName === "input" && role === "button" ? { text: element.type === "image" ? "" : element.value || element.type } : {}),
      ...(role === "link" || element.type === "submit" ? this.destinationOf(element) : {}),
      ...(role === "group" && outer.owner ? { text: squeeze(element.textContent) } : {}),
    });
  }

  destinationOf(element) {
    if (element.form) return { submits: true, leaves_app: isElsewhere(element.form.getAttribute("action") ?? "") };
    const link = typeof element.href === "string" && !/^(#?$|javascript:)/.test(element.getAttribute("href")) ? element.href : "";
    return { link, leaves_app: Boolean(link) && (isElsewhere(link) || !/^https?:/.test(link) || element.hasAttribute("download")) };
  }

  finish(widget, element) {
    this.passage = null;
    if (widget.role === "select" && !element.options) widget.value = widget.text;
    if (!widget.unseen || widget.role === "field") return void delete widget.unseen;
    const hasWords = /[\p{L}\p{N}]/u.test(widget.text);
    if (!hasWords) widget.label ||= squeeze(element.title) || squeeze(widget.unseen.join(" ").replaceAll("_", " "));
    if (!hasWords && !widget.label) widget.ids.push(...element.classList);
    delete widget.unseen;
  }
}

function mainHeading() {
  const visible = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
  const heading = visible(":is(main, [role=main]) h1") ?? visible("h1:not(header *)") ?? visible("h1") ?? visible("h2");
  return squeeze(heading?.innerText);
}

function storageDigest() {
  try {
    const text = JSON.stringify(Object.entries(localStorage).sort());
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
    return String(hash);
  } catch {
    return ""; // a sandboxed page has no storage
  }
}

async function read({ selectors, locators, afterFrame }) {
  const pause = (ms, start) => new Promise((done) => { start(done); plainTimeout(done, ms); });
  if (document.readyState !== "complete") await pause(1000, (done) => listen.call(window, "load", () => plainTimeout(done)));
  if (afterFrame) await pause(50, (done) => requestAnimationFrame(() => plainTimeout(done)));
  const reader = new Reader(selectors);
  const page = { left: document.dir === "rtl" ? -Infinity : -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  const root = { parent: null, place: "", clip: page, positionedClip: page, hearsClicks: hears(document, ["click"]) };
  try {
    if (document.body) reader.element(document.body, root);
  } catch (error) {
    return JSON.stringify({ failure: String(error) });
  }
  if (locators) for (const widget of reader.widgets) widget.locator = xpathOf(elementAt(widget.handle));
  return JSON.stringify({
    widgets: reader.widgets,
    truncated: reader.widgets.length > MAX_WIDGETS,
    collapsed: hasCollapsed(),
    threw: state.failedAt >= state.inputAt,
    busy: reader.busy,
    storage: storageDigest(),
    url: location.href,
    title: squeeze(document.title),
    heading: mainHeading(),
    motion: motion(),
    scrolls: document.documentElement?.scrollHeight > innerHeight + 1,
    canGoBack: window.navigation?.canGoBack ?? history.length > 1,
    awake: [...state.wakeLocks].some((lock) => !lock.released),
    size: [innerWidth, innerHeight],
  }, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}
