"""What is said: lines and thanks"""

from math import inf
from typing import Any

from livehouse.core.errors import BadInput
from livehouse.core.events import Line, Thanked
from livehouse.core.inputs import MICROS, Comment, Tip
from livehouse.engine.streaks import whole_tip
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import SAME_VIEWER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.focus import AMONG
from pytest_livehouse.grammar.lexicon import State, data, plain_name
from pytest_livehouse.grammar.meaning import checks
from pytest_livehouse.meanings.lines import about, in_language, said_by, told
from pytest_livehouse.meanings.replies import greets, replies
from pytest_livehouse.steps import tips


def _is_words(context: ScenarioContext, line: Line) -> bool:
    show = context.factory.show
    return line.character not in show.pets or line.ja not in {
        one.ja for one in show.sounds_of(line.character).values()
    }


_SAID = "[who other text item state stat food name lang words times bound comment again together]"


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
    about_: bool = False,
) -> None:
    """A pet's sounds are not words."""
    context.await_replies()
    lines = said_by(context.events(Line), who)
    for other in others:
        name = context.factory.show.characters[other].name
        is_listening = not about_ and any(one.actions[other] != "sleep" for one in context.all_along)
        lines = [line for line in lines if is_listening or mentions(words_of(line), (name.ja, name.en))]
    topic = state.stat if state else "hunger" if food else stat
    if topic and topic not in data()["topics"]:
        raise BadInput(f"give the words that speak of {topic}, in quotation marks")
    if people and set(people) <= set(context.factory.show.pets) and not lines:
        raise BadInput(
            f"{context.name_of(who)} has made no sound at all, so this shows nothing. Let time pass."
        )
    worded = [line for line in about(context, lines, text, item, topic) if text or _is_words(context, line)]
    fitting = in_language(worded, lang, text)
    if count := times or bound:
        return expect_within(count, len(fitting))
    expect(
        fitting,
        f"a line{f' about {subject}' if (subject := text or item or topic) else ''}",
        told(fitting or lines),
    )


@checks("sorry [who other say]", "one of them apologises", "どちらかが謝る")
def apologises(context: ScenarioContext, who: str = "", others: Any = ()) -> None:
    expect(set(others).isdisjoint(context.factory.show.pets), "an apology to a pet", "only humans quarrel")
    lines = said_by(context.events(Line), who)
    fitting = about(context, lines, "", "", "sorry")
    expect(fitting, "an apology", told(fitting or lines))


@checks("who sound [only say react reply text]", "Eve only barks", "イヴが吠える")
def makes_sound(context: ScenarioContext, who: str, sound: str, text: str = "", only: bool = False) -> None:
    """To bark is to make any of a pet's sounds."""
    show, lines = context.factory.show, said_by(context.events(Line), who)
    sounds = [line for line in about(context, lines, text, "") if not _is_words(context, line)]
    if sound != "any" and who in show.pets:
        sounds = [line for line in sounds if line.ja == getattr(show.sounds_of(who).get(sound), "ja", None)]
    expect(sounds and (not only or len(sounds) == len(lines)), "a pet's sound", told(lines))


@checks("~sleep_talk|drowsy [who say]", "Sara talks in her sleep", "サラが寝言を言う")
def talks_in_sleep(context: ScenarioContext, who: str = "") -> None:
    context.await_replies()
    lines = said_by(context.events(Line), who)
    expect(
        any(line.kind == "sleep_talk" or (line.comment and line.emotion == "tired") for line in lines),
        "sleep talk",
        told(lines),
    )


