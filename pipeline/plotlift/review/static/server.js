// Requests wait in one queue and go in order. A change names its series by id, so it lands on what was selected when
// it was asked for. If one cannot be saved the queue stops, and nothing in it is lost.
import { on, say, state, update } from "./state.js";
import { identify, show } from "./views.js";

export const SAVING = "Saving…";

const queue = []; // { label, run, resolve, keep, change }
const latest = new Map(); // the server's last view of each figure that has been open since the queue was empty
let [opened, working, isDue] = ["", false, false];

/** May succeed at another try, unlike a refusal. */
class Failure extends Error {}

export const addressOf = (figure) => `api/figures/${encodeURIComponent(figure)}`;
export const waiting = () => queue.filter((task) => task.keep);
export const latestView = (figure) => latest.get(figure);

export async function ask(address, options, form = "json") {
  const silence = () => Promise.reject(new Failure("the server does not answer"));
  const response = await fetch(address, options).catch(silence);
  if (response.ok) return response[form]().catch(silence);
  const { error } = await response.json().catch(() => ({ error: `the server answered with ${response.status}` }));
  throw response.status >= 500 || response.status === 403 ? new Failure(error) : new Error(error);
}

/** Not while more is to come, nor under a drag: the page is then ahead of the server. */
function showLatest() {
  const view = latest.get(opened);
  if (queue.length || state.pressed || !view || !isDue) return;
  latest.clear();
  latest.set(opened, view);
  isDue = false;
  show(structuredClone(view)); // the page changes its copy ahead of the server
}

async function work() {
  if (working) return;
  working = true;
  update({ failure: "" });
  while (queue.length && !state.failure) {
    const [task] = queue;
    update({ busy: (queue.find(({ label }) => label !== SAVING) ?? task).label });
    try {
      const result = await task.run();
      queue.shift().resolve(result ?? true);
    } catch (error) {
      if (error instanceof Failure && task.keep) update({ failure: error.message });
      else {
        say(error.message);
        queue.shift().resolve(false);
      }
    }
  }
  working = false;
  showLatest();
  update({ busy: "" });
}

/** Resolves to the result, or to false if it was refused or discarded. */
export function inTurn(label, run, more = {}) {
  return new Promise((resolve) => {
    queue.push({ label, run, resolve, ...more });
    update({ message: "", busy: state.failure ? "" : label === SAVING ? state.busy || label : label });
    if (!state.failure) work();
  });
}

function received(view, change) {
  isDue = true;
  latest.set(view.figure, identify(view, latest.get(view.figure), change));
  update({ figures: state.figures.map((row) => (row.figure === view.figure ? { ...row, status: view.status } : row)) });
}

const load = async (figure) => received(await ask(addressOf(figure)));

export const loadFolder = () => inTurn("Loading…", async () => update(await ask("api/figures")));

export function open(figure) {
  return inTurn("Loading…", async () => {
    await load(figure);
    opened = figure;
  });
}

async function send(change) {
  const { figure, route, token, entry, read } = change;
  const view = latest.get(figure);
  const [series, into] = [change.series, change.into].map((id) => view.series.find((each) => each.id === id)?.address);
  try {
    if ((change.series && !series) || (change.into && !into)) throw new Error("that series is no longer there");
    if (change.outdated) throw new Error(change.outdated);
    const body = JSON.stringify({ revision: view.revision, token, entry, series, into, read });
    const headers = { "Content-Type": "application/json" };
    received(await ask(`${addressOf(figure)}/${route}`, { method: "POST", headers, body }), change);
  } catch (error) {
    if (error instanceof Failure) throw error;
    for (const task of queue) if (task.change?.entry?.do === "accept") task.change.outdated = error.message;
    isDue = true; // takes back what the page had already shown
    await load(figure).catch(() => {});
    throw error;
  }
}

/** `change` holds an `entry` of edits.toml, or another `route`. Its series are ids. */
export function post(change, label = SAVING) {
  const bound = { figure: state.view.figure, route: "change", token: crypto.randomUUID(), ...change };
  return inTurn(label, () => send(bound), { keep: true, change: bound });
}

export const retry = work;

export function discard() {
  if (working) return;
  for (const task of waiting()) queue.splice(queue.indexOf(task), 1)[0].resolve(false);
  isDue = true;
  if (opened) queue.unshift({ label: "Loading…", run: () => load(opened), resolve() {} }); // the first may have got there
  work();
}

on(["pressed"], showLatest);
