/* After a jump to a call, folds away rows so that its callees and the other threads fit on screen. */
import { AXIS_HEIGHT, LANE_GAP, LANE_LABEL_HEIGHT, ROW_PITCH } from "./timeline_rows.js";
import { overlapOf } from "./timeline_rows.js";
import { STATE_DEPTH } from "./timeline_states.js";

/** @import { Lane, Row, Sheet, Span, Stretch } from "./timeline_rows.js" */

const CALLERS_KEPT = 2;
const FEWEST_OWN_ROWS = 8;
const FEWEST_OTHER_ROWS = 2;

/**
 * The most of a stretch that one of the row's spans covers. It is negative if none touches it.
 * @param {Row} row
 * @param {Stretch} stretch
 */
function coverOf(row, stretch) {
  return row.levels.flat().reduce((most, span) => Math.max(most, overlapOf(span, stretch)), -1);
}

/**
 * What another lane did meanwhile: the rows down to its innermost call that lasted, or else its first.
 * @param {Lane} lane
 * @param {Stretch} stretch
 * @param {number} room
 */
function rowsMeanwhile(lane, stretch, room) {
  const rows = lane.rows.filter((row) => row.depth !== STATE_DEPTH && coverOf(row, stretch) >= 0);
  const lasting = rows.filter((row) => coverOf(row, stretch) >= (stretch.end - stretch.start) / 2);
  const end = Math.max(rows.indexOf(lasting[lasting.length - 1]) + 1, room);
  return rows.slice(end - room, end);
}

/**
 * @param {Sheet} sheet
 * @param {Span} span
 * @param {number} height what the chart can show at once
 */
export function foldAround(sheet, span, height) {
  const { lane, depth } = span.row;
  const labels = AXIS_HEIGHT + sheet.lanes.length * (LANE_LABEL_HEIGHT + LANE_GAP);
  const room = Math.floor((height - labels) / ROW_PITCH) - sheet.stateRows.size;
  const others = sheet.lanes.filter((other) => other !== lane);
  const each = Math.max(Math.floor(room / 2 / others.length), FEWEST_OTHER_ROWS);
  const meanwhile = others.flatMap((other) => rowsMeanwhile(other, span, each));
  const own = lane.rows
    .filter(
      (row) => row.depth < 0 || (row.depth >= depth - CALLERS_KEPT && coverOf(row, span) >= 0),
    )
    .slice(0, Math.max(room - meanwhile.length, FEWEST_OWN_ROWS));
  const kept = new Set([span.row, ...own, ...meanwhile, ...sheet.stateRows.values()]);
  const allFits = sheet.rows.length - sheet.stateRows.size <= room || others.length === 0;
  for (const row of sheet.rows) row.isFolded = !allFits && !kept.has(row);
}
