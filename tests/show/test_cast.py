import re

import msgspec
import pytest

from livehouse import App, BadInput, Simulation
from livehouse.core.events import Corrected, Line, SceneStarted, SetAside
from livehouse.mock import AUDIENCES, RuleBasedLLM, ScriptedLLM, TemplateLLM
from livehouse.show import load_show
from pytest_livehouse.faults import Storm

SHIPPED = {"john": "John|ジョン", "sara": "Sara|サラ", "eve": "Eve\\b|イヴ"}
NAMES = {"aki": "アキ", "haru": "ハル", "natsu": "ナツ", "mike": "ミケ", "pochi": "ポチ"}
SPECIES = {"mike": "cat", "pochi": "dog"}
CASTS = ["aki", "aki mike", "john eve", "john sara", "aki haru pochi", "john sara aki haru eve mike"]


def folder_for(cast, tmp_path, more=""):
    ids = cast.split()
    toml = "".join(f"[characters.{id}]\nremoved = true\n" for id in SHIPPED if id not in ids)
    for id in (id for id in ids if id not in SHIPPED):
        toml += f'[characters.{id}]\nname = {{ ja = "{NAMES[id]}", en = "{id.title()}" }}\n'
        toml += f'persona = "{{{id}}} lives here."\npet = "{SPECIES.get(id, "")}"\n'
    (tmp_path / "cast.toml").write_text(toml + more, encoding="utf-8")
    return tmp_path


@pytest.fixture(scope="module", params=CASTS)
def cast(request):
    return request.param


@pytest.fixture(scope="module")
def show(cast, tmp_path_factory):
    return load_show(folder_for(cast, tmp_path_factory.mktemp("show")))


@pytest.mark.parametrize("mock", [RuleBasedLLM, TemplateLLM])
@pytest.mark.slow
def test_any_cast_lives_two_days_and_never_hears_of_anyone_else(cast, mock, show):
    llm = ScriptedLLM(mock())
    house = Simulation(llm, show=show)
    house.subscribe((events := []).extend)  # the house itself keeps only the latest
    house.invite(AUDIENCES["normal"])
    house.tip("youtube", 20_000, username="Mika")
    house.run_days(2)
    assert SetAside not in map(type, events) and house.world.llm.fault is None
    assert not [event for event in events if type(event) is Corrected and event.wanted == "a line"]
    assert {line.character for line in house.lines} == set(cast.split())
    assert any(type(event) is Line and event.kind == "story" for event in events)
    assert {tip.thanks for tip in house.store.tips()} == {"given"}
    absent = [pattern for id, pattern in SHIPPED.items() if id not in cast.split()] + [r"\{\w+\}"]
    said = {line for request in llm.requests for line in f"{request.system}\n{request.prompt}".split("\n")}
    said.add(msgspec.json.encode(events).decode())
    assert not re.search("|".join(absent), "\n".join(said))


def test_any_cast_survives_faults(show):
    assert Storm(App(show=show), 4).play(80)["tips"]


def test_a_cat_is_no_dog(tmp_path):
    llm = ScriptedLLM()
    house = Simulation(llm, show=folder_for("aki mike", tmp_path))
    house.run_days(1)
    assert not re.search(
        r"(?i)\bdog|woof", "".join(r.system + r.prompt + str(r.schema) for r in llm.requests)
    )
    assert "walk" not in house.show.actions and "dog_bed" not in house.show.items


@pytest.mark.parametrize(("pet", "words"), [("mike", r"(?i)shiba|\bdog|[柴犬]"), ("pochi", "(?i)shiba|柴")])
def test_those_who_stay_do_not_speak_of_the_pet_that_has_gone(pet, words, tmp_path):
    lines = load_show(folder_for(f"john sara {pet}", tmp_path)).lines
    assert not re.search(words, str([[*pools.values()] for pools in lines.values()]))


@pytest.mark.parametrize("stays", ["john", "sara"])
def test_a_newcomer_has_the_looks_that_are_free_and_takes_nobodys_colour(stays, tmp_path):
    cast = load_show(folder_for(f"{stays} aki", tmp_path)).characters
    assert {one.looks for one in cast.values()} == {"john", "sara"}
    assert (
        cast[stays].colours["tag"]
        == load_show().characters[stays].colours["tag"]
        != cast["aki"].colours["tag"]
    )


def test_a_quarrel_is_between_two_of_four(tmp_path):
    house = Simulation(show=folder_for("john sara aki haru", tmp_path, "[bonds]\nharu-aki = { start = 50 }"))
    assert house.world.relationships["aki-haru"] == 50
    house.set_stats("aki", stress=100, mood=0)
    house.run_cycles(1)
    pair = house.world.quarrel
    assert pair[0] == "aki" and house.world.love >= 70
    house.run_cycles(8)
    assert [one.kind for one in house.events_of(SceneStarted)][:2] == ["argument", "makeup"]
    assert {line.character for line in house.lines if line.kind in ("argument", "makeup")} == set(pair)


def test_a_save_outlasts_a_change_of_cast_and_back(tmp_path):
    (show := tmp_path / "show").mkdir()
    with Simulation(ScriptedLLM().then(delay_ms=5000, times=None), db=tmp_path / "a.db") as house:
        house.set_love(55)
        house.run_cycles(1)
    with Simulation(db=tmp_path / "a.db", show=folder_for("aki mike", show)) as house:
        house.run_cycles(3)
        assert list(house.state.characters) == ["aki", "mike"] and not house.events_of(SetAside)
    with Simulation(db=tmp_path / "a.db") as house:
        assert house.world.love == 55


@pytest.mark.parametrize(
    ("ids", "more", "cause"),
    [
        ("eve", "", "a cast is 1 to 4 who speak and 0 to 2 pets; this one has 0 and 1"),
        ("john sara aki haru natsu", "", "this one has 5 and 0"),
        ("john sara", "[bonds]\njohn-eve = {}", "unknown pair 'john-eve'"),
        ("john sara aki", "[bonds]\naki-john = { love = true }", "only one bond can be love"),
        ("john", '[lines.john]\naside = [["{sara}？", "{sara}?"]]', "unknown placeholder 'sara'"),
        ("john", '[characters.viewer]\nname = { ja = "あ", en = "A" }\npersona = "x"', "an id is a letter"),
    ],
)
def test_a_mistake_in_the_cast_is_named(ids, more, cause, tmp_path):
    with pytest.raises(BadInput, match=rf"cast\.toml: .*{cause}"):
        load_show(folder_for(ids, tmp_path, more))
