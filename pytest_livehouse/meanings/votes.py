"""Votes"""

from typing import Any

from livehouse.core.clock import minute_of
from livehouse.core.errors import BadInput
from livehouse.core.events import Line
from livehouse.core.show import Text
from livehouse.household.free_play import digest
from livehouse.household.showrunner.orders import AskChat
from livehouse.household.votes.mechanic import CloseVote, StartVote, Votes
from livehouse.household.votes.poll import Poll
from livehouse.household.votes.questions import Option, Question
from livehouse.rules.text import fold
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.grammar.meaning import checks, does
from pytest_livehouse.steps import comments

_OFFERED = 3
_OPENS_WITHIN_S = 60
_BEFORE_A_MEAL_MINUTES = 240


def _poll(context: ScenarioContext) -> Poll:
    """The one that is up, or the last that a step saw."""
    if poll := context.house.state_of(Votes).poll or context.marks.get("poll"):
        context.marks["poll"] = poll
        return poll
    raise BadInput("no vote is up. Start one: a vote is open between curry and ramen")


def _named(options: dict[str, Option], text: str) -> str | None:
    for id, option in options.items():
        names = (id, option.name.ja, option.name.en, option.name.en.removeprefix("the "), *option.words)
        if fold(text) in map(fold, names):
            return id
    return None


def _option(poll: Poll, text: str) -> str:
    """By its number, id or name."""
    options = poll.ballot.options
    if found := {str(number): id for number, id in enumerate(options, 1)}.get(text) or _named(options, text):
        return found
    raise BadInput(
        f"{text!r} is not on the ballot, which has {listed(one.name.en for one in options.values())}"
    )


@does(
    "vote|options [vote options open option operator who between food action project ask own comment air "
    "bound send say buy question stage decision]",
    "a vote is open between curry and ramen",
    "晩ごはんの投票が行われている",
)
def vote_starts(context: ScenarioContext, options_: Any = (), people: Any = (), **about: Any) -> None:
    """The show's first question that has those options, or the operator's own. A question may be named."""
    house, questions = context.house, Votes.data(context.factory.show).questions
    names = [name for name in options_ if not name.isdigit()]
    if len(names) == 1 and names[0] in questions:
        house.submit(StartVote(names[0]))
    elif (found := _question_with(context, names, about)) and len(names) <= _OFFERED:
        id, chosen = found
        options = [key for key, one in questions[id].options.items() if not one.removed]
        count = about["bound"].exact if "bound" in about else len(names) if len(names) > 1 else _OFFERED
        if len(names) == 1 and (number := next(filter(str.isdigit, options_), "")):  # option 2 is ramen
            chosen = [one for one in options if one not in chosen][: int(number) - 1] + chosen
        house.submit(StartVote(id, tuple(dict.fromkeys([*chosen, *options]))[:count]))
        for name in names:
            _option(_poll(context), name)  # which is left off if the house cannot do it
    else:
        is_asked = len(names) > 2 and names[0].endswith(("?", "？"))
        title = Text(names[0], names.pop(0)) if is_asked else Text("どれにする？", "Which one?")
        house.submit(AskChat(title, tuple(Text(name, name) for name in names)))
    _poll(context)


def _question_with(
    context: ScenarioContext, names: list[str], about: dict[str, Any]
) -> tuple[str, list[str]] | None:
    questions = Votes.data(context.factory.show).questions
    fitting = {id: one for id, one in questions.items() if not one.removed and _is_about(one, about)}
    if "meal" in about and not (fitting or names):
        raise BadInput(f"the show has no such question. It has {', '.join(questions)}; or name the options.")
    for id, question in (fitting if "meal" in about else {**fitting, **questions}).items():
        if all(chosen := [_named(question.options, name) for name in names]) and not question.removed:
            return id, [one for one in chosen if one]
    return None


def _is_about(question: Question, about: dict[str, Any]) -> bool:
    """A meal's question is the one that is asked in the hours before it."""
    action, meal = {"eat": "cook"}.get(about.get("action", ""), about.get("action")), about.get("meal")
    if meal and not (question.hours and 0 <= meal - minute_of(question.hours[0]) <= _BEFORE_A_MEAL_MINUTES):
        return False
    return not action or action in (question.action, *(one.action for one in question.options.values()))


