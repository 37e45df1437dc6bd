"""Whether a memory states a fact, which a check has put in its own words"""

import re
from itertools import combinations

from pytest_livehouse.context import mentions
from pytest_livehouse.grammar.lexicon import stem, stems
from pytest_livehouse.grammar.rewording import Topic

_BETWEEN_CLAUSES = re.compile(r"\b(?:and|but|though)\b|[でが]、|けど")
_SENTENCE_END = re.compile("[.!?。！？]")
_DENIAL = re.compile(r"(?i)\b(?:no|not|never)\b|n['’]t\b|ない|なかっ|ません")
_TELLER = re.compile(r'^"[^"]*" told you "')
_SELF = "i"
_PASSIVE = re.compile(r"\bby\b|[らさわかたまなば]れ[たるてま]")
_NAMING = re.compile(r"\b(?:is|are|was|called|named)\b")  # which reads the same either way round
_TO_COME = re.compile(r"(?i)\b(?:will|going to|tomorrow|tonight|next|soon)\b|['’]ll\b|予定|明日|来[週月年]")
_GONE_BY = re.compile(
    r"(?i)\b(?:yesterday|last|ago|got|was|were|had|\w{3,}ed)\b|昨日|先[週月]|ました|[っし]た"
)
_CASE = re.compile("([一-龥ァ-ヶー]+|[a-z]+)(?:さん|くん|ちゃん)?([がはをに])")


def states(memory: str, topic: Topic) -> bool:
    """One of its clauses has all the words in the same roles, and denies them only if the topic does."""
    words = [stems(word.lower()) for word in topic.content]
    for clause in _BETWEEN_CLAUSES.split(_TELLER.sub("", memory)):
        parts = _SENTENCE_END.split(clause)
        places = [next((at for at, one in enumerate(parts) if _has(one, word)), -1) for word in words]
        sentences = [one for one in parts if any(_has(one, word) for word in words)]
        # A later sentence may go on about the same subject, but cannot be the subject of an earlier.
        if (
            -1 not in places
            and places[:1] <= places[-1:]
            and not _has_other_roles(said := ".".join(sentences), topic)
            and not (_TO_COME.search(topic.text) and _GONE_BY.search(said) and not _TO_COME.search(said))
        ):
            is_a_subject = len(words) < 2 and not topic.denied
            if is_a_subject or any(map(_DENIAL.search, sentences)) == topic.denied:
                return True
    return False


def _has(sentence: str, word: str) -> bool:
    if not word.isascii():
        return mentions(sentence, [word])
    plain = " ".join(re.findall("[a-z0-9]+", sentence.lower()))
    return any(f" {word}" in f" {one}" for one in (plain, stems(plain)))


def _has_other_roles(clause: str, topic: Topic) -> bool:
    told, said = clause.lower(), topic.text.lower()
    is_turned = bool(_PASSIVE.search(told)) != bool(_PASSIVE.search(said))
    if not said.isascii():
        cases = [{word: case in "がは" for word, case in _CASE.findall(one)} for one in (told, said)]
        near = "、".join(one for one in told.split("、") if mentions(one, topic.content))
        doers = [
            one
            for one, case in _CASE.findall(near)
            if case == "が" and (one not in said or f"{one}に" in said)
        ]
        if doers and any(
            re.match(f"{re.escape(name.lower())}(?:さん|くん|ちゃん)?が", said) for name in topic.viewers
        ):
            return not is_turned
        differing = [
            cases[0][word] != is_subject for word, is_subject in cases[1].items() if word in cases[0]
        ]
        return len(differing) > 1 and all(differing) != is_turned and len(set(differing)) == 1
    selves = "|".join([*(re.escape(name.lower()) for name in topic.viewers), "s?he", "me"])
    told_words, said_words = (
        [*map(stem, re.findall(r"\w+", re.sub(rf"\b(?:{selves})\b(?!'s)", _SELF, one)))]
        for one in (told, said)
    )
    content = {stem(word.lower()) for word in topic.content}
    shared = [one for one in dict.fromkeys(said_words) if one in told_words and one in content | {_SELF}]
    if [one for one in said_words if one != "that"][:1] == [_SELF] and content & {*shared}:
        before = told_words[: told_words.index(next(one for one in shared if one != _SELF))]
        if "my" in before[:-1] and _SELF not in before and not is_turned:  # it was her cat that was ill
            return True
    is_reversed = any(a > b > c for a, b, c in combinations(map(told_words.index, shared), 3))
    return is_reversed and not is_turned and not _NAMING.search(said)
