"""Who is watching, small talk and silence"""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from livehouse.core.clock import CYCLE_MS
from livehouse.core.errors import BadInput
from livehouse.core.events import Line
from livehouse.core.inputs import Input, ViewerCount
from livehouse.household.chat import room
from livehouse.mock import AUDIENCES
from pytest_livehouse.context import Mismatch, ScenarioContext, expect, listed, words_of
from pytest_livehouse.gherkin.slots import STRANGER
from pytest_livehouse.gherkin.values import Bound, Span
from pytest_livehouse.grammar.meaning import checks, does
from pytest_livehouse.meanings import samples
from pytest_livehouse.steps import comments, passing, talk

_ACTIVE_CYCLES = 3
_LISTENED_S = 45


@does(
    "crowd|many watch|present|platform|head_count [watch present platform head_count worth air someone "
    "audience become trend]; head_count bound|target|level [platform become trend worth air];"
    "~someone|audience watch|present|platform|head_count [someone audience watch present platform "
    "head_count worth];"
    "watch span [someone crowd]",
    "YouTube counts 3 viewers",
    "視聴者が3人見ている",
)
def are_watching(context: ScenarioContext, platform: str = "youtube", **how: Any) -> None:
    """The platform goes on counting them, and they write nothing."""
    bound: Bound | None = how.get("crowd") or how.get("target") or how.get("bound")
    count = max(0, int(bound.low if bound.low > 0 else bound.high)) if bound else 10 if "many" in how else 1
    counts = context.marks.setdefault("watching", {})
    counts[platform] = message = ViewerCount(platform, 0 if how.get("level") == "bottom" else count)

    def timeline() -> Iterator[tuple[int, Sequence[Input]]]:
        while counts[platform] is message:
            yield CYCLE_MS, _Latest(counts, platform)

    context.house.send(message)
    context.house.driver.follow(timeline())
    if "span" in how:
        passing.time_passes(context, how["span"])


class _Latest(Sequence[Input]):
    """A platform's count as it is when it comes due, and not as it was when it was planned."""

    def __init__(self, counts: dict[str, Input], platform: str) -> None:
        self._counts, self._platform = counts, platform

    def __len__(self) -> int:
        return 1

    def __getitem__(self, at: Any) -> Any:
        return [self._counts[self._platform]][at]


@does(
    "~not tip|comment|thing|watch|gesture|head_count|present|someone|audience|visit|ask|act|say|send|vote "
    "[who "
    "viewer someone send tip comment thing ever span pass watch gesture head_count present audience visit "
    "platform worth ask act say vote streak gift all advance following];"
    " ~comment level|quiet [span stay become];"
    "~quiet span [pass]; away [who someone all viewer audience]",
    "nobody tips for 10 minutes",
    "誰も見ていない",
)
def nobody_comes(context: ScenarioContext, span: Span | None = None, **what: Any) -> None:
    """Which is so unless a step sends something. Whoever was counted as watching leaves."""
    if "viewer" not in what and (what.keys() & {"watch", "head_count", "present", "away", "audience"}):
        for platform in list(context.marks.get("watching", ())):
            are_watching(context, platform, level="bottom")
    if span:
        passing.time_passes(context, span)


