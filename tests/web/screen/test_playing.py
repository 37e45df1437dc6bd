import pytest
from playwright.async_api import expect

from livehouse.core.events import Credited, Cut, FundChanged, SceneEnded, SceneStarted
from livehouse.core.show import Text

RECORD = """(selector) => {
    window.seen = [];
    new MutationObserver((changes) => {
        const added = changes.flatMap((change) => [...change.addedNodes]).filter((node) => node.matches);
        const found = added.flatMap((node) => [node, ...node.querySelectorAll("*")]);
        seen.push(...new Set(found.filter((node) => node.matches(selector))));
    }).observe(document.body, {childList: true, subtree: true});
}"""
MERRIMENT = """() => ({
    particles: world.particles.live.length > 0,
    poses: world.cast.actors.map((one) => world.cast.poseOf(one))
        .filter((pose) => /cheer|wave|run|play/.test(pose)),
})"""
SEEN = "[...new Set(seen)].map((node) => node.textContent)"


async def test_a_tip_shows_its_banner_item_and_thanks_and_is_reported(screen):
    page = await screen.open()
    banner = screen.tip("たぬき", 500, item_id="kotatsu", message="こたつ買って")
    thanks = screen.say("たぬきさん、ありがとう", "Thanks, Tanuki", "thanks", "sara", tip_key="たぬき")
    await screen.wait()
    await expect(page.locator(".banner[data-size=medium] .item[data-item-id=kotatsu]")).to_contain_text(
        "こたつ"
    )
    await expect(page.locator(".banner .amount")).to_have_text("¥500")
    await expect(page.locator(".subtitle[data-kind=thanks][data-character=sara]")).to_contain_text("Tanuki")
    await expect(page.locator(".bubble")).to_have_text("たぬきさん、ありがとう")
    await screen.reported(type="shown", seq=banner)
    await screen.reported(type="shown", seq=thanks)
    await screen.wait(8, step_s=2)
    await expect(page.locator(".banner, .subtitle, .bubble")).to_have_count(0)


@pytest.mark.parametrize("follows_a_cheer", [False, True])
async def test_a_solemn_tip_is_not_celebrated_though_it_fills_a_fund(screen, follows_a_cheer):
    screen.change(eve={"action": "zoomies", "room": "garden"})
    page = await screen.open((960, 540))
    await screen.expose_world()
    if follows_a_cheer:
        screen.tip("Ben", 5000)
        await screen.wait(1)
        assert await page.evaluate(MERRIMENT) == {"particles": True, "poses": ["cheer"] * 3}
    screen.tip("Anna", 10_000, solemn=True, effects=("banner",))
    screen.event(FundChanged, item_id="piano", lc=18_000, price=18_000, status="full")
    screen.say("Annaさん、つらかったね", kind="thanks", emotion="worried")
    await screen.wait(1)
    assert await page.evaluate(MERRIMENT) == {"particles": False, "poses": []}
    await expect(page.locator(".banner.solemn[data-size=large]")).to_contain_text("Anna¥10,000")
    await expect(page.locator(".banner")).not_to_contain_text("!")
    screen.tip("Ken", 5000)
    await screen.wait(1)
    assert await page.evaluate(MERRIMENT) == {"particles": True, "poses": ["cheer"]}


async def test_a_long_line_is_paged_and_loses_nothing(screen):
    page = await screen.open()
    await page.evaluate(RECORD, ".subtitle .ja")
    line = "、".join(f"視聴者{n}さん🐕" for n in range(18))
    screen.say(line, "Thank you all.", "thanks")
    await screen.wait(40, step_s=2)
    pages = await page.evaluate(SEEN)
    assert len(pages) > 3
    assert "".join(pages) == line


async def test_a_streak_counts_up_until_its_banner(screen):
    page = await screen.open()
    for count in (1, 2, 7):
        screen.event(
            Credited, tip_key="Mio", name="Mio", lc=2, count=count, gift_name="Rose", streak_open=True
        )
    await expect(page.locator(".combo .count")).to_have_text("×7")
    screen.tip("Mio", 11, gift_name="Rose", count=7)
    await screen.wait()
    await expect(page.locator(".banner .amount")).to_have_text("Rose ×7")
    await expect(page.locator(".combo")).to_have_count(0)


async def test_a_cut_takes_off_only_what_it_names(screen):
    page = await screen.open()
    banner, line = screen.tip("Yuki", 500), screen.say("Yukiさん、ありがとう", kind="thanks")
    screen.event(Cut, seqs=(line,))
    await expect(page.locator(".subtitle, .bubble")).to_have_count(0)
    await expect(page.locator(".banner .who")).to_have_text("Yuki")
    screen.event(Cut, seqs=(banner,))
    await expect(page.locator(".banner")).to_have_count(0)


async def test_a_scene_lasts_until_the_house_ends_it(screen):
    page = await screen.open()
    screen.event(SceneStarted, kind="argument", id="", title=Text("けんか", "A quarrel"), room="kitchen")
    await screen.wait(30, step_s=10)
    await expect(page.locator(".scene-title[data-kind=argument]")).to_be_visible()
    screen.event(SceneEnded)
    await expect(page.locator(".scene-title")).to_have_count(0)
