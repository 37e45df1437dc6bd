// The rotating panel: how to play, and what can be bought.

import { byId, el, fill, fit, icon, inBoth, itemIcon } from "./dom.js";
import { price } from "./prices.js";

const ITEMS_A_PAGE = 3;
const SHOP_TURNS_BETWEEN_HINTS = 2;

function inSeason(season, monthDay) {
  if (!season) return true;
  const [from, to] = season;
  return from <= to ? from <= monthDay && monthDay <= to : from <= monthDay || monthDay <= to;
}

export class Panel {
  constructor({ sprites, clock }) {
    Object.assign(this, { sprites, clock, turn: -1, shopPage: -1 });
  }

  forSale() {
    const { monthDay } = this.clock.read();
    return Object.entries(this.show.items)
      .filter(
        ([id, { kind, season }]) =>
          inSeason(season, monthDay) && (kind === "consumable" || !this.inventory[id]),
      )
      .sort(([, a], [, b]) => a.price - b.price);
  }

  turnPage() {
    this.turn += 1;
    if (this.isShop) this.shopPage += 1;
    this.draw();
  }

  // Three wares are read in half a turn. A hint needs all of it.
  leaf() {
    if (!this.isShop) return;
    this.shopPage += 1;
    this.draw();
  }

  get isShop() {
    return !this.show.hints.length || this.turn % (SHOP_TURNS_BETWEEN_HINTS + 1) !== SHOP_TURNS_BETWEEN_HINTS;
  }

  draw() {
    if (this.turn < 0) return;
    const items = this.forSale();
    byId("panel").hidden = false; // to be measured: the board then decides
    fill(byId("panel"), ...(items.length ? (this.isShop ? this.shop(items) : this.hint(items)) : []));
    byId("panel").querySelectorAll(".caption, .words").forEach(fit);
  }

  // Every page runs from cheap to dear, so that there is always something within reach.
  shop(items) {
    const pages = Math.ceil(items.length / ITEMS_A_PAGE);
    const wares = items
      .filter((_, i) => i % pages === this.shopPage % pages)
      .map(([id, { name, price: lc }]) => {
        const ware = el(
          "ware",
          itemIcon(this.sprites, id),
          el("caption", ...inBoth(name)),
          el("price", price(lc, this.unit, this.show.lc_per_coin)),
        );
        ware.dataset.itemId = id;
        return ware;
      });
    return [el("title", "おくりもの ", el("en", "Gifts")), el("wares", ...wares)];
  }

  hint(items) {
    const { hints } = this.show;
    const { picture: sprite, text } = hints[Math.floor(this.turn / (SHOP_TURNS_BETWEEN_HINTS + 1)) % hints.length];
    const [id, { name }] = items.find(([, { kind }]) => kind === "permanent") ?? items[0];
    const picture = sprite ? icon(this.sprites.url(sprite)) : itemIcon(this.sprites, id);
    const words = inBoth({ ja: text.ja.split("{item}").join(name.ja), en: text.en.split("{item}").join(name.en) });
    return [el("title", "あそびかた ", el("en", "How to play")), el("hint", picture, el("words", ...words))];
  }
}
