"""What is said: lines, thanks and replies"""

from collections.abc import Iterable
from math import inf
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Heard, Line, Thanked
from livehouse.core.inputs import MICROS, Comment, Tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import SAME_VIEWER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.lexicon import State, data, split
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.grammar.tokens import plain_name
from pytest_livehouse.meanings.memory import remembers
from pytest_livehouse.meanings.play import await_welcomes
from pytest_livehouse.steps import comments, tips


def _told(lines: Iterable[Line], nothing: str = "silence") -> str:
    return listed((f"{line.character}: {words_of(line)}" for line in lines), nothing)


def _by(lines: Iterable[Line], who: str) -> list[Line]:
    return [line for line in lines if who in ("", line.character)]


def _about(context: ScenarioContext, lines: list[Line], text: str, item: str, topic: str = "") -> list[Line]:
    names = context.factory.show.items[item] if item else None
    wanted = [
        [text] if text else [],
        [names.name.ja, names.name.en, *names.aliases] if names else [],
        split(data()["topics"][topic]) if topic else [],
    ]
    return [line for line in lines if all(mentions(words_of(line), words) for words in wanted if words)]


def _is_words(context: ScenarioContext, line: Line) -> bool:
    show = context.factory.show
    return line.character not in show.pets or line.ja not in {
        one.ja for one in show.sounds_of(line.character).values()
    }


_SAID = "[who other text item state stat food name lang words times bound comment again]"


@checks(
    f"say who|item|state|stat {_SAID}; ~say text {_SAID}; who words [use]",
    "Sara mentions the kotatsu, and John says he is hungry",
    "セリフに「こたつ」が含まれる",
)
def says(
    context: ScenarioContext,
    who: str = "",
    text: str = "",
    item: str = "",
    state: State | None = None,
    stat: str = "",
    food: bool = False,
    lang: str = "",
    people: Any = (),
    others: Any = (),
    times: Bound | None = None,
    bound: Bound | None = None,
) -> None:
    """A pet's sounds are not words."""
    context.await_replies()
    lines = _by(context.events(Line), who)
    topic = state.stat if state else "hunger" if food else stat
    if topic and topic not in data()["topics"]:
        raise BadInput(f"give the words that speak of {topic}, in quotation marks")
    if people and set(people) <= set(context.factory.show.pets) and not lines:
        raise BadInput(
            f"{context.name_of(who)} has made no sound at all, so this shows nothing. Let time pass."
        )
    fitting = [
        line
        for line in _about(context, lines, text, item, topic)
        if (text or _is_words(context, line)) and (not lang or getattr(line, lang))
    ]
    if count := times or bound:
        return expect_within(count, len(fitting))
    expect(
        fitting,
        f"a line{f' about {subject}' if (subject := text or item or topic) else ''}",
        _told(fitting or lines),
    )


@checks("sorry [who other say]", "one of them apologises", "どちらかが謝る")
def apologises(context: ScenarioContext, who: str = "", others: Any = ()) -> None:
    lines = _by(context.events(Line), who)
    fitting = _about(context, lines, "", "", "sorry")
    expect(fitting, "an apology", _told(fitting or lines))


@checks("who sound [only say react reply text]", "Eve only barks", "イヴが吠える")
def makes_sound(context: ScenarioContext, who: str, sound: str, text: str = "", only: bool = False) -> None:
    """To bark is to make any of a pet's sounds."""
    show, lines = context.factory.show, _by(context.events(Line), who)
    sounds = [line for line in _about(context, lines, text, "") if not _is_words(context, line)]
    if sound != "any" and who in show.pets:
        sounds = [line for line in sounds if line.ja == getattr(show.sounds_of(who).get(sound), "ja", None)]
    expect(sounds and (not only or len(sounds) == len(lines)), "a pet's sound", _told(lines))


