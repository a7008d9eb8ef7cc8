// The column beside the picture: doubts, the open panel's axes, and its series.
import { boundsOf, fit } from "./camera.js";
import { byId, element, swatch } from "./dom.js";
import * as edits from "./edits.js";
import { choose, on, state, titleOf } from "./state.js";
import { openPanel } from "./tools.js";

const SCALES = ["linear", "log", "date", "category"];
const AROUND_DOUBT = 0.1; // of the picture's width

const labels = byId("panel").querySelectorAll("[data-part]");
const scales = byId("panel").querySelectorAll("[data-axis]");
const option = (text, value, more = {}) => element("option", { value, ...more }, text);
const inPanel = () => state.view.series.filter((series) => series.address[0] === state.panel);

function doubtItem({ panel, text, corners }) {
  const isOneOfMany = panel && state.view.panels.length > 1;
  const button = element(
    "button",
    { disabled: !corners && !isOneOfMany },
    isOneOfMany ? `panel ${panel}: ${text}` : text,
  );
  button.addEventListener("click", () => {
    if (panel) openPanel(panel - 1);
    const margin = AROUND_DOUBT * state.view.size[0];
    fit(boundsOf(corners ?? state.view.panels[panel - 1].corners).map((edge, i) => edge + (i < 2 ? -margin : margin)));
  });
  return element("li", {}, button);
}

function showPanel() {
  const { panels } = state.view;
  const panel = panels[state.panel];
  for (const id of ["panel", "series-section", "values"]) byId(id).hidden = !panel;
  if (!panel) return;
  const named = ({ second, title }, i) =>
    `${i + 1} of ${panels.length}${second ? ", second y" : ""}${title && `: ${title}`}`;
  byId("which-panel").replaceChildren(...panels.map((each, i) => option(named(each, i), i)));
  Object.assign(byId("which-panel"), { value: state.panel, disabled: panels.length < 2 });
  for (const input of labels) {
    input.defaultValue = panel[input.dataset.part].label ?? panel.title;
    if (input !== document.activeElement) input.value = input.defaultValue;
  }
  for (const select of scales) {
    select.replaceChildren(option("not read", "", { disabled: true }), ...SCALES.map((kind) => option(kind, kind)));
    select.value = panel[select.dataset.axis].kind ?? "";
  }
}

function seriesRow() {
  const name = element("input", { ariaLabel: "Series name", autocomplete: "off" });
  const row = element(
    "div",
    {},
    swatch(""),
    name,
    element("span", { className: "quiet" }),
    element("span", { className: "dot" }),
  );
  const own = () => inPanel()[[...byId("series").children].indexOf(row)];
  const chooseOwn = () => own() !== state.series && choose(own());
  row.addEventListener("click", chooseOwn);
  name.addEventListener("focus", chooseOwn);
  name.addEventListener("change", () => edits.rename(own(), name.value.trim()));
  return row;
}

/** Rows are kept and refilled, so that a name being typed survives the answer to an earlier change. */
function showSeries() {
  const [box, all] = [byId("series"), inPanel()];
  while (box.childElementCount > all.length) box.lastChild.remove();
  while (box.childElementCount < all.length) box.append(seriesRow());
  all.forEach((series, index) => {
    const row = box.children[index];
    const [colour, name, count, dot] = row.children;
    row.classList.toggle("chosen", series === state.series);
    colour.style.background = series.ink;
    Object.assign(name, { defaultValue: series.name, placeholder: titleOf(series), title: series.name });
    if (name !== document.activeElement) name.value = series.name;
    count.textContent = `${series.kind} · ${series.rows.length}`;
    dot.dataset.status = dot.title = series.doubtful ? "review" : "ok";
  });
  box.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function showMergeTargets() {
  const area = (series) => String(state.view.panels[series.address[0]].corners);
  const isTarget = (series) => state.series && series !== state.series && area(series) === area(state.series);
  const named = (series) =>
    `${series.address[1] + 1}: ${titleOf(series)}` + (series.address[0] === state.panel ? "" : " (other y axis)");
  const targets = state.view.series.flatMap((series, index) => (isTarget(series) ? option(named(series), index) : []));
  byId("merge").replaceChildren(option("Merge into…", "", { hidden: true }), ...targets);
  Object.assign(byId("merge"), { disabled: !targets.length, value: "" });
}

export const startRenaming = () => byId("series").querySelector(".chosen input")?.select();

on(["view"], () => byId("doubts").replaceChildren(...state.view.doubts.map(doubtItem)));
on(["view", "panel"], showPanel);
on(["view", "panel", "series"], showSeries);
on(["view", "series"], showMergeTargets);
for (const input of labels)
  input.addEventListener("change", () => edits.setLabel(input.dataset.part, input.value.trim()));
for (const select of scales) select.addEventListener("change", () => edits.setScale(select.dataset.axis, select.value));
byId("which-panel").addEventListener("change", ({ target }) => openPanel(+target.value));
byId("merge").addEventListener("change", ({ target }) => edits.merge(state.series, state.view.series[target.value]));
