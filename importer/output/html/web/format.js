/* Figures and names as the page shows them. The figures read as those of ../../text/units.c. */
import { measuredTime, report } from "./data.js";
import { element } from "./dom.js";

/** @import { Procedure } from "./data.js" */

/** @type {[number, string][]} */
const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
];

/** Far enough apart to tell neighbours from each other, and from the colour of a match. */
const HUES = [55, 240, 150, 90, 295, 195, 20, 120, 268, 355];

const TABLE_NAME_ROOM = 32;

const counts = new Intl.NumberFormat("en");

/** @type {Map<string, number>} */
const unitHues = new Map();
for (const unit of report.hotspots.procedures.map(unitOf)) {
  if (!unitHues.has(unit)) unitHues.set(unit, HUES[unitHues.size % HUES.length]);
}

/** @param {number | null} count */
export function formatCount(count) {
  return count === null ? "–" : counts.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} ns */
export function formatTime(ns) {
  if (ns === null) return "–";
  if (ns === 0) return "0";
  const unit = TIME_UNITS.find(([size]) => ns >= size * 0.9995) ?? [1, "ns"];
  const value = ns / unit[0];
  return `${value.toFixed(value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${unit[1]}`;
}

/** @param {number | null} bytes */
export function formatBytes(bytes) {
  if (bytes === null) return "–";
  let [value, unit] = [bytes, 0];
  for (; value >= 1023.5 && unit < 4; unit++) value /= 1024;
  const digits = !unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(digits)} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

/**
 * A place on the time axis, with the digits that tell it from one `step` away.
 * @param {number} ns
 * @param {number} step
 */
export function formatMoment(ns, step) {
  const [size, name] = TIME_UNITS.find(([size]) => Math.max(ns, step) >= size) ?? [1, "ns"];
  const digits = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return `${(ns / size).toFixed(Math.max(digits, 0))} ${name}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * Spells out control characters and those that reorder text, which would hide or disguise it.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** @param {Procedure | undefined} procedure */
export function nameOf(procedure) {
  return procedure ? visible(procedure.name) : "(not listed)";
}

/**
 * The name for a chart, which has little room.
 * @param {Procedure | undefined} procedure
 */
export function briefNameOf(procedure) {
  return procedure?.brief ? visible(procedure.brief) : nameOf(procedure);
}

/**
 * Code that is not instrumented has no unit, and goes by its module.
 * @param {Procedure} procedure
 */
export function unitOf({ unit, module }) {
  return unit || module;
}

/** @param {Procedure} procedure */
export function sourceOf({ file, line }) {
  return visible(line ? `${file}:${line}` : file);
}

/**
 * The estimate of the profiler's part of its self time, or null if there is none.
 * @param {Procedure} procedure
 */
export function overheadShare(procedure) {
  const time = measuredTime(procedure);
  return procedure.overhead === null || time === 0 ? null : procedure.overhead / time;
}

/** @param {Procedure} procedure */
export function formatOverhead(procedure) {
  const share = overheadShare(procedure);
  if (share === null) return "–";
  const percent = share < 0.01 ? "<1" : Math.round(100 * share);
  return element("span", { class: share > 0.5 ? "bad" : "" }, `${percent}%`);
}

/** @param {Procedure} procedure */
export function hueOf(procedure) {
  return unitHues.get(unitOf(procedure)) ?? 0;
}

/**
 * The name for a table or a heading.
 * @param {Procedure | undefined} procedure
 * @param {number} room the characters beyond which the brief name serves
 */
export function shownNameOf(procedure, room = TABLE_NAME_ROOM) {
  return procedure && procedure.name.length > room ? briefNameOf(procedure) : nameOf(procedure);
}

/**
 * A name, after a dot of the colour that the procedure has in the charts.
 * @param {Procedure | undefined} procedure
 */
export function nameWithDot(procedure, name = shownNameOf(procedure)) {
  if (!procedure) return name;
  const dot = element("span", { class: "dot", style: `--hue: ${hueOf(procedure)}` });
  /* Where a C++ name is cut to fit, the part that tells it from a namesake stays. */
  const at = procedure.brief && name === briefNameOf(procedure) ? name.indexOf(" [") : -1;
  if (at < 0) return element("span", { title: nameOf(procedure) }, dot, name);
  const parts = [name.slice(0, at), name.slice(at)].map((part) => element("span", {}, part));
  return element("span", { class: "namesake", title: nameOf(procedure) }, dot, ...parts);
}

/**
 * Cuts the middle out of a text that is longer than `room`.
 * @param {string} text
 * @param {number} room
 */
export function cutToFit(text, room) {
  const characters = [...text];
  if (characters.length <= room) return text;
  return [...characters.slice(0, room / 2), "…", ...characters.slice(1 - room / 2)].join("");
}
