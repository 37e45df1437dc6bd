import asyncio
import io
import wave

from playwright.async_api import expect

from livehouse.core.events import Credited, Cut, ItemGained, Quote, SceneStarted
from livehouse.core.show import Text

CONNECTED = "data-connected"


def silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
        wav.writeframes(bytes(2 * int(8000 * seconds)))
    return file.getvalue()


async def run_until_reported(screen, **fields):
    """The page's clock creeps while the browser fetches and decodes in real time."""
    report = asyncio.ensure_future(screen.reported(**fields))
    while not report.done():
        await screen.move_clock(0.01)
        await asyncio.wait([report], timeout=0.05)
    await report


async def test_it_reconnects_and_resumes_without_repeating_a_banner(screen):
    page = await screen.open()
    first = screen.tip("first", 900)
    await screen.wait()
    await screen.reported(seq=first)
    await screen.sockets[0].close()
    await expect(page.locator("body")).to_have_attribute(CONNECTED, "false")
    await expect(page.locator("#offline-label")).to_be_visible()
    screen.state["balance"] = 1400
    await screen.move_clock(1)
    await expect(page.locator("#balance")).to_have_text("1,400")
    await expect(page.locator("body")).to_have_attribute(CONNECTED, "true")
    await screen.wait(14, step_s=2)
    assert [report.get("seq", "on air") for report in screen.reports] == ["on air", first, "on air"]


async def test_a_second_hello_from_the_same_house_keeps_the_thanks(screen):
    page = await screen.open()
    screen.say("お礼", kind="thanks")
    await screen.delivered()
    screen.hello()
    await screen.wait()
    await expect(page.locator(".subtitle .ja")).to_have_text("お礼")


async def test_45_seconds_of_silence_is_a_dead_connection(screen):
    page = await screen.open()
    await screen.wait(44, step_s=44)
    await screen.wait(44, step_s=44)
    await expect(page.locator("body")).to_have_attribute(CONNECTED, "true")
    await screen.move_clock(1.1)
    await expect(page.locator("body")).to_have_attribute(CONNECTED, "false")
    await screen.move_clock(1)
    await expect(page.locator("body")).to_have_attribute(CONNECTED, "true")
    assert len(screen.sockets) == 2


async def test_a_scenario_takes_over_the_screen_under_its_label(screen):
    page = await screen.open()
    screen.tip("Yuki", 500)
    screen.say("こんにちは")
    await screen.wait()
    screen.hello(scenario="tip-reaction")
    await expect(page.locator("#scenario-label")).to_contain_text("tip-reaction")
    await expect(page.locator(".banner, .subtitle")).to_have_count(0)
    screen.hello()
    await expect(page.locator("#scenario-label")).to_be_hidden()


async def test_the_clock_runs_at_the_time_scale_unless_paused(screen):
    screen.change(at="2027-01-04T23:55", time_scale=60)
    page = await screen.open()
    await screen.wait(7, step_s=7)
    await expect(page.locator("#time")).to_have_text("00:02")
    await expect(page.locator("#date")).to_have_text("1/5 火 Tue")
    screen.change(paused=True)
    await screen.wait(7, step_s=7)
    await expect(page.locator("#time")).to_have_text("23:55")
    await expect(page.locator("#paused-label")).to_be_visible()


async def test_a_monitor_fetches_no_voice_and_reports_nothing(screen):
    screen.greeting["voice"]["on"] = True
    page = await screen.open(query="?monitor=1")
    screen.tip("Yuki", 500)
    screen.say("こんにちは")
    await screen.wait()
    await expect(page.locator(".banner, .subtitle")).to_have_count(2)
    await screen.wait()
    assert screen.sockets[0].request.path == "/ws?monitor=1"
    assert (screen.reports, [path for path in screen.fetched if "/voice/" in path]) == ([], [])


