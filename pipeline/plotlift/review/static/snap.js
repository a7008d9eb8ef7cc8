// Takes a click to the tick mark, edge or marker that it was aimed at, by the picture's own pixels.
import { byId } from "./dom.js";
import { state } from "./state.js";

const REACH = 8; // screen pixels; so zooming in lets a person place more finely
const CONTRAST = 20; // levels; less is paper or noise
const WORKING_HEIGHT = 12; // pixels of text height, to which a larger picture is reduced for finding markers

const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
const textHeight = () => Math.min(Math.max(state.view.textHeight, 8), 60);
const reach = () => Math.ceil(Math.min(REACH / state.camera.zoom, textHeight()));
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const apart = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

/** A function that gives the colour at whole steps from the pixel at a place. */
function patchAround(place, radius, step = 1) {
  const side = 2 * radius + 1;
  const [left, top] = place.map((value) => Math.floor(value) - radius * step);
  Object.assign(pen.canvas, { width: side, height: side });
  Object.assign(pen, { fillStyle: "#fff" }).fillRect(0, 0, side, side);
  if (!byId("picture").hidden) pen.drawImage(byId("picture"), left, top, side * step, side * step, 0, 0, side, side);
  const { data } = pen.getImageData(0, 0, side, side);
  return (x, y) => data.subarray(4 * ((y + radius) * side + x + radius));
}

/** The middle of the best peak near a profile's own middle, as an offset from there, and its height. */
function peakOf(profile, margin) {
  const middle = (profile.length - 1) / 2;
  const score = (i) => profile[i] * (1 - Math.abs(i - middle) / profile.length);
  const best = range(margin, profile.length - 1 - margin).reduce((a, b) => (score(b) > score(a) ? b : a));
  const near = range(best - margin, best + margin);
  const offset = sum(near.map((i) => i * profile[i])) / sum(near.map((i) => profile[i])) - middle;
  return { offset, height: profile[best] };
}

/** Moves a place across (0) or down (1) onto a thin line or, with `edges`, onto the edge of a fill. */
export function toLine(place, direction, edges = false) {
  const [flank, half] = [0.3, 0.5].map((share) => Math.max(Math.round(share * textHeight()), 3));
  const offsets = range(-reach() - flank, reach() + flank);
  const patch = patchAround(place, reach() + 2 * flank + half);
  const colour = (along, across) => (direction ? patch(across, along) : patch(along, across));
  const profile = (measure) => offsets.map((i) => sum(range(-half, half).map((j) => measure(i, j))) / (2 * half + 1));
  const ridge = (i, j) => {
    const [before, own, after] = [i - flank, i, i + flank].map((along) => colour(along, j));
    return Math.max(Math.min(apart(own, before), apart(own, after)) - apart(before, after) / 2, 0);
  };
  const line = peakOf(profile(ridge), flank - 1);
  const edge =
    edges &&
    peakOf(
      profile((i, j) => apart(colour(i - 1, j), colour(i, j))),
      1,
    );
  const isEdge = edge && line.height < edge.height / 2;
  if ((isEdge ? edge : line).height < CONTRAST) return place;
  return place.with(direction, Math.floor(place[direction]) + (isEdge ? edge.offset : line.offset + 0.5));
}

/** By rows: how far each pixel around a place is from the commonest colour there. */
function inkAround(place, radius, step) {
  const patch = patchAround(place, radius, step);
  const colours = range(-radius, radius).map((y) => range(-radius, radius).map((x) => patch(x, y)));
  const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
  const paper = [0, 1, 2].map((channel) => median(colours.flat().map((colour) => colour[channel])));
  return colours.map((row) => row.map((colour) => apart(colour, paper)));
}

/** Straight up or down onto a curve, so that a corner stays a corner. A steep stretch is left as clicked. */
export function toStroke(place) {
  const radius = reach() + Math.round(textHeight() / 2);
  const column = inkAround(place, radius, 1).map((row) => (row[radius] > CONTRAST ? row[radius] : 0));
  const inked = range(radius - reach(), radius + reach()).filter((i) => column[i]);
  const [nearest] = inked.sort((a, b) => Math.abs(a - radius) - Math.abs(b - radius));
  const [above, below] = [column.lastIndexOf(0, nearest), column.indexOf(0, nearest)];
  if (!inked.length || above < 0 || below < 0) return place;
  const run = range(above, below);
  const middle = sum(run.map((i) => i * column[i])) / sum(run.map((i) => column[i]));
  return [Math.floor(place[0]) + 0.5, Math.floor(place[1]) + 0.5 + middle - radius];
}

/** To the point that the ink is most symmetrical about. */
export function toMarker(place) {
  const step = Math.max(Math.round(textHeight() / WORKING_HEIGHT), 1);
  const [far, radius] = [Math.ceil(reach() / step), Math.round((0.6 * textHeight()) / step)];
  const size = far + radius + 1;
  const ink = inkAround(place, size, step);
  let [best, most] = [null, CONTRAST * radius];
  // In half pixels from the patch's corner, so that a centre may lie between two pixels.
  for (let down = 2 * (size - far); down <= 2 * (size + far); down++) {
    for (let across = 2 * (size - far); across <= 2 * (size + far); across++) {
      let score = 0;
      for (let y = Math.ceil(down / 2 - radius); y <= down / 2 + radius; y++) {
        for (let x = Math.ceil(across / 2 - radius); x <= across / 2 + radius; x++) {
          const weight = 1 - ((x - across / 2) ** 2 + (y - down / 2) ** 2) / radius ** 2;
          if (weight > 0) score += weight * Math.min(ink[y][x], ink[down - y][across - x]);
        }
      }
      score *= 1 - (0.1 * Math.hypot(across / 2 - size, down / 2 - size)) / far;
      if (score > most) [best, most] = [[across / 2 - size, down / 2 - size], score];
    }
  }
  return best ? place.map((value, i) => Math.floor(value) + (best[i] + 0.5) * step) : place;
}

/** Each side onto the frame or the axis that runs there. */
export function toFrame([left, top, right, bottom]) {
  const side = (level, direction, first, last) => {
    const places = [0.23, 0.47, 0.71].map((share) => [first + share * (last - first), first + share * (last - first)]);
    return places.map((place) => toLine(place.with(direction, level), direction)[direction]).sort((a, b) => a - b)[1];
  };
  return [
    side(left, 0, top, bottom),
    side(top, 1, left, right),
    side(right, 0, top, bottom),
    side(bottom, 1, left, right),
  ];
}
