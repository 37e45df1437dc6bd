"""What the screen shows of a tip"""

from math import inf
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Banner, BannerShown, Line, Thanked
from livehouse.core.inputs import Tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.receipts import receipt_of
from pytest_livehouse.steps import tips


def _seen_banner(
    context: ScenarioContext,
    tip_key: str,
    now: bool = False,
    showing: bool = False,
    as_yet: bool = False,
    negated: bool = False,
) -> Banner:
    """A tip's step lets its thanks air, so its banner is `now` on the screen until more time has passed."""
    banner, shown = tips.banner_of(context, tip_key), context.events(BannerShown, ever=True)
    is_seen = any(tip_key in one.tip_keys and not one.unseen for one in shown)
    if as_yet and negated:  # what is `still not` shown has never been
        now = showing = False
    if now and negated and not is_seen:
        raise BadInput("no screen has shown this banner at all. Write `the banner is not shown`.")
    expect(is_seen, "a banner on the screen", "no screen has shown it")
    if (now or showing) and not _is_up(context, tip_key):
        expect(_is_just_thanked(context, tip_key), "a banner on the screen now", "it was shown, and has gone")
        if negated:
            raise BadInput("a tip's step lasts as long as its banner and thanks. Let some time pass first.")
    return banner


def _is_up(context: ScenarioContext, tip_key: str) -> bool:
    return bool((slot := context.world.air.banner) and tip_key in slot.tip_keys)


def _is_just_thanked(context: ScenarioContext, tip_key: str) -> bool:
    rounds = [one for one in context.events(Thanked, ever=True) if tip_key in one.tip_keys]
    is_latest = tip_key == context.tip.key
    return is_latest and any(one.house_ms == context.house.house_ms for one in rounds)


@checks("banner gone [viewer tip]", "the banner has disappeared", "バナーが消える")
def banner_is_gone(context: ScenarioContext, viewer: str = "") -> None:
    """It was on the screen, and is not now."""
    key = receipt_of(context, viewer).key
    _seen_banner(context, key)
    expect(not _is_up(context, key), "a banner that has gone", "it is on the screen")


@checks(
    "size react|tip|sized|effects|banner [react tip sized effects banner who viewer air become worth "
    "receipt mark]; size sized|worth [it]",
    "it gets a big reaction",
    "リアクションは「中」になる",
)
def is_of_size(
    context: ScenarioContext, size: str, viewer: str = "", people: Any = (), react: bool = False
) -> None:
    keys = [receipt_of(context, viewer).key]
    if len(people) > 1 and not (react or viewer):  # どちらも is of the tips
        keys = [one.key for one in context.sent if isinstance(one, Tip)][-len(people) :]
    shown = [tips.banner_of(context, key).size for key in keys]
    expect(set(shown) == {size}, size, listed(shown))


@checks(
    "effect [effects air who only size tip own viewer]", "the characters celebrate", "キラキラの演出が出る"
)
def has_effects(
    context: ScenarioContext,
    effects: list[str],
    size: str = "",
    viewer: str = "",
    only: bool = False,
    negated: bool = False,
    handled: bool = False,
    now: bool = False,
    showing: bool = False,
    as_yet: bool = False,
) -> None:
    if handled:
        raise BadInput("say that it is shown, or that it is not")
    banner = _seen_banner(context, receipt_of(context, viewer).key, now, showing, as_yet, negated)
    wanted, shown = set(effects), set(banner.effects)
    holds = wanted == shown if only else wanted & shown if negated else wanted <= shown
    expect(
        holds and size in ("", banner.size),
        f"{size} {', '.join(effects)}".strip(),
        f"{banner.size}: {', '.join(banner.effects)}",
    )


@checks("banner effect own|air", "the banner has sparkles", "バナーにキラキラが出る")
def banner_has_effects(
    context: ScenarioContext,
    effects: list[str],
    negated: bool = False,
    now: bool = False,
    as_yet: bool = False,
) -> None:
    has_effects(context, effects, negated=negated, now=now, as_yet=as_yet)