@checks(
    "thank [who viewer someone tip gift name say text item lang words all times bound again "
    "anonymous spoken comment air send scene each crowd drowsy earn gesture amount fund buy together];"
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
    drowsy: bool = False,
    **how: Any,
) -> None:
    """Anyone, unless it says whom. Their name must be said if it says `by name`."""
    is_paid = item or gift or how.keys() & {"tip", "amount", "fund"}
    if "gesture" in how or (
        context.sent and not is_paid and not any(isinstance(one, Tip | Comment) for one in context.sent)
    ):
        return greets(context, who, viewer, lang, name=name, gesture=how.get("gesture", ""))
    all_ = all_ or "each" in how or "crowd" in how
    if not thank and isinstance(context.latest_from(viewer), Comment):
        return replies(context, who, viewer, lang, name=True)
    if item and name and not (viewer or all_ or say):
        raise BadInput(f"{item} is an item, and only a viewer is thanked by name")
    context.await_thanks()
    lines, given = tips.thanks_lines(context), tips.thanks_given(context)
    if scene not in ("", "breakfast"):
        raise BadInput(f"thanks are no part of the {scene}. Write `before` or `after` it.")
    if scene:
        lines, name = [line for line in lines if line.kind == scene], bool(viewer)
    everyone = [one for one in context.sent if isinstance(one, Tip)]
    if all_ and not (is_paid or viewer or "crowd" in how):
        givers = {one.viewer_key for one in everyone}
        others = [one.username for one in context.sent[context.first_sent :] if one.viewer_key not in givers]
        is_of_tippers = len(givers) == how.get("heads")
        expect(is_of_tippers or not others, "thanks for every viewer", f"no tip from {listed(others)}")
    tippers = everyone if all_ else [context.latest_from(viewer)] if viewer else everyone[-1:] * name
    if amount := how.get("amount"):
        among = [one for one in everyone if not viewer or one.username == tippers[0].username]
        tippers = [one for one in among if (one.amount_micros or 0) * one.count == amount.value * MICROS]
        expect(tippers, f"a tip of {amount}", "none was sent")
    if "crowd" in how:
        expect_within(how["crowd"], len({one.viewer_key for one in everyone}), "who tipped")
    if count := times or bound or ("again" in how and not scene and Bound(2, inf, "twice")):
        if lang:
            raise BadInput("thanks air in both Japanese and English. Count them with no language.")
        keys = {one.key for one in everyone if not viewer or one.username == tippers[0].username}
        keys = {key for key in keys if not item or item in _given_for(context, {key})}
        # Whoever paid into a fund is thanked again with the tip that fills it.
        funds = {one.fund_id for one in context.house.store.tips() if one.key in keys} - {None}
        keys |= {one.key for one in context.house.store.tips() if one.fund_id in funds and one.item_id}
        rounds = sum(bool(keys & set(one.tip_keys)) for one in context.events(Thanked, ever=True))
        mornings = [line for line in lines if line.kind == "breakfast"]
        rounds += any(tips.is_named(context, one.username, mornings) for one in tippers or everyone)
        return expect_within(count, rounds)
    if drowsy:
        pets = context.factory.show.pets  # who sleep through any tip
        lines = [line for line in lines if line.emotion == "tired" and (who or line.character not in pets)]
    elif "alert" in how:
        lines = [line for line in lines if line.emotion != "tired"]
    if "together" in how and not (
        who and (viewer or len(everyone) == 1)
    ):  # and not `they thank her together`
        shared = {key for one in given if len(one.tip_keys) > 1 for key in one.tip_keys}
        is_shared = shared and shared.issuperset(one.key for one in tippers)
        expect(is_shared, "one thanks for several tips", "each had its own")
    if "one_line" in how:
        lines = [
            line
            for line in lines
            if all(tips.is_named(context, one.username, [line]) for one in tippers or everyone)
        ]
    if anonymous:
        text = context.factory.show.labels["anonymous"].ja
    fitting = in_language(about(context, said_by(lines, who), text, ""), lang, text)
    expect(
        fitting,
        f"thanks{who and f' from {context.name_of(who)}'}{text and f' with {text}'}",
        told(lines, "no thanks"),
    )
    expect(about(context, lines, "", item), f"thanks for {item or 'a tip'}", told(lines))
    for tipper in tippers:
        named = tips.is_named(context, tipper.username, said_by(lines, who if name else ""))
        expect(not (anonymous and named), f"no name for {tipper.username}", told(lines))
        expect(not gift or getattr(tipper, "gift_name", "") == gift, f"a {gift}", "none was sent")
        keys = {one.key for one in everyone if one.viewer_key == tipper.viewer_key}
        if item and viewer:
            given_for = _given_for(context, keys)
            expect(item in given_for, f"{item} from {tipper.username}", listed(given_for, "no item"))
        if "comment" in how:
            sent = [one for one in context.sent if one.viewer_key == tipper.viewer_key]
            has_words = any(isinstance(one, Comment) or getattr(one, "message", "") for one in sent)
            expect(has_words, f"words from {tipper.username}", "the tip had none")
        if "fund" in how:
            paid_in = [one.fund_item_id for one in context.house.store.tips() if one.key in keys]
            expect(any(paid_in), f"a fund that {tipper.username} paid into", "none")
        rounds_of = {key for one in given if keys & set(one.tip_keys) for key in one.tip_keys}
        if who and rounds_of and not scene:
            theirs = [line for line in fitting if line.tip_key in rounds_of or not line.tip_key]
            expect(theirs, f"thanks from {context.name_of(who)} to {tipper.username}", told(lines))
        covered = bool(rounds_of)
        if AMONG in how and not scene:  # their name may have been said for another tip
            expect(covered, f"thanks for that tip of {tipper.username}'s", told(lines))
        expect(named or (covered and (anonymous or not name)), f"thanks to {tipper.username}", told(lines))


def _given_for(context: ScenarioContext, tip_keys: set[str]) -> list[str]:
    receipts = filter(None, (whole_tip(context.house.store, key) for key in sorted(tip_keys)))
    return [id for one in receipts if (id := one.item_id or one.fund_item_id or one.wish_item_id)]


@checks("spoken text [viewer name who]", 'the name is read as "yuzu"', "名前は「ゆず」と発音される")
def is_called(context: ScenarioContext, text: str, viewer: str = "", people: Any = ()) -> None:
    called = context.house.driver.engine.compiled.called(context.latest_from(viewer or SAME_VIEWER).username)
    expect(called in (text, plain_name(text)), text, called)
    context.await_replies()
    context.await_thanks()
    lines = said_by(context.events(Line), people[0] if len(people) == 1 else "")
    expect(any(text in words_of(line) for line in lines), f"a line with {text}", told(lines))
