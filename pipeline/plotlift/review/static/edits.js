// Every change that the page can make, as an entry of edits.toml.
import { post } from "./server.js";
import { placeOf, state, update } from "./state.js";

const rounded = (numbers) => numbers.map((number) => Math.round(number * 100) / 100);

function edit(entry, { series, into, chosen } = {}) {
  return post("change", { table: "edit", entry, series: series?.address, into: into?.address }, { chosen });
}

const hint = (table, entry) => post("change", { table, entry }, { busy: "Reading the figure again…" });

/** Shows a move at once; `saveMove` makes it last. */
export function moveHandle(handle, to) {
  const mark = handle.series.marks[handle.mark];
  if (handle.end) {
    mark.ends[handle.end] = ["top", "bottom"].includes(handle.end) ? [mark.at[0], to[1]] : [to[0], mark.at[1]];
  } else {
    for (const end of Object.values(mark.ends)) [0, 1].forEach((i) => (end[i] += to[i] - mark.at[i]));
    mark.at = rounded(to);
  }
  update({ chosen: handle });
}

export function saveMove(handle, from) {
  const { series, end } = handle;
  if (end) return setEnd(handle, end, placeOf(handle));
  const to = placeOf(handle);
  return edit({ do: "move-point", at: from, to }, { series, chosen: { address: series.address, at: to } });
}

export function setEnd({ series, mark }, end, to) {
  const { at } = series.marks[mark];
  return edit(
    { do: "error-bar", at, end, to: to && rounded(to) },
    { series, chosen: { address: series.address, at, end } },
  );
}

export function deleteHandle(handle) {
  update({ chosen: null });
  if (handle.end) return setEnd(handle, handle.end, undefined);
  return edit({ do: "delete-point", at: placeOf(handle) }, { series: handle.series });
}

export function addPoint(series, place) {
  const at = rounded(place);
  return edit({ do: "add-point", at }, { series, chosen: { address: series.address, at } });
}

export function addSeries(place, panel, kind) {
  const at = rounded(place);
  const address = [panel, state.view.series.filter((each) => each.address[0] === panel).length];
  return edit({ do: "add-series", at, kind, second: state.view.panels[panel].second }, { chosen: { address, at } });
}

export function setLabel(part, text) {
  const { x, second } = state.view.panels[state.panel];
  return edit({ do: "label", at: x.at, part, text, second });
}

export function deletePanel() {
  const { x, second } = state.view.panels[state.panel];
  return edit({ do: "delete-panel", at: x.at, second });
}

export const deletePoints = (series, box) => edit({ do: "delete-points", box: rounded(box) }, { series });
export const rename = (series, name) => edit({ do: "rename-series", name }, { series });
export const merge = (series, into) => edit({ do: "merge-series" }, { series, into });
export const deleteSeries = (series) => edit({ do: "delete-series" }, { series });
export const accept = () => edit({ do: "accept" });
export const reject = () => edit({ do: "not-a-chart" });

export const setTick = (axis, at, value) => hint("tick", { axis, at: rounded(at), value });
export const setScale = (axis, kind) => hint("scale", { axis, kind, at: state.view.panels[state.panel][axis].at });
export const trace = (at) => hint("series", { through: [rounded(at)] });
export const setPlotArea = (box) => hint("plot_area", { box: rounded(box) });
export const ignore = (box) => hint("ignore", { box: rounded(box) });
