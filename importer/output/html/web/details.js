/* The side panel: the selected procedure's figures, callers and callees. */
import { countColumn, procedureColumn, timeColumn } from "./columns.js";
import { procedureAt, report } from "./data.js";
import { byId, element, onKeys } from "./dom.js";
import { formatBound } from "./figures.js";
import { factsOf } from "./details_facts.js";
import { cutToFit, nameOf, nameWithDot, shownNameOf, sourceOf, visible } from "./format.js";
import { selection } from "./state.js";
import { Table } from "./table.js";
import { isSampledView, shownView } from "./view.js";

/** @import { EdgeTuple, Procedure } from "./data.js" */
/** @import { Column } from "./table.js" */

const CALLER = 0;
const CALLEE = 1;
const HEADING_ROOM = 80;

/** Each caller and callee that the shown view knows, with the exact count where there is one. */
function viewedEdges() {
  const { edges, sampledEdges } = report.hotspots;
  const { kind, figure } = shownView.value;
  if (figure) {
    return (report.heap?.edges ?? [])
      .map(([from, to, all]) => /** @type {EdgeTuple} */ ([from, to, null, all[figure.index]]))
      .filter((edge) => edge[3]);
  }
  if (!isSampledView()) return edges;
  /** @type {Map<string, EdgeTuple>} */
  const joined = new Map();
  for (const [from, to, calls, , indirect] of edges)
    joined.set(`${from} ${to} ${indirect}`, [from, to, calls, null, indirect]);
  for (const [from, to, running, waiting, zoneCalls, indirect] of sampledEdges) {
    const key = `${from} ${to} ${indirect}`;
    const [, , calls, time] = joined.get(key) ?? [from, to, null, null];
    const sum = (time ?? 0) + (kind === "running" ? running : waiting);
    joined.set(key, [
      from,
      to,
      zoneCalls ? (calls ?? 0) + zoneCalls : calls,
      sum || null,
      indirect,
    ]);
  }
  return [...joined.values()].filter(([, , calls, time]) => time || (calls && kind === "running"));
}

/**
 * A callee's counted calls have no recorded caller, so its edges hold only some of them.
 * @param {EdgeTuple} edge
 */
function calleeIfPartial([, callee]) {
  return procedureAt(callee)?.counted ? procedureAt(callee) : undefined;
}

/** @returns {Column<EdgeTuple>[]} */
function edgeColumns() {
  const { kind, title, figure } = shownView.value;
  if (figure) return [{ title, key: (edge) => edge[3], show: (edge) => figure.format(edge[3]) }];
  /** @type {Column<EdgeTuple>} */
  const calls = countColumn("Calls", (edge) => edge[2]);
  /** @type {Column<EdgeTuple>} */
  const time = timeColumn(title, (edge) => edge[3], "The callee's inclusive time in these calls");
  const showCount = calls.show;
  calls.show = (edge) => `${calleeIfPartial(edge) && edge[2] ? "≥ " : ""}${showCount(edge)}`;
  if (kind === "traced") time.show = (edge) => formatBound(calleeIfPartial(edge), edge[3]);
  if (kind === "counted") return [calls];
  return report.hotspots.edges.length ? [calls, time] : [time];
}

/**
 * @param {0 | 1} end
 * @returns {Column<EdgeTuple>}
 */
function neighbourColumn(end) {
  /** @type {Column<EdgeTuple>} */
  const column = procedureColumn("Procedure", (edge) => procedureAt(edge[end]));
  const remark = () => element("span", { class: "remark" }, report.hotspots.indirectRemark);
  return {
    ...column,
    show: (edge) =>
      edge[4] ? element("span", {}, column.show(edge), remark()) : column.show(edge),
  };
}

/**
 * @param {string} title
 * @param {Procedure} procedure
 * @param {EdgeTuple[]} edges
 * @param {0 | 1} other which end of an edge to list
 */
