"""Saying the show's authored lines."""

from collections.abc import Sequence

from livehouse.core.air import About
from livehouse.core.clock import WallMs
from livehouse.core.events import Source
from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.engine import Step
from livehouse.rules.lines import authored_line
from livehouse.rules.mentions import unnamed

NAMES_IN_A_LINE = 4


def authored(step: Step, who: str, pool: str, **blanks: Text) -> Said | None:
    number, recent = step.dice(pool).below(1000), step.world.characters[who].recent_lines
    return step.airable(authored_line(step.show, who, pool, number, recent, **blanks))


def remark(
    step: Step,
    who: str,
    said: Said | None,
    emotion: str = "",
    source: Source = "rules",
    asked_wall_ms: WallMs | None = None,
    about: About | None = None,
) -> None:
    """Light talk that has passed the gate. It goes unsaid while the house is solemn."""
    if said and not step.is_solemn:
        step.air(who, said, "dialogue", source, emotion, asked_wall_ms, about=about)


def naming(
    step: Step,
    who: str,
    pool: str,
    names: Sequence[str],
    then: str = "",
    at_once: int = NAMES_IN_A_LINE,
    **blanks: Text,
) -> list[Said]:
    """As many authored lines as it takes to say all these names; after the first, from the pool `then`."""
    compiled = step.compiled

    def line(pool: str, number: int, *some: str) -> Said | None:
        viewer = compiled.address(*some)
        return step.airable(authored_line(step.show, who, pool, number, (), viewer=viewer, **blanks))

    lines: list[Said | None] = []
    for at in range(0, len(names), at_once):
        some, number = names[at : at + at_once], step.world.seq + at // at_once
        pool = then if at and then else pool
        if together := line(pool, number, *some):
            lines.append(together)
        else:  # a name that passes the gate alone may not pass beside another, or in a sentence
            lines += [line(pool, number, name) or line(pool, number, compiled.anonymous.ja) for name in some]
    return [said for said in lines if said]


def left_unnamed(step: Step, lines: Sequence[Said], names: Sequence[str]) -> list[str]:
    cast = [character.name for character in step.show.characters.values()]
    return unnamed(lines, {name: step.compiled.address(name) for name in names}, cast)


def awake(step: Step) -> list[str]:
    return [who for who in step.show.humans if not step.world.characters[who].asleep]
