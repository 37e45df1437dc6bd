"""When they thank. Each size of tip has its own lane, so that a rain of roses never delays a large tip."""

from typing import Any

from msgspec import Struct

from livehouse.core.air import About, Cue, Segment
from livehouse.core.clock import WallMs
from livehouse.core.events import SIZES, Size, Source, Thanked
from livehouse.core.numbers import Rules
from livehouse.core.records import Receipt
from livehouse.core.show import Effects, Show
from livehouse.core.signals import Resumed, ScreenJoined, SegmentEnded, Settled, ThanksOwed, Withdrawn
from livehouse.core.world import Pending, Supporter
from livehouse.engine import Mechanic, RequestKind, Step, budget, grief, on, timer, verdicts
from livehouse.engine.requests import Budget
from livehouse.household import scenes, speech, supporters
from livehouse.household.chat import room
from livehouse.household.chat.record import note_exchange
from livehouse.household.signals import Decided, LatePurchase, TipsThanked
from livehouse.household.thanks import lines, writing
from livehouse.household.thanks.pace import VIEWERS_AT_ONCE, Pace, pace_for
from livehouse.household.thanks.writing import Gift, ThanksContext
from livehouse.rules import needs
from livehouse.store import owed

NIGHT_SUPPORTERS = 24
_TAG = "thanks"
_RAIN_MS = 60_000  # small tips that come closer together than this get one line
_TIPS_AT_ONCE = 200
_JOY = {"small": Effects(mood=1), "medium": Effects(mood=3, stress=-1), "large": Effects(mood=8, stress=-4)}


class ThanksRequest(RequestKind):
    """Its subject is the lane."""

    name = "thanks"
    max_tokens = 700
    prompt = staticmethod(writing.prompt)
    fallback = staticmethod(writing.fallback)

    def reply_type(self, show: Show) -> Any:
        return writing.reply_type(show)

    def timeout_ms(self, rules: Rules) -> int:
        return rules.reaction_timeout_ms

    def budget(self, pending: Pending) -> Budget:
        return "usual" if pending.subject == "small" else "reserve"

    def is_moot(self, pending: Pending) -> bool:
        return not pending.tip_keys

    def is_worth_a_call(self, step: Step, pending: Pending) -> bool:
        if _pace(pending) is not Pace.FULL:
            return False
        if pending.subject != "large" and budget.is_tight(step):  # only words to answer are worth it
            return pending.subject == "medium" and any(tip.message for tip in _tips(step, pending))
        if pending.subject == "small":
            state = step.state(Thanks)
            if step.now - (state.small_llm_wall_ms or 0) < step.rules.small_thanks_llm_gap_ms:
                return False
            state.small_llm_wall_ms = step.now
        return True

    def context(self, step: Step, pending: Pending) -> ThanksContext:
        return _facts(step, pending, _tips(step, pending))

    def apply(self, step: Step, pending: Pending, reply: Any, source: Source) -> None:
        """Queues the thanks. The tips stay due until a screen has shown them."""
        facts, pace = _facts(step, pending, tips := _tips(step, pending)), _pace(pending)
        judged = list(zip(facts.gifts, () if source == "rules" else reply.verdicts, strict=False))
        if flagged := [(gift, verdict) for gift, verdict in judged if verdict in verdicts.FLAGS]:
            for gift, verdict in flagged:
                verdicts.flag(step, verdict, gift.viewer_key, [gift.tip_key])
            facts = _facts(step, pending, tips := _tips(step, pending))
            reply, source = writing.fallback(facts), "rules"  # its own lines may hold what it flagged
        passed = [gift for gift, verdict in judged if verdict == "ok" and gift.message]
        for gift in passed:
            verdicts.pass_tip(step, gift.tip_key, gift.message)
            room.note_words(step, gift.name, gift.message, About((gift.viewer_key,), (gift.tip_key,)))
        spoken, names = lines.of_round(step, facts, tips, pace, reply, source)
        awake_emotion = "worried" if facts.solemn else "excited" if facts.size == "large" else "happy"
        cues = []
        for who, said, by in spoken:
            emotion = "tired" if who in facts.asleep else awake_emotion
            cues.append(
                step.cue(who, said, "thanks", by, emotion, pending.asked_wall_ms, tip_key=tips[0].key)
            )
        for gift in passed if spoken else ():
            who, said, _ = spoken[0]
            note_exchange(step, gift.viewer_key, gift.tip_key, gift.name, gift.message, who, said.ja)
        if facts.solemn:
            grief.turn_solemn(step)
        if pace is Pace.FULL and facts.solemn:  # a model may have the dog cheer
            cues += _sounds(step, writing.fallback(facts), "rules", awake_emotion)
        elif pace is Pace.FULL:
            cues += _sounds(step, reply, source)
        givers = [
            key
            for tip in tips
            if tip.item_id
            for key, _ in supporters.givers_of(step, tip)[: lines.CONTRIBUTORS]
        ]
        wakes = _gets_them_up(step, pending, tips)
        segment = Segment(
            cues,
            about=About(tuple(dict.fromkeys([*(tip.viewer_key for tip in tips), *givers])), pending.tip_keys),
            worth_lc=max(tip.lc or step.rules.medium_lc for tip in tips),  # one that is held has no price yet
            tip_keys=pending.tip_keys,
            doing=step.compiled.label("thanking"),
            cast=tuple(step.show.characters if wakes else {cue.character: 0 for cue in cues}),
            wakes=wakes,
            tag=_TAG,
            details={"size": facts.size, "source": source, "names": names},
        )
        if cues:
            step.queue(segment)
        else:  # the show has no line that can air, and asking again would change nothing
            step.notify(SegmentEnded(segment, "aired"))


