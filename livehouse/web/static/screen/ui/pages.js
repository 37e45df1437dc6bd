// Cuts a long line into pages that each fit their box, and shares its time among them.

const PAGE_CHARS = { ja: 44, en: 120 };
const MOST_PAGES = 12;
// How much better than any other gap between words each is as a place to cut, in pages.
const PAUSES = [
  [/[。！？!?.]\s*$/, 0.3],
  [/[、，,]\s*$/, 0.2],
  [/\s$/, 0.1],
];
// What is never cut: a word of Latin letters, and a name that its honorific gives away.
const WHOLE = /[!-~][ -~]{0,31}(さん|ちゃん|くん)|[!-~]+|[^、。！？!?\s]{1,12}?(さん|ちゃん|くん)/gu;
const CLOSING = /^[、。，！？」』）…ー〜]/;
const words = new Intl.Segmenter("ja", { granularity: "word" });

function gapsIn(text, names) {
  const spans = [...text.matchAll(WHOLE)].map((match) => [match.index, match.index + match[0].length]);
  for (const name of names.filter(Boolean))
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
      spans.push([at, at + name.length]);
  return [...words.segment(text)]
    .filter(
      ({ index, segment }) =>
        !CLOSING.test(segment) && !spans.some(([from, to]) => from < index && index < to),
    )
    .map(({ index }) => index);
}

// Near-equal parts. Text with too few gaps has fewer.
function cut(text, count, gaps) {
  const size = text.length / count;
  const edges = [0];
  for (let part = 1; part < count; part++) {
    const cost = (at) =>
      Math.abs(at / size - part) - (PAUSES.find(([pause]) => pause.test(text.slice(0, at)))?.[1] ?? 0);
    edges.push(gaps.filter((at) => at > edges.at(-1)).sort((a, b) => cost(a) - cost(b))[0] ?? text.length);
  }
  return edges.map((edge, part) => text.slice(edge, edges[part + 1]).trim());
}

// The fewest pages that each `fits`. No page ends inside one of the `names`.
export function paginate({ ja, en }, names, fits) {
  const gaps = [ja, en].map((text) => gapsIn(text, names));
  let count = Math.max(1, Math.ceil(ja.length / PAGE_CHARS.ja), Math.ceil(en.length / PAGE_CHARS.en));
  for (; ; count++) {
    const [japanese, english] = [ja, en].map((text, i) => cut(text, count, gaps[i]));
    const pages = japanese
      .map((text, i) => ({ ja: text, en: english[i] }))
      .filter((page) => page.ja || page.en);
    if (!pages.length) return [{ ja, en, endShare: 1 }];
    if (count >= MOST_PAGES || pages.every(fits))
      return pages.map((page, i) => ({ ...page, endShare: (i + 1) / pages.length }));
  }
}

// Each has `most` characters or fewer. They part between words, if that can be done.
export function inPages(text, most) {
  const gaps = gapsIn(text, []);
  const least = Math.ceil(text.length / most);
  for (let count = least; count <= least + 2; count++) {
    const pages = cut(text, count, gaps).filter(Boolean);
    if (pages.every((page) => page.length <= most)) return pages;
  }
  return text.match(new RegExp(`.{1,${most}}`, "gsu"));
}
