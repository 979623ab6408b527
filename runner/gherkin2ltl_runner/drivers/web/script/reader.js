// One walk through the page, which lists its widgets in reading order.
import { isBlocked } from "./blocking.js";
import { corners, hasArea, overlap } from "./boxes.js";
import { optionTexts } from "./comboboxes.js";
import { contextInside, pageContext } from "./context.js";
import { LEAVES, complete, describe } from "./controls.js";
import { all, attribute, childrenOf, handleOf, isElement, isText } from "./dom.js";
import { editorAround } from "./editors.js";
import { Flow } from "./flow.js";
import { isBusy } from "./roles.js";
import { promoteToRow, repeatsOf } from "./rows.js";
import { selectedBy } from "./selectors.js";
import { Sight } from "./sight.js";
import { state } from "./state.js";
import { generatedWords, inVisualOrder, styleSheetTests } from "./styles.js";
import { Columns, mayBeEdited } from "./tables.js";

const UNREAD = new Set(["script", "style", "noscript", "template", "head", "datalist", "title", "desc"]);

export class Reader {
  /** @param {ReadRequest} request @param {Set<Node>} hidden what an earlier walk has found to be out of sight */
  constructor(request, hidden) {
    this.request = request;
    this.hidden = hidden;
    /** @type {Widget[]} */
    this.widgets = [];
    this.count = 0; // of those that are sure to be kept
    this.busy = false;
    this.page = pageContext(request.view);
    /** @type {Scroller[]} */
    this.scrollers = [];
    /** @type {Context[]} the elements that an IntersectionObserver watches */
    this.watched = [];
    /** @type {{widget: Widget, context: Context, blocked: boolean}[]} */
    this.frames = [];
    this.matches = request.selectors.map((selector) => ({ selector, found: new Set(selectedBy(selector)) }));
    this.styled = styleSheetTests();
    this.sight = new Sight(request.view?.covers ?? []);
    this.columns = new Columns();
    this.flow = new Flow((box, context) => {
      const verbs = context.inRow ? [...(context.hearsClicks ? ["tap"] : []), ...(context.hearsDoubleClicks ? ["double_tap"] : [])] : [];
      return this.add(context.heading ? "heading" : "text", box, context, { verbs });
    });
    if (document.body) this.element(document.body, this.page);
  }

  /** @param {string} role @param {Box} box @param {Context} context @param {Partial<Widget>} details @returns {Widget} */
  add(role, box, { element, parent, place, column, concealed, message, live, tooltip }, details = {}) {
    const names = this.request.attributes.filter((name) => element.hasAttribute(name));
    const widget = {
      role, text: "", box: corners(box), handle: handleOf(element), place, column, verbs: [],
      concealed: concealed || undefined, message: message || undefined, live: live || undefined, tooltip: tooltip || undefined,
      attributes: names.length ? names.map((name) => [name, attribute(element, name)]) : undefined,
      ...details,
      draft: { element, parent, index: this.widgets.length },
    };
    this.widgets.push(widget);
    this.count++;
    return widget;
  }

  /** @param {El} element @param {Context} outer */
  element(element, outer) {
    if (UNREAD.has(element.localName) || this.count > this.request.maxWidgets) return;
    if (element.localName === "br") return this.flow.wrap(outer);
    const inner = contextInside(element, outer, this.styled.onHover(element));
    if (!inner) return;
    this.note(inner, this.styled.painted(element));
    const isBlock = !/^(inline|contents)/.test(inner.style.display);
    if (isBlock) this.flow.breakLine();
    const own = this.hidden.has(element) ? null : this.widgetFor(inner, outer);
    const role = own?.role ?? null;
    const alike = (!role || ["group", "button"].includes(role)) && !element.matches("button, a, [role], section, fieldset") && !outer.owner && repeatsOf(inner);
    const widget = own ?? this.placeholderFor(inner, Boolean(alike));
    if (widget) this.enter(widget, inner);
    if (role === "field") for (const button of element.isContentEditable ? [] : all(element, "button")) this.element(button, { ...inner, parent: outer.parent });
    else if (!LEAVES.has(element.localName)) this.contents(inner, this.styled.worded(element));
    if (widget) {
      const inside = () => this.widgets.slice(widget.draft.index + 1).filter((each) => !each.draft.dropped);
      this.flow.passage = null;
      if (role === "option") optionTexts.add(widget.text);
      if (alike) promoteToRow(widget, role, inside(), alike);
      complete(widget, inside, inner);
    }
    if (isBlock || (widget && LEAVES.has(element.localName))) this.flow.breakLine();
  }

