/* The one tooltip, which follows the pointer over a chart. */
import { byId, clamp, element } from "./dom.js";

/**
 * @param {HTMLElement} chart
 * @param {(event: PointerEvent) => string[] | undefined} describe the lines for that place
 */
export function attachTooltip(chart, describe) {
  const tooltip = byId("tooltip");
  chart.addEventListener("pointermove", (event) => {
    const lines = event.buttons ? undefined : describe(event);
    tooltip.hidden = !lines;
    if (!lines) return;
    tooltip.replaceChildren(...lines.map((line) => element("p", {}, line)));
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const x = clamp(event.clientX + 12, 0, document.documentElement.clientWidth - width - 4);
    const fitsBelow = event.clientY + 18 + height < innerHeight;
    const y = fitsBelow ? event.clientY + 18 : event.clientY - height - 8;
    tooltip.style.translate = `${x}px ${y}px`;
  });
  for (const name of ["pointerleave", "pointerdown", "keydown", "scroll"]) {
    chart.addEventListener(name, () => (tooltip.hidden = true));
  }
}
