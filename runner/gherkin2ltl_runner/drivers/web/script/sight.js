// What is laid out on the page and still cannot be seen: it is under an opaque layer, behind a modal, blurred, or in its background's colour.
import { areaOf, boxOf, encloses, hasArea, holdsPoint, nearestInView, overlap, viewport } from "./boxes.js";
import { CLEAR, backdropInside, colourOf, hasOpaqueBackground, isOpaqueImage, meltsInto } from "./colours.js";
import { classesOf, isWithin, lineage, memoized, parentOf, rootOf } from "./dom.js";
import { isBareModal } from "./modals.js";
import { isPaintedLater, levelsOf, levelsOfPseudo } from "./stacking.js";

const BAND = 200; // px. Paint is indexed by horizontal bands, so that a text is compared only with what is near it
const MAX_BANDS = 20; // taller paint is compared with every text
const ILLEGIBLE_BLUR = 0.25; // of the size of the letters
const MEDIA = new Set(["img", "svg", "canvas", "video", "iframe"]);
const POPUP_ROLES = "dialog, [popover], [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert]";
const DIALOGS = "dialog, [role$=dialog]";
const POPUP_CLASSES = /modal|dialog|pop(up|over|per)|drop-?down|menu|tooltip|toast|snack|drawer|picker|calendar/i;

/** @typedef {{context: Context, style: Style, box: Box, scroller: Scroller | null, pseudo?: string}} Paint */
/** @typedef {{node: Node, box: Box, context: Context, widget: Widget}} Piece a text node, or a widget's element */

export class Sight {
  /** @param {Box[]} outerCovers the outer page's layers over this frame */
  constructor(outerCovers) {
    this.outerCovers = outerCovers;
    /** @type {Piece[]} */
    this.pieces = [];
    /** @type {Map<number | "anywhere", Paint[]>} */
    this.paints = new Map();
    /** @type {Map<El, number>} */
    this.order = new Map();
    /** @type {El[]} */
    this.bareModals = [];
    this.window = viewport();
  }

  /** @param {Context} context @param {boolean} hasPaintedPseudo */
  noteElement(context, hasPaintedPseudo) {
    const { element, style, box } = context;
    this.order.set(element, this.order.size);
    if (context.invisible || context.concealed) return;
    if (isBareModal(element, style)) this.bareModals.push(element);
    if (style.backgroundColor !== CLEAR || style.backgroundImage !== "none" || style.backdropFilter !== "none" || MEDIA.has(element.localName)) {
      const scroller = context.scroller?.element === element ? context.scroller.outer : context.scroller;
      this.notePaint({ context, style, box: overlap(box, context.ownClip), scroller });
    }
    if (hasPaintedPseudo) for (const pseudo of ["::before", "::after"]) this.notePseudo(context, pseudo);
  }

  /** @param {Context} context @param {string} pseudo */
  notePseudo(context, pseudo) {
    const style = getComputedStyle(context.element, pseudo);
    const isFixed = style.position === "fixed";
    const isPlaced = isFixed || (style.position === "absolute" && context.style.position !== "static");
    if (!isPlaced || style.content === "none" || style.display === "none" || style.visibility !== "visible" || style.transform !== "none") return;
    const origin = isFixed ? this.window : context.box;
    const [left, top] = [origin.left + parseFloat(style.left), origin.top + parseFloat(style.top)];
    const box = { left, top, right: left + parseFloat(style.width), bottom: top + parseFloat(style.height) };
    this.notePaint({ context, style, box: isFixed ? box : overlap(box, context.clip), scroller: isFixed ? null : context.scroller, pseudo });
  }

  /** @param {Paint} paint */
  notePaint(paint) {
    if (!hasArea(paint.box)) return;
    const [first, last] = [Math.floor(paint.box.top / BAND), Math.floor(paint.box.bottom / BAND)];
    const bands = last - first > MAX_BANDS || !paint.scroller ? ["anywhere"] : Array.from({ length: last - first + 1 }, (_, n) => first + n);
    for (const band of /** @type {(number | "anywhere")[]} */ (bands)) {
      if (!this.paints.get(band)?.push(paint)) this.paints.set(band, [paint]);
    }
  }

