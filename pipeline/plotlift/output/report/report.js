// Cards are made a batch at a time, as the reader nears the end, so the page is as quick with thousands as with ten.
const BATCH = 20;
const WIDE = 2.2; // times its height; three such pictures side by side would be too small to read
const VIEWS = [
  ["Picture", "picture.png"],
  ["What was read", "overlay.png"],
  ["Data, redrawn", "redrawn.svg"],
];

const byId = (id) => document.getElementById(id);
const figures = byId("figures")
  .textContent.split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line));
const statuses = [...new Set(figures.map((row) => row.status))];
figures.sort((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status) || a.confidence - b.confidence);
const texts = figures.map((row) => [row.figure, row.source, row.caption, row.reason].join("\n").toLowerCase());
let status = history.state?.status ?? ""; // Back returns to the same filter
let matches = [];

const copy = (template) => byId(template).content.firstElementChild.cloneNode(true);
const counted = (count, one, many = `${one}s`) => `${Number(count).toLocaleString("en")} ${+count === 1 ? one : many}`;
const isWide = (picture) => picture.naturalWidth > WIDE * picture.naturalHeight;
const address = (row, file) => `./${encodeURIComponent(row.figure)}/${file}`;

function view(row, [title, file]) {
  const element = copy("view");
  element.querySelector("figcaption").textContent = title;
  element.querySelector("a").href = address(row, file);
  Object.assign(element.querySelector("img"), { src: address(row, file), alt: `${title}: ${row.figure}` });
  element.querySelector("img").addEventListener("error", () => element.remove());
  element.querySelector("img").addEventListener("load", ({ target }) => {
    if (file === "picture.png") element.parentNode.classList.toggle("wide", isWide(target));
  });
  return element;
}

function card(row) {
  const element = copy("card");
  const part = (selector) => element.querySelector(selector);
  element.dataset.status = row.status;
  part("h2").textContent = row.figure;
  part(".badge").textContent = row.status;
  part(".source").textContent = row.source + (row.page ? `, page ${row.page}` : "");
  part(".caption").textContent = row.caption;
  for (const reason of row.reason.split("; ").filter(Boolean)) {
    part(".reasons").append(Object.assign(document.createElement("li"), { textContent: reason }));
  }
  const counts = [counted(row.panels, "panel"), counted(row.series, "series", "series"), counted(row.points, "point")];
  if (row.confidence) counts.push(`confidence ${(+row.confidence).toFixed(2)}`);
  part(".counts").textContent = +row.panels ? counts.join(" · ") : "";
  Object.assign(part(".data"), { href: address(row, "data.csv"), hidden: !+row.points });
  const shown = { failed: 0, "not-a-chart": 1 }[row.status] ?? (+row.panels ? 3 : 2);
  part(".views").append(...VIEWS.slice(0, shown).map((each) => view(row, each)));
  return element;
}

const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMore(), {
  rootMargin: "1200px",
});

function showMore() {
  const shown = byId("cards").childElementCount;
  byId("cards").append(...matches.slice(shown, shown + BATCH).map(card));
  nearEnd.disconnect();
  if (shown + BATCH < matches.length) nearEnd.observe(byId("end"));
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  matches = figures.filter((row, i) => (!status || row.status === status) && words.every((w) => texts[i].includes(w)));
  history.replaceState({ status, words: byId("search").value }, "");
  const all = counted(figures.length, "figure");
  byId("shown").textContent =
    matches.length < figures.length ? `${matches.length.toLocaleString("en")} of ${all}` : all;
  for (const button of byId("statuses").children) button.ariaPressed = button.dataset.status === status;
  byId("cards").replaceChildren();
  scrollTo(0, 0);
  showMore();
}

for (const button of byId("statuses").children) {
  const own = button.dataset.status;
  const count = figures.filter((row) => !own || row.status === own).length;
  button.querySelector(".quiet").textContent = count.toLocaleString("en");
  button.disabled = !count;
  button.addEventListener("click", () => {
    status = own;
    filter();
  });
}
byId("search").value = history.state?.words ?? "";
byId("search").addEventListener("input", filter);
filter();
