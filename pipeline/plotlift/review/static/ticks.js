// Ticks: as buttons beside their printed labels, to type over, drag or delete, and as clicks on an axis.
import { boundsOf, inWindow, toScreen } from "./camera.js";
import { byId, element } from "./dom.js";
import { editAxis } from "./edits.js";
import { panelAt } from "./handles.js";
import { askFor } from "./prompt.js";
import { toLine } from "./snap.js";
import { on, sameArea, state, update } from "./state.js";

const SLIP = 3; // screen pixels that a click may move
const FAR_SIDE = 0.85; // of a plot area's width, from where a click means a second y axis

const chosenKinds = new Map(); // an axis with too few ticks has no scale to hold its kind
let buttons = [];

/** An axis as edits name it. A second y axis need not exist yet. */
export function axisOf(panel, name, second = panel.second && name === "y") {
  const own = state.view.panels.find((each) => sameArea(each, panel) && each.second === second)?.[name];
  const key = [state.view.figure, panel.at, name, second].join();
  const chosen = chosenKinds.get(key);
  const kind = state.busy || !own?.kind || own.kind === chosen ? chosen : undefined;
  return { panel, name, second, key, kind, shown: kind ?? own?.kind ?? "", ticks: own?.ticks ?? [], side: own?.side };
}

export function setScale(axis, kind) {
  chosenKinds.set(axis.key, kind);
  editAxis(axis, { do: "set-scale", kind });
}

function axisAt(name, place) {
  const panel = state.view.panels[panelAt(place)];
  const [left, , right] = boundsOf(panel.corners);
  const isFar = name === "y" && place[0] > left + FAR_SIDE * (right - left);
  return axisOf(panel, name, isFar && axisOf(panel, name, false).side !== "right");
}

/** Tick marks are looked for along the frame, if the place is near it. */
export function toTick(name, place) {
  const direction = Number(name === "y");
  const edges = boundsOf(state.view.panels[panelAt(place)].corners).filter((_, i) => i % 2 !== direction);
  const edge = edges.find((level) => Math.abs(level - place[1 - direction]) < state.view.textHeight);
  return toLine(place.with(1 - direction, edge ?? place[1 - direction]), direction);
}

function askForTick(axis, at, tick) {
  const remove = () => {
    if (axis.shown) chosenKinds.set(axis.key, axis.shown);
    editAxis(axis, { do: "delete-tick", at, kind: axis.kind });
  };
  askFor({
    at: inWindow(at),
    caption: `${axis.second ? "second " : ""}${axis.name} axis${axis.shown && `, ${axis.shown}`}`,
    text: tick?.text,
    save: (label) => editAxis(axis, { do: "set-tick", at, label, kind: axis.kind }),
    remove: tick && remove,
  });
}

export function addTick(name, place) {
  askForTick(axisAt(name, place), place);
}

function put(node, place) {
  const [x, y] = toScreen(place);
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
}

function makeDraggable(made, axis, tick) {
  const direction = Number(axis.name === "y");
  const along = (event) => (direction ? event.clientY : event.clientX);
  let [start, to] = [null, null];
  made.addEventListener("pointerdown", (event) => {
    [start, to] = [along(event), null];
    made.setPointerCapture(event.pointerId);
    update({ pressed: true });
  });
  made.addEventListener("pointermove", (event) => {
    if (start === null || (!to && Math.abs(along(event) - start) <= SLIP)) return;
    const place = tick.at.with(direction, tick.at[direction] + (along(event) - start) / state.camera.zoom);
    to = event.altKey ? place : toLine(place, direction);
    put(made, tick.beyond.with(direction, to[direction]));
    update({ aim: to });
  });
  made.addEventListener("lostpointercapture", () => {
    if (to) editAxis(axis, { do: "set-tick", was: tick.at, at: to, kind: axis.kind });
    start = null;
    setTimeout(() => update({ pressed: false, aim: null })); // after the click, which needs its button
  });
  made.addEventListener("click", () => to || askForTick(axis, tick.at, tick));
}

function button(axis, tick) {
  const made = element(
    "button",
    { className: axis.side, ariaLabel: `${axis.name} tick ${tick.text}` },
    tick.text || "?",
  );
  made.title = `${tick.agrees ? "" : "The other ticks overrule this one. "}Click to correct or delete it, drag to move it`;
  made.classList.toggle("overruled", !tick.agrees);
  makeDraggable(made, axis, tick);
  return [made, tick.beyond];
}

const placeButtons = () => buttons.forEach(([made, place]) => put(made, place));

on(["view", "panel", "hidden"], () => {
  const panel = !state.hidden && state.view?.panels[state.panel];
  const axes = panel ? [axisOf(panel, "x"), axisOf(panel, "y", false), axisOf(panel, "y", true)] : [];
  buttons = axes.flatMap((axis) => axis.ticks.map((tick) => button(axis, tick)));
  byId("ticks").replaceChildren(...buttons.map(([made]) => made));
  placeButtons();
});
on(["camera"], placeButtons);
on(["tool"], () => (byId("ticks").inert = state.tool !== "select"));
