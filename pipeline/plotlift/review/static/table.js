// The values. A row and its point light each other up.
import { bringIntoView } from "./camera.js";
import { byId, element, swatch } from "./dom.js";
import { Rows } from "./rows.js";
import { choose, on, placeOf, sameMark, shownSeries, state, titleOf, update } from "./state.js";

const ROW_HEIGHT = 24;
const PLAIN = [1e-4, 1e7]; // sizes of the numbers that are shown without an exponent

function shown(value) {
  const size = Math.abs(value);
  const isExtreme = typeof value === "number" && size && (size < PLAIN[0] || size >= PLAIN[1]);
  return isExtreme ? value.toExponential().replace("+", "") : String(value ?? "");
}

function light(row, handle) {
  row.classList.toggle("lit", sameMark(handle, state.lit));
  row.classList.toggle("chosen", sameMark(handle, state.chosen));
}

const rows = new Rows(byId("table"), ROW_HEIGHT, (handle) => {
  const { series, mark, values } = handle;
  const { evidence } = series.marks[mark];
  const numbers = [values.x, values.y, values.low, values.high].map(shown);
  const texts = [titleOf(series), ...numbers, evidence === "seen" ? "" : evidence];
  const cells = texts.map((text) => element("span", { className: "clip", title: text }, text));
  const row = element("div", { className: "row", title: titleOf(series) }, swatch(series.ink), ...cells);
  row.addEventListener("pointerenter", () => update({ lit: handle }));
  row.addEventListener("click", () => {
    choose(series, handle);
    bringIntoView(placeOf(handle));
  });
  light(row, handle);
  return row;
});

let listed = [];

on(["view", "solo", "series"], () => {
  const now = shownSeries();
  if (now.length !== listed.length || now.some((series, index) => series !== listed[index])) {
    rows.set(now.flatMap((series) => series.rows.map((values) => ({ series, mark: values.mark, values }))));
  }
  listed = now;
  byId("values").classList.toggle(
    "spread",
    now.some((series) => series.spread),
  );
});
on(["lit", "chosen"], () => {
  const wanted = state.lit ?? state.chosen;
  if (wanted) rows.reveal(rows.items.findIndex((handle) => sameMark(handle, wanted)));
  rows.forEach(light);
});
on(
  ["series"],
  () =>
    state.chosen ||
    rows.reveal(
      rows.items.findIndex((handle) => handle.series === state.series),
      0,
    ),
);
byId("table").addEventListener("pointerleave", () => update({ lit: null }));
