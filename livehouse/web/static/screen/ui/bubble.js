// The bubble by a speaker's head. It keeps clear of the cards; the subtitle has its words in any case.

import { byId, cardBoxes, el, fill, owned, shorten } from "./dom.js";

const MOST_CHARS = { ja: 16, en: 30 };
const EDGE_PX = 24;
const CLEAR_PX = 14;
const TAIL_PX = 20;
// From the middle of a head to a bubble beside it.
const BESIDE_PX = 72;

// A bubble holds the opening sentence, or failing that the opening clause.
function opening({ ja, en }) {
  const text = ja || en;
  // Latin letters, as of a name, are about half as wide.
  const most = ja ? MOST_CHARS.ja + Math.floor(ja.slice(0, MOST_CHARS.en).replace(/[^ -~]/g, "").length / 2) : MOST_CHARS.en;
  const sentence = /^.{3,}?([。！？!?]+|\.+(?= |$))/u.exec(text)?.[0] ?? text;
  const clause = sentence.length > most && /^(.{3,})[、,]/u.exec(sentence.slice(0, most));
  return clause ? `${clause[1]}…` : shorten(sentence, most);
}

export class Bubble {
  constructor(text, character) {
    this.node = owned(el("bubble", opening(text)), character);
    this.node.style.visibility = "hidden";
    fill(byId("bubble-slot"), this.node);
    [this.width, this.height] = [this.node.offsetWidth, this.node.offsetHeight];
    this.findCards();
  }

  findCards() {
    this.stageWidth = byId("stage").offsetWidth;
    this.cards = cardBoxes(CLEAR_PX);
  }

  isFree({ left, top }) {
    const [right, bottom] = [left + this.width, top + this.height];
    const isUnder = (card) =>
      left < card.right && card.left < right && top < card.bottom && card.top < bottom;
    return left >= EDGE_PX && right <= this.stageWidth - EDGE_PX && !this.cards.some(isUnder);
  }

  // Over the head, or slid along while its tail can still point there; else beside the head; else nowhere.
  point([x, y]) {
    if (x === this.x && y === this.y && this.cards === this.placedAmong) return;
    Object.assign(this, { x, y, placedAmong: this.cards });
    const { node, width, height } = this;
    const centred = x - width / 2;
    const edges = [{ right: EDGE_PX, left: this.stageWidth - EDGE_PX }, ...this.cards];
    const above = [centred, ...edges.flatMap(({ left, right }) => [right + 1, left - width - 1])]
      .filter((left) => Math.abs(left - centred) <= Math.max(0, width / 2 - EDGE_PX))
      .sort((a, b) => Math.abs(a - centred) - Math.abs(b - centred))
      .map((left) => ({ left, top: y - TAIL_PX - height, tail: "down" }));
    const beside = [
      { left: x + BESIDE_PX, top: y + CLEAR_PX, tail: "left" },
      { left: x - BESIDE_PX - width, top: y + CLEAR_PX, tail: "right" },
    ];
    const place = [...above, ...beside].find((each) => this.isFree(each));
    node.style.visibility = place ? "" : "hidden";
    if (!place) return;
    // Following a walker is cheap only while nothing but the transform changes.
    const tailPx = Math.round(centred - place.left);
    if (place.tail !== node.dataset.tail) node.dataset.tail = place.tail;
    if (tailPx !== this.tailPx) node.style.setProperty("--tail", `${(this.tailPx = tailPx)}px`);
    node.style.transform = `translate(${Math.round(place.left)}px, ${Math.round(place.top)}px)`;
  }
}
