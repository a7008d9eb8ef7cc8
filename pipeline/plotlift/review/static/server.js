// Requests go one at a time, so that each change sees the reading that the one before it left.
import { state, update } from "./state.js";

export const SAVING = "Saving…";

let queue = Promise.resolve();
let waiting = 0;

export const addressOf = (figure) => `api/figures/${encodeURIComponent(figure)}`;

async function ask(address, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(address, options).catch(() => {
    throw new Error("the server does not answer, so nothing was saved; start plotlift review again");
  });
  const content = await response.json();
  if (!response.ok) throw new Error(content.error);
  return content;
}

/** Resolves to whether the task succeeded. */
function inTurn(busy, task) {
  waiting += 1;
  update({ busy: busy === SAVING ? state.busy || busy : busy, message: "" });
  queue = queue
    .then(task)
    .then(
      () => true,
      (error) => (update({ message: error.message }), false),
    )
    .finally(() => --waiting || update({ busy: "" }));
  return queue;
}

function firstDoubtful(view) {
  const panel = (view.doubts.find((doubt) => doubt.panel)?.panel ?? 1) - 1;
  return { panel, series: view.series.find((each) => each.address[0] === panel && each.doubtful) };
}

/** The chosen series and point outlive a change, unless `chosen` names others. */
function show(view, chosen = {}) {
  const before = state.view?.figure === view.figure ? state : firstDoubtful(view);
  const address = String(chosen.address ?? before.series?.address);
  const panel = Math.max(Math.min(before.panel, view.panels.length - 1), 0);
  const series =
    view.series.find((each) => String(each.address) === address) ??
    view.series.find((each) => each.address[0] === panel) ??
    null;
  const mark = chosen.at
    ? series?.marks.findIndex(({ at }) => Math.hypot(at[0] - chosen.at[0], at[1] - chosen.at[1]) < 0.05)
    : -1;
  const handle = mark >= 0 ? { series, mark, end: series.marks[mark].ends[chosen.end] && chosen.end } : null;
  const figures = state.figures.map((row) => (row.figure === view.figure ? { ...row, status: view.status } : row));
  update({ view, figures, panel: series?.address[0] ?? panel, series, chosen: handle, lit: null });
}

export const loadFigures = () => inTurn("Loading…", async () => update({ figures: await ask("api/figures") }));
export const open = (figure) => inTurn("Loading…", async () => show(await ask(addressOf(figure))));

/** A change made just before its series' number shifted is dropped, as it might land on another series. */
export function post(route, body = {}, { chosen, busy = SAVING } = {}) {
  const seen = state.view;
  return inTurn(busy, async () => {
    const { figure, revision, series } = state.view;
    if (figure !== seen.figure || (body.series && series.length !== seen.series.length)) {
      throw new Error("the figure changed just then; please do that again");
    }
    try {
      const view = await ask(`${addressOf(figure)}/${route}`, { ...body, revision });
      if (waiting > 1 && body.entry?.do === "move-point")
        state.view.revision = view.revision; // more nudges follow
      else show(view, chosen);
    } catch (error) {
      await ask(addressOf(figure)).then(show, () => {});
      throw error;
    }
  });
}
