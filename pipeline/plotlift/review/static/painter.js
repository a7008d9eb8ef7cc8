// Draws the reading over the picture, and on a canvas above that whatever follows the pointer.
// Lengths are screen pixels.
import { stageSize, toScreen } from "./camera.js";
import { byId } from "./dom.js";
import { placeOf } from "./handles.js";
import { on, shownSeries, state } from "./state.js";

const [ACCENT, DOUBT, LIT, DARK] = ["#0b7a75", "#e6003c", "#f79009", "#101828"];
const VEIL = "rgb(255 255 255 / 55%)"; // pales the picture, so that the reading stands out from it
const WIDTHS = { line: 1.5, rule: 1, edge: 2.5, fill: 1, band: 1 };
const VERTEX_ROOM = 9; // a line shows its vertices once they lie this far apart, on average
const CLOSE_ZOOM = 4; // from which the picture's pixels show as squares
const MANY_MARKS = 2000; // from which panning moves the finished drawing, and it is drawn anew on a pause
const PAUSE = 150; // milliseconds

const [reading, marks] = [byId("reading"), byId("marks")];
let [pen, drawnFor, pause] = [null, state.camera, 0];

function stroke(paths, colour, width, { closed = false, fill = "", dash = [] } = {}) {
  pen.beginPath();
  for (const path of paths) {
    path.forEach((place, i) => (i ? pen.lineTo(...toScreen(place)) : pen.moveTo(...toScreen(place))));
    if (closed) pen.closePath();
  }
  pen.setLineDash(dash);
  if (fill) Object.assign(pen, { fillStyle: fill }).fill();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "bevel" }).stroke();
}

/** One is drawn and then copied, which is many times quicker than drawing each. */
function dots(places, radius, fill, rim, width = 1.25) {
  if (!places.length) return;
  const [half, [right, bottom]] = [Math.ceil(radius + width), stageSize()];
  const side = Math.ceil(2 * half * devicePixelRatio);
  const stamp = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
  stamp.arc(side / 2, side / 2, radius * devicePixelRatio, 0, 2 * Math.PI);
  Object.assign(stamp, { fillStyle: fill }).fill();
  Object.assign(stamp, { strokeStyle: rim, lineWidth: width * devicePixelRatio }).stroke();
  for (const [x, y] of places.map(toScreen)) {
    if (x > -half && y > -half && x < right + half && y < bottom + half) {
      pen.drawImage(stamp.canvas, x - half, y - half, 2 * half, 2 * half);
    }
  }
}

function write(text, place, colour) {
  const [x, y] = toScreen(place);
  Object.assign(pen, { font: "600 12px system-ui", textAlign: "center", textBaseline: "top", lineJoin: "round" });
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 4 }).strokeText(text, x, y + 7);
  Object.assign(pen, { fillStyle: colour }).fillText(text, x, y + 7);
}

function paintPanel(panel, isOpen) {
  stroke([panel.corners], isOpen ? ACCENT : `${ACCENT}55`, 1, { closed: true });
  const half = 6 / state.camera.zoom;
  const across = ({ at }, i) => [-half, half].map((offset) => at.with(i, at[i] + offset));
  const ticks = [...panel.x.ticks.map((tick) => across(tick, 1)), ...panel.y.ticks.map((tick) => across(tick, 0))];
  if (isOpen) stroke(ticks, ACCENT, 1.5);
}

