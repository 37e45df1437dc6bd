"""What is wrong now, and since when. /control and the alerts both tell it in these words."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct

from livehouse.core.clock import MINUTE_MS, SECOND_MS
from livehouse.core.show import Text
from livehouse.engine.drivers.feeds import FeedStatus
from livehouse.ops.advice import ADVICE
from livehouse.ops.health import Health

_LOOK_EVERY_S = 5.0
# A feed says what is wrong in its own words. These have advice of their own.
_FEED_CAUSES = {"quota": "feed quota", "sign server": "feed signature", "captcha": "feed captcha"}


class AlertCondition(Struct, kw_only=True):
    name: str  # what it is about, which stays the same while the cause changes
    patience_ms: int | None  # how long it must last to be worth waking someone; None if it never is
    text: Text
    detail: str  # in the part's own words, and never a viewer's
    doing: Text
    fix: Text
    since_wall_ms: int = 0


def _condition(
    key: str, about: str, patience_ms: int | None, detail: str = "", name: str = ""
) -> AlertCondition:
    text, doing, fix = ADVICE[key]
    text = Text(text.ja.format(name=name), text.en.format(name=name))
    return AlertCondition(name=about, patience_ms=patience_ms, text=text, detail=detail, doing=doing, fix=fix)


def _class_of(error: str) -> str:
    """Its message may quote a viewer."""
    return error.partition(":")[0]


def conditions(health: Health) -> Iterator[AlertCondition]:
    if health.save_error:
        yield _condition("save", "セーブ / the save", 30 * SECOND_MS, health.save_error)
    if health.step_error:
        yield _condition("bug", "家 / the house", 30 * SECOND_MS, _class_of(health.step_error))
    for name, mechanic in health.set_aside.items():
        yield _condition("mechanic", name, 0, _class_of(mechanic.error), name)
    if health.backup_error:
        yield _condition("backup", "バックアップ / backups", 0, health.backup_error)
    yield from (_of_feed(name, feed) for name, feed in health.platforms.items() if feed.state != "live")
    if (llm := health.llm).fault == "budget":
        yield _condition("llm budget", "予算 / the daily cap", None, spend(health))
    elif llm.fault:
        # Longer than a cycle, since one bad reply leaves the mark until the next call.
        yield _condition(f"llm {llm.fault}", "LLM", 15 * MINUTE_MS, llm.detail)
    if health.voice_error:
        yield _condition("voice", "音声 / the voice", 15 * MINUTE_MS, health.voice_error)
    for name, broadcast in health.broadcasts.items():
        about = f"送出 / the broadcast to {name}"
        if broadcast.state == "silent":
            yield _condition("broadcast silent", about, MINUTE_MS, "", name)
        elif broadcast.state == "slow":
            yield _condition(
                "broadcast slow", about, 5 * MINUTE_MS, f"{broadcast.fps:g} frames a second", name
            )
        elif broadcast.state != "sending":
            yield _condition("broadcast down", about, MINUTE_MS, broadcast.detail or "starting", name)
    explained = any(each.state in ("starting", "down") for each in health.broadcasts.values())
    if not health.screens and not explained:
        yield _condition("screen", "画面 / the screen", 3 * MINUTE_MS)
    if waiting := health.waiting_for_screen:
        yield _condition("unseen", "お礼 / thanks", None, name=f"{waiting:,}")


def _of_feed(name: str, feed: FeedStatus) -> AlertCondition:
    if feed.state in ("waiting", "degraded"):
        return _condition(f"feed {feed.state}", name, 30 * MINUTE_MS, feed.detail, name)
    key = next((key for words, key in _FEED_CAUSES.items() if words in feed.detail), "feed down")
    return _condition(key, name, 5 * MINUTE_MS, feed.detail or "it has not answered yet", name)


def spend(health: Health) -> str:
    return f"${health.llm.spent_microusd / 1e6:.2f} of ${health.llm.cap_microusd / 1e6:.2f}"


class ConditionWatch:
    """Notes when each condition began, whether or not anyone is looking."""

    def __init__(self, health: Callable[[], Health], clock: Callable[[], int]) -> None:
        self.health, self._clock = health, clock
        self._since: dict[str, int] = {}

    def current(self) -> list[AlertCondition]:
        found, now = list(conditions(self.health())), self._clock()
        self._since = {one.name: min(now, self._since.get(one.name, now)) for one in found}
        for one in found:
            one.since_wall_ms = self._since[one.name]
        return found

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            with suppress(sqlite3.Error):  # a save that cannot even be read is told of elsewhere
                self.current()
