// Dates as people write them.

/** @param {string} text @returns {CalendarDate | null} */
export function isoDate(text) {
  const found = /^(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(text.trim());
  return found && [Number(found[1]), Number(found[2]), Number(found[3])];
}

/** @param {CalendarDate} date */
export const asIso = (date) => date.map((part, index) => String(part).padStart(index ? 2 : 4, "0")).join("-");

/** Returns the month that the text names, from 1, in the page's language or in English. 0 if it names none. @param {string} text */
export function monthIn(text) {
  /** @type {string[]} */
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const language = /^[a-z]{2,3}(-[a-z]{2})?$/i.test(document.documentElement.lang) ? document.documentElement.lang : "en";
  const formats = [language, "en"].flatMap((each) => /** @type {const} */ (["long", "short"]).map((month) => new Intl.DateTimeFormat(each, { month })));
  const names = (/** @type {number} */ month) => formats.map((format) => format.format(new Date(2000, month, 15)).toLowerCase().replace(".", ""));
  return Array.from({ length: 12 }, (_, month) => names(month)).findIndex((each) => each.some((name) => words.includes(name))) + 1;
}

/** Returns the order in which the browser's locale writes a date, such as "mdy". */
const localOrder = () => new Intl.DateTimeFormat().formatToParts().map(({ type }) => (type === "literal" ? "" : type[0])).join("");

/** Parses an ISO date, "15 March 2030", or three numbers in the given order. @param {string} text @returns {CalendarDate | null} */
export function parseDate(text, order = localOrder()) {
  const [numbers, named] = [(text.match(/\d+/g) ?? []).map(Number), monthIn(text)];
  const inOrder = (/** @type {string} */ letters) => /** @type {CalendarDate} */ ([..."ymd"].map((part) => numbers[letters.indexOf(part)]));
  if (numbers.length < (named ? 2 : 3)) return null;
  /** @type {CalendarDate} */
  const date = named ? [Math.max(numbers[0], numbers[1]), named, Math.min(numbers[0], numbers[1])] : inOrder(numbers[0] > 999 ? "ymd" : order);
  const real = new Date(date[0], date[1] - 1, date[2]);
  return date[0] > 999 && real.getMonth() === date[1] - 1 && real.getDate() === date[2] ? date : null;
}

/** Returns the format that a placeholder such as "DD/MM/YYYY" spells, with its parts as d, m and y. @param {string} hint */
export function formatIn(hint) {
  const found = /\b(dd?|mm?|yyyy|tt|jjjj|jj|aaaa)([-./ ]+)(dd?|mm?)\2(dd?|yyyy|jjjj|aaaa)\b/i.exec(hint);
  const partOf = (/** @type {string} */ letters) => (letters.length === 4 ? "y" : /m/i.test(letters) ? "m" : "d");
  return found && { order: [found[1], found[3], found[4]].map(partOf).join(""), separator: found[2] };
}

/** @param {CalendarDate} date */
export function formatted(date, { order, separator } = { order: localOrder(), separator: "/" }) {
  const parts = asIso(date).split("-");
  return [...order].map((part) => parts["ymd".indexOf(part)]).join(separator);
}

/** Returns what a native date or time input takes for a value that is written as it shows. @param {string} type @param {string} text */
export function nativeValue(type, text) {
  const [time, hour, rest, half] = /(\d\d?)(:\d\d(?::\d\d)?)\s*([ap])?\.?(?:m\.?)?$/i.exec(text) ?? [""];
  const clock = time && String(half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour).padStart(2, "0") + rest;
  const date = parseDate(text.slice(0, text.length - time.length));
  if (type === "time") return clock || text;
  if (type === "month" && monthIn(text)) return `${/\d{4}/.exec(text)}-${String(monthIn(text)).padStart(2, "0")}`;
  return !date ? text : type === "date" ? asIso(date) : type === "datetime-local" ? `${asIso(date)}T${clock}` : text;
}
