import asyncio
import json
import socket
import threading
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from livehouse.core.events import EVENT_TYPES
from livehouse.core.inputs import Cursor, RunCycle, ShowTestBanner
from livehouse.runtime import parts
from livehouse.web import limits, screens


async def test_hello_has_what_the_screen_needs_and_no_more(site):
    await site.tip(amount=500, message="こたつ買って")
    hello = (await site.screen()).hello
    assert hello.keys() == {"type", "state", "show", "mode", "mocks", "voice"}
    assert (hello["mode"], hello["mocks"]) == ("development", ["llm", "platform"])
    assert (hello["state"]["inventory"], hello["voice"]) == ({"kotatsu": 1}, {"on": False, "credits": []})
    show = hello["show"]
    assert show["characters"]["john"].keys() == {"name", "pet", "looks", "colours"}
    assert show["items"]["kotatsu"].keys() == {"name", "price", "kind", "room", "tier", "season"}
    assert (show["actions"]["sleep"]["pose"], show["lc_per_coin"]) == ("sleep", "1.5")


async def test_a_tip_arrives_as_banner_item_and_thanks_and_is_never_replayed(site):
    screen = await (await site.screen()).go_on_air()
    await site.tip(amount=500, message="こたつ買って")
    for kind in ("banner", "item", "banner_shown", "line"):
        await screen.until(kind)
    late = await site.screen()
    await site.tip(username="second")
    assert (await late.until("banner"))["name"] == "second"
    assert (await late.until("state"))["state"]["tipped_lc"] == 600


async def test_nothing_off_air_reaches_the_screen(site):
    screen, driver, all_events = await site.screen(), site.house.driver, []
    driver.listeners.append(all_events.extend)
    driver.submit([site.house.platform.tip(message="call me on 090-1234-5678", currency="XYZ"), RunCycle()])
    driver.submit([site.house.platform.comment("youtube", "an unanswered comment")])
    await site.eventually(lambda: {"Thought", "Blocked", "Heard"} <= {type(e).__name__ for e in all_events})
    driver.submit([ShowTestBanner()])
    await screen.until("banner", test=True)
    on_air = {name for name, kind in EVENT_TYPES.items() if kind.on_air}
    assert {message["type"] for message in screen.seen} <= on_air | {"hello", "state", "ping"}
    assert "090-1234" not in json.dumps(screen.seen)


async def test_states_are_gathered_and_sent_only_for_a_visible_change(serve, monkeypatch):
    monkeypatch.setattr(screens, "PING_S", 0.1)
    site = await serve()
    screen, house = await site.screen(), site.house
    await site.control("pause", paused=True)
    await screen.until("state")
    for _ in range(20):
        house.driver.submit([house.platform.tip()])
    assert (await screen.until("state"))["state"]["tipped_lc"] == 2000
    screen.seen.clear()
    house.driver.submit([Cursor("youtube", {"token": "next"})])
    for _ in range(2):
        await screen.until("ping")
    assert {message["type"] for message in screen.seen} == {"ping"}


async def test_a_change_with_no_event_still_reaches_the_screen(site):
    screen = await site.screen()
    await site.post("/api/mock/time-scale", json={"timeScale": 6})
    assert (await screen.until("state"))["state"]["time_scale"] == 6


async def test_only_real_screens_are_counted(site):
    await site.screen("?monitor=1")
    screen = await site.screen()
    assert (await site.get("/healthz")).json()["screens"] == 1
    await screen.socket.close()
    await site.eventually(lambda: site.house.screens == 0)


async def test_the_operator_sees_what_waits_for_a_screen_and_a_look_uses_none_of_it_up(site):
    async def waiting():
        told = [one["text"]["en"] for one in (await site.control("status"))["conditions"]]
        return [text for text in told if text.startswith("Paid moments")]

    page = await site.screen()
    await page.socket.send(json.dumps({"type": "screen", "on_air": False}))
    key = (await site.tip(amount=500))["key"]
    await page.socket.send(
        json.dumps({"type": "shown", "seq": (await page.until("line", tip_key=key))["seq"]})
    )
    assert await waiting() == ["Paid moments that wait for a screen on air: 1"]
    await page.socket.send(json.dumps({"type": "screen", "on_air": True}))
    await page.until("line", tip_key=key, unseen=False)
    assert await waiting() == []