  /** Lists the paint that may overlap a box, now or once it is scrolled into view. @param {Box} box @param {Scroller | null} scroller */
  paintsNear(box, scroller) {
    const heights = [(box.top + box.bottom) / 2, ...(scroller?.outer ? [nearestInView(box, { ...scroller, outer: null })[1]] : [])];
    const bands = new Set(heights.map((y) => Math.floor(y / BAND)));
    return [...bands, /** @type {const} */ ("anywhere")].flatMap((band) => this.paints.get(band) ?? []);
  }

  /** Finds what is out of sight. It is "covered" if a person could close what covers it, and otherwise "hidden". */
  judge() {
    /** @type {Map<Node, "hidden" | "covered">} */
    const verdicts = new Map();
    const isBehindModal = this.modalTest();
    for (const piece of this.pieces) {
      const { node, box, context } = piece;
      const near = this.paintsNear(box, context.scroller);
      const covers = near.filter((paint) => this.hides(paint, piece));
      const isText = node !== context.element;
      if (covers.some((paint) => this.isCurtain(paint))) verdicts.set(node, "hidden");
      else if (!covers.every(isPopup) || this.isUnderOuterCover(piece) || (isText && this.melts(piece, near))) {
        // A control keeps its name, so that a tap on it can say what is in the way.
        verdicts.set(node, isText && !context.owner ? "hidden" : "covered");
      } else if (covers.length || isBehindModal(context.element) || (isText && this.isBlurred(piece, near))) verdicts.set(node, "covered");
    }
    return verdicts;
  }

