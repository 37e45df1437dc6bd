"""In portrait, whoever thanks a tipper is in sight."""

import pytest

from livehouse.core.events import Credited, ItemGained, SceneStarted
from livehouse.core.show import Text
from tests.web.screen.test_legibility import MESSAGE, NOTICE, PANELS

PHONE = (270, 480)
# What is over a character, and "edge" if they are not within the stage.
HIDING = """async (id) => {
    const { cardBoxes } = await import("/static/screen/ui/dom.js");
    const actor = world.cast.get(id);
    const [left, top] = world.camera.toStage(actor.x - 8, world.cast.headTop(actor));
    const [right, bottom] = world.camera.toStage(actor.x + 8, actor.y);
    const over = (one) => one.left < right && left < one.right && one.top < bottom && top < one.bottom;
    return [...cardBoxes(0).filter(over), ...(left < 90 || right > 990 ? ["edge"] : [])];
}"""
GIFT_X = "world.camera.toStage(...world.props.find('dog_house').at)[0]"
UPSTAIRS = {"action": "work", "room": "study"}
OUT = {"action": "walk", "room": "outside"}
GARDEN = {"action": "rest", "room": "garden"}
BATH = {"action": "bathe", "room": "bathroom"}


async def opened(screen, **cast):
    screen.change(**cast)
    await screen.open(PHONE)
    await screen.expose_world()


async def hiding_the_thanker(screen):
    screen.say("Yukiさん、ありがとう", "Thank you, Yuki", "thanks", duration_ms=8000)
    await screen.wait()
    await screen.page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
    await screen.wait(3, 0.25)
    return await screen.page.evaluate(HIDING, "john")


async def test_a_tall_banner_does_not_cover_them_upstairs(screen):
    await opened(screen, john=UPSTAIRS)
    screen.tip("いつも見ているねこまんま" * 2, 5000, item_id="car", message=MESSAGE, notice=NOTICE)
    assert await hiding_the_thanker(screen) == []


@pytest.mark.parametrize("others", [{}, {"sara": GARDEN, "eve": BATH}], ids=["near", "pulled back"])
async def test_nor_a_vote_that_has_come_out_under_a_raids_banners(screen, others):
    screen.change(panels={"vote": PANELS["vote"]})
    await opened(screen, john=UPSTAIRS, **others)
    for _ in range(4):
        await screen.wait(4, 4)
        screen.tip("Yuki", 5000, item_id="car", message=MESSAGE)
    assert await hiding_the_thanker(screen) == []
    assert await screen.page.locator(".mechanic").is_visible()


async def test_nor_a_streaks_counter_in_the_street(screen):
    await opened(screen, john=OUT, sara=GARDEN)
    screen.event(Credited, tip_key="c", name="ねこ" * 12, lc=2, count=9, gift_name="Rose", streak_open=True)
    assert await hiding_the_thanker(screen) == []


async def test_a_gift_at_the_far_end_is_shown_after_them(screen):
    await opened(screen, john=BATH)
    screen.event(ItemGained, item_id="dog_house", name=Text("犬小屋", "dog house"), count=1, via="tip")
    screen.change(inventory={"dog_house": 1})
    assert await hiding_the_thanker(screen) == []
    await screen.wait(8, 0.25)
    assert 0 < await screen.page.evaluate(GIFT_X) < 1080


async def test_a_close_up_of_others_gives_way_to_them(screen):
    await opened(screen, john=BATH)
    screen.event(
        SceneStarted, kind="breakfast", id="", title=Text("朝ごはん", "Breakfast"), room="living_room"
    )
    assert await hiding_the_thanker(screen) == []