@does(
    "vote option|bound viewer|someone|crowd|many [platform crowd many option bound times send comment "
    "same all];"
    "viewer|someone|crowd option buy [vote]; option vote bound [own trend leading];"
    " vote viewer|crowd [platform times]",
    "3 viewers vote for curry",
    "みかが「2」に投票する",
)
def viewer_votes(
    context: ScenarioContext,
    option: str = "",
    viewer: str = STRANGER,
    platform: str | None = None,
    **how: Any,
) -> None:
    """They comment those words. A number by itself is an option's."""
    bound: Bound | None = how.get("bound")
    if not option:
        option, bound = str(bound.exact) if bound else "1", None
    _poll(context)
    for _ in range(
        count.exact
        if (count := how.get("crowd") or how.get("times") or bound)
        else 10
        if "many" in how
        else 1
    ):
        comments.comments(context, viewer, option, platform)


@does("vote closed|over|worth [operator clock closed over until pass]", "the vote closes", "投票が終了する")
def vote_closes(context: ScenarioContext) -> None:
    if not _poll(context).winner:
        context.house.submit(CloseVote())


@does("option win [vote]", "curry wins the vote", "カレーが投票で勝つ")
def is_voted_in(context: ScenarioContext, option: str) -> None:
    """A viewer votes for it, and the vote closes."""
    if not context.house.state_of(Votes).poll:
        vote_starts(context, [option])
    viewer_votes(context, option)
    vote_closes(context)
    wins(context, option)


@checks(
    "vote|options [vote options open air who comment ask send food action project someone say question "
    "fresh]",
    "someone puts a choice to chat",
    "投票が始まっている",
)
def vote_is_open(context: ScenarioContext, people: Any = (), now: bool = False, **about: Any) -> None:
    """Now, or by itself earlier. One that is about to open is waited for."""
    house = context.house
    if not house.state_of(Votes).poll and not now and not context.setting_up:
        house.wait(_OPENS_WITHIN_S)
    state = house.state_of(Votes)
    is_past = not now and (state.poll or state.last) and "poll" not in context.marks
    expect(
        (state.poll and not state.poll.winner) or is_past,
        "an open vote",
        "it has closed" if state.last else "none",
    )
    if ballot := state.poll and state.poll.ballot:
        question = Votes.data(context.factory.show).questions.get(ballot.id)
        is_that = not question or ("project" not in about and _is_about(question, about))
        expect(is_that, "a vote on that", f"a vote on {ballot.title.en}")
        hosts = [ballot.host] if ballot.host else context.factory.show.humans
        expect(not people or set(people) & set(hosts), f"a vote from {listed(people)}", listed(hosts))


@checks(
    "vote option|bound|crowd|worth|viewer|comment|trend|mark|sized [crowd option bound delta target worth "
    "viewer comment trend own sized mark air board times again become send someone stay]",
    "curry has 2 votes",
    "みかのコメントは票に数えられる",
)
def has_votes(context: ScenarioContext, options_: Any = (), viewer: str = "", **how: Any) -> None:
    """Of one option or all, and of one viewer or all."""
    poll = _poll(context)
    if how.get("trend", "up") != "up" and "target" not in how:
        raise BadInput("say how many votes there are now, or whom a viewer's vote is for")
    if len(ids := {_option(poll, one) for one in options_}) > 1:
        raise BadInput("give each option a clause of its own")
    count = how.get("target") or how.get("bound") or how.get("delta") or how.get("times") or how.get("crowd")
    if not (count or viewer) and (heads := how.get("heads")):  # `both votes`
        count = Bound(heads, heads, str(heads))
    votes = sum(number for id, number in poll.counts.items() if not ids or id in ids)
    actual = listed(f"{poll.ballot.options[id].name.en} {number}" for id, number in poll.counts.items())
    if viewer or how.keys() & {"comment", "mark", "sized"}:
        if poll.winner:
            raise BadInput("who voted is forgotten once the vote closes, so check it before then")
        choice = poll.voters.get(digest(context.latest_from(viewer or SAME_VIEWER).viewer_key))
        mine = int(bool(choice) and (not ids or choice in ids))
        others = len(poll.voters) - bool(choice)
        votes = mine and sum(poll.counts.values()) - others
        if count and count.low == count.high and not ids and "times" not in how and str(count.exact) != "1":
            votes, count = int(choice == _option(poll, str(count.exact))), None  # a vote for 2
    if count:
        return expect_within(count, votes, actual)
    expect(votes > ("again" in how), "a vote", actual)


