/* Readies a canvas for drawing in CSS pixels, with the theme's colours. */

const COLOURS = [
  "card",
  "text",
  "muted",
  "line",
  "accent",
  "neutral",
  "match",
  "tint",
  "warning",
  "thrown",
  "running",
  "queued",
  "resting",
  "io",
  "blocked",
];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size
 */
export function startDrawing(canvas, { width, height }) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const style = getComputedStyle(canvas);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  pen.font = `11px ${style.fontFamily}`;
  const colours = Object.fromEntries(
    COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  );
  return { pen, colours };
}
