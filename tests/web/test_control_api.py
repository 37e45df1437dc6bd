import asyncio
import csv
import io

from livehouse.core.inputs import Removal, RunCycle
from livehouse.web.ledger import ledger_csv


async def export(site):
    reply = await site.operator.get("/api/control/ledger.csv")
    assert reply.content.startswith(b"\xef\xbb\xbf") and reply.headers["cache-control"] == "no-store"
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"), newline="")))


async def test_tips_are_credited_while_paused_and_thanked_afterwards(site):
    screen = await site.screen()
    await screen.go_on_air()
    assert (await site.control("pause", paused=True))["paused"]
    assert (await site.tip(amount=50))["lc"] == site.house.state.balance == 50
    await site.control("pause", paused=False)
    await screen.until("pause", paused=False)
    async with site.hurrying():
        await screen.until("thanks")


async def test_a_test_banner_credits_nothing_and_the_screen_can_be_cleared(site):
    screen = await site.screen()
    assert (await site.control("test-banner", lc=5000))["tipped_lc"] == 0
    assert (await screen.until("banner", test=True))["size"] == "large"
    await site.operator.post("/api/control/clear")
    await screen.until("clear", name="")
    assert await export(site) == []


async def test_a_held_tip_is_resolved_once(site):
    await site.tip(amount="12.5", currency="XYZ")
    [held] = (await site.control("status"))["held"]
    assert held["amount"] == "12.5 XYZ"
    for lc, status in ((0, 400), (1.5, 400), (10**30, 400), (1800, 200), (1800, 400)):
        reply = await site.operator.post("/api/control/resolve", json={"tipKey": held["key"], "lc": lc})
        assert reply.status_code == status, lc
    assert site.house.state.tipped_lc == 1800 and (await site.control("status"))["held"] == []


async def test_whoever_was_on_air_can_be_muted_after_a_flood(site):
    screen, driver, platform = await site.screen(), site.house.driver, site.house.platform
    driver.submit([platform.comment("youtube", "John, how are you?", username="Pest", user_id="UC:1")])
    driver.submit([RunCycle()])
    async with site.hurrying():
        await screen.until("line", kind="greeting")
    await site.tip(username="Giver")
    driver.submit([platform.comment("tiktok", "hello", username=f"crowd{n}") for n in range(2100)])
    recent = await site.control("viewers")
    assert [one["name"] for one in recent[:3]] == ["Giver", "Pest", "crowd2099"] and len(recent) == 40
    assert [one["name"] for one in await site.control("viewers?find=ＣＲＯＷＤ1234")] == ["crowd1234"]

    await site.control("mute", viewerKey=recent[1]["viewer_key"])
    await screen.until("clear", name="Pest")
    assert [one["viewer_key"] for one in await site.control("muted")] == ["youtube:UC:1"]
    [pest] = await site.control("viewers?find=pest")
    assert (pest["muted"], pest["said"]) == (True, "")
    await site.control("mute", viewerKey="youtube:UC:1", muted=False)
    assert await site.control("muted") == await site.control("viewers?find=pest") == []
    driver.submit([platform.comment("youtube", "rude words", id="rude", username="Lout")])
    driver.submit([Removal("youtube", "rude")])
    assert [one["said"] for one in await site.control("viewers?find=lout")] == [""]
    reply = await site.operator.post("/api/control/mute", json={"viewerKey": "Pest"})
    assert reply.status_code == 400 and "viewerKey" in reply.json()["error"]


async def test_the_ledger_is_paged_and_its_export_explains_the_balance(site):
    site.house.driver.submit([site.house.platform.tip(amount=130, username="みけ") for _ in range(125)])
    entries, query, more = [], "", True
    while more:
        page = await site.control(f"ledger?limit=50{query}")
        entries += [row["entry"] for row in page["rows"]]
        query, more = f"&before={entries[-1]}", page["more"]
    total = len(site.house.store.ledger())
    assert entries == list(range(total, 0, -1)) and total > 125
    rows = await export(site)
    assert len(rows) == total and (rows[0]["name"], rows[0]["tip_total"]) == ("みけ", "130")
    assert sum(int(row["lc"]) for row in rows) == int(rows[-1]["balance"]) == site.house.state.balance
    assert "limit" in (await site.operator.get("/api/control/ledger?limit=9999")).json()["error"]


async def test_no_cell_of_the_export_is_a_formula(site):
    cells = {
        "=1+1": "'=1+1",
        "+SUM(A1)": "'+SUM(A1)",
        "-2+3": "'-2+3",
        "@mike": "'@mike",
        "＝1": "'＝1",
        "a;=1+1": "a;'=1+1",
        'one, "two"': 'one, "two"',
    }
    for text in cells:
        await site.tip(amount=5, username=text, message=text, giftName=text)
    rows = await export(site)
    for column in ("name", "message", "gift_name"):
        assert [row[column] for row in rows] == list(cells.values())


async def test_the_house_runs_during_an_export(site):
    house = site.house
    house.driver.submit([house.platform.tip(amount=5) for _ in range(300)])
    asyncio.get_running_loop().call_soon(house.driver.submit, [house.platform.tip(amount=7, username="late")])
    assert b"late" in [chunk async for chunk in ledger_csv(house.store, house.show)][-1]
