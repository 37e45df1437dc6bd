"""Finds and parses the files of one show folder."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomli  # the standard library's parser, compiled: the shipped show loads three times as fast

from livehouse.core.errors import BadInput
from livehouse.plumbing.files import read_text

MAX_FILE_BYTES = 1_000_000
MAX_TOTAL_CHARS = 5_000_000
MAX_FILES = 200
MAX_FOLDER_ENTRIES = 5000  # pictures and notes included
MAX_DEPTH = 8  # of folders, and of tables and lists

# tomli takes quadratic time and memory over a dotted key, so an absurd one is refused unparsed.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}""", re.ASCII
)


class Source(NamedTuple):
    path: Path
    text: str


def read_folder(folder: Path) -> tuple[Source, ...]:
    """Every `*.toml` and `prompts/*.txt`, in the order of their paths."""
    if not folder.is_dir():
        state = "is a file, not a folder" if folder.exists() else "does not exist"
        raise BadInput(f"the show folder {folder} {state}. `livehouse init` makes one.")
    paths = sorted((path for path in walk(folder) if _is_source(path, folder)), key=lambda path: path.parts)
    if len(paths) > MAX_FILES:
        raise BadInput(f"{folder}: has more than the limit of {MAX_FILES} show files")
    sources, total_chars = [], 0
    for path in paths:
        sources.append(Source(path, read_text(path, MAX_FILE_BYTES)))
        total_chars += len(sources[-1].text)
        if total_chars > MAX_TOTAL_CHARS:
            raise BadInput(f"{folder}: its files hold more than the limit of {MAX_TOTAL_CHARS:,} characters")
    return tuple(sources)


def parse(source: Source) -> dict[str, Any]:
    """What the file adds to the show, with stray spaces trimmed from keys and values."""
    path, text = source
    if path.suffix.lower() == ".txt":
        return {"prompts": {path.stem: text}}
    try:
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        data: dict[str, Any] = _trimmed(tomli.loads(text), 0)
    except RecursionError:
        raise BadInput(f"{path}: is nested deeper than the limit of {MAX_DEPTH} levels") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}{_odd_character(text, str(error))}") from None
    return data


def walk(folder: Path) -> Iterator[Path]:
    entries = 0
    for parent, folders, files in os.walk(folder, onerror=_refuse, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        entries += len(folders) + len(files)
        if entries > MAX_FOLDER_ENTRIES:
            raise BadInput(
                f"{folder}: holds more than {MAX_FOLDER_ENTRIES:,} files. Is it the show's folder?"
            )
        if len(Path(parent).parts) - len(folder.parts) > MAX_DEPTH:
            raise BadInput(f"{parent}: is nested deeper than the limit of {MAX_DEPTH} folders")
        yield from (Path(parent, name) for name in files if not name.startswith("."))


def _refuse(error: OSError) -> None:
    raise BadInput(f"{error.filename}: cannot be read: {error.strerror}")


def _is_source(path: Path, folder: Path) -> bool:
    name = path.name.lower()
    if name.endswith(".toml.txt"):  # Notepad's doing, which Explorer then hides
        raise BadInput(f"{path}: the name ends in .txt. Rename it to {path.stem}.")
    in_prompts = path.parent.parent == folder and path.parent.name.lower() == "prompts"
    return name.endswith(".toml") or (in_prompts and name.endswith(".txt"))


def _trimmed(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return value.strip()
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, list):
        return [_trimmed(each, depth + 1) for each in value]
    if isinstance(value, dict):
        table = {key.strip(): _trimmed(each, depth + 1) for key, each in value.items()}
        if len(table) < len(value):
            twin = next(key for key in value if key != key.strip())
            raise ValueError(f"two keys beside {twin[:80]!r} differ only in spaces")
        return table
    return value


def _odd_character(text: str, message: str) -> str:
    """Names the full-width space or curly quote at a syntax error, which is hard to see in an editor."""
    place = re.search(r"line (\d+), column (\d+)", message)
    character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if character.isascii():
        return ""
    name = "FULL-WIDTH SPACE" if character == "\u3000" else unicodedata.name(character, "UNNAMED")
    return f". The character there is {character!r} ({name}). Outside quotes, type only half-width ASCII."
