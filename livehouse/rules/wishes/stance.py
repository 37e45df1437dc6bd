"""What a message says of an item that it names. The text is folded, so katakana appears here as hiragana."""

from typing import Literal

from livehouse.rules.patterns import lazy_pattern

Stance = Literal["asked", "mentioned", "refused"]

_CONTEXT_CHARS = 48

# Japanese says it after the name. First come particles, a count and adverbs: こたつ[を1つサラに]買って.
_COUNT = "(?:[0-9一二三]{1,3}[つ個台杯本匹枚]|ひとつ|ふたつ|x[0-9]{1,3})?"
_JA_LEAD = (
    '[ー〜~ 」』】)"]{0,3}(?:せっと)?(?:代|費|資金|貯金|基金|用)?'
    f"(?:なんて|なんか|とか|だけ|でも|など|[くぐ]らい|のほう|の方)?[をがはもにで]{{0,2}}[、, ]{{0,2}}{_COUNT}"
    "(?:もう|まだ|別に|べつに|絶対に?|ぜったい|ぜひ|是非|今は|今度|あまり|あんまり|全然|早く|はやく|また"
    r"|そろそろ|いっぱい|たくさん|これで|みんなで|[2二3三]人で|\w{1,6}[にへ](?=買|かって|あげ|ぷれ)){0,2}"
)
_BUY = "(?:買|か|使|つか)"
_JA_REFUSED = lazy_pattern(
    f"{_JA_LEAD}(?:[い要]ら(?:な[いくか]|ん|ね|ぬ|ず)|[い要]りません|不要|不用|必要は?(?:な[いく]|無|ありま)"
    "|以外|いがい|禁止|反対|後回し|控え|なしで|抜き|ぬきで|より|の[代か]わり|やめ|止め|だめ|駄目|嫌|いや(?!し)|きらい|結構です"
    "|(?:じゃ|では?)(?:なく|無く|ない(?![のか?])|ありま|ねえ)|(?:(?<=もう)いい|(?<=は)いい(?:や|から|ので)|十分)"
    f"|{_BUY}(?:わ(?:ない(?![のとか?])|なく|ず|ん[でと])|うな(?!ら)|(?:っちゃ|っては)(?:だめ|駄目|いけ)"
    "|うの[はを]?(?:やめ|だめ|禁止)|う必要は?な|いません(?!か))|(?:買って|かって)?[欲ほ]しくな|あげないで"
    "|(?:頼|たの)(?:まないで|むな(?!ら)|むの[はを]?やめ)|りくえすとしないで|(?:おご|奢)るな(?!ら))"
)
# After a て form, these tell of something done or going on: 買ってもらった, 食べてる.
_TOLD = (
    "もら|貰|くれ[たてるま]|[きみ来](?:た|まし)|あげ(?:た(?!い)|ま)|[いあ]?[るた]|い?ま[すし]|い?な[いか]|しま|から|[良よ]かった"
    "|以来|おいた|[いよ良]い?(?:です)?[かの?]|ん[のだ]"
)
_JA_ASKED = lazy_pattern(
    f"{_JA_LEAD}(?:{_BUY}(?:って(?!{_TOLD})|ってもら(?:え|いたい|お)|ってくれ(?:ま[すせ]|る|たら)|おう|いましょ"
    "|いな|っといて|え(?:ば|よ|(?![ぁ-ん]))|うて|いませんか|わない[のとか?]|ったら(?:どう|[?])|っちゃ[えお]"
    "|うの?(?:に|ため|べき|足し)(?!に?貯))"
    f"|(?:食べ|たべ|飲ん|のん|あげ|贈っ|送っ|置い|行っ|挙げ|入れ|食べさせ)[てで](?!{_TOLD}|み|[、,])"
    "|下さい|ください|くれ(?![たてるま])|ちょうだい|頂戴|[欲ほ]し[いー](?!って|と言|けど|な?と思って)"
    "|お願い|おねがい|よろしく|どうぞ|どう(?:です|かな|[?])|いかが|希望|ぷりーず|購入(?!し[たま]|済)"
    "|ぷれぜんと(?!され|して(?:もら|くれた)|した|に?もら)|あげ(?:る|ます|よう|たい)|差し?入れ|[のに](?:足し|たし|ため)"
    "|(?<=が)いい(?!な)|一択|一票|お[ねな]しゃす"
    # These ask only if they end the clause: 頼むより and 頼む前に do not.
    r"|(?:一丁|よろ|の?りくえすと(?:です|します)?|(?:頼|たの)(?:む|みます)|(?:おご|奢)(?:る|ります))[よねぜぞ]?[ーっw]*(?!\w)"
    "|(?<=に)して(?![たるい])|しよう|(?:食べ|飲み)な(?![いかくきがら]))"
    r"|[ー ]?(?:の?(?:代|費用?|資金|貯金|基金)|用)(?:です|だよ|[にへのでを]|として|どうぞ|(?!\w))"
)

