"""The screen, and what is owed to it"""

from itertools import pairwise
from math import inf
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import BannerShown, Line, Thanked
from livehouse.core.inputs import Tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, words_of
from pytest_livehouse.gherkin.values import Bound, Span
from pytest_livehouse.grammar.meaning import checks, does
from pytest_livehouse.meanings.receipts import receipt_of
from pytest_livehouse.steps import passing, tips


@does(
    "screen disconnect [span operator pass]; not screen [connect air own watch present span pass who ever "
    "thing]",
    "no screen is connected",
    "画面が接続されていない",
)
def screen_is_off(context: ScenarioContext, span: Span | None = None, people: Any = ()) -> None:
    passing.screen_drops(context)
    if span:
        passing.time_passes(context, span)


@does("screen connect [operator become]; ~screen [air]", "the screen comes back", "画面を開く")
def screen_is_on(context: ScenarioContext) -> None:
    passing.screen_connects(context)


@does("reload [screen operator]", "the page is reloaded", "画面を再読み込みする")
def screen_reloads(context: ScenarioContext) -> None:
    passing.screen_drops(context)
    passing.screen_connects(context)


@checks(
    "owed|safe [restart rest thank viewer tip item perform stay air banner scene event thing buy mark]",
    "the thanks are still owed",
    "お礼は未表示のまま残る",
)
def is_owed(
    context: ScenarioContext, viewer: str = "", item: str = "", scene: str = "", safe: bool = False
) -> None:
    """No screen has shown them yet. What is `not lost` is that, or has been shown."""
    if item or scene:
        waiting = [one.scene for one in context.world.air.queue if one.scene and one.worth_lc]
        if any(item in ("", one.id) and scene in ("", one.kind) for one in waiting):
            return expect(True, "owed", "it waits for a screen")
    receipt = receipt_of(context, viewer)
    expect(
        receipt.thanks in ("due", "unseen", "given" * safe) and item in ("", receipt.item_id),
        "owed",
        receipt.thanks,
    )


@checks(
    "~singly [say]; singly air [say thank reply all]; say bound at_once [air]; singly only [say air]",
    "only one line is on air at a time",
    "セリフは一つずつ流れる",
)
def one_line_at_a_time(context: ScenarioContext, bound: Bound | None = None) -> None:
    if bound and bound.high != 1:
        raise BadInput("only `one line at a time` can be checked")
    context.await_replies()
    lines, scale = context.events(Line), context.world.time_scale
    expect(len(lines) > 1, "two lines or more", len(lines))
    cut = [one for one, later in pairwise(lines) if (later.house_ms - one.house_ms) / scale < one.duration_ms]
    expect(not cut, "each line to its end", listed(map(words_of, cut), "none was cut short"))


@checks(
    "brevity [only thank who tip someone all name become air say crowd many rest];"
    " thank together [tip all someone who]",
    "the thanks shrink to a roll call",
    "お礼は人数だけになる",
)
def thanks_shrink(
    context: ScenarioContext,
    brevity: Any = True,
    crowd: Bound | None = None,
    many: bool = False,
    only: bool = False,
) -> None:
    """To one line for a tipper; to a roll call of names; or to a few names and a count."""
    context.await_thanks()
    rounds, lines, seen = context.events(Thanked), tips.thanks_lines(context), set()
    for start, one in zip([0, *(one.seq for one in rounds)], rounds, strict=False):
        said = [line for line in lines if start < line.seq < one.seq and line.tip_key in one.tip_keys]
        tippers = {message.username for message in context.sent if message.key in one.tip_keys}
        if len(one.names) < len(tippers):
            seen.add("count")
        elif len(tippers) > len(said):
            seen.add("roll_call")
        elif len(said) == 1:
            seen.add("line")
    if count := crowd or (many and Bound(2, inf, "several")):
        expect_within(
            count, len({one.viewer_key for one in context.sent if isinstance(one, Tip)}), "who tipped"
        )
    expect(not only or len(seen) < 2, "one kind of thanks", listed(sorted(seen)))
    wanted = "shorter thanks" if brevity is True else brevity
    expect(seen if brevity is True else brevity in seen, wanted, listed(sorted(seen), "thanks in full"))


@checks(
    "thank singly [who viewer someone tip all each name say earn]",
    "they are thanked one by one",
    "一人ずつお礼を言う",
)
def thanked_singly(context: ScenarioContext, viewers: Any = (), people: Any = ()) -> None:
    """Each tipper has a line that names no other."""
    context.await_thanks()
    lines = [one for one in tips.thanks_lines(context) if len(people) != 1 or one.character in people]
    tippers = {one.username for one in context.sent if isinstance(one, Tip)} | {context.tip.username}
    lately = tippers & {one.username for one in context.sent[context.first_sent :]}
    named = [{name for name in tippers if tips.is_named(context, name, [line])} for line in lines]
    for name in [context.latest_from(one).username for one in viewers] or sorted(lately or tippers):
        expect({name} in named, f"a line for {name} alone", listed(map(words_of, lines), "no thanks"))


@checks(
    "banner all|each|crowd [name air say someone tip all each crowd own bound]; banner who name [air]",
    "the banners show every name",
    "バナーには全員の名前が出る",
)
def banners_name_all(
    context: ScenarioContext, crowd: Bound | None = None, bound: Bound | None = None, people: Any = ()
) -> None:
    if people:  # ふたりとも is of the tippers, since a banner names none of the cast
        if len(people) < 2:
            raise BadInput("a banner names the viewer who tipped")
        crowd = Bound(len(people), len(people), str(len(people)))
    context.await_thanks()
    tippers = {one.username for one in context.sent if isinstance(one, Tip)} | {context.tip.username}
    shown = [one for one in context.events(BannerShown, ever=True) if not one.unseen]
    named = tippers & {banner.name for one in shown for banner in one.banners}
    count = crowd or bound
    expect(
        named == tippers and (not count or count.allows(len(named))),
        f"{count or len(tippers)} names",
        f"{len(named)} of {len(tippers)}",
    )
