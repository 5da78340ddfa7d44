/* The flame graph's tree, laid out along one axis of time. */
import { FLAG, procedureAt } from "./data.js";
import { FEW_SAMPLES } from "./figures.js";
import { briefNameOf, formatShare, formatTime, nameOf, plural, sourceOf } from "./format.js";
import { visible } from "./format.js";
import { shownView } from "./view.js";

/** @import { FrameTuple, Procedure } from "./data.js" */

/**
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} label
 * @property {Procedure | undefined} procedure
 * @property {Frame | undefined} parent
 * @property {Frame[]} children widest first, then what was merged
 * @property {number} depth
 * @property {number} left
 * @property {number} total
 * @property {number} self
 * @property {number} calls or samples. For merged paths, how many there are
 * @property {number} flags
 */

/**
 * @param {FrameTuple[]} tuples
 * @returns {Frame[]} by id, so the root is first
 */
export function buildFrames(tuples) {
  /** @type {Frame[]} */
  const frames = [];
  for (const [parentId, index, total, self, calls, flags] of tuples) {
    const parent = /** @type {Frame | undefined} */ (frames[parentId]);
    const procedure = procedureAt(index);
    const label = !parent ? "all" : flags & FLAG.merged ? "(merged)" : briefNameOf(procedure);
    const depth = parent ? parent.depth + 1 : 0;
    const place = { id: frames.length, parent, children: [], depth, left: 0 };
    frames.push({ ...place, label, procedure, total, self, calls, flags });
    parent?.children.push(frames[place.id]);
  }
  for (const frame of frames) {
    frame.children.sort(
      (a, b) => (a.flags & FLAG.merged) - (b.flags & FLAG.merged) || b.total - a.total,
    );
    let left = frame.left;
    for (const child of frame.children) {
      child.left = left;
      left += child.total;
    }
  }
  return frames;
}

/**
 * @param {Frame} frame
 * @param {string} time its total and share, as text
 */
function frameFigures({ procedure, total, self, calls }, time) {
  const { kind, figure } = shownView.value;
  if (figure) return `${time} · self ${figure.format(self)}`;
  if (kind === "waiting") return `${time} waiting`;
  if (kind === "running") {
    if (procedure?.unplaced || calls === 0) return `${time} running`;
    const few = calls < FEW_SAMPLES ? ", too few to trust" : "";
    return `${time} running · self ${formatTime(self)} · ${plural(calls, "sample")}${few}`;
  }
  if (procedure?.untimedCalls) return `${time} in timed calls that were made through them`;
  if (!procedure?.counted) return `${time} · self ${formatTime(self)} · ${plural(calls, "call")}`;
  return `at least ${formatTime(total)}, from ${plural(calls, "timed call")}: the rest were counted`;
}

/**
 * @param {Frame} frame
 * @param {number} whole the root's total
 */
export function describeFrame(frame, whole, name = nameOf(frame.procedure)) {
  const format = shownView.value.figure?.format ?? formatTime;
  const time = `${format(frame.total)} (${formatShare(frame.total, whole)})`;
  if (!frame.parent) return [frame.label, time];
  if (frame.flags & FLAG.merged) {
    return [frame.label, `${time} in ${plural(frame.calls, "call path")} too small to keep`];
  }
  const lines = [name, frameFigures(frame, time)];
  if (frame.flags & FLAG.open) lines.push("includes the time seen in a call that never ended");
  if (frame.procedure) lines.push(sourceOf(frame.procedure) || visible(frame.procedure.module));
  return lines.filter(Boolean);
}

/**
 * @param {Frame} frame
 * @returns {Frame[]} from the root to `frame`
 */
export function pathTo(frame) {
  const path = [frame];
  for (let above = frame.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}
