/* The table of procedures. */
import { countColumn, procedureColumn, textColumn, timeColumn } from "./columns.js";
import { measuredTime, report } from "./data.js";
import { byId, element } from "./dom.js";
import { formatOverhead, formatShare, overheadShare } from "./format.js";
import { matches, selection } from "./state.js";
import { Table } from "./table.js";

/** @import { Procedure } from "./data.js" */
/** @import { Column } from "./table.js" */

/** @returns {Column<Procedure>[]} */
function hotspotColumns() {
  const { procedures } = report.hotspots;
  const hottest = procedures.reduce((most, p) => Math.max(most, measuredTime(p)), 1);

  /** @type {Column<Procedure>[]} */
  const columns = [
    procedureColumn("Procedure", (p) => p),
    textColumn("Unit", (p) => p.unit),
    {
      title: "Share",
      help: "Of all self time",
      key: measuredTime,
      show: (p) =>
        element(
          "span",
          {},
          formatShare(measuredTime(p), report.totals.self),
          element("span", {
            class: "bar",
            style: `--share: ${(100 * measuredTime(p)) / hottest}%`,
          }),
        ),
    },
    timeColumn("Self", (p) => p.self, "Time in the procedure, without its timed callees"),
    timeColumn("Inclusive", (p) => p.inclusive, "Time in the procedure and its callees"),
    countColumn("Calls", (p) => p.calls, "Completed calls"),
  ];
  if (procedures.some((p) => p.open > 0)) {
    columns.push(timeColumn("Open", (p) => p.openSelf, "Self time in calls that never ended"));
  }
  if (procedures.some((p) => p.untimed > 0)) {
    columns.push(countColumn("Untimed", (p) => p.untimed, "Calls without a duration"));
  }
  if (procedures.some((p) => p.median !== null)) {
    columns.push(timeColumn("p50", (p) => p.median, "The median call"));
    columns.push(timeColumn("p99", (p) => p.p99, "One call in 100 took longer"));
  }
  columns.push(timeColumn("Max", (p) => p.max, "The longest call"));
  if (procedures.some((p) => p.overhead)) {
    const help = "An estimate of how much of the self time is the profiler's";
    columns.push({ title: "Overhead", help, key: overheadShare, show: formatOverhead });
  }
  return columns;
}

export function showHotspots() {
  const table = new Table({
    label: "Hotspots",
    columns: hotspotColumns(),
    sortBy: "Share",
    pageSize: 15,
    empty: "No procedure to show.",
    choose: (procedure) => selection.set(procedure),
    chooseByKey: "c",
    isChosen: (procedure) => procedure === selection.value,
    rank: (procedure) => matches.value?.get(procedure) ?? 0,
  });
  const fill = () => table.setRows([...(matches.value?.keys() ?? report.hotspots.procedures)]);
  byId("hotspots").append(fill().element);
  byId("hotspots-note").textContent = report.hotspots.note;
  matches.watch(fill);
  selection.watch(() => table.markChosen());
}
