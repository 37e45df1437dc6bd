"""The real TikTokLive client, against the loopback fake."""

import asyncio
import logging
import math
import ssl
import time

import httpx
import pytest

from livehouse.core.inputs import Mute, Removal
from livehouse.platforms.tiktok import TikTokFeed
from pytest_livehouse.fakes import tiktok_messages
from pytest_livehouse.fakes.tiktok import TikTokFake
from tests.platforms.support import until

SESSION = "0123456789abcdef-session"


@pytest.fixture
def fake(tiktok_fake):
    return tiktok_fake


@pytest.fixture
def run(fake, desk):
    return lambda **changes: desk.running(TikTokFeed(fake.config(**changes)))


async def joined(fake, times=1):
    await until(lambda: fake.calls["im_enter_room"] >= times)


async def test_gifts_streaks_comments_and_removals_arrive(fake, desk, run):
    async with run():
        await joined(fake)
        fake.streak(1, 5, 3, 10)
        fake.streak(1, 2, end=False)
        fake.gift(100)
        fake.gift(100)
        said = fake.comment("こんにちは", user="Troll")
        fake.remove(said)
        fake.ban("Troll")
        await until(lambda: desk.of(Mute) and fake.calls["ack"] == 12)
    assert (desk.tips, desk.comments, desk.state) == ([10, 2, 100, 100], ["こんにちは"], "live")
    assert desk.inputs[-2:] == [
        Removal("tiktok", str(said)),
        Mute("tiktok", desk.inputs[-3].user_id, "time_out"),
    ]


async def test_a_gift_to_a_guest_is_not_ours_and_one_to_the_host_is(fake, desk, run):
    fake.gift(500, to="guest")
    fake.gift(100, to=fake.handle)
    async with run():
        await until(lambda: desk.tips)
    assert desk.tips == [100]


@pytest.mark.parametrize("cleanly", [True, False])
async def test_gifts_already_received_survive_the_close(fake, desk, run, cleanly):
    async with run():
        await joined(fake)
        # Nothing is awaited here, so all eight and the close are waiting when the client next reads.
        for _ in range(8):
            fake.gift(10)
        fake.cut(cleanly=cleanly, replay=False)
        await joined(fake, 2)
    assert desk.tips == [10] * 8


async def test_the_backlog_counts_even_if_the_socket_will_not_open(fake, desk, run):
    async with run():
        await joined(fake)
        fake.gift(100)
        await until(lambda: desk.tips)
        desk.inputs.clear()
        fake.fail("socket", 400, times=math.inf)
        fake.cut()
        await until(lambda: fake.calls["socket"] > 1)
    assert desk.tips == [100]


async def test_a_damaged_message_costs_no_other_and_a_damaged_gift_is_held(fake, desk, run):
    fake.send_raw("WebcastChatMessage", b"\x0a\x7f")
    fake.send_raw("WebcastGiftMessage", b"\x0a\x7f")
    fake.gift(100)
    async with run():
        await until(lambda: len(desk.tips) == 2)
    assert (desk.tips, fake.calls["sign"]) == ([None, 100], 1)


async def test_old_talk_is_not_answered(fake, desk, run):
    clock, fake.clock = fake.clock, lambda: clock() - 3_600_000
    fake.comment("long ago")
    fake.gift(100)
    fake.clock = clock
    async with run():
        await until(lambda: desk.tips)
    assert desk.comments == []


async def test_it_waits_for_the_host_and_follows_the_next_live(fake, desk, run):
    fake.end_broadcast()
    async with run():
        await until(lambda: fake.calls["tiktok"] > 2)
        assert (desk.state, fake.calls["sign"]) == ("waiting", 0)
        fake.start_broadcast()
        await joined(fake)
        fake.gift(100)
        fake.end_broadcast()
        await until(lambda: desk.tips and desk.state == "waiting")
        fake.start_broadcast()
        fake.gift(200)
        await until(lambda: desk.tips == [100, 200])
    assert f"room_id={fake.room_id}" in fake.requests[-1].path


