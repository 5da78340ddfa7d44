/* Single calls of one procedure, or the program's frames, in the order that they began. */
import { procedureAt, report } from "./data.js";
import { formatMoment, formatTime } from "./format.js";

/** @import { Procedure, Series } from "./data.js" */

/**
 * @typedef {object} Call
 * @property {number} start
 * @property {number} end
 * @property {number} duration without the time that the profiler or a fiber switch took
 * @property {number} threadId
 * @property {number} depth for a frame, that of the timeline's row of frames
 * @property {number} [number] as `nxprof why --call` takes it
 * @property {boolean} [unwound]
 * @property {Procedure | undefined} procedure undefined for a frame
 */

export const FRAME_DEPTH = -2;
export const UNWOUND_TEXT = "ended by an exception or longjmp";
/** Two ways to one moment can differ by so many nanoseconds. */
export const ROUNDING_NS = 4;
const NUMBERS_A_BAR = 5;

/** @param {Procedure | undefined} procedure */
export function seriesOf(procedure) {
  return report.bars.procedures.find((series) => procedureAt(series.procedure) === procedure);
}

/**
 * Whether a bar's place is its call's number. A call without a duration has a number and no bar,
 * which is harmless only if it is the last.
 * @param {Series} series
 */
function isNumbered({ each, procedure: index }) {
  const procedure = procedureAt(index);
  if (!procedure || each > 1 || (procedure.untimed && !procedure.counted)) return false;
  return (
    !procedure.open || (procedure.open === 1 && procedure.threads === 1 && !procedure.recursive)
  );
}

/**
 * @param {Series | undefined} series
 * @returns {Call[]}
 */
export function callsOf(series) {
  if (!series) return [];
  const [procedure, numbered] = [procedureAt(series.procedure), isNumbered(series)];
  /** @type {Call[]} */
  const calls = [];
  for (let at = 0, start = 0; at < series.bars.length; at += NUMBERS_A_BAR) {
    const [later, duration, excluded, threadId, last] = series.bars.slice(at, at + NUMBERS_A_BAR);
    start += later;
    const place = procedure
      ? { depth: last, number: numbered ? calls.length + 1 : undefined }
      : { depth: FRAME_DEPTH, number: last };
    calls.push({
      start,
      end: start + duration + excluded,
      duration,
      threadId,
      procedure,
      ...place,
    });
  }
  for (const index of series.unwound) calls[index].unwound = true;
  return calls;
}

/**
 * @param {Call} a
 * @param {Call} b
 */
export function isSameCall(a, b) {
  const apart = Math.max(Math.abs(a.start - b.start), Math.abs(a.duration - b.duration));
  return a.threadId === b.threadId && a.depth === b.depth && apart <= ROUNDING_NS;
}

/**
 * A call's time, in the words that every chart uses.
 * @param {Pick<Call, "start" | "end" | "duration" | "unwound">} call
 */
export function describeCall({ start, end, duration, unwound }) {
  const lines = [`${formatTime(duration)} from ${formatMoment(start, duration / 100)}`];
  const excluded = end - start - duration;
  const why = report.timeline.fibers ? "suspended or in the profiler" : "in the profiler";
  if (excluded > ROUNDING_NS) lines.push(`and ${formatTime(excluded)} ${why}`);
  if (unwound) lines.push(UNWOUND_TEXT);
  return lines;
}
