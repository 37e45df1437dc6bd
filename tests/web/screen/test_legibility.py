"""What a viewer with a phone can read, and the board that the mechanics' panels share."""

from itertools import groupby, pairwise

import pytest
from playwright.async_api import expect

from livehouse.core.events import Banner, BannerShown, FundChanged, Quote, SceneStarted
from livehouse.core.show import Text
from tests.web.screen.test_layout import BOXES, assert_tidy, fill_the_house, overlap

PHONE = (390, 844)
# Each piece of text that is up: its size on the glass, and whether an edge cuts through any of its lines.
TEXTS = """() => {
  document.getAnimations().forEach((animation) => animation.cancel());
  const stage = document.getElementById("stage");
  const scale = stage.getBoundingClientRect().width / stage.offsetWidth;
  const [walker, found] = [document.createTreeWalker(stage, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    const { data: text, parentElement: parent } = walker.currentNode;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    const lines = [...range.getClientRects()];
    if (!text.trim() || !lines.length || getComputedStyle(parent).visibility !== "visible") continue;
    const [px, edges] = [parseFloat(getComputedStyle(parent).fontSize) * scale, []];
    for (let node = parent; node !== document.body; node = node.parentElement) {
      const { top, bottom, height } = node.getBoundingClientRect();
      if (height && getComputedStyle(node).overflowY === "hidden") edges.push(top, bottom);
    }
    const cuts = ({ top, bottom }) => edges.some((y) => top + px / 5 < y && y < bottom - px / 5);
    found.push({ text, px, sliced: lines.some(cuts) });
  }
  return found;
}"""
NOTICE = Text(
    "「こたつ」はもうあるので、別の品を選びました",
    "They already have the kotatsu, so they picked something else.",
)
MESSAGE = "いつも楽しく見ています！寒くなってきたので、ふたりとイヴちゃんに、こたつを買ってあげてください。"
WEDDING = {"kind": "story", "id": "wedding", "title": Text("結婚式", "The wedding"), "room": "bedroom"}


def panel(ja, en, *rows, urgent=False):
    rows = [{"label": {"ja": ja, "en": en}, "value": value, "share": share} for ja, en, value, share in rows]
    return {"title": {"ja": ja, "en": en}, "rows": rows, "urgent": urgent}


DISHES = ("カレー", "curry"), ("なべ", "hotpot"), ("ぎょうざ", "gyoza"), ("オムライス", "omurice")
PANELS = {
    "heard": panel("読んでいます", "Heard", ("ねこまんま、Yuki", "", "", None)),
    "week": panel("今週", "This week", ("金曜日はサラの誕生日です", "Friday is Sara's birthday", "", None)),
    "goal": panel("目標", "Saving up", ("温泉旅行", "hot spring trip", "3,200 / 20,000", 0.16)),
    "asleep": panel("ジョンは寝ています", "John is asleep"),
    "notice": panel("お知らせ", "Notice", *[("長" * 60, "Long words. " * 5, "", None)] * 4),
    "vote": panel(
        "今夜のごはんは？",
        "What's for dinner?",
        *((f"{n} {ja}", en, str(3 * n), n / 10) for n, (ja, en) in enumerate(DISHES, 1)),
        urgent=True,
    ),
}


def add_to_the_cast(screen):
    for who, name, like in (("aki", "アキ", "john"), ("haru", "ハルカ", "sara"), ("mike", "ミケ", "eve")):
        names = {"ja": name, "en": who.title()}
        screen.show["characters"][who] = screen.show["characters"][like] | {"name": names}
        screen.state["characters"][who] = dict(screen.state["characters"][like])


async def assert_legible(page):
    await assert_tidy(page)
    texts = await page.evaluate(TEXTS)
    assert [each["text"] for each in texts if each["sliced"]] == []
    if page.viewport_size["width"] == PHONE[0]:
        assert [each for each in texts if each["px"] < 11] == []
    return " ".join(each["text"] for each in texts)


async def up(page):
    return await page.locator(".mechanic:visible, #panel:visible").evaluate_all(
        "(all) => all.map((node) => node.dataset.mechanic ?? node.id)"
    )


