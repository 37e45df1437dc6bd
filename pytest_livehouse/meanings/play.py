"""Pats, follows, likes and the showrunner"""

from typing import Any

from livehouse.core.events import Flourish, Gestured, Heard, Line
from livehouse.core.inputs import Gesture
from livehouse.household.pats import Pats, is_a_pat
from livehouse.household.showrunner import orders
from livehouse.household.welcomes import Welcomes
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import STRANGER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks, does
from pytest_livehouse.meanings.cast import does_action
from pytest_livehouse.steps import comments, tips

_MANY = 20
_HEARTS_S = 2
_WELCOMED_S = 150


def await_welcomes(context: ScenarioContext) -> None:
    """They are gathered for a while, and a second of a kind waits its turn."""
    context.await_replies()
    for _ in range(_WELCOMED_S if any(isinstance(one, Gesture) for one in context.sent) else 0):
        if not any(one.count for one in context.house.state_of(Welcomes).gatherings.values()):
            return context.house.let_air_finish()
        context.house.wait(1)


def _in_its_language(text: str) -> dict[str, Any]:
    return {"en" if text.isascii() else "ja": text}


@does(
    "pat viewer|someone|crowd [who platform times comment crowd send]",
    "Mika pats Eve",
    "みかがイヴをなでなでする",
)
def pats(
    context: ScenarioContext,
    viewer: str = STRANGER,
    who: str = "",
    platform: str | None = None,
    times: Bound | None = None,
    crowd: Bound | None = None,
) -> None:
    name = context.name_of(who) if who else ""
    for _ in range(count.exact if (count := times or crowd) else 1):
        words = f"{name} {'pat' if context.step_lang == 'en' else 'なでなで'}"
        comments.comments(context, viewer, words, platform)


@checks(
    "pat [who viewer times bound air worth comment mark sized earn use]",
    "Eve is patted",
    "イヴがなでなでされる",
)
def is_patted(
    context: ScenarioContext,
    who: str = "",
    viewer: str = "",
    times: Bound | None = None,
    bound: Bound | None = None,
) -> None:
    """By a viewer. A number is of today's pats."""
    if who and not context.sent:
        return does_action(context, who, "cuddle", times=times)
    if viewer:
        key = context.latest_from(viewer).viewer_key
        words = [one.comment.text for one in context.events(Heard) if one.viewer_key == key]
        expect(
            any(is_a_pat(context.factory.show, text) for text in words), "a pat", listed(words, "no words")
        )
    patted = {one.character for one in context.events(Flourish) if one.motion == "on_head"}
    expect(who in patted if who else patted, f"a pat{who and f' for {who}'}", listed(patted, "no pats"))
    if count := times or bound:
        expect_within(
            count, sum(n for pet, n in context.house.state_of(Pats).today.items() if who in ("", pet))
        )


@does(
    "gesture [viewer platform times bound crowd many house send comment streak]",
    "Mika follows the stream",
    "みかがフォローする",
)
def gestures(
    context: ScenarioContext, gesture: Any, viewer: str = STRANGER, platform: str | None = None, **how: Any
) -> None:
    """Or shares, likes or joins it. It is on TikTok unless you say."""
    number, crowd = how.get("times") or how.get("bound"), how.get("crowd")
    if gesture != "like":
        number, crowd = None, crowd or how.get("bound")
    many, sender = _MANY * ("many" in how), context.sender(viewer, platform or "tiktok")
    count = number.exact if number else (gesture == "like" and many) or 1
    people = range(crowd.exact if crowd else (gesture != "like" and many) or 1)
    context.send(*(context.house.platform.gesture(kind=gesture, count=count, **sender) for _ in people))


@checks("gesture greet|thank text", 'the follow of "Mika" is welcomed', "「みか」のフォローが歓迎される")
def gesture_is_welcomed(context: ScenarioContext, gesture: str, text: str) -> None:
    """It waits a minute for that."""
    made = [one for one in context.events(Gestured, ever=True) if (one.kind, one.name) == (gesture, text)]
    expect(made, f"a {gesture} by {text}", "there was none")
    context.house.wait(60)
    said = [words_of(line) for line in context.events(Line) if line.kind == "welcome"]
    expect(any(mentions(words, [text]) for words in said), f"a welcome for {text}", listed(said, "none"))


