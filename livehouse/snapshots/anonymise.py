"""Takes viewers out of a save's rows, since snapshots get committed.

It fails closed: text stays only where `_RULES` says that it may, and a field or table that
nobody has thought about stops the capture. In a mechanic's state, which has no such rules, text stays only
if it is one of the show's ids; a viewer's key or name gets its pseudonym, and any other text goes.

A pseudonym is an HMAC under the id of the save's journal, which is in no snapshot. So a viewer has the
same one in every capture of a house, and nobody without the save can test a guess.
"""

import hmac
import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from livehouse.core.errors import BadInput, LivehouseError
from livehouse.core.events import Lang, Quote, Size
from livehouse.core.inputs import YOUTUBE_JEWELS
from livehouse.core.records import LedgerEntry, Memory, Receipt, Viewer
from livehouse.core.show import EMOTIONS, ROOMS, STATS, Show
from livehouse.core.world import FormerCast, LLMStatus, Pending, Resident, Supporter, Waiting, World
from livehouse.engine.hooks import state_of
from livehouse.rules.text import quoted
from livehouse.runtime.app import App
from livehouse.store.owed import OwedBanner
from livehouse.store.tables import Row, Tables

# "id": the house chose it from the show's ids and titles. "key": the platform's id for a viewer or a message.
# "name": that of the viewer whose key is beside it. "words": what a viewer wrote, or what may quote them.
Rule = Literal["id", "key", "name", "words", "currency", "drop", "memory", "unknown"]

GONE = "…"


class Seen(Struct):
    id: int
    key: str


class WorldRow(Struct):
    id: int
    state_json: World


def _fields(**by_rule: str) -> dict[str, Any]:
    return {field: rule for rule, fields in by_rule.items() for field in fields.split()}


ROW_TYPES: dict[str, type[Struct]] = {
    "world": WorldRow,
    "tips": Receipt,
    "ledger": LedgerEntry,
    "viewers": Viewer,
    "memories": Memory,
    "seen": Seen,
    "banners": OwedBanner,
}
_RULES: dict[type[Struct], dict[str, Rule]] = {
    World: _fields(
        id="characters relationships quarrel inventory givers funds mocks timers_wall_ms weather figures",
        key="streaks",
        drop="asides air",
        unknown="mechanics",
    ),
    FormerCast: _fields(id="characters relationships"),
    Resident: _fields(
        id="room action target item_id emotion led_by recent_actions episodes stats", drop="recent_lines"
    ),
    LLMStatus: _fields(drop="detail"),
    Pending: _fields(id="kind", key="tip_keys", drop="topic", unknown="subject details"),
    Supporter: _fields(key="viewer_key", name="name", id="item_id"),
    Waiting: _fields(key="viewer_key", words="folded", id="mentions gave topic"),
    Quote: _fields(key="key", id="platform", name="name", words="text"),
    Receipt: _fields(
        key="key viewer_key",
        name="name",
        words="message gift_name amount_text",
        currency="currency",
        id="platform kind wish_item_id item_id fund_item_id",
    ),
    LedgerEntry: _fields(key="tip_key", id="subject"),
    Viewer: _fields(key="key", name="name", id="gave wish_item_id"),
    Memory: _fields(key="viewer_key message_key", memory="text about"),
    Seen: _fields(key="key"),
    OwedBanner: _fields(key="tip_key viewer_key", drop="notice_ja notice_en"),
}

_CURRENCY = re.compile(f"[A-Z]{{3}}|{YOUTUBE_JEWELS}")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?', re.DOTALL)
_WORD = re.compile(r"\w+")
_QUOTATION_OR_WORD = re.compile(f"{_JSON_STRING.pattern}|{_WORD.pattern}", re.DOTALL)
_MEMORY_WORDS = """
gave you the two of quarrelled and made up what lay behind it argument makeup けんか 仲直り
chat voted nobody so chose saved viewers bought all had a day out neighbours some there was plenty
"""


