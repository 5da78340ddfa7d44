/* The table of the slowest single calls. */
import { procedureColumn, textColumn, timeColumn } from "./columns.js";
import { FLAG, procedureAt, report } from "./data.js";
import { byId } from "./dom.js";
import { formatMoment } from "./format.js";
import { matches, selection } from "./state.js";
import { Table } from "./table.js";

/** @import { SlowCall } from "./data.js" */
/** @import { Column } from "./table.js" */
/** @import { Timeline } from "./timeline.js" */

/** @returns {Column<SlowCall>[]} */
function slowCallColumns() {
  const { calls } = report.slowest;
  /** @type {Column<SlowCall>[]} */
  const columns = [
    procedureColumn("Procedure", (call) => procedureAt(call.procedure)),
    timeColumn("Duration", (call) => call.duration, "With its callees"),
    timeColumn("Self", (call) => call.self, "Without them"),
    timeColumn("p50", (call) => procedureAt(call.procedure)?.median ?? null, "Its median call"),
    textColumn("Thread", (call) => call.thread),
  ];
  if (calls.some((call) => call.start !== null)) {
    columns.push({
      title: "Start",
      key: ({ start }) => start,
      show: ({ start }) => (start === null ? "–" : formatMoment(start, start / 1000)),
    });
  }
  if (calls.some((call) => call.flags & FLAG.unwound)) {
    columns.push(textColumn("Exit", (call) => (call.flags & FLAG.unwound ? "unwound" : "return")));
  }
  return columns;
}

/**
 * Whether nearly all of a call is one other slow call, which then says more.
 * @param {SlowCall} outer
 */
function isWrapper({ threadId, depth, start, duration }) {
  if (start === null) return false;
  return report.slowest.calls.some(
    (inner) =>
      inner.threadId === threadId &&
      inner.depth > depth &&
      inner.duration >= 0.99 * duration &&
      inner.start !== null &&
      inner.start >= start &&
      inner.start - start <= duration / 2,
  );
}

/** @param {Timeline | undefined} timeline */
export function showSlowest(timeline) {
  byId("slowest-section").hidden = byId("slowest-link").hidden = report.totals.self === null;
  const table = new Table({
    label: "Slowest calls",
    columns: slowCallColumns(),
    sortBy: "Duration",
    pageSize: 12,
    empty: "No call to show.",
    choose: ({ procedure: index, threadId, depth, start, duration }) => {
      const procedure = procedureAt(index);
      if (start !== null)
        timeline?.reveal({ threadId, depth, start, end: start + duration, procedure });
      selection.set(procedure);
    },
  });
  const hideWrappers = /** @type {HTMLInputElement} */ (byId("slowest-wrappers"));
  /** @param {SlowCall} call */
  const isWanted = (call) => {
    const procedure = procedureAt(call.procedure);
    if (matches.value) return procedure && matches.value.has(procedure);
    return !(hideWrappers.checked && isWrapper(call));
  };
  const fill = () => table.setRows(report.slowest.calls.filter(isWanted));
  byId("slowest").append(fill().element);
  byId("slowest-help").hidden = !timeline;
  byId("slowest-note").textContent = report.slowest.note;
  hideWrappers.addEventListener("change", fill);
  matches.watch(fill);
}
