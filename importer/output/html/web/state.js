/* What the views share: the selected procedure, the search and the theme. */

/** @import { Procedure } from "./data.js" */

/** @template Value */
export class Watched {
  /** @param {Value} value */
  constructor(value) {
    this.value = value;
    /** @type {(() => void)[]} */
    this.watchers = [];
  }

  /** @param {Value} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const watcher of this.watchers) watcher();
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.watchers.push(watcher);
  }
}

export const selection = new Watched(/** @type {Procedure | undefined} */ (undefined));

/** The procedures that the search found, each with how exactly. Undefined while the box is empty. */
export const matches = new Watched(/** @type {Map<Procedure, number> | undefined} */ (undefined));

export const darkTheme = new Watched(false);
