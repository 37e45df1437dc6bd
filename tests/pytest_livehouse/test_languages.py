"""The kit's own telling of languages."""

import re

import pytest

from livehouse.mock import chatter
from livehouse.show import load_show
from pytest_livehouse.steps.languages import language_in


@pytest.mark.parametrize(
    "text",
    [
        "Lekker weertje vandaag",
        "Wat leuk dat je er bent",
        "Dat is een mooie hond",
        "Is dat in Japan?",
        "Köpeğiniz harika görünüyor",
        "Ben de seni seviyorum",
        "Anjingnya lucu sekali",
        "Aku suka stream ini",
        "Mitä kuuluu",
        "Habari za asubuhi",
        "Ce faci azi",
        "Jeg elsker hunden din",
        "Καλημέρα σας",
        "გამარჯობა",
    ],
)
def test_no_other_language_counts_as_english(text):
    assert language_in(text) not in ("en", "ja", "")


@pytest.mark.parametrize("text", ["888", "www", "🎉", "(^o^)", "(´・ω・`)"])
def test_some_comments_have_no_language(text):
    assert language_in(text) == ""


def test_the_shipped_english_is_english():
    lines = [en for pools in load_show().lines.values() for pool in pools.values() for _, en in pool]
    texts = [re.sub(r"{\w+}", "John", text) for text in (*lines, *chatter.COMMENTS["en"])]
    assert [text for text in texts if language_in(text) not in ("en", "")] == []


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Thank you so much, ももちゃん!", "en"),
        ("What does かわいい mean?", "en"),
        ("英語では Good night to you と言うんだよ、おやすみなさい", "ja"),
        ("Thank youだよ", "ja"),
        ("Hello, thank you and muchas gracias a todos", "?"),
    ],
)
def test_mixed_text_goes_by_its_sentence_or_is_untold(text, lang):
    assert language_in(text) == lang