@checks("solemn banner|tip [air viewer own tip]", "her banner is solemn", "バナーはしめやかになる")
def is_solemn(context: ScenarioContext, viewer: str = "") -> None:
    banner = _seen_banner(context, receipt_of(context, viewer).key)
    expect(banner.solemn, "a solemn banner", f"a {banner.size} one, with {', '.join(banner.effects)}")


@checks("effects [air]", "a special effect is shown", "特別な演出はない")
def has_some_effect(context: ScenarioContext) -> None:
    """More than the banner, which every tip has."""
    shown = tips.banner_of(context, context.tip.key).effects
    expect(len(shown) > 1, "more than a banner", ", ".join(shown))


@checks("effects all|bound [air all own tip]", "all three effects play", "すべての演出が出る")
def has_all_effects(context: ScenarioContext, bound: Bound | None = None) -> None:
    shown = tips.banner_of(context, context.tip.key).effects
    expect_within(bound or Bound(3, 3, "all 3"), len(shown), ", ".join(shown))


@checks(
    "banner viewer|name|text|item|money|bound|times|anonymous|comment [air say tip viewer name text item "
    "money bound times anonymous only comment own thank whole]; banner air thank; banner again [air];"
    "banner size name|text|item|money|comment [air say tip viewer name text item money comment own];"
    "anonymous [corrected air name viewer tip become else sized say someone spoken]; tip air [viewer]",
    "the banner shows Mika's name",
    "バナーに「こたつ」と表示される",
)
def banner_shows(
    context: ScenarioContext,
    viewer: str = "",
    text: str = "",
    item: str = "",
    size: str = "",
    money: Bound | None = None,
    bound: Bound | None = None,
    times: Bound | None = None,
    name: bool = False,
    anonymous: bool = False,
    again: bool = False,
    only: bool = False,
    comment: bool = False,
    whole: bool = False,
    now: bool = False,
    showing: bool = False,
    as_yet: bool = False,
    negated: bool = False,
) -> None:
    if anonymous and not any(isinstance(one, Tip) for one in context.sent):
        context.await_replies()
        names = [line.comment.name for line in context.events(Line) if line.comment]
        return expect(context.factory.show.labels["anonymous"].ja in names, "anonymous", listed(names))
    if again:
        return expect_within(Bound(2, inf, "a second"), len(context.events(Banner, ever=True)))
    if (bound or times) and (now or showing) and not _is_just_thanked(context, context.tip.key):
        raise BadInput("the screen has one banner at a time. To count them, write `2 banners are shown`.")
    if count := bound or times:
        return expect_within(count, len(context.events(Banner, ever=only or "only" in str(count))))
    receipt, show = receipt_of(context, viewer), context.factory.show
    banner = _seen_banner(context, receipt.key, now, showing, as_yet, negated)
    expect(size in ("", banner.size), f"a {size} banner", banner.size)
    bought = show.items[banner.item_id].name if banner.item_id else None
    message = tips.message_on(context, banner)
    if only and (name or comment):
        expect(name and (comment or not message), "nothing else on it", f"{banner.name}: {message}")
    if whole and comment:
        expect(message == receipt.message, receipt.message, message)
    if comment and not text:
        expect(message, "a banner with its message", "it has none")
    notes = [words for one in (bought, banner.notice) if one for words in (one.ja, one.en)]
    shown = " ".join(filter(None, [banner.name, f"{banner.lc:,} LC", banner.gift_name, message, *notes]))
    sender = context.latest_from(viewer).username if viewer else context.tip.username
    called = (
        show.labels["anonymous"].ja if anonymous else sender if (name or viewer) and not text else banner.name
    )
    holds = banner.name == called and item in ("", banner.item_id) and mentions(shown, [text])
    expect(
        holds and (not money or money.allows(banner.lc)),
        f"a banner with {text or item or money or called}",
        shown,
    )


@checks("notice [air text say viewer]", "a notice is shown", "お知らせが表示される")
def has_notice(context: ScenarioContext, text: str = "", viewer: str = "") -> None:
    notice = tips.banner_of(context, receipt_of(context, viewer).key).notice
    words = f"{notice.ja} / {notice.en}" if notice else ""
    expect(words and mentions(words, [text]), text or "a notice", words or "no notice")
