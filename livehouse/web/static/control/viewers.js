// Recent viewers, muting them, and removing their messages.

import { get, post, refresh } from "../common/api.js";
import { action, badge, both, button, byId, draw, el } from "../common/dom.js";
import { onStatus } from "./sections.js";

const WARNING = [
  "今後のコメントを無視し、過去の名前とメッセージを消去します（投げ銭は入金されます）。消去は元に戻せません。",
  "Their comments will be ignored, and their name and past messages erased for good. Their tips are still credited.",
].join("\n");

const REMOVAL_WARNING = [
  "このメッセージを画面と記録から消去します。元に戻せません。配信サイトのチャットには残ります。",
  "This message will be erased for good, from the screen and the records. It stays in the platform's chat.",
].join("\n");

async function updateMuted() {
  if (!byId("muted-box").open) return;
  draw(byId("muted"), await get("api/control/muted"), (viewers) => viewers.map(mutedRow));
}

async function setMuted(viewerKey, muted) {
  await post("api/control/mute", { viewerKey, muted });
  await updateMuted();
}

export const mutedBadge = () => badge("bad", both("ミュート中", "Muted"));

export function muteButton({ viewer_key: viewerKey, name, muted }) {
  if (muted) {
    return button("slim", both("解除", "Unmute"), async () => {
      await setMuted(viewerKey, false);
      return both("解除しました", "Unmuted");
    });
  }
  return button("slim.mute", both("ミュート", "Mute"), async () => {
    if (!confirm(`${name} (${viewerKey})\n${WARNING}`)) return;
    await setMuted(viewerKey, true);
    return both("ミュートしました", "Muted");
  });
}

export function removeButton(messageKey, name, words) {
  return button("slim.remove", both("発言を削除", "Remove message"), async () => {
    if (!confirm(`${name}: ${words}\n${REMOVAL_WARNING}`)) return;
    await post("api/control/remove", { messageKey });
    return both("削除しました", "Removed");
  });
}

function mutedRow({ viewer_key: viewerKey, name }) {
  const unmute = muteButton({ viewer_key: viewerKey, muted: true });
  return el("li", el("div.grow", el("p", el("bdi", name)), el("p.hint", el("bdi", viewerKey))), unmute);
}

function recentRow(viewer) {
  const platform = viewer.viewer_key.split(":")[0];
  const marks = [
    viewer.muted && mutedBadge(),
    viewer.blocked && badge("warn", both("ブロック", "Blocked")),
    viewer.on_air && badge("warn", both("画面に出た", "was on air")),
  ];
  const name = el("bdi", viewer.name || viewer.viewer_key);
  const who = el("p", name, " ", el("small", platform), ...marks.flatMap((mark) => [" ", mark]));
  const words = el("p.hint", el("bdi", viewer.blocked || viewer.said));
  const remove = viewer.message_key && removeButton(viewer.message_key, viewer.name, viewer.said);
  return el("li", el("div.grow", who, words), el("div.buttons", remove, muteButton(viewer)));
}

let isAiming = false;
const list = byId("viewers");
// The list holds still under a moving mouse, or a click would land on someone else.
list.onpointermove = ({ pointerType }) => (isAiming = pointerType === "mouse");
list.onpointerleave = list.onclick = () => (isAiming = false);
byId("find").oninput = byId("only-blocked").oninput = () => ((isAiming = false), refresh());
byId("muted-box").ontoggle = action(updateMuted);

onStatus(async () => {
  const viewers = await get("api/control/viewers", {
    find: byId("find").value,
    blocked: byId("only-blocked").checked,
  });
  if (!isAiming) draw(list, viewers, () => viewers.map(recentRow));
});
