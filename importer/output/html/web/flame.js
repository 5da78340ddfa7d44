/* The flame graph, with the callers on top. Only frames wide enough to see become elements. */
import { byId, clamp, element, onKeys, onSingleClick, onWidthChange } from "./dom.js";
import { buildFrames, describeFrame, pathTo } from "./flame_tree.js";
import { briefNameOf, hueOf, plural, shownNameOf } from "./format.js";
import { matches, selection } from "./state.js";
import { attachTooltip } from "./tooltip.js";
import { shownView } from "./view.js";

/** @import { Frame } from "./flame_tree.js" */
/** @import { View } from "./view.js" */

const FRAME_PITCH = 19;
const NARROWEST_FRAME = 2;
const NARROWEST_LIT = 4;
const NARROWEST_LABEL = 28;
const CALLERS_IN_VIEW = 2;
const STATUS_NAME_ROOM = 60;

class Flame {
  constructor() {
    this.frames = buildFrames(shownView.value.flame.frames);
    this.root = this.frames[0];
    this.zoomed = this.root;
    this.cursor = this.root;
    this.chart = byId("flame");
    this.resetButton = byId("flame-reset");
    this.view = shownView.value;
    /** @type {Map<View, {frames: Frame[], zoomed: Frame, cursor: Frame, top: number}>} */
    this.otherViews = new Map();
    /** @type {Frame | undefined} the selection's frame, while that is outside the zoom */
    this.awaited = undefined;
  }

  listen() {
    onSingleClick(this.chart, (event) => this.zoom(this.frameAt(event)));
    onSingleClick(byId("flame-find"), () => {
      this.zoom(this.framesOfSelection()[0]);
      this.chart.focus({ preventScroll: true });
    });
    this.resetButton.addEventListener("click", () => {
      this.zoom(this.root);
      this.chart.focus();
    });
    onKeys(this.chart, {
      ArrowUp: () => this.moveTo(this.cursor.parent),
      ArrowDown: () => this.moveTo(this.cursor.children[0]),
      ArrowLeft: () => this.moveTo(this.sibling(-1)),
      ArrowRight: () => this.moveTo(this.sibling(1)),
      Enter: () => this.zoom(this.cursor),
      Backspace: () => this.zoom(this.zoomed.parent),
      Escape: () => this.zoom(this.root),
    });
    attachTooltip(this.chart, (event) => {
      const frame = this.frameAt(event);
      return frame && describeFrame(frame, this.root.total);
    });
    onWidthChange(this.chart, () => this.draw());
    this.chart.addEventListener("focus", () => {
      if (this.chart.matches(":focus-visible")) this.moveTo(this.awaited);
    });
    selection.watch(() => this.followSelection());
    matches.watch(() => this.draw());
    shownView.watch(() => this.switchView());
  }

  /** Each view keeps its zoom, its cursor and how far it is scrolled. */
  switchView() {
    const { frames, zoomed, cursor, chart } = this;
    this.otherViews.set(this.view, { frames, zoomed, cursor, top: chart.scrollTop });
    this.view = shownView.value;
    const kept = this.otherViews.get(this.view);
    this.frames = kept?.frames ?? buildFrames(this.view.flame.frames);
    this.root = this.frames[0];
    this.zoomed = kept?.zoomed ?? this.root;
    this.cursor = kept?.cursor ?? this.root;
    this.awaited = undefined;
    this.start();
    if (kept) chart.scrollTop = kept.top;
  }

  /** Puts the cursor on the selection's widest frame. One outside the zoom waits for the focus. */
  followSelection() {
    this.awaited = undefined;
    if (this.cursor.procedure === selection.value) return this.draw();
    const frames = this.framesOfSelection();
    const frame = frames.find((candidate) => this.isInZoom(candidate));
    if (frame) this.cursor = frame;
    else this.awaited = frames.at(0);
    this.draw();
    if (!frame) return;
    const { chart } = this;
    const top = frame.depth * FRAME_PITCH;
    chart.scrollTop = clamp(chart.scrollTop, top + 3 * FRAME_PITCH - chart.clientHeight, top);
  }

  /** @param {Frame} frame */
  isInZoom(frame) {
    return pathTo(this.zoomed).includes(frame) || pathTo(frame).includes(this.zoomed);
  }

  /** Shows the graph, if there is one. */
  start() {
    const { noun, kind, flame } = shownView.value;
    for (const part of ["", "-help", "-reset", "-status"]) {
      byId(`flame${part}`).hidden = this.frames.length < 2;
    }
    const none = this.frames.length < 2 && kind !== "counted" ? `There is no ${noun}.` : "";
    byId("flame-note").textContent = flame.note || none;
    this.draw();
    this.skipTrunk();
  }

  /** Scrolls past a long chain of full-width callers, to a little above where the time divides. */
  skipTrunk() {
    let fork = this.root;
    while (fork.children[0]?.total > 0.95 * this.root.total) fork = fork.children[0];
    this.chart.scrollTop = fork.depth > 8 ? (fork.depth - 4) * FRAME_PITCH : 0;
  }

  /** @param {{target: EventTarget | null}} place */
  frameAt({ target }) {
    const id = target instanceof HTMLElement ? target.dataset.frame : undefined;
    return id === undefined ? undefined : this.frames[Number(id)];
  }

  /** @param {number} step */
  sibling(step) {
    const siblings = this.cursor.parent?.children ?? [];
    return siblings[siblings.indexOf(this.cursor) + step];
  }

