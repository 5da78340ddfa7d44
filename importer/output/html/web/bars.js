/* A bar for each call of the selected procedure, or for each frame. One leads to the timeline. */
import { startDrawing } from "./canvas.js";
import { report } from "./data.js";
import { byId, clamp, onKeys, onSingleClick, onWidthChange } from "./dom.js";
import { briefNameOf, formatCount, formatMoment, formatTime, hueOf, plural } from "./format.js";
import { callsOf, seriesOf } from "./series.js";
import { Watched, darkTheme, selection } from "./state.js";
import { attachTooltip } from "./tooltip.js";

/** @import { Call } from "./series.js" */
/** @import { Timeline } from "./timeline.js" */

const BARS_HEIGHT = 110;
const BARS_TOP = 16;
const WIDEST_BAR = 24;
const REACH_PIXELS = 2;

class Bars {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.chart = byId("bars");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("bars-canvas"));
    this.showsFrames = new Watched(Boolean(report.bars.frames));
    /** @type {Call[]} */
    this.calls = [];
    this.each = 1;
    this.cursor = 0;
  }

  listen() {
    onSingleClick(this.canvas, (event) => this.reveal(this.indexAt(event)));
    onKeys(this.chart, {
      ArrowLeft: () => this.moveTo(this.cursor - 1),
      ArrowRight: () => this.moveTo(this.cursor + 1),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Escape: () => this.moveTo(this.tallest(0, Infinity)),
      Enter: () => this.reveal(this.cursor),
    });
    attachTooltip(this.chart, (event) => this.describe(this.indexAt(event)));
    byId("bars-frames").hidden = !report.bars.frames;
    byId("bars-frames").addEventListener("click", () =>
      this.showsFrames.set(!this.showsFrames.value),
    );
    onWidthChange(this.chart, () => this.draw());
    darkTheme.watch(() => this.draw());
    this.showsFrames.watch(() => this.load());
    selection.watch(() => (this.showsFrames.value ? this.showsFrames.set(false) : this.load()));
  }

  get noun() {
    return this.showsFrames.value ? "frame" : "call";
  }

  load() {
    const frames = this.showsFrames.value;
    const series = frames ? report.bars.frames : seriesOf(selection.value);
    const untimed = frames ? 0 : (selection.value?.untimed ?? 0);
    this.calls = callsOf(series);
    this.each = series?.each ?? 1;
    byId("bars-heading").textContent = frames
      ? "Frames"
      : `Calls of ${briefNameOf(selection.value)}`;
    byId("bars-frames").setAttribute("aria-pressed", String(frames));
    byId("bars-note").textContent = [
      series ? `${plural(series.calls, this.noun)}, in order of time.` : "No timed call ended.",
      this.each > 1 ? `A bar is the longest of ${formatCount(this.each)} in a row.` : "",
      untimed ? `Not drawn: ${plural(untimed, "untimed call")}.` : "",
    ]
      .join(" ")
      .trim();
    this.moveTo(this.tallest(0, Infinity));
  }

  /**
   * @param {number} first
   * @param {number} last
   * @returns {number} an index, or -1 if there is no bar between them
   */
  tallest(first, last) {
    const { calls } = this;
    let best = -1;
    for (let index = Math.max(first, 0); index <= Math.min(last, calls.length - 1); index++) {
      if (best < 0 || calls[index].duration > calls[best].duration) best = index;
    }
    return best;
  }

  get pitch() {
    return Math.min(this.chart.clientWidth / this.calls.length, WIDEST_BAR);
  }

  /**
   * Where bars are too thin to aim at, the tallest near the pointer is meant.
   * @param {MouseEvent} event
   */
  indexAt({ offsetX }) {
    const { pitch } = this;
    const reach = pitch < 2 * REACH_PIXELS ? REACH_PIXELS : 0;
    return this.tallest(
      Math.floor((offsetX - reach) / pitch),
      Math.floor((offsetX + reach) / pitch),
    );
  }

  /** @param {number} index */
  describe(index) {
    const call = this.calls[index];
    if (!call) return undefined;
    const which = call.number ? `${this.noun} ${call.number}` : "a call";
    return [
      which,
      `${formatTime(call.duration)} from ${formatMoment(call.start, call.duration / 100)}`,
    ];
  }

  /** @param {number} index */
  moveTo(index) {
    this.cursor = clamp(index, 0, this.calls.length - 1);
    byId("bars-status").textContent = this.describe(this.cursor)?.join(" · ") ?? "";
    this.draw();
  }

  /** @param {number} index */
  reveal(index) {
    if (!this.calls[index]) return;
    this.moveTo(index);
    this.timeline.reveal(this.calls[index]);
  }

  draw() {
    const { calls, pitch, cursor } = this;
    const width = this.chart.clientWidth;
    const { pen, colours } = startDrawing(this.canvas, { width, height: BARS_HEIGHT });
    if (calls.length === 0) return;
    const { duration: longest, procedure } = calls[this.tallest(0, Infinity)];
    /** @param {number} ns */
    const heightOf = (ns) => Math.max(((BARS_HEIGHT - BARS_TOP) * ns) / (longest || 1), 1);
    /** @param {number} index */
    const paintBar = (index) => {
      const height = heightOf(calls[index].duration);
      pen.fillRect(
        index * pitch,
        BARS_HEIGHT - height,
        pitch > 3 ? pitch - 1 : Math.max(pitch, 1),
        height,
      );
    };
    /**
     * @param {string} label
     * @param {number} ns
     */
    const paintLevel = (label, ns) => {
      const y = Math.round(BARS_HEIGHT - heightOf(ns));
      pen.fillStyle = colours.muted;
      for (let x = 0; x < width; x += 6) pen.fillRect(x, y, 2, 1);
      const text = `${label} ${formatTime(ns)}`;
      const room = pen.measureText(text).width + 6;
      const left = label === "longest" ? 0 : width - room;
      pen.fillStyle = colours.card;
      pen.fillRect(left, y - 15, room, 14);
      pen.fillStyle = colours.text;
      pen.fillText(text, left + 3, y - 8);
    };

    pen.fillStyle = procedure ? `oklch(0.72 0.12 ${hueOf(procedure)})` : colours.muted;
    calls.forEach((_, index) => paintBar(index));
    pen.fillStyle = colours.accent;
    paintBar(cursor);
    paintLevel("longest", longest);
    const median = procedure?.median ?? null;
    if (median !== null) paintLevel("median", Math.min(median, longest));
  }
}

/** @param {Timeline | undefined} timeline */
export function showBars(timeline) {
  byId("bars-section").hidden = byId("bars-link").hidden = !timeline;
  if (!timeline) return;
  const bars = new Bars(timeline);
  bars.listen();
  bars.load();
}
