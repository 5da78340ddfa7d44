/* The size of the heap over time, on the timeline's axis. It follows that one's zoom. */
import { startDrawing } from "./canvas.js";
import { report } from "./data.js";
import { byId, onWidthChange } from "./dom.js";
import { formatBytes, formatMoment, visible } from "./format.js";
import { darkTheme, shownStretch } from "./state.js";
import { attachTooltip } from "./tooltip.js";

const HEAP_CHART_HEIGHT = 72;
const HEAP_LABEL_HEIGHT = 16;

const heapLevels = report.heap?.levels ?? [];

/** Without a timeline, all of the levels' own time. */
function heapStretch() {
  return (
    shownStretch.value ?? {
      start: heapLevels[0][0],
      end: heapLevels[heapLevels.length - 1][1],
      width: byId("heap-levels").clientWidth,
    }
  );
}

/** @param {number} time */
function heapBytesAt(time) {
  const level = heapLevels.filter(([start]) => start <= time).at(-1);
  return !level ? 0 : time <= level[1] ? level[2] : level[3];
}

function drawHeapLevels() {
  const { start, end, width } = heapStretch();
  const canvas = /** @type {HTMLCanvasElement} */ (byId("heap-canvas"));
  const { pen, colours } = startDrawing(canvas, { width, height: HEAP_CHART_HEIGHT });
  const peak = heapLevels.reduce((most, level) => Math.max(most, level[2]), 0);
  /** @type {(from: number, to: number, bytes: number) => void} */
  const fill = (from, to, bytes) => {
    if (to < start || from > end) return;
    const [left, right] = [Math.max(from, start), Math.min(to, end)].map(
      (time) => ((time - start) / (end - start)) * width,
    );
    const height = (bytes / Math.max(peak, 1)) * (HEAP_CHART_HEIGHT - HEAP_LABEL_HEIGHT);
    const x = Math.floor(left);
    pen.fillRect(x, HEAP_CHART_HEIGHT - height, Math.max(Math.ceil(right) - x, 1), height);
  };
  canvas.style.width = `${width}px`;
  pen.fillStyle = colours.accent;
  heapLevels.forEach(([from, to, most, live], index) => {
    fill(from, to, most);
    fill(to, heapLevels[index + 1]?.[0] ?? end, live);
  });
  const label = `Heap, up to ${formatBytes(peak)}`;
  pen.fillStyle = colours.muted;
  pen.fillText(label, 4, HEAP_LABEL_HEIGHT / 2);
  canvas.setAttribute("aria-label", label);
}

export function showHeapLevels() {
  const chart = byId("heap-levels");
  byId("heap-note").textContent = visible(report.heap?.note ?? "");
  chart.hidden = heapLevels.length === 0;
  if (chart.hidden) return;
  attachTooltip(chart, ({ offsetX }) => {
    const { start, end, width } = heapStretch();
    const step = (end - start) / width;
    const time = start + offsetX * step;
    return [`${formatBytes(heapBytesAt(time))} in the heap`, formatMoment(time, step)];
  });
  drawHeapLevels();
  shownStretch.watch(drawHeapLevels);
  darkTheme.watch(drawHeapLevels);
  onWidthChange(chart, drawHeapLevels);
}
