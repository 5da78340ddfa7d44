/* The report's data, as the C files beside this folder write it. Times are nanoseconds, and null
 * is a figure that the capture does not hold. Long lists are tuples, to keep the file small. */
import { byId } from "./dom.js";

/**
 * @typedef {object} Procedure
 * @property {string} name
 * @property {string} [brief] a C++ name without its types
 * @property {string} unit
 * @property {string} file
 * @property {number} line
 * @property {string} module
 * @property {number} calls
 * @property {number} untimed
 * @property {number} unwinds
 * @property {number} threads those that it ran on
 * @property {boolean} [recursive]
 * @property {number} open its calls that never ended
 * @property {number | null} self
 * @property {number | null} openSelf
 * @property {number | null} inclusive
 * @property {number | null} median
 * @property {number | null} p99
 * @property {number | null} max
 * @property {number | null} overhead
 */

/**
 * @typedef {[caller: number, callee: number, calls: number, time: number | null]} EdgeTuple
 * @typedef {[parent: number, procedure: number, total: number, self: number, calls: number,
 *   flags: number]} FrameTuple
 * @typedef {[start: number, duration: number, depth: number, procedure: number, calls: number,
 *   flags: number]} SpanTuple
 */

/**
 * @typedef {object} SlowCall
 * @property {number} procedure
 * @property {string} thread
 * @property {number} threadId
 * @property {number} depth
 * @property {number | null} start
 * @property {number} duration
 * @property {number} self
 * @property {number} flags
 */

/**
 * @typedef {string | number | null} Cell
 * @typedef {object} Listing
 * @property {string} title
 * @property {string[]} columns each is KIND:TITLE, as in ../health.c
 * @property {Cell[][]} rows
 * @property {number} total the rows, with those left out
 */

/**
 * @typedef {object} Report
 * @property {string} title
 * @property {string} version
 * @property {string | null} chosenThreads
 * @property {{self: number, calls: number, procedures: number, threads: number,
 *   traces: number}} totals
 * @property {{notes: {level: "warning" | "note", text: string}[], listings: Listing[]}} health
 * @property {{procedures: Procedure[], edges: EdgeTuple[], note: string}} hotspots
 * @property {{frames: FrameTuple[], note: string}} flame parents come before their children
 * @property {{lanes: {label: string, threadId: number, spans: SpanTuple[]}[], note: string}} timeline
 * @property {{calls: SlowCall[], note: string}} slowest
 */

/** The bits of a tuple's flags, as in ../marks.h. */
export const FLAG = { unwound: 1, open: 2, merged: 4 };

/** @type {Report} */
export const report = JSON.parse(byId("data").textContent ?? "");

/** @param {number} index into the hotspots, or -1 for a procedure that the page had no room for */
export function procedureAt(index) {
  return /** @type {Procedure | undefined} */ (report.hotspots.procedures[index]);
}

/**
 * All the self time that was measured in a procedure, whether or not its calls ended.
 * @param {Procedure} procedure
 */
export function measuredTime({ self, openSelf }) {
  return (self ?? 0) + (openSelf ?? 0);
}
