// What the page shows. Parts subscribe to the keys that they draw from.
export const state = {
  figures: [], // { figure, status }, doubtful ones first
  folder: "", // where the work is kept
  limit: Infinity, // bytes in one file
  view: null, // the open figure, as the server describes it
  sketch: null, // the series that was last changed here, ahead of the server's answer
  panel: 0,
  awaited: null, // { at, second } of a panel that is opened once the server has made it
  series: null, // the chosen one of view.series
  chosen: null, // a handle; see handles.js
  lit: null, // the handle under the pointer, on the picture or in the table
  doubt: null, // the one under the pointer
  aim: null, // where a click would land
  box: null, // two corners, while one is being dragged out
  pressed: false, // a button is held down on the picture
  tool: "select",
  solo: false,
  hidden: false,
  allColumns: false,
  camera: { zoom: 1, x: 0, y: 0 },
  busy: "",
  failure: "", // why the waiting changes are not saved
  message: "",
};

const listeners = [];

export const on = (keys, listener) => listeners.push({ keys, listener });

export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, listener } of listeners) if (keys.some((key) => key in changes)) listener();
}

export const say = (message) => update({ message });
export const shownSeries = () => (state.solo && state.series ? [state.series] : (state.view?.series ?? []));
export const titleOf = (series) => series.name || `series ${series.address[1] + 1}`;
export const panelOf = (series) => state.view.panels[series.address[0]];
export const sameArea = (one, other) => String(one?.at) === String(other?.at);

export function choose(series, chosen = null) {
  const panel = series?.address[0] ?? state.panel;
  update({
    ...(series !== state.series && { series }),
    ...(panel !== state.panel && { panel }),
    chosen,
    awaited: null,
  });
}

export function openPanel(panel) {
  if (panel === state.panel) return update({ chosen: null, awaited: null });
  const series = state.view.series.find((each) => each.address[0] === panel) ?? null;
  return update({ panel, series, chosen: null, awaited: null });
}
