// What a click or a dragged box does on the picture. Places are the picture's pixels.
import { boundsOf } from "./camera.js";
import { byId, element } from "./dom.js";
import * as edits from "./edits.js";
import { post } from "./server.js";
import { choose, on, shownSeries, state, update } from "./state.js";
import { askForTick } from "./ticks.js";

const REACH = 9; // screen pixels within which the pointer finds a handle
const SAME = 0.5; // screen pixels; of handles that coincide, the chosen series' own wins

const say = (message) => update({ message });
const backToSelect = () => update({ tool: "select" });

export function handleAt([x, y]) {
  let [found, least] = [null, REACH / state.camera.zoom];
  for (const series of state.hidden ? [] : shownSeries()) {
    const handicap = series === state.series ? 0 : SAME / state.camera.zoom;
    const consider = (place, mark, end) => {
      const gap = Math.hypot(place[0] - x, place[1] - y) + handicap;
      if (gap < least) [found, least] = [{ series, mark, end }, gap];
    };
    series.marks.forEach(({ at, ends }, mark) => {
      consider(at, mark);
      for (const end in ends) consider(ends[end], mark, end);
    });
  }
  return found;
}

/** The open panel if it holds the place, which is how a second y axis is chosen; else the smallest that does. */
function panelAt([x, y]) {
  const around = state.view.panels
    .map((panel, index) => ({ index, bounds: boundsOf(panel.corners) }))
    .filter(({ bounds: [left, top, right, bottom] }) => left <= x && x <= right && top <= y && y <= bottom)
    .sort(
      (a, b) =>
        a.bounds[2] - a.bounds[0] - (b.bounds[2] - b.bounds[0]) ||
        (b.index === state.panel) - (a.index === state.panel),
    );
  return around[0]?.index ?? state.panel;
}

export function openPanel(panel) {
  const series = state.view.series.find((each) => each.address[0] === panel) ?? null;
  update(panel === state.panel ? { chosen: null } : { panel, series, chosen: null });
}

function select(place) {
  const handle = handleAt(place);
  if (handle) choose(handle.series, handle);
  else openPanel(panelAt(place));
}

function addPoint(place) {
  if (state.series && panelAt(place) === state.panel) edits.addPoint(state.series, place);
  else
    say(state.series ? "that place is in another panel than the chosen series" : "choose a series first, or start one");
}

function addEnd(place) {
  if (!state.chosen) return select(place);
  const { at } = state.chosen.series.marks[state.chosen.mark];
  const [across, down] = [place[0] - at[0], place[1] - at[1]];
  const end = Math.abs(down) >= Math.abs(across) ? (down < 0 ? "top" : "bottom") : across < 0 ? "left" : "right";
  const other = handleAt(place);
  return other && !other.end ? choose(other.series, other) : edits.setEnd(state.chosen, end, place);
}

const inPanel = (action) => (place, event) =>
  state.view.panels.length ? action(place, event) : say("there is no plot area yet: drag one out with Plot area");

async function addSeries(place, { shiftKey, altKey }) {
  const kind = shiftKey ? "line" : altKey ? "bars" : "points";
  if (await edits.addSeries(place, panelAt(place), kind)) update({ tool: "add" });
}

/** A trace that finds nothing is taken back, or its hint would stay behind as a doubt. */
async function trace(place) {
  const counts = () => String(state.view.series.map((series) => series.marks.length));
  const [{ figure }, before] = [state.view, counts()];
  backToSelect();
  if (!(await edits.trace(place)) || state.busy || state.view.figure !== figure || counts() !== before) return;
  if (await post("undo")) say("nothing new was found there; New series adds points by hand");
}

export const TOOLS = {
  select: {
    name: "Select",
    key: "v",
    click: select,
    advice:
      "Drag a point or an error-bar end to move it. Click a tick's value to correct it. Scroll to zoom, drag to pan.",
  },
  add: { name: "Add point", key: "a", click: addPoint, advice: "Click to add a point to the chosen series." },
  bar: {
    name: "Error bar",
    key: "b",
    click: addEnd,
    advice: "Click a point, then where each end of its error bar lies.",
  },
  erase: {
    name: "Erase",
    key: "e",
    advice: "Drag a box to delete the chosen series' points inside it.",
    box: (box) => (state.series ? edits.deletePoints(state.series, box) : say("choose a series first")),
  },
  trace: {
    name: "Trace",
    key: "t",
    click: inPanel(trace),
    advice: "Click a missed curve or marker to have its series read.",
  },
  series: {
    name: "New series",
    key: "n",
    click: inPanel(addSeries),
    advice: "Click the first point of a series to add by hand. With Shift it is a line, with Alt bars.",
  },
  x: {
    name: "x tick",
    key: "x",
    click: inPanel((place) => askForTick("x", place)),
    advice: "Click a tick of the horizontal axis and type its value. Two ticks calibrate an axis.",
  },
  y: {
    name: "y tick",
    key: "y",
    click: inPanel((place) => askForTick("y", place)),
    advice: "Click a tick of the vertical axis and type its value. Two ticks calibrate an axis.",
  },
  area: {
    name: "Plot area",
    key: "p",
    advice: "Drag from corner to corner of a panel that was missed or misplaced.",
    box: (box) => edits.setPlotArea(box).then(backToSelect),
  },
  ignore: {
    name: "Ignore",
    key: "i",
    advice: "Drag a box over anything that misleads the reading.",
    box: (box) => edits.ignore(box).then(backToSelect),
  },
};

for (const [tool, { name, key }] of Object.entries(TOOLS)) {
  const button = element("button", { ariaLabel: name }, name, element("kbd", {}, key.toUpperCase()));
  button.addEventListener("click", () => update({ tool }));
  on(["tool"], () => (button.ariaPressed = state.tool === tool));
  byId("tools").append(button);
}
on(["tool"], () => (byId("advice").textContent = TOOLS[state.tool].advice));
