// The open panel's ticks as buttons beside their printed labels, and the box in which a value is typed.
import { toScreen } from "./camera.js";
import { byId, element } from "./dom.js";
import { setTick } from "./edits.js";
import { on, state } from "./state.js";

const input = byId("tick-value");
let asked = null;
let buttons = [];

function put(node, place) {
  const [x, y] = toScreen(place);
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
}

export function askForTick(axis, at, text = "") {
  asked = { axis, at, text };
  Object.assign(input, { hidden: false, value: text });
  put(input, at);
  input.focus({ preventScroll: true });
  input.select();
}

function button(axis, tick, side) {
  const made = element("button", { className: side, ariaLabel: `${axis} tick ${tick.text}` }, tick.text || "?");
  made.title = tick.agrees ? "Correct this tick" : "The other ticks overruled this label. Click to correct it";
  made.classList.toggle("overruled", !tick.agrees);
  made.addEventListener("click", () => askForTick(axis, tick.at, tick.text));
  return [made, tick.beyond];
}

const placeButtons = () => buttons.forEach(([made, place]) => put(made, place));

on(["view", "panel", "hidden"], () => {
  const panel = !state.hidden && state.view?.panels[state.panel];
  buttons = !panel
    ? []
    : [
        ...panel.x.ticks.map((tick) => button("x", tick, "below")),
        ...panel.y.ticks.map((tick) => button("y", tick, panel.second ? "right" : "left")),
      ];
  byId("ticks").replaceChildren(...buttons.map(([made]) => made));
  placeButtons();
});
on(["camera"], () => {
  placeButtons();
  if (!input.hidden) put(input, asked.at);
});
on(["tool"], () => (byId("ticks").inert = state.tool !== "select"));

input.addEventListener("blur", () => (input.hidden = true));
input.addEventListener("keydown", ({ key }) => {
  const typed = input.value.trim(); // a value left as shown may be rounded, so it is no correction
  if (key === "Enter" && typed && typed !== asked.text) setTick(asked.axis, asked.at, typed);
});
