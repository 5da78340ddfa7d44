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
 * @property {number} [number] as `nxprof why --call` takes it, or 0 if that is not known
 * @property {boolean} [unwound]
 * @property {Procedure | undefined} procedure undefined for a frame
 */

export const FRAME_DEPTH = -2;
export const UNWOUND_TEXT = "ended by an exception or longjmp";
/** Two ways to one moment can differ by so many nanoseconds. */
export const ROUNDING_NS = 4;
const NUMBERS_A_BAR = 6;

/** @param {Procedure | undefined} procedure */
export function seriesOf(procedure) {
  return report.bars.procedures.find((series) => procedureAt(series.procedure) === procedure);
}

/**
 * @param {Series | undefined} series
 * @returns {Call[]}
 */
export function callsOf(series) {
  if (!series) return [];
  const procedure = procedureAt(series.procedure);
  /** @type {Call[]} */
  const calls = [];
  for (let at = 0, start = 0; at < series.bars.length; at += NUMBERS_A_BAR) {
    const [later, duration, excluded, threadId, level, number] = series.bars.slice(
      at,
      at + NUMBERS_A_BAR,
    );
    start += later;
    const depth = procedure ? level : FRAME_DEPTH;
    calls.push({
      start,
      end: start + duration + excluded,
      duration,
      threadId,
      procedure,
      depth,
      number,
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
