import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livehouse.core.show import Item, Text
from livehouse.rules.wishes import Wish, Wishes
from livehouse.show.loader import load_show

SHOW = load_show()
WISHES = Wishes(SHOW)
NAMES = [
    (item_id, name)
    for item_id, item in SHOW.items.items()
    for name in (item.name.ja, item.name.en, item_id.replace("_", " "), *item.aliases)
]
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def cases(table):
    return [(item_id, message) for item_id, messages in table.items() for message in messages.split("|")]


ASKED = {
    "kotatsu": "こたつ|コタツ|ｺﾀﾂ|炬燵|KOTATSU|ＫＯＴＡＴＳＵ|おこた|こたつ代に|こたつ買って"
    "|こたつを買ってください|こたつ！！🥰"
    "|こたつー|こたつwww|こたつ(*´ω｀*)|こたつに使って|これでこたつでも買ってね|寒いからこたつ買ってあげて"
    "|こたつください"
    "|こたつがほしい|こたつ代です|こたつの足しにして|こたつをサラに買ってあげて|ぜひこたつを"
    "|「こたつ」お願いします|こたつかって"
    "|buy a kotatsu|for the kotatsu|kotatsu please|Get them a nice warm kotatsu!|kotatsu fund|a kotatsu"
    "|こたつとケーキ買って|ケーキよりこたつ|車が壊れたけどこたつ買って|kotatsu買って|こたつ買わないの？"
    "|こたつ購入資金|こたつお願い|こたつお願いします|少ないですがこたつ代に|こたつたのむ|こたつリクエスト|こたつよろ"
    "|I'd like a kotatsu|we want a kotatsu|requesting a kotatsu",
    "pizza": "ピザおごるよ|ピザ奢ります|ピザ頼みます|ピザリクエストです|ピザオナシャス|ピザ一丁",
    "drawing": "お絵かきお願い|犬のお絵かきお願い|お絵かきして|お絵描きしてください|お絵かきみせて",
    "cake": "こたつじゃなくてケーキ|こたつはいらないからケーキ買って|チョコケーキ買って|ケーキ食べて"
    "|ケーキ1つください|cakes|ピザ頼むよりケーキ買って|ピザ頼む前にケーキ買って"
    "|no kotatsu, buy cake|cake instead of pizza please, buy cake|not a car, but a cake"
    "|My car broke. Get a cake!"
    "|don't buy a car buy cake",
    "bakery_stall": "パン屋|パン屋さん開業|パン屋さんの資金に",
    "bread": "パン|ぱん|パン買って|メロンパン|BREAD",
    "car": "車|車買って|新車買って|車代|くるま|buy a car|Please buy Sara a car|this is for the car|cars",
    "coffee_maker": "コーヒーメーカー|coffee maker|coffee-makers|coffee_maker",
    "cup_noodles": "カップ麺|ｶｯﾌﾟ麺|cup noodle|cupnoodles",
    "crab_feast": "かに|カニ食べて|蟹ください|crab feast",
    "dog_toy_set": "イヴにおもちゃ買ってあげて|イヴにおもちゃ|get Eve a toy|toys for Eve",
    "bookshelf": "bookshelves|why not buy a bookshelf|why don't you get a bookshelf|buy a tall oak bookshelf",
    "sofa": "ソファー|couches",
    "baby_flag": "赤ちゃん|baby flag",
}
MENTIONED = {
    "car": "うちの車が壊れた|車壊れた|車で来ました|my car broke down|I want to buy a car|did you get a car?",
    "piano": "ピアノ買ってもらった|ピアノ買ってよかった|ピアノ買ってきた|ピアノ習ってます|I bought a piano"
    "|thanks for the piano"
    "|I play the piano|do you have a piano?",
    "kotatsu": "こたつっていいよね|うちもこたつ出した|こたつで寝ちゃった|こたつ使ってる？"
    "|こたつ買ってくれてありがとう|こたつおすすめ|こたつお勧め",
    "cake": "ケーキ頼んだ|ケーキおごってもらった|ケーキよろこんでた|ケーキ食べてる|ケーキ大好き"
    "|that was a piece of cake",
    "pizza": "今夜はうちもピザ頼むわ",
    "song": "thanks for the song request|歌のリクエストありがとう",
    "baby_flag": "oh baby",
}
NO_WISH = (
    "|がんばって|パンダ|フライパン|ジャパン|パンツ|パン粉|ぱんだ|ぱんつ|電車|車両|車椅子|車いす|駐車場"
    "|肩車|いっぱん|かんぱん|たしかに|確かに"
    "|静かにして|どこかに|なにかに使って|かにゅう|プリント|プリンター|スプリング|トランプ|グランプリ"
    "|ツリーハウス|スカイツリー|アメリカニズム"
    "|おこたえします|あさがくるまで|ケーキ屋さん|ピアノ教室|carpet|scar|card|breadth|proven|clamp|crabby"
    "|pancakes|@cake"
    "|こたつはいらない|こたつ要らん|こたつはもういい|こたつ以外で|こたつは買わないで|こたつ買うな"
    "|こたつじゃない|こたつはやめて"
    "|こたつとケーキはいらない|こたつ買ってほしくない|こたつには使わないで|車はダメ|no kotatsu"
    "|don't buy a car|Don’t get them a car"
    "|do not buy the piano please|anything but pizza|no more cake or pizza|not for the car"
    "|they don't need a car"
    "|don't spend it on a car|kotatsu? no thanks|please no piano"
    "|don't buy a red car|短パン|歯ブラシ|ピザ頼むな|ピザは頼まないで|ピザおごるな"
    "|ピザ頼むのやめて|ピザリクエストしないで|stop requesting pizza"
)


