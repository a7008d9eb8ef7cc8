// What can be picked on the picture: { series, mark } is a point, with `end` one of its ends, and
// { series, note } is a censor mark or a number at risk. Places are the picture's pixels.
import { boundsOf } from "./camera.js";
import { shownSeries, state } from "./state.js";

const REACH = 9; // screen pixels within which the pointer finds a handle
const SAME = 0.5; // screen pixels; of handles that coincide, the chosen series' own wins

export const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
export const placeOf = ({ mark, end, note }) => note?.at ?? (end ? mark.ends[end] : mark.at);
export const sameHandle = (a, b) => a?.mark === b?.mark && a?.end === b?.end && a?.note === b?.note;

/** 0 for an end that lies across from its point, 1 for one above or below it. */
export const directionOf = ({ sideways }, end) => ({ left: 0, right: 0, top: 1, bottom: 1 })[end] ?? (sideways ? 0 : 1);

export function handleAt(place, among = state.hidden ? [] : shownSeries()) {
  let [found, least] = [null, REACH / state.camera.zoom];
  for (const series of among) {
    const handicap = series === state.series ? 0 : SAME / state.camera.zoom;
    const consider = (at, mark, end, note) => {
      const gap = distance(at, place) + handicap;
      if (gap < least) [found, least] = [{ series, mark, end, note }, gap];
    };
    for (const note of series.notes) consider(note.at, undefined, undefined, note);
    for (const mark of series.marks) {
      consider(mark.at, mark);
      for (const end in mark.ends) if (end !== "base" || series === state.series) consider(mark.ends[end], mark, end);
    }
  }
  return found;
}

/** The number of the nearest panel; of several that hold the place the smallest, and of twins the open one. */
export function panelAt([x, y]) {
  const ranked = state.view.panels.map((panel, index) => {
    const [left, top, right, bottom] = boundsOf(panel.corners);
    const gap = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    return { index, gap, width: right - left, isOpen: index === state.panel };
  });
  return ranked.sort((a, b) => a.gap - b.gap || a.width - b.width || b.isOpen - a.isOpen)[0]?.index ?? 0;
}
