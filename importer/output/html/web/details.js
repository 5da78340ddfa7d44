/* The side panel: the selected procedure's figures, callers and callees. */
import { countColumn, procedureColumn, timeColumn } from "./columns.js";
import { procedureAt, report } from "./data.js";
import { byId, element, factList, onKeys } from "./dom.js";
import {
  formatCount,
  formatOverhead,
  formatShare,
  formatTime,
  nameOf,
  nameWithDot,
  cutToFit,
  plural,
  shownNameOf,
  sourceOf,
  visible,
} from "./format.js";
import { selection } from "./state.js";
import { Table } from "./table.js";

/** @import { EdgeTuple, Procedure } from "./data.js" */

const CALLER = 0;
const CALLEE = 1;
const HEADING_ROOM = 80;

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

/**
 * Why figures that are right may seem not to add up.
 * @param {Procedure} procedure
 */
function explanations({ recursive, threads }) {
  const sentences = [];
  if (recursive) {
    sentences.push(
      "It is recursive. Its inclusive time counts each moment once, while a call's duration " +
        "includes the calls inside it. So its calls, callers and callees can add up to more.",
    );
  }
  if (threads > 1) {
    sentences.push(
      `It ran on ${plural(threads, "thread")}. Their times are added, so a total can be longer ` +
        "than the run, and a share is of all threads' time.",
    );
  }
  return sentences.map((text) => element("p", { class: "note explanation" }, text));
}

export function showDetails() {
  onKeys(document.body, { c: focusDetails });
  const panel = byId("details");
  const draw = () => {
    const procedure = selection.value;
    panel.hidden = !procedure;
    if (!procedure) return;
    panel.replaceChildren(
      ...headingOf(procedure),
      placeOf(procedure),
      element("dl", {}, ...procedureFacts(procedure)),
      ...explanations(procedure),
      ...neighbours("Callers", procedure, CALLER),
      ...neighbours("Callees", procedure, CALLEE),
    );
    panel.scrollTop = 0;
  };
  draw();
  selection.watch(draw);
}
