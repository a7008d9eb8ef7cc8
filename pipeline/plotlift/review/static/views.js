// From one view of a figure to the next: each series keeps its id, and the selection stays where the person put it.
import { distance, placeOf } from "./handles.js";
import { sameArea, state, update } from "./state.js";

const SAME_MARK = 3; // pixels
let lastId = 0;

export const newId = () => ++lastId;

/** `change` tells which series it took away, and the id of one that it adds. */
export function identify(view, before, change = {}) {
  const left = new Set(before?.series.filter(({ id }) => id !== change.removes));
  const area = (series, { panels }) => panels[series.address[0]].at;
  const likenesses = [
    ({ checksum, name }) => [checksum, name],
    ({ checksum }) => checksum,
    (series) => left.size === view.series.filter(({ id }) => !id).length && series.address,
    (series, own) => [area(series, own), series.ink, series.name, series.kind],
  ];
  for (const keyOf of likenesses) {
    for (const series of view.series.filter(({ id }) => !id)) {
      const key = keyOf(series, view);
      const old = key !== false && [...left].find((each) => String(keyOf(each, before)) === String(key));
      if (left.delete(old)) series.id = old.id;
    }
  }
  const fresh = view.series.filter(({ id }) => !id);
  for (const series of fresh) series.id = (fresh.length === 1 && change.adds) || newId();
  return view;
}

function sameHandleIn(series, handle) {
  if (!series || !handle) return null;
  const place = handle.note ? placeOf(handle) : handle.mark.at;
  const nearer = (one, other) => (distance(other.at, place) < distance(one.at, place) ? other : one);
  const found = (handle.note ? series.notes : series.marks).reduce(nearer, { at: [Infinity, Infinity] });
  if (distance(found.at, place) > SAME_MARK || (handle.end && !found.ends?.[handle.end])) return null;
  return handle.note ? { series, note: found } : { series, mark: found, end: handle.end };
}

function startOf(view) {
  const panel = (view.doubts.find((doubt) => doubt.panel)?.panel ?? 1) - 1;
  const own = view.series.filter((series) => series.address[0] === panel);
  return { panel, series: own.find((series) => series.doubtful) ?? own[0] ?? null, chosen: null };
}

function selectionIn(view) {
  const { awaited } = state;
  const isAwaited = ({ at, second }) => distance(at, awaited.at) < view.textHeight && second === awaited.second;
  const made = awaited ? view.panels.findIndex(isAwaited) : -1;
  if (made >= 0) return { panel: made, series: view.series.find((s) => s.address[0] === made) ?? null, chosen: null };
  const series = view.series.find(({ id }) => id === state.series?.id) ?? null;
  const open = state.view.panels[state.panel];
  const panel = view.panels.findIndex((each) => sameArea(each, open) && each.second === open.second);
  return { panel: series?.address[0] ?? Math.max(panel, 0), series, chosen: sameHandleIn(series, state.chosen) };
}

export function show(view) {
  const selection = state.view?.figure === view.figure ? selectionIn(view) : startOf(view);
  update({ view, ...selection, awaited: null, lit: null, doubt: null });
}
