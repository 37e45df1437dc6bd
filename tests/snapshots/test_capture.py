import json
from typing import Literal, get_args

import msgspec
import pytest

from livehouse import BadInput, Simulation
from livehouse.core.calls import Reply
from livehouse.core.clock import FIRST_NOON, WallMs
from livehouse.core.errors import SaveError
from livehouse.core.events import Blocked, Thanked
from livehouse.core.inputs import MICROS, Answer, Comment, Cursor, Membership, Mute, Removal, Tip
from livehouse.core.records import Memory
from livehouse.engine import Engine, Options
from livehouse.engine.drivers.virtual import VirtualDriver
from livehouse.engine.hooks import state_of
from livehouse.household import HOUSEHOLD, Chat, Members
from livehouse.mock import AUDIENCES, ScriptedLLM
from livehouse.rules.compiled import compile_show
from livehouse.show import load_show
from livehouse.snapshots import capture, load_snapshot
from livehouse.snapshots.anonymise import ROW_TYPES, UnknownText, anonymised, rules_of
from livehouse.snapshots.manifest import facts
from livehouse.snapshots.writing import LEFT_OUT, tables_to_keep
from livehouse.store import Store
from livehouse.store.tables import read_tables

# All that viewers and platforms send holds one of these, and so does all that the model writes.
MARKS = ("zqx", "秘密")
SAID = {"ja": "zqxさんの秘密だね", "en": "zqx told us"}


class Parrot:
    """A model that quotes viewers in every text field that it has."""

    name, mock, delay_ms = "parrot", False, 0

    def complete(self, request):
        reply = json.loads(ScriptedLLM().complete(request).text)
        if request.kind == "decision":
            reply |= {"action": "talk", "target": "zqx's cat", "thought": "zqx", "location": "zqx"}
            reply |= {"emotion": "zqx", "dialogue": SAID, "asides": [SAID, SAID], "duration_minutes": 10}
        elif request.kind == "talk":
            for answer in reply["answers"]:
                answer["text"] = SAID["en"]
        elif request.kind == "banter":
            reply = {"bits": [{"lines": [{"speaker": "sara", "emotion": "zqx", **SAID}]}] * 3}
        elif request.kind == "dog_decision":
            reply |= {"target": "zqx", "location": "zqx", "emotion": "zqx", "sound": "zqx"}
        elif request.kind == "exchange":
            reply = {"lines": [{"speaker": "sara", "emotion": "zqx", **SAID}]}
        return Reply(json.dumps(reply), delay_ms=self.delay_ms)


def sender(number, id):
    return {
        "platform": "youtube",
        "id": f"zqx-{id}",
        "user_id": f"UCzqx{number}",
        "username": f"Zqx秘密{number}",
    }


def tip(number, id, yen, **more):
    fields = {"amount_micros": yen * MICROS, "currency": "JPY", "message": "zqx 秘密", "amount_text": "zqx"}
    return Tip(**sender(number, id), **fields | more)


def comment(number, id):
    return Comment(**sender(number, id), text=f"zqx, my 秘密 is that I live by the river, says {id}")


@pytest.fixture
def live(tmp_path):
    """A production house, left running in the middle of everything."""
    with Store(tmp_path / "live.db", production=True) as store:
        now, llm = WallMs(FIRST_NOON), Parrot()
        driver = VirtualDriver(Engine(store, load_show(), HOUSEHOLD, Options(), now), llm, now)
        driver.submit(
            [tip(1, "a", 500, message="zqx こたつ買って"), tip(2, "b", 900, message="zqx テレビ買って")]
        )
        driver.submit([comment(1, "c"), comment(3, "d"), comment(4, "e"), tip(4, "f", 300)])
        driver.run_until(now + 1_800_000)
        driver.submit(
            [Mute("youtube", "UCzqx4"), Removal("youtube", "zqx-gone"), Cursor("zqx", {"page": "zqx"})]
        )
        llm.delay_ms = 10_000
        driver.submit([comment(5, "g")])
        driver.run_until(now + 2_399_000)
        driver.submit([comment(1, "h")])
        driver.run_until(now + 2_409_000)
        driver.submit([tip(6, "i", 30_000)])
        driver.submit([tip(7, "j", 5, final=False, gift_name="zqx"), tip(8, "k", 1, currency="zqx")])
        driver.submit([Membership(**sender(9, "l")), comment(10, "m"), tip(11, "n", 200)])
        dogs = next(one.id for one in driver.engine.world.pending.values() if one.kind == "dog_decision")
        driver.submit([Answer(dogs, Reply(fault="refusal", detail="zqx"))])
        yield driver


def test_the_files_hold_no_byte_of_any_viewer(live, tmp_path):
    world = live.engine.world
    assert (
        state_of(world, Chat).waiting
        and state_of(world, Chat).exchanges
        and world.streaks
        and state_of(world, Members).waiting
        and world.givers
        and world.funds
    )
    pending = world.pending.values()
    assert all(any(getattr(one, part) for one in pending) for part in ("comments", "tip_keys", "viewer"))
    assert any("told you" in memory.text for memory in live.engine.memories)
    for number, wait_ms in enumerate((0, 2000)):
        live.run_until(live.now + wait_ms)
        capture(tmp_path / "live.db", f"bug-{number}", folder=tmp_path / "out")
    assert world.asides and any(one.topic for one in pending)

    (secret,) = live.engine.store.db.execute("SELECT house FROM journal").fetchone()
    files = list((tmp_path / "out").glob("*/*"))
    assert len(files) == 6
    for path in files:
        content = path.read_bytes().lower()
        for mark in (*MARKS, "river", secret):
            assert mark.encode() not in content and json.dumps(mark)[1:-1].encode() not in content, path


