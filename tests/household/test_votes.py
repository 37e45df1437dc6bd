"""Votes: when one opens, what counts, and what comes of it."""

from types import SimpleNamespace

import pytest

from livehouse import HOUSEHOLD, App, BadInput, Mechanic, Simulation, Struct, on
from livehouse.core.events import Acted, Flourish
from livehouse.core.inputs import Mute
from livehouse.core.show import Text
from livehouse.household.projects import Projects
from livehouse.household.showrunner.orders import AskChat
from livehouse.household.votes.mechanic import (
    MOST_OWED,
    BallotWanted,
    CloseVote,
    StartVote,
    VoteDecided,
    Votes,
)
from livehouse.household.votes.questions import Ballot, Option
from livehouse.rules.callwords import Callwords
from livehouse.show import load_show
from livehouse.web.art import read_art

DATA = Votes.data(load_show())
WORDS = Callwords({"curry": ["カレー", "curry", "1"], "pot": ["鍋", "hot pot", "2"]}, DATA.padding)


def vote(house, **choices):
    house.send(*(house.platform.comment("youtube", text, username=name) for name, text in choices.items()))


def counts(house):
    return [int(row.value) for row in house.state.panels["votes"].rows]


def chat_for(house, cycles):
    for number in range(cycles):
        house.comment("youtube", f"hello {number}", username="Mika")
        house.wait(60)
        if "votes" in house.state.panels:
            return True
        house.run_cycles()
    return False


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((text, "curry") for text in ("1", "１", "①", "#1", "!1", "1番で", "一番", "111")),
        *((text, "curry") for text in ("かれーがいい！", "カレーに一票www")),
        *((text, "pot") for text in ("Hot pot please!", "I vote for 2", "2 鍋", "やっぱり鍋でしょ🍲")),
        *((text, None) for text in ("12", "3", "10", "1時に寝ます", "カレーは嫌い")),
        *((text, None) for text in ("no curry", "curry?", "一票", "curry or hot pot", "")),
    ],
)  # fmt: skip
def test_only_a_call_is_a_vote(text, meant):
    assert WORDS.meaning_of(text) == meant


def test_an_option_is_called_out_with_any_article_or_none():
    words = Callwords({"film": ["a movie"], "game": ["The game"]}, DATA.padding)
    calls = ("movie!", "I vote for the movie", "a game please")
    assert [*map(words.meaning_of, calls)] == ["film", "film", "game"]


@pytest.mark.parametrize("seed", range(3))
def test_a_vote_opens_only_once_people_have_stayed(seed):
    house = Simulation(seed=seed)
    house.run_days(1)
    assert not chat_for(house, 2)
    assert chat_for(house, 8)


def test_it_can_be_left_to_the_operator(tmp_path):
    (tmp_path / "show.toml").write_text("[mechanics.votes]\nautomatic = false", encoding="utf-8")
    assert not chat_for(Simulation(show=tmp_path), 12)


def test_one_vote_each_across_a_restart_and_a_mute_takes_it_back(house):
    house.submit(StartVote("walk"))
    vote(house, Mika="2", Ken="2", Troll="1")
    house.restart()
    vote(house, Mika="3")
    assert counts(house) == [1, 2, 0]
    troll = house.platform.comment("youtube", "-", username="Troll")
    house.send(Mute("youtube", troll.user_id))
    assert counts(house) == [0, 2, 0]


def test_it_closes_by_itself_and_the_result_is_done_and_remembered(house):
    house.send(StartVote("walk"))
    vote(house, Mika="shrine")
    house.wait(DATA.open_seconds)
    vote(house, Late="1")
    assert counts(house) == [0, 0, 1]
    assert "Decided" in house.state.panels["votes"].title.en
    assert {one.character for one in house.events_of(Acted) if one.action == "walk"} > {"eve"}
    assert house.events_of(Flourish)[-1].picture == "play.torii"
    assert any("Chat voted, 1 of 1" in one.text and "shrine" in one.text for one in house.store.memories())
    house.wait(31)
    assert "votes" not in house.state.panels


def test_a_name_stays_in_the_prompts(house):
    house.submit(StartVote("sparrow"))
    vote(house, Mika="きなこ")
    house.submit(CloseVote())
    house.run_days(3)
    assert "play.sparrow" in house.state.figures
    prompts, complete = [], house.llm.complete
    house.llm.complete = lambda request: prompts.append(request.prompt) or complete(request)
    house.run_cycles()
    assert any('"Name the sparrow" "Kinako"' in prompt for prompt in prompts)


def test_a_result_waits_for_someone_to_wake(house):
    fall_asleep(house)
    house.submit(StartVote("dinner"), CloseVote())
    assert house.world.humans_asleep
    house.run_cycles(50)
    assert not house.state_of(Votes).owed
    assert house.events_of(Flourish)[0].picture == house.state_of(Votes).last.option.picture


def fall_asleep(house):
    while not house.world.humans_asleep:
        house.run_cycles()


def decide(house, question, winner, loser):
    house.submit(StartVote(question, (winner, loser)))
    vote(house, Mika="1")
    house.submit(CloseVote())
    return DATA.questions[question].options[winner]


