"""The showrunner's API and desk, and a vote from the desk to the screen."""

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from livehouse import Simulation
from livehouse.household.showrunner.guide import description, hints_of
from livehouse.household.showrunner.mechanic import Showrunner
from livehouse.household.showrunner.orders import GiveCue, SetTopic
from livehouse.mock import ScriptedLLM
from livehouse.show import load_show
from tests.web.screen.test_layout import assert_tidy


async def test_each_order_reaches_the_screen(site):
    screen = await site.screen()
    await site.control("show/line", character="john", ja="五分で戻るね {viewer}")
    await screen.until("line", character="john", ja="五分で戻るね {viewer}", en="")
    await site.control("show/topic", en="first jobs")
    state = await site.control("show/notice", ja="<b>9時</b>に再開", minutes=1)
    assert state["panels"]["showrunner"]["rows"][0]["label"]["en"] == "first jobs"
    assert state["panels"]["notices"]["urgent"]
    assert "notices" not in (await site.control("show/notice", ja=""))["panels"]
    choices = await site.control("show")
    await site.control("show/happening", happening=(first := next(iter(choices["happenings"]))))
    assert first in site.house.engine.world.mechanics["happenings"].happened


@pytest.mark.parametrize(
    ("path", "body", "error"),
    [
        ("line", {"character": "eve", "en": "Hello"}, "speaker"),
        ("line", {"character": "john"}, "is needed"),
        ("line", {"character": "john", "ja": "死ね"}, "blocked by the gate"),
        ("cue", {"character": "sara", "text": "あ" * 201}, "200 characters"),
        ("notice", {"en": "Soon", "minutes": 0}, "minutes"),
        ("happening", {"happening": "nothing"}, "happening"),
        ("vote", {"question": "diner"}, "dinner"),
        ("vote", {"title": {"en": "Which?"}, "options": [{"en": "sea"}, {"en": "sea"}]}, "different"),
        ("close-vote", {}, "no vote"),
    ],
)
async def test_a_bad_order_is_refused_with_its_reason(site, path, body, error):
    reply = await site.operator.post(f"/api/control/show/{path}", json=body)
    assert (reply.status_code, site.house.engine.set_aside) == (400, {})
    assert error in reply.json()["error"]
    assert (await site.post(f"/api/control/show/{path}", json=body)).status_code == 401


def test_the_model_takes_a_cue_knowing_the_topic_which_ends_at_midnight():
    llm, prompts = ScriptedLLM(), []
    llm.then("cue", lines=[{"ja": "掃除しよっと。", "en": "Time to sweep."}], action="clean")
    complete, house = llm.complete, Simulation(llm)
    llm.complete = lambda request: prompts.append(request.prompt) or complete(request)
    house.submit(SetTopic(en="first jobs"), GiveCue("sara", 'tidy "up"'))
    assert r'"tidy \"up\""' in prompts[0]
    assert "first jobs" in prompts[0]
    assert (house.lines[-1].en, house.state.characters["sara"].action) == ("Time to sweep.", "clean")
    house.run_days()
    assert "showrunner" not in house.state.panels


@pytest.mark.parametrize("how", ["outage", "no lines", "mock"])
def test_a_cue_is_never_read_out(how):
    house = Simulation(llm := ScriptedLLM())
    if how == "outage":
        llm.fail("unavailable", times=None)
    elif how == "no lines":
        llm.then("cue", lines=[])
    house.submit(GiveCue("sara", "pretend to be cross"))
    assert "pretend" not in repr(house.lines)
    assert (bool(house.lines), house.state_of(Showrunner).missed_cue) == (
        (True, "") if how == "mock" else (False, "pretend to be cross")
    )
    house.submit(GiveCue("sara", "clean"))
    assert (house.state.characters["sara"].action, house.state_of(Showrunner).missed_cue) == ("clean", "")


async def test_the_desk_tells_of_a_cue_that_was_not_taken(site, new_page):
    engine, desk = site.house.engine, await new_page(390, 844)
    engine.options = replace(engine.options, daily_cap_microusd=0)
    await desk.goto(f"{site.url}/control#token={site.token}")
    await desk.click("#show-cue-box summary")
    await desk.fill("#show-cue input", "<b>sulk</b>")
    await desk.click("#show-cue .main")
    await expect(desk.locator("#show-missed")).to_contain_text("nothing was said")
    await expect(desk.locator("#show-missed bdi")).to_have_text("<b>sulk</b>")


def test_hints_and_the_description_follow_the_show_and_the_app(tmp_path):
    own = "[characters.eve]\nremoved = true\n"
    own += '[mechanics.guide.hints.mine]\ntext = { ja = "毎晩9時", en = "Nine nightly" }'
    (tmp_path / "show.toml").write_text(own, encoding="utf-8")
    show = load_show(tmp_path)
    assert [one.picture for one in hints_of(show, ["pats"]) if one.picture.startswith("play.")] == []
    text = description(show, ["votes"])
    assert "- Nine nightly" in text.en
    assert "投票" in text.ja
    assert "{" not in text.ja + text.en


async def test_a_vote_goes_from_the_desk_through_chat_to_the_house(site, watch, new_page):
    screen, desk = await watch(site, "portrait"), await new_page(390, 844)
    await desk.goto(f"{site.url}/control#token={site.token}")
    await desk.click("#show-topic-box summary")
    await desk.fill("#show-topic [name=en]", "winter nights " * 5)
    await desk.click("#show-topic .main")
    await expect(desk.locator("body")).to_contain_text("60 characters at most")  # and it is not cut short
    await desk.click("#show-vote-box summary")
    await desk.select_option("#show-vote select", "walk")
    await desk.click("#show-vote .main")
    tally = screen.locator(".mechanic[data-mechanic=votes]")
    await expect(tally).to_be_visible()
    for name, message in (("Mika", "2"), ("Ken", "川がいい"), ("Mika", "1"), ("Yuki", "park")):
        await site.post(
            "/api/mock/comment", json={"platform": "youtube", "username": name, "message": message}
        )
    await expect(tally.locator(".value")).to_have_text(["1", "2", "0"])
    await expect(desk.locator("#show-now")).to_contain_text("the river: 2")
    await assert_tidy(screen)
    await desk.click("#show-vote [type=button]")
    await expect(tally).to_contain_text("★ 川ぞい")
    await expect(screen.locator("#cards")).to_contain_text("散歩")
