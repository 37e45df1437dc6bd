"""A new house, and resuming a saved one under today's show and options."""

from livehouse.core.clock import CYCLE_MS, HouseMs, WallMs, midnight_before
from livehouse.core.show import Show
from livehouse.core.signals import Resumed
from livehouse.core.world import FormerCast, LLMStatus, Resident, World
from livehouse.engine import screen, timekeeping
from livehouse.engine.options import Options
from livehouse.engine.step import Step


def new_world(now: WallMs, options: Options) -> World:
    house_ms, next_cycle = options.first_house_ms, now + CYCLE_MS
    if options.follow_clock:
        # A cycle is due at once, so that a new stream does not open on ten silent minutes.
        house_ms, next_cycle = HouseMs(now - now % CYCLE_MS - CYCLE_MS), now
    return World(
        seed=options.seed,
        wall_ms=now,
        next_cycle_wall_ms=WallMs(next_cycle),
        first_house_ms=house_ms,
        cycle_house_ms=house_ms,
        llm=LLMStatus(WallMs(midnight_before(now))),
    )


def fit_to_cast(world: World, show: Show) -> None:
    """Newcomers move in, and those whom the show has dropped are put by."""
    former = world.former or FormerCast()
    known, levels = former.characters | world.characters, former.relationships | world.relationships
    world.characters = {who: known.pop(who, Resident()) for who in show.characters}
    world.relationships = {key: levels.pop(key, bond.start or 0) for key, bond in show.bonds.items()}
    world.former = FormerCast(known, levels) if known or levels else None
    for who, resident in world.characters.items():
        resident.pet = who in show.pets
        for name, stat in show.stats.items():
            if who in stat.who:
                resident.stats.setdefault(name, stat.start)
    world.asides = [aside for aside in world.asides if aside.character in world.characters]
    if not set(world.quarrel) <= set(show.humans):
        world.quarrel = ()


def resume(step: Step) -> None:
    world = step.world
    world.production = step.store.production
    if step.options.llm_mock:
        step.mark_mock("llm")
    timekeeping.set_time_scale(world, step.now, step.options.time_scale)
    world.asides = [aside for aside in world.asides if aside.wall_ms > step.now]  # the rest are past
    screen.resume(step)
    step.notify(Resumed())
    # Whatever stopped the model may have been mended, and whoever was to answer is gone.
    world.llm.retry_wall_ms = None
    for pending in list(world.pending.values()):
        step.ask_again(pending)
