/* Single calls of one procedure, or the program's frames, in the order that they began. */
import { procedureAt, report } from "./data.js";

/** @import { Procedure, Series } from "./data.js" */

/**
 * @typedef {object} Call
 * @property {number} start
 * @property {number} end
 * @property {number} duration without the time that the profiler or a fiber switch took
 * @property {number} threadId
 * @property {number} depth for a frame, that of the timeline's row of frames
 * @property {number} [number] as `nxprof why --call` takes it
 * @property {Procedure | undefined} procedure undefined for a frame
 */

export const FRAME_DEPTH = -2;
const NUMBERS_A_BAR = 5;

/** @param {Procedure | undefined} procedure */
export function seriesOf(procedure) {
  return report.bars.procedures.find((series) => procedureAt(series.procedure) === procedure);
}

/**
 * @param {Series | undefined} series
 * @returns {Call[]}
 */
export function callsOf(series) {
  /** @type {Call[]} */
  const calls = [];
  for (let at = 0, start = 0; series && at < series.bars.length; at += NUMBERS_A_BAR) {
    const [later, duration, excluded, threadId, level] = series.bars.slice(at, at + NUMBERS_A_BAR);
    start += later;
    const procedure = procedureAt(series.procedure);
    const isFrame = series === report.bars.frames;
    const depth = isFrame ? FRAME_DEPTH : level;
    const number = isFrame ? level : series.each === 1 ? calls.length + 1 : undefined;
    calls.push({
      start,
      end: start + duration + excluded,
      duration,
      threadId,
      depth,
      procedure,
      number,
    });
  }
  return calls;
}
