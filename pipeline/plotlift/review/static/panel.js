// The doubts, and the open panel's words and scales.
import { boundsOf, fit } from "./camera.js";
import { byId, element, fill, onTyped, option } from "./dom.js";
import { setLabel } from "./edits.js";
import { on, openPanel, state, update } from "./state.js";
import { axisOf, setScale } from "./ticks.js";

const SCALES = ["linear", "log", "date", "category"];
const AROUND_DOUBT = 0.1; // of the picture's width

const words = byId("panel").querySelectorAll("[data-part]");
const scales = byId("panel").querySelectorAll("[data-axis]");
const openOne = () => state.view.panels[state.panel];

function doubtItem(doubt) {
  const { panel, text, corners } = doubt;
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
  button.addEventListener("pointerenter", () => update({ doubt }));
  button.addEventListener("pointerleave", () => update({ doubt: null }));
  return element("li", {}, button);
}

function showPanel() {
  const [{ panels, status }, panel] = [state.view, openOne()];
  for (const id of ["panel", "series-section", "values"]) byId(id).hidden = !panel;
  byId("by-hand").hidden = Boolean(panel) || status === "failed";
  if (!panel) return;
  const named = ({ second }, i) => `${i + 1} of ${panels.length}${second ? ", second y" : ""}`;
  byId("which-panel").replaceChildren(...panels.map((each, i) => option(named(each, i), i)));
  Object.assign(byId("which-panel"), { value: state.panel, disabled: panels.length < 2 });
  for (const input of words) fill(input, panel.words[input.dataset.part]);
  for (const select of scales) {
    Object.assign(select, { value: axisOf(panel, select.dataset.axis).shown, disabled: panel.round });
  }
}

on(["view"], () => byId("doubts").replaceChildren(...state.view.doubts.map(doubtItem)));
on(["view", "panel"], showPanel);
for (const input of words) onTyped(input, openOne, (panel, text) => setLabel(panel, input.dataset.part, text));
for (const select of scales) {
  select.append(option("not set", "", { disabled: true }), ...SCALES.map((kind) => option(kind)));
  select.addEventListener("change", () => setScale(axisOf(openOne(), select.dataset.axis), select.value));
}
byId("which-panel").addEventListener("change", ({ target }) => openPanel(Number(target.value)));