  /** Makes the test for whether an element is dimmed by the backdrop of an open dialog. */
  modalTest() {
    const dialogs = [...this.order.keys()].filter((each) => (each.matches(DIALOGS) || this.bareModals.includes(each)) && each.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
    const native = dialogs.findLast((each) => each.matches(":modal"));
    const backdrops = (this.paints.get("anywhere") ?? []).filter((paint) =>
      this.isCurtain(paint) && dims(paint) && (dialogs.length > 0 || isPopup(paint)));
    /** @param {Paint} backdrop @param {El} element */
    const isUnder = ({ context: { element: layer }, pseudo }, element) => (Boolean(pseudo) || !isWithin(element, layer))
      && isPaintedLater(pseudo ? levelsOfPseudo(layer, pseudo) : levelsOf(layer), levelsOf(element), (each) => this.order.get(each) ?? 0);
    return (/** @type {El} */ element) => (native
      ? levelsOf(element)[0]?.z !== Infinity && !isWithin(native, element)
      : backdrops.some((backdrop) => isUnder(backdrop, element)) && !dialogs.some((dialog) => isWithin(dialog, element)));
  }

  /** @param {Paint} paint */
  isCurtain(paint) {
    return !paint.scroller && areaOf(overlap(paint.box, this.window)) > 0.97 * areaOf(this.window);
  }

  /** Returns whether a filter on the text, or frosted glass over it, makes it illegible. @param {Piece} piece @param {Paint[]} near */
  isBlurred(piece, near) {
    const limit = () => ILLEGIBLE_BLUR * parseFloat(piece.context.style.fontSize);
    const own = blurAround(piece.context.element);
    return (own > 0 && own >= limit())
      || near.some((paint) => frostOf(paint) > 0 && this.hides(paint, piece, () => frostOf(paint) >= limit()));
  }

  /** @param {Paint} paint @param {Piece} piece @param {(paint: Paint) => boolean} isDense */
  hides(paint, { node, box, context }, isDense = isOpaque) {
    const isAround = this.isCurtain(paint) || encloses(paint.box, swept(box, context.scroller, paint));
    const isOwnPart = () => node === context.element && isWithin(paint.context.element, context.element);
    return isAround && isDense(paint) && !isOwnPart() && !this.goesBefore(context, box, paint) && this.isOver(paint, context, box);
  }

  /**
   * Returns whether the box comes before a sticky header, and so pushes it down when scrolled back into view.
   * @param {Context} context @param {Box} box @param {Paint} paint
   */
  goesBefore({ element }, box, paint) {
    const header = stickyAround(paint.context.element);
    if (!header || box.bottom > paint.box.top || (this.order.get(element) ?? 0) >= (this.order.get(header) ?? 0)) return false;
    // What is out of the flow pushes nothing, and a negative margin draws the header back over it.
    const styles = lineage(element).filter((each) => !isWithin(header, each)).map((each) => getComputedStyle(each));
    return parseFloat(getComputedStyle(header).marginTop) >= 0
      && styles.every((each) => each.position !== "absolute" && each.float === "none" && parseFloat(each.marginBottom) >= 0);
  }

  /** @param {Piece} piece */
  isUnderOuterCover({ box, context }) {
    return this.outerCovers.some((cover) => encloses(cover, swept(box, context.scroller, null)));
  }

  /** @param {Paint} paint @param {Context} context @param {Box} box */
  isOver({ context: { element: layer }, pseudo }, { element, scroller }, box) {
    if (!pseudo && isWithin(element, layer)) return false;
    const levels = pseudo ? levelsOfPseudo(layer, pseudo) : levelsOf(layer);
    const isLater = isPaintedLater(levels, levelsOf(element), (each) => this.order.get(each) ?? 0);
    if (isLater === false || pseudo) return Boolean(isLater);
    // Where the browser can be asked, it has the last word.
    const point = nearestInView(box, scroller);
    const stack = holdsPoint(box, point) ? rootOf(element).elementsFromPoint(...point) : [];
    return stack.includes(layer) && stack.includes(element) ? stack.indexOf(layer) < stack.indexOf(element) : Boolean(isLater);
  }

  /** Lists the opaque layers over a part of a frame that no scrolling would clear. @param {Context} context */
  layersOver(context) {
    const { box, scroller } = context;
    return [...new Set([...this.paints.values()].flat())].filter((paint) =>
      hasArea(overlap(paint.box, box)) && encloses(box, swept(box, scroller, paint)) && isOpaque(paint) && !isPopup(paint)
      && this.isOver(paint, context, overlap(paint.box, box))).map((paint) => paint.box);
  }

  /** Returns whether text has the colour of all that is behind it. @param {Piece} piece @param {Paint[]} near */
  melts({ box, context }, near) {
    const { element, style, backdrop, opacity } = context;
    const [red, green, blue, alpha] = colourOf(style.webkitTextFillColor);
    /** @param {Colour | null} colour */
    const matches = (colour) => colour !== null && meltsInto([red, green, blue, alpha * opacity], colour);
    const behind = near.filter((paint) => hasArea(overlap(paint.box, box)));
    /** @param {Paint} paint */
    const colourIn = (paint) => (MEDIA.has(paint.context.element.localName) ? null : backdropInside(paint.style, backdrop));
    if (!matches(backdrop) && !behind.some((paint) => paint.context.floats && matches(colourIn(paint)))) return false;
    if (element instanceof SVGElement || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return false;
    const others = behind.filter((paint) => paint.pseudo || !isWithin(element, paint.context.element));
    const isPlain = others.every((paint) => matches(colourIn(paint)));
    const isOnItsOwnColour = matches(backdrop) ? staysOnBackdrop(element, box) : others.some((paint) => encloses(paint.box, box) && !isWithin(paint.context.element, element) && isInnermost(paint, behind, this.order));
    return isPlain && isOnItsOwnColour && !lineage(element).some(altersColours);
  }
}

/** @param {Paint} paint @param {Paint[]} paints @param {Map<El, number>} order */
const isInnermost = (paint, paints, order) => paints.every((each) => (order.get(each.context.element) ?? 0) <= (order.get(paint.context.element) ?? 0));

/** Returns whether text stays inside the element whose background it inherits. @param {El} element @param {Box} box */
function staysOnBackdrop(element, box) {
  const ground = lineage(element).find((each) => getComputedStyle(each).backgroundColor !== CLEAR);
  return !ground || ground.matches("body, html") || encloses(boxOf(ground), box, 4);
}

/** Returns whether it paints or tints in a way that computed colours do not show, or is between two colours just now. */
const altersColours = memoized((/** @type {El} */ element) => {
  const style = getComputedStyle(element);
  const hasPaintedPseudo = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo))
    .some((each) => each.content !== "none" && each.position === "absolute" && (each.backgroundColor !== CLEAR || each.backgroundImage !== "none"));
  return hasPaintedPseudo || style.mixBlendMode !== "normal" || style.boxShadow.includes("inset") || style.backgroundClip === "text"
    || element.getAnimations().some((each) => each.playState === "running");
});

