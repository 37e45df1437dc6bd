"""Fits the shipped show to the cast that a streamer's folder asks for."""

import re
from itertools import cycle
from typing import Any

from msgspec.structs import replace

from livehouse.core.show import MAX_HUMANS, MAX_PETS, Bond, Show
from livehouse.show.overlay import Table, is_marked, merged
from livehouse.show.problems import Field, Problem, require_known

FIRST_BOND = 60
_BREED = re.compile("(?i)shiba|柴")
_DOG = re.compile(rf"{_BREED.pattern}|\bdogs?\b|犬")
_SENTENCE = re.compile(r"(?<=[.!?]) ")


def shipped_for(shipped: Table, own: Table) -> Table:
    """The shipped tables, with defaults for newcomers and without what is about someone who is not there."""
    shipped = dict(shipped)
    defaults, theirs = shipped.pop("newcomers"), own.get("characters", {})
    if not isinstance(theirs, dict) or not all(isinstance(one, dict) for one in theirs.values()):
        return shipped  # the types will say what is wrong
    cast = {
        id: character
        for id, character in merged(shipped["characters"], theirs).items()
        if not is_marked(("characters", id), character)
    }
    starts = {id: defaults["pet" if one.get("pet") else "human"] for id, one in cast.items()}
    looks = [id for id, one in shipped["characters"].items() if not one.get("pet")]
    worn = [one.get("looks", id) for id, one in cast.items()]
    for id, colours in zip(
        [id for id in cast if id not in shipped["characters"]], cycle(defaults["colours"])
    ):
        keys = "sr" if cast[id].get("pet") else "ij"  # the fur, or the top
        starts[id] = starts[id] | {"colours": {key: colours[key] for key in keys} | {"tag": colours["i"]}}
        if not cast[id].get("pet") and "looks" not in cast[id]:
            worn.append(least_worn := min(looks, key=worn.count))
            starts[id] = starts[id] | {"looks": least_worn}
    absent = shipped["characters"].keys() - cast.keys()
    shipped["characters"] = shipped["characters"] | {
        id: starts[id] for id in cast if id not in shipped["characters"]
    }
    if not any(one.get("pet") for one in cast.values()):
        absent |= {"pet", "pets"}
    if any(shipped["characters"].get(id, {}).get("pet") for id in absent):  # lines also call it by its kind
        has_a_dog = any(one.get("pet") == "dog" for one in cast.values())
        shipped["lines"] = _without_words(shipped["lines"], _BREED if has_a_dog else _DOG)
    return _without_mention(shipped, absent) if absent else shipped


def _without_words(lines: Table, words: re.Pattern[str]) -> Table:
    return {
        who: {pool: [line for line in some if not words.search(str(line))] for pool, some in pools.items()}
        for who, pools in lines.items()
    }


def _without_mention(shipped: Table, absent: set[str]) -> Table:
    named = re.compile("|".join(rf"\{{{id}\}}" for id in sorted(absent))).search

    def mentions(value: Any) -> bool:
        if isinstance(value, dict):
            return any(map(mentions, value.values()))
        return any(map(mentions, value)) if isinstance(value, list) else bool(named(str(value)))

    def rest(values: list[Any]) -> list[Any]:
        return [value for value in values if not mentions(value)]

    def pools(table: Table) -> Table:
        return {pool: kept for pool, choices in table.items() if (kept := rest(choices))}

    def item(table: Table) -> Table:
        table = table | {"aliases": rest(table.get("aliases", []))}
        return table | {"removed": True} if mentions(table) else table

    scenes = {
        pool: [scene for scene in scenes if absent.isdisjoint(turn[0] for turn in scene)]
        for pool, scenes in shipped["scenes"].items()
    }
    return shipped | {
        "characters": {
            id: one | {key: " ".join(rest(_SENTENCE.split(one[key]))) for key in ("persona",) if key in one}
            for id, one in shipped["characters"].items()
        },
        "bonds": {key: bond for key, bond in shipped["bonds"].items() if absent.isdisjoint(key.split("-"))},
        "items": {id: item(one) for id, one in shipped["items"].items()},
        "happenings": {
            id: one
            for id, one in shipped["happenings"].items()
            if not mentions(one) and one.get("who") not in absent
        },
        "lines": {who: pools(theirs) for who, theirs in shipped["lines"].items() if who not in absent},
        "scenes": pools(scenes),
        "topics": {id: rest(words) for id, words in shipped["topics"].items()},
        "prompts": {
            name: "\n".join(rest(text.split("\n"))) if isinstance(text, str) else text
            for name, text in shipped["prompts"].items()
        },
    }


def with_roles(show: Show) -> tuple[Show, set[Field]]:
    """The show with its roles spelt out as ids; and the actions and items that this cast has no use for."""
    if not 1 <= len(show.humans) <= MAX_HUMANS or len(show.pets) > MAX_PETS:
        found = f"this one has {len(show.humans)} and {len(show.pets)}"
        raise Problem(
            ("characters",), f"a cast is 1 to {MAX_HUMANS} who speak and 0 to {MAX_PETS} pets; {found}"
        )
    species = {"dog", *show.pet_sounds, *(show.characters[pet].pet for pet in show.pets)}
    actions, unused = {}, set[Field]()
    for id, action in show.actions.items():
        actions[id] = replace(action, who=show.named(action.who))
        for who in actions[id].who:
            require_known(("actions", id, "who"), "character", who, [*show.characters, "humans", "pets"])
        if action.invites:
            guests = ["partner", "pet", *show.pets, *sorted(species)]
            require_known(("actions", id, "invites"), "value", action.invites, guests)
        if not actions[id].who or (
            action.invites not in ("", "partner") and not show.pets_called(action.invites)
        ):
            unused.add(("actions", id))
    unused |= {
        ("items", id)
        for id, item in show.items.items()
        if item.species and not show.pets_called(item.species)
    }
    fitted = replace(
        show,
        characters={
            id: replace(show.characters[id], looks=show.characters[id].looks or id)
            for id in (*show.humans, *show.pets)
        },
        actions=actions,
        happenings={id: replace(one, who=one.who or show.humans[0]) for id, one in show.happenings.items()},
        bonds=_bonds(show),
    )
    return fitted, unused


def _bonds(show: Show) -> dict[str, Bond]:
    """One for every pair, with love first."""
    bonds = dict.fromkeys(show.pairs.values(), Bond())
    keys, given = {f"{a}-{b}": key for (a, b), key in show.pairs.items()}, dict[str, str]()
    for written, bond in show.bonds.items():
        require_known(("bonds", written), "pair", written, keys)
        if given.setdefault(keys[written], written) != written:
            raise Problem(("bonds", written), f"this pair is already there, as {given[keys[written]]}")
        bonds[keys[written]] = bond
    loves = [key for key, bond in bonds.items() if bond.love]
    if len(loves) > 1:
        cause = f"only one bond can be love, and {loves[0]} is too"
        raise Problem(("bonds", given[loves[1]], "love"), cause)
    ordered = sorted(bonds, key=lambda key: key not in loves)
    starts = {key: FIRST_BOND if at else show.rules.love_start for at, key in enumerate(ordered)}
    return {
        key: bonds[key] if bonds[key].start is not None else replace(bonds[key], start=starts[key])
        for key in ordered
    }
