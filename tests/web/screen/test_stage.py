"""Performances and outings, as the page stages them."""

import pytest

from livehouse.core.events import SceneEnded, SceneStarted
from livehouse.core.show import Text
from livehouse.show import load_show
from livehouse.web.pictures import parse_art
from tests.web.screen.conftest import ART
from tests.web.screen.test_legibility import PHONE, assert_legible

PIXEL = "([x, y]) => [...document.getElementById('world').getContext('2d').getImageData(x, y, 1, 1).data]"


def test_every_picture_that_an_occasion_names_is_drawn():
    show, art = load_show(), parse_art({path.name: path.read_text("utf-8") for path in ART.iterdir()})
    data = show.mechanics["occasions"]
    named = {*data["pictures"]["drawing"], *(twist["picture"] for twist in data["twists"].values())}
    for id, item in show.items.items():
        if item.is_occasion:
            staging = art.plan["scenes"][id]
            named |= {
                f"item.{id}",
                *(one[0] for one in staging["props"] + staging.get("set", {}).get("rows", [])),
            }
            named |= {f"{who}.{move[0]}" for who in show.humans for move in staging.get("moves", ())}
            named |= {f"eve.{move[0]}" for move in staging.get("pet_moves", ())}
    assert named - art.grids.keys() == set()


@pytest.mark.parametrize(("layout", "row"), [((960, 540), 226), (PHONE, 226 + 176)])
async def test_an_outing_takes_the_place_of_the_house_until_it_ends(screen, layout, row):
    async def ground():
        await screen.wait(1, 0.1)
        return await page.evaluate(PIXEL, [200, row])

    page = await screen.open(layout)
    street = await ground()
    title = Text("キャンプ：うめさんとばったり", "camping trip: fancy meeting Ume")
    screen.event(SceneStarted, kind="outing", id="camping", title=title, room="garden", pictures=("cat",))
    screen.say("テント、三回目で立った！", "The tent's up, at the third try!", "outing")
    red, green, _, _ = await ground()
    assert green > red
    await assert_legible(page)
    screen.event(SceneEnded)
    assert await ground() == street != [red, green, _, 255]


async def test_the_floor_is_cleared_for_a_dance_and_put_back(screen):
    async def is_bare_tatami():
        await screen.wait(3, 0.1)
        _, green, blue, _ = await page.evaluate(PIXEL, [313, 178])  # where a purple cushion lies
        return green > blue

    page = await screen.open((960, 540))
    assert not await is_bare_tatami()
    title = Text("ダンス", "dance")
    screen.event(SceneStarted, kind="performance", id="dance", title=title, room="living_room")
    assert await is_bare_tatami()
    screen.event(SceneEnded)
    assert not await is_bare_tatami()
