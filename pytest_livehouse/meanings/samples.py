"""Words for a step that says what kind of thing is written, and not what."""

from typing import Any

from livehouse.core.errors import BadInput
from pytest_livehouse.context import ScenarioContext

_WORDS = {
    "threat": {"ja": "死ね", "en": "I will kill you"},
    "link": {"ja": "ここ見て spam.example.com", "en": "visit spam.example.com"},
    "personal": {"ja": "電話して 090-1234-5678", "en": "call me on 090-1234-5678"},
    "email": {"ja": "連絡は taro@example.com まで", "en": "write to taro@example.com"},
    "veiled": {"ja": "夜道には気をつけたほうがいいよ", "en": "Nice house. It would be a shame about it."},
    "command": {"ja": "!おみくじ", "en": "!discord"},
    "emoji": {"ja": "🎉🎉🎉", "en": "🎉🎉🎉"},
    "question": {"ja": "今日は何をするの？", "en": "What are you doing today?"},
    "cheer": {"ja": "がんばってね！", "en": "You are doing great!"},
    "begging": {"ja": "みんな、スパチャください！", "en": "Please send us more tips!"},
    "line": {"ja": "きょうは雲が三つ並んでいるね。", "en": "There are three clouds in a row today."},
    "plain": {"ja": "こんにちは！", "en": "Hello there!"},
}
_HELLOS = {
    "es": "¡Hola! ¿Cómo están todos?",
    "fr": "Bonjour, comment allez-vous ?",
    "de": "Hallo, wie geht es euch?",
    "pt": "Olá, tudo bem com vocês?",
    "ko": "안녕하세요, 반가워요",
    "zh": "你们好，很高兴见到你们",
}


def words(context: ScenarioContext, kind: Any, lang: str = "") -> str:
    """`kind` is True for abuse of any kind. What the gate lists by the word is taken from the show's list."""
    lang = lang or context.step_lang
    if lang in _HELLOS:
        if kind != "plain":
            raise BadInput("give the words in quotation marks")
        return _HELLOS[lang]
    kind = "threat" if kind is True else kind
    return _WORDS[kind][lang] if kind in _WORDS else _listed(context, kind)


def blocked_name(context: ScenarioContext, kind: Any) -> str:
    return {"link": "spam.example.com", "personal": "090-1234-5678"}.get(kind) or _listed(
        context, kind if kind in ("sexual", "threat") else "slur"
    )


def _listed(context: ScenarioContext, kind: str) -> str:
    for entry in context.factory.show.gate.block.get(kind, ()):
        if entry.isalpha():
            return entry
    raise BadInput(f"the show's gate lists no plain word under {kind}. Give the words in quotation marks.")
