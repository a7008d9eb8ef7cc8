import "./actions.js";
import { fit } from "./camera.js";
import { byId } from "./dom.js";
import { openAddressed } from "./figures.js";
import "./magnifier.js";
import "./painter.js";
import "./panel.js";
import "./pointer.js";
import { takeOver } from "./saving.js";
import { addressOf, loadFolder } from "./server.js";
import { on, state, update } from "./state.js";
import "./table.js";

const MESSAGE_TIME = 7000; // milliseconds
const STALE = "The input file has changed since this figure was edited, so the old edits were not applied.";

let fading;

function showFigure() {
  const { figure, source, sha256, page, caption, status, confidence, problem, stale, size } = state.view;
  document.title = `${figure} · plotlift review`;
  byId("name").textContent = figure;
  byId("source").textContent = source + (page ? `, page ${page}` : "");
  byId("caption").textContent = caption;
  Object.assign(byId("status"), { textContent: status, hidden: false }).dataset.status = status;
  byId("confidence").textContent = confidence === null ? "" : `confidence ${confidence.toFixed(2)}`;
  byId("notice").hidden = !problem && !stale;
  byId("notice").firstElementChild.textContent = problem || STALE;
  const [picture, address] = [byId("picture"), `${addressOf(figure)}/picture.png?${sha256}-${size}`];
  if (picture.dataset.address === address) return;
  picture.dataset.address = address;
  picture.hidden = true; // the last figure's picture must not show under this one's reading
  if (status !== "failed") picture.src = address;
  update({ tool: "select" });
  fit();
}

on(["view"], showFigure);
on(["figures", "view"], () => document.body.classList.toggle("empty", !state.figures.length));
on(["message"], () => {
  Object.assign(byId("message"), { textContent: state.message, hidden: !state.message });
  clearTimeout(fading);
  fading = setTimeout(() => (byId("message").hidden = true), MESSAGE_TIME);
});
byId("picture").addEventListener("load", () => (byId("picture").hidden = false));

const sendHandedOver = takeOver();
if ((await loadFolder()) && (await openAddressed())) sendHandedOver();
