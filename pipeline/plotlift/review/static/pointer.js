// Turns presses and drags on the picture into clicks, moves, boxes and panning.
import { boundsOf, panBy, toPicture, zoomBy } from "./camera.js";
import { byId } from "./dom.js";
import { moveHandle, saveMove } from "./edits.js";
import { choose, placeOf, sameMark, state, update } from "./state.js";
import { handleAt, TOOLS } from "./tools.js";

const SLIP = 3; // screen pixels that a click may move
const WHEEL_STEP = 1.0015; // zoom for one pixel of scrolling
const LINE = 30; // pixels, for a wheel that counts in lines

const canvas = byId("marks");
let press = null;

function onStage({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function hover(place) {
  const lit = handleAt(place);
  canvas.style.cursor = state.tool !== "select" ? "crosshair" : lit ? "move" : "grab";
  if (lit ? !sameMark(lit, state.lit) || lit.end !== state.lit.end : state.lit) update({ lit });
}

function drag(now) {
  const [place, start] = [toPicture(now), toPicture(press.start)];
  if (press.handle)
    moveHandle(
      press.handle,
      press.from.map((value, i) => value + place[i] - start[i]),
    );
  else if (press.tool?.box) update({ box: [start, place] });
  else panBy(now[0] - press.last[0], now[1] - press.last[1]);
  press.last = now;
}

canvas.addEventListener("pointerdown", (event) => {
  if (!state.view || event.button > 1) return;
  const start = onStage(event);
  const tool = event.button ? null : TOOLS[state.tool];
  const handle = tool === TOOLS.select ? handleAt(toPicture(start)) : null;
  press = { start, last: start, tool, handle, from: handle && placeOf(handle), moved: false };
  if (handle) choose(handle.series, handle);
  canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  const now = onStage(event);
  if (!press) return state.view && hover(toPicture(now));
  press.moved ||= Math.hypot(now[0] - press.start[0], now[1] - press.start[1]) > SLIP;
  return press.moved && drag(now);
});

canvas.addEventListener("pointerup", (event) => {
  if (!press) return;
  const [{ tool, handle, from, moved }, { box }] = [press, state];
  press = null;
  update({ box: null });
  if (!moved) tool?.click?.(toPicture(onStage(event)), event);
  else if (handle) saveMove(handle, from);
  else if (box) tool.box(boundsOf(box));
});

canvas.addEventListener("pointerleave", () => update({ lit: null }));

byId("stage").addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomBy(WHEEL_STEP ** (-event.deltaY * (event.deltaMode ? LINE : 1)), onStage(event));
  },
  { passive: false },
);
