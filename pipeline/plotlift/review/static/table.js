// The values. A row and its point light each other up, and a double click on a cell lets it be typed.
import { bringIntoView } from "./camera.js";
import { byId, element, swatch } from "./dom.js";
import { setValue } from "./edits.js";
import { askFor } from "./prompt.js";
import { Rows } from "./rows.js";
import { choose, on, shownSeries, state, titleOf, update } from "./state.js";

const ROW_HEIGHT = 24;
const PLAIN = [1e-4, 1e7]; // sizes of the numbers that are shown without an exponent
const HEADINGS = {
  ...{ x: "x", y: "y", y_low: "low", y_high: "high", y_q1: "q1", y_q3: "q3", x_low: "x low", x_high: "x high" },
  ...{ width: "width", n: "n", point_label: "label" },
};

let [listed, columns] = [[], []];

function shown(value) {
  const size = Math.abs(value);
  const isExtreme = typeof value === "number" && size && (size < PLAIN[0] || size >= PLAIN[1]);
  return isExtreme ? value.toExponential().replace("+", "") : String(value ?? "");
}

function light(row, { mark }) {
  row.classList.toggle("lit", mark === state.lit?.mark);
  row.classList.toggle("chosen", mark === state.chosen?.mark);
}

const span = (text) => element("span", { className: "clip", title: text }, text);

function cell(handle, column) {
  const [text, made] = [shown(handle.mark[column]), span(shown(handle.mark[column]))];
  made.dataset.column = column;
  made.addEventListener("dblclick", () => {
    const { left, right, top } = made.getBoundingClientRect();
    const caption = `${HEADINGS[column]} of ${titleOf(handle.series)}`;
    askFor({ at: [(left + right) / 2, top + 8], caption, text, save: (typed) => setValue(handle, column, typed) });
  });
  return made;
}

const rows = new Rows(byId("table"), ROW_HEIGHT, (handle) => {
  const { series, mark } = handle;
  const cells = [...columns.map((column) => cell(handle, column)), span(mark.evidence === "seen" ? "" : mark.evidence)];
  const row = element("div", { className: "row", title: titleOf(series) }, swatch(series.ink), ...cells);
  row.addEventListener("pointerenter", () => update({ lit: handle }));
  row.addEventListener("click", () => {
    choose(series, handle);
    bringIntoView(mark.at);
  });
  light(row, handle);
  return row;
});

function showRows() {
  listed = shownSeries();
  const isFilled = (column) => listed.some(({ marks }) => marks.some((mark) => column in mark));
  columns = Object.keys(HEADINGS).filter((column, i) => i < 2 || state.allColumns || isFilled(column));
  byId("sheet").style.setProperty("--columns", columns.length);
  byId("headings").replaceChildren(...["", ...columns.map((column) => HEADINGS[column]), ""].map(span));
  rows.set(listed.flatMap((series) => series.marks.map((mark) => ({ series, mark }))));
}

on(["sketch", "allColumns"], showRows);
on(["view", "solo", "series"], () => {
  const now = shownSeries();
  if (now.length !== listed.length || now.some((series, index) => series !== listed[index])) showRows();
});
on(["lit", "chosen"], () => {
  const wanted = (state.lit ?? state.chosen)?.mark;
  if (wanted) rows.reveal(rows.items.findIndex(({ mark }) => mark === wanted));
  rows.forEach(light);
});
let revealed = null;
on(["series"], () => {
  if (!state.chosen && state.series?.id !== revealed)
    rows.reveal(
      rows.items.findIndex((row) => row.series === state.series),
      0,
    );
  revealed = state.series?.id;
});
byId("table").addEventListener("pointerleave", () => update({ lit: null }));
