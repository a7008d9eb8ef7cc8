// The picture around the place where a click would land, enlarged beside the pointer.
import { stageSize, toScreen } from "./camera.js";
import { byId } from "./dom.js";
import { on, state } from "./state.js";

const [SIDE, GAP] = [132, 28]; // screen pixels
const POWER = 4;
const AIM = "#e6003c";

const canvas = byId("magnifier");
const pen = canvas.getContext("2d");

on(["aim", "camera"], () => {
  const { aim } = state;
  canvas.hidden = !aim || byId("picture").hidden;
  if (canvas.hidden) return;
  const [[x, y], [width]] = [toScreen(aim), stageSize()];
  const [left, top] = [x + GAP + SIDE > width ? x - GAP - SIDE : x + GAP, y < GAP + SIDE ? y + GAP : y - GAP - SIDE];
  Object.assign(canvas.style, { left: `${left}px`, top: `${top}px`, width: `${SIDE}px` });
  const [side, seen] = [SIDE * devicePixelRatio, SIDE / (POWER * state.camera.zoom)];
  canvas.width = canvas.height = side;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(byId("picture"), aim[0] - seen / 2, aim[1] - seen / 2, seen, seen, 0, 0, side, side);
  pen.fillStyle = AIM;
  pen.fillRect(side / 2 - 0.5, 0, 1, side);
  pen.fillRect(0, side / 2 - 0.5, side, 1);
});
