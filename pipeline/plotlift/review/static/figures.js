// The list of figures, and the way from one to the next. The open one is in the address, so Back and reloading work.
import { byId, element } from "./dom.js";
import { Rows } from "./rows.js";
import { open } from "./server.js";
import { on, say, state } from "./state.js";

const ROW_HEIGHT = 30;
const TAIL = 9; // letters that always show: the figures of one paper differ only at the end

export const linkTo = (figure) => `#${encodeURIComponent(figure)}`;
const position = (rows) => rows.findIndex((row) => linkTo(row.figure) === location.hash);

const list = new Rows(byId("figures"), ROW_HEIGHT, ({ figure, status }) => {
  const letters = [...figure];
  const [head, tail] = [letters.slice(0, -TAIL), letters.slice(-TAIL)].map((part) => part.join(""));
  const parts = [element("span", { className: "dot" }), element("span", { className: "clip" }, head), tail];
  const link = element("a", { href: linkTo(figure), title: `${figure}: ${status}` }, ...parts);
  link.dataset.status = status;
  link.ariaCurrent = figure === state.view?.figure;
  return link;
});

function showList() {
  const wanted = byId("search").value.trim().toLowerCase();
  list.set(state.figures.filter(({ figure }) => figure.toLowerCase().includes(wanted)));
  list.reveal(position(list.items));
  const left = state.figures.filter(({ status }) => status === "review").length;
  byId("progress").textContent = state.figures.length
    ? `${left || "None"} of ${state.figures.length} left to review`
    : "";
}

export function step(by) {
  const next = list.items[position(list.items) + by];
  if (next) location.hash = linkTo(next.figure);
}

export function goToNextDoubtful() {
  const here = position(state.figures);
  const onward = [...state.figures.slice(here + 1), ...state.figures.slice(0, here)];
  const next = onward.find(({ status }) => status === "review");
  if (next) location.hash = linkTo(next.figure);
  else say("no doubtful figure is left; the tables hold every change");
}

export function openAddressed() {
  const row = state.figures[position(state.figures)] ?? state.figures[0];
  if (!row) return undefined;
  history.replaceState(null, "", linkTo(row.figure));
  return open(row.figure);
}

on(["figures", "view"], showList);
byId("search").addEventListener("input", showList);
addEventListener("hashchange", openAddressed);
