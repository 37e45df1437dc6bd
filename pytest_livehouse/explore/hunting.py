"""Has Hypothesis look for a story that breaks an invariant, and shrink it."""

from contextlib import suppress
from functools import cache

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings

from pytest_livehouse.explore.player import Player
from pytest_livehouse.explore.stories import Breach, Story, stories
from pytest_livehouse.explore.words import own_words

MOST_SHRINKS = 250  # a count and not a time, so that a seed gives the same story on any machine


class _Breached(Exception):
    pass


class _Enough(BaseException):
    """Hypothesis lets this through."""


def hunt(player: Player, hunt_seed: int, examples: int, most_cycles: int) -> list[Breach]:
    """It goes on without each invariant that breaks, so that one cannot hide another."""
    breaches = []
    while breach := _hunt(player, hunt_seed, examples, most_cycles):
        breaches.append(breach)
        player = player.without(breach.invariant)
    return breaches


def _hunt(player: Player, hunt_seed: int, examples: int, most_cycles: int) -> Breach | None:
    found: list[Breach] = []
    shrinks, play = 0, cache(player.play)  # many of its choices come to the same story

    @seed(hunt_seed)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(stories(player.app, most_cycles, own_words(player.app, player.root)))
    def holds(story: Story) -> None:
        nonlocal shrinks
        if (shrinks := shrinks + bool(found)) > MOST_SHRINKS:
            raise _Enough
        breach = play(story)
        if breach and (not found or breach.invariant == found[0].invariant):
            found.append(breach)
            raise _Breached

    with suppress(_Breached, _Enough):
        holds()
    return trimmed(player, min(found, key=lambda one: one.story.size)) if found else None


def trimmed(player: Player, breach: Breach) -> Breach:
    """Leaves out each step that the breach does not need."""
    while True:
        givens, moves = breach.story
        shorter = [Story(givens[:at] + givens[at + 1 :], moves) for at in range(len(givens))]
        shorter += [Story(givens, moves[:at] + moves[at + 1 :]) for at in range(len(moves))]
        again = (player.play(story) for story in shorter)
        if not (better := next((one for one in again if one and one.invariant == breach.invariant), None)):
            return breach
        breach = better