@checks(
    "option win|outcome|lose [vote buy win outcome bound delta score]; vote option buy",
    "curry wins the vote",
    "「カレー」が投票で勝つ",
)
def wins(
    context: ScenarioContext,
    option: str,
    bound: Bound | None = None,
    delta: Bound | None = None,
    score: tuple[int, ...] = (),
    lose: bool = False,
    now: bool = False,
) -> None:
    """An open vote is waited for."""
    if now:
        vote_is_closed(context)
    poll = _decided(context)
    leaders = [id for id, votes in poll.counts.items() if votes == poll.counts[poll.winner]]
    if len(leaders) > 1 and _option(poll, option) in leaders:
        raise BadInput(f"{option} was level with another, so chance decided. Give one option the most votes.")
    expect(
        (poll.winner == _option(poll, option)) != lose,
        f"{option} {'loses' if lose else 'wins'}",
        poll.ballot.options[poll.winner].name.en,
    )
    if context.is_narrowed:  # its moment is that of its announcement
        said = [one.ja for one in context.events(Line) if not one.comment]
        won = poll.ballot.options[poll.winner].name
        expect(any(mentions(line, [won.ja]) for line in said), f"word of {won.en} then", "there was none")
    if bound:
        expect_within(bound, poll.counts[poll.winner], "votes")
    most, second, *_ = sorted(poll.counts.values(), reverse=True)
    fewer = poll.counts[_option(poll, option)] if lose else second
    if delta:
        expect_within(delta, most - fewer, "votes between")
    if score:  # a loss is told either way round
        holds = score == (most, fewer) or (lose and score == (fewer, most))
        expect(holds, "{} to {}".format(*score), f"{most} to {fewer}")


@checks("option leading [vote]", "curry is in the lead", "カレーがリードしている")
def leads(context: ScenarioContext, option: str) -> None:
    counts = dict((poll := _poll(context)).counts)
    votes = counts.pop(_option(poll, option))
    expect(votes > max(counts.values()), f"most votes for {option}", poll.counts)


@checks("vote closed|over [closed over]", "the vote is closed", "投票は終了している")
def vote_is_closed(context: ScenarioContext) -> None:
    winner = _poll(context).winner
    expect(winner, "a closed vote", "it has closed" if winner else "it is open")


def _decided(context: ScenarioContext) -> Poll:
    for _ in range(Votes.data(context.factory.show).open_seconds):
        if (poll := _poll(context)).winner:
            context.house.let_air_finish()
            return poll
        context.house.wait(1)
    raise BadInput("the vote has not closed")


@checks(
    "~outcome|win air|perform|say|board [outcome win vote option air perform say board who action];"
    "option action|air [who action air food]",
    "the result happens on screen",
    "みんなでカレーを作る",
)
def result_is_shown(context: ScenarioContext, option: str = "", action: str = "", people: Any = ()) -> None:
    """The winner is announced, and whoever asked sets about it."""
    poll = _decided(context)
    if option:
        wins(context, option)
    won, lines = poll.ballot.options[poll.winner], context.events(Line)
    said = [words_of(line) for line in lines if mentions(line.ja, [won.name.ja])]
    if people and not (action or option):
        said = [words_of(one) for one in lines if one.character in people and words_of(one) in said]
    expect(said, f"a line about {won.name.en}", listed(said or map(words_of, lines), "silence"))
    expect(not context.house.state_of(Votes).owed, "it is carried out", "nobody is free to do it yet")
    cast = context.world.characters
    doing = [one.action for who, one in cast.items() if len(people) != 1 or who in people]
    if action and not context.time_has_passed:
        is_for_all = action == "eat" and "cook" in doing and len(people) != 1
        expect(is_for_all or action in doing, action, listed(doing))
