// What the page shows. Parts subscribe to the keys that they draw from.
export const state = {
  figures: [], // { figure, status }, doubtful ones first
  view: null, // the open figure, as the server describes it
  panel: 0,
  series: null, // the chosen one of view.series
  chosen: null, // a handle: { series, mark, end }; end is "top", "bottom", "left", "right", or undefined for the point
  lit: null, // the handle under the pointer, on the picture or in the table
  box: null, // two corners, while one is being dragged out
  tool: "select",
  solo: false,
  hidden: false,
  camera: { zoom: 1, x: 0, y: 0 },
  busy: "",
  message: "",
};

const listeners = [];

export const on = (keys, listener) => listeners.push({ keys, listener });

export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, listener } of listeners) if (keys.some((key) => key in changes)) listener();
}

export const shownSeries = () => (state.solo && state.series ? [state.series] : (state.view?.series ?? []));
export const titleOf = (series) => series.name || `series ${series.address[1] + 1}`;
export const sameMark = (a, b) => Boolean(a && b) && a.series === b.series && a.mark === b.mark;

export function placeOf({ series, mark, end }) {
  return end ? series.marks[mark].ends[end] : series.marks[mark].at;
}

export function choose(series, chosen = null) {
  update({ series, chosen, panel: series?.address[0] ?? state.panel });
}
