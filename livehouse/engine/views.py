"""Read-only accounts of the house."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from livehouse.core.air import Air
from livehouse.core.clock import CYCLE_MS, HouseMs, day_number
from livehouse.core.show import Text
from livehouse.core.view import CharacterView, FundView, Panel, PanelRow, StateView, SupporterView
from livehouse.core.world import Resident, World
from livehouse.engine.blame import MechanicFailed, run_as
from livehouse.engine.engine import Engine
from livehouse.engine.timekeeping import house_time

PANEL_ROWS = 4
PANEL_CHARS = 60


def state_view(engine: Engine, now: int) -> StateView:
    world, items = engine.world, engine.show.items
    funds = [FundView(id, fund.lc, items[id].price) for id, fund in world.funds.items() if id in items]
    return StateView(
        seq=world.seq,
        cycle=world.cycle,
        day=day_number(world.cycle_house_ms) - day_number(world.first_house_ms) + 1,
        house_ms=house_time(world, max(now, world.wall_ms)),
        time_scale=world.time_scale,
        paused=world.paused,
        balance=world.balance,
        reserved_lc=world.reserved_lc,
        tipped_lc=world.tipped_lc,
        inventory=dict(world.inventory),
        funds=sorted(funds, key=lambda fund: -fund.lc),
        supporters=[
            SupporterView(one.name, one.viewer_key.partition(":")[0], one.lc, one.item_id)
            for one in world.supporters
        ],
        characters=_characters(world),
        love=world.love if world.relationships else None,
        relationships=dict(world.relationships),
        arguing=world.arguing,
        quarrel=world.quarrel,
        mocks=list(world.mocks),
        forced=world.forced,
        weather=world.weather,
        figures=dict(world.figures),
        panels=_panels(engine),
        scene=staged.scene if (staged := world.air.staged) else None,
        heard=_heard(world.air),
    )


def _heard(air: Air) -> int:
    waiting = [one for one in air.queue if not (air.slot and air.slot.segment_id == one.id)]
    return air.heard + sum(cue.comment is not None for one in waiting for cue in one.cues)


def _characters(world: World) -> dict[str, CharacterView]:
    """What is on air interrupts them only here, so afterwards they go on where they were."""
    views = {
        who: msgspec.convert(me, CharacterView, from_attributes=True) for who, me in world.characters.items()
    }
    for who, me in world.characters.items():
        if me.asleep:
            wakes_ms = world.cycle_house_ms + max(1, me.until_cycle - world.cycle) * CYCLE_MS
            views[who] = replace(views[who], wakes_house_ms=HouseMs(wakes_ms))
    for segment in filter(None, (world.air.on_air, world.air.staged)):
        for who in views.keys() & segment.cast:
            if not views[who].asleep:
                views[who] = replace(views[who], doing=segment.doing)
            elif segment.wakes:
                views[who] = replace(views[who], doing=segment.doing, asleep=False, action=Resident().action)
    return views


def _panels(engine: Engine) -> dict[str, Panel]:
    panels = {}
    for mechanic, draw in engine.hooks.panels:
        try:
            if panel := run_as(mechanic, _panel, engine, mechanic, draw):
                panels[mechanic] = panel
        except MechanicFailed as failure:
            engine.put_aside(failure)
    return panels


def _panel(engine: Engine, mechanic: str, draw: Callable[..., Any]) -> Panel | None:
    """Its words go through the gate, since they may be a viewer's."""

    def shown(text: object) -> str:
        cleaned, blocked = engine.compiled.screen(str(text), PANEL_CHARS)
        return "" if blocked else cleaned

    def both(text: Text) -> Text:
        if not isinstance(text, Text):
            raise TypeError(f"a panel's title and labels must each be a Text(ja, en), not {text!r:.60}")
        return Text(shown(text.ja), shown(text.en))

    panel: Panel | None = draw(engine.world, engine.world.mechanics[mechanic])
    return panel and Panel(
        both(panel.title),
        [
            PanelRow(
                both(row.label),
                shown(row.value),
                None if row.share is None else float(row.share),
                str(row.picture),
            )
            for row in panel.rows[:PANEL_ROWS]
        ],
        bool(panel.urgent),
    )


def state_hash(world: World) -> str:
    """Of the life of the house. Wall times and costs are left out, so a replay gives the same hash."""
    characters = {
        # An action's minute depends on how long the model took; what was done does not.
        who: replace(me, recent_actions=[entry.split()[-1] for entry in me.recent_actions])
        for who, me in world.characters.items()
    }
    life = (
        world.cycle,
        world.cycle_house_ms,
        characters,
        world.relationships,
        world.quarrel,
        world.balance,
        world.tipped_lc,
        world.inventory,
        world.funds,
        world.memories_made,
    )
    return sha256(msgspec.json.encode(life)).hexdigest()[:16]
