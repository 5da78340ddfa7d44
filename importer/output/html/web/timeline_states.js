/* What each thread was doing over time, who woke it, and the critical path: the data of ../threads.c. */
import { procedureAt, report } from "./data.js";
import { briefNameOf, formatMoment, formatTime, visible } from "./format.js";

/** @import { Procedure } from "./data.js" */
/** @import { Span } from "./timeline_rows.js" */

/**
 * @typedef {[thread?: number, time?: number, procedure?: number]} WakerTuple
 * @typedef {[start: number, length: number, state: number, procedure: number, merged: number,
 *   text?: number, ...WakerTuple]} StateTuple a wait has a text, or -1 if those are full
 * @typedef {object} ThreadsData
 * @property {{label: string, threadId: number, creator: WakerTuple, states: StateTuple[]}[]} threads
 *   a thread that made no event has the id 0
 * @property {string[]} texts what waits were for
 * @property {[thread: number, start: number, length: number][]} path
 * @property {string} note
 *
 * @typedef {{threadId: number, time: number, procedure: Procedure | undefined}} Waker
 * @typedef {object} State
 * @property {string} name
 * @property {string} colour one of the theme's
 * @property {string} [reason] what a wait was for
 * @property {Waker} [waker]
 * @property {boolean} [isStart] the waker made the thread
 */

export const STATE_DEPTH = -4;
/** The row of sampled procedures, on a thread that has no calls. */
export const SAMPLED_DEPTH = -3;

/** In the order of thread_state. */
const STATES = [
  ["running", "running"],
  ["queued", "queued"],
  ["asleep", "resting"],
  ["in I/O", "io"],
  ["timing out", "resting"],
  ["awaiting a timer", "resting"],
  ["awaiting a process", "io"],
  ["blocked", "blocked"],
  ["in the profiler", "neutral"],
  ["not in a wait", "neutral"],
];

export const threadsData = /** @type {typeof report & {threads: ThreadsData}} */ (report).threads;

const FIRST_UNTRACED_ID = 2 ** 40;

/**
 * The id of a thread's lane.
 * @param {number} index
 */
export function laneIdAt(index) {
  return threadsData.threads[index].threadId || FIRST_UNTRACED_ID + index;
}

/**
 * @param {WakerTuple} tuple
 * @returns {Waker | undefined}
 */
function wakerOf([thread, time = 0, procedure = -1]) {
  if (thread === undefined) return undefined;
  return { threadId: laneIdAt(thread), time, procedure: procedureAt(procedure) };
}

/**
 * @param {StateTuple} tuple
 * @param {WakerTuple} creator for a thread's first state
 * @returns {State}
 */
export function stateOf([, , state, , , text = -1, ...waker], creator) {
  const [name, colour] = STATES[state];
  const reason = text < 0 ? undefined : visible(threadsData.texts[text]);
  const isStart = waker.length === 0 && creator.length > 0;
  return { name, colour, reason, waker: wakerOf(isStart ? creator : waker), isStart };
}

/**
 * @param {Span} span
 * @param {State} state
 */
export function labelOfState({ procedure, calls }, { name, reason }) {
  if (reason) return `waits ${reason}`;
  return `${calls > 1 ? "mostly " : ""}${name}${procedure ? ` in ${briefNameOf(procedure)}` : ""}`;
}

/**
 * @param {Span} span
 * @param {State} state
 */
export function describeState(span, state) {
  const { duration, start, procedure } = span;
  const lines = [labelOfState(span, state)];
  if (state.reason && procedure) lines.push(`in ${briefNameOf(procedure)}`);
  lines.push(`${formatTime(duration)} from ${formatMoment(start, duration / 100)}`);
  if (state.waker) lines.push(`W goes to its ${state.isStart ? "creator" : "waker"}`);
  return [...lines, span.row.lane.label];
}
