/* What the views share: the selected procedure and call, the search and the theme. */

/** @import { Procedure } from "./data.js" */
/** @import { Call } from "./series.js" */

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
    if (value !== this.value) this.announce(value);
  }

  /**
   * Sets it, and tells the watchers even if it is the same.
   * @param {Value} value
   */
  announce(value) {
    this.value = value;
    for (const watcher of this.watchers) watcher();
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.watchers.push(watcher);
  }
}

export const selection = new Watched(/** @type {Procedure | undefined} */ (undefined));

/** The call or frame that was last chosen, on the timeline or from elsewhere. */
export const chosenCall = new Watched(/** @type {Call | undefined} */ (undefined));

/** The texts of the marks that the search found. */
export const foundMarks = new Watched(/** @type {Set<string>} */ (new Set()));

/** The procedures of any view that the search found, each with how exactly. Undefined without a search. */
export const matches = new Watched(/** @type {Map<Procedure, number> | undefined} */ (undefined));

/** What the timeline shows, and in how many pixels. Undefined without one. */
export const shownStretch = new Watched(
  /** @type {{start: number, end: number, width: number} | undefined} */ (undefined),
);

export const darkTheme = new Watched(false);
