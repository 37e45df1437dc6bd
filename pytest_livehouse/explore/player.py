"""Plays a story through the stock steps, outside any test."""

from collections.abc import Callable, Sequence
from pathlib import Path

from livehouse import App, Simulation
from livehouse.core.errors import BadInput
from pytest_livehouse.context import ScenarioContext
from pytest_livehouse.explore.invariants import Invariant
from pytest_livehouse.explore.stories import MUTING, Breach, Move, Story
from pytest_livehouse.explore.words import own_mechanics
from pytest_livehouse.factory import HouseFactory
from pytest_livehouse.gherkin.vocabulary import readings
from pytest_livehouse.grammar.parsing import Talk, parse
from pytest_livehouse.grammar.running import run_clauses
from pytest_livehouse.plan import Plan


class Player:
    def __init__(self, app: App, root: Path, invariants: Sequence[Invariant] = ()) -> None:
        self.app, self.root, self.invariants = app, root, invariants

    def without(self, invariant: Invariant) -> "Player":
        return Player(self.app, self.root, [one for one in self.invariants if one != invariant])

    def play(
        self,
        story: Story,
        on_house: Callable[[Simulation], None] = lambda _: None,
        on_cycle: Callable[[Simulation], object] = lambda _: False,
    ) -> Breach | None:
        """Checks the invariants after each move and each cycle. It stops early if `on_cycle` says True."""
        factory = HouseFactory(Plan(app=self.app), self.root)
        with factory.closing:
            context = ScenarioContext(factory)
            factory.on_house.append(on_house)
            for text in story.givens:
                self._perform(context, "given", text)
            house = context.house
            context.look_from_here()
            done: list[Move] = []
            for move in story.moves:
                if str(move).startswith(MUTING) and all(move != MUTING + m.username for m in context.sent):
                    continue  # they have not come
                for _ in range(move if isinstance(move, int) else 1):
                    if isinstance(move, str):
                        self._perform(context, "when", move)
                    else:
                        house.run_cycles(1)
                    done.append(move if isinstance(move, str) else 1)
                    if breach := self._breach(context, Story(story.givens, ()), done):
                        return breach
                    if on_cycle(house):
                        return None
        return None

    def _breach(self, context: ScenarioContext, opening: Story, done: list[Move]) -> Breach | None:
        for invariant in self.invariants:
            try:
                for text in invariant.steps:
                    self._perform(context, "then", text)
            except BadInput as error:
                hint = "" if own_mechanics(self.app) else "\nFor your own mechanics, add --app app:app."
                raise BadInput(f"the invariant {invariant.name!r} cannot be checked: {error}{hint}") from None
            except Exception as error:
                why = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
                moves = Story((), tuple(done)).joined()
                return Breach(invariant, why or "its assert failed", Story(opening.givens, tuple(moves)))
        return None

    def _perform(self, context: ScenarioContext, keyword: str, text: str) -> None:
        found = readings(text, context.factory.show, tuple(self.app.mechanics))
        fitting = [one for one in found if keyword in one.step.keywords and not one.problem]
        if fitting:
            fitting[0].step.run(context, **fitting[0].arguments)
        elif clauses := parse(text, keyword, context.factory.show, Talk()):
            run_clauses(context, list(clauses), None)
        else:
            raise BadInput(f"no stock step, and none of a mechanic, reads: {keyword.title()} {text}")
