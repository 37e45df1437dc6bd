"""Cuts a sentence into the fewest known words, and gives each its senses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from operator import le

from livehouse.core.errors import BadInput
from pytest_livehouse.gherkin.phrases import Sentence
from pytest_livehouse.grammar.joining import UNKNOWN, joined
from pytest_livehouse.grammar.lexicon import (
    ASIDE,
    ENDING,
    FILLER,
    HONORIFIC,
    Lexicon,
    Token,
    data,
    key_of,
    plain_name,
    split,
    stems,
)
from pytest_livehouse.grammar.quantities import Senses, quantities_at

_LONGEST_WORDS = 6
_CUTS = 4
_FIXED = {"not", "bound", "money", "amount", "span", "within", "after", "times", "item", UNKNOWN}
_HEEDED = {"decisive", "claim", "untestable", ASIDE}
_NICKNAME = re.compile(  # in kana, it could be any run of small words, but for what follows
    r"(?!たくさん|みなさん|わんちゃん|あかちゃん|お[ふひ])((?:(?![がはをの])[ぁ-ん]|ー|^[がはの]){1,6}?)(?:さん|くん|ちゃん|様|さま)"
    r"(?=が|は|から|も|と|の|に|を|、)"
)
_DENIALS = {
    "impossible",
    "unreadable",
    "fault",
    "owed",
    "short",
    "bare",
    "differ",
    "safe",
    "idle",
}  # some have a `not` inside
_MEANS = {
    "lang",
    "anonymous",
    "price",
    "drowsy",
    "call",
    "name",
    "platform",
    "room",
    "reply",
    "thank",
}  # で after one of these is `in` or `by`
_CUT_SHORT = re.compile("な(?:い|かっ|く[てな、])|より|から")  # no small word may end inside one of these
_SMALL_WORDS = {FILLER, ENDING}
_CODE = re.compile(r"[A-Za-z][\w-]*\d|[A-Z]{3}\b", re.ASCII)  # of an id or a currency
_NOBODYS_NAME = {"Tokyo", "A", "This", "One", "これ", "うち", "おうち", "ここ", "そこ", "いま", "ぜんぶ"}
_CAST = {"who", "someone"}
_NAME_COST, _UNKNOWN_COST = 2.6, 10
_CONTRACTION = re.compile(
    r"(?i)\b(?:can'?t|cannot|won'?t|ain't|shan't)\b|n't\b|'(?:re|ve|ll|d|m)\b"
    r"|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bdid)|(?<=\bis)|(?<=\bhas)|(?<=\bshould))nt\b"
)
_SPELT_OUT = {"'re": " are", "'ve": " have", "'ll": " will", "'d": " would", "'m": " am"}
_MINUS = re.compile(r"(?<![a-z\d-])[-−][¥$]?\d")
_QUOTATION = re.compile(r'"(\d+)"')
_LATIN = re.compile(r"[ _-]?[a-z]+(?:'(?:t|clock)\b)?")
_LATIN_NAME = re.compile(r"@?[^\W\d_](?:[a-zÀ-ɏ\d_]|[.-](?=[a-z\d]))*", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:viewer|user|fan|視聴者|ユーザー|リスナー) ?\d+(?= [a-z]|が|さん|から)")
_MIMETIC = re.compile(r"(?!ない)([ぁ-んァ-ン]{2})\1|[ぁ-ん](?!んより)[っん][ぁ-ん]り")  # such as ぐっすり
_DOES = re.compile(
    r" (?:tips|tipped|sends|sent|comments|commented|says|donates|writes|posts|asks|drops|throws|gives|gifts"
    r"|follows|votes|requests|joins|pats|is (?:thanked|answered|greeted|welcomed|muted|banned))\b"
)
_JAPANESE_NAME = re.compile(
    rf"(?!(?<=[^、にとてら])の)([ぁ-ん]{{2,6}}?|[ァ-ヶー]{{2,10}}|"
    rf"[一-龥々]{{1,4}}(?:[ぁ-ねは-ん]{{1,3}}?)??)([a-z\d]*)(?:{HONORIFIC})?"
    rf"(?=が(?!が)|は|から|も|と(?![がも]|{HONORIFIC})|、|に(?:お?返[事信]|答え|約束)|を(?:ミュート|ban|ブロック)"
    r"|の(?:投げ銭|スパチャ|お?名前|コメント|メッセージ|ギフト|発言|チップ|言葉))"
)
_HONOURED = re.compile(  # with an honorific, it is a name wherever it stands
    r"(?!皆|みな|初見|常連|匿名|たく|お客|リスナー|視聴者|新規|ご近所|お隣|隣|わん|ワン|赤|あか|パン屋|古参|お疲れ)"
    r"([一-龥々]{1,4}|[ァ-ヶー]{2,10})(?:さん|くん|様)"
)

Edge = tuple[int, float, list[Token]]  # where it ends, its cost, and what it reads as


class Tokeniser:
    """`viewers` have been named already. A new name is looked for only where `newcomers` may come."""

    def __init__(self, sentence: Sentence, lexicon: Lexicon, viewers: tuple[str, ...], newcomers: bool):
        self._written = _CONTRACTION.sub(
            lambda short: _SPELT_OUT.get(short[0].lower(), " not"), sentence.text
        )
        self._text = "".join(char.lower()[0] for char in self._written)
        self._quotations, self._lexicon = sentence.quotations, lexicon
        self._viewers, self._newcomers = viewers, newcomers

    def cuts(self) -> list[list[Token]]:
        """The cheapest first. The others are for when a long word has swallowed one that was meant."""
        paths: dict[int, dict[tuple[str, ...], tuple[float, list[Token]]]] = {0: {(): (0, [])}}
        for at in range(len(self._text)):
            best = sorted(paths.get(at, {}).items(), key=lambda path: path[1][0])[:_CUTS]
            for end, cost, more in self._edges(at, best[0][1][1]) if best else ():
                said = tuple(one.text for one in more if not one.senses.keys() <= _SMALL_WORDS)
                ending = paths.setdefault(end, {})
                for words, (so_far, tokens) in best:
                    if (key := words + said) not in ending or so_far + cost < ending[key][0]:
                        ending[key] = so_far + cost, tokens + more
        (least, first), *others = sorted(paths[len(self._text)].values(), key=lambda path: path[0])[:_CUTS]
        # No other cut may say less: `make up` must not be passed over as `make` and `up`.
        kept = [one for cost, one in others if cost < least + 2.5 and _says_as_much(one, first)]
        cuts = [joined(first, not self._newcomers)]
        for other in kept:
            with suppress(BadInput):  # only what is wrong with the likeliest is worth telling
                cuts.append(joined(other, not self._newcomers))
        return cuts

    def _edges(self, at: int, before: list[Token]) -> Iterator[Edge]:
        text = self._text
        if _MINUS.match(text, at):
            raise BadInput("a number cannot be below zero. Write `falls by 5`.")
        if text[at] in " ()!?-_:・=〜~…—–♪":
            yield at + 1, 0, []
            return
        if (match := _QUOTATION.match(text, at)) and int(match[1]) < len(self._quotations):
            yield match.end(), 1, [self._quotation(match, before)]
            return
        yield from self._names(at, before)
        found: dict[int, Senses] = {}
        for end, senses in quantities_at(text, at, self._lexicon.show):
            found[end] = found.get(end, {}) | senses
        for end, key in self._keys(at):
            if parts := self._lexicon.compounds.get(stems(key) if key.isascii() else key):
                yield end, 0.99, [Token(self._written[at:end], senses) for senses in parts]
            elif senses := self._lexicon.senses(key):
                is_binding = ASIDE in senses and not self._newcomers
                senses = {
                    name: one for name, one in senses.items() if name != (FILLER if is_binding else ASIDE)
                }
                counted = found.get(end, {})  # 3人 is three viewers in a deed, and the family in a check
                found[end] = counted | senses if self._newcomers else senses | counted
        for end, senses in found.items():
            if senses.keys() & {ENDING, FILLER} and "not" not in senses and _CUT_SHORT.match(text, end - 1):
                continue
            if ENDING in senses:
                if (
                    text[at:end] in ("が", "から")
                    and before
                    and not before[-1].senses.keys() & {ENDING, "not"}
                ):
                    senses = {ENDING: True}  # after a noun it joins no clauses
                if text[at:end] == "で" and before and before[-1].senses.keys() & _MEANS:
                    senses = {ENDING: True}
                if text[at:end] == "と" and before and "bound" in before[-1].senses:
                    senses = senses | {"and": True}
                if before and text[at - 1] != "、":
                    yield (
                        end,
                        1,
                        [Token(text[at:end], senses if ASIDE in senses else senses | {FILLER: True})],
                    )
            else:
                yield end, 0.99, self._word(at, end, senses, before)
        if mimetic := _MIMETIC.match(text, at):  # a check cannot pass over しぶしぶ
            yield mimetic.end(), 1.5, [Token(mimetic[0], {FILLER if self._newcomers else ASIDE: True})]
        if re.match("[一-龥][ぁ-ん]", text[at - 1 : at + 1]) and before and UNKNOWN not in before[-1].senses:
            joins = {"and": True} if text[at] in "りきみびちえ" else {}
            yield at + 1, 1.2, [Token(text[at], joins | {FILLER: True})]  # a verb's okurigana
        end = word.end() if (word := _LATIN_NAME.match(text, at)) and text[at].isascii() else at + 1
        yield end, _UNKNOWN_COST, [Token(self._written[at:end], {UNKNOWN: True})]

    def _keys(self, at: int) -> Iterator[tuple[int, str]]:
        end, text = at, self._text
        for _ in range(_LONGEST_WORDS):
            if not (word := _LATIN.match(text, end)):
                break
            end = word.end()
            if not re.match(r"[\d_]", text[end:]):  # Viewer7 and fan_club are names
                yield end, key_of(text[at:end])
        for end in range(at + 1, len(text) + 1):
            key = text[at:end]
            if key not in self._lexicon.beginnings:
                break
            if not re.fullmatch("[a-z ]+", key) and not re.fullmatch("[a-z]{2}", text[end - 1 : end + 1]):
                yield end, key

    def _word(self, at: int, end: int, senses: Senses, before: list[Token]) -> list[Token]:
        written = self._written[at:end]
        is_a_species = written.istitle() and written.lower() in split(data()["words"]["who:pets"])
        if (senses.keys() == {FILLER} or is_a_species) and self._stands_as_a_name(at, end, before):
            return [Token(written, {"viewer": written} if self._newcomers else {UNKNOWN: True})]
        if "role" in senses or (
            self._newcomers
            and not before
            and senses.keys() & {"gift", "level"}
            and _DOES.match(self._text, end)
        ):
            senses = senses | {"viewer": written}
        if self._newcomers and "someone" in senses:  # in a deed, a viewer before one of the cast
            senses = {"someone": True} | senses
        tokens = [Token(written, senses)]
        going_on = re.search(r"\b(?:is|are|be)\b(?: \w+)? $", self._text[:at]) and re.match(
            r"\w+ing\b", written
        )
        return (
            [Token("", {"now": True}), *tokens]
            if going_on and senses.keys() & {"action", "scene"}
            else tokens
        )

    def _stands_as_a_name(self, at: int, end: int, before: list[Token]) -> bool:
        """Whale, Cat and なお are also common words, and must not be taken for those."""
        word = self._written[at:end]
        if word in self._viewers or word in _NOBODYS_NAME:
            return False
        if not word.isascii():
            is_subject = self._text.startswith("が", end) and (not before or before[-1].text == "、")
            return is_subject and bool(re.fullmatch("[ぁ-ん]{2,4}", word))
        is_marked = word.istitle() and word.isalpha() and any(map(str.islower, self._written.split()))
        return is_marked and bool(before or _DOES.match(self._text, end))

    def _names(self, at: int, before: list[Token]) -> Iterator[Edge]:
        text = self._text
        for name, called in ((one, form) for one in self._viewers for form in (one, plain_name(one))):
            end = at + len(key := key_of(called))
            same = self._written[at:end] == called if len(called) == 1 else key_of(text[at:end]) == key
            if same and not re.fullmatch(r"[a-z\d]{2}", text[end - 1 : end + 1]):
                others = self._lexicon.senses(key)
                yield end, 0.9, [Token(name, others | {"viewer": name})]
        if not self._newcomers:
            return
        if (
            before
            and before[-1].senses.keys() & {"id", "currency"}
            and (match := _CODE.match(self._written, at))
        ):
            yield match.end(), 0.9, [Token(match[0], {"text": self._written[at : match.end()]})]
        if match := _NUMBERED.match(text, at):
            name = self._written[at : match.end()]
            yield match.end(), 0.9, [Token(name, {"viewer": name})]
        if text[at].isascii():
            introduced = not before or before[-1].senses.keys() & {"named", "someone", "mute", "ban"}
            if (match := _LATIN_NAME.match(self._written, at)) and (introduced or not match[0].islower()):
                after = self._written[match.end() :]
                is_initial = len(match[0]) == 1 and (
                    re.match(f"{HONORIFIC}|が", after) or (before and introduced)
                )
                more = re.match(r"\.? ([A-Z][a-z]+)\b", after)  # Mr. Tanaka, Anna Lee
                if more and match[0][0].isupper() and not self._lexicon.senses(more[1].lower()):
                    name = match[0] + more[0]
                    if not self._lexicon.senses(match[0].lower()):
                        yield match.end() + more.end(), _NAME_COST, [Token(name, {"viewer": name})]
                is_gift = re.search(r"(?:\ban?|\d) $", text[:at]) and len(before) > 1
                senses = {"gift" if is_gift else "viewer": match[0]}
                yield (
                    match.end(),
                    0.5 if is_initial and match[0].isupper() else _NAME_COST,
                    [Token(match[0], senses)],
                )
        elif (match := _HONOURED.match(text, at)) and not self._lexicon.senses(match[1]).keys() & _CAST:
            if not re.match("[一-龥]{2}|[ァ-ヶー]{2}", text[at - 1 : at + 1]):
                yield match.end(), 1.5, [Token(match[1], {"viewer": self._written[at : match.end(1)]})]
        elif not before or before[-1].senses.keys() & {ENDING, "and", "someone"}:
            match = ((not before or before[-1].text in "、がはにとの") and _NICKNAME.match(text[at:])) or None
            if match and not self._lexicon.senses(match[1]).keys() & _CAST:
                yield at + match.end(), 0.95, [Token(match[1], {"viewer": match[1]})]
            for match in filter(None, [_JAPANESE_NAME.match(text, at)]):
                name = self._written[at : match.end(2)]
                if (lead := re.match("([一-龥]+)に", name)) and self._lexicon.senses(lead[1]):
                    continue  # 夜中にゆき
                begun = any(one.senses.keys() & {"amount", "text", "tip", "gift"} for one in before)
                if begun and not text.startswith(("が", "から", "も"), match.end()):
                    continue  # the 贈った of 贈ったとき
                if re.search(r"[をにでへ][a-z\d]|ない|ません|なかっ", name) or (
                    text[at - 1 : at],
                    text[match.end()],
                ) == (
                    "を",
                    "と",
                ):
                    continue  # 積立に100LC, and ケーキを焼くと
                yield (
                    match.end(),
                    _NAME_COST - (0.5 if not before else 0.7 * ("someone" in before[-1].senses)),
                    [Token(name, {"viewer": name})],
                )

    def _quotation(self, match: re.Match[str], before: list[Token]) -> Token:
        words = self._quotations[int(match[1])]
        if not words.strip():
            raise BadInput("the quotation marks are empty")
        known = self._lexicon.senses(key_of(words))
        senses = {"text": words} | {
            concept: value
            for concept, value in known.items()
            if not isinstance(value, bool) or concept == "anonymous"
        }
        after = self._text[match.end() :]
        is_name = re.match(
            rf"{HONORIFIC}|が(?!届|来|流|投稿|送ら)|から|(?:という|って(?:いう)?)(?:お?名前|名の|視聴者|ユーザー|リスナー|人|方|ハンドル|アカウント)|"
            "の(?:投げ銭|スパチャ)|は(?=ban|ミュート|タイムアウト|常連|メンバー)"
            "| is (?:muted|timed out|a regular|a member)",
            after,
        ) or (
            (before[-1].senses.keys() & {"named", "mute", "ban"} and "tip" not in before[-2:][0].senses)
            or "name" in next((one.senses for one in reversed(before) if FILLER not in one.senses), ())
            or before[-1].text.lower() in ("viewer", "user", "from")
            if before
            else re.match(r" (?!is\b|arriv|comes?\b)[a-z]", after)
        )
        if self._newcomers and is_name and not known.keys() & {"item", "action"}:
            senses = {"viewer": words}
        elif "gift" in known and not (before and "say" in before[-1].senses):
            senses = {"gift": known["gift"]} | senses
        elif words in self._viewers:
            senses = {"viewer": words, "text": words}
        return Token(f'"{words}"', senses)


def _says_as_much(cut: list[Token], first: list[Token]) -> bool:
    """With the same numbers and denials, and no new name."""

    def fixed(tokens: list[Token], but: str = "") -> list[str]:
        return [
            one.text for one in tokens if one.senses.keys() & (_FIXED - {but}) and FILLER not in one.senses
        ]

    weight, least = (
        sum(FILLER not in one.senses or "pronoun" in one.senses for one in tokens) for tokens in (cut, first)
    )
    viewers, known = ({one.text for one in tokens if "viewer" in one.senses} for tokens in (cut, first))
    same = fixed(cut) == fixed(first) or (
        any(one.senses.keys() & _DENIALS for one in first)
        and fixed(cut, "not") == fixed(first, "not")
        and len(fixed(cut)) > len(fixed(first))
    )
    heeded = (sum(bool(one.senses.keys() & _HEEDED) for one in tokens) for tokens in (first, cut))
    return weight >= least and same and viewers <= known and le(*heeded)
