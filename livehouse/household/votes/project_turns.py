"""Puts the next turn of someone's project to chat."""

from msgspec import Struct

from livehouse.engine import Mechanic, Step, on
from livehouse.household import projects
from livehouse.household.votes.mechanic import BallotWanted, VoteDecided
from livehouse.household.votes.questions import MOST_OPTIONS, Ballot, Option, is_tied_up


class ProjectTurns(Mechanic):
    retry = True

    class State(Struct, omit_defaults=True):
        offered: projects.Fork | None = None

    @on(BallotWanted)
    def offer(self, step: Step, state: State, wanted: BallotWanted) -> None:
        state.offered = fork = next(
            (one for one in projects.forks(step) if not is_tied_up(step, one.who)), None
        )
        if fork:
            options = {str(at): Option(way) for at, way in enumerate(fork.ways[:MOST_OPTIONS])}
            wanted.ballots.append(Ballot(self.name, fork.question, options, fork.who))

    @on(VoteDecided)
    def take(self, step: Step, state: State, decided: VoteDecided) -> None:
        if decided.question == self.name and state.offered:
            projects.choose(step, state.offered, int(decided.option), by_viewers=decided.votes > 0)
            state.offered = None
