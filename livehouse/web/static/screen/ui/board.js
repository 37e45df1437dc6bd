// The board: one place for the mechanics' panels and the shop. As many as fit are up, and the rest take turns.

import { byId, el, fill, icon, inBoth, meter } from "./dom.js";

const TURN_MS = 9000;
// In a row, before another card has one. A vote must be up while people make up their minds.
const URGENT_TURNS = 4;
const SHOP = "shop";
// Longer than a banner stays, unless its message is long.
const MOST_COVERED_MS = 12_000;

function draw(name, { title, rows, urgent }, sprites) {
  const lines = rows.map(({ label, value, share, picture }) =>
    el(
      "row",
      share !== null && meter(share),
      sprites.has(picture) && icon(sprites.url(picture)),
      el("label", ...inBoth(label)),
      value && el("value", value),
    ),
  );
  const node = el("mechanic frame", el("title", ...inBoth(title)), ...lines);
  node.classList.toggle("urgent", Boolean(urgent));
  node.dataset.mechanic = name;
  return node;
}

export class Board {
  // `shop` is the rotating panel of gifts and hints, or null if it is turned off.
  constructor(shop, sprites) {
    Object.assign(this, { shop, sprites, panels: {}, cards: [], turn: 0, leftMs: 0, shownOn: new Map() });
    Object.assign(this, { urgentTurns: 0, coveredMs: 0, isUnderBanner: false, hasLeafed: false });
  }

  setPanels(panels) {
    if (JSON.stringify(panels) === JSON.stringify(this.panels)) return;
    const hasNews = Object.keys(panels).some((name) => panels[name].urgent && !this.panels[name]?.urgent);
    this.panels = panels;
    if (hasNews) Object.assign(this, { leftMs: TURN_MS, urgentTurns: 0 });
    this.redraw();
  }

  // The room changes with the layout, a scene's title and the fund.
  get roomPx() {
    return byId("board").clientHeight;
  }

  redraw() {
    this.drawnForPx = this.roomPx;
    const parts = Object.entries(this.panels).flatMap(([name, panel]) => this.partsOf(name, panel));
    fill(byId("mechanics"), ...parts.map(({ node }) => node));
    this.cards = this.shop ? [...parts, { key: SHOP, node: byId("panel") }] : parts;
    for (const key of this.shownOn.keys())
      if (!this.cards.some((card) => card.key === key)) this.shownOn.delete(key);
    this.arrange();
  }

  // A panel that is too tall for the board is cut between its rows.
  partsOf(name, panel) {
    for (let most = Math.max(1, panel.rows.length); ; most = Math.ceil(most / 2)) {
      const parts = Array.from({ length: Math.max(1, Math.ceil(panel.rows.length / most)) }, (_, part) => ({
        key: `${name} ${part}`,
        urgent: panel.urgent,
        node: draw(name, { ...panel, rows: panel.rows.slice(part * most, (part + 1) * most) }, this.sprites),
      }));
      fill(byId("mechanics"), ...parts.map(({ node }) => node));
      if (most === 1 || parts.every(({ node }) => node.offsetHeight <= this.drawnForPx)) return parts;
    }
  }

  // Whoever has waited longest goes first, but most turns are for the urgent.
  arrange() {
    const waited = [...this.cards].sort(
      (a, b) => (this.shownOn.get(a.key) ?? -1) - (this.shownOn.get(b.key) ?? -1),
    );
    const first = this.urgentTurns < URGENT_TURNS || this.isUnderBanner ? [] : waited.filter(({ urgent }) => !urgent).slice(0, 1);
    const wanted = [...new Set([...first, ...waited.filter(({ urgent }) => urgent), ...waited])];
    const gapPx = parseFloat(getComputedStyle(byId("board")).rowGap);
    for (const { node } of wanted) node.hidden = false;
    const heightsPx = wanted.map(({ node }) => node.offsetHeight);
    let usedPx = 0;
    wanted.forEach(({ node, urgent }, i) => {
      node.hidden = (this.isUnderBanner && !urgent) || (usedPx > 0 && usedPx + heightsPx[i] > this.drawnForPx);
      if (!node.hidden && heightsPx[i]) usedPx += heightsPx[i] + gapPx;
    });
  }

  // In portrait a banner takes the board's place. When a raid keeps it, what is urgent comes out underneath.
  keepUrgentInSight(passedMs) {
    const { dataset } = document.body;
    const isCovered = dataset.layout === "portrait" && dataset.banner && this.cards.some(({ urgent }) => urgent);
    this.coveredMs = Math.max(0, Math.min(MOST_COVERED_MS, this.coveredMs + (isCovered ? passedMs : -passedMs)));
    const isUnderBanner = Boolean(isCovered) && (this.isUnderBanner || this.coveredMs === MOST_COVERED_MS);
    if (isUnderBanner === this.isUnderBanner) return;
    this.isUnderBanner = document.body.toggleAttribute("data-raid", isUnderBanner);
    this.arrange();
  }

  // A turn does not pass while a banner or a title has the board's place.
  tick(nowMs) {
    const passedMs = nowMs - (this.tickedMs ?? nowMs);
    this.tickedMs = nowMs;
    this.keepUrgentInSight(passedMs);
    if (this.roomPx !== this.drawnForPx) this.redraw();
    if (getComputedStyle(byId("board")).visibility === "hidden" && this.turn) return;
    this.leftMs -= passedMs;
    if (this.leftMs > TURN_MS / 2) return;
    if (this.leftMs > 0) {
      if (!this.hasLeafed && !byId("panel").hidden) this.shop?.leaf();
      this.hasLeafed = true;
      return;
    }
    const shopWasUp = !this.turn || !byId("panel").hidden;
    if (this.turn) {
      for (const { key, node } of this.cards) if (!node.hidden) this.shownOn.set(key, this.turn);
      this.urgentTurns = (this.urgentTurns + 1) % (URGENT_TURNS + 1);
    }
    Object.assign(this, { turn: this.turn + 1, leftMs: TURN_MS, hasLeafed: false });
    if (shopWasUp) this.shop?.turnPage();
    this.redraw();
  }
}
