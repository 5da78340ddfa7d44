/* The timeline's zoom, pan and cursor. Its canvas stays put while the sheet scrolls behind it. */
import { FLAG, report } from "./data.js";
import { byId, clamp, element, onKeys, onSingleClick, onWidthChange } from "./dom.js";
import { formatMoment, formatTime } from "./format.js";
import { ROUNDING_NS } from "./series.js";
import { chosenCall, darkTheme, matches, selection, shownStretch } from "./state.js";
import { arrowAt, arrowsIn } from "./timeline_arrows.js";
import { foldAround } from "./timeline_folds.js";
import { Painter } from "./timeline_paint.js";
import { AXIS_HEIGHT, LANE_LABEL_HEIGHT, ROW_PITCH } from "./timeline_rows.js";
import { isMark, layOut, levelFor, overlapOf, spansOf } from "./timeline_rows.js";
import { buildSheet, describeSpan, distanceTo, nearestSpan } from "./timeline_rows.js";
import { SAMPLED_DEPTH, threadsData } from "./timeline_states.js";
import { attachTooltip } from "./tooltip.js";

/** @import { Call } from "./series.js" */
/** @import { Arrow } from "./timeline_arrows.js" */
/** @import { Row, Span, Stretch } from "./timeline_rows.js" */
/** @import { Place } from "./tooltip.js" */

const SHORTEST_VIEW_NS = 100;
const ROWS_ABOVE_A_JUMP = 4;

/**
 * @param {Stretch} a
 * @param {Stretch} b
 * @returns {Stretch}
 */
function sharedBy(a, b) {
  return { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) };
}

/**
 * A neighbour that only ends where the stretch begins does not touch it, but a moment does.
 * @param {Span} span
 * @param {Stretch} stretch
 */
function touches(span, stretch) {
  const overlap = overlapOf(span, stretch);
  return (
    overlap > 0 || (overlap === 0 && (span.start === span.end || stretch.start === stretch.end))
  );
}

/**
 * @param {Span} span
 * @returns {Call | undefined} if it is one whole call or frame
 */
function callOf(span) {
  const { start, end, duration, procedure, calls, flags, row } = span;
  if (calls > 1 || flags & (FLAG.open | FLAG.inherited) || isMark(span)) return undefined;
  if (row.depth <= SAMPLED_DEPTH) return undefined;
  const [threadId, unwound] = [row.lane.threadId, Boolean(flags & FLAG.unwound)];
  return { start, end, duration, procedure, threadId, depth: row.depth, unwound };
}

export class Timeline {
  constructor() {
    this.sheet = buildSheet();
    this.start = this.sheet.start;
    this.end = this.sheet.end;
    /** @type {Span | undefined} */
    this.cursor = undefined;
    /** @type {Stretch} where Up and Down stay, even past a call that is far longer */
    this.stretch = this.sheet;
    /** @type {Arrow[]} those that are drawn */
    this.arrows = [];
    /** @type {Span[]} the waits whose arrows were followed */
    this.followed = [];
    this.pathButton = element("button", { id: "timeline-path", type: "button" }, "Critical path");
    this.lightsPath = false;
    this.chart = byId("timeline");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline-canvas"));
    this.unfold([]);
  }

  /**
   * Unfolds these, and lays the sheet out anew.
   * @param {Row[]} rows
   */
  unfold(rows) {
    for (const row of rows) row.isFolded = false;
    layOut(this.sheet);
    byId("timeline-extent").style.height = `${this.sheet.height}px`;
  }