def test_results_that_wait_are_each_carried_out_in_turn_across_a_restart(house):
    fall_asleep(house)
    votes = (("dinner", "curry", "ramen"), ("walk", "shrine", "park"), ("teatime", "soda", "tea"))
    winners = [decide(house, *one) for one in votes]
    house.restart()
    house.run_cycles(50)
    pictures, lines = [one.picture for one in winners], [one.line.en for one in winners]
    shown = dict.fromkeys(one.picture for one in house.events_of(Flourish))
    assert [picture for picture in shown if picture in pictures] == pictures
    assert [line.en for line in house.lines if line.en in lines] == lines


def test_a_result_that_needs_only_words_does_not_wait_behind_one_for_which_all_are_busy(house):
    fall_asleep(house)
    while house.world.humans_asleep or house.show.actions[house.world.characters["sara"].action].is_meal:
        house.run_cycles()
    decide(house, "walk", "park", "river")
    dinner, eggs = decide(house, "dinner", "curry", "ramen"), decide(house, "eggs", "soy", "salt")
    house.wait(60)
    assert [line.en for line in house.lines if line.en in (dinner.line.en, eggs.line.en)] == [eggs.line.en]
    house.run_cycles(12)
    assert dinner.line.en in [line.en for line in house.lines]


def test_no_vote_opens_while_too_many_results_wait(house):
    fall_asleep(house)
    for _ in range(MOST_OWED):
        decide(house, "eggs", "soy", "salt")
    with pytest.raises(BadInput, match="yet to be carried out"):
        house.submit(StartVote("walk"))
    house.run_cycles(50)
    assert [one.picture for one in house.events_of(Flourish)].count("play.egg") == MOST_OWED
    house.submit(StartVote("walk"))


def test_a_crowd_is_counted_whole_in_a_bounded_world_and_its_votes_get_no_replies(house):
    names = [f"fan{number}" for number in range(600)]
    vote(house, **dict.fromkeys(names, "hello"))
    house.wait(900)
    house.submit(AskChat(Text("どっち？", ""), (Text("海", "sea"), Text("山", "hills"))))
    before = len(house.lines)
    vote(house, **dict.fromkeys(names, "2"))
    house.wait(20)
    assert counts(house) == [0, 600]
    assert len(house.state_of(Votes).poll.voters) == 200
    assert [line for line in house.lines[before:] if line.comment] == []


def test_a_second_vote_is_refused_and_the_first_goes_on(house):
    house.submit(StartVote("walk"))
    with pytest.raises(BadInput, match="still open"):
        house.submit(StartVote("dinner"))
    assert house.state_of(Votes).poll.ballot.id == "walk"


def test_another_mechanic_can_put_its_own_question():
    class Paint(Mechanic):
        class State(Struct):
            colour: str = ""

        @on(BallotWanted)
        def offer(self, step, state, wanted):
            options = {"red": Option(Text("赤", "red")), "blue": Option(Text("青", "blue"))}
            wanted.ballots.insert(0, Ballot("paint", Text("何色？", "Colour?"), options))

        @on(VoteDecided)
        def paint(self, step, state, decided):
            state.colour = decided.option

    house = Simulation(app=App(mechanics=[*HOUSEHOLD, Paint()]))
    assert chat_for(house, 6)
    vote(house, Mika="青")
    house.wait(DATA.open_seconds)
    assert house.state_of(Paint).colour == "blue"


def test_chat_picks_the_next_turn_of_a_project(house):
    for _ in range(12):
        assert chat_for(house, 40)
        ballot = house.state_of(Votes).poll.ballot
        vote(house, Mika="2")
        house.wait(DATA.open_seconds)
        if ballot.id == "project_turns":
            break
        house.run_days()
    assert house.state_of(Projects).current[ballot.host].voted == 1
    assert ballot.options["1"].name.en in "".join(line.en for line in house.lines[-8:])


@pytest.mark.parametrize(("voters", "chooser"), [({"Mika": "2"}, "Viewers"), ({}, "You")])
def test_a_turn_is_the_viewers_choice_only_if_someone_voted(house, voters, chooser):
    def told(who):
        step = SimpleNamespace(show=house.show, house_ms=house.world.cycle_house_ms)
        return " ".join(kind().prompt(step, house.state_of(kind), who) or "" for kind in (Projects, Votes))

    for _ in range(12):
        assert chat_for(house, 40)
        ballot = house.state_of(Votes).poll.ballot
        vote(house, **voters)
        house.wait(DATA.open_seconds)
        if ballot.id == "project_turns":
            break
        house.run_days()
    assert ("Settled by vote" in told(ballot.host)) == bool(voters)
    while house.state_of(Projects).current[ballot.host].voted is not None:
        house.run_days()
    assert f"{chooser} chose: " in told(ballot.host)


def test_every_shipped_option_has_its_action_picture_and_an_airable_line(house):
    art, gate = "\n".join(read_art(house.show.folders).values()), house.driver.engine.compiled.gate
    for question in DATA.questions.values():
        for option in question.options.values():
            assert (option.action or question.action) in ("", *house.show.actions)
            assert f"== {option.picture or question.picture}\n" in art
            texts = (option.name, option.line, question.ask, question.title)
            assert not any(gate.check(one.ja) or gate.check(one.en) for one in texts)


def test_a_vote_can_be_opened_on_chosen_options(house):
    house.submit(StartVote("dinner", ("ramen", "curry")))
    assert list(house.state_of(Votes).poll.counts) == ["ramen", "curry"]
    assert "1 for ramen, 2 for curry" in house.lines[-1].en
    with pytest.raises(BadInput, match="pizza"):
        house.submit(StartVote("dinner", ("ramen", "pizza")))
