// The ledger, a page at a time.

import { download, get, refresh } from "../common/api.js";
import { action, badge, both, byId, draw, el, grouped } from "../common/dom.js";
import { readable } from "../common/refusal.js";
import { correctionButtons } from "./corrections.js";
import { onStatus } from "./sections.js";
import { muteButton, mutedBadge, removeButton } from "./viewers.js";

const KINDS = {
  tip: ["投げ銭", "Tip"],
  purchase: ["購入", "Purchase"],
  wage: ["給料", "Wage"],
  shop: ["買い物", "Shopping"],
  grant: ["付与", "Grant"],
  income: ["収入", "Income"],
  expense: ["支出", "Expense"],
  dismissal: ["取り下げ", "Dismissed"],
  correction: ["訂正", "Correction"],
  refund: ["返金", "Refund"],
  write_off: ["補てん", "Write-off"],
};

const turned = []; // for each page turned past, its oldest entry
let oldest;

function about(row) {
  if (row.kind !== "tip" && row.kind !== "dismissal") {
    return [row.subject ? both(row.subject_ja, row.subject_en) : el("bdi", row.name)];
  }
  const paid = [row.gift_name, readable(row.tip_total), readable(row.currency)].filter(Boolean).join(" ");
  const who = el(
    "p",
    el("bdi", row.name),
    " ",
    el("small", el("bdi", paid)),
    " ",
    row.mock && badge("warn", "mock"),
    " ",
    row.muted && mutedBadge(),
  );
  const remove = row.message && removeButton(row.tip_key, row.name, row.message);
  const buttons = el("div.buttons", ...correctionButtons(row), remove, muteButton(row));
  return [el("div", who, row.message && el("p.hint", el("bdi", row.message))), buttons];
}

function ledgerRow(row) {
  return el(
    "li",
    el("small.time", row.time_jst),
    el("div.kind", both(...(KINDS[row.kind] ?? [row.kind, ""]))),
    el("div.about", ...about(row)),
    el(row.lc < 0 ? "div.lc.spent" : "div.lc", `${row.lc < 0 ? "−" : "+"}${grouped(Math.abs(row.lc))}`),
    el("small.balance", `= ${grouped(row.balance)} LC`),
  );
}

byId("older").onclick = () => {
  if (turned.at(-1) !== oldest) turned.push(oldest);
  refresh();
};
byId("newer").onclick = () => {
  turned.pop();
  refresh();
};
byId("csv").onclick = action(() => download("api/control/ledger.csv", "ledger.csv"));

onStatus(async () => {
  const { rows, more } = await get("api/control/ledger", turned.length ? { before: turned.at(-1) } : {});
  oldest = rows.at(-1)?.entry;
  draw(byId("ledger"), rows, () => rows.map(ledgerRow));
  byId("older").disabled = !more;
  byId("newer").disabled = !turned.length;
});
