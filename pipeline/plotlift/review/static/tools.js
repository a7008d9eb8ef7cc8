// What a click or a dragged box does on the picture, and what it snaps to. Places are the picture's pixels.
import { inWindow } from "./camera.js";
import { byId, element } from "./dom.js";
import * as edits from "./edits.js";
import { distance, handleAt, panelAt } from "./handles.js";
import { askFor } from "./prompt.js";
import { toFrame, toLine, toMarker, toStroke } from "./snap.js";
import { choose, on, openPanel, panelOf, sameArea, say, state, update } from "./state.js";
import { addTick, toTick } from "./ticks.js";

const IN_LINE = 4; // screen pixels by which the end of an error bar may miss its point's own line

const hasLength = (series) => ["bars", "boxes"].includes(series.kind);

function select(place) {
  const handle = handleAt(place);
  if (handle) choose(handle.series, handle);
  else openPanel(panelAt(place));
}

const inPanel = (action) => (place) => {
  if (state.view.panels.length) return action(place);
  return say(
    state.busy ? "the plot area is still being read" : "there is no plot area yet: drag one out with Plot area",
  );
};
const inSeries = (action) => (place) => (state.series ? action(state.series, place) : say("choose a series first"));

function toMark(place, { kind, sideways } = state.series ?? {}) {
  if (["cells", "slices"].includes(kind)) return place;
  if (kind === "line") return toStroke(place);
  return ["bars", "boxes", "area"].includes(kind) ? toLine(place, Number(!sideways), true) : toMarker(place);
}

function addPoint(series, place) {
  if (sameArea(state.view.panels[panelAt(place)], panelOf(series))) edits.addPoint(series, place);
  else say("that place is in another panel than the chosen series");
}

function addSeries(place) {
  edits.addSeries(place, panelAt(place), byId("new-kind").value);
  update({ tool: "add" });
}

/** The end of the chosen point that a click here sets; none if it picks another point. */
function endAt(place) {
  const { series, mark } = state.chosen ?? {};
  if (!mark || distance(place, mark.at) * state.camera.zoom < 1) return null;
  const offset = place.map((value, i) => value - mark.at[i]);
  const along = Number(!series.sideways);
  const other = handleAt(place);
  const isInLine = Math.abs(offset[1 - along]) * state.camera.zoom < IN_LINE;
  if (other?.mark && other.mark !== mark && !other.end && !isInLine) return null;
  const direction = hasLength(series) ? along : Number(Math.abs(offset[1]) >= Math.abs(offset[0]));
  const isOnThisSide = (end) => (mark.ends?.[end]?.[direction] - mark.at[direction]) * offset[direction] > 0;
  const quartile = series.kind === "boxes" && !["q1", "q3"].some(isOnThisSide) && (mark.ends?.q1 ? "q3" : "q1");
  return { direction, end: quartile || ["left", "right", "top", "bottom"][2 * direction + (offset[direction] > 0)] };
}

function setEnd(place, aimed) {
  const { end } = endAt(aimed) ?? {};
  if (!end) return select(aimed);
  const handle = { ...state.chosen, end };
  edits.moveHandle(handle, place);
  return edits.saveMove(handle);
}

function setAtRisk(series, place) {
  const { note } = handleAt(place, [series]) ?? {};
  const own = note?.kind === "at-risk" ? note : null;
  askFor({
    at: inWindow(place),
    caption: "number at risk",
    text: own?.text,
    save: (text) => edits.annotate(series, "at-risk", own?.at ?? place, text, own?.at),
    remove: own && (() => edits.deleteHandle({ series, note })),
  });
}

const tickTool = (name, advice) => ({
  name: `${name} tick`,
  key: name,
  snap: (place) => (state.view.panels.length ? toTick(name, place) : place),
  click: inPanel((place) => addTick(name, place)),
  advice: `Click a tick and type its number, date or name. Two set a scale. ${advice}`,
});

export const TOOLS = {
  select: {
    name: "Select",
    key: "v",
    click: select,
    advice: "Drag a point, an end or a tick to move it. Click a tick to correct it. Scroll to zoom, drag to pan.",
  },
  area: {
    name: "Plot area",
    key: "p",
    advice: "Drag from corner to corner of a panel that was missed or misplaced.",
    box: (box, isFree) => (update({ tool: "select" }), edits.setPanel(isFree ? box : toFrame(box))),
  },
  x: tickTool("x", ""),
  y: tickTool("y", "On the right side they make a second axis."),
  trace: {
    name: "Trace",
    key: "t",
    click: inPanel((place) => edits.addSeries(place, panelAt(place))),
    advice: "Click a curve, a marker or a bar to have its series read. Nothing else changes.",
  },
  series: {
    name: "New series",
    key: "n",
    snap: (place) => {
      const sideways = state.view.panels[panelAt(place)]?.y.kind === "category";
      return toMark(place, { kind: byId("new-kind").value, sideways });
    },
    click: inPanel(addSeries),
    advice: "Click the first point, bar end, median, cell or slice edge of a series of",
  },
  add: {
    name: "Add point",
    key: "a",
    snap: (place) => toMark(place),
    click: inSeries(addPoint),
    advice: "Click to add a point to the chosen series; in a pie, click the edge of a slice. Alt turns snapping off.",
  },
  bar: {
    name: "Error bar",
    key: "b",
    snap: (place) => (endAt(place) ? toLine(place, endAt(place).direction, true) : place),
    click: setEnd,
    advice: "Click a point, then each end of its error bar. For a box: each quartile, then each whisker.",
  },
  erase: {
    name: "Erase",
    key: "e",
    advice: "Drag a box to delete the chosen series' points inside it.",
    box: inSeries(edits.deletePoints),
  },
  ignore: {
    name: "Ignore",
    key: "i",
    advice: "Drag a box over a logo or a note. All that was read there goes, and nothing more is.",
    box: (box) => (update({ tool: "select" }), edits.ignore(box)),
  },
  censor: {
    name: "Censor",
    key: "c",
    snap: toMarker,
    click: inSeries((series, place) => edits.annotate(series, "censored", place)),
    advice: "Click a censor mark on the chosen survival curve.",
  },
  risk: {
    name: "At risk",
    key: "u",
    click: inSeries(setAtRisk),
    advice: "Click a number at risk of the chosen survival curve, and type it.",
  },
};

for (const [tool, { name, key }] of Object.entries(TOOLS)) {
  const button = element("button", { ariaLabel: name }, name, element("kbd", {}, key.toUpperCase()));
  button.addEventListener("click", () => update({ tool }));
  on(["tool"], () => (button.ariaPressed = state.tool === tool));
  byId("tools").append(button);
}
on(["tool"], () => {
  byId("advice").textContent = TOOLS[state.tool].advice;
  byId("new-kind").hidden = state.tool !== "series";
  update({ aim: null });
});
