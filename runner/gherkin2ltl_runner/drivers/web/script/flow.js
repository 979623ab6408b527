// Text as a person reads it: pieces that stand in one line are joined, across any markup.
import { corners, hasArea, overlap, union } from "./boxes.js";
import { CLEAR } from "./colours.js";
import { isIconFont } from "./styles.js";

const SPACES = /(?!(?<=\d)[\u00a0\u2009\u202f]\d)\s+/g; // but not one that groups digits

export class Flow {
  /** @param {(box: Box, context: Context) => Widget} startPassage */
  constructor(startPassage) {
    this.startPassage = startPassage;
    /** @type {Widget | null} the text widget that is being written */
    this.passage = null;
    /** @type {{box: DOMRect | undefined, owner: Widget | undefined} | null} the last piece of text in this line */
    this.last = null;
    this.space = false;
    this.range = document.createRange();
  }

  breakLine() {
    this.passage = this.last = null;
  }

  /** A <br> starts a new line of the same passage. @param {Context} context */
  wrap(context) {
    if (this.passage || context.owner) this.last = null;
    else this.breakLine();
  }

  /** Gives the widget that the text went into, and the text's own box, unless it does not show. @param {Text} node @param {Context} context */
  write(node, context) {
    const { style, owner } = context;
    if (!node.data.trim()) return void (this.space ||= node.data !== "");
    const words = node.data.replace(style.whiteSpace.startsWith("pre") ? /[^\S\n]+/g : SPACES, " ");
    this.range.selectNodeContents(node);
    const lines = [...this.range.getClientRects()].filter((line) => hasArea(overlap(line, context.clip)));
    const isGlyph = isIconFont(style) || (style.color === CLEAR && style.backgroundClip !== "text");
    if (isGlyph || (!context.concealed && (context.invisible || !lines.length))) return void owner?.draft.unseen?.push(words.trim());
    const box = lines.length === 1 ? lines[0] : this.range.getBoundingClientRect();
    const glue = this.glueBefore(words, lines[0], owner);
    const widget = owner ?? (this.passage ??= this.startPassage(box, context));
    if (!owner && widget.text) {
      const [left, top, right, bottom] = widget.box;
      widget.box = corners(union(box, { left, top, right, bottom }));
    }
    if (!widget.text && glue !== null) widget.glue = glue;
    widget.text += (widget.text ? glue ?? "\n" : "") + words.trim();
    this.last = { box: lines.at(-1), owner };
    this.space = words.endsWith(" ");
    return { widget, box: overlap(box, context.clip) };
  }

  /** Null at the start of a line. @param {string} words @param {DOMRect | undefined} box @param {Widget | undefined} owner */
  glueBefore(words, box, owner) {
    const { last } = this;
    if (!last) return null;
    const isApart = last.box && box && (Math.abs(box.left - last.box.right) > 2 || box.top >= last.box.bottom - 2);
    return this.space || words[0] === " " || isApart || (last.owner && owner && last.owner !== owner) ? " " : "";
  }
}
