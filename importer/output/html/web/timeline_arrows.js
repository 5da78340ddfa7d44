/* Where the arrows from wakers lie in a view, and which of them a pointer is on. */
import { clamp } from "./dom.js";
import { ROW_PITCH } from "./timeline_rows.js";

/** @import { View } from "./timeline_paint.js" */
/** @import { Sheet, Span } from "./timeline_rows.js" */

/** @typedef {{span: Span, x: number, from: number, to: number}} Arrow down or up to the woken span */

/** A narrower wait has an arrow only under the cursor. */
const LEAST_WIDTH = 6;
const REACH = 4;

/**
 * @param {Sheet} sheet
 * @param {View} view
 * @param {Span | undefined} cursor
 * @returns {Arrow[]}
 */
export function arrowsIn({ stateRows }, view, cursor) {
  const scale = view.width / (view.end - view.start);
  return [...stateRows.values()].flatMap((row) =>
    row.levels[0].flatMap((span) => {
      const { waker, isStart } = span.state ?? {};
      const source = waker && stateRows.get(waker.threadId);
      if (!source || row.isFolded || waker.time < view.start || waker.time > view.end) return [];
      if (span.duration * scale < LEAST_WIDTH && !isStart && span !== cursor) return [];
      const from = source.top - view.top + (source.isFolded ? 0 : ROW_PITCH / 2);
      const to = row.top - view.top + (source.top < row.top ? 0 : ROW_PITCH - 1);
      return [{ span, x: (waker.time - view.start) * scale, from, to }];
    }),
  );
}

/**
 * @param {Arrow[]} arrows
 * @param {number} x
 * @param {number} y
 */
export function arrowAt(arrows, x, y) {
  const distance = (/** @type {Arrow} */ { x: at, from, to }) =>
    Math.hypot(at - x, y - clamp(y, Math.min(from, to), Math.max(from, to)));
  return arrows
    .filter((arrow) => distance(arrow) <= REACH)
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}