  /** @param {Context} inner @param {boolean} hasPaintedPseudo */
  note(inner, hasPaintedPseudo) {
    const { element } = inner;
    this.sight.noteElement(inner, hasPaintedPseudo);
    this.columns.visit(inner);
    this.busy ||= !inner.invisible && isBusy(element) && hasArea(overlap(inner.box, inner.ownClip));
    if (state.observed.has(element) && element.localName !== "img") this.watched.push(inner);
    if (mayBeEdited(inner) && !inner.invisible && !isBlocked(element, element, inner.box, inner.scroller)) this.add("cell", inner.box, inner, { verbs: ["set"] });
  }

  /** @param {Context} inner @param {Context} outer */
  widgetFor(inner, outer) {
    const { element } = inner;
    const selectors = this.matches.filter(({ found }) => found.has(element)).map(({ selector }) => selector);
    const isFrameBlocked = this.request.view?.blocked ?? false;
    const found = describe(inner, outer, { isWatched: selectors.length > 0, isFrameBlocked });
    if (!found) return null;
    const widget = this.add(found.role, found.box, inner, { ...found.details, selectors: selectors.length ? selectors : undefined });
    if (found.ownsText) widget.draft.unseen = [];
    if (!widget.concealed) this.sight.pieces.push({ node: element, box: found.box, context: inner, widget });
    if (/^(i?frame|object)$/.test(element.localName) && !widget.concealed) {
      this.frames.push({ widget, context: inner, blocked: isFrameBlocked || isBlocked(element, element, inner.box, inner.scroller) });
    }
    const editor = editorAround(element);
    if (editor) this.editor = editor;
    return widget;
  }

  /** Adds a group that is kept only if its contents show it to be a row, or a list that draws on demand. @param {Context} inner @param {boolean} repeats */
  placeholderFor(inner, repeats) {
    if (inner.invisible || !(repeats || inner.scroller?.element === inner.element)) return null;
    const widget = this.add("group", inner.box, inner);
    widget.draft.dropped = true;
    this.count--;
    return widget;
  }

  /** @param {Widget} widget @param {Context} inner */
  enter(widget, inner) {
    this.flow.passage = null;
    inner.parent = widget;
    if (widget.draft.unseen) inner.owner = widget;
    if (widget.role === "row" && widget.verbs.includes("tap")) inner.hearsClicks = true;
    if (widget.role === "row") [inner.inRow, inner.inRecord] = [true, inner.inRecord || !inner.element.classList.contains("row")];
    if (inner.scroller?.element === inner.element && inner.element !== document.body) {
      inner.scroller.widget = widget;
      this.scrollers.push(inner.scroller);
    }
  }

  /** @param {Context} inner @param {boolean} isWorded whether a style sheet puts words before or after its own */
  contents(inner, isWorded) {
    if (isWorded) this.generated(inner, "::before");
    for (const child of inVisualOrder(childrenOf(inner.element), inner.style)) {
      if (this.editor === inner.element) break; // the rest is the editor's value, which is not text on the page
      if (isElement(child)) this.element(child, inner);
      const written = isText(child) && !this.hidden.has(child) && this.flow.write(child, inner);
      if (written && !inner.concealed) this.sight.pieces.push({ node: child, context: inner, ...written });
    }
    if (isWorded) this.generated(inner, "::after");
  }

  /** @param {Context} inner @param {string} pseudo */
  generated(inner, pseudo) {
    const text = generatedWords(inner.element, pseudo);
    if (!text || inner.invisible || !hasArea(overlap(inner.box, inner.ownClip)) || this.hidden.has(inner.element)) return;
    this.flow.breakLine();
    const widget = this.add("text", inner.box, inner, { text });
    this.sight.pieces.push({ node: inner.element, box: inner.box, context: inner, widget });
  }
}
