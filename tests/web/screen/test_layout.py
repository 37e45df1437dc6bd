from itertools import combinations

import pytest
from playwright.async_api import expect

from livehouse.core.events import Credited, Quote, SceneStarted
from livehouse.core.numbers import MAX_MESSAGE_CHARS, MAX_NAME_CHARS
from livehouse.core.show import Text

LAYOUTS = ("landscape", "portrait")
PARTS = ".frame, #labels span, .combo"
BOXES = """(parts) => {
    document.getAnimations().forEach((animation) => animation.cancel());
    return [...document.querySelectorAll(parts)]
        .filter((node) => node.checkVisibility({visibilityProperty: true}))
        .map((node) => ({name: node.id || node.classList[0], ...node.getBoundingClientRect().toJSON()}));
}"""
CUT_OFF = """() => [
    ...document.querySelectorAll(".words, .caption, .doing, .doing > *, #status, #panel, #cards, #fund")]
    .filter((node) => node.scrollHeight > node.clientHeight + 2 || node.scrollWidth > node.clientWidth + 2)
    .map((node) => node.textContent)"""
LONG_NAME = "あ" * MAX_NAME_CHARS
MARKUP = '<img src=x onerror="document.title=1"><b>&amp;'


def fill_the_house(screen, name):
    screen.greeting.update(mocks=["llm", "platform"], voice={"on": True, "credits": ["VOICEVOX:四国めたん"]})
    screen.change(
        inventory=dict.fromkeys(screen.show["items"], 1),
        balance=99_999_999,
        day=1234,
        love=100,
        funds=[{"item_id": "massage_chair", "lc": 14_999, "price": 15_000}],
        supporters=[{"name": name, "platform": "tiktok", "lc": 50_000, "item_id": "car"}] * 10,
        john={"action": "play_board_game"},
        sara={"action": "warm_up"},
    )


def overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


async def assert_tidy(page):
    boxes = await page.evaluate(BOXES, PARTS)
    size = page.viewport_size
    assert [(a["name"], b["name"]) for a, b in combinations(boxes, 2) if overlap(a, b)] == []
    for box in boxes:
        assert 0 <= box["left"] < box["right"] <= size["width"], box
        assert 0 <= box["top"] < box["bottom"] <= size["height"], box
    assert await page.evaluate(CUT_OFF) == []
    return {box["name"]: box for box in boxes}


@pytest.mark.parametrize("layout", [*LAYOUTS, (1280, 1024), (390, 844)])
async def test_nothing_overlaps_or_is_cut_off_with_everything_at_its_longest(screen, layout):
    fill_the_house(screen, LONG_NAME)
    page = await screen.open(layout)
    await screen.wait()
    assert {"panel", "fund", "supporters", "mock-label", "ai-label"} <= set(await assert_tidy(page))

    notice = Text(
        "「こたつ」はもうあるので、別の品を選びました",
        "They already have the kotatsu, so they picked something else.",
    )
    screen.tip(LONG_NAME, 50_000, item_id="massage_chair", message="長" * MAX_MESSAGE_CHARS, notice=notice)
    screen.event(
        Credited, tip_key="c", name=LONG_NAME, lc=2, count=9999, gift_name="Rose" * 20, streak_open=True
    )
    comment = Quote("k", "youtube", LONG_NAME, "W" * MAX_MESSAGE_CHARS, "en")
    screen.say("長" * 132, "Long words here. " * 21, "reply", comment=comment)
    await screen.wait()
    assert {"banner", "subtitle", "combo"} <= set(await assert_tidy(page))

    screen.event(
        SceneStarted,
        kind="family",
        id="",
        title=Text("こたつから出られない", "Trapped by the kotatsu"),
        room="kitchen",
    )
    await screen.wait(30, step_s=10)
    assert "scene-title" in await assert_tidy(page)


