"""Numbers in a sentence, with what stands around them: amounts, bounds, spans, times and dates."""

import re
from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from livehouse.core.clock import DAY_CYCLES, DAY_MINUTES, FIRST_NOON, in_tokyo
from livehouse.core.errors import BadInput
from livehouse.core.inputs import TIKTOK_COINS, YOUTUBE_JEWELS
from livehouse.core.show import Show
from livehouse.rules.patterns import lazy_pattern
from pytest_livehouse.gherkin import values
from pytest_livehouse.gherkin.values import Amount, Bound, Span
from pytest_livehouse.grammar.numerals import DIGITS, IN_WORDS, KANJI, NUMBER, WORD, value_of

Senses = dict[str, Any]  # concept -> its value, the likeliest first


_CURRENCIES = {
    "JPY": "¥|yen|円|えん|jpy",
    "LC": "lc|livecoins?|live coins?",
    "USD": r"(?:us)?\$|(?:us )?dollars?|bucks?|米?ドル",
    "EUR": "€|euros?|ユーロ",
    "GBP": "£|pounds?|ポンド",
    "KRW": "₩|(?:korean )?won|ウォン",
    "CAD": r"ca\$|canadian dollars?|カナダドル",
    "AUD": r"a\$|australian dollars?|豪ドル",
    "INR": "₹|rupees?|ルピー",
    "TWD": r"nt\$|台湾ドル",
    TIKTOK_COINS: "(?:tiktok ?)?(?:coins?|コイン)",
    YOUTUBE_JEWELS: "(?:youtube ?)?(?:jewels?|ジュエル)",
}
_SPANS = {
    r"seconds?|secs?|(?<=\d)s|秒間?": Span(0, 1),
    r"minutes?|mins?|(?<=\d)m|分間?": Span(0, 60),
    "cycles?|ticks?|turns?|rounds?|(?:回の?|つの)?(?:サイクル|ターン)|周期?": Span(1, 0),
    r"hours?|hrs?|(?<=\d)h|時間": Span(6, 0),
    "days?|日(?:間|分)?(?![目本])": Span(DAY_CYCLES, 0),
    "weeks?|週間?": Span(7 * DAY_CYCLES, 0),
    "months?|[かヶカヵケ]月間?": Span(30 * DAY_CYCLES, 0),
    "years?|年間?": Span(365 * DAY_CYCLES, 0),
}
_COUNTERS = {
    "times": "times?|回|度",
    "crowd": "(?:(?:different|new|other|separate|more|distinct|unique) )*(?:viewers?|people|users?|fans?|"
    "persons?"
    "|others|tippers?|commenters?)|[人名](?!前)(?:の(?:視聴者|リスナー|ユーザー))?",
    "bound": "points?|ポイント|pt|個|件|つ|本|台|杯|枚|通|点|袋|食|品|行|曲|%|x",
}
# Each relation: its words before the number, its words after it, and the range that it gives.
_RELATIONS: tuple[tuple[str, str, Callable[[float], tuple[float, float]]], ...] = (
    (
        "at least|not? (?:less|fewer|lower) than|a minimum of|at or above|(?:greater|more) than or "
        "equal to|>=|≥"
        "|少なくとも|最低でも|最低",
        r"or (?:more|above|higher|over|greater|better)|and (?:above|up)|\+|以上",
        lambda n: (n, inf),
    ),
    (
        "at most|not? (?:more|higher|greater|longer|later) than|a maximum of|up to|at or below|less than or "
        "equal to|<=|≤"
        "|最大で?|多くても|高々|せいぜい",
        "or (?:less|fewer|below|lower|under)|at most|以下|以内|まで(?![に増減上下回])",
        lambda n: (-inf, n),
    ),
    (
        "above|over|(?:more|greater|higher|larger|bigger|better|dearer|longer) than|exceed(?:s|ed)?|"
        "beyond|past|>",
        "よりも?は?(?:大き[いく]|多[いく]|高[いく]|長[いく]|上(?!が)|(?=増|上が|回復))|を?(?:超え|越え|"
        "こえ|上回[らるっり])|超",
        lambda n: (n + 1, inf),
    ),
    (
        "below|under|beneath|(?:less|fewer|lower|smaller|worse|cheaper|shorter) than|<",
        "未満|よりも?は?(?:小さ[いく]|安[いく]|少な[いく]|低[いく]|短[いく]|下(?!が)|(?=減|下が))|"
        "を?(?:下回|切|割)[らるっり]",
        lambda n: (-inf, n - 1),
    ),
    (
        "about|around|roughly|approximately|約|およそ|だいたい",
        "くらい|ぐらい|ほど|程度|前後",
        lambda n: (n * 0.9, n * 1.1),
    ),
)
_EXACTLY = "exactly|only|just|precisely|equal to|ちょうど|たった|x|×"
_END = "(?:(?<![a-z])|(?![a-z]))"
_BEFORE = "|".join([*(relation[0] for relation in _RELATIONS), _EXACTLY, "between"])
_AFTER = "|".join(relation[1] for relation in _RELATIONS)
_SIGN = r"(?:us|nt|ca|a)?\$|[¥€£₩₹]|(?:jpy|usd|eur|gbp) ?"
_UNIT = "|".join([*_SPANS, *_CURRENCIES.values(), *_COUNTERS.values()])
_PADDING = (
    "(?:more|single|further|full|whole|entire|game|in-game|house|quiet|silent|additional|extra|different|separate|distinct|previous"
    r"|earlier|consecutive|straight|calendar|real|simulated) "
)
_QUANTITY = lazy_pattern(
    rf"(?:(?P<role>by|to|from|every|within|in(?= (?:\d|under|less|one|two|three))|after|for) )?(?:the "
    rf"(?=next|first))?(?P<more>another |next |a "
    rf"further |さらに|もう|あと)?"
    rf"(?:(?P<before>{_BEFORE}) ?)?(?P<sign>{_SIGN})?\+?"
    rf"(?P<number>{NUMBER}|(?:once|twice|thrice|"
    rf"(?:an?|another|half an?|a couple of|a few|several|next|following)"
    rf"(?= (?:{_PADDING})*(?:{'|'.join(_SPANS)})\b))\b|(?:半(?!分)|数|次の)(?=日|時間|サイクル|分|秒|ターン))"
    rf"(?:(?: ?(?:[-~〜]|to|から) ?|(?(before) and |(?!)))(?:{_SIGN})?(?P<high>{NUMBER}))?"
    rf"(?:[ -]?(?P<padding>(?:{_PADDING})*)(?P<unit>{_UNIT}){_END})?(?P<half>半| and a half)?"
    rf"(?: ?(?P<after>{_AFTER}){_END}(?:(?<=以上)、?(?P<top>{NUMBER})(?:{_UNIT})?(?P<open>以下|未満))?)?"
    rf"(?P<tail> later\b|ごとに?|おきに?| ago\b| earlier\b|後|前に|(?:たっ|経っ|経過し)たら|(?:に|"
    rf"まで)(?=[増減上下回な戻落])"
    r"|(?=(?:だけ|分|は|も)?(?:増|減|上が|下が|上昇|低下|加算|回復|アップ|ダウン)))?"
)
_CLOCK = lazy_pattern(
    rf"(?P<part>午前|午後|朝|早朝|昼|夕方|夜中|深夜|夜)?の?(?P<hour>\d\d?|[{KANJI}十]{{1,3}}|{WORD})"
    r"(?::(?P<minute>\d\d)|(?P<ji>時)(?!間)(?:(?P<fun>\d\d?)分|(?P<half>半))?|(?P<oclock> o'clock))?"
    r" ?(?P<meridiem>[ap]\.?m\b\.?|in the (?:morning|afternoon|evening)|at night)?"
)
_NEAR_THE_HOUR = lazy_pattern(
    rf"(?:a )?(half|quarter|\d\d?|{IN_WORDS})(?: minutes?)? (past|after|to|before) "
)
_A_NUMBER_BY_A_TIME = lazy_pattern(rf"(?:\d+|{IN_WORDS}) (?:after|before) ")  # drops by 3 before 4am
_SHORT_OF = lazy_pattern(rf"の?({NUMBER})分前")
_COINS = lazy_pattern(rf"(コイン|ジュエル)を?({NUMBER})[枚個]?")
_IN_A_CODE = lazy_pattern(rf"({DIGITS}) ?([a-z]{{3,}})\b")
_DATE = lazy_pattern(r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)日?")
_MONTHS = (
    "jan(?:uary)?",
    "feb(?:ruary)?",
    "march",
    "april",
    "may",
    "june",
    "july",
    "aug(?:ust)?",
    "sep(?:tember)?",
    "oct(?:ober)?",
    "nov(?:ember)?",
    "dec(?:ember)?",
)
_DAY = lazy_pattern(
    rf"(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?:({'|'.join(_MONTHS)})\b(?: (\d\d?)(?:st|nd|rd|th)?\b)?"
    r"|(\d\d?)月(?:(\d\d?)日)?)"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_RANKS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
_RANKS |= {"twentieth": 20, "thirtieth": 30, "hundredth": 100}
_NTH_DAY = lazy_pattern(
    rf"(?:(\d+)(?:st|nd|rd|th)|({'|'.join(_RANKS)})) (?:(?:different|separate|distinct|visiting) )?(?:day|"
    rf"visit)\b"
    rf"|day (\d+)\b|({NUMBER})(?:日目|[回度]目の(?:来訪|訪問))"
)
_OPTION = lazy_pattern(
    rf"(?:option|choice|number|選択肢) ?#?({NUMBER})番?|({NUMBER})番(?:目の選択肢|(?![高安多良い上]))"
)
_TIER = lazy_pattern(rf"(?:tier|ティア|ランク|等級)(?: is| should be| of|は|が)?[ -]?({NUMBER})")


class Window(Span):
    """From 4 to 7 cycles: a span, and the part of it that is too soon."""

    soonest: Span

    def __new__(cls, cycles: int, seconds: int, soonest: Span) -> "Window":
        window = super().__new__(cls, cycles, seconds)
        window.soonest = soonest
        return window


def _which(table: dict[str, str], text: str) -> str:
    return next((name for name, words in table.items() if re.fullmatch(words, text)), "")


def _range(match: re.Match[str], number: float) -> tuple[float, float]:
    if high := match["high"] or match["top"]:
        return number, float(value_of(high)) - (match["open"] == "未満")
    for before, after, relate in _RELATIONS:
        if re.fullmatch(before, match["before"] or "") or re.match(
            after, match.string[match.start("after") :] if match["after"] else ""
        ):
            return relate(number)
    return number, number


def _span(match: re.Match[str], size: Span, number: float) -> Senses:
    top = match["high"] or match["top"]
    number = (float(value_of(top)) if top else number) + 0.5 * bool(match["half"])
    span = values.limited(Span(round(size.cycles * number), round(size.seconds * number)), match[0])
    if match["role"] == "every" or (match["tail"] or "").startswith(("ごと", "おき")):
        return {"every": span}
    low, high = _range(match, float(value_of(match["number"])))
    if match["high"] or match["top"]:
        soonest = Span(round(size.cycles * low), round(size.seconds * low))
        return {"within": Window(*span, soonest)} | ({} if match["tail"] else {"span": span})
    if match["role"] in ("within", "in") or match["after"] == "以内":
        return {"within": span, "shorter": span}
    if high == inf or low == -inf:
        # More than 5 minutes is a second more, and less than 5 a second less.
        beyond = (low > number) - (high < number)
        edge = Span(0, round(span.wall_seconds(1)) + beyond) if beyond else span
        role = (
            "ago" if match["tail"] in (" ago", " earlier", "前に") else "after" if match["tail"] else "span"
        )
        return {role: edge, "longer": span} if high == inf else {role: edge, "shorter": span, "within": span}
    if match["tail"] in (" ago", " earlier", "前に"):
        return {"ago": span}
    if match["role"] == "after" or match["tail"] not in (None, "", "に", "まで"):
        return {"after": span}
    return {"span": span}


def _quantity(match: re.Match[str]) -> Senses:
    value, unit = value_of(match["number"]), match["unit"] or ""
    unit = {"s": "sec", "m": "min", "h": "hr"}.get(unit, unit)
    if size := next((size for words, size in _SPANS.items() if re.fullmatch(words, unit)), None):
        return _span(match, size, float(value))
    text = match.string[
        match.start("before" if match["before"] else "sign" if match["sign"] else "number") : match.end()
    ]
    bound = Bound(*_range(match, float(value)), text.removesuffix(match["tail"] or ""))
    if match["role"] == "from" and match["high"]:
        return {"passage": (bound.low, bound.high), "bound": bound}
    counter = "times" if match["number"] in ("once", "twice", "thrice") else _which(_COUNTERS, unit)
    if counter in ("times", "crowd"):
        return {counter: bound}
    written = (match["sign"] or unit).strip()
    currency = _which(_CURRENCIES, written) or (written.upper() if match["sign"] else "")
    senses: Senses = {}
    if currency and bound.low == bound.high:
        senses["amount"] = Amount(value, "JPY" if currency == "LC" else currency)
    if currency in ("", "JPY", "LC"):
        tail = None if (match["after"] or "").startswith("より") else match["tail"]
        role = (
            "delta"
            if match["role"] == "by" or tail == ""
            else "target"
            if match["role"] == "to" or tail
            else ""
        )
        senses |= {role: bound} if role else {}
        senses |= {"money" if currency else "bound": bound}
    return senses


def _time(match: re.Match[str]) -> int | None:
    if not (match["minute"] or match["ji"] or match["oclock"] or match["meridiem"]):
        return None
    hour, minute = (
        int(value_of(match["hour"])),
        int(match["minute"] or match["fun"] or 30 * bool(match["half"])),
    )
    part = match["part"] or match["meridiem"] or ""
    if match["oclock"] and not part and 1 <= hour <= 12:
        raise BadInput(f"{match[0]} can be read in 2 ways: {hour}am or {hour}pm. Write one of them.")
    if re.match("夜|深夜|at night", part):
        hour = hour + 12 if 6 <= hour <= 12 else hour
    elif re.match("午後|夕方|p|in the [ae]", part) or (part == "昼" and hour < 6):
        hour = hour % 12 + 12
    elif part and part != "昼":
        hour %= 12
    return values.minute_of_day(f"{hour % 24 if hour < 30 else hour}:{minute:02}")


def quantities_at(text: str, at: int, show: Show) -> Iterator[tuple[int, Senses]]:
    """Each quantity that may begin here, with where it ends. `text` is in lower case."""
    if re.fullmatch(r"\d:", text[max(0, at - 2) : at]):
        return  # the minutes of a time
    if match := _DATE.match(text, at):
        yield match.end(), {"date": values.date_of(match[0])}
        return
    if match := _DAY.match(text, at):
        month = match[4] or next(n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, match[2]))
        day = match[1] or match[3] or match[5] or 15
        yield match.end(), {"date": values.date_of(f"{in_tokyo(FIRST_NOON).year}-{month}-{day}")}
    if match := _NTH_DAY.match(text, at):
        nth = next(filter(None, match.groups()))
        yield match.end(), {"nth": _RANKS.get(nth) or int(value_of(nth))}
    if match := _OPTION.match(text, at):
        yield match.end(), {"option": str(value_of(match[1] or match[2]))}
    if match := _TIER.match(text, at):
        yield match.end(), {"tier": int(value_of(match[1]))}
    if (match := _CLOCK.match(text, at)) and (minute := _time(match)) is not None:
        yield match.end(), {"time": minute}
        if short := _SHORT_OF.match(text, match.end()):
            yield short.end(), {"time": (minute - int(value_of(short[1]))) % DAY_MINUTES}
    near = None if _A_NUMBER_BY_A_TIME.match(text, at) else _NEAR_THE_HOUR.match(text, at)
    if near and (match := _CLOCK.match(text, near.end())):
        by = {"half": 30, "quarter": 15}.get(near[1]) or int(value_of(near[1]))
        if (minute := _time(match)) is None and near[2] == "past" and value_of(match["hour"]) <= 12:
            raise BadInput(f"{near[0]}{match[0].strip()} can be read in 2 ways: am or pm. Add one of them.")
        if minute is not None and minute % 60 == 0:
            yield (
                match.end(),
                {"time": (minute + (by if near[2] in ("past", "after") else -by)) % DAY_MINUTES},
            )
    if match := _COINS.match(text, at):
        yield match.end(), {"amount": Amount(value_of(match[2]), _which(_CURRENCIES, match[1]))}
    if match := _IN_A_CODE.match(text, at):
        code = match[2].upper()
        if code in show.rates.yen_per or any(code == one.currency for one in show.platforms.values()):
            yield match.end(), {"amount": Amount(value_of(match[1]), code)}
    if (match := _QUANTITY.match(text, at)) and (senses := _quantity(match)):
        yield match.end(), senses
