import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

import livehouse.engine
from livehouse import (
    HOUSEHOLD,
    App,
    BadInput,
    Banner,
    Choice,
    CycleStarted,
    Heard,
    Input,
    Line,
    Mechanic,
    Panel,
    PanelRow,
    RequestKind,
    Simulation,
    Stat,
    Struct,
    Text,
    on,
    timer,
)
from livehouse.core.events import SetAside
from livehouse.household import add_to_fund
from livehouse.household.shop import mechanic as shop
from livehouse.mock import ScriptedLLM
from livehouse.show import load_show
from livehouse.snapshots import capture, load_snapshot
from livehouse.store.backups import back_up
from livehouse.store.restore import swap_in


def app_with(*mechanics):
    return App(mechanics=[*HOUSEHOLD, *mechanics])


class Poem(RequestKind):
    name = "poem"

    class Reply(Struct):
        item: Annotated[str, Choice("items")]
        form: Literal["haiku", "tanka"]
        lines: Annotated[list[str], msgspec.Meta(max_length=5)] = []

    def prompt(self, step, ask):
        return f"A poem for {ask.details['lc']} LC"

    def fallback(self, ask):
        return self.Reply("cake", "haiku")

    def apply(self, step, ask, reply, source):
        step.state(Tally).poems.append(f"{reply.item} {source}")


class Ring(Input, frozen=True):
    times: int


class Tally(Mechanic):
    stats = {"luck": Stat(Text("運", "luck"), start=10, who=("humans",))}
    requests = (Poem(),)

    class State(Struct):
        lc: int = 0
        rings: int = 0
        poems: list[str] = []
        words: dict[str, str] = {}

    @on(Banner)
    def count(self, step, state, banner):
        state.lc += banner.lc
        step.world.characters["john"]["luck"] += banner.lc
        step.ask(Poem, lc=banner.lc)

    @on(Heard)
    def note(self, step, state, heard):
        state.words |= {heard.viewer_key: heard.comment.text, heard.comment.name: "kotatsu"}

    @on(Ring)
    def arm(self, step, state, ring):
        if ring.times < 1:
            raise BadInput("ring at least once")
        step.set_timer(self.ring, 30_000)

    @timer
    def ring(self, step, state):
        state.rings += 1

    def prompt(self, step, state, who):
        return f"The tally is {state.lc}." if who == "sara" else None

    def panel(self, world, state):
        return Panel(Text("合計", "Tally"), [PanelRow(Text("死ね", "LC"), state.lc, 0.5)])


def test_the_engine_names_no_character_stat_item_or_platform():
    show = load_show()
    names = [*show.characters, *show.stats_of("john"), *show.items, *show.platforms, "dog", "love"]
    pattern = re.compile(rf"(?i)(?<![a-z])({'|'.join(names)})(?![a-z])")
    for path in Path(livehouse.engine.__file__).parent.rglob("*.py"):
        code = path.read_text(encoding="utf-8").replace("love=world.love", "")  # the view's own field
        assert not pattern.findall(code), path


def test_a_house_with_no_mechanics_still_credits_and_shows_a_tip():
    house = Simulation(app=App(mechanics=[]))
    assert house.tip("youtube", 500).lc == house.world.balance == 500
    house.run_days(1)
    assert len(house.events_of(Banner)) == 1


def test_state_stats_prompts_and_panels(llm):
    house = Simulation(llm, app=app_with(Tally()))
    house.tip("youtube", 500)
    house.run_cycles(1)
    assert (house.state_of(Tally).lc, house.state.characters["john"].stats) == (500, {"luck": 100})
    prompts = {request.character: request.prompt for request in llm.requests if request.kind == "decision"}
    assert "The tally is 500." in prompts["sara"] and "tally" not in prompts["john"]
    assert house.state.panels["tally"].rows == [PanelRow(Text("", "LC"), "500", 0.5)]
    assert not house.world.forced


