// Whether the work is saved, and what can be done when it is not.
import { byId } from "./dom.js";
import { discard, latestView, post, retry, waiting } from "./server.js";
import { on, say, state } from "./state.js";
import { newId } from "./views.js";

const OWN_ADDRESS = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/\w+\//;
const HANDED_OVER = "?changes=";

/** A server that was started anew has another address. The waiting changes go there in the part that is not sent. */
function handOver(address) {
  const changes = waiting().flatMap((task) => task.change ?? []);
  const view = latestView(changes[0]?.figure) ?? state.view;
  if (changes.some(({ figure }) => figure !== view.figure)) return say("changes to two figures cannot be handed over");
  const handed = { revision: view?.revision, ids: view?.series.map(({ id }) => id), changes };
  removeEventListener("beforeunload", holdBack);
  const [figure, text] = [view?.figure ?? "", JSON.stringify(handed)].map(encodeURIComponent);
  return location.assign(`${address}#${figure}${HANDED_OVER}${text}`);
}

/** Takes them from the address. The function that it gives sends them, once their figure is open. */
export function takeOver() {
  const [figure, text] = location.hash.split(HANDED_OVER);
  if (!text) return () => {};
  history.replaceState(null, "", figure);
  const { revision, ids, changes } = JSON.parse(decodeURIComponent(text));
  return () => {
    if (!changes.length) return;
    if (state.view?.revision !== revision) return say("the figure has changed meanwhile; make those changes again");
    const known = new Map(ids.map((id, index) => [id, state.view.series[index].id]));
    for (const change of changes) {
      if (change.adds) known.set(change.adds, newId());
      for (const key of ["series", "into", "removes", "adds"]) change[key] &&= known.get(change[key]) ?? newId();
      post(change);
    }
  };
}

function holdBack(event) {
  if (waiting().length) event.preventDefault();
}

on(["busy", "failure", "view"], () => {
  const { busy, failure, view } = state;
  const count = waiting().length;
  byId("saving").textContent = failure ? "Not saved" : busy || (view?.canUndo && !view.stale ? "Saved" : "");
  byId("saving").classList.toggle("failed", Boolean(failure));
  byId("failure").hidden = !failure;
  byId("cause").textContent = `${count} ${count === 1 ? "change is" : "changes are"} not saved: ${failure}.`;
  document.body.classList.toggle("busy", Boolean(busy));
});
byId("retry").addEventListener("click", retry);
byId("discard").addEventListener("click", discard);
byId("new-address").addEventListener("input", ({ target }) => {
  const [address] = OWN_ADDRESS.exec(target.value.trim()) ?? [];
  if (address) (location.href.startsWith(address) ? retry : handOver)(address);
});
addEventListener("beforeunload", holdBack);
