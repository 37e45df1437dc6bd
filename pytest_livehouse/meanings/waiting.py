"""Time, and running the house"""

from datetime import date as Date
from decimal import Decimal
from math import inf
from typing import Any

from livehouse.core.calls import Fault
from livehouse.core.clock import CYCLE_MINUTES, DAY_MINUTES, minute_of_day
from livehouse.core.errors import BadInput
from livehouse.core.events import CycleStarted, Degraded, Paused, SetAside
from livehouse.rules.compiled import compile_show
from pytest_livehouse.context import ScenarioContext, expect, listed
from pytest_livehouse.gherkin.values import Amount, Bound, Span
from pytest_livehouse.gherkin.values import minute_of_day as read_time
from pytest_livehouse.grammar.meaning import checks, does, sets
from pytest_livehouse.steps import llm, opening, passing

_MORNING = 9 * 60 + 30


def await_cycle(context: ScenarioContext) -> None:
    """What was forced or directed shows only in the next cycle. If no step has let one pass, it does."""
    if context.sent:
        is_set = "directed" in context.marks
    else:  # a When that let a few minutes pass has said how many
        is_set = (
            bool(context.forced or "directed" in context.marks)
            and context.house.house_ms == context.since_house_ms
        )
    if is_set and not (context.setting_up or context.time_has_passed or context.world.paused):
        context.house.run_cycles()


def _begin_at(context: ScenarioContext, time: int, date: Date | None) -> None:
    """A new house begins with all awake, so at night it begins a cycle early and goes to bed."""
    time -= time % CYCLE_MINUTES
    opening.new_house(context, date, time)
    show, plan = context.factory.show, context.plan
    sleepers = [who for who in show.characters if compile_show(show).is_night_for(who, plan.first_house_ms)]
    if sleepers and "decision" in context.factory.app.request_kinds:
        plan.first_house_ms -= CYCLE_MINUTES * 60_000
        for who in show.characters:
            context.script.decide(who, "sleep" if who in sleepers else "rest")
        context.house.run_cycles()
        context.look_from_here()


@does(
    "time [send say pass clock until become fresh house date tomorrow eve_of quiet];date [clock fresh house]",
    "it is 3am",
    "午前4時になる",
)
def time_comes(
    context: ScenarioContext, time: int = 12 * 60, date: Date | None = None, eve_of: bool = False
) -> None:
    """As the first Given, the house begins then, with its sleepers in bed. Later, time passes until then."""
    time = (time - CYCLE_MINUTES * eve_of) % DAY_MINUTES
    if context.setting_up and not context.factory.houses:
        return _begin_at(context, time, date)
    if date:
        raise BadInput("a date must come before every step that uses the house")
    with context.keeping_forced():
        passing.until_time(context, time)


@does(
    "span [pass clock again house cycle alone who quiet]; after [pass clock]; "
    "house tick; cycle pass|again|fresh|open [clock house fresh open];"
    " decision [who llm cycle clock pass advance following]",
    "ten minutes go by",
    "30分経過する",
)
def time_passes(
    context: ScenarioContext, span: Span | None = None, after: Span | None = None, people: Any = ()
) -> None:
    if not after:
        passing.time_passes(context, span or Span(1, 0))


@does(
    "who bedtime [clock become pass until send eve_of span before]",
    "it is Sara's bedtime",
    "サラの寝る時間になる",
)
def bedtime_comes(context: ScenarioContext, who: str, span: Span | None = None, **when: Any) -> None:
    """Or the cycle before it."""
    if span and "before" not in when:
        raise BadInput(f"write `{span} before` their bedtime, or let that time pass in a step of its own")
    early = round(span.wall_seconds(1) / 60) if span else CYCLE_MINUTES * ("eve_of" in when)
    time_comes(context, (read_time(context.factory.show.characters[who].bedtime) - early) % DAY_MINUTES)


@does("who waking [clock become pass until]", "it is John's waking time", "ジョンの起床時間になる")
def waking_comes(context: ScenarioContext, who: str) -> None:
    time_comes(context, read_time(context.factory.show.characters[who].wake))


@does("cycle|pass times [pass house]", "the cycle runs 3 times", "サイクルを3回進める")
def cycles_pass(context: ScenarioContext, times: Bound) -> None:
    context.house.run_cycles(times.exact)


@does("thank|reply|say|air over [all until pass]", "the thanks have finished", "お礼が終わる")
def air_finishes(context: ScenarioContext) -> None:
    context.await_thanks()
    context.await_replies()


@does("awhile [pass clock]; clock pass", "a while passes", "しばらく待つ")
def an_hour_passes(context: ScenarioContext) -> None:
    passing.time_passes(context, Span(6, 0))


@does("overnight|tomorrow [pass clock until become]", "the night passes", "一晩たつ")
def night_passes(context: ScenarioContext) -> None:
    """Until 09:30 the next morning."""
    if minute_of_day(context.house.house_ms) >= _MORNING:
        context.house.run_cycles()
    passing.until_time(context, _MORNING)


@does("until scene [pass clock who other event]", "we wait until they make up", "仲直りするまで時間を進める")
def wait_for_scene(context: ScenarioContext, scene: str, people: Any = (), others: Any = ()) -> None:
    passing.until_scene(context, scene)


