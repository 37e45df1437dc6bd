"""Whether an item's name stands by itself, or is part of another word: パン in パンダ, car in carpet.

Japanese has no spaces, so the edge is where the script changes, or where a known word begins or ends.
"""

from livehouse.rules.patterns import HIRAGANA, KANJI, KATAKANA, lazy_pattern

_HIRA, _KATA, _KANJI = f"[{HIRAGANA}]", f"[{KATAKANA}]", f"[{KANJI}]"
_LOOK_BACK_CHARS = 8

# Matched at the start of the name. A name of two kanji or more may end a compound: 回転寿司 is sushi.
_RUNS_ON_LEFT = lazy_pattern(
    f"(?<=[a-zà-ɏ@])[a-z0-9à-ɏ]|(?<=[0-9])[0-9]|(?:(?<={_KATA})|(?<={_KATA}ー)){_KATA}|(?<={_HIRA}){_HIRA}"
    f"|(?<=[{KANJI}{KATAKANA}ー]){_KANJI}(?!{_KANJI})|(?<=[短海腹g])パン|(?<=歯)ブラシ"
)
_KIND_BEFORE = lazy_pattern(
    "(?:チョコ|チョコレート|チーズ|イチゴ|フルーツ|バースデー|クリスマス|ホール|ロール|アイス|ホット|ミルク|カスタード"
    "|ミックス|シーフード|グランド|エレキ|アコースティック|クラシック|ミニ|フランス|カレー|クリーム|タラバ"
    "|新|高級|中古|是非|絶対|今度|今日)$"
)
_WORD_BEFORE_HIRAGANA = lazy_pattern(
    "(?:[にのではをともへやらないてずろねよぞあが]|ぜひ|より|やっぱり?|やはり|もう|[さゃく]ん|けど|[まで]す|また)$"
)

_PARTICLE = "[をがはもにでとのやかねよだへ]|って|なら|じゃ|[くぐ]らい"
_REQUEST = (
    "ほし[いー]|くだ[さち]|ちょうだい|どう[ぞか]|おね(?:がい|しゃす)|お願い|よろしく|たの[むみ]|おご[るり]|あげ|たべ|かって"
    "|ぷれぜんと"
)
_HIRAGANA_AFTER = (
    f"{_PARTICLE}|{_REQUEST}|い[らりいる]|つかって|すき|おいし|い[がか][いが]|な[んし]|し[かてよ]|しないで|みせて"
    f"|おすすめ|[おご]{_KANJI}"
)
_KANJI_AFTER = (
    "代(?![表理行])|費|資金|貯金|基金|購入|希望|用(?![品語])|以外|不要|禁止|最高|大好|美味|可愛|素敵|追加|是非|絶対"
    "|一[つ個台択丁票杯]|[二三]人|反対|完成|達成|到着|目標|頂戴|進呈|差し?入|[買欲下食飲要]"
    # One kanji and its okurigana are a verb or an adjective: 車壊れた, but not 車両が or ケーキ屋さん.
    f"|(?![屋両輪内道線庫検種体粉教局]){_KANJI}(?:って|(?!{_PARTICLE}|さん){_HIRA})"
)
# Matched at the end of the name.
_RUNS_ON_RIGHT = lazy_pattern(
    "(?<=[a-z0-9à-ɏ])(?!w{2,}+(?![a-z])|x[0-9])[a-zà-ɏ]|(?<=[0-9])[0-9]"
    f"|(?<=[{KATAKANA}ー])ー*+(?!プレゼント|プリーズ|リクエスト|オナシャス|ゲット|セット|[ッァィゥェォ]++(?!{_KATA})){_KATA}"
    f"|(?<={_HIRA})ー*+(?!{_HIRAGANA_AFTER}|[ぁぃぅぇぉっ]++(?!{_HIRA})){_HIRA}"
    f"|(?<=[{KATAKANA}{KANJI}ー])(?!{_KANJI_AFTER}){_KANJI}"
    "|(?<=ま)[でっ]|(?<=車)(?:いす|イス|えび|エビ)"  # 来るまで, くるまって
)

# Two hiragana turn up inside all sorts of words (たしかに, ぱんだ), so they need firmer edges.
_TWO_HIRAGANA = lazy_pattern(f"{_HIRA}{_HIRA}")
_FIRM_BEFORE = lazy_pattern(r"(?:^|[\W0-9a-z]|(?:[さゃく]ん|たち|みんな)[にへで]|これで|ぜひ|しい|すが)$")
_FIRM_AFTER = lazy_pattern(f"(?!{_HIRA})|[をが]|でも|{_REQUEST}")
_STARTS_HIRAGANA = lazy_pattern(_HIRA)


def is_whole_word(typed: str, start: int, end: int) -> bool:
    """`typed` is folded for width and case, and still has its katakana."""
    if _RUNS_ON_RIGHT.match(typed, end):
        return False
    look_back = max(0, start - _LOOK_BACK_CHARS)
    if _TWO_HIRAGANA.fullmatch(typed, start, end):
        return bool(_FIRM_AFTER.match(typed, end) and _FIRM_BEFORE.search(typed, look_back, start))
    if not _RUNS_ON_LEFT.match(typed, start):
        return True
    before = _WORD_BEFORE_HIRAGANA if _STARTS_HIRAGANA.match(typed, start) else _KIND_BEFORE
    return bool(before.search(typed, look_back, start))
