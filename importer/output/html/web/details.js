/* The side panel: the selected procedure's figures, callers and callees. */
import { countColumn, procedureColumn, timeColumn } from "./columns.js";
import { procedureAt, report } from "./data.js";
import { byId, element, factList, onKeys } from "./dom.js";
import {
  formatCount,
  formatOverhead,
  formatShare,
  formatTime,
  nameWithDot,
  sourceOf,
  visible,
} from "./format.js";
import { selection } from "./state.js";
import { Table } from "./table.js";

/** @import { EdgeTuple, Procedure } from "./data.js" */

const CALLER = 0;
const CALLEE = 1;

/** @param {Procedure} procedure */
function procedureFacts(procedure) {
  const { self, openSelf, inclusive, overhead, median, p99, max } = procedure;
  /** @param {number | null} ns */
  const withShare = (ns) =>
    ns === null ? null : `${formatTime(ns)} · ${formatShare(ns, report.totals.self)}`;
  /** @param {number} count */
  const ifAny = (count) => (count ? formatCount(count) : null);
  return factList([
    ["Self", withShare(self)],
    ["of which overhead, about", overhead && self ? formatOverhead(procedure) : null],
    ["Inclusive", withShare(inclusive)],
    ["Calls", formatCount(procedure.calls)],
    ["of which untimed", ifAny(procedure.untimed)],
    ["of which unwound", ifAny(procedure.unwinds)],
    ["Calls that never ended", ifAny(procedure.open)],
    ["Self time in those", withShare(openSelf)],
    ["Median call", median === null ? null : formatTime(median)],
    ["99th percentile", p99 === null ? null : formatTime(p99)],
    ["Longest call", max === null ? null : formatTime(max)],
  ]);
}

/**
 * @param {string} title
 * @param {Procedure} procedure
 * @param {0 | 1} other which end of an edge to list
 */
function neighbours(title, procedure, other) {
  /** @type {Table<EdgeTuple>} */
  const table = new Table({
    label: title,
    columns: [
      procedureColumn("Procedure", (edge) => procedureAt(edge[other])),
      countColumn("Calls", (edge) => edge[2]),
      timeColumn("Time", (edge) => edge[3], "The callee's inclusive time in these calls"),
    ],
    sortBy: "Time",
    pageSize: 8,
    empty: "None recorded.",
    choose: (edge) => {
      selection.set(procedureAt(edge[other]));
      focusDetails();
    },
  });
  const own = other === CALLER ? CALLEE : CALLER;
  table.setRows(report.hotspots.edges.filter((edge) => procedureAt(edge[own]) === procedure));
  return [element("h3", {}, title), table.element];
}

/** @param {Procedure} procedure */
function placeOf(procedure) {
  const parts = [sourceOf(procedure).replace(/.*[\\/]/, ""), visible(procedure.module)];
  return element(
    "p",
    { class: "muted", title: sourceOf(procedure) },
    parts.filter(Boolean).join(" · "),
  );
}

/** Puts the focus on the first caller or callee, so that the keyboard can follow the calls. */
function focusDetails() {
  const panel = byId("details");
  const row = /** @type {HTMLElement | null} */ (panel.querySelector("tbody tr"));
  (row ?? panel).focus({ preventScroll: true });
}

export function showDetails() {
  onKeys(byId("columns"), { c: focusDetails });
  const panel = byId("details");
  const draw = () => {
    const procedure = selection.value;
    panel.hidden = !procedure;
    if (!procedure) return;
    panel.replaceChildren(
      element("h2", {}, nameWithDot(procedure)),
      placeOf(procedure),
      element("dl", {}, ...procedureFacts(procedure)),
      ...neighbours("Callers", procedure, CALLER),
      ...neighbours("Callees", procedure, CALLEE),
    );
  };
  draw();
  selection.watch(draw);
}
