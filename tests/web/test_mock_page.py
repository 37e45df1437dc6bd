"""/mock, as a hasty user works it."""

import asyncio
from itertools import islice
from pathlib import Path
from statistics import mean

import pytest
from playwright.async_api import expect

from livehouse.core.inputs import Tip
from livehouse.mock import Audience, MockPlatform
from livehouse.show import load_show
from livehouse.web import scenario_run

SKIPPED = """Feature: Later
  @skip
  Scenario: Not yet
    When Mika tips ¥300 on YouTube
    Then the tip is worth 300 LC
"""
IN_VIEW = (
    "node => { const box = node.getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight }"
)


async def mock(site, path, **body):
    return (await site.post(f"/api/mock/{path}", json=body)).json()


async def test_a_currency_is_read_or_refused_by_name(site):
    for written in ("yen", "円", "JPY ", "¥", "ｊｐｙ"):
        assert (await site.tip(amount=50, currency=written))["lc"] == 50
    assert (await site.tip(amount=2, currency="coins"))["lc"] == 3
    refused = await mock(site, "tip", platform="youtube", currency="pebbles")
    assert refused["field"] == "currency" and "PEBBLES" in refused["error"]
    assert (await site.tip(unreadable=True))["state"] == "held"


async def test_a_repeat_says_so_and_a_rise_is_in_the_monitor(site):
    rose = {"platform": "tiktok", "amount": 1, "id": "r", "giftName": "Rose", "username": "Mika"}
    replies = [await site.tip(**rose, comboCount=count) for count in (2, 2, 10)]
    assert [(one["repeat"], one["added_lc"]) for one in replies] == [(False, 3), (True, 0), (True, 12)]
    assert replies[-1]["count"] == 10
    monitor = (await site.get("/api/mock/status")).json()["status"]["monitor"]
    assert [row["text"] for row in monitor if "rose by" in row["text"]] == [
        "Mika's combo rose by 12 LC (Rose)"
    ]


async def test_the_house_is_given_money_things_and_company(site):
    assert (await mock(site, "grant", lc=900, itemId="kotatsu"))["status"]["balance"] == 900
    assert site.house.engine.world.inventory["kotatsu"] == 1 and site.house.state.tipped_lc == 0
    assert not (await mock(site, "grant"))["ok"]
    await mock(site, "gesture", kind="follow", username="Mika")
    await mock(site, "viewers", viewers=12)
    monitor = (await site.get("/api/mock/status")).json()["status"]["monitor"]
    assert {"Mika (tiktok): follow", "12 watching on tiktok"} <= {row["text"] for row in monitor}


@pytest.mark.parametrize("distribution", ["uniform", "exponential"])
@pytest.mark.parametrize("tip_mean", [100, 6000, 10_000])
def test_the_generator_gives_any_mean_that_it_accepts(distribution, tip_mean):
    show = load_show()
    audience = Audience(comment_batch=0, tip_mean=tip_mean, distribution=distribution)
    tips = [inputs[0] for _, inputs in islice(audience.timeline(show, MockPlatform(show)), 900)]
    yen = [tip.amount_micros / 1e6 for tip in tips if type(tip) is Tip and tip.currency == "JPY"]
    assert mean(yen) == pytest.approx(tip_mean, rel=0.1)


async def test_the_generator_refuses_a_mean_that_it_cannot_give(site):
    for tip_mean in (99, 10_001):
        assert "tipMean" in (await mock(site, "auto/start", tipMean=tip_mean))["error"]


async def test_a_file_of_skipped_scenarios_has_not_passed(site):
    Path("features").mkdir()
    Path("features/later.feature").write_text(SKIPPED, encoding="utf-8")
    assert (await mock(site, "scenario/later"))["result"]["status"] == "skipped"


async def test_a_shipped_scenario_ignores_a_price_edit_outlasts_a_reload_and_can_be_skipped(
    serve, monkeypatch
):
    Path("mine").mkdir()
    Path("mine/show.toml").write_text("[items.kotatsu]\nprice = 900\n", encoding="utf-8")
    monkeypatch.setattr(scenario_run, "_HOLD_S", {"banner": 600})
    site = await serve(livehouse_show="mine")
    screen, scenarios = await site.screen(), site.app.state.mock._scenarios
    running = asyncio.create_task(mock(site, "scenario/tip-reaction"))
    await screen.until("banner")
    await screen.socket.close()
    assert (await running)["result"]["status"] == "passed"
    screen = await site.screen()
    assert screen.hello["scenario"] == "tip-reaction" and scenarios.latest.status == "running"
    assert screen.hello["show"]["items"]["kotatsu"]["price"] == 500
    await mock(site, "scenarios/skip")
    await site.eventually(lambda: scenarios.latest.status == "passed")
    assert not site.app.state.screens.shows_scenario


async def test_the_page_on_a_small_laptop(site, new_page, monkeypatch):
    monkeypatch.setattr(scenario_run, "_hold_s", lambda message: 600 * (message["type"] == "result"))
    page = await new_page(1366, 657)
    notice = page.locator("#notice")
    await page.goto(f"{site.url}/mock")
    await page.get_by_role("button", name="Rose ×10").click()
    await page.select_option("#tip [name=platform]", "youtube")
    await page.fill("#tip [name=amount]", "50")
    await page.dblclick("#tip [type=submit]", delay=100)
    await expect(notice).to_have_text("50 LC")
    await page.fill("#tip [name=currency]", "pebbles")
    await page.click("#tip [type=submit]")
    await expect(notice).to_contain_text("通貨：「PEBBLES」は読めません")
    assert site.house.state.tipped_lc == 50
    await page.fill("#auto [name=tipMean]", "5")
    await page.click("#auto [type=submit]")
    await expect(notice).to_have_text("平均額：100 以上にしてくださいMean (¥): must be 100 or more")
    await page.fill("#grant [name=lc]", "7")
    await page.click("#grant [type=submit]")
    await expect(notice).to_contain_text("57 LC")

    await page.select_option("#scenario select", "tip-reaction")
    await page.click("#scenario [type=submit]")
    await expect(page.locator("#steps [data-status=passed]").first).to_be_visible(timeout=60_000)
    for part in ("#steps", "#watch iframe"):
        assert await page.locator(part).evaluate(IN_VIEW), part
    await page.click("#scenario-skip")
    await expect(page.locator("#verdict")).to_contain_text("Passed", timeout=60_000)
