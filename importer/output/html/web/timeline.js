/* The timeline's zoom, pan and cursor. Its canvas stays put while the sheet scrolls behind it. */
import { report } from "./data.js";
import { byId, clamp, onKeys, onSingleClick, onWidthChange } from "./dom.js";
import { formatMoment, formatTime } from "./format.js";
import { darkTheme, matches, selection } from "./state.js";
import { Painter } from "./timeline_paint.js";
import { AXIS_HEIGHT, ROW_PITCH, isMark, levelFor, spansOf } from "./timeline_rows.js";
import { buildSheet, describeSpan, distanceTo, nearestSpan } from "./timeline_rows.js";
import { attachTooltip } from "./tooltip.js";

/** @import { Call } from "./series.js" */
/** @import { Row, Span } from "./timeline_rows.js" */

const SHORTEST_VIEW_NS = 100;
const ROUNDING_NS = 4;

export class Timeline {
  constructor() {
    this.sheet = buildSheet();
    this.start = this.sheet.start;
    this.end = this.sheet.end;
    /** @type {Span | undefined} */
    this.cursor = undefined;
    this.chart = byId("timeline");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline-canvas"));
    byId("timeline-extent").style.height = `${this.sheet.height}px`;
  }

  listen() {
    const reset = () => this.show(this.sheet.start, Infinity);
    const [zoomIn, zoomOut] = [() => this.zoomBy(0.5), () => this.zoomBy(2)];
    const [left, right] = [() => this.panBy(-0.2), () => this.panBy(0.2)];
    onKeys(this.chart, {
      ...{ "+": zoomIn, "=": zoomIn, "-": zoomOut, a: left, d: right },
      ArrowLeft: () => this.step(0, -1),
      ArrowRight: () => this.step(0, 1),
      ArrowUp: () => this.step(-1, 0),
      ArrowDown: () => this.step(1, 0),
      Enter: () => this.zoomTo(this.cursor),
      Escape: reset,
    });
    byId("timeline-reset").addEventListener("click", () => {
      reset();
      this.chart.focus();
    });
    attachTooltip(this.chart, (event) => {
      const span = this.spanAt(event);
      return span && describeSpan(span);
    });
    this.listenToPointer();
    this.chart.addEventListener("scroll", () => this.draw());
    onWidthChange(this.chart, () => this.draw());
    matches.watch(() => this.draw());
    darkTheme.watch(() => this.draw());
  }