async def test_portrait_keeps_what_matters_clear_of_tiktoks_own_controls(screen):
    fill_the_house(screen, "Yuki")
    page = await screen.open("portrait")
    screen.tip("Yuki", 5000, item_id="television")
    screen.say("長" * 44, "Long words here. " * 7, "thanks")
    await screen.wait()
    boxes = await assert_tidy(page)
    for name in ("status", "ai-label", "mock-label", "banner", "subtitle"):
        assert 200 <= boxes[name]["top"] < boxes[name]["bottom"] <= 1410, name
        assert 80 <= boxes[name]["left"] < boxes[name]["right"] <= 1000, name


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_the_panel_offers_all_in_about_two_minutes_and_explains_the_game(screen, layout):
    screen.change(at="2027-01-04T12:00", inventory={"kotatsu": 1, "bread": 2, "wedding": 1})
    page = await screen.open(layout)
    offered, hints = set(), set()
    for half_turn in range(6 * len(screen.show["hints"])):  # every third turn is a hint's
        await screen.wait(4.55, step_s=4.55)
        wares = await page.locator(".ware").evaluate_all("(all) => all.map((n) => n.dataset.itemId)")
        offered |= set(wares if half_turn * 4.5 < 130 else ())
        hints |= set(await page.locator(".hint .ja").all_text_contents())
        assert await page.evaluate(CUT_OFF) == []
    assert set(screen.show["items"]) - offered == {"kotatsu", "wedding", "sparklers", "christmas_tree"}
    assert len(hints) == len(screen.show["hints"]) >= 4


@pytest.mark.parametrize(
    ("layout", "query", "price"),
    [
        ("landscape", "", "¥100"),
        ("portrait", "", "67コイン"),
        ("landscape", "?prices=coins", "67コイン"),
        ("portrait", "?prices=yen", "¥100"),
    ],
)
async def test_prices_are_in_the_platforms_own_unit(screen, layout, query, price):
    page = await screen.open(layout, query)
    await screen.wait()
    await expect(page.locator(".ware[data-item-id=cup_noodles] .price")).to_have_text(price)


async def test_a_price_in_coins_is_the_fewest_that_pay_for_it(screen):
    page = await screen.blank()
    prices = list(range(1, 2001))
    coins = await page.evaluate(
        """async (prices) => {
            const {coinsFor} = await import("/static/screen/ui/prices.js");
            return prices.map((lc) => coinsFor(lc, "1.5"));
        }""",
        prices,
    )
    for lc, count in zip(prices, coins, strict=True):
        assert (3 * (count - 1) + 1) // 2 < lc <= (3 * count + 1) // 2


async def test_the_panel_can_be_turned_off_and_only_mocks_are_labelled_mock(screen):
    page = await screen.open(query="?panel=0")
    await screen.wait()
    await expect(page.locator("#ai-label")).to_be_visible()
    await expect(page.locator("#panel")).to_be_hidden()
    await expect(page.locator("#mock-label")).to_be_hidden()
    screen.change(mocks=["platform"])
    await expect(page.locator("#mock-label")).to_be_visible()


async def test_markup_from_viewers_stays_text(screen):
    fill_the_house(screen, MARKUP)
    page = await screen.open()
    screen.tip(MARKUP, 500, message=MARKUP)
    screen.event(Credited, tip_key="c", name=MARKUP, lc=2, gift_name=MARKUP, streak_open=True)
    screen.say(MARKUP[:40], MARKUP, "reply", comment=Quote("k", "youtube", MARKUP, MARKUP, "en"))
    await screen.wait()
    for place in (
        ".banner .who",
        ".message",
        ".combo .who",
        ".quote .who",
        ".quote .text",
        ".supporter .who",
    ):
        await expect(page.locator(place).first).to_have_text(MARKUP)
    await expect(page.locator("b, img[src=x]")).to_have_count(0)


async def test_japanese_is_drawn_with_the_shipped_fonts_alone(screen):
    page = await screen.open()
    screen.say("こたつ ｺﾀﾂ 炬燵 齋藤 啻 café♪")
    await screen.wait()
    await page.evaluate("document.fonts.load('1em RoundedRare', '啻')")
    fonts = await screen.fonts_of(".subtitle .ja")
    assert [font["isCustomFont"] for font in fonts] == [True, True]


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_an_ordinary_tip_is_shown_whole_and_at_full_size(screen, layout):
    page = await screen.open(layout)
    screen.tip("いつも見ているねこまんま", 30_000, item_id="wedding", message="おめでとう！")
    screen.say(
        "ねこまんまさん、ありがとう！今日は最高の日だね。", "Thank you, Nekomanma! What a day.", "thanks"
    )
    await screen.wait()
    assert await page.locator(".banner .who").evaluate("(node) => node.scrollWidth <= node.clientWidth + 2")
    fits = await page.locator(".words").evaluate_all(
        "(all) => all.map((n) => n.style.getPropertyValue('--fit'))"
    )
    assert fits == ["1", "1"]
