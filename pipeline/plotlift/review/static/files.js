// Files in, by pasting, dropping or choosing them, and values out.
import { byId, element } from "./dom.js";
import { linkTo, openAddressed } from "./figures.js";
import { addressOf, ask, inTurn, loadFolder } from "./server.js";
import { on, say, state } from "./state.js";

async function add(files) {
  const tooLarge = [...files].filter((file) => file.size > state.limit);
  const options = (body) => ({ method: "POST", headers: { "Content-Type": "application/octet-stream" }, body });
  const send = (file) => ask(`api/files?name=${encodeURIComponent(file.name)}`, options(file));
  const sent = [...files].filter((file) => !tooLarge.includes(file));
  const added = Promise.all(sent.map((file) => inTurn(`Reading ${file.name}…`, () => send(file), { keep: true })));
  if (sent.length) await loadFolder();
  const [first] = (await added).filter(Boolean).flat();
  if (first) {
    history.pushState(null, "", linkTo(first));
    await openAddressed();
  }
  if (tooLarge.length) say(`${tooLarge[0].name} is larger than ${state.limit / 1e6} MB, the limit`);
}

/** In turn, so that it holds every change made before. */
function fetchValues(form) {
  const address = `${addressOf(state.view.figure)}/data.${form}`;
  return inTurn("Loading…", () => ask(address, {}, "blob"));
}

async function download(form) {
  const { figure } = state.view;
  const content = await fetchValues(form);
  if (!content) return;
  const link = element("a", { href: URL.createObjectURL(content), download: `${figure}.${form}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The clipboard is claimed at the click, as some browsers demand, and filled when the text has come. */
export async function copyTable() {
  const values = fetchValues("tsv");
  const text = values.then((blob) => (blob ? new Blob([blob], { type: "text/plain" }) : Promise.reject()));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    say("the table is copied; paste it into a spreadsheet");
  } catch {
    if (await values) say("the browser refused the clipboard; download the table");
  }
}

on(["folder"], () => {
  for (const place of document.querySelectorAll(".folder")) place.textContent = place.title = state.folder;
});
for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => download(button.dataset.download));
}
for (const button of document.querySelectorAll(".choose-files")) {
  button.addEventListener("click", () => byId("files").click());
}
byId("files").addEventListener("change", ({ target }) => add([...target.files]).then(() => (target.value = "")));
addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  if (files.length && !(event.target.matches?.("input") && types.includes("text/plain"))) add([...files]);
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const isFolder = (item) => item.webkitGetAsEntry?.()?.isDirectory;
  if ([...event.dataTransfer.items].some(isFolder))
    say("drop the files themselves, or run plotlift digitize on the folder");
  else add([...event.dataTransfer.files]);
});