def test_a_request_has_a_schema_from_its_struct_and_a_fallback(llm):
    house = Simulation(llm.then("poem", item="piano").fail("overloaded", "poem"), app=app_with(Tally()))
    house.tip("youtube", 500)
    house.tip("youtube", 500)
    assert house.state_of(Tally).poems == ["piano mock", "cake rules"]
    schema = next(request.schema for request in llm.requests if request.kind == "poem")
    assert schema["required"] == ["item", "form", "lines"] and schema["additionalProperties"] is False
    assert schema["properties"]["item"]["enum"] == list(house.show.items)
    assert schema["properties"]["lines"] == {"type": "array", "items": {"type": "string"}}


def test_a_timer_outlasts_a_restart_and_waits_through_a_pause():
    house = Simulation(app=app_with(Tally()))
    house.submit(Ring(1))
    house.restart(10)
    house.pause()
    house.wait(60)
    assert house.state_of(Tally).rings == 0
    house.resume()
    house.wait(600)
    assert house.state_of(Tally).rings == 1


def test_a_refused_input_is_not_the_mechanics_fault():
    house = Simulation(app=app_with(Tally()))
    with pytest.raises(BadInput, match="at least once"):
        house.submit(Ring(0))
    assert not house.events_of(SetAside)
    with pytest.raises(BadInput, match="takes Ring"):
        Simulation().submit(Ring(1))


def loop_on_lines(step, state):
    step.emit(Line("john", "もう一度", "Again", "dialogue"))


@pytest.mark.parametrize(
    "sin",
    [
        lambda step, state: 1 / 0,
        lambda step, state: open("/no/such/file"),  # noqa: SIM115, PTH123, PLW1514
        lambda step, state: step.book_money("expense", -(10**9)),
        lambda step, state: step.say("eve", "こんにちは", "Hello"),
        lambda step, state: setattr(state, "kept", object()),
        lambda step, state: setattr(state, "kept", 500 / 100),
        loop_on_lines,
    ],
    ids=["bug", "own file", "overdraft", "a dog's words", "unsavable", "unreadable", "endless"],
)
def test_one_that_raises_is_set_aside_and_the_tip_is_whole(sin, caplog):
    class Faulty(Mechanic):
        class State(Struct):
            kept: int = 0

        @on(Banner, Line)
        def react(self, step, state, event):
            step.earn(7, "before the fault")
            sin(step, state)

    house = Simulation(app=app_with(Faulty()))
    receipt = house.tip("youtube", 500, message="こたつ買って", username="Mika")
    house.wait(30)
    assert (receipt.item_id, house.world.balance) == ("kotatsu", 0)
    assert any("Mika" in line.ja for line in house.lines)
    house.run_cycles(3)
    assert [event.mechanic for event in house.events_of(SetAside)] == ["faulty"]
    assert "faulty" in caplog.text


def test_a_shipped_mechanic_comes_back_with_the_next_cycle(house, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shop, "choose", None)
        assert house.tip("youtube", 500, message="こたつ買って").lc == 500
    house.run_cycles(1)
    assert house.tip("youtube", 500, message="こたつ買って").item_id == "kotatsu"


def test_the_state_and_timer_of_an_absent_mechanic_are_kept(tmp_path):
    with Simulation(app=app_with(Tally()), db=tmp_path / "a.db") as house:
        house.tip("youtube", 50)
        house.submit(Ring(1))
    with Simulation(db=tmp_path / "a.db") as house:
        house.run_cycles(2)
    with Simulation(app=app_with(Tally()), db=tmp_path / "a.db") as house:
        state = house.state_of(Tally)
        assert (state.lc, state.rings, house.world.characters["john"]["luck"]) == (50, 1, 60)