async def test_in_a_rehearsal_a_tip_does_not_wait_for_a_tab_that_was_hidden(site):
    page, engine = await site.screen(), site.house.engine
    for on_air, kind in ((True, "page"), (False, "none")):
        await page.socket.send(json.dumps({"type": "screen", "on_air": on_air}))
        await site.eventually(lambda kind=kind: engine.world.air.screen == kind)
    key = (await site.tip(amount=500))["key"]
    assert engine.world.air.banner.tip_keys == (key,)


async def test_a_screens_reports_are_timed_and_a_previews_are_not(site):
    screen, preview = await site.screen(), await site.screen("?monitor=1")
    for page in (preview, screen):
        key = (await site.tip())["key"]
        banner = await page.until("banner", tip_key=key)
        await page.socket.send(json.dumps({"type": "shown", "seq": banner["seq"]}))
        await page.socket.close()
    await site.eventually(lambda: not site.app.state.screens.outboxes)
    banners = (await site.operator.get("/api/control/latency.json")).json()["delivery"]["banner"]
    assert [one["first_shown"]["from_origin_ms"] is None for one in banners] == [True, False]


async def test_voices_come_on_once_their_credits_are_known(serve, monkeypatch):
    known = threading.Event()
    speaker = SimpleNamespace(
        voices=("john", "sara"),
        credits=lambda: known.wait(30) and ["A Voice"],
        speak=lambda who, _: who.encode(),
    )
    monkeypatch.setattr(parts, "build_speaker", lambda *_: speaker)
    site = await serve()
    screen = await site.screen()
    assert not screen.hello["voice"]["on"]
    known.set()
    await screen.until("hello", voice={"on": True, "credits": ["A Voice"]})
    await site.tip()
    reply = await site.get(f"/voice/{(await screen.until('line', character='john'))['seq']}.wav")
    assert (reply.content, reply.headers["content-type"]) == (b"john", "audio/wav")
    for seq in ("0", "x", "9" * 5000):
        assert (await site.get(f"/voice/{seq}.wav")).status_code == 404


async def test_a_page_that_stops_reading_is_dropped_and_the_others_miss_nothing(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BACKLOG_CHARS", 100_000)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", site.port))
    stalled, quick = await site.screen(sock=narrow), await site.screen()
    stalled.socket.transport.pause_reading()
    batches = 0
    async with asyncio.timeout(60):
        while site.house.screens == 2:
            site.house.driver.submit([ShowTestBanner()] * 499 + [ShowTestBanner(7)])
            await quick.until("banner", lc=7)
            batches += 1
    assert sum(message["type"] == "banner" for message in quick.seen) == 500 * batches
    assert site.house.screens == 1
    stalled.socket.transport.abort()


@pytest.mark.parametrize(
    ("frame", "code"), [("x" * 2000, 1009), ("[" * 1000, 1008), ('{"type":"tip"}', 1008), (b"\0", 1008)]
)
async def test_a_bad_frame_closes_its_socket(site, frame, code):
    screen = await site.screen()
    await screen.socket.send(frame)
    with pytest.raises(ConnectionClosed) as closed:
        await screen.until("never")
    assert closed.value.rcvd.code == code


async def test_sockets_are_limited_and_other_machines_cannot_crowd_out_this_one(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOCKETS", 1)
    afar = {"additional_headers": {"X-Forwarded-For": "192.0.2.1"}}
    await site.screen(**afar)
    with pytest.raises(InvalidStatus) as refused:
        await site.screen(**afar)
    assert refused.value.response.status_code == 503 and b"limit of 1" in refused.value.response.body
    assert (await site.screen()).hello
