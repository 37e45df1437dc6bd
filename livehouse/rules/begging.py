"""Whether a line asks viewers for money. Thanking them for it, or telling them not to, is not asking."""

from livehouse.rules.patterns import WordFinder, lazy_pattern
from livehouse.rules.text import fold_keeping_kana, is_tidy

_MONEY = (
    r"(?:tips?|super ?chats?|super ?thanks|donations?|money|cash|coins?|yen|gifts?|roses?"
    r"|[¥$€£] ?[0-9][0-9,.]*|[0-9][0-9,.]* ?(?:yen|dollars|bucks|coins|lc))\b"
)
_SOME = r"(?:(?:us|me|her|him|a|an|some|more|your|another|those|big|bigger|little|just|in) ){0,4}"
# An order, or a request: at the start of a clause, or after words that make it one.
_ASKING = r"(?:^|[.!?,;:…] ?|\b(?:please|pls|so|just|and|to|you|someone|somebody|anyone|should|must|better) )"
_ENGLISH = lazy_pattern(
    rf"{_ASKING}(?:(?:send|give|drop|throw|spare|donate|pay|keep) {_SOME}{_MONEY}"
    r"|donate\b|(?:tip|pay|super ?chat) (?:us|me|now|more)\b)"
    rf"|\b(?:we|i) (?:really |still |badly )?(?:need|want) (?:your|more) {_MONEY}"
    r"|\b(?:tips|donations|super ?chats|gifts) (?:are (?:always )?(?:welcome|appreciated)|please)\b"
)
_NOT_ASKING = lazy_pattern(
    r"\b(?:no need|needn't|don't (?:have|need) to|never have to|not have to|kind of you|sweet of you"
    r"|good of you|tips (?:on|for|about)|tip (?:on|for|about))\b"
)
_JA_MONEY = "投げ銭|なげせん|スパチャ|スーパーチャット|ギフト|課金|寄付|カンパ|お金|おかね|コイン|お布施"
_JAPANESE = lazy_pattern(
    rf"(?:{_JA_MONEY}|(?<!ポテト)(?<!チョコ)チップ|[0-9千万百]円|¥[0-9][0-9,]*)"
    r"(?:[をもが、 ]|もっと|たくさん|だけ|でも){0,3}"
    r"(?:(?:し|送っ|おくっ|投げ|なげ|恵ん|めぐん|贈っ)[てで]"
    r"(?:ね|よ|ー|[!。、…♪~〜 ]|$|ほし|欲し|くださ|下さ|くれ(?:な|ると|たら|る\?))"
    r"|ください|下さい|ちょうだい|お願い|おねがい|よろしく|待って(?:る|ます)|お待ち|募集|(?:くれ|が?)ないと(?!き))"
)


# Every match of either pattern has one of these.
_OF_MONEY = WordFinder(
    f"tip|super|donat|money|cash|coin|yen|gift|rose|pay|dollars|bucks|lc|¥|$|€|£|円|チップ|{_JA_MONEY}".split(
        "|"
    )
)


def is_begging(line: str) -> bool:
    # Folding is dear, and makes no word of tidy text that small letters do not.
    if not _OF_MONEY.is_in(line.lower() if line.isascii() or is_tidy(line) else fold_keeping_kana(line)):
        return False
    text = fold_keeping_kana(line)
    if not line.isascii() and _JAPANESE.search(text):
        return True
    text = " ".join(text.split())
    return bool(_ENGLISH.search(text)) and not _NOT_ASKING.search(text)
