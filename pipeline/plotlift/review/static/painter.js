// Draws the reading over the picture. Lengths are screen pixels.
import { stageSize, toScreen } from "./camera.js";
import { byId } from "./dom.js";
import { on, placeOf, shownSeries, state } from "./state.js";

const [ACCENT, DOUBT, LIT] = ["#0b7a75", "#e6003c", "#f79009"];
const VEIL = "rgb(255 255 255 / 55%)"; // pales the picture, so that the reading stands out from it
const VERTEX_ROOM = 9; // a line shows its vertices once they lie this far apart, on average
const CLOSE_ZOOM = 4; // from which the picture's pixels show as squares

const canvas = byId("marks");
const pen = canvas.getContext("2d");
let pending = false;

function stroke(points, colour, width, closed = false) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  if (closed) pen.closePath();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" }).stroke();
}

function dot([x, y], radius, fill, rim, width = 1.25) {
  if (x < -radius || y < -radius || x > canvas.width || y > canvas.height) return;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) Object.assign(pen, { fillStyle: fill }).fill();
  Object.assign(pen, { strokeStyle: rim, lineWidth: width }).stroke();
}

function paintPanel(panel, isOpen) {
  stroke(panel.corners.map(toScreen), isOpen ? ACCENT : `${ACCENT}55`, 1, true);
  if (!isOpen) return;
  for (const [x, y] of panel.x.ticks.map((tick) => toScreen(tick.at)))
    stroke(
      [
        [x, y - 6],
        [x, y + 6],
      ],
      ACCENT,
      1.5,
    );
  for (const [x, y] of panel.y.ticks.map((tick) => toScreen(tick.at)))
    stroke(
      [
        [x - 6, y],
        [x + 6, y],
      ],
      ACCENT,
      1.5,
    );
}

function paintErrorBars(mark, ink) {
  for (const [end, place] of Object.entries(mark.ends)) {
    const [x, y] = toScreen(place);
    stroke([toScreen(mark.at), [x, y]], ink, 1);
    stroke(
      end === "top" || end === "bottom"
        ? [
            [x - 5, y],
            [x + 5, y],
          ]
        : [
            [x, y - 5],
            [x, y + 5],
          ],
      ink,
      1.5,
    );
  }
}

function paintSeries(series) {
  const { marks, ink } = series;
  const isChosen = series === state.series;
  for (const run of Map.groupBy(marks, (mark) => mark.segment).values()) {
    if (series.joined)
      stroke(
        run.map((mark) => toScreen(mark.at)),
        ink,
        isChosen ? 2 : 1.25,
      );
    for (const end of series.spread === "band" ? ["top", "bottom"] : []) {
      stroke(
        run.filter((mark) => mark.ends[end]).map((mark) => toScreen(mark.ends[end])),
        `${ink}99`,
        1,
      );
    }
  }
  if (series.spread === "bars") for (const mark of marks) paintErrorBars(mark, ink);
  const roomy = marks.length * VERTEX_ROOM < state.view.size[0] * state.camera.zoom;
  const radius = series.kind === "line" ? 2.5 : isChosen ? 4 : 3.25;
  for (const { at, evidence } of marks) {
    if (evidence === "edited") dot(toScreen(at), radius + 0.75, ink, "#101828", 1.75);
    else if (series.kind === "line" && !(isChosen && roomy)) continue;
    else if (evidence === "hidden") dot(toScreen(at), radius, "#fff", ink);
    else dot(toScreen(at), radius, ink, "#fff");
  }
}

function paintReading() {
  const { view, box, chosen, lit } = state;
  pen.fillStyle = VEIL;
  pen.fillRect(...toScreen([0, 0]), ...view.size.map((side) => side * state.camera.zoom));
  view.panels.forEach((panel, index) => paintPanel(panel, index === state.panel));
  for (const series of shownSeries()) if (series !== state.series) paintSeries(series);
  if (state.series) paintSeries(state.series);
  pen.setLineDash([5, 4]);
  for (const { corners } of view.doubts) if (corners) stroke(corners.map(toScreen), DOUBT, 1.5, true);
  if (box) {
    const [[left, top], [right, bottom]] = box.map(toScreen);
    stroke(
      [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ],
      ACCENT,
      1.5,
      true,
    );
  }
  pen.setLineDash([]);
  if (lit) dot(toScreen(placeOf(lit)), 9, null, LIT, 2.5);
  if (chosen) dot(toScreen(placeOf(chosen)), 9, null, ACCENT, 2);
}

function paint() {
  pending = false;
  [canvas.width, canvas.height] = stageSize().map((side) => side * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  if (state.view && !state.hidden) paintReading();
}

function paintSoon() {
  if (!pending) requestAnimationFrame(paint);
  pending = true;
}

on(["view", "panel", "series", "chosen", "lit", "box", "solo", "hidden", "camera"], paintSoon);
on(["camera"], () => {
  const { zoom, x, y } = state.camera;
  byId("picture").style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
  byId("picture").classList.toggle("close", zoom >= CLOSE_ZOOM);
});
new ResizeObserver(paintSoon).observe(byId("stage"));
