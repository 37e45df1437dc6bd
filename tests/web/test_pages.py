"""/mock and /control in Chromium, at the size of a phone."""

from pathlib import Path

import pytest
from playwright.async_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
SPILL_PX = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture
async def phone(new_page):
    page = await new_page(375, 812)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


async def test_the_mock_page_plays_viewers_and_turns_time(site, phone):
    await phone.goto(f"{site.url}/mock")
    await phone.get_by_role("button", name="Rose ×10").click()
    await phone.fill("#tip [name=username]", MARKUP)
    await phone.click("#tip [type=submit]")
    await expect(phone.locator("#monitor")).to_contain_text(f"{MARKUP} gave 15 LC (Rose ×10)")
    await phone.fill("#tip [name=amount]", "-5")
    await phone.click("#tip [type=submit]")
    await expect(phone.locator("#notice")).to_contain_text("Amount: must be more than 0")

    await phone.select_option("#comment [name=language]", "en")
    await phone.click("#comment [type=submit]")
    await expect(phone.locator("#monitor [data-kind=comment]")).to_contain_text("What's for dinner?")
    await phone.click("#cycle")
    await expect(phone.locator("#monitor")).to_contain_text("cycle 1")
    await phone.get_by_role("button", name="×6", exact=True).click()
    await expect(phone.locator("#scales [aria-pressed=true]")).to_have_text("×6")

    await phone.fill("#auto [name=commentIntervalS]", "0.2")
    await phone.uncheck("#auto [name=tips]")
    await phone.click("#auto [type=submit]")
    await expect(phone.locator("#monitor [data-kind=comment]").nth(3)).to_be_attached()
    await phone.click("#auto-stop")
    await expect(phone.locator("#auto-on")).to_be_hidden()
    settings = site.app.state.mock.auto["settings"]
    assert (settings.comment_interval_s, settings.tips, site.house.screens) == (0.2, False, 0)
    assert await phone.evaluate(SPILL_PX) == 0 and await phone.locator("img[src=x]").count() == 0


async def test_control_asks_for_its_token_and_keeps_it_out_of_addresses(site, phone):
    addresses = []
    phone.on("request", lambda request: addresses.append(request.url + request.headers.get("referer", "")))
    await phone.goto(f"{site.url}/control")
    await phone.fill("#token input", "wrong")
    await phone.press("#token input", "Enter")
    await expect(phone.locator("#token")).to_contain_text("That token is wrong", use_inner_text=True)
    await phone.fill("#token input", f" {site.token} ")
    await phone.press("#token input", "Enter")
    await expect(phone.locator("#health")).to_contain_text("$0.00 / $3.00")
    await phone.click("#lock")
    await expect(phone.locator("#token")).to_be_visible()
    await phone.goto(f"{site.url}/control#token={site.token}")
    await expect(phone.locator("#token")).to_be_hidden()
    assert phone.url == f"{site.url}/control" and site.token not in "".join(addresses)


async def test_the_operator_runs_the_house_from_control(site, phone):
    feed = await site.screen()
    await site.tip(amount=50, username=MARKUP, message="W" * 300)
    await site.tip(amount="12.5", currency="XYZ", username="みけ")
    site.house.driver.report("youtube", "live", "video abc", quota_used=1234, quota_limit=10_000)
    await phone.goto(f"{site.url}/control#token={site.token}")
    await expect(phone.locator("#health")).to_contain_text("1,234 / 10,000")
    await expect(phone.locator("#ledger")).to_contain_text(MARKUP)
    assert await phone.evaluate(SPILL_PX) == 0 and await phone.locator("img[src=x]").count() == 0

    await phone.fill("#held input", "40")
    await site.tip(amount=1, currency="XYZ")
    await expect(phone.locator("#held li")).to_have_count(2)
    await phone.locator("#held button").first.click()
    await expect(phone.locator("#ledger")).to_contain_text("= 90 LC")
    await expect(phone.locator("#held li")).to_have_count(1)
    await phone.locator("#held button").last.click()
    await expect(phone.locator("#held li")).to_have_count(0)
    async with phone.expect_download() as download:
        await phone.click("#csv")
    assert "みけ" in Path(await (await download.value).path()).read_text(encoding="utf-8-sig")

    await phone.locator("#viewers li", has_text=MARKUP).get_by_role("button", name="Mute").click()
    await feed.until("clear", name=MARKUP)
    await phone.click("#muted-box summary")
    await phone.click("#muted button")
    await expect(phone.locator("#muted li")).to_have_count(0)
    for button, kind, fields in (
        ("#pause", "pause", {"paused": True}),
        ("#resume", "pause", {"paused": False}),
        ("#test-banner button", "banner", {"test": True, "lc": 500}),
        ("#clear", "clear", {"name": ""}),
    ):
        await phone.click(button)
        await feed.until(kind, **fields)
    await phone.click("#latency-box summary")
    await expect(phone.locator("#latency")).to_contain_text("banner")
    assert await phone.evaluate(SPILL_PX) == 0
    await site.stop()
    await expect(phone.locator("#offline")).to_be_visible()
