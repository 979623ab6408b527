// Text as a person reads it: pieces that stand in one line are joined, across any markup.
import { corners, hasArea, overlap, union } from "./boxes.js";
import { CLEAR } from "./colours.js";
import { isIconFont } from "./styles.js";

const SPACES = /(?!(?<=\d)[\u00a0\u2009\u202f]\d)\s+/g; // but not one that groups digits

/** @param {Box} line @param {Box} clip */
const isBelow = (line, clip) => (line.top + line.bottom) / 2 > clip.bottom;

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
    this.range.selectNodeContents(node);
    const allLines = [...this.range.getClientRects()];
    const lines = allLines.filter((line) => hasArea(overlap(line, context.clip)));
    // A control keeps its whole text, since that is its name.
    const isClamped = !owner && lines.length > 0 && allLines.length > 1 && isBelow(allLines[allLines.length - 1], context.clip);
    const shown = isClamped ? this.above(node, context.clip) : node.data;
    const words = shown.replace(style.whiteSpace.startsWith("pre") ? /[^\S\n]+/g : SPACES, " ");
    const isGlyph = isIconFont(style) || (style.color === CLEAR && style.backgroundClip !== "text");
    if (isGlyph || (!context.concealed && (context.invisible || !lines.length))) return void owner?.draft.unseen?.push(words.trim());
    // What shows only on hover is no part of a text that shows now.
    if (context.concealed && owner && !owner.concealed) return void owner.draft.unseen?.push(words.trim());
    if (!owner && this.passage && Boolean(this.passage.concealed) !== Boolean(context.concealed)) this.breakLine();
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

  /** Cuts a text off where its lines leave the clip. @param {Text} node @param {Box} clip */
  above(node, clip) {
    const part = document.createRange();
    part.setStart(node, 0);
    let [fits, overflows] = [0, node.length];
    while (overflows - fits > 1) {
      const middle = Math.floor((fits + overflows) / 2);
      part.setEnd(node, middle);
      if ([...part.getClientRects()].some((line) => isBelow(line, clip))) overflows = middle;
      else fits = middle;
    }
    return node.data.slice(0, fits);
  }

  /** Null at the start of a line. @param {string} words @param {DOMRect | undefined} box @param {Widget | undefined} owner */
  glueBefore(words, box, owner) {
    const { last } = this;
    if (!last) return null;
    const isApart = last.box && box && (Math.abs(box.left - last.box.right) > 2 || box.top >= last.box.bottom - 2);
    return this.space || words[0] === " " || isApart || (last.owner && owner && last.owner !== owner) ? " " : "";
  }
}
