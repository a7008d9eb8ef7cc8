// What the buttons and the keys do.
import { bringIntoView, fit, zoomBy } from "./camera.js";
import { byId } from "./dom.js";
import * as edits from "./edits.js";
import { goToNextDoubtful, step } from "./figures.js";
import { copyTable } from "./files.js";
import { placeOf } from "./handles.js";
import { startRenaming } from "./series.js";
import { post, SAVING } from "./server.js";
import { choose, on, state, update } from "./state.js";
import { TOOLS } from "./tools.js";

const [NUDGE, SHOVE] = [0.25, 2]; // pixels of the picture
const ZOOM_STEP = 1.4;
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const GLANCE = 600; // milliseconds; a second Enter or click within this is a slip

const around = (index, length) => (index + length) % length;
const button = (action) => document.querySelector(`[data-action="${action}"]`);

let [judging, glance, seen, isTyping] = [false, 0, "", false];

function waitAGlance() {
  clearTimeout(glance);
  glance = setTimeout(() => {
    glance = 0;
    showButtons();
  }, GLANCE);
  showButtons();
}

/** Accepts or rejects once, and goes on unless the person has gone elsewhere meanwhile. */
async function judge(verdict) {
  const here = location.hash;
  judging = true;
  waitAGlance();
  if ((await verdict()) && location.hash === here) goToNextDoubtful();
  judging = false;
  waitAGlance();
}

function stepSeries(by) {
  const all = state.view.series;
  if (all.length) choose(all[around(all.indexOf(state.series) + by, all.length)]);
}

function stepPoint(by) {
  const { series, chosen } = state;
  if (!series?.marks.length) return;
  const { marks } = series;
  choose(series, { series, mark: marks[around(chosen ? marks.indexOf(chosen.mark) + by : 0, marks.length)] });
  bringIntoView(placeOf(state.chosen));
}

function nudge(direction, length) {
  const [handle, from] = [state.chosen, placeOf(state.chosen)];
  edits.moveHandle(
    handle,
    [0, 1].map((i) => from[i] + direction[i] * length),
  );
  edits.saveMove(handle, from);
}

const ACTIONS = {
  accept: () => judge(() => (state.view.status !== "review" && !state.busy ? true : edits.accept())),
  reject: () => judge(edits.reject),
  undo: () => post({ route: "undo" }),
  redo: () => post({ route: "redo" }),
  keepEdits: () => post({ route: "keep-edits" }),
  setAside: () => post({ route: "set-edits-aside" }),
  deleteSeries: () => state.series && edits.deleteSeries(state.series),
  deletePanel: () => edits.deletePanel(state.view.panels[state.panel]),
  readAgain: () => edits.readPanelAgain(state.view.panels[state.panel]),
  drawArea: () => update({ tool: "area" }),
  solo: () => update({ solo: !state.solo }),
  hide: () => update({ hidden: !state.hidden }),
  allColumns: () => update({ allColumns: !state.allColumns }),
  copy: copyTable,
  fit: () => fit(),
  help: () => byId("help").showModal(),
};

const remove = ({ shiftKey }) => (shiftKey ? ACTIONS.deleteSeries() : state.chosen && edits.deleteHandle(state.chosen));

const KEYS = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([tool, { key }]) => [key, () => update({ tool })])),
  enter: ({ repeat }) => repeat || button("accept").click(),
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

function leaveField({ key, target, isComposing }) {
  if (isComposing) return;
  if (key === "Escape" && target.matches("input")) target.value = target.defaultValue;
  if (key === "Escape" || (key === "Enter" && target.matches("input"))) target.blur();
  if (key === "Enter" && state.view) waitAGlance();
}

function showButtons() {
  const { view, busy, failure } = state;
  const locked = !view || Boolean(view.problem) || view.stale;
  // A person judges what they have seen: no reading that is on its way, and no figure that has only just come.
  const unseen = !view || judging || Boolean(glance || failure) || (Boolean(busy) && busy !== SAVING);
  button("accept").disabled = unseen;
  button("reject").disabled = locked || unseen || view.status === "not-a-chart";
  button("undo").disabled = locked || !(view.canUndo || busy || failure);
  button("redo").disabled = locked || !view.canRedo;
  button("deletePanel").disabled = button("readAgain").disabled = locked;
  button("accept").firstChild.textContent = view?.status === "review" ? "Accept and next " : "Next doubtful ";
  button("keepEdits").hidden = button("setAside").hidden = !view?.stale;
  button("solo").ariaPressed = state.solo;
  button("hide").ariaPressed = state.hidden;
  button("allColumns").ariaPressed = state.allColumns;
}

addEventListener("keydown", (event) => {
  isTyping = true;
  if (event.target.matches("input, select")) return leaveField(event);
  const action = state.view && !byId("help").open && actionFor(event);
  if (action) event.preventDefault();
  return action && action(event);
});

// After the mouse has used a control, the keys belong to the page again.
addEventListener("pointerdown", () => (isTyping = false));
addEventListener("click", ({ target, detail }) => detail && target.closest("button, a")?.blur());
addEventListener("change", ({ target }) => target.matches("select") && !isTyping && target.blur());

for (const [name, action] of Object.entries(ACTIONS)) {
  const mayRepeat = ["undo", "redo"].includes(name);
  button(name).addEventListener("click", ({ detail }) => {
    if (name.startsWith("delete")) {
      button(name).blur(); // or a second Enter would delete the next
      waitAGlance();
    }
    if ((state.view || name === "help") && (mayRepeat || detail < 2)) action();
  });
}

on(["view", "busy", "failure", "solo", "hidden", "allColumns"], showButtons);
on(["view"], () => {
  if (seen !== state.view.figure) waitAGlance();
  seen = state.view.figure;
});