@does(
    "comment|audience busy [span awhile someone crowd many stay pass comment audience];"
    "comment stay span|awhile [someone crowd many]; comment every span [someone crowd viewer]",
    "chat has been active for a while",
    "チャットがしばらく盛り上がっている",
)
def chat_is_active(
    context: ScenarioContext,
    span: Span | None = None,
    every: Span | None = None,
    viewer: str = STRANGER,
    crowd: Any = None,
    audience: bool = False,
) -> None:
    """Someone comments in each cycle: three of them, unless it says how long."""
    if audience:
        return context.house.invite(replace(AUDIENCES["busy"], seed=context.world.seed))
    gap_s = every.wall_seconds(1) if every else CYCLE_MS / 1000
    gaps = int(span.wall_seconds(1) // gap_s) if span else _ACTIVE_CYCLES - 1
    with context.keeping_forced():
        for number in range(gaps + 1):
            context.house.wait(gap_s * bool(number) / context.world.time_scale)
            for _ in range(crowd.exact if crowd else 1):
                words = f"{samples.words(context, 'plain')} {len(context.sent)}"
                comments.comments(context, viewer, words)


@checks(
    "present [someone viewer worth sized who house mark]; someone|viewer watch [worth sized who house mark]",
    "someone counts as being there",
    "誰かがいるとみなされる",
)
def someone_is_there(context: ScenarioContext, viewer: str = "") -> None:
    if viewer and len({one.viewer_key for one in context.sent}) > 1:
        raise BadInput("the house knows only whether anyone is there. Write `someone is there`.")
    house = context.house
    view: Any = SimpleNamespace(state=house.state_of, now=house.wall_ms, rules=context.factory.show.rules)
    is_there = room.is_anyone_there(view)
    expect(is_there, "someone there", "someone is there" if is_there else "nobody is there")


@checks(
    "chatter [who other stay again open over air say become together]",
    "the cast makes small talk",
    "雑談が続く",
)
def chats(
    context: ScenarioContext, people: Any = (), others: Any = (), over: bool = False, negated: bool = False
) -> None:
    """It listens for 45 seconds more. A talk that two of them chose counts too, unless it is denied."""
    since_seq = context.world.seq
    context.house.wait(_LISTENED_S)
    lines = context.events(Line)
    heard = [one for one in lines if one.kind == "banter" and (one.seq > since_seq or not context.sent)]
    if not (over or negated):
        filling = [
            one for one in lines if one.seq > since_seq and one.character in context.factory.show.humans
        ]
        heard += [one for one in lines if one.kind == "exchange" and not context.sent]
        heard += filling if any(one.kind == "banter" for one in lines) else []
    if len(people) == 1:
        speakers = {one.character for one in heard}
        heard = heard if speakers.issuperset([*people, *others]) else []
    expect(bool(heard) != over, "no small talk" if over else "small talk", listed(map(words_of, heard)))


@checks(
    "silence longer|shorter|span [who pass stay become air house price between say];"
    "say|chatter every [who thing times]; silence|say longer [who pass stay house thing]",
    "no silence lasts longer than 30 seconds",
    "沈黙は30秒以内である",
)
def silence_lasts(context: ScenarioContext, **how: Any) -> None:
    """Since the latest When. If less time has passed than would show it, that time passes."""
    span: Span = how.get("longer") or how.get("shorter") or how.get("every") or how["span"]
    if "say" in how and "silence" not in how and "every" not in how:
        raise BadInput(f"write `no silence lasts longer than {span}`")
    passed_s = (context.house.house_ms - context.since_house_ms) / 1000 / context.world.time_scale
    context.house.wait(max(0, 3 * span.wall_seconds(context.world.time_scale) - passed_s))
    is_limit = "shorter" in how or "every" in how
    try:
        talk.no_long_silence(context, span)
    except Mismatch as long:
        return expect(not is_limit, long.expected if is_limit else f"a silence of over {span}", long.actual)
    expect(is_limit, f"a silence of over {span}", "none so long")


@checks("chatter block|ignore [who]", "the small talk is dropped", "雑談は捨てられる")
def chatter_gives_way(context: ScenarioContext) -> None:
    """None comes between the first of the thanks and the last."""
    context.await_thanks()
    lines = context.events(Line)
    paid = [one.seq for one in lines if one.kind == "thanks"]
    expect(paid, "some thanks for it to give way to", "none")
    among = [words_of(one) for one in lines if one.kind == "banter" and paid[0] < one.seq < paid[-1]]
    expect(not among, "no small talk", listed(among))


@checks("~silence [who stay become air house]", "the house falls silent", "静かになる")
def is_silent(context: ScenarioContext, people: Any = ()) -> None:
    """They make no small talk. One who is named alone has said nothing."""
    if len(people) != 1:
        answers = [
            one for one in context.events(Line) if one.character in people and (one.comment or one.tip_key)
        ]
        expect(context.time_has_passed or not answers, "silence", listed(map(words_of, answers)))
        return chats(context, over=True)
    lines = [line for line in context.events(Line) if line.character == people[0]]
    expect(not lines, "silence", listed(map(words_of, lines), "silence"))