@checks(
    "greet many [who bound times someone];"
    "greet together|singly|each|all [who someone crowd all name together singly each say spoken bound times "
    "gesture]",
    "they are greeted together",
    "まとめて挨拶される",
)
def crowd_is_greeted(context: ScenarioContext, people: Any = (), **how: Any) -> None:
    """Together is in fewer lines than there are guests. One by one is by name."""
    await_welcomes(context)
    lines = [line for line in context.events(Line) if line.kind in ("welcome", "greeting")]
    lines = [line for line in lines if len(people) != 1 or line.character in people]
    guests, said = {one.username for one in context.sent[context.first_sent :]}, listed(map(words_of, lines))
    if count := how.get("crowd"):
        expect_within(count, len(guests), "guests")
    if count := how.get("times"):
        expect_within(count, len(lines), said)
    if how.keys() & {"together", "many"} and "singly" not in how:
        is_shared = any(not line.comment for line in lines) and len(lines) < len(guests)  # a reply is to one
        return expect(
            is_shared and (len(lines) == 1 or "one_line" not in how), f"one greeting for {len(guests)}", said
        )
    unnamed = [name for name in guests if not tips.is_named(context, name, lines)]
    # A greeting with no names is for those who followed or joined.
    welcomed = {one.username for one in context.sent if isinstance(one, Gesture)}
    answered = {line.comment.name for line in context.events(Line) if line.comment}
    left_out = [name for name in unnamed if name not in welcomed | answered]
    expect(not left_out, f"a greeting for {listed(left_out)}", said)
    expect(lines and not (unnamed and how.keys() & {"name", "singly", "each"}), "a greeting for each", said)


@checks("hearts [air trend many gesture who effects]", "hearts rise on the screen", "ハートが画面に浮かぶ")
def hearts_rise(context: ScenarioContext, trend: str = "up", gesture: str = "", many: bool = False) -> None:
    done = [one.kind for one in context.sent if isinstance(one, Gesture)]
    expect(not gesture or gesture in done, f"a {gesture}", listed(done))
    context.house.wait(_HEARTS_S)
    hearts = sum(one.count for one in context.events(Flourish) if one.picture == "fx.heart")
    expect(hearts > many and trend != "down", "hearts", hearts)


@does(
    "cue who text [operator send]",
    'the operator cues Sara with "talk about bread"',
    "運営がサラに「パンの話をして」と指示する",
)
def cue_is_given(context: ScenarioContext, who: str, text: str) -> None:
    context.house.submit(orders.GiveCue(who, text))


@does(
    "script who text [operator send say]",
    'the operator gives John the exact line "Back in five minutes."',
    "運営がジョンに「五分で戻るね」とそのまま言わせる",
)
def line_is_given(context: ScenarioContext, who: str, text: str) -> None:
    context.house.submit(orders.SayLine(who, **_in_its_language(text)))


@does(
    "theme text [operator]",
    'the operator sets the topic to "first jobs"',
    "運営がお題を「初めてのバイト」にする",
)
def topic_is_set(context: ScenarioContext, text: str) -> None:
    context.house.submit(orders.SetTopic(**_in_its_language(text)))


@does(
    "notice text operator [send air]",
    'the operator posts the notice "Back at nine"',
    "運営がお知らせ「9時に再開」を投稿する",
)
def notice_is_posted(context: ScenarioContext, text: str) -> None:
    context.house.submit(orders.PostNotice(**_in_its_language(text)))


@checks("board text [air say own]", 'the board shows "Dinner?"', "ボードに「晩ごはん」が表示される")
def board_shows(context: ScenarioContext, text: str) -> None:
    """In any mechanic's panel."""
    panels = context.house.state.panels.values()
    texts = [one for panel in panels for one in (panel.title, *(row.label for row in panel.rows))]
    shown = [f"{one.ja} {one.en}" for one in texts]
    expect(any(mentions(one, [text]) for one in shown), f"{text!r} on the board", listed(shown, "nothing"))
