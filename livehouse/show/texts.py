"""Puts the display names into every text, and checks the placeholders that remain.

Lines, scenes, labels and prompts stay `str.format` templates, so a brace in a name is doubled there.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from livehouse.core.errors import unknown
from livehouse.core.show import Show, Text
from livehouse.show.problems import Field, Problem

T = TypeVar("T")
Scene = tuple[tuple[str, str, str], ...]

LINE_PLACEHOLDERS = ("viewer", "item", "wish", "action")

_KANA_OR_KANJI = re.compile("[ぁ-ヿ一-龯]")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w+)\}|\{[^{}\n]{0,40}\}|[{}]")
_GROUPS = ("humans", "pets", "pet", "family")
_NAME = re.compile(r"\{(\w+)\}")


def with_names(show: Show, shipped: Mapping[str, Any]) -> Show:
    """A label or a prompt is filled in with only what its `shipped` table asks for."""
    writer = _Writer(show)
    return replace(
        show,
        characters=writer.entries("characters", show.characters),
        actions=writer.entries("actions", show.actions),
        items=writer.entries("items", show.items),
        happenings=writer.entries("happenings", show.happenings),
        rooms={id: writer.text(("rooms", id), text) for id, text in show.rooms.items()},
        sounds={id: writer.text(("sounds", id), text) for id, text in show.sounds.items()},
        topics={id: writer.words(words) for id, words in show.topics.items()},
        labels={
            id: Text(
                *writer.line(("labels", id), text.ja, text.en, _placeholders(shipped["labels"][id]["en"]))
            )
            for id, text in show.labels.items()
        },
        lines={
            speaker: {pool: writer.pool(("lines", speaker, pool), lines) for pool, lines in pools.items()}
            for speaker, pools in show.lines.items()
        },
        scenes=writer.scenes("scenes", show.scenes),
        neutral_scenes=writer.scenes("neutral_scenes", show.neutral_scenes),
        mechanics=writer.anywhere(show.mechanics),
        prompts={
            name: writer.template(("prompts", name), text, "en", _placeholders(shipped["prompts"][name]))
            for name, text in show.prompts.items()
        },
    )


def _placeholders(template: str) -> list[str]:
    return [name for name in dict.fromkeys(_BRACES.findall(template)) if name and name not in _GROUPS]


def names_in(show: Show, language: str) -> dict[str, str]:
    """What each id in braces stands for, and `{humans}`, `{pets}`, `{pet}` and `{family}`."""

    def listed(names: list[str]) -> str:
        if language == "ja":
            return "と".join(names)
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

    names = {id: getattr(character.name, language) for id, character in show.characters.items()}
    humans, pets = [names[id] for id in show.humans], [names[id] for id in show.pets]
    theirs = (
        pets if language == "ja" else [f"their {show.characters[id].pet} {names[id]}" for id in show.pets]
    )
    names |= {"humans": listed(humans), "family": listed(humans + theirs)}
    return names | ({"pet": pets[0], "pets": listed(pets)} if pets else {})


def with_cast_names(text: str, names: Mapping[str, str]) -> str:
    """Any other braces stay as they are."""
    return _NAME.sub(lambda match: names.get(match[1], match[0]), text) if "{" in text else text


class _Writer:
    def __init__(self, show: Show) -> None:
        self._names = {language: names_in(show, language) for language in ("ja", "en")}
        self._pets = ("pet", *show.pets)

    def entries(self, section: str, entries: dict[T, Any]) -> dict[T, Any]:
        return {id: self._entry((section, str(id)), entry) for id, entry in entries.items()}

    def _entry(self, field: Field, entry: Any) -> Any:
        changes: dict[str, Any] = {}
        for name in entry.__struct_fields__:
            value = getattr(entry, name)
            if isinstance(value, Text):
                written = self.text((*field, name), value)
                changes[name] = value if field[0] == "characters" else written  # a name is taken as typed
            elif isinstance(value, str):
                changes[name] = self._plain(value, "en")
            elif name in ("aliases", "targets"):
                changes[name] = self.words(value)
        return replace(entry, **changes)

    def text(self, field: Field, text: Text) -> Text:
        _require_both(field, text.ja, text.en)
        return Text(self._plain(text.ja, "ja"), self._plain(text.en, "en"))

    def words(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self._plain(word, "en" if word.isascii() else "ja") for word in words)

    def pool(self, field: Field, lines: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        return tuple(self.line((*field, index), *line) for index, line in enumerate(lines))

    def anywhere(self, data: Any) -> Any:
        """For a mechanic's tables, whose shape is its own."""
        if isinstance(data, dict):
            return {key: self.anywhere(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.anywhere(value) for value in data]
        return (
            self._plain(data, "ja" if _KANA_OR_KANJI.search(data) else "en")
            if isinstance(data, str)
            else data
        )

    def scenes(self, section: str, pools: dict[str, tuple[Scene, ...]]) -> dict[str, tuple[Scene, ...]]:
        return {
            pool: tuple(self._scene((section, pool, index), scene) for index, scene in enumerate(scenes))
            for pool, scenes in pools.items()
        }

    def _scene(self, field: Field, turns: Scene) -> Scene:
        return tuple(
            (who, ja, en) if who in self._pets else (who, *self.line((*field, index), ja, en))
            for index, (who, ja, en) in enumerate(turns)
        )

    def line(
        self, field: Field, ja: str, en: str, allowed: Collection[str] = LINE_PLACEHOLDERS
    ) -> tuple[str, str]:
        _require_both(field, ja, en)
        return self.template(field, ja, "ja", allowed), self.template(field, en, "en", allowed)

    def template(self, field: Field, text: str, language: str, allowed: Collection[str]) -> str:
        if "{" not in text and "}" not in text:
            return text

        def written(match: re.Match[str]) -> str:
            if match[1] in self._names[language] and match[1] not in allowed:
                return self._names[language][match[1]].replace("{", "{{").replace("}", "}}")
            if match[0] in ("{{", "}}") or (match[1] in allowed and match[1].isidentifier()):
                return match[0]
            if match[1]:
                raise Problem(
                    field, unknown("placeholder", match[1], dict.fromkeys([*allowed, *self._names[language]]))
                )
            cause = "is not a placeholder, which is a bare name in braces. For a brace itself, type it twice."
            raise Problem(field, f"{match[0]!r} {cause}")

        return _BRACES.sub(written, text)

    def _plain(self, text: str, language: str) -> str:
        return with_cast_names(text, self._names[language])


def _require_both(field: Field, ja: str, en: str) -> None:
    if not (ja and en):
        raise Problem(field, f"the {'English' if ja else 'Japanese'} text is empty")
