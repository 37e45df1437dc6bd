// The showrunner's desk: topic, cues, happenings, votes and notices; and text to paste under the stream.

import { get, post } from "../common/api.js";
import { action, both, button, draw, el, valuesOf, warning } from "../common/dom.js";
import { addCard, onStatus } from "./sections.js";

const field = (ja, en, control) => el("label.grow", both(ja, en), control);
// With no maxLength, which would cut what is pasted and say nothing. The house refuses what is too long.
const input = (name, more) => Object.assign(el("input"), { name, autocomplete: "off" }, more);
const select = (name) => Object.assign(el("select"), { name });
const area = (more) => Object.assign(el("textarea"), more);
const inBoth = () => [field("日本語", "Japanese", input("ja")), field("英語", "English", input("en"))];
const hint = (ja, en) => el("p.hint", ja, el("br"), en);
const send = (path, body = {}) => post(`api/control/show/${path}`, body);

// What was typed stays if it is refused.
function form(id, [ja, en], done, fields, { path = id, bodyOf = (values) => values, also } = {}) {
  const node = el("form", ...fields, el("div.row", el("button.main.grow", both(ja, en)), also));
  node.onsubmit = action(async () => {
    await send(path, bodyOf(valuesOf(node)));
    for (const typed of node.querySelectorAll("input:not([type=number]), textarea")) typed.value = "";
    return both(...done);
  });
  return Object.assign(node, { id: `show-${id}` });
}

const undo = (ja, en, path, done) => button("grow", both(ja, en), async () => (await send(path), both(...done)));
const part = (id, ja, en, ...children) =>
  Object.assign(el("details", el("summary", both(ja, en)), el("div.stack", ...children)), { id: `show-${id}-box` });

// "カレー | curry" is one text in two languages.
function textOf(typed = "") {
  const [ja, ...en] = typed.split(/[|｜]/);
  return { ja: ja.trim(), en: en.join(" ").trim() };
}

const lists = { characters: [select("character"), select("character")], happenings: [select("happening")], questions: [select("question")] };
const now = Object.assign(el("ul.list"), { id: "show-now" });
const missed = Object.assign(el("div"), { id: "show-missed", role: "status" });
const pastes = el("div.stack");
const SENT = ["伝えました", "Sent"];
const OPENED = ["投票を始めました", "The vote is open"];

addCard(
  "right",
  "show",
  ["演出", "Showrunner"],
  now,
  part("topic", "今日のお題", "Today's topic",
    form("topic", ["お題にする", "Set the topic"], ["お題を設定しました", "The topic is set"], inBoth(), {
      also: undo("なしにする", "Drop it", "topic", ["お題をなくしました", "There is no topic"]),
    }),
    hint("0時まで画面に出て、話題になります。片方の言語だけでも使えます。", "It is shown and talked about until midnight. One language will do."),
  ),
  part("cue", "指示を出す", "Give a cue",
    form("cue", ["指示する", "Give the cue"], SENT, [
      field("だれに", "Who", lists.characters[0]),
      field("指示", "Cue", input("text", { required: true, placeholder: "子どものころの夢を話して" })),
    ]),
    missed,
    hint("自分の言葉で応えます。指示そのものは読み上げません。", "They follow it in their own words, and never read it out."),
  ),
  part("line", "セリフを言わせる", "An exact line",
    form("line", ["言わせる", "Say it"], SENT, [field("だれが", "Who", lists.characters[1]), ...inBoth()]),
  ),
  part("happening", "できごと", "A happening",
    form("happening", ["起こす", "Start it"], ["始めました", "Started"], [field("できごと", "Happening", lists.happenings[0])]),
  ),
  part("vote", "投票", "A vote",
    form("vote", ["投票を始める", "Open the vote"], OPENED, [field("質問", "Question", lists.questions[0])], {
      also: undo("いま締め切る", "Close it now", "close-vote", ["締め切りました", "Closed"]),
    }),
    form("own-vote", ["この質問で始める", "Ask your own"], OPENED, [
      field("自分の質問", "Your question", input("title", { required: true, placeholder: "海と山、どっち？ | Sea or hills?" })),
      field("選択肢（1行にひとつ）", "Options, one a line", area({ name: "options", rows: 3, required: true, placeholder: "海 | sea\n山 | hills" })),
    ], {
      path: "vote",
      bodyOf: ({ title, options }) => ({ title: textOf(title), options: options.split("\n").filter((line) => line.trim()).map(textOf) }),
    }),
  ),
  part("notice", "お知らせ", "A notice",
    form("notice", ["掲示する", "Post it"], ["掲示しました", "Posted"], [
      ...inBoth(),
      field("表示する分数", "Minutes", input("minutes", { type: "number", min: 1, max: 1440, value: 10 })),
    ], { also: undo("下げる", "Take it down", "notice", ["お知らせを下げました", "Taken down"]) }),
  ),
  part("paste", "概要欄と固定コメント", "Description and pinned comment", pastes),
);

function paste(id, ja, en, value, rows) {
  const text = area({ id: `paste-${id}`, value, rows, readOnly: true });
  const copy = button("slim", both("コピー", "Copy"), async () => {
    text.select();
    try {
      await navigator.clipboard.writeText(value);
    } catch {
      return warning("選択しました。手動でコピーしてください。", "It is selected: copy it by hand."); // plain http has no clipboard
    }
    return both("コピーしました", "Copied");
  });
  return el("div.stack", field(ja, en, text), copy);
}

let isLoaded = false;

async function load() {
  const { description, pinned, ...choices } = await get("api/control/show");
  for (const [kind, selects] of Object.entries(lists)) {
    const options = () => Object.entries(choices[kind]).map(([id, { ja, en }]) => new Option(`${ja} ${en}`, id));
    for (const node of selects) node.replaceChildren(...options());
  }
  pastes.replaceChildren(
    paste("description", "概要欄", "Description", `${description.ja}\n\n${description.en}`, 8),
    paste("pinned-ja", "固定コメント（日本語）", "Pinned comment, Japanese", pinned.ja, 3),
    paste("pinned-en", "固定コメント（英語）", "Pinned comment, English", pinned.en, 3),
  );
  isLoaded = true;
}

function panelRow({ title, rows }) {
  const told = rows.map(({ label, value }) => el("p.hint", el("bdi", `${label.ja} ${label.en}`), value && `: ${value}`));
  return el("li", el("div.grow", el("p", both(title.ja, title.en)), ...told));
}

const missedCue = (text) =>
  el("div", el("h3", el("bdi", text)), hint(
    "AIが応えなかったため、この指示は実行されていません。もう一度出すか、セリフを言わせてください。",
    "The model did not take this cue, so nothing was said. Give it again, or use an exact line.",
  ));

onStatus(async ({ state: { panels }, missed_cue: cue }) => {
  draw(missed, [cue].filter(Boolean), (cues) => cues.map(missedCue));
  draw(now, [panels.votes, panels.notices, panels.showrunner].filter(Boolean), (up) => up.map(panelRow));
  if (!isLoaded) await load();
});
