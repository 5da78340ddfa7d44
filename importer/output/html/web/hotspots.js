/* The table of procedures, in the kind of time that is shown. */
import { countColumn, procedureColumn, textColumn, timeColumn } from "./columns.js";
import { report } from "./data.js";
import { byId, element } from "./dom.js";
import { formatBound, formatCalls, formatTracedShare, markedIfFew } from "./figures.js";
import { samplesBehind, timePerCall } from "./figures.js";
import { formatOverhead, formatShare, formatTime, overheadShare, unitOf } from "./format.js";
import { matches, selection } from "./state.js";
import { Table } from "./table.js";
import { heapViews, shownView, viewedProcedures } from "./view.js";

/** @import { Procedure, Sampled } from "./data.js" */
/** @import { Content } from "./dom.js" */
/** @import { Column } from "./table.js" */
/** @import { View } from "./view.js" */
/** @typedef {(Column<Procedure> | false)[]} Columns false is one that the run has nothing for */

/** @param {(procedure: Procedure) => unknown} has */
function anyProcedure(has) {
  return report.hotspots.procedures.some(has);
}

/**
 * @param {(procedure: Procedure) => Content} show
 * @returns {Column<Procedure>}
 */
function shareColumn(show) {
  const { timeOf, noun } = shownView.value;
  const hottest = report.hotspots.procedures.reduce((most, p) => Math.max(most, timeOf(p)), 1);
  /** @param {Procedure} p */
  const bar = (p) =>
    element("span", { class: "bar", style: `--share: ${(100 * timeOf(p)) / hottest}%` });
  return {
    title: "Share",
    help: `Of all ${noun}`,
    key: timeOf,
    show: (p) => element("span", {}, show(p), bar(p)),
  };
}

/**
 * @param {string} title
 * @param {"self" | "inclusive" | "max"} field
 * @param {string} help
 * @returns {Column<Procedure>}
 */
function boundColumn(title, field, help) {
  return { title, help, key: (p) => p[field], show: (p) => formatBound(p, p[field]) };
}

/**
 * @param {string} title
 * @param {Exclude<keyof Sampled, "waitedIn">} field
 * @param {string} help
 */
function sampledColumn(title, field, help) {
  return timeColumn(title, (/** @type {Procedure} */ p) => p.sampled?.[field] ?? 0, help);
}

/**
 * @param {"margin" | "waitedMargin"} field
 * @returns {Column<Procedure>}
 */
function marginColumn(field) {
  return {
    ...sampledColumn("Margin", field, "The 95% margin of that time"),
    show: ({ sampled }) => (sampled?.[field] ? `± ${formatTime(sampled[field])}` : "–"),
  };
}

/** @returns {Columns} */
function callColumns() {
  /** @type {Column<Procedure>} */
  const column = {
    title: "Calls",
    help: "Completed calls, exactly",
    key: (p) => p.calls,
    show: formatCalls,
  };
  return [anyProcedure((p) => p.calls !== null) && column];
}

/** @returns {Columns} */
function runningColumns() {
  const { timeOf, whole } = shownView.value;
  return [
    shareColumn((p) => markedIfFew(formatShare(timeOf(p), whole), samplesBehind(p))),
    sampledColumn("Running", "running", "In its own code"),
    marginColumn("margin"),
    sampledColumn("Inclusive", "inclusive", "Running in it and in its callees"),
    anyProcedure((p) => p.sampled?.library) &&
      timeColumn(
        "Library",
        (p) => p.sampled?.library || null,
        "Running in libraries that it called",
      ),
    ...callColumns(),
    anyProcedure(timePerCall) && {
      title: "Per call",
      help: "Its own running time over its calls",
      key: timePerCall,
      show: (p) =>
        markedIfFew(formatTime(timePerCall(p)), timePerCall(p) ? (p.sampled?.samples ?? 0) : 0),
    },
    anyProcedure((p) => p.max !== null) && boundColumn("Max", "max", "The longest traced call"),
  ];
}

