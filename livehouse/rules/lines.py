"""Finds an authored line or scene and fills it in; and tells whether lines name an item."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from livehouse.core.said import SILENCE, Said
from livehouse.core.show import Show, Text
from livehouse.rules.text import fold

T = TypeVar("T")

ANYONE = "anyone"
ROLES = ("first", "second", "pet")  # the speakers of a neutral scene

_BLANK = Text("", "")
_Template = tuple[Said, bool]  # and whether it has blanks


def pool_of(pools: Mapping[str, tuple[T, ...]], name: str) -> tuple[T, ...]:
    """`thanks.item.large`, or else `thanks.item`, or else `thanks`."""
    while name and not pools.get(name):
        name = name.rpartition(".")[0]
    return pools.get(name, ())


def authored_line(
    show: Show,
    who: str,
    pool: str,
    number: int,
    avoid: Container[str] = (),
    **blanks: Text,
) -> Said:
    """The pool's `number`th line, going round; or the next one that is not in `avoid`."""
    choices, said = _lines_for(show, who, pool), SILENCE
    for offset in range(len(choices)):
        said, has_blanks = choices[(number + offset) % len(choices)]
        if has_blanks:
            said = _filled(said, blanks)
        if said.ja not in avoid:
            break
    return said


@lru_cache(maxsize=1024)
def _lines_for(show: Show, who: str, pool: str) -> list[_Template]:
    lines = pool_of(show.lines.get(who, {}), pool) or pool_of(show.lines[ANYONE], pool)
    return [_template(ja, en) for ja, en in lines]


def authored_scene(
    show: Show, pool: str, number: int, opener: str, humans: Sequence[str], **blanks: Text
) -> list[tuple[str, Said]]:
    """One that was written for these humans, or else a neutral one with its parts handed out."""
    choices = _scenes_for(show, pool, opener, tuple(humans))
    scene = choices[number % len(choices)] if choices else ()
    return [(who, _filled(said, blanks) if has_blanks else said) for who, (said, has_blanks) in scene]


@lru_cache(maxsize=256)
def _scenes_for(
    show: Show, pool: str, opener: str, humans: tuple[str, ...]
) -> list[list[tuple[str, _Template]]]:
    """Those that can be played, with who says each line."""
    present = {*humans, *show.pets}
    choices = [scene for scene in pool_of(show.scenes, pool) if all(turn[0] in present for turn in scene)]
    choices = [scene for scene in choices if scene[0][0] == opener] or choices
    parts = {who: who for who in present}
    if not choices:
        choices = list(pool_of(show.neutral_scenes, pool))
        parts = dict(zip(ROLES[:2], humans, strict=False)) | dict(zip(ROLES[2:], show.pets, strict=False))
    return [[(parts[role], _template(ja, en)) for role, ja, en in one if role in parts] for one in choices]


def _template(ja: str, en: str) -> _Template:
    return Said(ja, en), not {"{", "}"}.isdisjoint(ja + en)


def _filled(said: Said, blanks: dict[str, Text]) -> Said:
    viewer, item = blanks.get("viewer", _BLANK), blanks.get("item", _BLANK)
    wish, action = blanks.get("wish", _BLANK), blanks.get("action", _BLANK)
    return Said(
        said.ja.format(viewer=viewer.ja, item=item.ja, wish=wish.ja, action=action.ja),
        said.en.format(viewer=viewer.en, item=item.en, wish=wish.en, action=action.en),
    )


def names_item(lines: Sequence[Said], item: Text) -> bool:
    """English may shorten it, as "the noodles"."""
    ja, en = _heard(lines)
    return fold(item.ja) in ja and fold(item.en).rpartition(" ")[2].removesuffix("s") in en


def _heard(lines: Sequence[Said]) -> tuple[str, str]:
    return fold(" ".join(line.ja for line in lines)), fold(" ".join(line.en for line in lines))
