"""Replies and greetings"""

from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Heard, Line
from livehouse.core.inputs import Comment, Gesture
from pytest_livehouse.context import (
    Message,
    ScenarioContext,
    expect,
    expect_within,
    listed,
    mentions,
    words_of,
)
from pytest_livehouse.gherkin.slots import SAME_VIEWER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.lines import about, said_by, told
from pytest_livehouse.meanings.memory import remembers
from pytest_livehouse.meanings.moderation import blocked_for
from pytest_livehouse.meanings.play import await_welcomes
from pytest_livehouse.reasons import why_no_reply
from pytest_livehouse.steps import comments, tips
from pytest_livehouse.steps.languages import is_in, language_of


@checks("~react [who tip comment viewer air]", "Eve reacts", "ジョンが反応する")
def reacts(
    context: ScenarioContext, who: str = "", viewer: str = "", comment: bool = False, tip: bool = False
) -> None:
    """With any line or sound. To a comment, with a reply."""
    if (
        comment or (viewer and isinstance(context.latest_from(viewer), Comment))
    ) and who not in context.factory.show.pets:
        return replies(context, who, viewer)
    lines = said_by(context.events(Line), who)
    if (tip or viewer) and context.time_has_passed:  # by when anyone has said something
        lines = [line for line in lines if line.tip_key or line.kind in ("welcome", "sleep_talk")]
    expect(lines, "a line or a sound", told(lines))


@checks(
    "reply [who viewer someone comment question lang text item name say times bound crowd only "
    "each send again abuse drowsy air earn stay words spoken use]; drowsy viewer|comment [who say send];"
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
    only: bool = False,
    air: bool = False,
    worded: bool = False,
    alert: bool = False,
    abuse: Any = False,
    asking: bool = False,
    definite: bool = False,
    negated: bool = False,
) -> None:
    """Quoted words are the comment's, unless the reply `says` them. An answer that is due is waited for."""
    if not context.sent and not context.events(Heard, ever=True):
        raise BadInput("no viewer has commented in this scenario yet")
    if not any(isinstance(one, Comment) for one in context.sent) and context.sent and not (viewer or lang):
        return reacts(context, who)
    context.await_replies()
    if abuse and not negated and not blocked_for(context, viewer):
        raise BadInput("whether words are abusive cannot be checked. Give them in quotation marks.")
    lines = (
        comments.replies_to(context, viewer) if viewer else [line for _, line in comments.replies(context)]
    )
    if not worded and any(isinstance(one, Comment) and one.text == text for one in context.sent):
        lines, text = [line for line in lines if line.comment and line.comment.text == text], ""
    called = context.house.driver.engine.compiled.called
    fitting = [
        line
        for line in about(context, said_by(lines, who), text, item)
        if is_in(line, lang)
        and (not name or (line.comment and called(line.comment.name) in words_of(line)))
        and not (air and line.unseen)
        and (not asking or mentions(words_of(line), ["?"]))
        and not (alert if line.emotion == "tired" else drowsy)
    ]
    if crowd and not (times or bound):
        authors = {one.comment.key: one.viewer_key for one in context.events(Heard, ever=True)}
        return expect_within(
            crowd, len({authors.get(one.comment.key) for one in fitting if one.comment}), "viewers"
        )
    if count := times or bound:
        return expect_within(count, len(fitting))
    if definite and lang and not (viewer or negated) and len({*map(language_of, lines)}) > 1:
        raise BadInput("the replies are in both languages. Say whose is meant.")
    if only and (others := [line for _, line in comments.replies(context) if line not in fitting]):
        expect(False, "no other reply", told(others))
    wanted = [
        "a drowsy reply" if drowsy else "a wakeful reply" if alert else "a reply",
        who and f"from {context.name_of(who)}",
        lang and f"in {lang}",
        (text or item) and f"with {text or item}",
        "by name" * name,
        "that asks something" * asking,
    ]
    expect(fitting, " ".join(filter(None, wanted)), told(lines, comments.why_unanswered(context)))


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


@checks(
    "lang sized|mark [it comment]", "the comment is treated as Japanese", "そのコメントは日本語と分類される"
)
def is_in_language(context: ScenarioContext, lang: str) -> None:
    keys = {one.key for one in context.sent}
    heard = [one.comment.lang for one in context.events(Heard) if one.comment.key in keys or not keys]
    expect(heard[-1:] == [lang], lang, listed(heard[-1:], "no comment was heard"))


@checks(
    "reply matching [who viewer comment all each lang]",
    "each reply is in the same language as its comment",
    "コメントと同じ言語で返信される",
)
def replies_match(
    context: ScenarioContext,
    viewer: str = "",
    lang: str = "",
    heads: int = 0,
    alike: bool = False,
    comment: bool = False,
    people: Any = (),
    negated: bool = False,
) -> None:
    if alike and not comment:
        context.await_replies()
        if len({language_of(line) for _, line in comments.replies(context)}) > 1:
            raise BadInput("the same as what? Write `in their own language`, or name the language.")
    if heads and viewer:
        raise BadInput("a reply is in one language, that of its comment")
    who = people[0] if len(people) == 1 else ""
    if viewer or lang or who:
        replies(context, who, viewer, lang)
    elif (
        len(people) > 1
        and not (comment or negated)
        and len({one.viewer_key for one in context.sent}) <= len(people)
    ):
        all_answered(context)
    lines = (
        comments.replies_to(context, viewer) if viewer else [line for _, line in comments.replies(context)]
    )
    comments.expect_their_languages(lines)