/** @returns {Columns} */
function waitingColumns() {
  const { timeOf, whole } = shownView.value;
  return [
    shareColumn((p) => formatShare(timeOf(p), whole)),
    sampledColumn("Waiting", "waited", "In waits that it asked for itself"),
    marginColumn("waitedMargin"),
    sampledColumn("Inclusive", "inclusiveWaiting", "Waiting in it and in its callees"),
    textColumn("Mostly in", (p) => p.sampled?.waitedIn ?? ""),
    ...callColumns(),
  ];
}

/** @returns {Columns} */
function tracedColumns() {
  const hasPercentiles = anyProcedure((p) => p.median !== null);
  return [
    shareColumn(formatTracedShare),
    anyProcedure((p) => p.untimed) &&
      countColumn("Untimed", (p) => p.untimed, "Calls without a duration"),
    boundColumn("Self", "self", "Time in the procedure, without its timed callees"),
    boundColumn("Inclusive", "inclusive", "Time in the procedure and its callees"),
    ...callColumns(),
    anyProcedure((p) => p.open) &&
      timeColumn("Open", (p) => p.openSelf, "Self time in calls that never ended"),
    hasPercentiles && timeColumn("p50", (p) => p.median, "The median call"),
    hasPercentiles && timeColumn("p99", (p) => p.p99, "One call in 100 took longer"),
    boundColumn("Max", "max", "The longest call"),
    anyProcedure((p) => p.overhead) && {
      title: "Overhead",
      help: "An estimate of how much of the self time is the profiler's",
      key: overheadShare,
      show: formatOverhead,
    },
  ];
}

/** @returns {Columns} */
function countedColumns() {
  const { timeOf, whole } = shownView.value;
  return [shareColumn((p) => formatShare(timeOf(p), whole)), ...callColumns()];
}

/** @returns {Columns} */
function heapColumns() {
  const { timeOf, whole, figure } = shownView.value;
  /** @param {Procedure} p */
  const inclusive = (p) => p.inclusiveHeap?.[figure?.index ?? 0] ?? 0;
  return [
    { ...shareColumn((p) => formatShare(timeOf(p), whole)), help: "Of the whole run's" },
    ...heapViews.map(({ title, help, timeOf: key, figure: own }) => ({
      ...{ title, help, key },
      show: (/** @type {Procedure} */ p) => own?.format(key(p)) ?? "",
    })),
    {
      title: "Inclusive",
      help: "The shown figure, with that of its callees",
      key: inclusive,
      show: (p) => figure?.format(inclusive(p)) ?? "",
    },
  ];
}

function makeTable() {
  const figures = {
    running: runningColumns,
    waiting: waitingColumns,
    traced: tracedColumns,
    counted: countedColumns,
    heap: heapColumns,
  };
  /** @type {Columns} */
  const columns = [
    procedureColumn("Procedure", (p) => p),
    textColumn("Unit", unitOf),
    ...figures[shownView.value.kind](),
  ];
  return new Table({
    label: "Hotspots",
    columns: columns.filter((column) => column !== false),
    sortBy: "Share",
    pageSize: 15,
    empty: "No procedure to show.",
    choose: (procedure) => selection.set(procedure),
    chooseByKey: "c",
    isChosen: (procedure) => procedure === selection.value,
    rank: (procedure) => matches.value?.get(procedure) ?? 0,
  });
}

export function showHotspots() {
  /** @type {Map<View, Table<Procedure>>} each view keeps its table, and so its order */
  const tables = new Map();
  /** The tables whose rows are those of the present search. */
  const filled = new Set();
  const show = () => {
    const table = tables.get(shownView.value) ?? makeTable();
    tables.set(shownView.value, table);
    if (!filled.has(table))
      table.setRows(viewedProcedures().filter((p) => matches.value?.has(p) ?? true));
    filled.add(table);
    table.markChosen();
    byId("hotspots").replaceChildren(table.element);
  };
  show();
  byId("hotspots-note").textContent = report.hotspots.note;
  matches.watch(() => {
    filled.clear();
    show();
  });
  selection.watch(() => tables.get(shownView.value)?.markChosen());
  shownView.watch(show);
}