  /** @param {Frame | undefined} frame */
  zoom(frame) {
    if (!frame) return;
    this.zoomed = frame;
    this.moveTo(frame);
    this.showCallees(frame);
  }

  /** @param {Frame} frame */
  showCallees({ depth }) {
    const { chart } = this;
    chart.scrollTop = (depth - CALLERS_IN_VIEW) * FRAME_PITCH;
    chart.scrollIntoView({ block: "nearest" });
  }

  /** Widest first. */
  framesOfSelection() {
    const frames = this.frames.filter(
      ({ procedure }) => procedure && procedure === selection.value,
    );
    return frames.sort((a, b) => b.total - a.total);
  }

  /** Says why no frame lights up, if none does. */
  explainSelection() {
    const frames = this.framesOfSelection();
    const lit = [...this.chart.querySelectorAll(".selected")].filter(
      (box) => box.clientWidth >= NARROWEST_LIT,
    );
    const name = briefNameOf(selection.value);
    const inView = frames.filter((frame) => pathTo(frame).includes(this.zoomed));
    const are = frames.length === 1 ? "is" : "are";
    const why = inView.length ? "too small to see" : "outside this zoom";
    byId("flame-hidden").hidden = lit.length > 0 || !selection.value || this.frames.length < 2;
    byId("flame-find").hidden = frames.length === 0;
    byId("flame-why").textContent = frames.length
      ? `The ${plural(frames.length, "frame")} of ${name} ${are} ${why}.`
      : `${name} has no frame: ${whyNoFrame()}.`;
  }

  /** @param {Frame | undefined} frame */
  moveTo(frame) {
    if (!frame) return;
    if (!this.isInZoom(frame)) this.zoomed = frame;
    this.awaited = undefined;
    this.cursor = frame;
    if (frame.procedure && frame.procedure !== selection.value) selection.set(frame.procedure);
    else this.draw();
    byId(`frame-${frame.id}`).scrollIntoView({ block: "nearest" });
  }

  draw() {
    const width = this.chart.clientWidth;
    const scale = this.zoomed.total > 0 ? width / this.zoomed.total : 0;
    const cursorPath = new Set(pathTo(this.cursor));
    const sheet = element("div", { role: "none" });
    let deepest = 0;

    /** @param {Frame} frame */
    const drawBelow = (frame) => {
      deepest = Math.max(deepest, frame.depth);
      for (const child of frame.children) {
        if (child.total * scale < NARROWEST_FRAME && !cursorPath.has(child)) continue;
        const left = Math.min((child.left - this.zoomed.left) * scale, width - NARROWEST_FRAME);
        sheet.append(this.makeBox(child, left, Math.max(child.total * scale, NARROWEST_FRAME)));
        drawBelow(child);
      }
    };
    for (const frame of pathTo(this.zoomed)) sheet.append(this.makeBox(frame, 0, width));
    drawBelow(this.zoomed);

    sheet.style.height = `${(deepest + 1) * FRAME_PITCH}px`;
    this.chart.replaceChildren(sheet);
    this.chart.classList.toggle("searching", matches.value !== undefined);
    this.chart.setAttribute("aria-activedescendant", `frame-${this.cursor.id}`);
    this.resetButton.toggleAttribute("disabled", this.zoomed === this.root);
    const name = shownNameOf(this.cursor.procedure, STATUS_NAME_ROOM);
    const description = describeFrame(this.cursor, this.root.total, name).join(" · ");
    byId(`frame-${this.cursor.id}`).setAttribute("aria-label", description);
    byId("flame-status").textContent = description;
    this.explainSelection();
  }

  /**
   * @param {Frame} frame
   * @param {number} left
   * @param {number} width
   */
  makeBox(frame, left, width) {
    const { procedure } = frame;
    const box = element("div", {
      id: `frame-${frame.id}`,
      class: procedure ? "frame" : "frame neutral",
      role: "treeitem",
      "data-frame": String(frame.id),
      "aria-level": String(frame.depth + 1),
      "aria-selected": String(frame === this.cursor),
      "aria-label": frame.label,
      style: `left: ${left}px; top: ${frame.depth * FRAME_PITCH}px; width: ${width}px`,
    });
    if (width >= NARROWEST_LABEL) box.textContent = frame.label;
    box.classList.toggle("above", frame.depth < this.zoomed.depth);
    if (!procedure) return box;
    box.style.setProperty("--hue", String(hueOf(procedure)));
    box.classList.toggle("selected", procedure === selection.value);
    box.classList.toggle("match", matches.value?.has(procedure) ?? false);
    return box;
  }
}

function whyNoFrame() {
  const { kind, flame, lists, noun } = shownView.value;
  const { sampled, foreign, zone, inclusive = null, open } = selection.value ?? {};
  const merged = "it is inside the merged or the deepest ones";
  if (kind === "heap")
    return selection.value && lists(selection.value) ? merged : `it has no ${noun}`;
  if (kind === "traced") {
    if (inclusive || open) return merged;
    return inclusive === null ? "none of its calls was timed" : "its calls took no time";
  }
  if (zone) return "samples do not see zones";
  if (!(kind === "running" ? sampled?.inclusive : sampled?.inclusiveWaiting))
    return `no sample found it ${kind}`;
  if (!foreign) return merged;
  const skipped = "the graph leaves out library code that only leads to the program's own";
  return flame.note ? `${skipped}, or ${merged}` : skipped;
}

export function showFlame() {
  const flame = new Flame();
  flame.listen();
  flame.start();
}
