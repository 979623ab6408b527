// A date or time field that is made of one spin button for each part.
import { asIso, isoDate, monthIn, parseDate } from "./dates.js";
import { all, attribute, handleOf, squeeze, textOf } from "./dom.js";

const SEGMENT = "[role=spinbutton]:not(input)";
/** @type {[string, RegExp][]} */
const PARTS = [
  ["half", /period|meridiem|am.?pm/i], ["year", /year|yyyy/i], ["month", /month/i], ["day", /day|dd/i],
  ["hour", /hour|hh/i], ["minute", /minute/i], ["second", /second/i],
];
/** @type {Record<string, string>} for pages in other languages */
const PARTS_BY_MAXIMUM = { 9999: "year", 12: "month", 28: "day", 29: "day", 30: "day", 31: "day", 23: "hour", 59: "minute" };

/** @param {El} element */
export function isSegmented(element) {
  if (attribute(element, "role") !== "group") return false;
  const segments = all(element, SEGMENT);
  return segments.length > 1 && segments.every((each) => partOf(each) && each.closest("[role=group]") === element);
}

/** @param {El} segment */
function partOf(segment) {
  const said = ["data-type", "data-segment"].map((name) => attribute(segment, name)).find(Boolean) ?? attribute(segment, "aria-label").split(",")[0];
  return PARTS.find(([, words]) => words.test(said))?.[0] ?? PARTS_BY_MAXIMUM[attribute(segment, "aria-valuemax")];
}

/** @param {El} field */
export function segmentedValue(field) {
  const segments = all(field, SEGMENT);
  const numbers = Object.fromEntries(segments.map((each) => [partOf(each), Number(attribute(each, "aria-valuenow") || textOf(each))]));
  const range = document.createRange();
  range.setStartBefore(segments[0]);
  range.setEndAfter(segments[segments.length - 1]);
  const shown = squeeze(range.toString().replace(/\p{Cf}/gu, ""));
  const isWhole = segments.every((each) => /\d/.test(textOf(each)) || monthIn(textOf(each)) || partOf(each) === "half");
  return {
    value: /\d/.test(shown) ? shown : "",
    chosen: isWhole && numbers.year && segments.length === 3 ? [asIso([numbers.year, numbers.month, numbers.day])] : [],
    rules: [numbers.year === undefined ? "time" : "date", attribute(field, "aria-required") === "true"],
  };
}

/** Works out the keys for each segment, from a value that is written in ISO form or as the field shows it. @param {El} field @param {string} text */
export function keysForSegments(field, text) {
  const segments = all(field, SEGMENT);
  const parts = segments.map(partOf);
  const order = parts.filter((part) => ["year", "month", "day"].includes(part)).map((part) => part[0]).join("");
  const [time, hour, minute, second, half] = /(\d\d?):(\d\d)(?::(\d\d))?\s*([ap])?/i.exec(text) ?? [""];
  const date = order.length === 3 ? isoDate(text) ?? parseDate(text.replace(time, ""), order) : null;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  /** @type {Record<string, string | number | undefined>} */
  const known = {
    ...(date && { year: date[0], month: date[1], day: date[2] }),
    ...(time && { hour: parts.includes("half") ? hours % 12 || 12 : hours, minute, second: second ?? 0, half: hours < 12 ? "A" : "P" }),
  };
  // A range of dates, or a date that does not exist, goes in as it is written.
  const written = text.match(/\d+/g) ?? [];
  const isKnown = parts.every((part) => part in known);
  return segments.map((segment, index) => {
    const keys = String((isKnown ? known[parts[index]] : written[index]) ?? "");
    return { handle: handleOf(segment), keys: /^\d$/.test(keys) ? `0${keys}` : keys };
  });
}
