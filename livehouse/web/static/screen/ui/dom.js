// Building blocks of the panels. Text only ever enters the page as text.

export const byId = (id) => document.getElementById(id);

export function el(className, ...children) {
  const node = document.createElement("div");
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(url, className = "icon") {
  return Object.assign(document.createElement("img"), { className, src: url, alt: "" });
}

export function inBoth({ ja, en }) {
  const english = en && el("en", en);
  if (english) english.lang = "en";
  return [ja && el("ja", ja), english];
}

// Marks a node as a character's, which gives it their colour.
export function owned(node, id) {
  node.dataset.character = id;
  node.style.setProperty("--own", `var(--tag-${id})`);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function fill(node, ...children) {
  node.textContent = "";
  node.append(...children.filter(Boolean));
}

export function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

// Where the cards that are up lie, in stage pixels, each with a margin.
export function cardBoxes(marginPx) {
  const stage = byId("stage").getBoundingClientRect();
  const scale = stage.width / byId("stage").offsetWidth;
  return [...document.querySelectorAll(".frame, .combo, #labels span")]
    .filter((node) => node.offsetHeight && getComputedStyle(node).visibility === "visible")
    .map((node) => node.getBoundingClientRect())
    .map(({ left, right, top, bottom }) => ({
      left: (left - stage.left) / scale - marginPx,
      right: (right - stage.left) / scale + marginPx,
      top: (top - stage.top) / scale - marginPx,
      bottom: (bottom - stage.top) / scale + marginPx,
    }));
}

export const spills = (node) =>
  node.scrollHeight > node.clientHeight + 2 || node.scrollWidth > node.clientWidth + 2;

// Shrinks the type in `node`, through its --fit, until nothing spills. Returns the share of its size that is left.
export const fit = (node) => fitDownTo(node, 0.65);

export function fitDownTo(node, leastShare) {
  node.style.removeProperty("--fit");
  let size = Number(getComputedStyle(node).getPropertyValue("--fit"));
  node.style.setProperty("--fit", size);
  while (size > leastShare && spills(node)) node.style.setProperty("--fit", (size -= 0.1));
  return size;
}

export function meter(share, className = "") {
  const node = el(`meter ${className}`);
  node.style.setProperty("--share", Math.max(0, Math.min(1, share)));
  return node;
}

export const grouped = (number) => Number(number).toLocaleString("en-US", { maximumFractionDigits: 3 });

export function fundName(show, itemId) {
  const { ja, en } = itemName(show, itemId);
  return { ja: `${ja}貯金`, en: `${en} fund` };
}

export function itemName(show, itemId) {
  return show.items[itemId]?.name ?? { ja: itemId, en: "" };
}

// A tip that bought nothing gets a heart.
export function itemIcon(sprites, itemId) {
  return icon(itemId ? sprites.iconUrl(itemId) : sprites.url("fx.heart"));
}
