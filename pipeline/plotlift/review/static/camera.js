// Zoom and pan: the map between the picture's pixels and the stage's.
import { byId } from "./dom.js";
import { state, update } from "./state.js";

const MARGIN = 56; // screen pixels around a fitted picture, for the ticks' buttons
const ZOOMS = [0.02, 40];
const MAX_FITTED_ZOOM = 3;

export const toScreen = ([x, y]) => [x * state.camera.zoom + state.camera.x, y * state.camera.zoom + state.camera.y];
export const toPicture = ([x, y]) => [
  (x - state.camera.x) / state.camera.zoom,
  (y - state.camera.y) / state.camera.zoom,
];
export const stageSize = () => [byId("stage").clientWidth, byId("stage").clientHeight];

export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((i) => points.map((point) => point[i]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function fit([left, top, right, bottom] = [0, 0, ...state.view.size]) {
  const [width, height] = stageSize();
  const fitted = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
  const zoom = Math.max(Math.min(fitted, MAX_FITTED_ZOOM), ZOOMS[0]);
  update({ camera: { zoom, x: (width - (left + right) * zoom) / 2, y: (height - (top + bottom) * zoom) / 2 } });
}

export function zoomBy(factor, about = stageSize().map((side) => side / 2)) {
  const [x, y] = toPicture(about);
  const zoom = Math.min(Math.max(state.camera.zoom * factor, ZOOMS[0]), ZOOMS[1]);
  update({ camera: { zoom, x: about[0] - x * zoom, y: about[1] - y * zoom } });
}

export function panBy(across, down) {
  update({ camera: { ...state.camera, x: state.camera.x + across, y: state.camera.y + down } });
}

export function bringIntoView(place) {
  const [[x, y], [width, height]] = [toScreen(place), stageSize()];
  if (x < 0 || y < 0 || x > width || y > height) panBy(width / 2 - x, height / 2 - y);
}

export function inWindow(place) {
  const [[x, y], { left, top }] = [toScreen(place), byId("stage").getBoundingClientRect()];
  return [left + x, top + y];
}
