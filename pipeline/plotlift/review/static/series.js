// The series of the open plot area, and what can be said of the chosen one.
import { byId, element, fill, onTyped, option, swatch } from "./dom.js";
import * as edits from "./edits.js";
import { choose, on, panelOf, sameArea, state, titleOf } from "./state.js";

const rows = new Map(); // by id, and kept, so that a name being typed survives the answer to an earlier change
const withId = (id) => state.view.series.find((series) => series.id === id);
const inArea = () => state.view.series.filter((series) => sameArea(panelOf(series), state.view.panels[state.panel]));

function newRow(id) {
  const name = element("input", { ariaLabel: "Series name", autocomplete: "off" });
  const notes = ["quiet", "dot"].map((className) => element("span", { className }));
  const row = element("div", {}, swatch(""), name, ...notes);
  const chooseOwn = () => state.series?.id !== id && choose(withId(id));
  row.addEventListener("click", chooseOwn);
  name.addEventListener("focus", chooseOwn);
  onTyped(name, () => withId(id), edits.rename);
  return row;
}

function showList() {
  const [box, all] = [byId("series"), inArea()];
  for (const [id, row] of rows) {
    if (!all.some((series) => series.id === id) && rows.delete(id)) row.remove();
  }
  all.forEach((series, index) => {
    if (!rows.has(series.id)) rows.set(series.id, newRow(series.id));
    const row = rows.get(series.id);
    if (box.children[index] !== row) box.insertBefore(row, box.children[index] ?? null);
    const [colour, name, count, dot] = row.children;
    row.classList.toggle("chosen", series === state.series);
    colour.style.background = series.ink;
    fill(Object.assign(name, { placeholder: titleOf(series), title: series.name }), series.name);
    count.textContent = `${panelOf(series).second ? "second y · " : ""}${series.kind} · ${series.marks.length}`;
    dot.dataset.status = dot.title = series.doubtful ? "review" : "ok";
  });
  box.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function showChosen() {
  const { series } = state;
  byId("chosen-series").disabled = !series;
  const [merge, wanted] = [byId("merge"), byId("merge").value];
  const targets = inArea().filter((each) => each !== series);
  merge.replaceChildren(option("into…", ""), ...targets.map((each) => option(titleOf(each), each.id)));
  Object.assign(merge, { disabled: !targets.length, value: targets.some(({ id }) => id === +wanted) ? wanted : "" });
  byId("do-merge").disabled = !merge.value;
  fill(byId("size"), String(series?.n ?? ""));
  byId("kind").value = series?.kind ?? "";
  byId("role").value = series?.role ?? "";
  Object.assign(byId("spread-is"), { value: series?.spreadIs ?? "", disabled: !series?.spread });
  byId("which-axis").value = series && panelOf(series).second ? "second" : "first";
}

export const startRenaming = () => byId("series").querySelector(".chosen input")?.select();

function onChosen(id, fields) {
  byId(id).addEventListener("change", ({ target }) => edits.describe(state.series, fields(target.value)));
}

on(["view", "panel", "series"], showList);
on(["view", "panel", "series"], showChosen);
onChosen("kind", (kind) => ({ kind }));
onChosen("role", (role) => ({ role }));
onChosen("spread-is", (name) => ({ spread_is: name === "range" ? "min to max" : name }));
onChosen("which-axis", (axis) => ({ second: axis === "second" }));
onTyped(
  byId("size"),
  () => state.series,
  (series, text) => edits.describe(series, { n: text || 0 }),
);
byId("merge").addEventListener("change", ({ target }) => (byId("do-merge").disabled = !target.value));
byId("do-merge").addEventListener("click", () => edits.merge(state.series, withId(Number(byId("merge").value))));
