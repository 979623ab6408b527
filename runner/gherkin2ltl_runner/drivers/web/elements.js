// What one element is: its role, its names and its state.
const ARIA_ROLES = {
  button: "button", link: "link", checkbox: "checkbox", switch: "checkbox", menuitemcheckbox: "checkbox",
  radio: "radio", menuitemradio: "radio", tab: "tab", option: "option", menuitem: "option", treeitem: "option",
  combobox: "select", textbox: "field", searchbox: "field", slider: "slider", img: "image", progressbar: "progress",
  row: "row", listitem: "row", article: "row", list: "list", table: "list", grid: "list", listbox: "list",
  form: "form", search: "form", dialog: "dialog", alertdialog: "dialog",
  menu: "group", navigation: "group", group: "group", region: "group", radiogroup: "group", tabpanel: "group",
};
const TAG_ROLES = {
  button: "button", summary: "button", select: "select", textarea: "field", img: "image", canvas: "surface",
  progress: "progress", li: "row", tr: "row", article: "row", ul: "list", ol: "list", table: "list",
  form: "form", dialog: "dialog", nav: "group", header: "group", footer: "group", aside: "group",
  section: "group", fieldset: "group",
};
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button",
  checkbox: "checkbox", radio: "radio", file: "file", range: "slider",
};
const CONTAINERS = new Set(["row", "header", "list", "form", "dialog", "group"]);
const CLICKS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchend"];

const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const classesOf = (element) => element.getAttribute("class") ?? "";
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
// A form's fields shadow its properties by their names: <input name="labels">, <input name="children">.
const labelsOf = (element) => (element.localName === "form" ? [] : [...(element.labels ?? [])]);
const childElementsOf = (element) => [...element.querySelectorAll(":scope > *")];
const testIdOf = (element) => ["data-testid", "data-test", "data-test-id", "data-cy", "data-qa"]
  .map((name) => element.getAttribute(name)).find(Boolean);

function hears(element, types) {
  const react = element[Object.keys(element).find((key) => key.startsWith("__reactProps"))] ?? {};
  const named = Object.keys(react).map((key) => key.toLowerCase().replace("double", "dbl"));
  return types.some((type) => state.listeners.get(element)?.has(type) || element[`on${type}`] || named.includes(`on${type}`));
}

function roleOf(element, style, outerCursor) {
  const tag = element.localName;
  const aria = ARIA_ROLES[element.getAttribute("role")];
  if (tag === "input") return INPUT_ROLES[element.type] ?? "field";
  if (element.isContentEditable && !parentOf(element).isContentEditable) return "field";
  if (aria) return aria;
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (tag === "tr" && !element.querySelector(":scope > td")) return "header";
  if (tag === "tr" && element.parentElement.localName === "thead") return "header";
  if (TAG_ROLES[tag]) return TAG_ROLES[tag];
  if (/(^|\s)(modal|dialog|popup)(\s|$)/.test(classesOf(element)) && tag !== "body") return "dialog";
  if (isRepeated(element, style)) return "row";
  if (isClickable(element, style, outerCursor)) return "button";
  return tag === "svg" && labelOf(element) ? "image" : null;
}

function isRepeated(element, style) {
  if (element.childElementCount < 1 || element.localName === "p" || style.display.startsWith("inline")) return false;
  const isCardLayout = element.classList.contains("row") && element.parentElement?.closest(".card, .item, li, article");
  if (!isCardLayout && /(^|[\s_-])(row|item|card)(\s|$)/.test(classesOf(element))) return true;
  const outline = (each) => each && `${each.localName} ${classesOf(each)} ${childElementsOf(each).map((child) => child.localName)}`;
  const alike = [element.previousElementSibling, element.nextElementSibling].some((other) => outline(other) === outline(element));
  return alike && element.textContent.trim() !== "" && element.querySelector("button, a[href], [type=checkbox]") !== null;
}

function isClickable(element, style, outerCursor) {
  if (["body", "html"].includes(element.localName) || element.control) return false;
  if (style.cursor === "pointer" && outerCursor !== "pointer") return true;
  // A listener on something that holds controls or rows is there for their sake.
  return (hears(element, CLICKS) || element.hasAttribute("data-action")) && !element.querySelector("a[href], button, input, select, textarea, li, tr, h1")
    && element.textContent.length < 300;
}

function textOfIds(element, attribute) {
  const ids = (element.getAttribute(attribute) ?? "").split(/\s+/).filter(Boolean);
  return squeeze(ids.map((id) => element.getRootNode().getElementById?.(id)?.textContent).join(" "));
}