@checks("~react [who tip comment viewer air]", "Eve reacts", "ジョンが反応する")
def reacts(context: ScenarioContext, who: str = "", viewer: str = "", comment: bool = False) -> None:
    """With any line or sound. To a comment, with a reply."""
    if (
        comment or (viewer and isinstance(context.latest_from(viewer), Comment))
    ) and who not in context.factory.show.pets:
        return replies(context, who, viewer)
    lines = _by(context.events(Line), who)
    expect(lines, "a line or a sound", _told(lines))


@checks("~sleep_talk|drowsy [who say]", "Sara talks in her sleep", "サラが寝言を言う")
def talks_in_sleep(context: ScenarioContext, who: str = "") -> None:
    context.await_replies()
    lines = _by(context.events(Line), who)
    expect(
        any(line.kind == "sleep_talk" or (line.comment and line.emotion == "tired") for line in lines),
        "sleep talk",
        _told(lines),
    )


@checks(
    "thank [who viewer someone tip gift name say text item lang words all times bound only again "
    "anonymous comment air send scene each crowd drowsy earn gesture amount fund buy];"
    "name say viewer [who]; ~name spoken viewer [who]",
    "Sara thanks Mika for the kotatsu",
    "みかにお礼を言う",
)
def thanks(
    context: ScenarioContext,
    who: str = "",
    viewer: str = "",
    text: str = "",
    item: str = "",
    gift: str = "",
    lang: str = "",
    times: Bound | None = None,
    bound: Bound | None = None,
    name: bool = False,
    all_: bool = False,
    anonymous: bool = False,
    thank: bool = False,
    say: bool = False,
    scene: str = "",
    **how: Any,
) -> None:
    """Anyone, unless it says whom. Their name must be said if it says `by name`."""
    if context.sent and not any(isinstance(one, Tip | Comment) for one in context.sent):
        return greets(context, who, viewer, name=name)
    all_ = all_ or "each" in how or "crowd" in how
    if not thank and isinstance(context.latest_from(viewer), Comment):
        return replies(context, who, viewer, name=True)
    if item and name and not (viewer or all_ or say):
        raise BadInput(f"{item} is an item, and only a viewer is thanked by name")
    context.await_thanks()
    lines, given = tips.thanks_lines(context), tips.thanks_given(context)
    if scene:
        lines, name = [line for line in lines if line.kind == scene], bool(viewer)
    everyone = [one for one in context.sent if isinstance(one, Tip)]
    tippers = everyone if all_ else [context.latest_from(viewer)] if viewer else everyone[-1:] * name
    if amount := how.get("amount"):
        among = [one for one in everyone if not viewer or one.username == tippers[0].username]
        tippers = [one for one in among if (one.amount_micros or 0) * one.count == amount.value * MICROS]
        expect(tippers, f"a tip of {amount}", "none was sent")
    if "crowd" in how:
        expect_within(how["crowd"], len({one.viewer_key for one in everyone}), "who tipped")
    if count := times or bound or ("again" in how and not scene and Bound(2, inf, "twice")):
        keys = {one.key for one in everyone if not viewer or one.username == tippers[0].username}
        rounds = sum(bool(keys & set(one.tip_keys)) for one in context.events(Thanked, ever=True))
        mornings = [line for line in lines if line.kind == "breakfast"]
        rounds += any(tips.is_named(context, one.username, mornings) for one in tippers or everyone)
        return expect_within(count, rounds)
    if "drowsy" in how:
        lines = [line for line in lines if line.emotion == "tired"]
    if anonymous:
        text = context.factory.show.labels["anonymous"].ja
    fitting = [line for line in _about(context, _by(lines, who), text, "") if not lang or getattr(line, lang)]
    expect(
        fitting,
        f"thanks{who and f' from {context.name_of(who)}'}{text and f' with {text}'}",
        _told(lines, "no thanks"),
    )
    expect(_about(context, lines, "", item), f"thanks for {item or 'a tip'}", _told(lines))
    for tipper in tippers:
        named = tips.is_named(context, tipper.username, lines)
        keys = {one.key for one in everyone if one.viewer_key == tipper.viewer_key}
        covered = any(keys & set(one.tip_keys) for one in given)
        expect(named or (covered and (anonymous or not name)), f"thanks to {tipper.username}", _told(lines))


