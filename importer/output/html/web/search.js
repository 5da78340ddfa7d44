/* The search box. It finds marks, and the procedures of every view by any text that is shown. */
import { procedureAt, report } from "./data.js";
import { byId, element, onKeys } from "./dom.js";
import { briefNameOf, formatShare, nameOf, plural, unitOf, visible } from "./format.js";
import { foundMarks, matches, selection } from "./state.js";
import { allViews, shownView, viewedProcedures } from "./view.js";

/** @import { Procedure } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * Demanglers and people differ in where they put spaces.
 * @param {string} text
 */
function folded(text) {
  return text.toLowerCase().replace(/\s+/g, "");
}

/**
 * @param {string} text
 * @param {string[]} pieces
 */
function holdsInOrder(text, pieces) {
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

/**
 * 3 for a whole name as typed, 2 for one in another letter case, 1 for a name without its leading
 * scopes, and 0 for any other match.
 * @param {Procedure} procedure
 * @param {string} typed
 */
function exactness(procedure, typed) {
  const names = [nameOf(procedure), briefNameOf(procedure)];
  if (names.includes(typed)) return 3;
  if (names.map(folded).includes(folded(typed))) return 2;
  return folded(briefNameOf(procedure)).endsWith(`::${folded(typed)}`) ? 1 : 0;
}

/** @param {string} typed an ellipsis in it, as in a name that was cut to fit, stands for any text */
function search(typed) {
  const pieces = folded(typed).split("…");
  /** @param {string} text */
  const isFound = (text) => typed !== "" && holdsInOrder(folded(text), pieces);
  const procedures = report.hotspots.procedures.filter((p) =>
    [nameOf(p), briefNameOf(p), visible(unitOf(p))].some(isFound),
  );
  foundMarks.set(new Set(report.timeline.marks.map((mark) => visible(mark[2])).filter(isFound)));
  matches.announce(typed ? new Map(procedures.map((p) => [p, exactness(p, typed)])) : undefined);
}

/**
 * Those that the shown view lists, and the rest. Each has the most exact first, then the hottest.
 * @param {Map<Procedure, number>} found
 */
function splitByView(found) {
  const here = viewedProcedures().filter((procedure) => found.has(procedure));
  const elsewhere = [...found.keys()].filter((p) => !shownView.value.lists(p) && viewOf(p));
  return [here, elsewhere].map((list) =>
    list.sort((a, b) => (found.get(b) ?? 0) - (found.get(a) ?? 0)),
  );
}

/** @param {Procedure} procedure */
function viewOf(procedure) {
  return [shownView.value, ...allViews].find((view) => view.lists(procedure));
}

/**
 * The part of the flame graph's width in or under a frame of these, or null if none has a frame.
 * @param {Set<Procedure | undefined>} procedures
 */
function litShare(procedures) {
  const { frames } = shownView.value.flame;
  /** @type {boolean[]} */
  const isCovered = [];
  let lit = 0;
  for (const [parent, index, total] of frames) {
    const isLit = !isCovered[parent] && procedures.has(procedureAt(index));
    isCovered.push(isLit || isCovered[parent]);
    if (isLit) lit += total;
  }
  return isCovered.includes(true) ? formatShare(lit, frames[0][2]) : null;
}

/** @param {Procedure[]} procedures */
function describeFound(procedures) {
  const { kind, noun, timeOf, whole } = shownView.value;
  const count = plural(
    procedures.length,
    procedures.some((p) => p.standsFor) ? "row" : "procedure",
  );
  if (kind === "counted") {
    const calls = procedures.reduce((sum, procedure) => sum + timeOf(procedure), 0);
    return `${count}, ${formatShare(calls, whole)} of ${noun}`;
  }
  if (kind === "traced" && procedures.some((procedure) => procedure.counted))
    return `${count}, an unknown share of traced time`;
  const share = litShare(new Set(procedures));
  return share ? `${count}, lighting ${share} of ${kind} time` : `${count}, with no ${kind} frame`;
}

/** @param {Procedure} procedure */
function selectInItsView(procedure) {
  shownView.set(viewOf(procedure) ?? shownView.value);
  selection.announce(procedure);
}

/**
 * Says what was found.
 * @param {Timeline | undefined} timeline
 * @returns {(() => void)[]} what Enter goes through
 */
function showResult(timeline) {
  const [here, elsewhere] = splitByView(matches.value ?? new Map());
  const marks = timeline?.marksWith(foundMarks.value) ?? [];
  const [toHere, toElsewhere] = [here, elsewhere].map((list) =>
    list.map((procedure) => () => selectInItsView(procedure)),
  );
  const toMarks = marks.map((mark) => () => timeline?.jumpTo(mark));
  /**
   * @param {string} text
   * @param {() => void} go
   */
  const link = (text, go) => {
    const button = element("button", { type: "button" }, text);
    button.addEventListener("click", go);
    return button;
  };
  const parts = [];
  if (here.length) parts.push(describeFound(here));
  if (marks.length) parts.push(link(plural(marks.length, "mark"), toMarks[0]));
  if (elsewhere.length) {
    const view = viewOf(elsewhere[0]);
    const count = elsewhere.filter((procedure) => view?.lists(procedure)).length;
    const text = here.length ? `${count} more` : plural(count, "procedure");
    parts.push(link(`${text} in ${view?.title}`, toElsewhere[0]));
  }
  if (matches.value && parts.length === 0) parts.push("No procedure or mark matches");
  byId("search-result").replaceChildren(...parts.flatMap((part) => [" · ", part]).slice(1));
  return [...toHere, ...toMarks, ...(here.length ? [] : toElsewhere)];
}

/** @param {Timeline | undefined} timeline */
export function setUpSearch(timeline) {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  /** @type {(() => void)[]} */
  let stops = [];
  let next = 0;
  const restart = () => ([stops, next] = [showResult(timeline), 0]);
  matches.watch(restart);
  shownView.watch(restart);
  box.addEventListener("input", () => search(box.value.trim()));
  onKeys(box, {
    Enter: () => {
      const index = next;
      stops[index % stops.length]?.();
      next = index + 1;
    },
    Escape: () => search((box.value = "")),
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
}