function paintSeries(series) {
  const { ink, dotted } = series;
  const isChosen = series === state.series;
  for (const { form, paths } of series.shapes) {
    const closed = form === "fill" || form === "band";
    const width = WIDTHS[form] + (isChosen && form === "line" ? 0.75 : 0);
    stroke(paths, closed ? `${ink}99` : ink, width, { closed, fill: closed && isChosen ? `${ink}22` : "" });
  }
  const isRoomy = isChosen && series.marks.length * VERTEX_ROOM < state.view.size[0] * state.camera.zoom;
  const radius = !dotted || series.marks.length > MANY_MARKS ? 2.5 : isChosen ? 4 : 3.25;
  const placesOf = (...wanted) => series.marks.filter(({ evidence }) => wanted.includes(evidence)).map(({ at }) => at);
  if (dotted || isRoomy) {
    dots(placesOf("seen", "clipped", "printed"), radius, ink, "#fff", radius / 3);
    dots(placesOf("hidden"), radius, "#fff", ink);
  }
  if (isRoomy)
    dots(
      series.marks.flatMap(({ ends }) => Object.values(ends ?? {})),
      2,
      "#fff",
      ink,
    );
  dots(
    series.notes.map(({ at }) => at),
    2.5,
    "#fff",
    ink,
  );
  dots(placesOf("edited"), radius + 0.75, ink, DARK, 1.75);
  for (const { text, at } of series.labels) write(text, at, ink);
}

function paintReading() {
  const { view } = state;
  [drawnFor, reading.style.transform] = [state.camera, ""];
  if (state.hidden || !(view.panels.length || view.ignored.length)) return;
  Object.assign(pen, { fillStyle: VEIL }).fillRect(...toScreen([0, 0]), ...view.size.map((s) => s * state.camera.zoom));
  stroke(view.ignored, "#667085", 1, { closed: true, fill: "#66708544", dash: [3, 3] });
  for (const [corner, , opposite] of view.ignored)
    write("ignored", [(corner[0] + opposite[0]) / 2, corner[1]], "#475467");
  view.panels.forEach((panel, index) => paintPanel(panel, index === state.panel));
  for (const series of shownSeries()) if (series !== state.series) paintSeries(series);
  if (state.series) paintSeries(state.series);
  stroke(
    view.doubts.map(({ corners }) => corners ?? []),
    `${DOUBT}99`,
    1,
    { closed: true, dash: [4, 5] },
  );
}

function paintPointer() {
  const { box, chosen, lit, doubt, aim } = state;
  if (box) stroke([[box[0], [box[1][0], box[0][1]], box[1], [box[0][0], box[1][1]]]], ACCENT, 1.5, { closed: true });
  if (doubt?.corners) stroke([doubt.corners], DOUBT, 2, { closed: true });
  if (aim) dots([aim], 2, DOUBT, "#fff");
  if (state.hidden) return;
  if (lit) dots([placeOf(lit)], 9, "transparent", LIT, 2.5);
  if (chosen) dots([placeOf(chosen)], 9, "transparent", ACCENT, 2);
}

/** Gives a function that has the canvas painted with the next frame. */
function painterOf(canvas, paint) {
  let pending = false;
  return () => {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      [canvas.width, canvas.height] = stageSize().map((side) => side * devicePixelRatio);
      pen = canvas.getContext("2d");
      pen.scale(devicePixelRatio, devicePixelRatio);
      if (state.view) paint();
    });
  };
}

const [repaintReading, repaintPointer] = [painterOf(reading, paintReading), painterOf(marks, paintPointer)];

on(["view", "sketch", "panel", "series", "solo", "hidden"], repaintReading);
on(["chosen", "lit", "box", "doubt", "aim", "hidden", "camera"], repaintPointer);
on(["camera"], () => {
  const { zoom, x, y } = state.camera;
  byId("picture").style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
  byId("picture").classList.toggle("close", zoom >= CLOSE_ZOOM);
  if (shownSeries().reduce((count, series) => count + series.marks.length, 0) < MANY_MARKS) return repaintReading();
  const ratio = zoom / drawnFor.zoom;
  reading.style.transform = `translate(${x - drawnFor.x * ratio}px, ${y - drawnFor.y * ratio}px) scale(${ratio})`;
  clearTimeout(pause);
  return (pause = setTimeout(repaintReading, PAUSE));
});
new ResizeObserver(() => [repaintReading(), repaintPointer()]).observe(byId("stage"));
