"""Wishes that do not spell an item's name, and the ordinary messages that look like them."""

import pytest

ORDINARY = [
    "YEAH BABYYYY", "BABYYYY", "PARTYYYY", "LETS GOOOOO", "sooooo cuuuute", "Hiiiii Saraaaa", "goooood night",
    "I love youuuu", "my carrrr broke down", "that carpetttt", "I play the pianoooo too", "scaaaary",
    "cakewalkkkk", "nooooo", "wwwwww", "かわいいいいい", "すごーーーい", "うおおおおお", "パーーーン！",
    "パンダーーー", "歌いいいい！", "ありがとおおおお", "昨日ケーーーキ食べた", "おつかれ〜〜〜", "888888",
    "What's the date today?", "I'm going on a date tomorrow", "I have to go on a date, bye",
    "Keep us up to date", "Did you ever take Sara on a date?", "Don't take Sara on a date",
    "I want to take Sara on a date", "Should I take her on a date?", "It's date night for me",
    "take Sara on a date? never", "I went on a date", "昨日デートしてきた", "デートしてきて、疲れた",
    "明日デートです", "アップデートして", "デート代がない", "サラ、デートして", "明日デートに行ってきます",
    "デート代が高い", "Off to go on a date", "I dressed up for a date", "You never take Sara on a date",
    "same", "same here", "same as always", "same as yesterday", "I feel the same as Ben",
    "not the same as Ben", "Same as Ben, I love this stream", "same as Ben?", "my name is the same as Ben",
    "same as Benjamin", "same as Zoe", "Benと同じ意見です", "Benと同じく初見です", "Benと同じものはいらない",
    "Benと同じもの持ってる", "いつもと同じもの", "Wish me luck, for a date", "Gotta run, go on a date",
    "dooont buy a pianoooo", "neverrrr buy a pianoooo",
]  # fmt: skip


@pytest.fixture
def after_ben(house):
    house.tip("youtube", 1500, message="pizza", username="Ben")
    return house


def outcome(house, message, yen=19_000):
    receipt = house.tip("youtube", yen, message=message, username="Mika")
    return receipt.item_id, receipt.fund_item_id


@pytest.mark.parametrize("message", ORDINARY)
def test_an_ordinary_message_wishes_for_nothing(after_ben, message):
    assert outcome(after_ben, message) == ("car", None)


@pytest.mark.parametrize(
    ("message", "item_id"),
    [
        *((one, "piano") for one in ("PIANOOOOO", "piaaaanooo!!", "buyyyy a pianooo", "ピアノオオオオ")),
        *(
            (one, "cake")
            for one in ("ケーキーーー", "ケーーーキ", "ケ〜〜キ買って", "cake pleaseeee", "CAAAAKE")
        ),
        ("COFFEEEEE", "coffee"),
        ("coffeeee makerrrr", "coffee_maker"),
        ("こたつうううう", "kotatsu"),
    ],
)
def test_a_stretched_name_is_read(house, message, item_id):
    assert outcome(house, message) == (item_id, None)


@pytest.mark.parametrize("message", ["no carrrr", "NOOOO CARRRR"])
def test_a_stretched_refusal_is_read(house, message):
    assert outcome(house, message) == ("piano", None)


def test_a_comment_that_trails_off_a_name_chooses_for_the_gift_that_follows(house):
    house.comment("tiktok", "PIANOOOOO", username="Mika")
    assert house.tip("tiktok", 100, username="Mika").fund_item_id == "piano"


@pytest.mark.parametrize(
    "message",
    [
        "Take Sara on a date", "John, take her out on a date please!", "Love you both. Go on a date!",
        "for your date night", "二人でデートしてきてね！", "デート代です",
        "いつも見てます。サラをデートに連れて行ってあげて",
    ],
)  # fmt: skip
def test_a_date_is_an_outing(house, message):
    assert outcome(house, message) == ("festival", None)


def test_too_little_for_a_date_is_saved_for_one(house):
    assert outcome(house, "Take Sara on a date", 500) == (None, "picnic")
    assert outcome(house, "Take Sara on a date", 4500) == ("picnic", "picnic")


@pytest.mark.parametrize(
    "message",
    [
        "same as Ben",
        "Same thing as @ben please!",
        "I'll have what Ben had",
        "Benと同じもの",
        "Benさんと同じのをお願いします",
    ],
)
def test_the_same_as_a_supporter_is_what_they_gave(after_ben, message):
    assert outcome(after_ben, message) == ("pizza", None)


def test_what_cannot_be_had_twice_is_not_wished_for_again(house):
    house.tip("youtube", 500, message="こたつ買って", username="Ben")
    assert outcome(house, "same as Ben") == ("car", None)


def test_a_name_that_two_supporters_have_is_not_guessed_at(after_ben):
    after_ben.tip("tiktok", 700, message="cake", username="ben")
    assert outcome(after_ben, "same as Ben") == ("car", None)


def test_a_supporter_is_known_by_what_they_are_called(house):
    house.tip("youtube", 1000, message="ケーキ", username="@ももちゃん-k4p")
    assert outcome(house, "ももちゃんと同じもの") == ("cake", None)


@pytest.mark.parametrize("text", ["PIANOOOO", "piaaaano"])
def test_a_comment_is_read_as_a_tips_message_is(house, text):
    house.comment("youtube", text, username="Mika")
    assert house.tip("youtube", 100, username="Mika").fund_item_id == "piano"
