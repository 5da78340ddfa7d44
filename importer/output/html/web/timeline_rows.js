/* The timeline's spans, sorted into rows down one tall sheet, and ways to find one. */
import { FLAG, procedureAt, report } from "./data.js";
import { briefNameOf, formatMoment, formatTime, nameOf, plural, visible } from "./format.js";

/** @import { Procedure } from "./data.js" */

/**
 * @typedef {object} Span one call, or a run of short ones
 * @property {number} start
 * @property {number} end
 * @property {Procedure | undefined} procedure in a run, that of the longest call
 * @property {number} calls
 * @property {number} flags
 * @property {Row} row
 *
 * @typedef {{index: number, top: number, lane: Lane, spans: Span[]}} Row
 * @typedef {{label: string, threadId: number, top: number, rows: Row[]}} Lane
 * @typedef {{lanes: Lane[], rows: Row[], height: number, start: number, end: number}} Sheet
 */

export const AXIS_HEIGHT = 22;
export const LANE_LABEL_HEIGHT = 22;
export const ROW_PITCH = 17;

/** @returns {Sheet} */
export function buildSheet() {
  /** @type {Sheet} */
  const sheet = { lanes: [], rows: [], height: AXIS_HEIGHT, start: Infinity, end: -Infinity };
  const lanes = [...report.timeline.lanes].sort((a, b) => a.threadId - b.threadId);
  for (const { label, threadId, spans } of lanes) {
    /** @type {Lane} */
    const lane = { label: visible(label), threadId, top: sheet.height, rows: [] };
    sheet.lanes.push(lane);
    sheet.height += LANE_LABEL_HEIGHT;
    for (const depth of [...new Set(spans.map((span) => span[2]))].sort((a, b) => a - b)) {
      lane.rows[depth] = { index: sheet.rows.length, top: sheet.height, lane, spans: [] };
      sheet.rows.push(lane.rows[depth]);
      sheet.height += ROW_PITCH;
    }
    sheet.height += 4;
    for (const [start, duration, depth, index, calls, flags] of spans) {
      const [row, end] = [lane.rows[depth], start + duration];
      row.spans.push({ start, end, procedure: procedureAt(index), calls, flags, row });
      sheet.start = Math.min(sheet.start, start);
      sheet.end = Math.max(sheet.end, end);
    }
  }
  for (const row of sheet.rows) row.spans.sort((a, b) => a.start - b.start);
  sheet.end = Math.max(sheet.end, sheet.start + 1);
  return sheet;
}

/**
 * @param {Span} span
 * @param {number} time
 */
export function distanceTo(span, time) {
  return Math.max(span.start - time, time - span.end, 0);
}

/**
 * @param {Row} row
 * @param {number} time
 */
export function nearestSpan(row, time) {
  return row.spans.reduce((best, span) =>
    distanceTo(span, time) < distanceTo(best, time) ? span : best,
  );
}

/** @param {Span} span */
export function labelOfSpan({ procedure, calls, flags }) {
  if (flags & FLAG.merged) return plural(calls, "short call");
  return calls > 1 ? `${briefNameOf(procedure)} ×${calls}` : briefNameOf(procedure);
}

/** @param {Span} span */
export function describeSpan(span) {
  const duration = span.end - span.start;
  const from = `from ${formatMoment(span.start, duration / 100)}`;
  const lines = [labelOfSpan(span)];
  if (span.calls > 1) lines.push(`merged, within ${formatTime(duration)} ${from}`);
  else if (span.flags & FLAG.open) lines.push(`${from}, and not seen to return`);
  else lines.push(`${formatTime(duration)} ${from}`);
  if (span.flags & FLAG.merged) lines.push(`the longest is ${nameOf(span.procedure)}`);
  if (span.flags & FLAG.unwound) lines.push("left by unwinding");
  return [...lines, span.row.lane.label];
}
