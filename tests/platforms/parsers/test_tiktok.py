"""The payloads are encoded by TikTokLive's own classes, which holds our field numbers to theirs."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livehouse.core.errors import BadInput
from livehouse.core.inputs import MICROS, TIKTOK_COINS, Comment, Mute, Removal, Tip
from livehouse.platforms.parsers.protobuf import read_fields, read_numbers
from livehouse.platforms.parsers.tiktok import GIFT_METHOD, ends_stream, parse_message
from pytest_livehouse.fakes.tiktok_messages import message, proto

NOW_MS = 1_798_761_600_000
BIG = 7_300_000_000_000_000_001


def gift(msg_id=1, *, kind=1, coins=1, sender=BIG, **changes):
    fields = {"gift_id": 5655, "group_id": 77, "repeat_count": 3, "monitor_extra": "x" * 300} | changes
    fields["user"] = proto().User(id=sender, nickname="ゆず", display_id="yuzu")
    fields["gift"] = proto().Gift(type=kind, diamond_count=coins, name="Rose")
    return message(GIFT_METHOD, msg_id, NOW_MS, **fields).payload


def tip(payload, host=()):
    return next(iter(parse_message(GIFT_METHOD, payload, host)), None)


def test_an_update_of_a_streak():
    assert tip(gift(coins=5)) == Tip(
        platform="tiktok",
        id=f"{BIG}-5655-77",
        user_id=str(BIG),
        username="ゆず",
        sent_wall_ms=NOW_MS,
        amount_micros=5 * MICROS,
        currency=TIKTOK_COINS,
        kind="gift",
        gift_name="Rose",
        count=3,
        final=False,
    )


def test_a_streak_is_one_user_one_gift_and_one_group():
    end = tip(gift(2, repeat_count=9, repeat_end=1))
    assert (end.id, end.count, end.final) == (tip(gift(1)).id, 9, True)
    others = [gift(sender=2), gift(gift_id=2), gift(group_id=2)]  # two gifts may share a name
    assert len({end.id, *(tip(other).id for other in others)}) == 4


@pytest.mark.parametrize("changes", [{"kind": 2}, {"kind": 4}, {"group_id": 0}])
def test_what_cannot_streak_stands_alone(changes):
    first, second = (tip(gift(msg_id, repeat_count=0, **changes)) for msg_id in (1, 2))
    assert (first.id, second.id, first.count, first.final) == ("1", "2", 1, True)


@pytest.mark.parametrize("coins", [0, -5])
def test_a_gift_with_no_price_is_kept(coins):
    assert tip(gift(coins=coins)).amount_micros is None


def test_a_gift_with_no_id_gets_a_steady_one():
    assert tip(gift(0, kind=2)).id == tip(gift(0, kind=2)).id != tip(gift(0, kind=2, sender=2)).id


@pytest.mark.parametrize(
    ("receiver", "ours"),
    [
        ({"id": 5, "display_id": "guest"}, False),
        ({"id": 9}, True),
        ({"display_id": "House"}, True),
        ({}, True),
    ],
)
def test_whose_gift_it_is(receiver, ours):
    assert bool(tip(gift(to_user=proto().User(**receiver)), host={"9", "house"})) == ours


def test_a_comment_from_a_viewer_with_no_nickname():
    said = message(
        "WebcastChatMessage", BIG, NOW_MS, user=proto().User(id=4, display_id="yuzu"), content="やあ"
    )
    assert parse_message(said.method, said.payload) == [
        Comment(
            platform="tiktok", id=str(BIG), user_id="4", username="yuzu", sent_wall_ms=NOW_MS, text="やあ"
        )
    ]


def test_removing_a_users_messages_erases_no_supporter():
    said = message("WebcastImDeleteMessage", 1, NOW_MS, delete_msg_ids=[BIG, 2], delete_user_ids=[3])
    expected = [Removal("tiktok", str(BIG)), Removal("tiktok", "2"), Mute("tiktok", "3", "time_out")]
    assert parse_message(said.method, said.payload) == expected
    assert read_numbers(b"\x10\x01\x10\x02", 2) == [1, 2]  # not packed


@pytest.mark.parametrize(("name", "ends"), [("ENDED", True), ("SUSPENDED", True), ("PAUSED", False)])
def test_the_end_of_a_stream(name, ends):
    said = message("WebcastControlMessage", 1, NOW_MS, action=proto().ControlAction[f"STREAM_{name}"])
    assert ends_stream(said.method, said.payload) == ends


def test_fields_of_fixed_width_are_stepped_over():
    assert read_fields(b"\x09" + bytes(8) + b"\x15" + bytes(4) + b"\x18\x96\x01")[3] == 150


def test_a_payload_cut_short_is_refused():
    with pytest.raises(BadInput, match="cut short"):
        tip(gift()[:-1])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, 110), st.binary(min_size=1, max_size=4))
def test_damage_is_read_or_refused_and_nothing_else(at, junk):
    payload = gift()
    for method in (GIFT_METHOD, "WebcastChatMessage", "WebcastImDeleteMessage"):
        with suppress(BadInput):
            found = parse_message(method, payload[:at] + junk + payload[at + len(junk) :])
            assert all(one.platform == "tiktok" for one in found)
