/* The one tooltip, which follows the pointer over a chart. */
import { byId, clamp, element } from "./dom.js";

/** @typedef {{target: EventTarget | null, offsetX: number, offsetY: number}} Place */

/**
 * The tooltip also follows when the chart changes under a pointer that stays still.
 * @param {HTMLElement} chart
 * @param {(place: Place) => string[] | undefined} describe the lines for that place
 */
export function attachTooltip(chart, describe) {
  const tooltip = byId("tooltip");
  /** @type {MouseEvent | undefined} */
  let pointer;
  const update = () => {
    if (!pointer) return;
    const { clientX, clientY, buttons } = pointer;
    const target = document.elementFromPoint(clientX, clientY);
    const { left, top } = (target ?? chart).getBoundingClientRect();
    const place = { target, offsetX: clientX - left, offsetY: clientY - top };
    const lines = buttons || !chart.contains(target) ? undefined : describe(place);
    tooltip.hidden = !lines;
    if (!lines) return;
    tooltip.replaceChildren(...lines.map((line) => element("p", {}, line)));
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const x = clamp(clientX + 12, 0, document.documentElement.clientWidth - width - 4);
    const y = clientY + 18 + height < innerHeight ? clientY + 18 : clientY - height - 8;
    tooltip.style.translate = `${x}px ${y}px`;
  };
  /** @param {MouseEvent} event */
  const follow = (event) => {
    pointer = event;
    update();
  };
  const hide = () => {
    if (pointer) tooltip.hidden = true;
    pointer = undefined;
  };
  chart.addEventListener("pointermove", follow);
  chart.addEventListener("wheel", follow, { passive: true });
  document.addEventListener("scroll", update, { capture: true });
  chart.addEventListener("pointerleave", hide);
  chart.addEventListener("pointerdown", hide);
  document.addEventListener("keydown", (event) => {
    if (!["Control", "Meta"].includes(event.key)) hide();
  });
}
