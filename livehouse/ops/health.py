"""How a live house is doing: the body of /healthz, and what /control and the alerts go by."""

from typing import Literal

from msgspec import Struct

from livehouse.core.calls import Fault
from livehouse.engine.drivers.feeds import FeedStatus
from livehouse.engine.drivers.live import LiveDriver
from livehouse.ops.broadcasts import BroadcastHealth
from livehouse.store import owed

Status = Literal["ok", "degraded", "failing", "not_started"]


class LLMHealth(Struct, frozen=True):
    model: str
    mock: bool
    state: Literal["ok", "degraded"]
    fault: Fault | None
    detail: str
    spent_microusd: int  # today, by Tokyo's clock
    cap_microusd: int
    input_tokens: int
    output_tokens: int


class SetAsideHealth(Struct, frozen=True):
    error: str


class Health(Struct, frozen=True):
    ok: bool  # False only when the house cannot save or go on, which is when a supervisor should step in
    status: Status
    mode: str
    mocks: list[str]
    cycle: int
    paused: bool
    save_error: str
    step_error: str
    backup_error: str
    voice_error: str
    set_aside: dict[str, SetAsideHealth]  # by mechanic
    llm: LLMHealth
    platforms: dict[str, FeedStatus]
    screens: int
    waiting_for_screen: int  # thanks and scenes that were paid for
    broadcasts: dict[str, BroadcastHealth]  # by server and size
    held_tips: int
    comments_shed: int
    inputs_refused: int


def health_of(
    driver: LiveDriver,
    mode: str,
    mocks: list[str],
    voice_error: str,
    screens: int,
    broadcasts: dict[str, BroadcastHealth],
) -> Health:
    engine, platforms = driver.engine, dict(driver.feeds.status)
    world, llm = engine.world, engine.world.llm
    failing = driver.save_error or driver.step_error
    outage = any(feed.state in ("down", "degraded") for feed in platforms.values())
    outage = outage or any(each.state in ("slow", "down", "silent") for each in broadcasts.values())
    troubled = outage or llm.fault or driver.backup_error or voice_error or engine.set_aside
    status: Status = "failing" if failing else "degraded" if troubled else "ok"
    return Health(
        ok=driver.running and not failing,
        status=status if driver.running else "not_started",
        mode=mode,
        mocks=mocks,
        cycle=world.cycle,
        paused=world.paused,
        save_error=driver.save_error,
        step_error=driver.step_error,
        backup_error=driver.backup_error,
        voice_error=voice_error,
        set_aside={name: SetAsideHealth(error) for name, error in engine.set_aside.items()},
        llm=LLMHealth(
            model=driver.llm.name,
            mock=driver.llm.mock,
            state="degraded" if llm.fault else "ok",
            fault=llm.fault,
            detail=llm.detail,
            spent_microusd=llm.spent_microusd,
            cap_microusd=engine.options.daily_cap_microusd,
            input_tokens=llm.input_tokens,
            output_tokens=llm.output_tokens,
        ),
        platforms=platforms,
        screens=screens,
        waiting_for_screen=owed.count_waiting(engine.store.db, world),
        broadcasts=broadcasts,
        held_tips=len(engine.store.held_tips()),
        comments_shed=driver.comments_shed,
        inputs_refused=driver.inputs_refused,
    )