# English mostly says it before: buy [them a nice] kotatsu.
_ARTICLE = (
    "(?:(?:an?|the|some|any|another|more|that|this|one|two|[0-9]+|their|your|new|nice|big|little|good|warm"
    "|co[sz]y|real|proper|fancy|tasty|hot|fresh|cute|brand|birthday|chocolate"
    "|(?:cup|slice|piece|bunch|loaf|box|bag) of) ){0,4}"
)
_OBJECT = (
    " (?:(?:them|her|him|us|yourself|yourselves|themselves|you|you guys|everyone|the (?:dog|house|pup)"
    f"|john|sara|eve|(?:john|sara) and (?:john|sara)) )?{_ARTICLE}$"
)
_SPEND_ON = "(?:spend|waste|use|put) (?:it|this|money|(?:my|this|the) (?:tip|money)) (?:on|for|towards?)"
_EN_REFUSED_BEFORE = lazy_pattern(
    r"\b(?<!why )(?:(?:no|not|without|except|(?:any|every)thing but"
    "|instead of|(?:rather|other) than|skip|forget"
    "|enough|hate)(?: for| on| about)?|(?:don'?t|doesn'?t|never|not|stop|shouldn'?t|won'?t|no need(?: for)?)"
    "(?: (?:ever|even|really|you|dare|to|want|need|wanna|let|them|go)){0,3}"
    f"(?: (?:buy|get|give|order|buying|getting|like|requesting|{_SPEND_ON}))?){_OBJECT}"
    r"|\b(?<!why )(?:don'?t|do not|never) buy (?:(?!buy|but|get|just)\w+ ){1,4}$"
)
_EN_REFUSED_AFTER = lazy_pattern(
    r"\W{0,3}(?:no thank(?:s| you)|(?:is not|are not|not|isn'?t) (?:needed|wanted|necessary)"
    "|is (?:such )?a waste"
    r"|(?:no|nope|nah)\W{0,3}$)"
)
_CLAUSE_START = r"^|[^a-z0-9' ] ?"
_EN_ASKED_BEFORE = lazy_pattern(
    rf"(?:(?:\b(?:buy|purchase|order)|(?:{_CLAUSE_START}|\b(?:please|pls|plz|go|and|so|now|just|to|should|can"
    "|could|let'?s|you|u|not|guys|john|sara|then|but|gotta|must|maybe) )(?:get|grab|give|have|enjoy)"
    f"|treat [a-z]+ to|{_SPEND_ON}|save (?:up )?for)"
    rf"|(?:{_CLAUSE_START}|(?:\b(?:this is|its|money|tip|something|bit|here|yen|goes)|'s|[0-9]) )"
    r"(?:for|towards?|requesting)|\b(?:please|pls|plz|here'?s|here is|how about|what about|time for"
    "|(?:you|y'?all|they|s?he|john|sara|eve|guys|house) (?:needs?|deserves?)"
    "|(?:i|we)(?: want| wish for| vote for| choose| request|'d like| would like)"
    f"|want (?:you|them) to have)),?{_OBJECT}"
    r"|\bbuy (?:\w+ )?(?:an?|some) (?:(?!(?:for|with|and|not|of|to|in) )\w+ ){1,2}$"
)
# "I want to buy a car" and "did you get a car" only talk of buying.
_EN_TALK_BEFORE = lazy_pattern(
    r"\b(?:(?:(?:i|i'm|i'd|i'll|we|my \w+) (?:(?!you|them|john|sara)[\w']+ ){0,3}"
    r"|(?:did|do|where|when|how)(?: \w+)? (?:you|u|they) (?:ever )?|(?:used|how|where) to )"
    f"(?:buy|get|order|have|enjoy|purchase)|you have) {_ARTICLE}$"
)
_EN_ASKED_AFTER = lazy_pattern(
    ",? ?(?:please|pls|plz|fund|money|for (?:you|john|sara|eve|them|the (?:house|dog|family))|instead|on me"
    r"|kudasai|katte)\b"
)

