"""One show through every fault, after which the ledger equals what was sent."""

import math

from livehouse.platforms.youtube.reconciler import LATE_MS
from livehouse.platforms.youtube.session import CURSOR
from tests.production.stage import until


async def test_no_tip_is_lost_or_doubled_and_each_is_thanked_once(stage):
    async with stage.running():
        await an_ordinary_opening(stage)
        await connections_are_cut_mid_streak(stage)
        await every_service_refuses(stage)
        await the_quota_runs_out(stage)
        await both_broadcasts_roll_over(stage)
        streak = await stop_with_a_streak_open(stage)
    stage.youtube.super_chat(700, user="WhileKeyless")
    stage.tiktok.rise(streak, 9, end=True)
    async with stage.running(YOUTUBE_API_KEY=""):
        await stage.caught_up()
        await the_web_chat_alone(stage)
    await a_real_process_is_killed(stage)
    async with stage.running():
        await stage.caught_up()
        await one_last_replay(stage)
        await stage.all_thanked()
    thanks = stage.audit()
    assert {event.source for event in thanks} == {"model", "rules"}
    assert (stage.sent("youtube"), stage.sent("tiktok")) == ((17, 22_480), (10, 2193))


async def an_ordinary_opening(stage):
    youtube, tiktok = stage.youtube, stage.tiktok
    youtube.super_chat(200, user="BeforeTheStart")
    await stage.reaches("youtube", "live")
    await stage.reaches("tiktok", "live")
    youtube.comment("こんばんは", user="Aki")
    youtube.super_chat(500, "こたつをどうぞ", user="Aki")
    youtube.super_chat(500, "こたつをどうぞ", user="Aki")
    youtube.super_chat(320, user="Sticker", sticker=True)
    youtube.jewels(after=youtube.jewels(after=youtube.jewels(11, user="Jewels")))
    tiktok.gift(1000, user="Ben")
    tiktok.gift(500, user="ToAGuest", to="guest")
    tiktok.streak(1, 4, 3, 7, user="OutOfOrder")
    await stage.caught_up()
    await stage.all_thanked()


async def connections_are_cut_mid_streak(stage):
    youtube, tiktok = stage.youtube, stage.tiktok
    streak = tiktok.streak(1, 2, user="CutShort", end=False)
    for count, cleanly in ((5, False), (11, True)):
        tiktok.cut(cleanly=cleanly)
        tiktok.rise(streak, count)
        await stage.caught_up()
    tiktok.streak(3, coins=5, user="NeverEnds", end=False)
    combo = youtube.jewels(20, user="Combo")
    await stage.caught_up()
    youtube.cut("api", times=2)
    youtube.cut("web", times=2)
    youtube.jewels(after=combo)
    youtube.replay_backlog()
    tiktok.replay_backlog()
    tiktok.rise(streak, 13, end=True)
    await stage.caught_up()


async def every_service_refuses(stage):
    youtube, tiktok = stage.youtube, stage.tiktok
    await stage.all_thanked()
    stage.anthropic.outage = "rate_limited"
    youtube.fail("api", 503, times=math.inf)
    youtube.fail("web", 429, times=math.inf)
    tiktok.fail("tiktok", 503, times=2)
    tiktok.fail("sign", 429, times=math.inf)
    tiktok.cut()
    await stage.reaches("youtube", "down")
    await until(lambda: "limits" in stage.house.driver.feeds.status["tiktok"].detail)
    youtube.super_chat(10_000, user="InTheOutage")
    tiktok.gift(299, user="InTheOutage")
    youtube.expire_tokens()
    youtube.recover()
    tiktok.recover()
    await stage.caught_up()
    await stage.all_thanked()
    stage.anthropic.outage = None


async def the_quota_runs_out(stage):
    youtube = stage.youtube
    # Until the API has had its time, the web chat's copies of the Jewels would be held when the chat closes.
    youtube.clock = lambda real=youtube.clock: real() + LATE_MS
    await until(lambda: not stage.house.driver.cursor(CURSOR)["chats"][-1]["witnessed"])
    youtube.exhaust_quota()
    await until(lambda: "quota" in stage.house.driver.feeds.status["youtube"].detail)
    youtube.super_chat(1500, user="PastTheQuota")
    await web_chat_is_read(stage)
    youtube.reset_quota()
    await stage.caught_up()


async def both_broadcasts_roll_over(stage):
    """The last Super Chat is one that the API never gives, since its chat closes first."""
    youtube, tiktok = stage.youtube, stage.tiktok
    youtube.fail("api", 429, times=math.inf)
    youtube.super_chat(2000, user="AtTheClose")
    await web_chat_is_read(stage)
    tiktok.streak(2, 6, user="AtTheClose", end=False)
    await stage.caught_up("tiktok")
    youtube.roll_over()
    tiktok.roll_over()
    youtube.recover()
    youtube.super_chat(250, user="NextBroadcast")
    tiktok.gift(30, user="NextBroadcast")
    await stage.caught_up()


async def stop_with_a_streak_open(stage):
    stage.youtube.super_chat(900, user="BeforeKeyless")
    streak = stage.tiktok.streak(1, 3, user="AcrossARestart", end=False)
    await stage.caught_up()
    return streak


async def the_web_chat_alone(stage):
    stage.youtube.fail("web", 503, times=3)
    stage.youtube.replay_backlog()
    stage.youtube.super_chat(1000, user="Keyless")
    stage.youtube.super_chat(1000, user="Keyless", ticker_only=True)
    await stage.caught_up()


async def a_real_process_is_killed(stage):
    """With the key back, and with thanks and a streak unfinished."""
    youtube, tiktok = stage.youtube, stage.tiktok
    youtube.super_chat(3000, user="KeyIsBack")
    streak = tiktok.streak(2, coins=10, user="AcrossAKill", end=False)
    stage.anthropic.outage = "timeout"
    with stage.process() as server:
        await stage.caught_up()
        assert server.client.get("/healthz").json()["mocks"] == []
        youtube.super_chat(400, user="AsItDies")
        tiktok.rise(streak, 5)
    stage.anthropic.outage = None
    tiktok.rise(streak, 8, end=True)


async def one_last_replay(stage):
    stage.youtube.expire_tokens()
    stage.tiktok.replay_backlog()
    stage.youtube.super_chat(100, user="Last")
    stage.tiktok.gift(1, user="Last")
    await stage.caught_up()
    await web_chat_is_read(stage)


async def web_chat_is_read(stage):
    """A poll that begins from now on has been dealt with once the next begins."""
    calls, before = stage.youtube.calls, stage.youtube.calls["get_live_chat"]
    await until(lambda: calls["get_live_chat"] >= before + 3)