@does("who wake [until pass clock become]; until who awake [pass clock]", "Sara wakes up", "サラが起きる")
def wait_until_awake(context: ScenarioContext, people: list[str]) -> None:
    passing.until_awake(context, people)


@does("until who action|asleep [pass clock]", "time passes until John eats", "ジョンが食事をするまで待つ")
def wait_for_action(
    context: ScenarioContext, people: list[str], action: str = "sleep", eve_of: bool = False
) -> None:
    if eve_of:
        raise BadInput("nobody knows when that will be. Give a time, as in `just before Sara's bedtime`.")
    passing.run_until(
        context, lambda: all(context.world.characters[who].action == action for who in people), action
    )


@sets(
    "fresh [house pass open]; house open|alive; ~house [platform alive]; fresh save [load]; home [who]",
    "a brand new household",
    "初期状態の家",
)
def new_house(context: ScenarioContext, people: Any = (), platforms: Any = ()) -> None:
    """Which is what a scenario has anyway."""
    if context.factory.houses and not context.setting_up:
        raise BadInput("a new house must come before every step that uses the house")


@sets(
    "save text [load open house]; load text [house]",
    'the snapshot "starving" is loaded',
    "セーブデータ「starving」を読み込む",
)
def load_save(context: ScenarioContext, text: str) -> None:
    opening.save(context, text)


@sets("seed bound|target", "seed 7", "シード7")
def seed(context: ScenarioContext, bound: Bound | None = None, target: Bound | None = None) -> None:
    opening.seed(context, next(filter(None, (bound, target))).exact)


@sets("cap amount [llm]", "the LLM's daily limit is $1", "LLMの予算は1ドル")
def daily_cap(context: ScenarioContext, amount: Amount) -> None:
    if amount.currency != "USD":
        raise BadInput("the daily cap is in US dollars, as in $3")
    opening.daily_cap(context, amount.value)


@sets("cap spent [llm]", "the daily budget is used up", "LLMの予算を使い切っている")
def cap_is_spent(context: ScenarioContext) -> None:
    context.factory.expected_faults.add("budget")
    opening.daily_cap(context, Decimal(0))


@does("pause [operator house]", "the stream is paused", "配信を一時停止する")
def pause(context: ScenarioContext) -> None:
    passing.pause(context)


@does("resume [operator house]", "the stream resumes", "配信を再開する")
def resume(context: ScenarioContext) -> None:
    passing.resume(context)


@does("restart [over operator house crash back visit]", "the server is restarted", "サーバーを再起動する")
def restart(context: ScenarioContext) -> None:
    passing.restart(context)


@does("llm fault [become reply send]; ~outage [house]", "the LLM is down", "LLMが落ちている")
def llm_fails(context: ScenarioContext, fault: Fault = "unavailable") -> None:
    llm.keeps_failing(context, fault)


@does("llm back|load [again]", "the model recovers", "AIが復旧した")
def llm_comes_back(context: ScenarioContext) -> None:
    llm.comes_back(context)


@checks("degraded [house llm]", "the house falls back to the rules", "縮退モードになる")
def degraded(context: ScenarioContext) -> None:
    llm.degraded(context)


@checks("llm back [again]", "the LLM is working again", "LLMは復旧している")
def llm_is_in_charge(context: ScenarioContext) -> None:
    expect("outage" not in context.marks, "no fault", f"every call ends in {context.marks.get('outage')}")
    llm.healthy(context)
    if not (context.marks.get("had_outage") or context.events(Degraded, ever=True)):
        raise BadInput("the LLM has not been down in this scenario, so this shows nothing")


@checks("llm called|call [times bound]", "the LLM is called 3 times", "LLMは呼ばれない")
def llm_is_called(context: ScenarioContext, times: Bound | None = None, bound: Bound | None = None) -> None:
    context.await_replies()
    llm.asked(context, times or bound or Bound(1, inf, "a call"))


@checks("house alive [stay]", "the show keeps running", "配信は動き続ける")
def keeps_running(context: ScenarioContext) -> None:
    expect(context.events(CycleStarted), "a cycle", f"{len(context.events(CycleStarted))} cycles")


@checks("crash house; error [house]", "no error occurs", "配信は止まらない")
def crashes(context: ScenarioContext, stopped: bool = False) -> None:
    errors = [event.error for event in context.events(SetAside)]
    errors += ["it was paused"] * bool(stopped and context.events(Paused))
    expect(errors, "an error", listed(errors))


@checks("house pause", "the house is paused", "配信は一時停止している")
def is_paused(context: ScenarioContext, ever: bool = False, negated: bool = False) -> None:
    is_so = context.world.paused or (ever and negated and context.events(Paused))
    expect(is_so, "paused", "paused" if is_so else "running")


@checks("clock backward [house]", "the clock does not go backwards", "時刻は巻き戻らない")
def time_goes_back(context: ScenarioContext) -> None:
    """The house's, since the latest When."""
    back_ms = context.since_house_ms - context.house.house_ms
    expect(
        back_ms > 0, "an earlier time", f"{abs(back_ms) // 60_000} minutes {'back' if back_ms > 0 else 'on'}"
    )


@checks("time clock; time", "the clock is at 1pm", "午後1時になっている")
def time_is(context: ScenarioContext, time: int) -> None:
    passing.time_is(context, time % DAY_MINUTES)
