import { element } from "./dom.js";

/** A scrolling list that holds only the rows in view, so that its length does not matter. */
export class Rows {
  items = [];
  #made = new Map();

  constructor(box, height, render) {
    Object.assign(this, { box, height, render, sheet: element("div") });
    box.append(this.sheet);
    box.addEventListener("scroll", () => this.#fill());
    new ResizeObserver(() => this.#fill()).observe(box);
  }

  set(items) {
    this.items = items;
    this.#made.clear();
    this.sheet.replaceChildren();
    this.sheet.style.height = `${items.length * this.height}px`;
    this.#fill();
  }

  /** Calls `visit(row, item)` for the rows in view. */
  forEach(visit) {
    for (const [index, row] of this.#made) visit(row, this.items[index]);
  }

  /** Brings a row to `share` of the way down the box: to the very top always, elsewhere only if it is out of view. */
  reveal(index, share = 0.5) {
    const [top, { scrollTop, clientHeight }] = [index * this.height, this.box];
    if (index >= 0 && (!share || top + this.height <= scrollTop || top >= scrollTop + clientHeight - 1)) {
      this.box.scrollTop = top - clientHeight * share;
    }
  }

  #fill() {
    const first = Math.floor(this.box.scrollTop / this.height);
    const end = Math.min(first + Math.ceil(this.box.clientHeight / this.height) + 1, this.items.length);
    for (const [index, row] of this.#made) {
      if (index < first || index >= end) this.#made.delete(index) && row.remove();
    }
    for (let index = first; index < end; index++) {
      if (this.#made.has(index)) continue;
      const row = this.render(this.items[index]);
      Object.assign(row.style, { top: `${index * this.height}px`, height: `${this.height}px` });
      this.#made.set(index, row);
      this.sheet.append(row);
    }
  }
}
