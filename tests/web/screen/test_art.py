import json
from typing import get_args

import pytest
from playwright.async_api import expect

from livehouse.core.show import EMOTIONS, Pose

# A world of its own, drawn off screen with the page's modules, so that pictures can be compared.
OPEN_WORLD = """async () => {
    const load = (path) => import(`/static/screen/${path}.js`);
    const [{readArt}, {Sprites}, {HouseClock}, {World}, {VIEWS}] = await Promise.all(
        ["art-files", "sprites", "clock", "world/world", "world/camera"].map(load));
    window.art = await readArt(await (await fetch("/api/pictures")).json());
    const sprites = new Sprites(art);
    window.openWorld = (state, show) => {
        const clock = new HouseClock();
        clock.set(state);
        const world = new World(document.createElement("canvas"), art.plan, sprites, clock);
        world.setView(VIEWS.landscape);
        world.setState(state, show, {jump: true});
        world.update(0);
        return world;
    };
    window.pixels = (world) => {
        world.draw();
        return new Uint32Array(world.glass.context.getImageData(0, 0, 480, 270).data.buffer);
    };
    window.difference = (a, b) => a.reduce((count, pixel, i) => count + (pixel !== b[i]), 0);
    return [...art.grids.keys()];
}"""
PIXELS_OF_EACH = """([state, show, ids]) => {
    const without = (gone) => {
        const inventory = Object.fromEntries(ids.filter((id) => id !== gone).map((id) => [id, 1]));
        return pixels(openWorld({...state, inventory}, show));
    };
    const full = without(null);
    return Object.fromEntries(ids.map((id) => [id, difference(full, without(id))]));
}"""
RED_DOT = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg=="
)


def own_item(room="kitchen"):
    return {
        "name": {"ja": "たこ焼き器", "en": "takoyaki pan"},
        "price": 800,
        "kind": "permanent",
        "room": room,
    }


async def test_every_item_pose_and_emotion_has_a_picture(screen):
    page = await screen.open()
    drawn = set(await page.evaluate(OPEN_WORLD))
    plan = json.loads(screen.art["house.json"])
    wanted = {f"item.{item_id}" for item_id in screen.show["items"]}
    wanted |= {f"{who}.{pose}" for who in ("john", "sara") for pose in get_args(Pose)}
    wanted |= {
        f"eve.{action['pose']}" for action in screen.show["actions"].values() if "eve" in action["who"]
    }
    wanted |= {f"{face}.{emotion}" for face in ("face", "eve.face") for emotion in EMOTIONS}
    wanted |= {prop["sprite"] for prop in plan["props"] if "sprite" in prop}
    assert wanted - drawn == set()
    await expect(page.locator("#problem")).to_be_hidden()


async def test_everything_kept_can_be_seen_in_a_full_house(screen):
    screen.show["items"] |= {f"own_{room}": own_item(room) for room in screen.show["rooms"]}
    out = {"room": "outside", "action": "walk"}
    screen.change(john=out, sara=out, eve=out)
    page = await screen.blank()
    await page.evaluate(OPEN_WORLD)
    kept = [id for id, item in screen.show["items"].items() if item["kind"] in ("permanent", "story")]
    visible = await page.evaluate(PIXELS_OF_EACH, [screen.state, screen.show, [*kept, "no_such_item"]])
    assert visible.pop("no_such_item") == 0
    assert {item_id: count for item_id, count in visible.items() if count < 30} == {}


async def test_everyone_gets_to_every_action_within_a_fast_cycle_and_keeps_moving(screen):
    screen.change(time_scale=60, inventory=dict.fromkeys(screen.show["items"], 1))
    page = await screen.blank()
    await page.evaluate(OPEN_WORLD)
    faults = await page.evaluate(
        """([state, show]) => {
            const world = openWorld(state, show);
            const faults = [];
            for (const [action, {rooms}] of Object.entries(show.actions)) for (const room of rooms) {
                for (const each of Object.values(state.characters)) Object.assign(each, {action, room});
                world.setState(state, show);
                for (let step = 0; step < 60; step++) world.update(0.1);
                const {level, span} = art.plan.rooms[room];
                for (const actor of world.cast.actors) {
                    const isThere = actor.settled && actor.level === level
                        && actor.x > span[0] - 30 && actor.x < span[1] + 30;
                    const frames = new Set([0, 0.3, 0.7, 1.1, 1.6].map((s) => world.cast.bodyOf(actor, s)));
                    if (!isThere || frames.size < 2) faults.push([actor.id, action, room, actor.x]);
                }
            }
            return faults;
        }""",
        [screen.state, screen.show],
    )
    assert faults == []


async def test_night_is_darker_than_day_and_seasons_differ(screen):
    page = await screen.blank()
    await page.evaluate(OPEN_WORLD)
    colours = {}
    for at in ("2027-07-05T12:00", "2027-07-05T23:00", "2027-01-05T12:00"):
        screen.change(at=at)
        colours[at] = await page.evaluate(
            """([state, show]) => {
                const all = pixels(openWorld(state, show));
                return all.reduce((sum, pixel) => sum + (pixel & 255), 0) / all.length;
            }""",
            [screen.state, screen.show],
        )
    summer, night, snow = colours.values()
    assert night < 0.7 * summer
    assert snow > summer + 5


async def test_a_streamers_item_gets_a_parcel_or_their_own_picture(screen):
    screen.show["items"] |= {"plain": own_item(), "png": own_item(), "grid": own_item()}
    screen.art |= {"items/png.png": RED_DOT, "custom.txt": "== item.grid\r\nooo\r\nooo\r\n"}
    page = await screen.open()
    for item_id, width in (("plain", 14), ("png", 1), ("grid", 3)):
        screen.tip(item_id, 800, item_id=item_id)
        await screen.wait()
        await expect(page.locator(f".item[data-item-id={item_id}] img")).to_have_js_property(
            "naturalWidth", width
        )


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("custom.txt", "== item.sofa\nooo\no?o", 'custom.txt, line 3: "?" is not in palette.txt'),
        ("custom.txt", "== item.sofa\noo oo\noo", "custom.txt, line 3: every row of item.sofa needs 2"),
        ("items/sofa.png", "data:image/png;base64,AAAA", "items/sofa.png: this is not a PNG"),
    ],
)
async def test_a_faulty_picture_is_named_and_the_show_goes_on(screen, path, text, message):
    screen.art[path] = text
    page = await screen.open()
    await expect(page.locator("#problem")).to_contain_text(message)
    await expect(page.locator("#cards")).to_be_visible()


async def test_a_faulty_floor_plan_is_named(screen):
    page = await screen.open()
    screen.art["house.json"] = screen.art["house.json"].replace('"at": [192, 191]', '"at": [192]')
    await page.reload()
    await expect(page.locator("#problem")).to_contain_text("`$.props[0].at`")
