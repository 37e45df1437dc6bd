"""`livehouse replay`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from livehouse.cli.options import AppName, Json, ShowFolder, print_json

if TYPE_CHECKING:
    from livehouse.core.events import Event
    from livehouse.core.inputs import Input
    from livehouse.runtime.app import App
    from livehouse.runtime.simulation import Simulation

app = typer.Typer()

_LONGEST_GAP_MS = 600_000  # captures are cut and joined, so a longer silence is not played out
_TALK_STEP_MS = 10_000
_BAR_FROM_BYTES = 2_000_000


@app.command()
def replay(
    files: Annotated[list[Path], typer.Argument(help="JSON or JSON Lines of YouTube or TikTok chat.")],
    host: Annotated[
        str,
        typer.Option(
            envvar="TIKTOK_USERNAME",
            help="The TikTok host's @handle or id, to tell their gifts from their guests'.",
            show_default=False,
        ),
    ] = "",
    show: ShowFolder = None,
    app_name: AppName = None,
    json: Json = False,
) -> None:
    """Play captured chat into a fresh house, and list the tips that it was worth.

    It reads pages or messages of YouTube's Data API, the web chat's pages or actions (as in yt-dlp's
    .live_chat.json), chat-downloader's messages, and TikTok's as {"method": ..., "payload_b64": ...}. They
    may be mixed. Without --host, a TikTok gift that names a receiver is held, as it may be a guest's.

    The JSON has tips (one for each tip or whole streak, with platform, amount, currency, lc and item_id),
    tipped_lc, held, held_tips, and comments, which leaves out repeats and blocked ones.
    """
    import sys

    from livehouse.core.events import Heard
    from livehouse.platforms.capture import read_capture
    from livehouse.runtime.app import choose_app
    from livehouse.runtime.simulation import Simulation

    comments, hosts = 0, [_handle(host)] if host.strip() else []

    def count_comments(events: "Sequence[Event]") -> None:
        nonlocal comments
        comments += sum(type(event) is Heard for event in events)

    size = sum(path.stat().st_size for path in files if path.is_file())
    hidden = size < _BAR_FROM_BYTES or not sys.stderr.isatty()
    with (
        Simulation(app=_without_talk(choose_app(app_name, show))) as house,
        typer.progressbar(length=size, file=sys.stderr, hidden=hidden) as bar,
    ):
        house.subscribe(count_comments)
        with house.driver.stretch():
            _play(house, (item for path in files for item in read_capture(path, _advancing(bar), hosts)))
        report = _report(house, comments)
    if json:
        print_json(report)
    else:
        _tell(report)


def _handle(host: str) -> str:
    from livehouse.platforms.tiktok.config import TikTokConfig  # which brings in the whole client

    return TikTokConfig(username=host).handle


def _without_talk(app: "App") -> "App":
    """Answers and banter buy nothing, and would take a third of the time."""
    from dataclasses import replace

    from livehouse.household.chat.banter import Banter
    from livehouse.household.chat.mechanic import Chat

    return replace(app, mechanics=[one for one in app.mechanics if type(one) not in (Chat, Banter)])


def _advancing(bar: Any) -> "Callable[[int], None]":
    start = bar.pos
    return lambda read: bar.update(start + read - bar.pos)


def _play(house: "Simulation", inputs: "Iterable[Input]") -> None:
    """Keeps the capture's own pace, since streaks and wishes depend on it. Tips keep it to the second."""
    from livehouse.core.inputs import Tip

    driver, clock_ms = house.driver, None
    for item in inputs:
        if sent_ms := getattr(item, "sent_wall_ms", None):
            if clock_ms is None or sent_ms < clock_ms - _LONGEST_GAP_MS:
                clock_ms = sent_ms
            elif sent_ms >= clock_ms + (1000 if type(item) is Tip else _TALK_STEP_MS):
                driver.run_until(driver.now + min(sent_ms - clock_ms, _LONGEST_GAP_MS))
                clock_ms = sent_ms
        driver.post((item,))
    driver.run_until(driver.now + house.show.rules.streak_quiet_ms)


def _report(house: "Simulation", comments: int) -> dict[str, Any]:
    from msgspec import Raw

    from livehouse.core.records import Receipt
    from livehouse.engine.streaks import whole
    from livehouse.rules.money import decimal_text

    streaks: dict[str, list[Receipt]] = {}
    for part in house.store.tips():
        if not part.held:
            streaks.setdefault(part.streak_key, []).append(part)
    tips = [
        {
            "platform": tip.platform,
            "amount": Raw(decimal_text(tip.amount_micros, tip.count)),  # a JSON number that never was a float
            "currency": tip.currency,
            "lc": tip.lc,
            "item_id": tip.item_id,
        }
        for tip in map(whole, streaks.values())
    ]
    held = house.store.held_tips()
    return {
        "tips": tips,
        "tipped_lc": house.world.tipped_lc,
        "held": len(held),
        "held_tips": [
            {"platform": tip.platform, "id": tip.key, "amount_text": tip.amount_text} for tip in held
        ],
        "comments": comments,
    }


def _tell(report: dict[str, Any]) -> None:
    from livehouse.platforms.parsers.tiktok import FOR_SOMEONE

    for tip in report["tips"]:
        amount = bytes(tip["amount"]).decode()
        bought = tip["item_id"] or ""
        print(f"{tip['platform']:<8} {amount:>10} {tip['currency']:<15} {tip['lc']:>8,} LC  {bought}")
    for tip in report["held_tips"]:
        print(f"{tip['platform']:<8} held: could not put a price on {tip['amount_text']!r}")
    if any(tip["amount_text"].startswith(FOR_SOMEONE) for tip in report["held_tips"]):
        print("Gifts that name a receiver may be a guest's. Give --host @handle to count the host's.")
    print(
        f"Tips: {len(report['tips']):,}, worth {report['tipped_lc']:,} LC. "
        f"Held: {report['held']:,}. Comments: {report['comments']:,}."
    )
