// The box in which a tick or a value is typed. Leaving it keeps what was typed; only Esc drops it.
import { byId } from "./dom.js";

const [box, input] = [byId("prompt"), byId("typed")];
let asked = null;

/** `at` is a place in the window. `save` is not called for a text left as shown, which may be rounded. */
export function askFor({ at: [x, y], caption, text = "", save, remove }) {
  input.blur();
  asked = { text, save, remove };
  box.firstElementChild.textContent = input.ariaLabel = caption;
  [box.hidden, byId("remove").hidden] = [false, !remove];
  const left = Math.max(Math.min(x - box.offsetWidth / 2, innerWidth - box.offsetWidth - 8), 8);
  const top = y + 14 + box.offsetHeight > innerHeight ? y - 14 - box.offsetHeight : y + 14;
  Object.assign(box.style, { left: `${left}px`, top: `${top}px` });
  input.value = input.defaultValue = text;
  input.focus({ preventScroll: true });
  input.select();
}

function close() {
  const closed = asked;
  [asked, box.hidden] = [null, true];
  return closed;
}

input.addEventListener("blur", () => {
  if (!asked || document.activeElement === input) return; // another window has the focus for a while
  const [{ text, save, remove }, typed] = [close(), input.value.trim()];
  if (typed !== text) (typed || !remove ? save : remove)(typed);
});
byId("remove").addEventListener("pointerdown", (event) => event.preventDefault());
byId("remove").addEventListener("click", () => close()?.remove());