const isOpaque = memoized((/** @type {Paint} */ { context: { element, opacity }, style, pseudo }) =>
  opacity * (pseudo ? Number(style.opacity) : 1) > 0.97 && isUpright(element)
  && (hasOpaqueBackground(style) || (element instanceof HTMLImageElement && isOpaqueImage(element))));

/** @param {string} filter */
const radiusOf = (filter) => Number(/blur\(([\d.]+)px/.exec(filter)?.[1] ?? 0);

/** Finds the widest blur of an element and of those around it. @type {(element: El) => number} */
const blurAround = memoized((element) => {
  const parent = parentOf(element);
  return Math.max(radiusOf(getComputedStyle(element).filter), parent && !element.matches(":modal, :popover-open") ? blurAround(parent) : 0);
});

/** Finds how far a layer blurs what is behind it. One that a mask fades out leaves some of that sharp. */
const frostOf = memoized((/** @type {Paint} */ { context, style, pseudo }) =>
  (context.opacity * (pseudo ? Number(style.opacity) : 1) > 0.97 && style.maskImage === "none" ? radiusOf(style.backdropFilter) : 0));

/** @param {Paint} paint */
const dims = ({ context, style }) => colourOf(style.backgroundColor)[3] * context.opacity > 0.05;

/** Returns whether a layer is not turned. A turned layer fills only a part of its bounding box. @param {El} element */
const isUpright = (element) => new DOMMatrix(getComputedStyle(element).transform).b === 0;

/** Returns whether it is something that a person opened and can close again. */
const isPopup = memoized((/** @type {Paint} */ { context: { element } }) => element.querySelector(POPUP_ROLES) !== null
  || lineage(element).some((each) => !each.matches("body, html") && (each.matches(POPUP_ROLES) || POPUP_CLASSES.test(classesOf(each)))));

/** @type {(element: El) => El | null} */
const stickyAround = memoized((element) => {
  const parent = parentOf(element);
  return getComputedStyle(element).position === "sticky" ? element : parent && stickyAround(parent);
});

/**
 * Covers all the places to which scrolling can bring a box while a layer stays put.
 * @param {Box} box @param {Scroller | null} scroller @param {Paint | null} layer
 */
function swept(box, scroller, layer) {
  /** @param {Scroller} each */
  const carriesLayer = (each) => {
    for (let own = layer?.scroller; own; own = own.outer) if (own === each) return !layer || !stickyAround(layer.context.element);
    return false;
  };
  for (; scroller && !carriesLayer(scroller); scroller = scroller.outer) {
    const { room } = scroller;
    box = overlap(scroller.box, { left: box.left - room.right, top: box.top - room.bottom, right: box.right + room.left, bottom: box.bottom + room.top });
  }
  return box;
}
