"""The drift of the stats, and what is done at once when one runs out."""

from livehouse.core.events import CycleStarted
from livehouse.engine import Mechanic, Step, on
from livehouse.household import activity, speech
from livehouse.rules import needs


class Needs(Mechanic):
    retry = True

    @on(CycleStarted)
    def drift(self, step: Step, _: object, cycle: CycleStarted) -> None:
        for who, resident in step.world.characters.items():
            starving, spent = not resident.hunger, not resident.energy
            needs.drift(resident, step.rules)
            if starving or (spent and not resident.asleep):
                _emergency(step, who, "eat" if starving else "sleep")
            elif resident.asleep:
                activity.go_on(step, who, "rules")


def _emergency(step: Step, who: str, action_id: str) -> None:
    resident, hungry = step.world.characters[who], action_id == "eat"
    resident.emotion = "hungry" if hungry else "tired"
    if resident.pet:
        step.sound(who, "whine" if hungry else "yawn", "emergency")
    elif said := speech.authored(step, who, "hungry" if hungry else "exhausted"):
        step.air(who, said, "emergency", "rules")
    activity.begin(step, who, action_id, "rules")
    resident.held_until_cycle = step.world.cycle + 1
