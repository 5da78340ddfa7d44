/* Builds elements. Strings only ever become text nodes or attribute values, never markup. */

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Content[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * The children of a `dl`. A fact without a value is left out.
 * @param {[string, Content | null][]} facts
 */
export function factList(facts) {
  return facts.flatMap(([label, value]) =>
    value === null ? [] : element("div", {}, element("dt", {}, label), element("dd", {}, value)),
  );
}

/**
 * Handles the keys named in `actions`, letters in either case. It leaves alone the browser's own
 * shortcuts, and what is typed into a text box inside `target`.
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target !== target && event.target === byId("search")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}

let pageMayHaveMoved = false;
for (const name of /** @type {const} */ (["mousedown", "click"])) {
  /** @param {MouseEvent} event */
  const dropSecondClick = (event) => {
    if (event.detail <= 1) pageMayHaveMoved = false;
    if (!pageMayHaveMoved) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener(name, dropSecondClick, { capture: true });
}

/**
 * For a click that can move things under the pointer. The rest of a double click then does nothing,
 * wherever it lands.
 * @param {HTMLElement} target
 * @param {(event: MouseEvent) => void} action
 */
export function onSingleClick(target, action) {
  target.addEventListener("click", (event) => {
    pageMayHaveMoved = true;
    action(event);
  });
}

/**
 * Calls `redraw` when the element's width changes.
 * @param {HTMLElement} target
 * @param {() => void} redraw
 */
export function onWidthChange(target, redraw) {
  let width = target.clientWidth;
  new ResizeObserver(() => {
    if (target.clientWidth === width) return;
    width = target.clientWidth;
    requestAnimationFrame(redraw);
  }).observe(target);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
