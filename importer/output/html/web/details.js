/* The side panel: the selected procedure's figures, callers and callees. */
import { countColumn, procedureColumn, timeColumn } from "./columns.js";
import { procedureAt, report } from "./data.js";
import { byId, element, onKeys } from "./dom.js";
import { formatBound } from "./figures.js";
import { factsOf } from "./details_facts.js";
import { cutToFit, nameOf, nameWithDot, shownNameOf, sourceOf, visible } from "./format.js";
import { selection } from "./state.js";
import { Table } from "./table.js";
import { shownView } from "./view.js";

/** @import { EdgeTuple, Procedure } from "./data.js" */
/** @import { Column } from "./table.js" */

const CALLER = 0;
const CALLEE = 1;
const HEADING_ROOM = 80;

/** Each caller and callee that the shown view knows, with the exact count where there is one. */
function viewedEdges() {
  const { edges, sampledEdges } = report.hotspots;
  const { kind } = shownView.value;
  if (kind !== "running" && kind !== "waiting") return edges;
  /** @type {Map<string, EdgeTuple>} */
  const joined = new Map(edges.map(([from, to, calls]) => [`${from} ${to}`, [from, to, calls, 0]]));
  for (const [from, to, running, waiting] of sampledEdges) {
    const [, , calls, time] = joined.get(`${from} ${to}`) ?? [from, to, null, 0];
    const more = kind === "running" ? running : waiting;
    joined.set(`${from} ${to}`, [from, to, calls, (time ?? 0) + more]);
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
  const { kind, title } = shownView.value;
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
 * @param {string} title
 * @param {Procedure} procedure
 * @param {EdgeTuple[]} edges
 * @param {0 | 1} other which end of an edge to list
 */
function neighbours(title, procedure, edges, other) {
  /** @type {Table<EdgeTuple>} */
  const table = new Table({
    label: title,
    columns: [procedureColumn("Procedure", (edge) => procedureAt(edge[other])), ...edgeColumns()],
    sortBy: shownView.value.title,
    pageSize: 8,
    empty: "None recorded.",
    choose: (edge) => {
      selection.set(procedureAt(edge[other]));
      focusDetails();
    },
  });
  const own = other === CALLER ? CALLEE : CALLER;
  table.setRows(edges.filter((edge) => procedureAt(edge[own]) === procedure));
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

/** Puts the focus on the first caller or callee, so that the keyboard can follow the calls. */
function focusDetails() {
  const panel = byId("details");
  const row = /** @type {HTMLElement | null} */ (panel.querySelector("tbody tr"));
  const callers = panel.querySelector("h3");
  (row ?? panel).focus({ preventScroll: true });
  if (!row || !callers) return;
  /* The panel is always on screen, so only it scrolls, and not the page. */
  const table = /** @type {HTMLElement} */ (row.closest("table"));
  const top = panel.getBoundingClientRect().top - panel.scrollTop;
  const least = row.getBoundingClientRect().bottom - top - panel.clientHeight;
  const whole = table.getBoundingClientRect().bottom - top - panel.clientHeight;
  panel.scrollTop = Math.max(least, Math.min(whole, callers.offsetTop));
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
  const panel = byId("details");
  let edges = viewedEdges();
  const draw = () => {
    const procedure = selection.value;
    panel.hidden = !procedure;
    if (!procedure) return;
    panel.replaceChildren(
      ...headingOf(procedure),
      placeOf(procedure),
      ...factsOf(procedure),
      ...neighbours("Callers", procedure, edges, CALLER),
      ...neighbours("Callees", procedure, edges, CALLEE),
    );
    panel.scrollTop = 0;
  };
  draw();
  selection.watch(draw);
  shownView.watch(() => {
    edges = viewedEdges();
    draw();
  });
}
