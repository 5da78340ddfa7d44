/* The selected procedure's source lines, each with its sampled time or its allocations. */
import { procedureAt, report } from "./data.js";
import { byId, element } from "./dom.js";
import { markedIfFew } from "./figures.js";
import { briefNameOf, formatShare, formatTime, visible } from "./format.js";
import { selection } from "./state.js";
import { heapViews, shownView } from "./view.js";

/** @import { Procedure, SourceLine, SourceListing } from "./data.js" */

const SOURCE_HEADINGS = ["Share", "Running", "Callees", "Waiting"];

/** A run without samples has lines only for its allocations. */
function showsHeapLines() {
  return shownView.value.kind === "heap" || !report.sampled;
}

/**
 * @param {SourceLine} line
 * @param {number} whole the procedure's own running time
 */
function lineFigures([, , samples, running, callees, waiting, heap], whole) {
  if (showsHeapLines()) {
    return heapViews.map(({ figure }) =>
      figure && heap?.[figure.index] ? figure.format(heap[figure.index]) : "",
    );
  }
  return [
    samples ? markedIfFew(formatShare(running ?? 0, whole), samples) : "",
    ...[running, callees, waiting].map((ns) => (ns ? formatTime(ns) : "")),
  ];
}

/**
 * What colours a line: its waits in the view of those, and otherwise all that ran from it.
 * @param {SourceLine} line
 */
function heatOf([, , , running = 0, callees = 0, waiting = 0, heap]) {
  const { figure } = shownView.value;
  if (figure) return heap?.[figure.index] ?? 0;
  return shownView.value.kind === "waiting" ? waiting : running + callees;
}

/**
 * @param {SourceLine[]} lines
 * @param {number} whole the procedure's own running time
 * @param {number} hottest
 */
function sourceRows(lines, whole, hottest) {
  return lines.map((line, index) => {
    const [place, text] = line;
    const row = element(
      "tr",
      { style: `--heat: ${Math.min(heatOf(line) / hottest, 1)}` },
      ...lineFigures(line, whole).map((figure) => element("td", {}, figure)),
      element("td", { class: "muted" }, visible(String(place))),
      element("td", { class: "code" }, element("code", {}, visible(text))),
    );
    row.classList.toggle("hottest", heatOf(line) === hottest);
    row.classList.toggle("after-gap", Number(place) > Number(lines[index - 1]?.[0]) + 1);
    return row;
  });
}

/**
 * @param {SourceListing} listing
 * @param {number} whole
 */
function sourceTable({ lines, inlined, note }, whole) {
  const hottest = lines.reduce((most, line) => Math.max(most, heatOf(line)), 1);
  const titles = showsHeapLines() ? heapViews.map((view) => view.title) : SOURCE_HEADINGS;
  const headings = [...titles, "Line"].map((title) => element("th", { scope: "col" }, title));
  const remark = element("th", { class: "code bad" }, visible(note));
  const title = element("th", { colspan: "6", class: "code" }, "The inlined code in those lines");
  const rest =
    inlined.length && !showsHeapLines()
      ? [element("tr", {}, title), ...sourceRows(inlined, whole, hottest)]
      : [];
  return element(
    "table",
    { "aria-label": "Source lines" },
    element("thead", {}, element("tr", {}, ...headings, remark)),
    element("tbody", {}, ...sourceRows(lines, whole, hottest)),
    element("tbody", {}, ...rest),
  );
}

/** @param {Procedure} procedure */
function whyNoLines({ sampled, zone, standsFor }) {
  if (standsFor) return "It is no procedure, and has no source.";
  if (zone) return "Samples do not see zones: its lines are those of the procedure around it.";
  return sampled || showsHeapLines() ? "The page has no lines for it." : "No sample found it.";
}

function drawSource() {
  const procedure = selection.value;
  const box = byId("source");
  const listing = report.source?.procedures.find(
    (entry) => procedureAt(entry.procedure) === procedure,
  );
  byId("source-heading").textContent = procedure ? `Source of ${briefNameOf(procedure)}` : "Source";
  byId("source-help").textContent = showsHeapLines()
    ? "The allocations of each line, with those of what it calls"
    : "Sampled time of each line · the share is of the procedure's own running time";
  box.replaceChildren(
    listing
      ? sourceTable(listing, procedure?.sampled?.running ?? 0)
      : element("p", { class: "note" }, procedure ? whyNoLines(procedure) : ""),
  );
  const hottest = /** @type {HTMLElement | null} */ (box.querySelector(".hottest"));
  box.scrollTop = (hottest?.offsetTop ?? 0) - box.clientHeight / 2;
}

export function showSource() {
  const { source } = report;
  byId("source-section").hidden = byId("source-link").hidden =
    !source?.note && !source?.procedures.length;
  if (!source) return;
  byId("source-note").textContent = visible(source.note);
  byId("source").hidden = byId("source-help").hidden = source.procedures.length === 0;
  if (source.procedures.length === 0) return;
  drawSource();
  selection.watch(drawSource);
  shownView.watch(drawSource);
}
