// What the buttons and the keys do.
import { bringIntoView, fit, zoomBy } from "./camera.js";
import { byId } from "./dom.js";
import * as edits from "./edits.js";
import { goToNextDoubtful, step } from "./figures.js";
import { startRenaming } from "./inspector.js";
import { post, SAVING } from "./server.js";
import { choose, on, placeOf, state, update } from "./state.js";
import { TOOLS } from "./tools.js";

const [NUDGE, SHOVE] = [0.25, 2]; // pixels of the picture
const ZOOM_STEP = 1.4;
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

const around = (index, length) => (index + length) % length;

let accepting = false;

/** Never while a reading is on its way: a person accepts what they have seen. */
async function accept() {
  if (accepting || (state.busy && state.busy !== SAVING)) return;
  accepting = true;
  if (state.view.status !== "review" || (await edits.accept())) goToNextDoubtful();
  accepting = false;
}

function stepSeries(by) {
  const all = state.view.series;
  if (all.length) choose(all[around(all.indexOf(state.series) + by, all.length)]);
}

function stepPoint(by) {
  const { series, chosen } = state;
  if (!series) return;
  choose(series, { series, mark: around(chosen ? chosen.mark + by : 0, series.marks.length) });
  bringIntoView(placeOf(state.chosen));
}

function nudge(direction, length) {
  const [handle, from] = [state.chosen, placeOf(state.chosen)];
  edits.moveHandle(
    handle,
    from.map((value, i) => value + direction[i] * length),
  );
  edits.saveMove(handle, from);
}

const ACTIONS = {
  accept,
  reject: async () => (await edits.reject()) && goToNextDoubtful(),
  undo: () => post("undo"),
  redo: () => post("redo"),
  keepEdits: () => post("keep-edits"),
  setAside: () => post("set-edits-aside"),
  deleteSeries: () => state.series && edits.deleteSeries(state.series),
  deletePanel: edits.deletePanel,
  solo: () => update({ solo: !state.solo }),
  hide: () => update({ hidden: !state.hidden }),
  fit: () => fit(),
  help: () => byId("help").showModal(),
};

const remove = ({ shiftKey }) => (shiftKey ? ACTIONS.deleteSeries() : state.chosen && edits.deleteHandle(state.chosen));

const KEYS = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([tool, { key }]) => [key, () => update({ tool })])),
  enter: ({ repeat }) => repeat || accept(),
  escape: () => update({ tool: "select", chosen: null }),
  delete: remove,
  backspace: remove,
  j: () => step(1),
  k: () => step(-1),
  "]": () => stepSeries(1),
  "[": () => stepSeries(-1),
  ".": () => stepPoint(1),
  ",": () => stepPoint(-1),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  r: startRenaming,
  s: ACTIONS.solo,
  h: ACTIONS.hide,
  f: ACTIONS.fit,
  "?": ACTIONS.help,
};

function actionFor(event) {
  const key = event.key.toLowerCase();
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    return { z: event.shiftKey ? ACTIONS.redo : ACTIONS.undo, y: ACTIONS.redo }[key];
  }
  if (key === "enter" && event.target.matches("button, a")) return undefined;
  return ARROWS[key] && state.chosen ? () => nudge(ARROWS[key], event.shiftKey ? SHOVE : NUDGE) : KEYS[key];
}

function leaveField({ key, target }) {
  if (key === "Escape" && target.matches("input")) target.value = target.defaultValue;
  if (key === "Escape" || (key === "Enter" && target.matches("input"))) target.blur();
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select")) return leaveField(event);
  const action = state.view && !byId("help").open && actionFor(event);
  if (action) event.preventDefault();
  return action && action(event);
});

// After the mouse has used a control, the keys belong to the page again.
addEventListener("click", ({ target, detail }) => detail && target.closest("button, a")?.blur());
addEventListener("change", ({ target }) => target.matches("select") && target.blur());

const button = (action) => document.querySelector(`[data-action="${action}"]`);
for (const [name, action] of Object.entries(ACTIONS))
  button(name).addEventListener("click", () => state.view && action());

on(["view", "series", "solo", "hidden"], () => {
  const { view } = state;
  const locked = Boolean(view.problem) || view.stale;
  button("undo").disabled = locked || !view.canUndo;
  button("redo").disabled = locked || !view.canRedo;
  button("reject").disabled = locked || view.status === "not-a-chart";
  button("deleteSeries").disabled = locked || !state.series;
  button("deletePanel").disabled = locked;
  button("accept").firstChild.textContent = view.status === "review" ? "Accept and next " : "Next doubtful ";
  button("keepEdits").hidden = button("setAside").hidden = !view.stale;
  button("solo").ariaPressed = state.solo;
  button("hide").ariaPressed = state.hidden;
});