class Thanks(Mechanic):
    retry = True
    requests = (ThanksRequest(),)

    class State(Struct):
        unthanked: list[Size] = []  # the sizes of which some tip still awaits its thanks
        paces: dict[Size, Pace] = {}  # of the lanes whose queue has not yet run out
        rounds: int = 0
        small_wall_ms: WallMs | None = None  # when small tips were last thanked
        small_llm_wall_ms: WallMs | None = None  # and when the model last wrote that
        night_supporters: list[Supporter] = []

    @on(ThanksOwed)
    def owe(self, step: Step, state: State, owed: ThanksOwed) -> None:
        if owed.receipt.size not in state.unthanked:
            state.unthanked.append(owed.receipt.size)
        step.set_timer(self.begin_rounds)

    @on(Resumed, ScreenJoined)
    def find_unthanked(self, step: Step, state: State, _: object) -> None:
        """The save's rows are what counts: tips may have come while this was set aside."""
        state.unthanked = owed.sizes_to_thank(step.store.db)
        if state.unthanked:
            step.set_timer(self.begin_rounds)

    @on(SegmentEnded)
    def close_round(self, step: Step, state: State, ended: SegmentEnded) -> None:
        keys, details = ended.segment.tip_keys, ended.segment.details
        if ended.segment.tag != _TAG:
            return
        if ended.ending == "aired":
            step.store.mark_thanked(keys)
            step.emit(Thanked(keys, tuple(details["names"]), details["size"], details["source"]))
            for resident in step.world.characters.values():
                needs.affect(resident, _JOY[details["size"]])
            step.notify(TipsThanked([tip for key in keys if (tip := step.store.tip(key))]))
        elif ended.ending == "unseen":
            owed.note_unseen_thanks(step.store.db, keys)
        self.find_unthanked(step, state, ended)
        state.paces = {size: pace for size, pace in state.paces.items() if size in state.unthanked}

    @timer
    def begin_rounds(self, step: Step, state: State) -> None:
        """In each lane that is free. Small tips wait a little for company."""
        busy = {one.subject for one in (*step.world.pending.values(), *step.asks) if one.kind == "thanks"}
        busy |= {one.details["size"] for one in step.world.air.queue if one.tag == _TAG and not one.parked}
        wait_ms = (state.small_wall_ms or 0) + step.rules.small_thanks_gap_ms - step.now
        for size in [size for size in SIZES if size in state.unthanked and size not in busy]:
            if size == "small" and wait_ms > 0:
                step.set_timer(self.begin_rounds, wait_ms)
            else:
                _begin_round(step, state, size)

    @on(Settled)
    def note_tip(self, step: Step, state: State, settled: Settled) -> None:
        receipt, compiled = settled.receipt, step.compiled
        at_night = step.world.humans_asleep and any(
            compiled.is_night_for(who, step.house_ms) for who in step.show.humans
        )
        if at_night and supporters.is_creditable(step, receipt):
            night = sorted(supporters.with_tip(state.night_supporters, receipt), key=lambda one: -one.lc)
            state.night_supporters = night[:NIGHT_SUPPORTERS]
        # It was thanked while it was held, before it had bought anything.
        if receipt.item_id and receipt.thanks == "given" and not step.restoring:
            step.notify(LatePurchase(receipt.item_id, supporters.givers_of(step, receipt)))

    @on(LatePurchase)
    def thank_late(self, step: Step, _: State, late: LatePurchase) -> None:
        if late.needs_thanks and late.givers and late.item_id in step.show.items:
            who, givers = lines.spokesperson(step), late.givers[: lines.CONTRIBUTORS]
            pool = writing.item_pool(step.show, late.item_id, drowsy=step.world.characters[who].asleep)
            names, item = list(dict.fromkeys(name for _, name in givers)), step.show.items[late.item_id]
            spoken = speech.naming(step, who, pool, names, "thanks.roll_call", item=item.name)
            cues = [step.cue(who, said, "thanks", "rules", "happy") for said in spoken]
            step.queue(Segment(cues, about=About(tuple(key for key, _ in givers)), worth_lc=item.price))

    @on(Decided)
    def thank_the_night(self, step: Step, state: State, decided: Decided) -> None:
        """At breakfast, those who gave while all slept are thanked by someone who is awake."""
        who = decided.pending.subject
        if state.night_supporters and step.show.actions[step.world.characters[who].action].is_meal:
            names = list(dict.fromkeys(supporter.name for supporter in state.night_supporters))
            about, state.night_supporters = About(tuple(one.viewer_key for one in state.night_supporters)), []
            spoken = speech.naming(step, who, "thanks.night", names, "thanks.roll_call")
            cues = [step.cue(who, said, "breakfast", "rules", "happy") for said in spoken]
            scenes.play(step, "breakfast", "", step.compiled.label("breakfast"), who, cues, about)

    @on(Withdrawn)
    def forget(self, step: Step, state: State, words: Withdrawn) -> None:
        if words.erased:
            state.night_supporters = [
                one for one in state.night_supporters if not words.covers(one.viewer_key)
            ]