@checks(
    "reply [who viewer someone comment question lang text item name say times bound crowd only "
    "each send again abuse drowsy air earn stay words]; drowsy viewer|comment [who say send];"
    " reply lang [it];"
    "comment fresh sized|mark [it]",
    "John answers Bob in English",
    "たなかに日本語で返事をする",
)
def replies(
    context: ScenarioContext,
    who: str = "",
    viewer: str = "",
    lang: str = "",
    text: str = "",
    item: str = "",
    times: Bound | None = None,
    bound: Bound | None = None,
    crowd: Bound | None = None,
    name: bool = False,
    drowsy: bool = False,
) -> None:
    """Quoted words are the comment's, or else the reply's. An answer that is due is waited for."""
    if not any(isinstance(one, Comment) for one in context.sent) and not viewer and context.sent:
        return reacts(context, who)
    context.await_replies()
    lines = (
        comments.replies_to(context, viewer) if viewer else [line for _, line in comments.replies(context)]
    )
    if any(isinstance(one, Comment) and one.text == text for one in context.sent):
        lines, text = [line for line in lines if line.comment and line.comment.text == text], ""
    called = context.house.driver.engine.compiled.called
    fitting = [
        line
        for line in _about(context, _by(lines, who), text, item)
        if lang in ("", comments.language_of(line))
        and (not name or (line.comment and called(line.comment.name) in words_of(line)))
        and (not drowsy or line.emotion == "tired")
    ]
    if count := times or bound or crowd:
        return expect_within(count, len(fitting))
    expect(fitting, f"a reply{lang and f' in {lang}'}", _told(lines, comments.why_unanswered(context)))


@checks(
    "viewer remember item|tip|thing [who item tip thing send]",
    "they remember that Mika gave the kotatsu",
    "みかのプレゼントを覚えている",
)
def remembers_gift(context: ScenarioContext, viewer: str, item: str = "", who: str = "") -> None:
    """If the viewer has just commented, the reply names it."""
    if not context.events(Heard):
        return remembers(context, viewer, item=item)
    if not (item := item or context.house.store.viewer(context.latest_from(viewer).viewer_key).gave):
        raise BadInput(f"{viewer} has given nothing to be remembered by")
    replies(context, who, viewer, item=item)


@checks("spoken text [viewer name who only]", 'the name is read as "yuzu"', "名前は「ゆず」と発音される")
def is_called(context: ScenarioContext, text: str, viewer: str = "", people: Any = ()) -> None:
    called = context.house.driver.engine.compiled.called(context.latest_from(viewer or SAME_VIEWER).username)
    expect(called in (text, plain_name(text)), text, called)
    context.await_replies()
    context.await_thanks()
    lines = context.events(Line)
    expect(any(called in words_of(line) for line in lines), f"a line with {called}", _told(lines))


@checks(
    "lang sized|mark [it comment]", "the comment is treated as Japanese", "そのコメントは日本語と分類される"
)
def is_in_language(context: ScenarioContext, lang: str) -> None:
    heard = [one.comment.lang for one in context.events(Heard)]
    expect(heard[-1:] == [lang], lang, listed(heard[-1:], "no comment was heard"))


@checks(
    "reply matching [who viewer comment all each lang]",
    "each reply is in the same language as its comment",
    "コメントと同じ言語で返信される",
)
def replies_match(context: ScenarioContext, people: Any = (), viewer: str = "", lang: str = "") -> None:
    if viewer or lang:
        replies(context, viewer=viewer, lang=lang)
    context.await_replies()
    comments.replies_match(context)


