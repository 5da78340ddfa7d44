/* Paints the visible part of the timeline on its canvas. */
import { startDrawing } from "./canvas.js";
import { FLAG } from "./data.js";
import { clamp } from "./dom.js";
import { formatMoment, hueOf, plural } from "./format.js";
import { foundMarks, matches } from "./state.js";
import { AXIS_HEIGHT, LANE_LABEL_HEIGHT, ROW_PITCH } from "./timeline_rows.js";
import { isMark, labelOfSpan, levelFor, spansOf } from "./timeline_rows.js";
import { laneIdAt, threadsData } from "./timeline_states.js";

/** @import { Arrow } from "./timeline_arrows.js" */
/** @import { Level, Row, Sheet, Span } from "./timeline_rows.js" */

/**
 * @typedef {object} View
 * @property {number} start the time at the left edge
 * @property {number} end
 * @property {number} top how far down the sheet it is scrolled
 * @property {number} width
 * @property {number} height
 */

const TICK_SPACING = 90;

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  constructor(canvas, view) {
    const { pen, colours } = startDrawing(canvas, view);
    this.pen = pen;
    this.view = view;
    this.colours = colours;
  }

  /**
   * @param {Sheet} sheet
   * @param {Span | undefined} cursor
   * @param {Arrow[]} arrows
   * @param {boolean} lightsPath
   */
  paint(sheet, cursor, arrows, lightsPath) {
    const { pen, view, colours } = this;
    const inSight = (/** @type {{top: number}} */ { top }) =>
      top > view.top - LANE_LABEL_HEIGHT && top < view.top + view.height;

    pen.fillStyle = colours.line;
    for (const time of this.ticks().times) pen.fillRect(this.xOf(time), 0, 1, view.height);
    for (const lane of sheet.lanes.filter(inSight)) {
      this.paintBand(lane.top - view.top, LANE_LABEL_HEIGHT);
      pen.fillStyle = colours.text;
      const folded = lane.rows.filter((row) => row.isFolded).length;
      const remark = folded ? ` · ${plural(folded, "row")} folded: click to unfold` : "";
      pen.fillText(lane.label + remark, 0, lane.top - view.top + LANE_LABEL_HEIGHT / 2 + 1);
    }
    const [whole, level] = [sheet.levels[0], levelFor(sheet, view)];
    const [from, to] = [level.start, level.end].map((time) => clamp(this.xOf(time), 0, view.width));
    const rows = sheet.rows.filter((row) => !row.isFolded && inSight(row));
    this.paintRows(rows, whole, 0, from);
    this.paintRows(rows, level, from, to);
    this.paintRows(rows, whole, to, view.width);
    if (lightsPath) this.paintPath(sheet);
    for (const arrow of arrows) this.paintArrow(arrow, arrow.span === cursor);
    if (cursor) {
      const [left, width] = this.extentOf(cursor);
      pen.strokeStyle = colours.accent;
      pen.lineWidth = 2;
      pen.strokeRect(left, cursor.row.top - view.top, width, ROW_PITCH - 1);
    }
    this.paintAxis();
  }

  /**
   * Veils all that is off the critical path, and underlines what is on it.
   * @param {Sheet} sheet
   */
  paintPath({ lanes }) {
    const { pen, view, colours } = this;
    for (const { threadId, top, rows } of lanes) {
      const y = top - view.top + LANE_LABEL_HEIGHT;
      const height = rows.filter((row) => !row.isFolded).length * ROW_PITCH;
      if (y > view.height || y + height < 0) continue;
      const legs = threadsData.path.filter(([thread]) => laneIdAt(thread) === threadId);
      let veiled = 0;
      for (const [, start, length] of [...legs, [0, view.end, 0]]) {
        const [left, right] = [start, start + length].map((time) =>
          clamp(this.xOf(time), 0, view.width),
        );
        [pen.fillStyle, pen.globalAlpha] = [colours.card, 0.7];
        pen.fillRect(veiled, y, left - veiled, height);
        [pen.fillStyle, pen.globalAlpha] = [colours.accent, 1];
        pen.fillRect(left, y - 3, right - left, 3);
        veiled = right;
      }
    }
  }

  /**
   * @param {Arrow} arrow
   * @param {boolean} isChosen
   */
  paintArrow({ x, from, to }, isChosen) {
    const { pen, colours } = this;
    const [width, back] = [isChosen ? 2 : 1, Math.sign(from - to) * 6];
    pen.fillStyle = isChosen ? colours.accent : colours.muted;
    pen.fillRect(x - width / 2, from, width, to - from);
    pen.beginPath();
    pen.arc(x, from, 2.5, 0, 2 * Math.PI);
    pen.moveTo(x, to);
    pen.lineTo(x - 3.5, to + back);
    pen.lineTo(x + 3.5, to + back);
    pen.fill();
  }

  /** @param {number} time */
  xOf(time) {
    const { start, end, width } = this.view;
    return ((time - start) / (end - start)) * width;
  }

  /** @param {Span} span */
  extentOf(span) {
    const left = Math.max(this.xOf(span.start), 0);
    return [left, Math.max(Math.min(this.xOf(span.end), this.view.width) - left, 1)];
  }

  /** Round times: 1, 2 or 5 times a power of ten apart. */
  ticks() {
    const { start, end, width } = this.view;
    const least = Math.max(((end - start) / width) * TICK_SPACING, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const first = Math.ceil(start / step);
    const length = Math.floor(end / step) - first + 1;
    return { step, times: Array.from({ length }, (_, index) => (first + index) * step) };
  }

  /**
   * @param {number} top
   * @param {number} height
   */
  paintBand(top, height) {
    this.pen.fillStyle = this.colours.card;
    this.pen.fillRect(0, top, this.view.width, height);
    this.pen.fillStyle = this.colours.line;
    this.pen.fillRect(0, top, this.view.width, 1);
  }

  paintAxis() {
    const { step, times } = this.ticks();
    this.paintBand(0, AXIS_HEIGHT);
    this.pen.fillStyle = this.colours.muted;
    for (const time of times) {
      const [x, label] = [this.xOf(time), formatMoment(time, step)];
      this.pen.fillRect(x, AXIS_HEIGHT - 14, 1, 14);
      if (x + 4 + this.pen.measureText(label).width > this.view.width) continue;
      this.pen.fillText(label, x + 4, AXIS_HEIGHT / 2 + 1);
    }
  }

  /** @param {Span} span */
  colourOf({ procedure, state }) {
    if (state) return this.colours[state.colour];
    if (!procedure) return this.colours.neutral;
    if (!matches.value) return `oklch(${this.colours.tint} ${hueOf(procedure)})`;
    return matches.value.has(procedure) ? this.colours.match : this.colours.neutral;
  }

  /**
   * @param {Row[]} rows
   * @param {Level} level
   * @param {number} left
   * @param {number} right
   */
  paintRows(rows, level, left, right) {
    const { pen, view } = this;
    if (left >= right) return;
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, right - left, view.height);
    pen.clip();
    for (const row of rows) {
      const spans = spansOf(row, level).filter(
        ({ start, end }) => end >= view.start && start <= view.end,
      );
      if (spans.some(isMark)) this.paintMarks(spans, row.top - view.top);
      else this.paintSpans(spans, row.top - view.top);
    }
    pen.restore();
  }

  /**
   * @param {Span[]} marks
   * @param {number} top
   */
  paintMarks(marks, top) {
    const { pen, view } = this;
    marks.forEach((mark, index) => {
      const x = this.xOf(mark.start);
      pen.fillStyle = this.colours.match;
      if (foundMarks.value.has(labelOfSpan(mark))) pen.fillRect(x - 4, top, 8, ROW_PITCH - 1);
      pen.fillStyle = this.colours.warning;
      const room = this.xOf(marks[index + 1]?.start ?? view.end) - x;
      pen.fillRect(x - 1, top, 2, ROW_PITCH - 1);
      if (room >= 30)
        pen.fillText(this.fit(labelOfSpan(mark), room - 8), x + 4, top + ROW_PITCH / 2);
    });
  }

  /**
   * @param {Span[]} spans
   * @param {number} top
   */
  paintSpans(spans, top) {
    const { pen } = this;
    let painted = 0;
    for (const span of spans) {
      const [left, width] = this.extentOf(span);
      const isMatch = span.procedure && matches.value?.has(span.procedure);
      if (left + width < painted + 0.5 && !isMatch) continue;
      painted = left + width;
      pen.globalAlpha = span.calls > 1 || span.flags & (FLAG.open | FLAG.inherited) ? 0.6 : 1;
      pen.fillStyle = this.colourOf(span);
      pen.fillRect(left, top, width > 4 ? width - 1 : width, ROW_PITCH - 1);
      pen.globalAlpha = 1;
      if (width < 30) continue;
      pen.fillStyle = this.colours.text;
      pen.fillText(this.fit(labelOfSpan(span), width - 8), left + 4, top + ROW_PITCH / 2);
    }
    pen.fillStyle = this.colours.thrown;
    for (const span of spans.filter(({ flags }) => flags & FLAG.unwound)) {
      const [left, width] = this.extentOf(span);
      pen.fillRect(left, top + ROW_PITCH - 3, width, 2);
      if (span.end <= this.view.end) pen.fillRect(left + width - 2, top, 2, ROW_PITCH - 1);
    }
  }

  /**
   * @param {string} text
   * @param {number} room
   */
  fit(text, room) {
    let [shown, length] = [text, text.length];
    for (let width; length > 0 && (width = this.pen.measureText(shown).width) > room;) {
      length = Math.min(length - 1, Math.floor((length * room) / width));
      shown = `${text.slice(0, length)}…`;
    }
    return shown;
  }
}
