"""The shipped mechanics. They use only what a user's can, and hear of things in this order."""

from livehouse.engine import Mechanic
from livehouse.household.activity import start_action
from livehouse.household.bonds import Bonds
from livehouse.household.calendar import Calendar
from livehouse.household.chat.banter import Banter
from livehouse.household.chat.mechanic import Chat, claim_comment
from livehouse.household.chat.room import Room
from livehouse.household.decisions.mechanic import Decisions
from livehouse.household.diary import Diary
from livehouse.household.gifts.occasions import Occasions
from livehouse.household.gifts.pantry import Pantry
from livehouse.household.gifts.saving import Saving
from livehouse.household.happenings import Happenings
from livehouse.household.members import Members
from livehouse.household.needs import Needs
from livehouse.household.notes import Notes
from livehouse.household.pats import Pats
from livehouse.household.projects import Projects
from livehouse.household.prompting import situation
from livehouse.household.quarrels import Quarrels
from livehouse.household.scenes import Scenes
from livehouse.household.shop.goods import add_to_fund, give, use_up
from livehouse.household.shop.mechanic import Shop
from livehouse.household.showrunner.guide import Guide
from livehouse.household.showrunner.mechanic import Notices, Showrunner
from livehouse.household.sleep import Sleep
from livehouse.household.standings import Standings
from livehouse.household.stories import Stories
from livehouse.household.supporters import Supporters
from livehouse.household.thanks.mechanic import Thanks
from livehouse.household.thanks.messages import TipMessages
from livehouse.household.votes.mechanic import Votes, put_to_vote
from livehouse.household.votes.project_turns import ProjectTurns
from livehouse.household.welcomes import Welcomes

HOUSEHOLD: tuple[Mechanic, ...] = (
    Calendar(),
    Bonds(),
    Sleep(),
    Shop(),
    Supporters(),
    Quarrels(),
    Needs(),
    Happenings(),
    Projects(),
    Diary(),
    Decisions(),
    Scenes(),
    Thanks(),
    TipMessages(),
    Stories(),
    Occasions(),
    Pantry(),
    Saving(),
    Room(),
    Chat(),
    Banter(),
    Notes(),
    Members(),
    Votes(),
    ProjectTurns(),
    Pats(),
    Welcomes(),
    Standings(),
    Showrunner(),
    Notices(),
    Guide(),
)

__all__ = [
    "HOUSEHOLD",
    "add_to_fund",
    "claim_comment",
    "give",
    "put_to_vote",
    "situation",
    "start_action",
    "use_up",
]