// A line for each block, since a label often holds a hint as well as the name.
function labelText(label) {
  const wordsOf = (node) => {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data.replace(/\s+/g, " ") : "";
    const { display, visibility } = getComputedStyle(node);
    if (node.matches("select, textarea, button") || display === "none" || visibility !== "visible") return "";
    const words = [...node.childNodes].map(wordsOf).join("");
    return display.startsWith("inline") && !node.matches("small, br") ? words : `\n${words}\n`;
  };
  return [...label.childNodes].map(wordsOf).join("").split("\n").map(squeeze).filter(Boolean).join("\n");
}

function labelOf(element) {
  const caption = element.querySelector(":scope > legend, :scope > caption, :scope > title");
  const names = [
    ...labelsOf(element).map(labelText),
    textOfIds(element, "aria-labelledby"),
    squeeze(element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? caption?.textContent),
  ];
  return [...new Set(names.filter(Boolean))].join("\n");
}

function checkedOf(element, role) {
  if (element.localName === "input") return ["checkbox", "radio"].includes(role) ? element.checked : null;
  const said = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => element.getAttribute(name)).find(Boolean);
  return said ? said === "true" : ["checkbox", "radio"].includes(role) ? false : null;
}

function fieldDetails(element, role) {
  const attribute = (name) => element.getAttribute(name) ?? "";
  const options = [...(element.options ?? [])];
  const value = element.options ? options.filter((option) => option.selected).map((option) => squeeze(option.label)).join(", ")
    : role === "file" ? [...element.files].map((file) => file.name).join(", ")
    : element.value ?? element.getAttribute("aria-valuenow") ?? element.innerText;
  return {
    value: ["checkbox", "radio"].includes(role) ? null : value,
    text: role === "select" && element.options ? value : "",
    hint: squeeze(attribute("placeholder") || attribute("aria-placeholder") || attribute("title")),
    help: squeeze(`${textOfIds(element, "aria-describedby")} ${textOfIds(element, "aria-errormessage")} ${attribute("title")}`),
    options: options.filter((option) => !option.disabled && !option.hidden).map((option) => squeeze(option.label)),
    invalid: element.validity?.valid === false || attribute("aria-invalid") === "true" || /(^|[\s-])(invalid|error)\b/.test(classesOf(element)),
    error: state.refused === element ? element.validationMessage : "",
    rules: [
      element.localName === "input" ? (element.type === "text" && attribute("inputmode")) || element.type : element.localName,
      element.required === true || attribute("aria-required") === "true",
      attribute("min"), attribute("max"), attribute("step"),
      Number(attribute("minlength")) || 0, Number(attribute("maxlength")) || 0, attribute("pattern"), attribute("autocomplete"),
    ],
  };
}

function isMessage(element, style) {
  const role = element.getAttribute("role");
  const live = role === "status" || element.hasAttribute("aria-live");
  return role === "alert" || /toast|snack/i.test(`${classesOf(element)} ${element.id}`) || (live && style.position === "fixed");
}

// Where a page puts words that may fade, without saying that they are a toast.
function isLive(element, style, box) {
  const floats = style.position === "fixed" && box.width * box.height < 0.15 * innerWidth * innerHeight;
  return floats || element.matches("[role=status], [aria-live], output") || /\b(flash|notice|notification|alert)\b/i.test(classesOf(element));
}

// A bar that shows a value is a figure, not a wait.
function isBusy(element) {
  return element.matches("[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])")
    || (/spinner|skeleton|loader/i.test(classesOf(element)) && element.getAnimations({ subtree: true }).some((each) => each.playState === "running"));
}

function select(selector) {
  const text = selector.replace(/^(css|xpath)=/, "");
  try {
    if (!/^[(.]*\//.test(text)) return [...document.querySelectorAll(text)];
    const found = document.evaluate(text, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  } catch {
    return []; // not a selector after all, so it is matched as a name
  }
}

// From the nearest id. Empty inside a shadow tree, where no XPath reaches.
function xpathOf(element) {
  if (element.getRootNode() !== document) return "";
  if (/^[\w-]+$/.test(element.id) && document.querySelectorAll(`[id="${element.id}"]`).length === 1) return `//*[@id="${element.id}"]`;
  if (!element.parentElement) return "/html";
  const alike = childElementsOf(element.parentElement).filter((other) => other.localName === element.localName);
  return `${xpathOf(element.parentElement)}/${element.localName}[${alike.indexOf(element) + 1}]`;
}
