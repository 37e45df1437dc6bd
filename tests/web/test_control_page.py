"""/control, for a tired person with a phone."""

from playwright.async_api import expect

from livehouse.core.calls import Reply
from livehouse.core.clock import MINUTE_MS
from livehouse.core.inputs import Cursor

SMALLEST_PX = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
  .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
STREAK = {
    "platform": "tiktok",
    "unreadable": True,
    "id": "s",
    "giftName": "Rose",
    "username": "みけ",
    "final": False,
}


async def test_the_worth_of_one_gift_is_multiplied_by_the_latest_count(site):
    key = (await site.tip(**STREAK))["key"]
    for wrong in ({}, {"lc": 1, "lcEach": 1}, {"lcEach": 0}, {"lcEach": "NaN"}, {"lcEach": "1e999999"}):
        assert (
            await site.operator.post("/api/control/resolve", json={"tipKey": key, **wrong})
        ).status_code == 400
    site.house.driver.post([site.house.platform.tip("tiktok", None, id="s", count=31, final=False)])
    assert (await site.control("resolve", tipKey=key, lcEach="1.5"))["lc"] == 47


async def test_a_bad_night(site, new_page):
    phone, driver = await new_page(375, 812), site.house.driver
    phone.on("dialog", lambda dialog: dialog.accept())
    driver.llm.complete = lambda request: Reply(fault="rejected", detail="401: the key is not valid")
    await site.tip(platform="tiktok", amount=5, giftName="Finger Heart", username="Pest")
    await site.tip(**STREAK)
    driver.report(
        "tiktok",
        "down",
        "TikTok's third-party sign server limits our connections",
        signatures_used=31,
        signatures_limit=100,
    )
    gap = {"platform": "tiktok", "from_wall_ms": driver.now() - 9 * MINUTE_MS, "to_wall_ms": driver.now()}
    driver.submit([Cursor("tiktok.gaps", {"gaps": [gap]})])
    await site.eventually(lambda: driver.engine.world.llm.fault)
    await phone.goto(f"{site.url}/control")
    await phone.fill("#token input", f"  control  {site.url}/control#token={site.token}")
    await phone.press("#token input", "Enter")
    for words in ("SIGN_API_KEY を設定", "Set or check SIGN_API_KEY", "待っても直りません", "JST から"):
        await expect(phone.locator("#conditions")).to_contain_text(words)
    await expect(phone.locator("#gaps-card")).to_contain_text("9 min")

    await phone.fill("#held input", "1.5")
    await site.tip(**STREAK, comboCount=30)
    await expect(phone.locator("#held")).to_contain_text("1.5 × 30 = 45 LC")
    assert (await phone.locator("#held input").bounding_box())["width"] > 200
    await phone.locator("#viewers li", has_text="Pest").get_by_role("button").click()
    for card in ("#viewers", "#ledger"):
        await expect(phone.locator(f"{card} li", has_text="Muted")).to_contain_text("Unmute")
    await phone.click("#latency-box summary")
    await expect(phone.locator("#latency table").first).to_be_visible()
    assert await phone.evaluate(SMALLEST_PX) >= 12
    assert "TIKTOK_COINS" not in await phone.inner_text("body")
    await phone.click("#held .main")
    await expect(phone.locator("#notice")).to_contain_text("Credited 45 LC")
    await expect(phone.locator("#held-card")).to_be_hidden()

    await phone.dblclick("#pause", delay=200)
    await expect(phone.locator("#resume")).to_be_enabled()
    assert site.house.state.paused
    await site.stop()
    await phone.click("#resume")
    await expect(phone.locator("#notice")).to_contain_text("家から返事がありません")


async def test_a_viewer_whose_words_were_blocked_can_be_found_and_muted(site):
    house = site.house
    house.driver.submit([house.platform.comment("youtube", "fuck you", username="Troll")])
    house.driver.submit([house.platform.comment("youtube", "hi", username=f"v{n}") for n in range(2100)])
    [troll] = await site.control("viewers?blocked=true")
    assert troll["blocked"] and (troll["name"], troll["said"]) == ("Troll", "")
    assert troll in await site.control("viewers") and [troll] == await site.control("viewers?find=troll")
    await site.control("mute", viewerKey=troll["viewer_key"])
    assert await site.control("muted") == [{"viewer_key": "youtube:Troll", "name": "Troll"}]


async def test_one_message_is_removed_and_the_viewer_and_their_money_stay(site, new_page):
    phone, house, answers = await new_page(375, 812), site.house, [True, True, False]
    phone.on("dialog", lambda dialog: dialog.accept() if answers.pop() else dialog.dismiss())
    for words in ("my street is Elm Row", "lovely house"):
        house.driver.submit([house.platform.comment("youtube", words, username="Lout")])
    key = (await site.tip(amount=500, username="Giver", message="a spoiler"))["key"]
    await site.tip(platform="tiktok", amount=1, giftName="Rose", username="Quiet")
    await phone.goto(f"{site.url}/control#token={site.token}")
    await expect(phone.locator("#viewers li", has_text="Quiet").get_by_role("button")).to_have_count(1)

    remove = phone.locator("#ledger").get_by_role("button", name="発言を削除 Remove")
    await remove.click()
    assert house.store.tip(key).message == "a spoiler"
    await remove.click()
    await expect(phone.locator("main")).not_to_contain_text("a spoiler")
    assert (house.store.tip(key).name, house.store.tip(key).message, house.state.tipped_lc) == (
        "Giver",
        "",
        502,
    )

    await phone.fill("#find", "elm row")
    await phone.locator("#viewers li", has_text="Elm Row").get_by_role("button", name="Remove").click()
    await expect(phone.locator("#viewers li")).to_have_count(0)
    [lout] = await site.control("viewers?find=lout")
    assert (lout["said"], lout["muted"]) == ("lovely house", False)


async def test_a_message_that_never_came_cannot_be_removed(site):
    for key in ("", "youtube", "youtube:later"):
        reply = await site.operator.post("/api/control/remove", json={"messageKey": key})
        assert reply.status_code == 400 and "messageKey" in reply.json()["error"]
    assert not site.house.store.has_seen("youtube:later")


async def test_a_dismissed_tip_is_in_the_ledger(site):
    await site.control("dismiss", tipKey=(await site.tip(amount=12, currency="XYZ", username="みけ"))["key"])
    [row] = (await site.control("ledger"))["rows"]
    assert (row["kind"], row["lc"], row["name"], row["tip_total"]) == ("dismissal", 0, "みけ", "12")
