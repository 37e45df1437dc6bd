"""Parses the show's art: palettes, character grids, PNGs and the floor plan."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from livehouse.core.errors import BadInput, unknown
from livehouse.core.show import ROOMS, Room, Show
from livehouse.plumbing.files import parse_json
from livehouse.web.art import read_art

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_COLOUR = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_ITEM_PNG = re.compile(r"items/(.+)\.png", re.IGNORECASE)
# How a picture that browsers can show begins, in base64: PNG, and the kinds that get saved under its name.
_PICTURE = re.compile(r"data:image/png;base64,(iVBORw0KGg|/9j/|R0lGOD|UklGR)")


class _Lanes(Struct):
    upstairs: float
    ground: float
    street: float


class _Room(Struct):
    level: Literal["upstairs", "ground", "street"]
    span: Point
    middle: float
    stands: Annotated[dict[str, Point], Meta(min_length=1)]
    spare: Annotated[list[Point], Meta(min_length=1)]
    box: Box | None = None


class _Prop(Struct):
    at: Point
    glow: tuple[float, float, float] | None = None
    taken: list[str] = []


class _Set(Struct):
    sky: Annotated[str, Meta(min_length=1)]
    ground: Annotated[str, Meta(min_length=1)]
    rows: list[tuple[str, float]] = []


_Move = Annotated[list[str | float], Meta(min_length=1, max_length=4)]


class _Scene(Struct):
    room: Room | None = None
    props: list[Annotated[list[str | float], Meta(min_length=3, max_length=4)]] = []
    moves: list[_Move] = []
    pet_moves: list[_Move] = []
    picture_at: Point | None = None
    set: _Set | None = None


class _Spot(Struct):
    room: Room
    do: list[str]
    at: Point
    seat: Point | None = None


class _Plan(Struct):
    """What the page cannot do without. It gets the other keys as they were written."""

    lanes: _Lanes
    stairs_x: float
    gate_x: float
    wall_clock: Point
    pantry: list[Point]
    windows: list[Box]
    rooms: dict[Room, _Room]
    props: list[_Prop]
    spots: list[_Spot]
    scenes: dict[str, _Scene] = {}


class Pictures(Struct):
    """A faulty picture is left out and named in `problems`, so that one slip does not blank the stream."""

    plan: dict[str, Any]
    palettes: dict[str, dict[str, str]] = {}
    grids: dict[str, list[list[str]]] = {}  # frames of rows
    pngs: dict[str, str] = {}  # data: URLs
    problems: list[str] = []


class _Row(NamedTuple):
    words: list[str]
    where: str


def parse_art(files: Mapping[str, str]) -> Pictures:
    pictures = Pictures(_plan(files["house.json"]))
    for name, rows in _sections("palette.txt", files["palette.txt"]):
        pictures.palettes[name] = dict(_colours(rows, pictures.problems))
    known = {*pictures.palettes[""], *".@^"}
    for path in sorted(files, key=lambda path: path == "custom.txt"):
        if png := _ITEM_PNG.fullmatch(path):
            if _PICTURE.match(files[path]):
                pictures.pngs[f"item.{png[1]}"] = files[path]
            else:
                pictures.problems.append(f"{path}: this is not a PNG picture")
        elif path.endswith(".txt") and path != "palette.txt":
            for name, rows in _sections(path, files[path]):
                if problem := _fault_in(name, rows, known):
                    pictures.problems.append(problem)
                elif rows:
                    frames = zip(*(row.words for row in rows), strict=True)
                    pictures.grids[name] = list(map(list, frames))
    return pictures


def unused_or_missing(pictures: Pictures, files: Mapping[str, str], show: Show) -> Iterator[str]:
    """What the page passes over in silence, and is most likely a slip."""
    for path in files:
        png = _ITEM_PNG.fullmatch(path)
        if path.lower().endswith(".png") and not (png and png[1] in show.items):
            yield f"art/{path}: is never shown. An item's picture is art/items/<its id>.png"
    for at, prop in enumerate(pictures.plan["props"]):
        if "sprite" in prop and str(prop["sprite"]) not in pictures.grids:
            yield f"art/house.json: props[{at}]: there is no picture named {prop['sprite']!r}"
    for who, character in show.characters.items():
        if f"{character.looks}.head" not in pictures.grids:
            yield f"characters.{who}.looks: there is no picture named {character.looks}.head"


def missing_pictures(names: Iterable[str], show: Show) -> list[str]:
    """The page draws nothing for such a name."""
    known = _names_in(show)
    return [str(unknown("picture", name, known)) for name in dict.fromkeys(names) if name not in known]


@lru_cache(maxsize=4)
def _names_in(show: Show) -> list[str]:
    pictures = parse_art(read_art(show.folders))
    return [*pictures.grids, *pictures.pngs]


def _plan(text: str) -> dict[str, Any]:
    rooms = parse_json(text, _Plan, source="house.json").rooms
    if lacking := [room for room in ROOMS if room not in rooms]:
        raise BadInput(f"house.json: `rooms` lacks {', '.join(lacking)}")
    return dict(parse_json(text, source="house.json"))


def _sections(path: str, text: str) -> list[tuple[str, list[_Row]]]:
    """Splits a file at its "== name" lines. What comes before the first has the name ""."""
    sections: list[tuple[str, list[_Row]]] = [("", [])]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("=="):
            sections.append((line[2:].strip(), []))
        elif line and not line.startswith("#"):
            sections[-1][1].append(_Row(line.split(), f"{path}, line {number}"))
    return sections


def _colours(rows: list[_Row], problems: list[str]) -> Iterator[tuple[str, str]]:
    for (key, *rest), where in rows:
        if len(key) == 1 and rest and _COLOUR.fullmatch(rest[0]):
            yield key, rest[0]
        else:
            problems.append(f"{where}: write one character, then a colour such as #38232e")


def _fault_in(name: str, rows: list[_Row], known: set[str]) -> str | None:
    for words, where in rows:
        if not name:
            return f'{where}: a picture starts with a line such as "== item.sofa"'
        if strays := set("".join(words)) - known:
            return f'{where}: "{min(strays)}" is not in palette.txt'
        if len(words) != len(rows[0].words):
            return f"{where}: every row of {name} needs {len(rows[0].words)} frame(s)"
    return None