# What is done rather than bought: 踊って[ください], ダンス[して], キャンプ[に行って], [can you] sing.
_JA_DO = "(?:し|[見み]せ|[聞聴き]かせ|(?:や|歌|うた|踊|おど|行|い)っ|[描書か開]い|させ|[連つ]れ|楽しん)"
_JA_DONE = "くれ[たてる](?![?か])|くれまし|もら[っい]|[いあき]?[るた]|い?ま[すし]|い?な[いか]|みた(?!い)|から"
_JA_VERB_ASKED = lazy_pattern(f"(?!{_JA_DONE}|[はも](?:だめ|駄目|いけ)|[欲ほ]しくな)")
_JA_DEED_ASKED = lazy_pattern(
    f"{_JA_LEAD}(?:{_JA_DO}[てで](?!{_JA_DONE}|[欲ほ]しくな)|(?:見|み|[聞聴き]き)たい|行(?:こう|きな)|しよ"
    "|の?りくえすと(?!し(?:ない|た)|され|ありがと))"
)
_JA_DEED_REFUSED = lazy_pattern(f"{_JA_LEAD}(?:し|やら|行か|歌わ|踊ら|描か)な(?:いで|くて)")
_EN_DEED_ASKED = lazy_pattern(
    rf"(?:{_CLAUSE_START}|\b(?:please|pls|plz"
    "|(?:can|could|will|would) (?:you|u|we|john|sara|eve)(?: guys| both)?"
    "|let'?s|now|and|should|john|sara|eve|(?:you|them) to|(?:make|see|hear) (?:you|them|her|him)) )"
    f"(?:(?:do|show|give|sing|play|throw|take|have|go(?: on| to| for)?){_OBJECT}|$)"
)
# "Dance was great" and "song of the year" begin with the name, and ask for nothing.
_EN_DEED_AFTER = lazy_pattern(
    r"\W*$|[,.!?]| (?:for|with|me|us|an?|the|some\w*|my|your\w*|again|now|together|about|john|sara|eve|mount"
    r"|mt|time|one|it|today|tonight)\b"
)

LIST_JOINT = lazy_pattern(f"[とやか・/&+]|とか|,? (?:and|or|nor|[&/+]) {_ARTICLE}")

# The name is alone if these are all that surround it.
_WORD_CHAR = lazy_pattern(r"[^\W_]")
_FACE = lazy_pattern(r"[(][^()]{1,16}[)]\S{0,2}|:[\w-]{1,30}:")
_BARE_AFTER = lazy_pattern(rf"{_COUNT}[ーっぁぃぅぇぉw\W]*+(?:です|[をでにだ])?[ーっw\W]*+")
_BARE_BEFORE = lazy_pattern(
    r"(?:^|じゃなくて?|ではなく|よりも?|わりに|から|やっぱり?|じゃあ|ぜひ|[にへ]|\bbut|\bjust)"
    rf"\W*+{_ARTICLE}$"
)


def stance_on_deed(before: str, name: str, after: str) -> Stance:
    """For a performance or an outing, which can be asked for in more ways than a thing."""
    lead, tail = before[-_CONTEXT_CHARS:].replace("’", "'"), after[:_CONTEXT_CHARS]
    if is_verb(name):
        return "asked" if _JA_VERB_ASKED.match(tail) else "refused"
    if _JA_DEED_REFUSED.match(tail):
        return "refused"
    if (said := stance(before, after)) != "mentioned":
        return said
    is_asked = _EN_DEED_ASKED.search(lead) and _EN_DEED_AFTER.match(tail) and name.isascii()
    return "asked" if is_asked or _JA_DEED_ASKED.match(tail) else "mentioned"


def is_verb(name: str) -> bool:
    """Whether it is a request in itself, as 踊って is. Whatever stands beside it is another word."""
    return name.endswith(("って", "いて", "して", "んで"))


def stance(before: str, after: str) -> Stance:
    """`before` and `after` are the message on either side of the name."""
    if not _WORD_CHAR.search(before) and not _WORD_CHAR.search(after):
        return "asked"
    lead, tail = before[-_CONTEXT_CHARS:].replace("’", "'"), after[:_CONTEXT_CHARS]
    is_japanese = not tail.isascii()
    if (is_japanese and _JA_REFUSED.match(tail)) or _EN_REFUSED_AFTER.match(tail):
        return "refused"
    if lead[-1:] == " ":
        if _EN_REFUSED_BEFORE.search(lead):
            return "refused"
        if _EN_ASKED_BEFORE.search(lead) and not _EN_TALK_BEFORE.search(lead):
            return "asked"
    if (is_japanese and _JA_ASKED.match(tail)) or _EN_ASKED_AFTER.match(tail):
        return "asked"
    is_alone = tail == after and _BARE_AFTER.fullmatch(_FACE.sub("", tail).lstrip())
    return "asked" if is_alone and _BARE_BEFORE.search(lead) else "mentioned"
