/* The search box. A procedure is found by any text that the page shows for it. */
import { measuredTime, report } from "./data.js";
import { byId, onKeys } from "./dom.js";
import { briefNameOf, formatShare, nameOf, plural, visible } from "./format.js";
import { matches, selection } from "./state.js";

/** @import { Procedure } from "./data.js" */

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

/**
 * @param {string} typed an ellipsis in it, as in a name that was cut to fit, stands for any text
 * @returns {Map<Procedure, number>} with their exactness, highest first
 */
function findProcedures(typed) {
  const pieces = folded(typed).split("…");
  /** @type {[Procedure, number][]} */
  const found = report.hotspots.procedures
    .filter((p) =>
      [nameOf(p), briefNameOf(p), visible(p.unit)].some((text) =>
        holdsInOrder(folded(text), pieces),
      ),
    )
    .map((procedure) => [procedure, exactness(procedure, typed)]);
  return new Map(found.sort((a, b) => b[1] - a[1]));
}

/** @param {string} text */
function search(text) {
  const found = text.trim() ? findProcedures(text.trim()) : undefined;
  const self = [...(found?.keys() ?? [])].reduce((sum, p) => sum + measuredTime(p), 0);
  const share = formatShare(self, report.totals.self);
  byId("search-result").textContent = found
    ? `${plural(found.size, "procedure")}, ${share} of self time`
    : "";
  matches.set(found);
}

export function setUpSearch() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  let next = 0;
  matches.watch(() => (next = 0));
  box.addEventListener("input", () => search(box.value));
  onKeys(box, {
    Enter: () => {
      const found = [...(matches.value?.keys() ?? [])];
      if (found.length > 0) selection.set(found[next++ % found.length]);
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
