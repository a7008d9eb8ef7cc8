export const byId = (id) => document.getElementById(id);

/** Children that are strings become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(colour) {
  const made = element("span", { className: "swatch" });
  made.style.background = colour;
  return made;
}

export const option = (text, value = text, more = {}) => element("option", { value, ...more }, text);

/** What is typed is saved for what the field showed when it got the focus, whatever is selected by then. */
export function onTyped(input, owner, save) {
  let own = null;
  input.addEventListener("focus", () => (own = owner()));
  input.addEventListener("change", () => own && save(own, input.value.trim()));
}

/** Leaves alone what is being typed. */
export function fill(input, text) {
  if (input !== document.activeElement) input.value = input.defaultValue = text;
}
