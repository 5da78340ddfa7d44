/* A sortable table that shows its rows a page at a time. Its rows are one tab stop between them. */
import { element, onKeys, onSingleClick } from "./dom.js";
import { formatCount } from "./format.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string | null} key what it sorts by; null sorts last
 * @property {(row: Row) => import("./dom.js").Content} show
 * @property {"text" | "wide"} [kind] for text, which is cut to fit; numbers otherwise
 * @property {string} [help]
 */

/**
 * @template Row
 * @typedef {object} TableOptions
 * @property {string} label
 * @property {Column<Row>[]} columns
 * @property {string} [sortBy] a column's title; without one the rows keep their order
 * @property {number} pageSize
 * @property {string} [empty] what to say when there are no rows
 * @property {(row: Row) => void} [choose]
 * @property {string} [chooseByKey] a key that does so too, beside Enter and Space
 * @property {(step: number) => void} [leave] for Up from the first row, or Down from the last
 * @property {(row: Row) => boolean} [isChosen]
 * @property {(row: Row) => number} [rank] higher ones stand first, until a heading is clicked
 */

/** A cell can lose so many pixels at either side, and none of its text. */
const PADDING = 3;

/** @template Row */
export class Table {
  /** @param {TableOptions<Row>} options */
  constructor(options) {
    this.options = options;
    /** @type {Row[]} */
    this.rows = [];
    this.limit = options.pageSize;
    this.column = options.columns.find((c) => c.title === options.sortBy);
    this.ascending = false;
    this.headings = options.columns.map((column) => this.makeHeading(column));
    this.body = element("tbody");
    this.more = element("button", { type: "button", class: "more" });
    this.more.addEventListener("click", () => this.showMore());
    this.empty = element("p", { class: "note" }, options.empty ?? "");
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    this.table = element("table", { "aria-label": options.label }, head, this.body);
    this.scroller = element("div", { class: "table" }, this.table);
    this.aside = element("p", { class: "note" });
    this.element = element("div", {}, this.scroller, this.aside, this.empty, this.more);
    this.scroller.addEventListener("scroll", () => this.hideCutFigures());
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.hideCutFigures()));
    for (const box of [this.scroller, ...this.headings]) sizes.observe(box);
  }

  /** Part of a figure reads as another figure, so a column shows whole or not at all. */
  hideCutFigures() {
    const { left, right } = this.scroller.getBoundingClientRect();
    if (left === right) return;
    const boxes = this.headings.map((heading) => heading.getBoundingClientRect());
    const isCut = boxes.map(
      (box, index) =>
        index > 0 && (box.left < boxes[0].right - PADDING || box.right > right + PADDING),
    );
    for (const { cells } of this.table.rows)
      isCut.forEach((cut, index) => cells[index].classList.toggle("cut", cut));
    const titles = this.options.columns.filter((_, index) => isCut[index]).map((c) => c.title);
    this.aside.textContent = titles.length ? `Scroll sideways for: ${titles.join(", ")}.` : "";
  }

  /** @param {Row[]} rows */
  setRows(rows) {
    this.rows = [...rows];
    this.limit = this.options.pageSize;
    this.sort(this.options.rank);
    return this;
  }

  /** @param {Column<Row>} column */
  makeHeading(column) {
    const button = element("button", { type: "button", title: column.help ?? "" }, column.title);
    button.addEventListener("click", () => {
      this.ascending = column === this.column ? !this.ascending : Boolean(column.kind);
      this.column = column;
      this.sort();
    });
    /* The browser leaves a heading where it is if any of it shows. */
    const heading = element("th", { scope: "col", class: column.kind ?? "" }, button);
    button.addEventListener("keyup", () =>
      heading.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    return heading;
  }

  /** @param {(row: Row) => number} rank */
  sort(rank = () => 0) {
    const collator = new Intl.Collator("en", { numeric: true });
    const key = this.column?.key ?? (() => 0);
    this.rows.sort((left, right) => {
      if (rank(left) !== rank(right)) return rank(right) - rank(left);
      const [a, b] = [key(left), key(right)];
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const order = typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b);
      return this.ascending ? order : -order;
    });
    this.headings.forEach((heading, index) => {
      if (this.options.columns[index] !== this.column) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", this.ascending ? "ascending" : "descending");
    });
    this.draw();
  }

  showMore() {
    const first = this.limit;
    this.limit *= 4;
    this.draw();
    this.focusRow(first);
  }

  draw() {
    const shown = this.rows.slice(0, this.limit);
    this.body.replaceChildren(...shown.map((row, index) => this.makeRow(row, index)));
    this.table.hidden = shown.length === 0;
    this.empty.hidden = shown.length > 0;
    this.more.hidden = shown.length === this.rows.length;
    this.more.textContent = `Show more (${formatCount(this.rows.length - shown.length)} left)`;
    this.markChosen();
    this.hideCutFigures();
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  makeRow(row, index) {
    const line = element("tr");
    for (const column of this.options.columns) {
      const cell = element("td", { class: column.kind ?? "" }, column.show(row));
      if (column.kind) cell.title = cell.textContent ?? "";
      line.append(cell);
    }
    const choose = this.options.choose;
    if (!choose) return line;
    line.tabIndex = index === 0 ? 0 : -1;
    onSingleClick(line, () => choose(row));
    onKeys(line, {
      Enter: () => choose(row),
      " ": () => choose(row),
      ArrowDown: () => this.focusRow(index + 1),
      ArrowUp: () => this.focusRow(index - 1),
      ...(this.options.chooseByKey && { [this.options.chooseByKey]: () => choose(row) }),
      Home: () => this.focusRow(0),
      End: () => this.focusRow(this.body.rows.length - 1),
    });
    return line;
  }

  /** @param {number} index */
  focusRow(index) {
    const wanted = this.body.rows[index];
    if (!wanted) return this.options.leave?.(index < 0 ? -1 : 1);
    if (!this.options.choose) return;
    for (const line of this.body.rows) line.tabIndex = line === wanted ? 0 : -1;
    wanted.focus();
  }

  markChosen() {
    [...this.body.rows].forEach((line, index) => {
      line.setAttribute("aria-current", String(this.options.isChosen?.(this.rows[index]) ?? false));
    });
  }
}