@checks(
    "reply all|each [who comment someone lang crowd bound all each name earn]",
    "every comment gets an answer",
    "すべてのコメントに返事をするわけではない",
)
def all_answered(
    context: ScenarioContext,
    people: Any = (),
    lang: str = "",
    crowd: Bound | None = None,
    bound: Bound | None = None,
) -> None:
    context.await_replies()
    sent = [one for one in context.sent[context.first_sent :] or context.sent if isinstance(one, Comment)]
    if count := crowd or bound:
        expect_within(count, len(sent), "comments")
    answered = {
        quote.key for quote, line in comments.replies(context) if lang in ("", comments.language_of(line))
    }
    if not sent:
        raise BadInput("no viewer has commented in this scenario yet")
    expect(
        all(one.key in answered for one in sent),
        "a reply to each",
        f"{len(answered)} of {len(sent)} answered",
    )


@checks(
    "reply part [who comment only]; ignore part [comment]",
    "only some of the comments are answered",
    "一部のコメントだけに返事がある",
)
def some_answered(
    context: ScenarioContext,
    people: Any = (),
    only: bool = False,
    ignore: bool = False,
    negated: bool = False,
) -> None:
    if negated:  # "some are not answered": the `not` is inside the `some`
        return all_answered(context)
    replies(context)
    if only or ignore:
        comments.not_all_answered(context)


@checks(
    "ignore rest|crowd|bound|else [rest else comment someone crowd bound]; "
    "reply rest|else [rest else comment someone crowd bound earn who]",
    "the rest are passed over",
    "残りの2人は見送られる",
)
def are_passed_over(context: ScenarioContext, people: Any = (), **how: Any) -> None:
    """Of the comments since the latest When, some get no reply."""
    answered = {quote.key for quote, _ in comments.replies(context)}
    sent = [one for one in context.sent[context.first_sent :] or context.sent if isinstance(one, Comment)]
    left, count = sum(one.key not in answered for one in sent), how.get("crowd") or how.get("bound")
    is_so = count.allows(left) if count else left > 0
    expect(is_so != ("reply" in how), f"{count or 'some'} passed over", f"{left} of {len(sent)} are")


@checks(
    "call reply|comment|crowd [llm reply comment crowd bound times only all someone who together each same];"
    "reply together [comment crowd bound all someone who]",
    "no call answers more than 4 viewers",
    "返事は1回の呼び出しで行われる",
)
def answered_in_calls(context: ScenarioContext, people: Any = (), **how: Any) -> None:
    """A number of viewers is of the fullest call. With no number of calls, there is one."""
    context.await_replies()
    sizes = [len(one.context.threads) for one in context.requests() if one.kind == "talk"]
    crowd, calls = how.get("crowd"), how.get("times") or how.get("bound")
    expect(sizes, "a call for replies", "none")
    if crowd:
        expect_within(crowd, max(sizes), "in one call")
    if not crowd or (calls and calls.low > 1):
        expect_within(calls or Bound(1, 1, "1"), len(sizes), "calls")
    if "all" in how:
        all_answered(context)


@checks("ignore [viewer comment who abuse text someone]", "Troll is ignored", "荒らしのコメントは無視される")
def is_ignored(context: ScenarioContext, viewer: str = SAME_VIEWER, people: Any = (), text: str = "") -> None:
    """They get no reply."""
    sender = next(
        (one.username for one in context.sent if isinstance(one, Comment) and one.text == text), viewer
    )
    comments.gets_no_reply(context, sender)


@checks(
    "greet [who viewer someone newcomer member name lang say gesture earn air]",
    "the newcomer is welcomed",
    "みかを歓迎する",
)
def greets(
    context: ScenarioContext, who: str = "", viewer: str = "", lang: str = "", name: bool = False, **_: Any
) -> None:
    """A newcomer, a new member, or one who follows, shares or joins."""
    await_welcomes(context)
    lines = [line for line in _by(context.events(Line), who) if line.kind in ("greeting", "welcome")]
    called = context.latest_from(viewer or SAME_VIEWER).username if viewer or name else ""
    spoken = called and context.house.driver.engine.compiled.called(called)
    fitting = [
        line
        for line in lines
        if (spoken in words_of(line) or (not name and line.comment and line.comment.name == called))
        and (not lang or getattr(line, lang))
    ]
    expect(fitting, f"a greeting{called and f' for {called}'}", _told(lines, "no greeting"))