function neighbours(title, procedure, edges, other) {
  /** @type {Table<EdgeTuple>} */
  const table = new Table({
    label: title,
    columns: [neighbourColumn(other), ...edgeColumns()],
    sortBy: shownView.value.title,
    pageSize: 8,
    empty: "None recorded.",
    leave: (step) => {
      const rows = panelRows();
      rows[rows.indexOf(/** @type {HTMLElement} */ (document.activeElement)) + step]?.focus();
    },
    choose: (edge) => {
      selection.set(procedureAt(edge[other]));
      focusDetails();
    },
  });
  const own = other === CALLER ? CALLEE : CALLER;
  /* Samples do not see zones, so there a zone's calls stand with those of the procedure around it. */
  const hidesZones = other === CALLER && isSampledView();
  table.setRows(
    edges.filter(
      (edge) =>
        procedureAt(edge[own]) === procedure && !(hidesZones && procedureAt(edge[CALLER])?.zone),
    ),
  );
  return [element("h3", {}, title), table.element];
}

/** @param {Procedure} procedure */
function placeOf(procedure) {
  const parts = [
    procedure.zone ? "a zone" : "",
    sourceOf(procedure).replace(/.*[\\/]/, ""),
    visible(procedure.module),
  ];
  return element(
    "p",
    { class: "muted", title: sourceOf(procedure) },
    parts.filter(Boolean).join(" · "),
  );
}

/** @returns {HTMLElement[]} the callers, then the callees */
function panelRows() {
  return [...byId("details").querySelectorAll("tbody tr")].map(
    (row) => /** @type {HTMLElement} */ (row),
  );
}

function headingHeight() {
  return byId("details").querySelector("h2")?.offsetHeight ?? 0;
}

/** Esc in the panel gives the focus back to where it came from. */
function setUpWayBack() {
  const panel = byId("details");
  /** @type {HTMLElement | undefined} */
  let origin;
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && !panel.contains(target)) origin = target;
  });
  onKeys(panel, {
    Escape: () => {
      const row = /** @type {HTMLElement | null} */ (byId("hotspots").querySelector("tbody tr"));
      (origin?.isConnected ? origin : (row ?? byId("search"))).focus({ preventScroll: true });
    },
  });
}

/** Puts the focus on the first caller or callee, so that the keyboard can follow the calls. */
function focusDetails() {
  const panel = byId("details");
  const row = panelRows().at(0);
  const callers = panel.querySelector("h3");
  (row ?? panel).focus({ preventScroll: true });
  if (!row || !callers) return;
  /* The panel is always on screen, so only it scrolls, and not the page. */
  const table = /** @type {HTMLElement} */ (row.closest("table"));
  const top = panel.getBoundingClientRect().top - panel.scrollTop;
  const least = row.getBoundingClientRect().bottom - top - panel.clientHeight;
  const whole = table.getBoundingClientRect().bottom - top - panel.clientHeight;
  panel.scrollTop = Math.max(least, Math.min(whole, callers.offsetTop - headingHeight()));
}

/**
 * The name. One that would crowd out the figures is folded.
 * @param {Procedure} procedure
 */
function headingOf(procedure) {
  const shown = cutToFit(shownNameOf(procedure, HEADING_ROOM), HEADING_ROOM);
  const heading = element("h2", {}, nameWithDot(procedure, shown));
  if (shown === nameOf(procedure)) return [heading];
  const whole = element("code", {}, nameOf(procedure));
  return [heading, element("details", {}, element("summary", {}, "Whole name"), whole)];
}

export function showDetails() {
  onKeys(document.body, { c: focusDetails });
  setUpWayBack();
  const panel = byId("details");
  let edges = viewedEdges();
  const draw = () => {
    const procedure = selection.value;
    panel.hidden = !procedure;
    if (!procedure) return;
    const [heading, ...wholeName] = headingOf(procedure);
    const facts = element("div", {}, ...wholeName, placeOf(procedure), ...factsOf(procedure));
    const tables = element(
      "div",
      {},
      ...neighbours("Callers", procedure, edges, CALLER),
      ...neighbours("Callees", procedure, edges, CALLEE),
    );
    panel.replaceChildren(heading, element("div", { class: "parts" }, facts, tables));
    panel.scrollTop = 0;
  };
  draw();
  selection.watch(draw);
  shownView.watch(() => {
    edges = viewedEdges();
    draw();
  });
}
