// The banner of a tip, and the counter of a gift streak.

import {
  byId,
  el,
  fill,
  fit,
  fitDownTo,
  fundName,
  grouped,
  icon,
  inBoth,
  itemIcon,
  itemName,
  setText,
  shorten,
  spills,
} from "./dom.js";
import { inPages } from "./pages.js";
import { paid } from "./prices.js";

// So that the next banner takes this one's place with no blink between.
const LINGER_MS = 200;
// With more names than this there is no room for their pictures.
const MOST_WITH_PICTURES = 9;
const COMBO_MS = 6000;
const MESSAGE_PAGE_CHARS = 72;
const LEAST_PAGE_MS = 2500;
const MOST_ROWS = { shared: 5, crowd: 10 };
const LEAST_NAME_CHARS = 5;
const LEAST_NAME_SHARE = 0.45;

// From the middle, since it is often the end that tells two names apart.
function elided(name, most) {
  const letters = [...name];
  const head = Math.ceil(most / 2);
  return letters.length > most ? `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}` : name;
}

// It is what they paid to see, so it shrinks further than other words before any of it goes.
function fitName(node) {
  const name = node.textContent;
  fitDownTo(node, LEAST_NAME_SHARE);
  for (let most = name.length; most >= LEAST_NAME_CHARS && spills(node); most--) setText(node, elided(name, most));
}

// Names stay whole while there are rows for them.
function fitNames(list, mostRows) {
  const nodes = [...list.querySelectorAll(".who")];
  const names = nodes.map((node) => node.textContent);
  const isTooTall = () => list.offsetHeight > mostRows * list.firstChild.offsetHeight;
  for (let most = Math.max(...names.map((name) => name.length)); most >= LEAST_NAME_CHARS && isTooTall(); most--)
    nodes.forEach((node, at) => setText(node, elided(names[at], most)));
}

export class Banners {
  constructor({ sprites, report, onShow }) {
    Object.assign(this, { sprites, report, onShow, current: null, combo: null });
  }

  play({ seq, banners, tips, duration_ms: durationMs }) {
    this.current = { seq, tipKey: banners[0].tip_key, untilMs: performance.now() + durationMs + LINGER_MS };
    this.draw(banners.map((banner, at) => ({ ...banner, tips: tips[at] })));
    if (banners.length === 1 && banners[0].message) this.setMessage(banners[0].message, durationMs);
    this.report({ type: "shown", seq });
    this.onShow(banners[0]);
  }

  addWords({ tip_key: tipKey, message, duration_ms: durationMs }) {
    if (!byId("banner-slot").querySelector(".said") || this.current?.tipKey !== tipKey) return;
    this.current.untilMs = performance.now() + durationMs + LINGER_MS;
    this.setMessage(message, durationMs);
  }

  setMessage(message, durationMs) {
    const pages = inPages(message, MESSAGE_PAGE_CHARS);
    Object.assign(this.current, { pages, pageMs: Math.max(LEAST_PAGE_MS, durationMs / pages.length) });
    this.turnPage(performance.now());
  }

  turnPage(sinceMs) {
    const { pages, pageMs } = this.current;
    const said = byId("banner-slot").querySelector(".said");
    said.lastChild.replaceWith(el("message", pages.shift()));
    fit(said.closest(".words"));
    this.current.turnMs = pages.length ? sinceMs + pageMs : Infinity;
  }

  endCombo(tipKeys) {
    if (tipKeys.includes(this.combo?.tip_key)) this.setCombo(null);
  }

  setCombo(credit) {
    this.combo = credit && { ...credit, untilMs: performance.now() + COMBO_MS };
    const parts = credit && [
      el("who", credit.name),
      el("gift", credit.gift_name),
      el("count", `×${grouped(credit.count)}`),
    ];
    fill(byId("combo-slot"), parts && el("combo", ...parts));
  }

  tick(nowMs) {
    if (nowMs > this.combo?.untilMs) this.setCombo(null);
    if (nowMs > this.current?.untilMs) this.hide();
    else if (nowMs > this.current?.turnMs) this.turnPage(this.current.turnMs);
  }

  hide() {
    this.current = null;
    fill(byId("banner-slot"));
    delete document.body.dataset.banner;
  }

  draw(tips) {
    const banner = el("banner frame", ...(tips.length > 1 ? this.shared(tips) : this.single(tips[0])));
    const isCrowd = banner.classList.toggle("crowd", tips.length > MOST_WITH_PICTURES);
    banner.classList.toggle("shared", tips.length > 1);
    banner.classList.toggle("solemn", Boolean(tips[0].solemn));
    if (tips.some((tip) => tip.test)) banner.append(el("tag", "テスト TEST"));
    else if (tips.some((tip) => tip.mock)) banner.append(el("tag", "モック MOCK"));
    if (tips[0].effects.includes("sparkle")) {
      banner.append(el("sparkles", ...Array.from({ length: 6 }, () => icon(this.sprites.url("fx.sparkle")))));
    }
    document.body.dataset.banner = banner.dataset.size = tips[0].size;
    fill(byId("banner-slot"), banner);
    if (tips.length > 1) fitNames(banner.querySelector(".tippers"), isCrowd ? MOST_ROWS.crowd : MOST_ROWS.shared);
    else {
      banner.querySelectorAll(".words, .caption").forEach(fit);
      fitName(banner.querySelector(".who"));
    }
  }

  single(tip) {
    const amount = [shorten(paid(tip), 24), tip.tips > 1 && `+${tip.tips - 1}`].filter(Boolean).join(" ");
    const thanks = tip.solemn ? "ありがとう Thank you" : "ありがとう！ Thank you!";
    const said = el("said", amount && el("amount", amount), el("thanks", thanks));
    return [
      this.gift(tip),
      el(
        "words",
        el("headline", el("who", tip.name)),
        said,
        tip.notice && el("notice", ...inBoth(tip.notice)),
      ),
    ];
  }

  gift({ item_id: bought, fund_item_id: funded }) {
    const itemId = bought ?? funded;
    const caption = itemId && el("caption", ...inBoth((bought ? itemName : fundName)(this.show, itemId)));
    return this.marked(el("gift", itemIcon(this.sprites, itemId), caption), bought);
  }

  marked(node, boughtId) {
    if (boughtId) {
      node.classList.add("item");
      node.dataset.itemId = boughtId;
    }
    return node;
  }

  shared(tips) {
    const names = tips.map(({ item_id: itemId, name, tips: count }) => {
      const gift = this.marked(el("gift", itemIcon(this.sprites, itemId)), itemId);
      return el("tipper", gift, el("who", name), count > 1 && el("times", `×${count}`));
    });
    const thanks = tips[0].solemn ? "みんなありがとう Thank you all" : "みんなありがとう！ Thank you all!";
    return [el("thanks", thanks), el("tippers", ...names)];
  }
}