@checks(
    "reply all|each|singly [who comment someone lang crowd bound all each singly name earn]",
    "every comment gets an answer",
    "すべてのコメントに返事をするわけではない",
)
def all_answered(
    context: ScenarioContext,
    lang: str = "",
    crowd: Bound | None = None,
    bound: Bound | None = None,
    every_one: bool = False,
    heads: int = 0,
    negated: bool = False,
    people: Any = (),
    name: bool = False,
) -> None:
    if negated and (every_one or heads):  # neither, which says more than `not both`
        return replies(context, lang=lang)
    context.await_replies()
    sent = [one for one in context.sent[context.first_sent :] or context.sent if isinstance(one, Comment)]
    if count := crowd or bound:
        expect_within(count, len(sent), "comments")
    answered = {
        quote.key
        for quote, line in comments.replies(context)
        if is_in(line, lang)
        and (len(people) != 1 or line.character in people)
        and (not name or tips.is_named(context, quote.name, [line]))
    }
    if not sent:
        raise BadInput("no viewer has commented in this scenario yet")
    expect(
        all(one.key in answered for one in sent),
        "a reply to each",
        "; ".join([f"{len(answered)} of {len(sent)} answered", *why_no_reply(context)]),
    )


@checks(
    "reply part [who comment only]; ignore part [comment]",
    "only some of the comments are answered",
    "一部のコメントだけに返事がある",
)
def some_answered(
    context: ScenarioContext,
    only: bool = False,
    ignore: bool = False,
    negated: bool = False,
    people: Any = (),
) -> None:
    if negated:  # "some are not answered": the `not` is inside the `some`
        return all_answered(context)
    replies(context, people[0] if len(people) == 1 else "")
    if only or ignore:
        comments.not_all_answered(context)


@checks(
    "ignore rest|crowd|bound|else [rest else comment someone crowd bound]; "
    "reply rest|else [rest else comment someone crowd bound earn who]",
    "the rest are passed over",
    "残りの2人は見送られる",
)
def are_passed_over(context: ScenarioContext, **how: Any) -> None:
    """Of the comments since the latest When, some get no reply."""
    answered = {quote.key for quote, _ in comments.replies(context)}
    sent = [one for one in context.sent[context.first_sent :] or context.sent if isinstance(one, Comment)]
    left, count = sum(one.key not in answered for one in sent), how.get("crowd") or how.get("bound")
    expect(len(sent) > 1, "other comments", f"{len(sent)} in all")
    is_so = count.allows(left) if count else left > 0
    expect(is_so != ("reply" in how), f"{count or 'some'} passed over", f"{left} of {len(sent)} are")


@checks(
    "call reply|comment|crowd [llm reply comment crowd bound times all someone who together each same];"
    "reply together [comment crowd bound all someone who]",
    "no call answers more than 4 viewers",
    "返事は1回の呼び出しで行われる",
)
def answered_in_calls(context: ScenarioContext, **how: Any) -> None:
    """A number of viewers is of the fullest call. With no number of calls, there is one."""
    if "call" not in how and how.keys() & {"bound", "one_line"}:
        raise BadInput("each comment has its own reply. Write `they are answered in one call`.")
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


@checks(
    "ignore [viewer comment who abuse text someone all]", "Troll is ignored", "荒らしのコメントは無視される"
)
def is_ignored(
    context: ScenarioContext,
    viewer: str = SAME_VIEWER,
    text: str = "",
    comment: bool = False,
    people: Any = (),
    **how: Any,
) -> None:
    """They get no reply, and unless it speaks of their comment, no thanks or welcome."""
    if "all" in how and "among" not in how:
        for name in dict.fromkeys(one.username for one in context.sent[context.first_sent :]):
            is_ignored(context, name, comment=comment)
    sender = next(
        (one.username for one in context.sent if isinstance(one, Comment) and one.text == text), viewer
    )
    if len(people) == 1 and isinstance(context.latest_from(sender), Comment):
        lines = said_by(comments.replies_to(context, sender), people[0])
        return expect(not lines, "no reply", told(lines))
    if not (comment or text) and not isinstance(latest := context.latest_from(sender), Comment):
        context.await_thanks()
        await_welcomes(context)
        lines = context.events(Line)
        expect(not tips.is_named(context, latest.username, lines), "no word to them", told(lines))
    comments.gets_no_reply(context, sender)


def _kind_of(message: Message) -> str:
    return message.kind if isinstance(message, Gesture) else type(message).__name__.lower()


@checks(
    "greet [who viewer someone newcomer member name lang say spoken words gesture earn air]",
    "the newcomer is welcomed",
    "みかを歓迎する",
)
def greets(
    context: ScenarioContext,
    who: str = "",
    viewer: str = "",
    lang: str = "",
    name: bool = False,
    gesture: str = "",
    member: bool = False,
    back: bool = False,
    **_: Any,
) -> None:
    """A newcomer, a new member, or one who follows, shares or joins."""
    key = context.latest_from(viewer).viewer_key if viewer else ""
    done = [_kind_of(one) for one in context.sent if key in ("", one.viewer_key)]
    if wanted := gesture or "membership" * member:
        expect(wanted in done, f"a {wanted}", listed(done))
    if back and key:
        days = context.house.store.viewer(key).days
        expect(
            days > bool({*done} & {"comment", "tip", "membership"}),
            "a viewer who has come before",
            "this is their first day",
        )
    await_welcomes(context)
    lines = [line for line in said_by(context.events(Line), who) if line.kind in ("greeting", "welcome")]
    called = context.latest_from(viewer or SAME_VIEWER).username if viewer or name else ""
    spoken = called and context.house.driver.engine.compiled.called(called)
    fitting = [
        line
        for line in lines
        if (spoken in words_of(line) or (not name and line.comment and line.comment.name == called))
        and is_in(line, lang)
    ]
    expect(fitting, f"a greeting{called and f' for {called}'}", told(lines, "no greeting"))