@pytest.mark.parametrize(("layout", "crowded"), [(PHONE, False), (PHONE, True), ((960, 540), True)])
async def test_everything_can_be_read_and_a_notice_leaves_the_message_whole(screen, layout, crowded):
    fill_the_house(screen, "いつも見ているねこまんま")
    if crowded:
        add_to_the_cast(screen)
    page = await screen.open(layout)
    await screen.wait()
    assert "おくりもの" in await assert_legible(page)

    screen.tip(
        "いつも見ているねこまんま", 500, item_id="massage_chair", message=MESSAGE, notice=NOTICE, mock=True
    )
    comment = Quote("k", "youtube", "ねこまんま", MESSAGE * 2, "ja")
    screen.say(MESSAGE * 2, "Wonderful, marvellous words. " * 8, "reply", comment=comment)
    await screen.wait()
    shown = await assert_legible(page)
    assert all(text in shown for text in (MESSAGE, NOTICE.ja, NOTICE.en))

    rose = {"platform": "tiktok", "amount": "1", "currency": "TIKTOK_COINS", "lc": 2, "size": "small"}
    for count in (9, 28):
        roses = [Banner(tip_key=str(n), name=f"ねこ{n}", effects=(), **rose) for n in range(count)]
        screen.event(BannerShown, banners=roses, tips=[2] * count, tip_keys=(), duration_ms=3000)
        await screen.wait()
        assert f"ねこ{count - 1}" in await assert_legible(page)


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
async def test_panels_take_turns_and_an_urgent_one_is_up_at_once_and_most_of_the_time(screen, layout):
    fill_the_house(screen, "Yuki")
    page = await screen.open(layout)
    await screen.wait()
    screen.change(panels=PANELS)
    await screen.wait()
    turns = []
    for _ in range(50):
        if len(turns) % 5 in (0, 4):
            await assert_legible(page)
        turns.append(await up(page))
        await screen.wait(9.1, step_s=9.1)
    assert all("vote" in turn for at, turn in enumerate(turns) if at % 5 < 4)
    assert {name for turn in turns for name in turn} == {*PANELS, "panel"}
    assert max(map(len, turns)) > 1
    screen.change(panels={})
    await screen.wait()
    assert await up(page) == ["panel"]


async def test_a_raid_does_not_hide_a_vote(screen):
    fill_the_house(screen, "Yuki")
    screen.change(panels={"vote": PANELS["vote"], "week": PANELS["week"]})
    page = await screen.open(PHONE)
    await screen.wait()
    seen = []
    for _ in range(6):
        screen.tip("いつも見ているねこまんま", 5000, item_id="car", message=MESSAGE, notice=NOTICE)
        await screen.wait(5, step_s=5)
        seen.append(await up(page))
    assert seen == [[]] * 2 + [["vote"]] * 4
    screen.say(MESSAGE, "Thank you!", "thanks")
    await screen.wait()
    await assert_legible(page)


async def test_the_full_fund_has_its_card_after_the_banner_even_in_a_scene(screen):
    screen.change(panels={"vote": PANELS["vote"]})
    page = await screen.open(PHONE)
    screen.event(SceneStarted, **WEDDING)
    screen.event(FundChanged, item_id="wedding", lc=30_000, price=30_000, status="full")
    for _ in range(3):
        screen.tip("Yuki", 5000)
        await screen.wait(2.5)
        await expect(page.locator(".scene-title")).to_be_hidden()
    seen = []
    for _ in range(26):
        await screen.wait(1, step_s=1)
        seen += await page.locator(
            ".scene-title:visible .en, .mechanic:visible .title .en"
        ).all_text_contents()
    assert list(dict.fromkeys(seen))[1:] == ["The wedding", "What's for dinner?"]
    assert sum("fund is full" in text for text in seen) >= 5


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
async def test_no_bubble_lies_under_a_card(screen, layout):
    fill_the_house(screen, "Yuki")
    screen.change(john={"room": "study", "action": "rest"}, panels={"vote": PANELS["vote"]})
    page = await screen.open(layout)
    bubbles = 0
    for begin in (
        lambda: None,
        lambda: screen.event(SceneStarted, **WEDDING | {"room": "study", "id": ""}),
        lambda: screen.tip("Yuki", 5000, item_id="car", message=MESSAGE, notice=NOTICE),
    ):
        begin()
        for _ in range(4):
            screen.say("ずっといっしょにいようね、サラ。")
            await screen.wait(0.75, step_s=0.25)
            cards = await page.evaluate(BOXES, ".frame")
            for bubble in await page.evaluate(BOXES, ".bubble"):
                bubbles += 1
                assert [card["name"] for card in cards if overlap(card, bubble)] == []
    assert bubbles >= 8


async def test_paging_never_splits_a_name_and_loses_no_word(screen):
    page = await screen.open(PHONE)
    names = ["夜ふかし、ねこ。まんま", "Mr. Big Cat"]
    lines = [
        {
            "ja": f"{'あの' * n}{names[0]}さんと田中はな子さん、mary ann leeさん{'本当に' * 9}",
            "en": f"{'oh ' * 3 * n}{names[1]}{' yes' * 18}",
        }
        for n in range(3, 25)
    ]
    paged = await page.evaluate(
        """async ([lines, names]) => {
          const { paginate } = await import("./static/screen/ui/pages.js");
          return lines.map((line) => paginate(line, names, () => true));
        }""",
        [lines, names],
    )
    for line, pages in zip(lines, paged, strict=True):
        assert len(pages) > 1
        assert "".join(each["ja"] for each in pages) == line["ja"]
        assert " ".join(each["en"] for each in pages) == line["en"]
        for name in (*names, "mary ann leeさん"):  # the last is known only by its honorific
            assert any(name in each["ja"] + each["en"] for each in pages)

    screen.tip(names[0], 500)
    screen.say(f"{'あの' * 10}{names[0]}さん{'本当に' * 7}", kind="thanks")
    await screen.wait()
    first = await page.locator(".subtitle .ja").text_content()
    assert names[0] in first or "夜" not in first


