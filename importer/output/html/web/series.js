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
  return calls;
}
