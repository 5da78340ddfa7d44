/* A procedure's figures, marked where they are less sure or less whole than they look.
 *
 * `auto` mode times a frequent procedure's first calls and only counts the rest. Its sums are then
 * lower bounds, and it has no percentiles and no maximum. */
import { measuredTime, report } from "./data.js";
import { element } from "./dom.js";
import { formatCount, formatShare, formatTime, plural } from "./format.js";

/** @import { Procedure } from "./data.js" */

/** With fewer, a figure's margin is over 60% of it. The text reports use the same number. */
export const FEW_SAMPLES = 10;

/** @param {Procedure} procedure */
export function timedCalls({ calls, untimed }) {
  return (calls ?? 0) - untimed;
}

/**
 * @param {Procedure} procedure
 * @param {string} text
 */
function markedAsPartial(procedure, text) {
  const timed = formatCount(timedCalls(procedure));
  const title = procedure.lacksCalls
    ? "A window leaves out the calls that were only counted"
    : `Only ${timed} of its ${plural(procedure.calls ?? 0, "call")} were timed`;
  return element("span", { class: "bad", title }, text);
}

/** @param {Procedure} procedure */
export function formatCalls(procedure) {
  const { calls, lacksCalls } = procedure;
  if (!lacksCalls) return formatCount(calls);
  return markedAsPartial(procedure, calls ? `≥ ${formatCount(calls)}` : "unknown");
}

/**
 * A sum or a maximum over the timed calls.
 * @param {Procedure | undefined} procedure
 * @param {number | null} ns
 */
export function formatBound(procedure, ns) {
  if (ns === null || !(procedure?.untimed || procedure?.lacksCalls)) return formatTime(ns);
  return markedAsPartial(procedure, `≥ ${formatTime(ns)}`);
}

/**
 * Its share of traced time. Counted calls' time is in their callers', so its own can be any more.
 * @param {Procedure} procedure
 */
export function formatTracedShare(procedure) {
  if (procedure.counted) return markedAsPartial(procedure, "unknown");
  const share = formatShare(measuredTime(procedure), report.totals.self ?? 0);
  const title = "It includes the time of callees that were only counted";
  return procedure.holdsCounted ? element("span", { class: "bad", title }, `≤ ${share}`) : share;
}

/**
 * The running time of one call, in its own code: sampled time over the exact count.
 * @param {Procedure} procedure
 */
export function timePerCall({ sampled }) {
  return sampled?.perCall ?? null;
}

/**
 * The samples that its running time rests on. Clocks measure unplaced time, so that rests on none.
 * @param {Procedure} procedure
 */
export function samplesBehind({ sampled, unplaced }) {
  return unplaced ? 0 : (sampled?.samples ?? 0);
}

/**
 * @param {string} text a figure from samples
 * @param {number} samples those behind it
 */
export function markedIfFew(text, samples) {
  if (samples === 0 || samples >= FEW_SAMPLES) return text;
  const title = `Too few samples to trust: ${formatCount(samples)}`;
  return element("span", { class: "few", title }, text.startsWith("<") ? text : `~${text}`);
}