  listen() {
    const reset = () => {
      this.unfold(this.sheet.rows);
      this.show(this.sheet.start, Infinity);
    };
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
      w: () => this.follow(this.cursor),
      b: () => this.moveTo(this.followed.pop()),
      p: () => this.lightPath(!this.lightsPath),
    });
    if (threadsData.path.length) this.offerPath();
    byId("timeline-reset").addEventListener("click", () => {
      reset();
      this.chart.focus();
    });
    attachTooltip(this.chart, (event) => {
      const woken = this.arrowAt(event)?.span;
      if (woken) return [describeSpan(woken)[0], "Click to go to where this arrow starts"];
      const span = this.spanAt(event);
      return span && describeSpan(span);
    });
    this.listenToPointer();
    this.chart.addEventListener("scroll", () => this.draw());
    onWidthChange(this.chart, () => this.draw());
    matches.watch(() => this.draw());
    darkTheme.watch(() => this.draw());
  }

  offerPath() {
    byId("timeline-help").append(" · W follows an arrow, B goes back · P lights the path");
    byId("timeline-reset").before(this.pathButton);
    this.pathButton.addEventListener("click", () => this.lightPath(!this.lightsPath));
    this.lightPath(false);
  }

  /** @param {boolean} isLit */
  lightPath(isLit) {
    this.lightsPath = isLit && threadsData.path.length > 0;
    this.pathButton.setAttribute("aria-pressed", String(this.lightsPath));
    this.draw();
  }

  /**
   * Goes from a wait, or a call in which one ended, to what its waker was doing just before.
   * @param {Span | undefined} span
   */
  follow(span) {
    const { stateRows } = this.sheet;
    const states = span && stateRows.get(span.row.lane.threadId)?.levels[0];
    const [woken] = (states ?? [])
      .filter((state) => state.state?.waker && span && overlapOf(state, span) > 0)
      .sort((a, b) => b.duration - a.duration);
    const waker = woken?.state?.waker;
    const row = waker && stateRows.get(waker.threadId);
    if (!row) return;
    this.followed.push(woken);
    this.moveTo(nearestSpan(row.levels[0], waker.time - 1));
    if (waker.procedure) selection.set(waker.procedure);
  }

  /** @param {Place} place */
  arrowAt({ target, offsetX, offsetY }) {
    if (target !== this.canvas || offsetY < AXIS_HEIGHT) return undefined;
    return arrowAt(this.arrows, offsetX, offsetY);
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
      if (travelled >= 4) return;
      const arrow = this.arrowAt(event);
      if (arrow) return this.follow(arrow.span);
      const y = event.offsetY + this.chart.scrollTop;
      const lane = this.sheet.lanes.find(({ top }) => y >= top && y < top + LANE_LABEL_HEIGHT);
      if (!lane) return this.zoomTo(this.spanAt(event));
      this.unfold(lane.rows);
      this.draw();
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

  /** @param {Place} place */
  spanAt({ target, offsetX, offsetY }) {
    if (target !== this.canvas || offsetY < AXIS_HEIGHT) return undefined;
    const y = offsetY + this.chart.scrollTop;
    const row = this.sheet.rows.find(
      ({ top, isFolded }) => !isFolded && y >= top && y < top + ROW_PITCH,
    );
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
    const near = sharedBy(overlapOf(this.stretch, this) >= 0 ? this.stretch : sheet, this);
    for (let index = cursor.row.index + down; sheet.rows[index]; index += down) {
      const row = sheet.rows[index];
      const isOwn = row.lane === cursor.row.lane;
      const span = this.spanIn(row, near, isOwn);
      if (!span) continue;
      const narrows = !isMark(span) && overlapOf(span, near) > 0;
      return this.moveTo(span, narrows ? sharedBy(span, near) : isMark(span) ? near : span);
    }
  }

  /**
   * The span that covers most of a stretch. Without one, another lane gives its nearest in view.
   * @param {Row} row
   * @param {Stretch} near
   * @param {boolean} mustTouch
   */
  spanIn(row, near, mustTouch) {
    const middle = (near.start + near.end) / 2;
    const spans = this.spansAt(row, middle).filter((span) =>
      touches(span, mustTouch ? near : this),
    );
    return spans.reduce(
      (best, span) => (best && overlapOf(best, near) >= overlapOf(span, near) ? best : span),
      /** @type {Span | undefined} */ (undefined),
    );
  }

  /**
   * @param {Span | undefined} span
   * @param {Stretch | undefined} stretch
   */
  moveTo(span, stretch = span) {
    if (!span || !stretch) return;
    const { chart } = this;
    const length = this.end - this.start;
    const outside = !touches(span, this);
    [this.cursor, this.stretch] = [span, stretch];
    if (span.procedure) selection.set(span.procedure);
    chosenCall.set(callOf(span));
    if (span.row.isFolded) this.unfold([span.row]);
    const lowest = span.row.top + 2 * ROW_PITCH - chart.clientHeight;
    chart.scrollTop = clamp(chart.scrollTop, lowest, span.row.top - 2 * AXIS_HEIGHT);
    this.show(outside ? (span.start + span.end - length) / 2 : this.start, length);
  }

  /**
   * Jumps to a call or a frame, and takes the focus. One that was merged is only outlined.
   * @param {Call} call
   */
  reveal(call) {
    const { threadId, depth, start, end, duration, procedure } = call;
    const rows = this.sheet.rows.filter(
      (row) => row.lane.threadId === threadId && row.depth <= depth && row.depth > SAMPLED_DEPTH,
    );
    const spans = rows.flatMap((row) => row.levels.flat());
    const [around] = spans
      .filter((span) => distanceTo(span, start) + distanceTo(span, end) <= ROUNDING_NS)
      .sort((a, b) => b.row.depth - a.row.depth || a.end - a.start - (b.end - b.start));
    const row = around?.row ?? rows.at(-1);
    if (row) {
      const isItself = around?.row.depth === depth && around.calls === 1;
      const flags = call.unwound ? FLAG.unwound : 0;
      this.jumpTo(isItself ? around : { start, end, duration, procedure, calls: 1, flags, row });
      this.chart.focus({ preventScroll: true });
    }
    chosenCall.set(call);
  }

  /**
   * Zooms to a span, with the rows below it and the other lanes on screen, and its bar if that fits.
   * @param {Span} span
   */
  jumpTo(span) {
    const { chart, sheet } = this;
    if (isMark(span))
      this.show(span.start - (sheet.end - sheet.start) / 8, (sheet.end - sheet.start) / 4);
    this.zoomTo(span);
    foldAround(sheet, span, parseFloat(getComputedStyle(chart).maxHeight));
    this.unfold([]);
    const { top, lane } = span.row;
    const isNearLabel = top - lane.top < chart.clientHeight / 3;
    chart.scrollTop = (isNearLabel ? lane.top : top - ROWS_ABOVE_A_JUMP * ROW_PITCH) - AXIS_HEIGHT;
    this.draw();
    for (const id of ["bars-section", "timeline", "timeline-status"])
      byId(id).scrollIntoView({ block: "nearest" });
  }

  /**
   * In order of time.
   * @param {Set<string>} texts
   */
  marksWith(texts) {
    return this.sheet.rows
      .flatMap((row) => (row.depth < 0 ? row.levels[0] : []))
      .filter((span) => isMark(span) && texts.has(span.text ?? ""))
      .sort((a, b) => a.start - b.start);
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
    this.arrows = arrowsIn(sheet, { ...view, ...size }, cursor);
    new Painter(this.canvas, { ...view, ...size }).paint(
      sheet,
      cursor,
      this.arrows,
      this.lightsPath,
    );
    shownStretch.set({ start, end, width: size.width });
    const range = [start, end].map((time) => formatMoment(time, (end - start) / 100)).join(" to ");
    const status = [range, ...(cursor ? describeSpan(cursor) : [])].join(" · ");
    byId("timeline-status").textContent = status;
    byId("timeline-closer").textContent = this.wayCloser();
    const isWhole = end - start > sheet.end - sheet.start - 1;
    byId("timeline-reset").toggleAttribute(
      "disabled",
      isWhole && !sheet.rows.some((row) => row.isFolded),
    );
  }
}

/** Answers undefined when the capture has nothing to put on a timeline. */
export function showTimeline() {
  byId("timeline-note").textContent = `${report.timeline.note} ${threadsData.note}`.trim();
  if (report.timeline.lanes.length + threadsData.threads.length === 0) {
    for (const part of ["", "-help", "-reset", "-status"]) byId(`timeline${part}`).hidden = true;
    return undefined;
  }
  const timeline = new Timeline();
  timeline.listen();
  timeline.draw();
  return timeline;
}
