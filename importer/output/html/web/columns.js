/* The kinds of column that the tables share. */
import { formatCount, formatTime, nameWithDot, shownNameOf, visible } from "./format.js";

/** @import { Procedure } from "./data.js" */
/** @import { Column } from "./table.js" */

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => Procedure | undefined} pick
 * @returns {Column<Row>}
 */
export function procedureColumn(title, pick) {
  return {
    title,
    kind: "wide",
    key: (row) => shownNameOf(pick(row)),
    show: (row) => nameWithDot(pick(row)),
  };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} key
 * @returns {Column<Row>}
 */
export function textColumn(title, key) {
  return { title, kind: "text", key, show: (row) => visible(key(row)) };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null} key
 * @param {string} [help]
 * @returns {Column<Row>}
 */
export function countColumn(title, key, help) {
  return { title, help, key, show: (row) => formatCount(key(row)) };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null} key
 * @param {string} [help]
 * @returns {Column<Row>}
 */
export function timeColumn(title, key, help) {
  return { title, help, key, show: (row) => formatTime(key(row)) };
}
