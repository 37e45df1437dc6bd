// One line at a time: its subtitle, the comment that it answers, and the bubble over the speaker.

import { Bubble } from "./bubble.js";
import { byId, el, fill, fit, icon, inBoth, owned, setText, shorten, spills } from "./dom.js";
import { inPages, paginate } from "./pages.js";

// So that the next line takes this one's place with no blink between.
const LINGER_MS = 200;
const MOST_QUOTE_CHARS = 120;
const LEAST_QUOTE_CHARS = 10;
// Another page is better than smaller type than this.
const LEAST_FIT = 0.75;
const MOST_NAMES = 500;

// A tip's message was paid for, so it is paged where a comment would be cut.
function messagePages(quote, message) {
  const fits = (page) => (setText(quote.querySelector(".text"), page), !spills(quote.firstChild));
  for (let most = MOST_QUOTE_CHARS; ; most -= LEAST_QUOTE_CHARS) {
    const pages = inPages(message, most);
    if (most <= LEAST_QUOTE_CHARS || [...pages].reverse().every(fits)) return pages; // the first stays up
  }
}

export class Subtitles {
  constructor({ sprites, voice, report, onSpeak }) {
    Object.assign(this, { sprites, voice, report, onSpeak, current: null, names: new Set() });
  }

  // The latest names that the page has seen, which a line may say.
  noteName(name) {
    this.names.delete(name);
    this.names.add(name);
    if (this.names.size > MOST_NAMES) this.names.delete(this.names.values().next().value);
  }

  tick(nowMs) {
    this.voice.tick(nowMs);
    if (!this.current) return;
    this.current.bubble.findCards();
    const { pages, page, sinceMs, quote, message } = this.current;
    const shownMs = nowMs - sinceMs;
    const durationMs = Math.max(this.current.line.duration_ms, this.voice.endsMs - sinceMs);
    if (shownMs > durationMs + LINGER_MS) return this.hide();
    if (page + 1 < pages.length && shownMs > pages[page].endShare * durationMs) this.showPage(page + 1);
    const quoted = message[Math.floor((message.length * shownMs) / durationMs)];
    if (quoted) setText(quote.querySelector(".text"), quoted);
  }

  play(line) {
    const nowMs = performance.now();
    this.voice.end();
    const words = el("words");
    const speaker = el(
      "speaker",
      icon(this.sprites.headUrl(line.character, line.emotion), "face"),
      el("name", this.show.characters[line.character].name[line.ja ? "ja" : "en"]),
    );
    const quote = line.comment && this.quote(line.comment);
    const subtitle = el("subtitle frame", speaker, el("speech", quote, words));
    owned(subtitle, line.character).dataset.kind = line.kind;
    fill(byId("subtitle-slot"), subtitle);
    const message = line.kind === "thanks" && line.comment?.text ? messagePages(quote, line.comment.text) : [];
    const cast = Object.values(this.show.characters).flatMap(({ name }) => [name.ja, name.en]);
    const pages = paginate(line, [line.comment?.name, ...this.names, ...cast], (page) => {
      fill(words, ...inBoth(page));
      return fit(words) > LEAST_FIT && !spills(words);
    });
    this.current = { line, words, pages, quote, message, sinceMs: nowMs };
    this.showPage(0);
    this.report({ type: "shown", seq: line.seq });
    this.voice.begin(line, nowMs);
  }

  quote({ name, text }) {
    const parts = [
      icon(this.sprites.url("fx.chat")),
      el("who", name),
      el("text", shorten(text, MOST_QUOTE_CHARS)),
    ];
    return el("quote", el("lines", ...parts));
  }

  showPage(page) {
    const { words, pages, line } = Object.assign(this.current, { page });
    fill(words, ...inBoth(pages[page]));
    fit(words);
    this.current.bubble = new Bubble(pages[page], line.character);
    this.onSpeak(line);
  }

  hide() {
    this.current = null;
    this.voice.end();
    fill(byId("subtitle-slot"));
    fill(byId("bubble-slot"));
    this.onSpeak(null);
  }
}
