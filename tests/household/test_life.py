"""What they keep of talk, their diary, and their projects."""

from collections import Counter

import pytest

from livehouse import HOUSEHOLD, App, Mechanic, Simulation, on
from livehouse.core.inputs import Input, Mute
from livehouse.household import projects
from livehouse.household.diary import Diary
from livehouse.household.projects import Projects
from livehouse.mock import AUDIENCES, ScriptedLLM
from livehouse.rules.compiled import compile_show
from livehouse.show import load_show

SHOW = load_show()
PROJECTS = Projects.data(SHOW).list


def noted(house, llm, kind, text, says="これ聞いて", name="Mika"):
    llm.then("talk", notes=[{"about": "c1", "kind": kind, "text": text}])
    house.comment("youtube", says, username=name, user_id=name)
    house.wait(30)


def last_prompt(llm, kind):
    return next(one.prompt for one in reversed(llm.requests) if one.kind == kind)


@pytest.mark.parametrize("kind", ["told", "said", "promised", "named"])
def test_a_note_comes_back_with_its_viewer_and_goes_with_a_mute(house, llm, kind):
    noted(house, llm, kind, "xylophone lessons")
    house.run_days(2)
    house.restart()
    house.comment("youtube", "やあ", username="Ren")
    house.wait(30)
    assert "xylophone" not in last_prompt(llm, "talk")
    house.comment("youtube", "やあ", username="Mika", user_id="Mika")
    house.wait(30)
    assert "xylophone" in last_prompt(llm, "talk")
    house.submit(Mute("youtube", "Mika"))
    assert "xylophone" not in repr([house.world, *house.driver.engine.memories])


def test_one_talker_keeps_only_their_latest_notes(house, llm):
    for number in range(15):
        noted(house, llm, "told", f"fact {number}", says=f"その{number}です")
    kept = house.driver.engine.memories.of_talk_with("youtube:Mika")
    assert len(kept) == 12 and "fact 14" in kept[-1].text


def test_one_gift_is_not_in_mind_all_day(house, llm):
    house.tip("youtube", 500, message="こたつ買って", username="たろう")
    house.run_days(2)
    llm.requests.clear()
    house.run_days(1)
    counts = Counter("gave you the kotatsu" in one.prompt for one in llm.requests)
    assert 0 < counts[True] < counts.total() / 10


def test_a_quarrel_and_its_makeup_know_what_it_is_about(house, llm):
    lines = [
        {
            "speaker": "john",
            "ja": "また歯みがき粉のふたが開いてる。",
            "en": "The toothpaste cap is off again.",
        }
    ]
    llm.then("argument", lines=lines)
    house.set_stats("john", stress=95, mood=10)
    house.run_cycles(3)
    house.comment("youtube", "どうしたの？")
    house.wait(30)
    assert "toothpaste" in last_prompt(llm, "decision") and "toothpaste" in last_prompt(llm, "talk")
    house.run_cycles(12)
    assert "toothpaste" in last_prompt(llm, "makeup") and "toothpaste" not in last_prompt(llm, "decision")
    house.comment("youtube", "さっきのケンカ、何だったの？")
    house.wait(30)
    assert "toothpaste" in last_prompt(llm, "talk")
    house.run_days(3)
    assert "toothpaste" not in repr(house.world)


def test_one_call_a_night_writes_the_diary_and_is_told_of_no_viewer(house, llm):
    house.tip("youtube", 500, message="こたつ買って", username="Zeppelin")
    noted(house, llm, "told", "xylophone lessons", name="Zeppelin")
    house.run_days(3)
    diaries = [one.prompt for one in llm.requests if one.kind == "diary"]
    assert len(diaries) == 3 and "kotatsu" in diaries[0] and "Last entry" in diaries[1]
    assert not any(word in prompt for prompt in diaries for word in ("Zeppelin", "xylophone"))


