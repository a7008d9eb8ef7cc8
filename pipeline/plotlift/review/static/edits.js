// Every change that the page can make, as an entry of edits.toml. What it can, the page shows before the answer.
import { directionOf, placeOf } from "./handles.js";
import { post } from "./server.js";
import { choose, state, update } from "./state.js";
import { newId } from "./views.js";

const READING = "Reading…";

const rounded = (numbers) => numbers && numbers.map((number) => Math.round(number * 100) / 100);
const edit = (entry, series, more = {}) => post({ entry, series: series?.id, ...more });

/** Moves it on the page; `saveMove` makes that last. */
export function moveHandle(handle, to) {
  const { series, mark, end, note } = handle;
  if (note) note.at = rounded(to);
  else if (end) (mark.ends ??= {})[end] = directionOf(series, end) ? [mark.at[0], to[1]] : [to[0], mark.at[1]];
  else {
    for (const [name, place] of Object.entries(mark.ends ?? {})) {
      if (name !== "base") for (const i of [0, 1]) place[i] += to[i] - mark.at[i];
    }
    mark.at = rounded(to);
  }
  update({ chosen: handle });
}

export function saveMove(handle, from) {
  const { series, mark, end, note } = handle;
  const to = rounded(placeOf(handle));
  update({ sketch: series });
  if (note) return edit({ do: "annotate", kind: note.kind, text: note.text, at: from, to }, series);
  return edit(end ? { do: "error-bar", at: mark.at, end, to } : { do: "move-point", at: from, to }, series);
}

export function deleteHandle({ series, mark, end, note }) {
  if (note) series.notes = series.notes.filter((each) => each !== note);
  else if (end) delete mark.ends[end];
  else series.marks = series.marks.filter((each) => each !== mark);
  update({ sketch: series, chosen: null, lit: null });
  if (note) return edit({ do: "annotate", kind: note.kind, at: note.at }, series);
  return edit(end ? { do: "error-bar", at: mark.at, end } : { do: "delete-point", at: mark.at }, series);
}

export function addPoint(series, place) {
  const mark = { at: rounded(place), evidence: "edited" };
  series.marks.push(mark);
  update({ sketch: series, chosen: { series, mark } });
  return edit({ do: "add-point", at: mark.at }, series);
}

/** Chosen at once, so that what is done next is done to it. Without a kind, the series there is read. */
export function addSeries(place, panel, kind) {
  const at = rounded(place);
  const blank = { name: "", ink: "#000000", shapes: [], labels: [], notes: [], dotted: true };
  const series = { ...blank, id: newId(), address: [panel, -1], kind, marks: [{ at, evidence: "edited" }] };
  series.sideways = state.view.panels[panel].y.kind === "category";
  choose(series, kind ? { series, mark: series.marks[0] } : null);
  const entry = { do: "add-series", at, kind, second: state.view.panels[panel].second };
  return post({ entry, adds: series.id, read: !kind }, kind ? undefined : READING);
}

function remove(series, entry, into) {
  if (state.series === series) choose(into ?? null);
  return edit(entry, series, { into: into?.id, removes: series.id });
}

export function setPanel(box, read = false) {
  update({ awaited: { at: [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2], second: false } });
  return post({ entry: { do: "set-panel", box: rounded(box) }, read }, READING);
}

export function readPanelAgain({ corners }) {
  return setPanel([...corners[0], ...corners[2]], true);
}

/** `fields` are those of set-tick, delete-tick or set-scale. */
export function editAxis({ panel, name, second }, fields) {
  const places = { at: rounded(fields.at), was: rounded(fields.was) };
  return edit({ ...fields, ...places, panel: panel.at, axis: name, second });
}

export const annotate = (series, kind, to, text, at) =>
  edit({ do: "annotate", kind, to: rounded(to), text, at }, series);
export const setValue = ({ series, mark }, column, text) =>
  edit({ do: "set-value", at: mark.at, column, text }, series);
export const setLabel = ({ at, second }, part, text) => edit({ do: "label", at, part, text, second });
export const deletePanel = ({ at, second }) => edit({ do: "delete-panel", at, second });
export const deletePoints = (series, box) => edit({ do: "delete-points", box: rounded(box) }, series);
export const rename = (series, name) => edit({ do: "rename-series", name }, series);
export const describe = (series, fields) => edit({ do: "set-series", ...fields }, series);
export const merge = (series, into) => remove(series, { do: "merge-series" }, into);
export const deleteSeries = (series) => remove(series, { do: "delete-series" });
export const ignore = (box) => edit({ do: "ignore", box: rounded(box) });
export const accept = () => edit({ do: "accept" });
export const reject = () => edit({ do: "not-a-chart" });
