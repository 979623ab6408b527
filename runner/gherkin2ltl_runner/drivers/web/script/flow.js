// Text as a person reads it: pieces that stand in one line are joined, across any markup.
import { corners, hasArea, overlap, union } from "./boxes.js";
import { CLEAR } from "./colours.js";
import { isIconFont } from "./styles.js";

const SPACES = /(?!(?<=\d)[\u00a0\u2009\u202f]\d)\s+/g; // but not one that groups digits
const REST_OF_WORD = /^[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]*/u;

/** @param {Box} line @param {Box} clip */
const isBelow = (line, clip) => (line.top + line.bottom) / 2 > clip.bottom;

/**
 * Finds how much of a text comes before its first line that overflows.
 * @param {Text} node @param {(line: Box) => boolean} isOutside
 */
function fittingLength(node, isOutside) {
  const part = document.createRange();
  part.setStart(node, 0);
  let [fits, overflows] = [0, node.length];
  while (overflows - fits > 1) {
    const middle = Math.floor((fits + overflows) / 2);
    part.setEnd(node, middle);
    if ([...part.getClientRects()].some(isOutside)) overflows = middle;
    else fits = middle;
  }
  return fits;
}

/**
 * Returns the end of a text that a clamp or a one-line ellipsis cuts off. A word that shows in part is left out of it.
 * @param {Text} node @param {DOMRect[]} lines @param {Context} context
 */
function tailOf(node, lines, { clip, style }) {
  const isOneLine = lines.every((line) => line.top === lines[0].top);
  /** @param {Box} line */
  const isOutside = (line) => (isOneLine ? (style.direction === "rtl" ? clip.left - line.left : line.right - clip.right) > 1 : isBelow(line, clip));
  if (!lines.some(isOutside)) return "";
  const fits = fittingLength(node, isOutside);
  return node.data.slice(fits).replace(/\S/.test(node.data.charAt(fits - 1)) ? REST_OF_WORD : "", "");
}

/** Adds the minus sign that a style puts right before a figure. @param {Text} node @param {string} words @param {Context} context */
function signed(node, words, { element }) {
  if (node.previousSibling || !/^\p{Sc}?\d/u.test(words)) return words;
  const { content, display, marginRight, paddingRight } = getComputedStyle(element, "::before");
  const isSign = /^"[-−]"$/.test(content) && display === "inline" && !parseFloat(marginRight) && !parseFloat(paddingRight);
  return isSign ? `-${words}` : words;
}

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

  /** Starts a new line of the same passage, for a <br>. @param {Context} context */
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
    const shown = isClamped ? node.data.slice(0, fittingLength(node, (line) => isBelow(line, context.clip))) : node.data;
    const spaces = style.whiteSpace.startsWith("pre") ? /[^\S\n]+/g : SPACES;
    const words = signed(node, shown.replace(spaces, " "), context);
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
    const tail = isClamped || context.concealed ? "" : tailOf(node, allLines, context).replace(spaces, " ").trim();
    if (tail) {
      const end = [...widget.text].length; // in code points, as Python counts
      (widget.cut_off ??= []).push([end - [...tail].length, end]);
    }
    this.last = { box: lines.at(-1), owner };
    this.space = words.endsWith(" ");
    return { widget, box: overlap(box, context.clip) };
  }

  /**
   * Returns what joins the words to those before them, or null at the start of a line.
   * @param {string} words @param {DOMRect | undefined} box @param {Widget | undefined} owner
   */
  glueBefore(words, box, owner) {
    const { last } = this;
    if (!last) return null;
    const isApart = last.box && box && (Math.abs(box.left - last.box.right) > 2 || box.top >= last.box.bottom - 2);
    return this.space || words[0] === " " || isApart || (last.owner && owner && last.owner !== owner) ? " " : "";
  }
}
