// Turns presses and drags on the picture into clicks, moves, boxes and panning.
import { boundsOf, panBy, toPicture, zoomBy } from "./camera.js";
import { byId } from "./dom.js";
import { moveHandle, saveMove } from "./edits.js";
import { distance, handleAt, placeOf, sameHandle } from "./handles.js";
import { choose, state, update } from "./state.js";
import { TOOLS } from "./tools.js";

const SLIP = 3; // screen pixels that a click may move
const WHEEL_STEP = 1.0015; // zoom for one pixel of scrolling
const LINE = 30; // pixels, for a wheel that counts in lines

const canvas = byId("marks");
let press = null;

function onStage({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function aimOf(place, { altKey }) {
  const { snap } = TOOLS[state.tool];
  return snap && !altKey ? snap(place) : place;
}

function hover(event) {
  const place = toPicture(onStage(event));
  const lit = handleAt(place);
  canvas.style.cursor = state.tool !== "select" ? "crosshair" : lit ? "move" : "grab";
  if (!sameHandle(lit, state.lit)) update({ lit });
  if (state.tool !== "select") update({ aim: aimOf(place, event) });
}

function drag(now) {
  const [place, start] = [toPicture(now), toPicture(press.start)];
  if (press.handle) {
    moveHandle(
      press.handle,
      [0, 1].map((i) => press.from[i] + place[i] - start[i]),
    );
    update({ aim: placeOf(press.handle) });
  } else if (press.tool?.box) update({ box: [start, place], aim: place });
  else panBy(now[0] - press.last[0], now[1] - press.last[1]);
  press.last = now;
}

canvas.addEventListener("pointerdown", (event) => {
  if (!state.view || event.button > 1) return;
  document.activeElement.blur(); // what was being typed belongs to what was selected until now
  const start = onStage(event);
  const tool = event.button ? null : TOOLS[state.tool];
  const handle = tool === TOOLS.select ? handleAt(toPicture(start)) : null;
  press = { start, last: start, tool, handle, from: handle && placeOf(handle), moved: false };
  if (handle) choose(handle.series, handle);
  update({ pressed: true });
  canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  if (!press) return state.view && hover(event);
  press.moved ||= distance(onStage(event), press.start) > SLIP;
  return press.moved && drag(onStage(event));
});

function release() {
  press = null;
  update({ box: null, aim: null, pressed: false });
}

function endDrag(event) {
  if (press.handle) saveMove(press.handle, press.from);
  else if (state.box) press.tool.box(boundsOf(state.box), event.altKey);
  release();
}

canvas.addEventListener("pointerup", (event) => press && (press.moved || !press.tool) && endDrag(event));
canvas.addEventListener("pointercancel", (event) => press && (press.moved ? endDrag(event) : release()));
// Only this event counts clicks, and the second of a double click must not add a second point.
canvas.addEventListener("click", (event) => {
  const place = press && toPicture(press.start);
  if (press && event.detail < 2) press.tool.click?.(aimOf(place, event), place);
  release();
});
canvas.addEventListener("pointerleave", () => update({ lit: null, aim: null }));

byId("stage").addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomBy(WHEEL_STEP ** (-event.deltaY * (event.deltaMode ? LINE : 1)), onStage(event));
  },
  { passive: false },
);