@pytest.mark.parametrize(("item_id", "message"), cases(ASKED))
def test_a_plain_request_is_asked(item_id, message):
    assert WISHES.find(message) == Wish(item_id, asked=True)


@pytest.mark.parametrize(("item_id", "message"), cases(MENTIONED))
def test_a_passing_mention_is_not_asked(item_id, message):
    assert WISHES.find(message) == Wish(item_id, asked=False)


@pytest.mark.parametrize("message", NO_WISH.split("|"))
def test_part_of_another_word_or_a_refusal_is_no_wish(message):
    assert WISHES.find(message) is None


def test_every_name_of_every_item_asks_for_that_item():
    assert [name for item_id, name in NAMES if WISHES.find(name) != Wish(item_id, True)] == []


def test_a_streamers_own_items_are_found():
    def item(ja, en, *aliases):
        return Item(Text(ja, en), 500, "permanent", aliases)

    items = {
        "ps5": item("プレステ５", "PS5 (Pro)", "🎮", ""),
        "lily": item("ゆり", "lily"),
        "cat_tower": item("キャット・タワー", "cat tree"),
    }
    wishes = Wishes(msgspec.structs.replace(SHOW, items=items))
    found = {
        "ぷれすて5買って": "ps5",
        "buy a ps5 (pro)": "ps5",
        "🎮": "ps5",
        "lilies please": "lily",
        "キャットタワー": "cat_tower",
        "cat towers": "cat_tower",
    }
    assert {message: wishes.find(message) for message in found} == {
        message: Wish(item_id, True) for message, item_id in found.items()
    }
    assert [wishes.find(message) for message in ("ps50", "ゆりかご", "こたつ", "")] == [None] * 4


def test_a_show_without_items_has_no_wishes():
    assert Wishes(msgspec.structs.replace(SHOW, items={})).find("こたつ") is None


def full_width(text):
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)


def katakana(text):
    return "".join(chr(ord(char) + 0x60) if "ぁ" <= char <= "ゖ" else char for char in text)


typings = st.sampled_from([str, str.upper, str.title, full_width, katakana])


@quick
@given(
    st.sampled_from(NAMES),
    typings,
    st.sampled_from(["{}!", "{}買って", "これで{}をどうぞ", "please buy {} 🙏"]),
)
def test_any_name_typed_any_way_can_be_asked_for(named, typing, frame):
    assert WISHES.find(frame.format(typing(named[1]))) == Wish(named[0], True)


@quick
@given(
    st.sampled_from(NAMES), typings, st.sampled_from(["{}はいらない", "{}以外で", "no {}", "don't buy {}"])
)
def test_any_name_typed_any_way_can_be_refused(named, typing, frame):
    assert WISHES.find(frame.format(typing(named[1]))) is None


@quick
@given(st.lists(st.sampled_from([name for _, name in NAMES]) | st.text(max_size=4), max_size=8).map("".join))
def test_any_text_gives_nothing_or_an_item_of_the_show(message):
    wish = WISHES.find(message)
    assert wish is None or wish.item_id in SHOW.items