async def test_a_voice_plays_to_its_end_and_is_credited(screen):
    screen.greeting["voice"] = {"on": True, "credits": ["VOICEVOX:四国めたん"]}
    page = await screen.open()
    screen.clips[1] = silence(0.1)
    screen.say("こんにちは")
    await run_until_reported(screen, status="completed")
    assert [report.get("status") for report in screen.reports[1:]] == [None, "started", "completed"]
    await expect(page.locator("#voice-credits")).to_have_text("VOICEVOX:四国めたん")


async def test_a_voice_holds_its_subtitle_until_the_house_moves_on(screen):
    screen.greeting["voice"]["on"] = True
    page = await screen.open()
    screen.clips[1] = silence(120)
    screen.say("あ")
    await run_until_reported(screen, status="started")
    await screen.reported(hold_ms=120_300)
    await screen.wait(10, step_s=2)
    await expect(page.locator(".subtitle .ja")).to_have_text("あ")
    screen.say("お礼", kind="thanks")
    await screen.wait()
    await expect(page.locator(".subtitle .ja")).to_have_text("お礼")
    await screen.reported(seq=1, status="partial")


async def test_a_slow_or_missing_voice_holds_nothing_back(screen):
    screen.greeting["voice"]["on"] = True
    page = await screen.open()
    screen.clips[1] = None
    screen.say("おそい")
    await screen.wait()
    await expect(page.locator(".subtitle .ja")).to_have_text("おそい")
    await screen.wait(2.5)
    screen.say("ない")
    await expect(page.locator(".subtitle .ja")).to_have_text("ない")
    await screen.wait(2.5)
    await screen.reported(seq=1, status="failed")
    await screen.reported(seq=2, status="failed")


def ten_events(screen, n):
    items, actions = list(screen.show["items"]), list(screen.show["actions"].items())
    item_id, (action, details), name = items[n % len(items)], actions[n % len(actions)], f"viewer{n}"
    screen.event(Credited, tip_key=name, name=name, lc=2, count=n, gift_name="Rose", streak_open=True)
    screen.tip(name, (2, 500, 5000)[n % 3], item_id=item_id, message=f"message {n}")
    screen.event(ItemGained, item_id=item_id, name=Text("品", "thing"), count=1, via="tip")
    screen.say(f"{name}さん、ありがとう", "Thanks", "thanks", tip_key=name)
    screen.say(f"へんじ{n}", kind="reply", comment=Quote(name, "tiktok", name, f"コメント{n}", "ja"))
    screen.say(f"はなし{n}", character="sara")
    screen.say("ワン！", "Woof!", "sound", "eve")
    screen.event(SceneStarted, kind="family", id="", title=Text(f"場面{n}", "Scene"), room="kitchen")
    screen.event(Cut, seqs=(screen.seq - 20,))
    screen.change(
        balance=n,
        inventory=dict.fromkeys(items[: n % len(items)], 1),
        supporters=[{"name": name, "platform": "tiktok", "lc": 2, "item_id": item_id}],
        john={"action": action, "room": details["rooms"][0], "hunger": n % 100},
    )


async def test_nodes_and_heap_are_flat_over_thousands_of_events(lone_screen, size):
    screen = lone_screen
    page = await screen.open((480, 270))
    devtools = await page.context.new_cdp_session(page)

    async def play(start, stop):
        for n in range(start, stop):
            ten_events(screen, n)
            if n % 10 == 9:
                await screen.wait(7, step_s=7)
        # Nothing is cleared: whatever still waits has to drain by itself.
        while await page.locator(".banner, .subtitle").count():
            await screen.wait(40, step_s=10)
        await screen.wait(2, step_s=1)  # a loop is let go at its next step
        await devtools.send("HeapProfiler.collectGarbage")
        nodes = (await devtools.send("Memory.getDOMCounters"))["nodes"]
        return nodes, (await devtools.send("Runtime.getHeapUsage"))["usedSize"]

    warm, end = size((60, 160), (200, 1200))
    nodes_before, heap_before = await play(0, warm)
    nodes_after, heap_after = await play(warm, end)
    print(f"nodes: {nodes_before}, then {nodes_after}; heap bytes: {heap_before}, then {heap_after}")
    assert nodes_after - nodes_before < size(10, 40)
    assert heap_after - heap_before < size(400_000, 600_000)
