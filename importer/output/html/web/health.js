/* The run's totals, its warnings, and the listings that say how far to trust it. */
import { countColumn, textColumn, timeColumn } from "./columns.js";
import { report } from "./data.js";
import { byId, element, factList } from "./dom.js";
import { formatCount, formatMoment, formatTime, plural, visible } from "./format.js";
import { Table } from "./table.js";

/** @import { Cell, Listing } from "./data.js" */
/** @import { Column } from "./table.js" */

/**
 * @param {string} column
 * @param {number} index
 * @returns {Column<Cell[]>}
 */
function listingColumn(column, index) {
  const [kind, title] = column.split(":");
  if (kind === "count") return countColumn(title, (row) => Number(row[index]));
  if (kind === "time") return timeColumn(title, (row) => /** @type {number | null} */ (row[index]));
  return { ...textColumn(title, (row) => String(row[index])), kind: index ? "text" : "wide" };
}

/** @param {Listing} listing */
function drawListing({ title, columns, rows, total }) {
  const table = new Table({ label: title, columns: columns.map(listingColumn), pageSize: 8 });
  const parts = [element("h3", {}, title), table.setRows(rows).element];
  const note = `These are the first ${formatCount(rows.length)} of ${formatCount(total)}.`;
  return total > rows.length ? [...parts, element("p", { class: "note" }, note)] : parts;
}

/** @param {typeof report.health.notes} notes */
function noteItems(notes) {
  /** @param {string} text */
  const withCode = (text) =>
    text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
  return notes.map(({ level, text }) =>
    element("li", { class: level === "warning" ? "bad" : "" }, ...withCode(visible(text))),
  );
}

/** A run in `auto` mode can be whole and still have times of only some calls. */
function partlyTimed() {
  const { self, counted } = report.totals;
  return counted && self !== null ? "Partly timed" : undefined;
}

function windowText() {
  const [from, to] = report.window;
  if (from === null) return null;
  const step = ((to ?? 2 * from) - from) / 100;
  return `${formatMoment(from, step)} to ${to === null ? "the end" : formatMoment(to, step)}`;
}

/** @returns {[string, string | null][]} */
function timeFacts() {
  const { sampled, totals } = report;
  if (!sampled) return [["Traced time", totals.self === null ? null : formatTime(totals.self)]];
  return [
    ["Running", formatTime(sampled.running)],
    ["Waiting", formatTime(sampled.waiting)],
    ["In the profiler", sampled.profiler || totals.traces ? formatTime(sampled.profiler) : null],
    ["Samples", formatCount(sampled.samples)],
  ];
}

export function showHealth() {
  const { totals, health, chosenThreads } = report;
  const warnings = health.notes.filter((note) => note.level === "warning");
  const doubt = warnings.length ? plural(warnings.length, "warning") : partlyTimed();
  const verdict = element(
    "a",
    { class: doubt ? "bad" : "good", href: "#health-section" },
    doubt ?? "No warnings",
  );
  const hasTraces = totals.traces > 0;
  byId("summary").append(
    ...factList([
      ["Window", windowText()],
      ...timeFacts(),
      ["Calls", hasTraces ? formatCount(totals.calls) : null],
      ["Procedures", formatCount(totals.procedures)],
      ["Threads", chosenThreads ? `only ${visible(chosenThreads)}` : formatCount(totals.threads)],
      ["Traces", totals.traces > 1 ? formatCount(totals.traces) : null],
      ["Health", verdict],
    ]),
  );
  byId("warnings").append(...noteItems(warnings));
  byId("health").append(
    doubt ? "" : element("p", { class: "good" }, "The recording is complete."),
    element("ul", {}, ...noteItems(health.notes)),
    ...health.listings.filter((listing) => listing.total > 0).flatMap(drawListing),
    element("p", { class: "note" }, `Made by nxprof ${report.version}.`),
  );
}