  listenToPointer() {
    const { canvas } = this;
    let [lastX, travelled] = [0, 0];
    canvas.addEventListener("pointerdown", (event) => {
      [lastX, travelled] = [event.clientX, 0];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.panBy((lastX - event.clientX) / canvas.clientWidth);
      travelled += Math.abs(lastX - event.clientX);
      lastX = event.clientX;
    });
    onSingleClick(canvas, (event) => {
      if (travelled < 4) this.zoomTo(this.spanAt(event));
    });
    /** @param {WheelEvent} event */
    const onWheel = (event) => {
      if (event.ctrlKey || event.metaKey) {
        this.zoomBy(2 ** clamp(event.deltaY / 100, -1, 1), event.offsetX / canvas.clientWidth);
      } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        this.panBy(event.deltaX / canvas.clientWidth);
      } else return;
      event.preventDefault();
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  /**
   * A row's spans at the level that is drawn at a time.
   * @param {Row} row
   * @param {number} time
   */
  spansAt(row, time) {
    const level = levelFor(this.sheet, this);
    return spansOf(row, time >= level.start && time <= level.end ? level : this.sheet.levels[0]);
  }

  /** @param {MouseEvent} event */
  spanAt({ target, offsetX, offsetY }) {
    if (target !== this.canvas || offsetY < AXIS_HEIGHT) return undefined;
    const y = offsetY + this.chart.scrollTop;
    const row = this.sheet.rows.find(({ top }) => y >= top && y < top + ROW_PITCH);
    const nsPerPixel = (this.end - this.start) / this.canvas.clientWidth;
    const time = this.start + offsetX * nsPerPixel;
    const span = row && nearestSpan(this.spansAt(row, time), time);
    return span && distanceTo(span, time) <= 2 * nsPerPixel ? span : undefined;
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  show(start, length) {
    const kept = Math.min(Math.max(length, SHORTEST_VIEW_NS), this.sheet.end - this.sheet.start);
    this.start = clamp(start, this.sheet.start, this.sheet.end - kept);
    this.end = this.start + kept;
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {number} anchor the fraction of the width that stays still
   */
  zoomBy(factor, anchor = 0.5) {
    const length = this.end - this.start;
    const wanted = Math.max(length * factor, SHORTEST_VIEW_NS);
    this.show(this.start + (length - wanted) * anchor, wanted);
  }

  /** @param {number} fraction of the width */
  panBy(fraction) {
    const length = this.end - this.start;
    this.show(this.start + length * fraction, length);
  }

  /** @param {Span | undefined} span */
  zoomTo(span) {
    if (!span) return;
    this.moveTo(span);
    if (isMark(span)) return this.zoomBy(0.25, (span.start - this.start) / (this.end - this.start));
    this.show(span.start - (span.end - span.start) * 0.1, (span.end - span.start) * 1.2);
  }

  /**
   * @param {number} down rows
   * @param {number} right spans
   */
  step(down, right) {
    const { cursor, sheet } = this;
    if (!cursor)
      return this.moveTo(nearestSpan(this.spansAt(sheet.rows[0], this.start), this.start));
    const middle = (Math.max(cursor.start, this.start) + Math.min(cursor.end, this.end)) / 2;
    if (right) {
      const spans = this.spansAt(cursor.row, middle);
      const here = spans.includes(cursor) ? cursor : nearestSpan(spans, middle);
      return here && this.moveTo(spans[spans.indexOf(here) + right]);
    }
    for (let index = cursor.row.index + down; sheet.rows[index]; index += down) {
      const span = nearestSpan(this.spansAt(sheet.rows[index], middle), middle);
      if (span) return this.moveTo(span);
    }
  }

  /** @param {Span | undefined} span */
  moveTo(span) {
    if (!span) return;
    const { chart } = this;
    const length = this.end - this.start;
    const outside = span.end <= this.start || span.start >= this.end;
    this.cursor = span;
    if (span.procedure) selection.set(span.procedure);
    const lowest = span.row.top + 2 * ROW_PITCH - chart.clientHeight;
    chart.scrollTop = clamp(chart.scrollTop, lowest, span.row.top - 2 * AXIS_HEIGHT);
    this.show(outside ? (span.start + span.end - length) / 2 : this.start, length);
  }

  /**
   * Zooms to a call or a frame, and takes the focus. One that was merged is only outlined.
   * @param {Omit<Call, "duration">} call
   */
  reveal({ threadId, depth, start, end, procedure }) {
    const rows = this.sheet.rows.filter(
      (row) => row.lane.threadId === threadId && row.depth <= depth,
    );
    const spans = rows.flatMap((row) => row.levels.flat());
    const [around] = spans
      .filter((span) => distanceTo(span, start) + distanceTo(span, end) <= ROUNDING_NS)
      .sort((a, b) => b.row.depth - a.row.depth || a.end - a.start - (b.end - b.start));
    const row = around?.row ?? rows.at(-1);
    if (!row) return;
    const isItself = around?.row.depth === depth && around.calls === 1;
    this.zoomTo(isItself ? around : { start, end, procedure, calls: 1, flags: 0, row });
    this.chart.focus({ preventScroll: true });
    byId("timeline-section").scrollIntoView({ block: "nearest" });
  }

  /** Once merged calls are wide enough to matter, how to get a page that has them. */
  wayCloser() {
    const { start, end } = this;
    const { resolution } = levelFor(this.sheet, this);
    if (resolution < (end - start) / 200) return "";
    const [from, to] = [start, end].map((ns) => `${(ns / 1e6).toFixed(6).replace(/\.?0+$/, "")}ms`);
    return `Calls under ${formatTime(resolution)} are merged here. To see them: nxprof html INPUT --from ${from} --to ${to}`;
  }

  draw() {
    const { start, end, chart, sheet, cursor } = this;
    const view = { start, end, top: chart.scrollTop };
    const size = { width: chart.clientWidth, height: chart.clientHeight };
    if (size.width === 0) return;
    new Painter(this.canvas, { ...view, ...size }).paint(sheet, cursor);
    const range = [start, end].map((time) => formatMoment(time, (end - start) / 100)).join(" to ");
    const status = [range, ...(cursor ? describeSpan(cursor) : [])].join(" · ");
    byId("timeline-status").textContent = status;
    byId("timeline-closer").textContent = this.wayCloser();
    byId("timeline-reset").toggleAttribute("disabled", end - start > sheet.end - sheet.start - 1);
  }
}

/** Answers undefined when the capture has nothing to put on a timeline. */
export function showTimeline() {
  byId("timeline-note").textContent = report.timeline.note;
  if (report.timeline.lanes.length === 0) {
    for (const part of ["", "-help", "-reset", "-status"]) byId(`timeline${part}`).hidden = true;
    return undefined;
  }
  const timeline = new Timeline();
  timeline.listen();
  timeline.draw();
  return timeline;
}