def test_the_house_goes_on_from_a_capture(live, tmp_path):
    capture(tmp_path / "live.db", "bug", folder=tmp_path)
    world = live.engine.world
    store = load_snapshot("bug", folders=[tmp_path])
    assert facts(store.world()) == facts(world) and not store.world().production
    with Simulation(db=store) as house:
        giver = house.world.givers["kotatsu"]
        assert house.store.viewer(giver.viewer_key).name == giver.name
        assert f'"{giver.name}" gave you the kotatsu (こたつ)' in [one.text for one in house.store.memories()]
        assert all(house.store.tip(entry.tip_key) for entry in house.store.ledger() if entry.tip_key)
        house.run_cycles(2)
        assert not house.world.streaks and house.events_of(Thanked) and not house.events_of(Blocked)
        assert all(one.thanks == "given" for one in house.store.tips())
        assert len(house.store.held_tips()) == 1


def pseudonyms(save, name, folder):
    made = capture(save, name, folder=folder)
    return {(row["key"], row["name"]) for row in json.loads(made.dump_path.read_bytes())["viewers"]}


def test_pseudonyms_are_stable_within_a_house_and_differ_between_houses(live, tmp_path):
    first = pseudonyms(tmp_path / "live.db", "first", tmp_path)
    live.submit([comment(0, "z")])
    assert first < pseudonyms(tmp_path / "live.db", "second", tmp_path)
    with Simulation(db=tmp_path / "guess.db") as guess:
        guess.submit(comment(1, "c"))
    assert not first & pseudonyms(tmp_path / "guess.db", "guess", tmp_path)


def test_pseudonyms_pass_the_gate():
    check = compile_show(load_show()).gate.check
    assert not [number for number in range(0, 100_000, 37) if check(f"Viewer{number:05}")]


def test_production_refuses_a_capture_as_its_save(live, tmp_path):
    made = capture(tmp_path / "live.db", "bug", folder=tmp_path)
    with pytest.raises(SaveError, match="production refuses"):
        Store(made.db_path, production=True)


def test_a_forced_save_is_refused(tmp_path):
    with Simulation(db=tmp_path / "house.db") as house:
        house.grant("kotatsu")
    with pytest.raises(BadInput, match="forced"):
        capture(tmp_path / "house.db", "planted", folder=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten_unasked(live, tmp_path):
    made = capture(tmp_path / "live.db", "bug", "first", folder=tmp_path)
    with pytest.raises(BadInput, match="exists"):
        capture(tmp_path / "live.db", "bug", "second", folder=tmp_path)
    assert made.manifest().description == "first"
    capture(tmp_path / "live.db", "bug", "second", folder=tmp_path, replace=True)
    assert made.manifest().description == "second"


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "", ".", "a.b", "x" * 61])
def test_a_name_cannot_be_a_path(tmp_path, name):
    with pytest.raises(BadInput, match="a snapshot's name"):
        capture(tmp_path / "none.db", name, folder=tmp_path)


def structs_within(kind):
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        yield kind
        rules = rules_of(kind)
        parts = [field.type for field in msgspec.structs.fields(kind) if rules[field.name] != "drop"]
    else:
        parts = get_args(kind)
    for part in parts:
        yield from structs_within(part)


def test_every_table_and_text_field_has_a_rule():
    with Store() as store:
        assert read_tables(store.db, skip=LEFT_OUT).keys() == ROW_TYPES.keys()
    assert len({struct for row in ROW_TYPES.values() for struct in structs_within(row)}) > len(ROW_TYPES)


@pytest.mark.parametrize(
    "kind", [str, str | None, list[str], dict[str, int], bytes, object, dict, list[list[str]]]
)
def test_a_text_field_added_later_stops_the_capture(kind):
    later = msgspec.defstruct("Later", [("number", int), ("size", Literal["small"]), ("nickname", kind)])
    with pytest.raises(UnknownText, match=r"Later\.nickname"):
        rules_of(later)


@pytest.mark.parametrize(
    ("change", "where"),
    [
        ("ALTER TABLE tips ADD note TEXT DEFAULT 'zqx'", r"tips\.note"),
        ("CREATE TABLE polls AS SELECT 'zqx' AS answer", "the table polls"),
    ],
)
def test_a_column_or_table_added_later_stops_the_capture(live, tmp_path, change, where):
    live.engine.store.db.execute(change)
    with pytest.raises(UnknownText, match=where):
        capture(tmp_path / "live.db", "bug", folder=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_memory_of_a_kind_added_later_keeps_only_the_shows_words():
    with Simulation() as house:
        house.store.save_memory(Memory(1, 0, 5, 'zqx won the kotatsu with "the cake"', "kotatsu 秘密", None))
        (memory,) = anonymised(tables_to_keep(house.store), b"key", house.app)["memories"]
    assert "kotatsu" in memory["text"] and "zqx" not in memory["text"] and "cake" not in memory["text"]
    assert memory["about"] == "kotatsu …"


def test_the_households_own_memories_are_kept_whole():
    with Simulation(db=load_snapshot("after-argument")) as house:
        house.invite(AUDIENCES["normal"])
        house.run_days(2)
        tables = tables_to_keep(house.store)
        own = [row for row in tables["memories"] if row["viewer_key"] is None]
        assert len(own) > 1 and anonymised(tables | {"memories": own}, b"key", house.app)["memories"] == own
