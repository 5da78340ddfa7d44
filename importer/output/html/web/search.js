/* The search box. A procedure is found by any text that the page shows for it. */
import { byId, onKeys } from "./dom.js";
import { briefNameOf, formatShare, nameOf, plural, unitOf, visible } from "./format.js";
import { matches, selection } from "./state.js";
import { shownView, viewedProcedures } from "./view.js";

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
  const found = viewedProcedures()
    .filter((p) =>
      [nameOf(p), briefNameOf(p), visible(unitOf(p))].some((text) =>
        holdsInOrder(folded(text), pieces),
      ),
    )
    .map((procedure) => [procedure, exactness(procedure, typed)]);
  return new Map(found.sort((a, b) => b[1] - a[1]));
}

/** @param {string} text */
function search(text) {
  const found = text.trim() ? findProcedures(text.trim()) : undefined;
  const { kind, noun, timeOf, whole } = shownView.value;
  const procedures = [...(found?.keys() ?? [])];
  const isPartial = kind === "traced" && procedures.some((procedure) => procedure.counted);
  const time = procedures.reduce((sum, procedure) => sum + timeOf(procedure), 0);
  const share = isPartial ? "an unknown share" : formatShare(time, whole);
  byId("search-result").textContent = found
    ? `${plural(found.size, "procedure")}, ${share} of ${noun}`
    : "";
  matches.set(found);
}

export function setUpSearch() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  let next = 0;
  matches.watch(() => (next = 0));
  shownView.watch(() => search(box.value));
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