def _begin_round(step: Step, state: Thanks.State, size: Size) -> None:
    """A lane is hurried by its own queue, and by those of larger tips."""
    waiting = [lane for lane in SIZES[: SIZES.index(size) + 1] if lane in state.unthanked]
    lanes = [step.store.tips_to_thank(lane, _TIPS_AT_ONCE) for lane in waiting]
    if not (due := lanes[-1]):
        return state.unthanked.remove(size)
    pace = pace_for(len({tip.viewer_key for lane in lanes for tip in lane}), state.paces.get(size, Pace.FULL))
    if size == "small":
        if step.now - (state.small_wall_ms or 0) < _RAIN_MS and not any(tip.item_id for tip in due):
            pace = max(pace, Pace.BRIEF)
        state.small_wall_ms = step.now
    viewers = list(dict.fromkeys(tip.viewer_key for tip in due))[: VIEWERS_AT_ONCE[pace][size]]
    keys = tuple(tip.key for tip in due if tip.viewer_key in viewers)
    state.paces[size] = pace if len(keys) < len(due) else Pace.FULL
    state.rounds += 1
    step.asks.append(Pending("thanks", size, state.rounds, tip_keys=keys, details={"pace": pace.value}))


def _sounds(step: Step, reply: Any, source: Source, emotion: str = "") -> list[Cue]:
    sounds = {pet: step.compiled.sound(pet, getattr(reply, pet)) for pet in step.show.pets}
    return [step.cue(pet, sound, "thanks", source, emotion) for pet, sound in sounds.items() if sound]


def _pace(pending: Pending) -> Pace:
    return Pace(pending.details.get("pace", Pace.FULL))


def _tips(step: Step, pending: Pending) -> list[Receipt]:
    return [tip for key in pending.tip_keys if (tip := step.store.tip(key))]


def _gets_them_up(step: Step, pending: Pending, tips: list[Receipt]) -> bool:
    """Those who are up for a song or a story do not mumble their thanks from bed."""
    bought = (step.show.items.get(tip.item_id or "") for tip in tips)
    return pending.subject == "large" or any(item and writing.is_staged(item) for item in bought)


def _facts(step: Step, pending: Pending, tips: list[Receipt]) -> ThanksContext:
    world = step.world
    by_viewer: dict[str, list[Receipt]] = {}
    for tip in tips:
        by_viewer.setdefault(tip.viewer_key, []).append(tip)
    gifts = sorted((_gift(step, theirs) for theirs in by_viewer.values()), key=lambda g: not g.item_id)
    asleep = [who for who, one in world.characters.items() if one.asleep]
    filled = [tip.fund_id for tip in tips if tip.fund_id and tip.item_id]
    return ThanksContext(
        step.compiled,
        world.seed,
        pending.number,
        step.house_ms,
        size=next(size for size in SIZES if size == pending.subject),
        gifts=tuple(gifts),
        contributors=tuple(name for fund_id in filled for _, name in step.store.contributors(fund_id)),
        asleep=() if _gets_them_up(step, pending, tips) else tuple(asleep),
        recent_lines=tuple(
            line for who in step.show.humans for line in world.characters[who].recent_lines[-3:]
        ),
    )


def _gift(step: Step, tips: list[Receipt]) -> Gift:
    best = next((tip for tip in tips if tip.item_id), tips[0])
    had_it = best.duplicate in ("story_already_unlocked", "alternative_selected")
    is_still_open = best.fund_item_id in step.world.funds  # a later tip may have filled it meanwhile
    return Gift(
        viewer_key=best.viewer_key,
        tip_key=best.key,
        name=best.name,
        lc=sum(tip.lc for tip in tips),
        message=best.message,
        gift_name=best.gift_name,
        item_id=best.item_id,
        duplicate=best.duplicate,
        instead_of=best.wish_item_id if had_it else None,
        fund_item_id=best.fund_item_id if best.item_id or is_still_open else None,
        regular=supporters.is_regular(step, step.store.viewer(best.viewer_key)),
        grieving=any(tip.solemn for tip in tips),
    )
