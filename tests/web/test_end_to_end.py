"""The game screen in Chromium, through the real server."""

import asyncio

import pytest
from playwright.async_api import expect

from livehouse.core.events import Line
from livehouse.engine.drivers.live import system_clock
from livehouse.mock import AUDIENCES
from livehouse.web import scenario_run

MARKUP = "<img src=x onerror=alert(1)>"
NOTE_LINES = """() => {
  window.lines = [];
  const note = (changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      lines.push([node.dataset.character, node.querySelector(".words > *").textContent]);
    }
  };
  new MutationObserver(note).observe(document.getElementById("subtitle-slot"), { childList: true });
}"""


@pytest.fixture
async def hurried(serve):
    """A site whose clock moves only in `catch_up(seconds)`, which waits for the page at each deadline."""
    now = [system_clock()]
    site = await serve(parts={"clock": lambda: now[0]})
    engine = site.house.engine

    async def catch_up(seconds):
        until = now[0] + round(seconds * 1000)
        while now[0] < until:
            await site.eventually(site.is_settled)
            now[0] = max(now[0], min(until, engine.next_deadline()))
            site.house.driver.submit(())

    return site, catch_up


async def test_a_tip_from_the_mock_page_is_shown_and_thanked(site, watch, new_page):
    screen, mock = await watch(site), await new_page(390, 844)
    await mock.goto(f"{site.url}/mock")
    await mock.fill("#tip [name=username]", "みけ")
    await mock.fill("#tip [name=message]", "こたつ買って")
    await mock.click("#tip [type=submit]")
    await asyncio.gather(
        expect(screen.locator(".banner[data-size=medium]:has(.item[data-item-id=kotatsu])")).to_contain_text(
            "みけ"
        ),
        expect(screen.locator(".subtitle[data-kind=thanks]")).to_contain_text("みけ"),
    )
    await expect(screen.locator("body")).to_have_attribute("data-layout", "landscape")
    await expect(screen.locator("#mock-label")).to_be_visible()
    await expect(screen.locator("#ai-label")).to_be_visible()
    await expect(mock.locator("#monitor")).to_contain_text("みけ gave 500 LC")


async def test_a_tip_during_a_restart_is_shown_once_the_screen_is_back_and_none_is_repeated(serve, watch):
    site = await serve(livehouse_db="house.db")
    screen = await watch(site)
    await site.tip(amount=70, username="before")
    async with site.hurrying():
        await site.eventually(lambda: [tip.thanks for tip in site.house.store.tips()] == ["given"])
    await site.stop()
    await expect(screen.locator("body")).to_have_attribute("data-connected", "false")
    elsewhere = await serve(livehouse_db="house.db")  # on a port that the page does not know
    await elsewhere.tip(amount=7, username="during")
    await elsewhere.stop()
    await serve(livehouse_db="house.db", port=site.port)
    await expect(screen.locator(".subtitle[data-kind=thanks]")).to_contain_text("during", timeout=30_000)
    await expect(screen.locator("#balance")).to_have_text("77")
    assert await screen.evaluate("tippers") == ["before", "during"]


async def test_markup_stays_text_and_a_very_long_message_stays_on_the_screen(site, watch):
    screen = await watch(site, "portrait")
    await expect(screen.locator("body")).to_have_attribute("data-layout", "portrait")
    await site.tip(amount=5000, username=MARKUP, message="<b>いつも</b>楽しく見ています。" * 50)
    banner = screen.locator(".banner[data-size=large]")
    await expect(banner.locator(".who")).to_have_text(MARKUP)
    await expect(banner).to_contain_text("<b>いつも</b>")
    await expect(banner.locator(".message")).to_be_in_viewport(ratio=0.99)
    assert await screen.locator("img[src=x], b").count() == 0


async def test_a_burst_of_200_tips_names_every_tipper_once(hurried, watch):
    site, catch_up = hurried
    screen, names = await watch(site), [f"fan{number:03}" for number in range(200)]
    await site.eventually(lambda: site.house.engine.world.air.screen == "page")
    for number, name in enumerate(names):
        await site.tip(amount=(10, 100, 500)[number % 3], username=name)
    await catch_up(300)
    assert sorted(await screen.evaluate("tippers")) == names
    assert {tip.thanks for tip in site.house.store.tips()} == {"given"}
    await expect(screen.locator("#balance")).to_have_text(f"{site.house.state.balance:,}")


async def test_the_lines_that_the_page_displays_are_the_line_events(hurried, watch, size):
    site, catch_up = hurried
    screen, lines = await watch(site), []
    await screen.evaluate(NOTE_LINES)
    site.house.driver.listeners.append(
        lambda events: lines.extend(one for one in events if type(one) is Line)
    )
    timeline = AUDIENCES["busy"].timeline(site.house.show, site.house.platform)
    left_s = size(700, 3600)
    while left_s > 0:
        after_ms, inputs = next(timeline)
        await catch_up(after_ms / 1000)
        site.house.driver.submit(inputs)
        left_s -= after_ms / 1000
    await screen.wait_for_function("(count) => lines.length >= count", arg=len(lines))
    shown = await screen.evaluate("lines")
    assert len(shown) == len(lines) > 15
    for line, (character, first_page) in zip(lines, shown, strict=True):
        assert character == line.character and (line.ja or line.en).startswith(first_page)


async def test_production_takes_a_super_chat_from_the_wire_to_the_banner(
    anthropic_fake, youtube_fake, serve, watch
):
    youtube, claude = youtube_fake.config(), anthropic_fake.serve()
    site = await serve(
        "production",
        anthropic_api_key="not-a-key",
        anthropic_base_url=claude,
        youtube_api_key=youtube.api_key,
        youtube_channel=youtube.channel,
        youtube_daily_quota=youtube.daily_quota,
        youtube_api_url=youtube.api_url,
        youtube_web_url=youtube.web_url,
    )
    screen, feed = await watch(site), await site.screen("?monitor=1")
    await site.eventually(lambda: site.house.driver.feeds.status["youtube"].state == "live")
    youtube_fake.super_chat(500, "こたつ買って", user="Mike")
    banner = screen.locator(".banner:has(.item[data-item-id=kotatsu])")
    await asyncio.gather(
        expect(banner).to_contain_text("Mike"),
        expect(screen.locator(".subtitle[data-kind=thanks]")).to_be_visible(),
    )
    assert (
        not (await feed.until("banner"))["mock"]
        and (await feed.until("line", kind="thanks"))["source"] == "model"
    )
    await expect(screen.locator("#mock-label")).to_be_hidden()
    assert [tip.lc for tip in site.house.store.tips()] == [500]


async def test_a_scenario_from_the_mock_page_is_played_on_the_screen(site, watch, new_page):
    screen, mock = await watch(site), await new_page(390, 844)
    await mock.goto(f"{site.url}/mock")
    await mock.select_option("#scenario select", "tip-reaction")
    await mock.click("#scenario [type=submit]")
    await expect(screen.locator(".banner")).to_contain_text("Mika")
    await expect(screen.locator("#scenario-label")).to_contain_text("tip-reaction")
    await mock.click("#scenario-stop")
    await expect(mock.locator("#verdict")).to_contain_text("Stopped")
    await expect(screen.locator("#scenario-label")).to_be_hidden()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scenario_run, "LONGEST_HOLD_S", 0)
        await mock.click("#scenario [type=submit]")
        await expect(mock.locator("#verdict")).to_contain_text("Passed")
    await expect(mock.locator("#steps [data-status=passed]", has_text="buys a kotatsu")).to_be_visible()
    assert site.house.state.tipped_lc == 0