class UnknownText(LivehouseError):
    def __init__(self, where: str) -> None:
        super().__init__(
            f"{where} may hold viewers' words, and capture has no rule for it, so nothing was written. "
            "The rules are in livehouse/snapshots/anonymise.py."
        )


def anonymised(tables: Tables, secret: bytes, app: App) -> Tables:
    """Equal secrets give equal pseudonyms. Without the secret, a guess at who one is cannot be tested."""
    mask = _Mask(secret, app, tables)
    for table, rows in tables.items():
        if rows and table not in ROW_TYPES:
            raise UnknownText(f"the table {table}")
    tables = tables | {"memories": [row for row in tables["memories"] if not _recalls_words(row)]}
    return {table: [mask.row(table, row) for row in rows] for table, rows in tables.items()}


def _recalls_words(row: Row) -> bool:
    """Whether a memory is of what a viewer said. Its first quotation is only their name."""
    return row["viewer_key"] is not None and len(_JSON_STRING.findall(row["text"])) != 1


@cache
def rules_of(kind: type[Struct]) -> dict[str, Rule | None]:
    """Each field's rule. None is for one with no text of its own, though it may hold other structs."""
    rules = _RULES.get(kind, {})
    for field in msgspec.structs.fields(kind):
        if field.name not in rules and _may_be_text(field.type):
            raise UnknownText(f"{kind.__name__}.{field.name}")
    return {name: rules.get(name) for name in kind.__struct_fields__}


@cache
def _rules_of_state(kind: type[Struct]) -> dict[str, Rule | None]:
    return {
        field.name: "unknown" if _may_be_any(field.type) else None for field in msgspec.structs.fields(kind)
    }


def _may_be_any(kind: Any) -> bool:
    """Anything but a choice among literals."""
    return get_origin(kind) is not Literal and (not get_args(kind) or any(map(_may_be_any, get_args(kind))))


def _may_be_text(kind: Any) -> bool:
    kind = getattr(kind, "__supertype__", kind)
    if get_origin(kind) is Literal or kind in (int, float, bool, type(None), ...):
        return False
    if get_args(kind):
        return any(map(_may_be_text, get_args(kind)))
    return not (isinstance(kind, type) and issubclass(kind, Struct))