def test_a_hope_is_told_on_waking_and_prompted_until_it_is_met(house, llm):
    hope = {"ja": "今日はピアノの裏を掃除する。", "en": "Today I dust the skirting."}
    entry = {
        "speaker": "sara",
        "diary": {"ja": "日記。ほこりを見た。", "en": "Diary. Saw dust."},
        "hope": hope,
    }
    llm.then("diary", entries=[entry | {"action": "clean"}])
    house.run_cycles(15 * 6)
    assert house.state.panels["diary"].rows[1].label.en == "Sara: Today I dust the skirting."
    house.run_cycles(7 * 6)
    assert [line.en for line in house.lines].count(hope["en"]) == 1
    prompts = [one.prompt for one in llm.requests if one.key.startswith("decision/sara")]
    assert any("skirting" in prompt for prompt in prompts) and "skirting" not in prompts[-1]
    assert house.state_of(Diary).pages["john"].source == "rules"  # the model left him out


@pytest.mark.slow
def test_projects_have_setbacks_an_end_and_a_next_one(house):
    seen = []
    for _ in range(30):
        house.run_days(1)
        progress = house.state_of(Projects).current["john"]
        seen.append((progress.id, PROJECTS[progress.id].stages[progress.stage]))
    first = [stage for id, stage in seen if id == seen[0][0]]
    assert 14 <= len(first) <= 28 and first[-1] == PROJECTS[seen[0][0]].stages[-1]
    assert any(stage.setback for _, stage in seen)
    assert seen[-1][1].now[1] in house.state.panels["projects"].rows[0].label.en


class Pick(Input, frozen=True):
    pass


class Picker(Mechanic):
    @on(Pick)
    def pick(self, step, state, _):
        fork = next(one for one in projects.forks(step) if one.who == "sara")
        assert projects.choose(step, fork, 2) and not projects.choose(step, fork, 0)


def test_viewers_pick_a_turn():
    llm = ScriptedLLM()
    with Simulation(llm, app=App(mechanics=[*HOUSEHOLD, Picker()])) as house:
        while not house.state_of(Projects).current["sara"].stage:
            house.run_days(1)
        house.submit(Pick())
        house.run_days(6)
        assert any(line.en.startswith("Curry it is") for line in house.lines)
        assert any("Viewers chose: curry" in one.prompt for one in llm.requests)


def test_another_cast_gets_projects_that_name_nobody_absent(tmp_path):
    cast = "[characters.john]\nremoved = true\n" + "".join(
        f'[characters.{id}]\nname = {{ ja = "{ja}", en = "{id}" }}\npersona = "Calm."\n'
        for id, ja in (("haru", "ハル"), ("aki", "アキ"), ("fuyu", "フユ"))
    )
    (tmp_path / "cast.toml").write_text(f"{cast}[mechanics.projects]\ndays_per_stage = 1", encoding="utf-8")
    with Simulation(app=App(show=tmp_path)) as house:
        house.run_days(9)
        state = house.state_of(Projects)
        assert len({one.id for one in state.current.values()}) == 4 < len(state.begun)
        assert "scarf" not in state.begun and len(house.state_of(Diary).pages) == 4


def test_every_stage_passes_the_gate_and_fits_the_board():
    screen = compile_show(SHOW).screen
    for project in PROJECTS.values():
        assert set(project.actions) <= SHOW.actions.keys()
        for stage in project.stages:
            assert len(f"Sara, {project.title[1]}: {stage.now[1]}") <= 60
            for text in (*stage.now, *stage.say, *(t for way in stage.ways for t in (*way.label, *way.say))):
                assert not screen(text, 400, "line")[1], text


def test_every_prompt_is_short_in_a_full_house_with_an_audience(house, llm):
    for item_id in house.show.items:
        house.grant(item_id)
    house.run_days(1)
    for number in range(8):
        noted(house, llm, "promised", f"{number}" + "約束" * 100, says=f"{number}" + "だよね" * 60)
    house.invite(AUDIENCES["normal"])
    house.set_stats("john", stress=95, mood=10)
    house.run_cycles(12)
    assert max(len(one.system) + len(one.prompt) for one in llm.requests) < 6000