async def test_a_captcha_page_is_passed_over_for_the_api(fake, desk, run):
    fake.captcha = True
    async with run():
        await joined(fake)
    assert any(request.path.startswith("/api-live/") for request in fake.requests)


async def test_a_silent_connection_is_replaced(fake, desk, run):
    async with run(silence_ms=200):
        await joined(fake)
        fake.go_silent()
        fake.gift(100)
        await until(lambda: desk.tips == [100])
    assert ("down", "TikTok's socket went silent") in [report[:2] for report in desk.reports]


async def test_a_quiet_room_that_answers_heartbeats_is_kept(desk):
    with TikTokFake(heartbeat_s=0.05).serve() as fake:
        async with desk.running(TikTokFeed(fake.config(silence_ms=1000))):
            await until(lambda: fake.calls["hb"] > 25)
    assert fake.calls["sign"] == 1


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("side", ["tiktok", "sign", "socket"])
async def test_a_refusal_is_reported_and_outlived(fake, desk, run, side, status):
    fake.fail(side, status, times=2)
    async with run():
        await joined(fake)
    assert [state for state, _, _ in desk.reports if state != "live"] == ["connecting", "down", "down"]


async def test_the_sign_servers_retry_after_is_obeyed(fake, run):
    fake.fail("sign", 429, retry_after_s=1)
    started = time.monotonic()
    async with run():
        await joined(fake)
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("side", ["tiktok", "sign", "im_enter_room"])
async def test_it_stops_at_any_stage_and_leaves_no_task(fake, run, side):
    before = asyncio.all_tasks()  # the loop is shared with the browser's
    async with run():
        await until(lambda: fake.calls[side])
    await until(lambda: asyncio.all_tasks() <= before and not fake.connected)


async def test_every_call_verifies_certificates(fake, run, monkeypatch):
    modes, send = [], httpx.AsyncHTTPTransport.handle_async_request

    async def noting(transport, request):
        modes.append((request.url.path, transport._pool._ssl_context.verify_mode))
        return await send(transport, request)

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", noting)
    async with run():
        await joined(fake)
    assert dict(modes).keys() == {"/@fakehouse/live", "/webcast/room/check_alive/", "/webcast/fetch"}
    assert {mode for _, mode in modes} == {ssl.CERT_REQUIRED}


async def test_an_unencrypted_socket_elsewhere_is_refused(fake, desk, run, monkeypatch):
    async def never(*_):
        raise AssertionError("it went on to connect")

    monkeypatch.setattr("livehouse.platforms.tiktok.socket.listen", never)
    first = tiktok_messages.batch([], 0, push_server="ws://push.invalid/socket", is_first=True)
    monkeypatch.setattr(fake, "_first_batch", lambda: first)
    async with run():
        await until(lambda: desk.state == "down")
    assert "no encrypted address" in desk.detail


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_session_id_leaves_only_when_allowed_and_only_in_headers(
    fake, desk, run, caplog, capfd, allowed
):
    caplog.set_level(logging.DEBUG)
    fake.fail("sign", 401)
    async with run(session_id=SESSION, send_session_id=allowed, target_idc="alisg", sign_key="sign-secret"):
        await joined(fake)
        fake.cut()
        await joined(fake, 2)

    def paths_with(secret):
        return {one.path.partition("?")[0] for one in fake.requests if secret in str(one.headers)}

    assert paths_with(SESSION) == ({"/webcast/fetch", "/socket"} if allowed else set())
    assert paths_with("sign-secret") == {"/webcast/fetch"}
    told = repr(
        [desk.reports, desk.cursors, caplog.text, capfd.readouterr(), [r.path for r in fake.requests]]
    )
    assert SESSION[:8] not in told and "sign-secret" not in told
