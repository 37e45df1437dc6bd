import pytest
from msgspec.structs import replace

from livehouse.core.clock import DAY_MS, FIRST_NOON
from livehouse.core.records import Memory
from livehouse.mock import AUDIENCES
from livehouse.rules.memory import CAPACITY, Memories


def memory(id, about, importance=2, days_ago=0):
    return Memory(id, FIRST_NOON - days_ago * DAY_MS, importance, f"{id} {about}", about, None)


def best(memories, words):
    return Memories(memories).recall(FIRST_NOON, [words])[0].id


def test_relevance_works_in_both_languages():
    memories = [memory(1, "明日は面接です", days_ago=9), memory(2, "my exams start soon", days_ago=9)]
    memories += [memory(id, "nice weather", importance=4) for id in range(3, 20)]
    assert best(memories, "面接、受かった！") == 1
    assert best(memories, "passed the EXAM") == 2


def test_recency_and_importance_break_ties():
    assert best([memory(1, "ピアノ"), memory(2, "ピアノ", days_ago=5)], "ﾋﾟｱﾉ") == 1
    assert best([memory(1, "ピアノ", importance=8), memory(2, "ピアノ")], "ぴあの") == 1


def test_the_faintest_is_forgotten_first():
    memories = Memories([memory(0, "wedding", importance=10, days_ago=60)])
    for id in range(1, 2 * CAPACITY):
        memories.add(memory(id, "small talk"))
    assert len(list(memories)) == CAPACITY
    assert memories.recall(FIRST_NOON, ["wedding"])[0].id == 0


def test_the_short_tiers_are_bounded_and_prompted(house, llm):
    house.run_days(2)
    john = house.world.characters["john"]
    assert (len(john.recent_actions), len(john.episodes)) == (5, 20)
    prompt = next(r.prompt for r in reversed(llm.requests) if r.key.startswith("decision/john"))
    assert john.recent_actions[-2] in prompt and "work ×" in prompt and john.recent_lines[0] in prompt


@pytest.mark.slow
def test_the_giver_of_the_kotatsu_is_recognised_a_month_later_under_a_new_name(house, llm):
    house.tip("youtube", 500, message="こたつ買って", username="たろう", user_id="u1")
    house.invite(replace(AUDIENCES["normal"], comment_batch=0))
    house.run_days(30)
    house.restart()
    house.comment("youtube", "ジョン、ひさしぶり", username="タロー改", user_id="u1")
    house.run_cycles(1)
    prompt = next(r.prompt for r in reversed(llm.requests) if "タロー改" in r.prompt)
    assert '30 days ago: "タロー改" gave you the kotatsu' in prompt
    assert "こたつ" in next(line.ja for line in reversed(house.lines) if line.comment)


def test_a_prompt_is_bounded_in_a_full_house_with_the_longest_comments(house, llm):
    for item_id in house.show.items:
        house.grant(item_id)
    for cycle in range(12):
        long = {"ja": "あ" * 400, "en": "a " * 200}
        replies = [{"to": f"c{n}", "lang": "ja", "message": "あ" * 400} for n in (1, 2, 3, 4)]
        llm.then("decision", times=2, dialogue=long, comment_responses=replies)
        for number in range(4):
            name = f"{cycle // 2}{number}" + '"' * 98
            house.comment("youtube", f"ジョン{cycle}と{number}" + 'だ"' * 400, username=name)
        house.run_cycles(1)
    assert max(len(r.system) + len(r.prompt) for r in llm.requests if r.kind == "decision") < 6000
