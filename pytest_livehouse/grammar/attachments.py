"""A step's table or doc string, written out as the sentences that it stands for."""

import re
from collections.abc import Iterator

from livehouse.core.show import Show
from pytest_livehouse.gherkin.slots import COLUMNS
from pytest_livehouse.grammar.clauses import Clause
from pytest_livehouse.grammar.lexicon import key_of, lexicon_for
from pytest_livehouse.grammar.meaning import VALUED
from pytest_livehouse.grammar.parsing import Talk, parse, read

Record = dict[str, str]

_MOST_ROWS = 200
_KNOWN_COLUMNS = {word for words in COLUMNS.values() for word in words.split()}
_SUBJECTS = {
    *COLUMNS["viewer"].split(),
    "character",
    "item",
    "option",
    "キャラ",
    "キャラクター",
    "品物",
    "選択肢",
}
_FIELDS = {"field", "key", "stat", "property", "項目", "ステータス"}  # heads a table that runs downwards
_POINTERS = re.compile(
    r"(?i)\b(?:the )?(?:following|these|below|as follows|like this|this)\b|(?:次|以下|下記)の(?:とおり|"
    r"通り|よう[にな])?|[:：]$"
)
_EVERYONE = re.compile(
    r"(?i)\b(?:the )?(?:characters|cast|family|couple|viewers|they|everyone)(?:'s?)?(?!\w)|\btheir\b"
    r"|(?:二人|ふたり|家族|全員|各キャラ(?:クター)?|視聴者)(?:たち)?[のはが]?"
)


def with_doc_string(text: str, doc: str, keyword: str, show: Show, talk: Talk) -> tuple[Clause, ...]:
    return parse(f"{_POINTERS.sub('', text)} {_quoted(' '.join(doc.split()))}", keyword, show, talk)


def with_table(text: str, table: list[list[str]], keyword: str, show: Show, talk: Talk) -> tuple[Clause, ...]:
    """A table of messages is taken whole. Any other says the step once for each row, or for each value."""
    whole = read(text, keyword, show, talk, True)
    if whole and _KNOWN_COLUMNS.issuperset(map(str.lower, table[0])):
        return whole
    text = _POINTERS.sub("", text)
    for records in _readings(table) if len(table) <= _MOST_ROWS else ():
        found: list[Clause] = []
        for record in records:
            if not (clauses := _row(text, record, keyword, show, talk)):
                break
            found += clauses
        else:
            return tuple(found)
    return whole  # which names the column that it does not know


def _quoted(words: str) -> str:
    return '"{}"'.format(re.sub(r'(["\\])', r"\\\1", words))


def _readings(table: list[list[str]]) -> Iterator[list[Record]]:
    """With its headings across the top, down the side, or nowhere."""
    headings, *rows = table
    if len(headings) == 2 and headings[0].lower() in _FIELDS:
        yield [{name: value} for name, value in rows]
        return
    if rows and not any(re.search(r"\d", heading) for heading in headings):
        yield [dict(zip(headings, row, strict=True)) for row in rows]
    if len(headings) == 2:
        yield [{row[0]: row[1] for row in table}]
    if len(headings) == 1:
        yield [{"": row[0]} for row in table]


def _row(text: str, record: Record, keyword: str, show: Show, talk: Talk) -> tuple[Clause, ...]:
    subjects = [cell for heading, cell in record.items() if heading.lower() in _SUBJECTS and cell]
    values = [(heading, cell) for heading, cell in record.items() if cell and cell not in subjects]
    if subjects:
        known = (
            one if lexicon_for(show).senses(key_of(one)).keys() & {"who", "item"} else _quoted(one)
            for one in subjects
        )
        text = f"{' '.join(known)}{' does' if text.isascii() else 'が'} {_EVERYONE.sub('', text)}"
    forms = [_forms(heading, cell, show) for heading, cell in values]
    for choice in range(2):  # all in one clause, and never split between two
        clauses = read(" ".join([text, *(one[choice] for one in forms)]), keyword, show, talk)
        if len(clauses) == 1:
            return clauses
    found = [
        next(filter(None, (read(f"{text} {form}", keyword, show, talk) for form in some)), ())
        for some in forms
    ]
    if not all(found) or (keyword != "then" and not _are_levels(found)):
        return ()
    return tuple(clause for some in found for clause in some)


def _are_levels(found: list[tuple[Clause, ...]]) -> bool:
    """A deed that is said once for each of its columns would be done several times."""
    return all(some[0].meaning.keywords == ("given",) for some in found)


def _forms(heading: str, cell: str, show: Show) -> tuple[str, str]:
    """With its heading, and without."""
    name, is_number = heading.lower(), bool(re.fullmatch(r"[\d,.]+", cell))
    if name in COLUMNS["message"].split():
        return _quoted(cell), _quoted(cell)
    if is_number and name in COLUMNS["amount"].split():
        return f"¥{cell}", f"¥{cell}"
    if is_number:
        return f"{heading} {cell}", f"{cell} {heading}"
    senses = lexicon_for(show).senses(key_of(heading))
    is_label = senses and senses.keys().isdisjoint({*VALUED, "not"})  # `size` over `small` adds nothing
    return f"{heading} {cell}", cell if is_label else f"{cell} {heading}"