def test_a_state_that_no_longer_fits_its_type_is_left_as_saved(tmp_path):
    class Changed(Mechanic):
        name = "tally"

        class State(Struct):
            lc: str = ""

    with Simulation(app=app_with(Tally()), db=tmp_path / "a.db") as house:
        house.tip("youtube", 50)
    with Simulation(app=app_with(Changed()), db=tmp_path / "a.db") as house:
        house.run_cycles(1)
        assert "Expected `str`" in house.events_of(SetAside)[0].error
        assert house.store.world().mechanics["tally"]["lc"] == 50


def test_a_restore_tells_it_of_the_tips_since_the_backup(tmp_path):
    path = tmp_path / "a.db"
    with Simulation(app=app_with(Tally()), db=path) as house:
        house.tip("youtube", 50)
        back_up(path)
        house.tip("youtube", 70)
    swap_in(path)
    with Simulation(app=app_with(Tally()), db=path) as house:
        assert house.state_of(Tally).lc == house.world.tipped_lc == 120


def test_a_snapshot_keeps_its_numbers_and_none_of_a_viewer(tmp_path):
    app = app_with(Tally())
    with Simulation(app=app, db=tmp_path / "a.db") as house:
        house.comment("youtube", "my secret plan", username="Realname", user_id="UCreal")
        house.tip("youtube", 50)
    with pytest.raises(BadInput, match="needs its app"):
        capture(tmp_path / "a.db", "mine", folder=tmp_path)
    made = capture(tmp_path / "a.db", "mine", folder=tmp_path, app=app)
    assert not re.search(rb"secret|Realname|UCreal", made.db_path.read_bytes())
    state = Simulation(app=app, db=load_snapshot("mine", folders=[tmp_path])).state_of(Tally)
    assert (state.lc, sorted(state.words.values())) == (50, ["kotatsu", "…"])


def test_a_mechanic_can_fill_a_fund_from_the_spare_balance():
    class Saver(Mechanic):
        @on(CycleStarted)
        def save_up(self, step, state, event):
            add_to_fund(step, "kotatsu", 400)

    house = Simulation(ScriptedLLM(), app=app_with(Saver()))
    house.grant(lc=250)
    house.tip("youtube", 200, message="こたつ買って")
    house.run_cycles(1)
    assert house.world.funds["kotatsu"].lc == 450
    house.grant(lc=250)
    house.run_cycles(1)
    assert "kotatsu" in house.world.inventory and not house.world.funds


def test_its_data_is_checked_with_the_file_and_field(show_with):
    class Vet(Mechanic):
        class Data(Struct, forbid_unknown_fields=True):
            fee: int = 1
            motto: str = ""

    show = App(show=show_with('[mechanics.vet]\nmotto = "For {eve}"'), mechanics=[Vet()]).load_show()
    assert Vet.data(show).motto == "For Eve"
    with pytest.raises(BadInput, match=r"mine\.toml: mechanics\.vet\.fees: unknown field"):
        App(show=show_with("[mechanics.vet]\nfees = 3"), mechanics=[Vet()]).load_show()


@pytest.mark.parametrize(
    ("mechanics", "cause"),
    [
        ([Tally], "instances of Mechanic"),
        ([Tally(), Tally()], "more than one mechanic named 'tally'"),
        ([type("Bare", (Mechanic,), {"State": msgspec.defstruct("S", [("n", int)])})()], "all have defaults"),
    ],
)
def test_a_mistake_in_an_app_is_named(mechanics, cause):
    with pytest.raises(BadInput, match=cause):
        App(mechanics=mechanics)


def test_an_id_in_braces_is_said_as_the_name():
    class Caller(Mechanic):
        @on(Banner)
        def call(self, step, state, banner):
            step.say("john", "{sara}、見て。", "Look, {sara}.")

    house = Simulation(app=App(mechanics=[Caller()]))
    house.tip()
    house.wait(10)
    assert [(line.ja, line.en) for line in house.lines] == [("サラ、見て。", "Look, Sara.")]
