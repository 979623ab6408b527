// Colours, and whether a background lets anything through.

export const CLEAR = "rgba(0, 0, 0, 0)";
const INDISTINCT = 8; // of 255 in each channel: nobody reads text that differs from its background by less
const COLOURS = /(?:rgba?|hsla?|oklch|oklab|lab|lch|color)\([^)]*\)/g;

/** @type {Map<string, Colour>} */
const parsed = new Map();

/**
 * Draws on a canvas, which knows every colour syntax and image format, and returns the pixels.
 * @param {(pen: OffscreenCanvasRenderingContext2D) => void} draw
 */
function pixels(draw, side = 1) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true }));
  draw(pen);
  return [...pen.getImageData(0, 0, side, side).data];
}

/** @param {string} text @returns {Colour} */
export function colourOf(text) {
  let colour = parsed.get(text);
  if (!colour) {
    const [red, green, blue, alpha = 1] = text.startsWith("rgb") ? (text.match(/[\d.]+/g) ?? []).map(Number) : pixels((pen) => {
      pen.fillStyle = text;
      pen.fillRect(0, 0, 1, 1);
    }).map((value, channel) => (channel === 3 ? value / 255 : value));
    parsed.set(text, colour = [red, green, blue, alpha]);
  }
  return colour;
}

/** @param {Colour} top @param {Colour} under @returns {Colour} */
export function blended(top, under) {
  const [red, green, blue] = [0, 1, 2].map((channel) => top[channel] * top[3] + under[channel] * (1 - top[3]));
  return [red, green, blue, 1];
}

/** @param {Colour} ink @param {Colour} backdrop */
export const meltsInto = (ink, backdrop) => [0, 1, 2].every((channel) => Math.abs(ink[channel] - backdrop[channel]) * ink[3] < INDISTINCT);

/** Returns the plain colour behind an element's text, or null if there is none. @param {Style} style @param {Colour | null} outer */
export function backdropInside(style, outer) {
  if (style.backgroundImage !== "none") return null;
  const colour = colourOf(style.backgroundColor);
  return colour[3] === 0 ? outer : colour[3] === 1 ? colour : outer && blended(colour, outer);
}

/** @param {Style} style */
export function hasOpaqueBackground(style) {
  if (style.clipPath !== "none" || style.maskImage !== "none" || style.mixBlendMode !== "normal" || style.backgroundClip === "text") return false;
  const image = style.backgroundImage;
  if (colourOf(style.backgroundColor)[3] > 0.97) return true;
  if (image === "none" || (style.backgroundRepeat !== "repeat" && !/^(auto|cover)$/.test(style.backgroundSize))) return false;
  if (image.includes("url(")) return /jpe?g/i.test(image.slice(0, 300)) && (style.backgroundRepeat === "repeat" || style.backgroundSize === "cover");
  return (image.match(COLOURS) ?? [CLEAR]).every((stop) => colourOf(stop)[3] > 0.97);
}

/** @param {HTMLImageElement} image */
export function isOpaqueImage(image) {
  if (!image.naturalWidth || !/fill|cover/.test(getComputedStyle(image).objectFit)) return false;
  try {
    return pixels((pen) => pen.drawImage(image, 0, 0, 8, 8), 8).every((value, index) => index % 4 !== 3 || value > 247);
  } catch {
    return /\.jpe?g/i.test(image.currentSrc); // another origin's pixels are closed to scripts
  }
}
