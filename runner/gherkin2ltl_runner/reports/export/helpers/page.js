// Runs in each page before its own scripts. It notes the timers that an action starts, and reads the page's text.
(() => {
  const timers = new Map();
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (work, delay, ...rest) => {
    if (typeof work !== "function") return set(work, delay, ...rest);
    const id = set(() => (timers.delete(id), work.apply(window, rest)), delay);
    timers.set(id, Number(delay) || 0);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clear(id));

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const outwards = (element) => (element ? [element, ...outwards(parentOf(element))] : []);
  const childrenOf = (node) => (node.assignedNodes?.().length ? node.assignedNodes() : (node.shadowRoot ?? node).childNodes);
  const isOpaque = (style) => !style.backgroundColor.startsWith("rgba") && style.opacity === "1";

  /** Whether the text is drawn where a person can read it, or can scroll to it. */
  function isLegible(node) {
    const range = new Range();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    const chain = outwards(parentOf(node));
    const styles = chain.map((each) => getComputedStyle(each));
    const paper = styles.find(isOpaque)?.backgroundColor ?? "rgb(255, 255, 255)";
    const isCutOff = (element, style) => {
      const frame = element.getBoundingClientRect();
      const isOutside = box.top >= frame.bottom - 1 || box.left >= frame.right - 1 || box.bottom <= frame.top || box.right <= frame.left;
      return /^(hidden|clip)$/.test(style.overflow) && !element.matches("html, body") && isOutside;
    };
    if (box.height < 4 || box.right + scrollX <= 0 || box.bottom + scrollY <= 0) return false;
    if (styles[0].color === paper || /^rgba.*, 0\)$/.test(styles[0].color)) return false;
    if (styles.some((style, index) => Number(style.opacity) < 0.1 || isCutOff(chain[index], style))) return false;
    const modal = document.querySelector("dialog:modal") ?? [...document.querySelectorAll("[aria-modal=true]")].findLast((each) => each.checkVisibility());
    if (modal && !chain.includes(modal) && !chain.some((each) => each.matches("[role=alert], [role=status]"))) return false;
    const stack = document.elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    const depth = stack.findIndex((each) => chain.includes(each));
    return !stack.slice(0, Math.max(depth, 0)).some((each) => isOpaque(getComputedStyle(each)));
  }

  function read(root) {
    let [legible, possible] = ["", ""];
    const names = [];
    const visit = (node, outer) => {
      if (node.nodeType === Node.TEXT_NODE && outer.visibility === "visible") {
        const text = node.data.replace(outer.whiteSpace.startsWith("pre") ? /[ \t]+/g : /[ \t\r\n]+/g, " ");
        possible += text;
        legible += !text.trim() || isLegible(node) ? text : "\n";
      }
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const style = getComputedStyle(node);
      if (style.display !== "contents" && !node.checkVisibility()) return;
      const face = node.matches("input:is([type=submit], [type=button], [type=reset])") ? node.value : node.selectedOptions?.[0]?.label;
      const gap = node.localName === "br" || face ? "\n" : { inline: "", contents: "", "inline-block": " ", "table-cell": " " }[style.display] ?? "\n";
      const add = (text) => ((legible += text), (possible += text));
      if (style.visibility === "visible") names.push(node.ariaLabel, node.alt, node.title, node.value ? "" : node.placeholder);
      add(gap + (style.visibility === "visible" ? face ?? "" : ""));
      if (!node.matches("select, textarea")) for (const child of childrenOf(node)) visit(child, style);
      add(gap);
    };
    if (root) visit(root, getComputedStyle(root));
    const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
    return [lines(legible), lines([possible, ...names.filter((name) => typeof name === "string")].join("\n"))];
  }

  window.exportedTest = {
    read,
    forgetTimers: () => timers.clear(),
    hasTimer: (milliseconds) => [...timers.values()].some((delay) => delay <= milliseconds),
  };
})();