async def test_the_speakers_tag_is_in_the_lines_language(screen):
    page = await screen.open(PHONE)
    for ja, tag in (("", "John"), ("やあ", "ジョン")):
        screen.say(ja, "Hello")
        await expect(page.locator(".speaker .name")).to_have_text(tag)


async def test_a_korean_name_is_drawn_with_a_shipped_font(screen):
    page = await screen.open(PHONE)
    screen.tip("김민준똠ㅋㅋ", 500)
    await screen.wait()
    await page.evaluate("document.fonts.ready")
    fonts = await screen.fonts_of(".banner .who")
    assert [(font["isCustomFont"], font["glyphCount"]) for font in fonts] == [(True, 6)]


async def test_four_who_talk_in_one_room_stand_apart(screen):
    add_to_the_cast(screen)
    page = await screen.blank()
    places = """async ([state, show, room, talkers]) => {
      const { Places } = await import("./static/screen/world/places.js");
      const { plan } = await (await fetch("api/pictures")).json();
      const places = new Places(plan, { owns: () => false, find: () => undefined });
      places.actors = Object.entries(show.characters)
        .map(([id, { pet, looks }]) => ({ id, isPet: !!pet, looks }));
      for (const id of talkers) Object.assign(state.characters[id], { room, action: "talk" });
      const goals = places.assign(state.characters, show.actions, null);
      return talkers.map((id) => goals[id].at[0]).sort((a, b) => a - b);
    }"""
    for character in screen.state["characters"].values():
        character["room"] = "outside"
    for room in screen.show["actions"]["talk"]["rooms"]:
        for talkers in (["sara", "haru"], ["john", "aki", "haru"], ["john", "sara", "aki", "haru"]):
            xs = await page.evaluate(places, [screen.state, screen.show, room, talkers])
            assert min(b - a for a, b in pairwise(xs)) >= 20, (room, xs)


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
@pytest.mark.parametrize(
    "message",
    ["I have watched every day since my operation, and you kept me company. " * 3, MESSAGE * 6, "w" * 200],
)
async def test_a_long_message_is_paged_to_its_end(screen, layout, message):
    page = await screen.open(layout)
    fields = {"platform": "youtube", "amount": "5000", "currency": "JPY", "lc": 5000, "size": "large"}
    banner = Banner(tip_key="k", name="Mika", effects=(), item_id="tv", message=message.strip(), **fields)
    screen.event(BannerShown, banners=[banner], tips=[1], tip_keys=(), duration_ms=20_000)
    pages = {}
    for _ in range(9):
        await screen.wait(2, step_s=2)
        await assert_legible(page)
        node = await page.locator(".banner .message").element_handle()
        pages[await node.evaluate("(node) => node.number ??= performance.now()")] = await node.text_content()
    assert "".join("".join(pages.values()).split()) == "".join(message.split())


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
@pytest.mark.parametrize("count", [5, 9, 28])
async def test_long_names_in_a_crowd_can_be_told_apart(screen, layout, count):
    page = await screen.open(layout)
    names = [
        f"@{('long_viewer_name_here_', 'ながいなまえのしちょうしゃさん')[n % 2]}{n:02}" for n in range(count)
    ]
    fields = {"platform": "youtube", "amount": "200", "currency": "JPY", "lc": 200, "size": "medium"}
    banners = [Banner(tip_key=name, name=name, effects=(), **fields) for name in names]
    screen.event(BannerShown, banners=banners, tips=[1] * count, tip_keys=(), duration_ms=3000)
    await screen.wait()
    await assert_legible(page)
    shown = await page.locator(".banner .who").evaluate_all(
        "(nodes) => nodes.filter((one) => one.scrollWidth <= one.clientWidth).map((one) => one.textContent)"
    )
    assert len(set(shown)) == count and (count > 5 or shown == names)


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
async def test_a_long_handle_is_whole_on_the_largest_banner(screen, layout):
    page = await screen.open(layout)
    for name in ("@christopher_montgomery1987", "@田中家の三男坊チャンネル登録よろしく"):
        screen.tip(name, 5000, item_id="wagyu", message="love you guys")
        await screen.wait()
        await assert_legible(page)
        whole = "(one) => one.scrollWidth <= one.clientWidth + 2 && one.textContent"
        assert await page.locator(".banner .who").evaluate(whole) == name


@pytest.mark.parametrize("layout", [PHONE, (960, 540)])
async def test_a_tips_message_beside_a_line_is_paged_to_its_end(screen, layout):
    page, message = await screen.open(layout), f"{MESSAGE} I have watched every night since my operation." * 2
    quote = Quote("k", "youtube", "@beth_from_the_coast", message, "en")
    screen.say("ありがとう。", "Thank you.", "thanks", comment=quote, duration_ms=20_000)
    pages = []
    for _ in range(19):
        await screen.wait(1, step_s=1)
        shown = "(one) => one.scrollHeight <= one.clientHeight + 2 && one.lastChild.textContent"
        pages.append(await page.locator(".quote .lines").evaluate(shown))
    assert "".join("".join(text for text, _ in groupby(pages)).split()) == "".join(message.split())
