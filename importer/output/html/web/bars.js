/* A bar for each call of the selected procedure, or for each frame. One leads to the timeline. */
import { startDrawing } from "./canvas.js";
import { report } from "./data.js";
import { byId, clamp, onKeys, onSingleClick, onWidthChange } from "./dom.js";
import { briefNameOf, formatCount, formatTime, hueOf, plural } from "./format.js";
import {
  FRAME_DEPTH,
  UNWOUND_TEXT,
  callsOf,
  describeCall,
  isSameCall,
  seriesOf,
} from "./series.js";
import { Watched, chosenCall, darkTheme, selection } from "./state.js";
import { attachTooltip } from "./tooltip.js";

/** @import { Procedure } from "./data.js" */
/** @import { Call } from "./series.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Place } from "./tooltip.js" */

const BARS_HEIGHT = 110;
const BARS_TOP = 16;
const WIDEST_BAR = 24;
const REACH_PIXELS = 5;
/** A spike is so many times as tall as the bars beside it. */
const SPIKE_RATIO = 1.5;

class Bars {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.chart = byId("bars");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("bars-canvas"));
    this.showsFrames = new Watched(Boolean(report.bars.frames));
    /** @type {Call[]} */
    this.calls = [];
    this.cursor = 0;
  }

  listen() {
    onSingleClick(this.canvas, (event) => this.reveal(this.indexAt(event)));
    onKeys(this.chart, {
      ArrowLeft: () => this.moveTo(this.cursor - 1),
      ArrowRight: () => this.moveTo(this.cursor + 1),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      n: () => this.moveTo(this.nextSpike(1)),
      p: () => this.moveTo(this.nextSpike(-1)),
      Escape: () => this.moveTo(this.tallest(0, Infinity)),
      Enter: () => this.reveal(this.cursor),
    });
    attachTooltip(this.chart, (place) => this.describe(this.indexAt(place)));
    byId("bars-frames").hidden = !report.bars.frames;
    byId("bars-frames").addEventListener("click", () =>
      this.showsFrames.set(!this.showsFrames.value),
    );
    onWidthChange(this.chart, () => this.draw());
    darkTheme.watch(() => this.draw());
    this.showsFrames.watch(() => this.load());
    selection.watch(() => this.showsFrames.announce(false));
    chosenCall.watch(() => {
      const call = chosenCall.value;
      this.showsFrames.announce(call ? call.depth === FRAME_DEPTH : this.showsFrames.value);
    });
  }

  get noun() {
    return this.showsFrames.value ? "frame" : "call";
  }

  load() {
    const frames = this.showsFrames.value;
    const procedure = frames ? undefined : selection.value;
    const series = frames ? report.bars.frames : seriesOf(procedure);
    const { untimed = 0, unwinds = 0 } = procedure ?? {};
    const each = series?.each ?? 1;
    const none =
      procedure?.calls === null || procedure?.standsFor
        ? "No trace has calls of it."
        : "No timed call ended.";
    const title = procedure ? `Calls of ${briefNameOf(procedure)}` : "Calls";
    this.calls = callsOf(series);
    const chosen = this.placeChosenCall(procedure);
    byId("bars-heading").textContent = frames ? "Frames" : title;
    byId("bars-frames").setAttribute("aria-pressed", String(frames));
    byId("bars-note").textContent = [
      series ? `${plural(series.calls, this.noun)}, in order of time.` : none,
      each > 1 ? `A bar is the longest of ${formatCount(each)} in a row, or the chosen call.` : "",
      untimed ? `Not drawn: ${plural(untimed, "untimed call")}.` : "",
      series && unwinds ? `A red call ${UNWOUND_TEXT}.` : "",
    ]
      .filter(Boolean)
      .join(" ");
    this.moveTo(chosen ?? this.tallest(0, Infinity));
  }

  /**
   * The bar of the chosen call, if that is of this series. It is added if a longer call has its place.
   * @param {Procedure | undefined} procedure
   */
  placeChosenCall(procedure) {
    const { calls } = this;
    const call = chosenCall.value;
    if (!call || call.procedure !== procedure) return undefined;
    if ((call.depth === FRAME_DEPTH) !== this.showsFrames.value) return undefined;
    const index = calls.findIndex((other) => isSameCall(other, call));
    if (index >= 0) return index;
    const place = calls.filter(({ start }) => start <= call.start).length;
    calls.splice(place, 0, call);
    return place;
  }

  /**
   * The next bar that stands out as the chart is drawn, going round. The longest always counts.
   * @param {1 | -1} step
   */
  nextSpike(step) {
    const durations = this.calls.map((call) => call.duration);
    const sorted = [...durations].sort((a, b) => a - b);
    const [median, longest] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length - 1]];
    const least = Math.min(
      Math.max(SPIKE_RATIO * median, median + (longest - median) / 5),
      longest,
    );
    const { length } = durations;
    for (let moved = 1; moved < length; moved++) {
      const index = (this.cursor + step * moved + length) % length;
      if (durations[index] >= least) return index;
    }
    return this.cursor;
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
   * A spike near the pointer is meant, and so is the tallest of bars that are too thin to aim at.
   * @param {Place} place
   */
  indexAt({ offsetX }) {
    const { pitch, calls } = this;
    const [first, under, last] = [-REACH_PIXELS, 0, REACH_PIXELS].map((reach) =>
      Math.floor((offsetX + reach) / pitch),
    );
    const near = this.tallest(first, last);
    if (near < 0 || pitch < 2 || !calls[under]) return near;
    return calls[near].duration >= SPIKE_RATIO * calls[under].duration ? near : under;
  }

  /** @param {number} index */
  describe(index) {
    const call = this.calls[index];
    if (!call) return undefined;
    const lines = [
      call.number ? `${this.noun} ${call.number}` : `a ${this.noun}`,
      ...describeCall(call),
    ];
    return index === this.tallest(0, Infinity) ? [...lines, "the longest"] : lines;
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
    pen.fillStyle = colours.thrown;
    calls.forEach((call, index) => call.unwound && paintBar(index));
    pen.fillStyle = colours.accent;
    paintBar(cursor);
    paintLevel("longest", longest);
    const median = procedure?.median ?? null;
    if (median !== null) paintLevel("median", Math.min(median, longest));
    /* The chosen bar can be a single pixel, so a band of the chart's height marks it. */
    pen.fillStyle = colours.accent;
    pen.globalAlpha = 0.2;
    pen.fillRect(cursor * pitch - 2, 0, pitch + 3, BARS_HEIGHT);
  }
}

/** @param {Timeline | undefined} timeline */
export function showBars(timeline) {
  const hasCalls = report.timeline.lanes.length > 0;
  byId("bars-section").hidden = byId("bars-link").hidden = !hasCalls;
  if (!timeline || !hasCalls) return;
  const bars = new Bars(timeline);
  bars.listen();
  bars.load();
}
