/* The table of the slowest single calls. */
import { procedureColumn, textColumn, timeColumn } from "./columns.js";
import { FLAG, procedureAt, report } from "./data.js";
import { byId } from "./dom.js";
import { formatMoment, plural } from "./format.js";
import { matches, selection } from "./state.js";
import { Table } from "./table.js";

/** @import { SlowCall } from "./data.js" */
/** @import { Column } from "./table.js" */
/** @import { Timeline } from "./timeline.js" */

const UNUSUAL_RATIO = 1.5;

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
    columns.push(
      textColumn("Exit", (call) => (call.flags & FLAG.unwound ? "exception or longjmp" : "return")),
    );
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

/**
 * The calls that Hide wrappers leaves out. A procedure's calls go together or not at all, and stay
 * if one is unusually slow, so that ordinary calls never pass for its worst.
 */
function hiddenWrappers() {
  const { calls } = report.slowest;
  const wrappers = calls.filter(isWrapper);
  return new Set(
    wrappers.filter(({ procedure }) => {
      const own = calls.filter((call) => call.procedure === procedure);
      const usual = procedureAt(procedure)?.median ?? own[own.length - 1].duration;
      return own.every((call) => wrappers.includes(call) && call.duration <= UNUSUAL_RATIO * usual);
    }),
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
    choose: ({ procedure: index, threadId, depth, start, duration, excluded, flags }) => {
      const procedure = procedureAt(index);
      selection.set(procedure);
      if (start === null) return;
      const [end, unwound] = [start + duration + excluded, Boolean(flags & FLAG.unwound)];
      timeline?.reveal({ threadId, depth, start, end, duration, unwound, procedure });
    },
  });
  const hideWrappers = /** @type {HTMLInputElement} */ (byId("slowest-wrappers"));
  const wrappers = hiddenWrappers();
  const fill = () => {
    const { calls, note } = report.slowest;
    const found = calls.filter((call) => {
      const procedure = procedureAt(call.procedure);
      return procedure && matches.value?.has(procedure);
    });
    const hidden = hideWrappers.checked && found.length === 0 ? wrappers : new Set();
    table.setRows(found.length ? found : calls.filter((call) => !hidden.has(call)));
    byId("slowest-note").textContent = [
      matches.value && !found.length ? "The search matches none of these calls." : "",
      hidden.size ? `Hidden as wrappers: ${plural(hidden.size, "call")}.` : "",
      note,
    ]
      .filter(Boolean)
      .join(" ");
  };
  fill();
  byId("slowest").append(table.element);
  byId("slowest-help").hidden = !timeline;
  hideWrappers.addEventListener("change", fill);
  matches.watch(fill);
}