class _Mask:
    def __init__(self, secret: bytes, app: App, tables: Tables) -> None:
        show, self._secret, self._mechanics = (
            app.load_show(),
            secret,
            {one.name: one for one in app.mechanics},
        )
        self._platforms, currencies = show.platforms, {one.currency for one in show.platforms.values()}
        self._ids = {*_ids_of(show), *self._mechanics, "partner"}
        self._keys = {row["key"] for table in ("viewers", "tips", "seen") for row in tables[table]}
        self._viewers = {row["name"]: row["key"] for row in tables["viewers"]}
        texts = {*_show_texts(show)}
        self._vocabulary = {word.lower() for text in texts for word in _WORD.findall(text)}
        self._own_quotations = set(map(quoted, texts))
        self._by_rule: dict[Rule | None, Callable[[str, str], str]] = {
            "key": lambda key, _: self._key(key),
            "name": lambda _, viewer_key: self._name(viewer_key),
            "words": lambda *_: GONE,
            "currency": lambda code, _: code if _CURRENCY.fullmatch(code) or code in currencies else "",
            "memory": self._memory,
            "id": lambda id, _: id,
            "unknown": self._unknown,
        }

    def row(self, table: str, row: Row) -> Row:
        kind = ROW_TYPES[table]
        for column in row.keys() - kind.__struct_fields__:
            if isinstance(row[column], str | bytes | dict | list):
                raise UnknownText(f"{table}.{column}")
        whole = row | {"name": ""} if kind is Receipt else row  # a tip's name is in its viewer's row
        masked = self._struct(msgspec.convert(whole, kind, strict=False, str_keys=True), "")
        cells = msgspec.to_builtins(masked, str_keys=True)
        return {column: cells.get(column, cell) for column, cell in row.items()}

    def _struct(self, struct: Struct, viewer_key: str, inherited: Rule | None = None) -> Struct:
        viewer_key = struct.key if isinstance(struct, Viewer) else getattr(struct, "viewer_key", viewer_key)
        if isinstance(struct, World):
            self._type_states(struct)
        kind = type(struct)
        rules = _rules_of_state(kind) if inherited == "unknown" and kind not in _RULES else rules_of(kind)
        fields = {name: self._value(getattr(struct, name), rule, viewer_key) for name, rule in rules.items()}
        return replace(struct, **fields)

    def _value(self, value: Any, rule: Rule | None, viewer_key: str) -> Any:
        if rule == "drop":
            return type(value)()
        if isinstance(value, Struct):
            return self._struct(value, viewer_key, rule)
        if isinstance(value, dict):
            return {
                self._value(k, rule, viewer_key): self._value(v, rule, viewer_key) for k, v in value.items()
            }
        if isinstance(value, list | tuple | set | frozenset):
            return [self._value(one, rule, viewer_key) for one in value]
        if rule == "unknown" and not isinstance(value, str | int | float | date | Decimal | Enum | None):
            raise UnknownText(f"a mechanic's {type(value).__name__}")
        return self._by_rule[rule](value, viewer_key) if type(value) is str and value and rule else value

    def _type_states(self, world: World) -> None:
        """Without its type, a state's field could not be told from a key that is a viewer's name."""
        for name in world.mechanics:
            if name not in self._mechanics:
                raise BadInput(f"the save has the mechanic {name}, so capture needs its app: add --app")
            state_of(world, self._mechanics[name])

    def _unknown(self, text: str, viewer_key: str) -> str:
        if text in self._ids:
            return text
        if text in self._keys:
            return self._key(text)
        if text in self._viewers:
            return self._name(viewer_key or self._viewers[text])
        return GONE

    def _digest(self, key: str) -> bytes:
        return hmac.digest(self._secret, key.encode(), "sha256")

    def _key(self, key: str) -> str:
        platform = key.partition(":")[0]
        return f"{platform if platform in self._platforms else ''}:{self._digest(key)[:8].hex()}"

    def _name(self, viewer_key: str) -> str:
        # Digits, because letters drawn at random can spell a word that must not air.
        return f"Viewer{int.from_bytes(self._digest(viewer_key)[-4:]) % 100_000:05}"

    def _memory(self, text: str, viewer_key: str) -> str:
        """Only the show's own words stay, and a quotation only if it is one of the show's texts whole."""

        def masked(match: re.Match[str]) -> str:
            if not (part := match[0]).startswith('"'):
                return part if part.lower() in self._vocabulary else GONE
            if viewer_key:
                return quoted(self._name(viewer_key))
            return part if part in self._own_quotations else quoted(GONE)

        return _QUOTATION_OR_WORD.sub(masked, text)


def _ids_of(show: Show) -> Iterator[str]:
    yield from (*show.characters, *show.items, *show.actions, *show.happenings, *show.stats, *show.platforms)
    yield from (*ROOMS, *EMOTIONS, *STATS, *get_args(Size), *get_args(Lang))
    yield from _words_in(show.mechanics)


def _words_in(data: Any) -> Iterator[str]:
    """The keys and texts of the mechanics' data, which are the show's own."""
    if isinstance(data, dict | list):
        for part in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from _words_in(part)
    elif isinstance(data, str):
        yield data


def _show_texts(show: Show) -> Iterator[str]:
    yield _MEMORY_WORDS
    yield from (*show.actions, *_words_in(show.mechanics))
    yield from (character.name.en for character in show.characters.values())
    for id, item in show.items.items():
        yield from (id, item.name.ja, item.name.en, item.premise)
    for id, happening in show.happenings.items():
        yield from (id, happening.title.ja, happening.title.en, happening.premise)
