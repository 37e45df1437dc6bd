"""Keeps what the model noted in talk: what viewers told, and what the cast said, promised and named."""

from msgspec import Struct

from livehouse.core.clock import day_number
from livehouse.engine import Mechanic, Step, on
from livehouse.household.signals import Noted
from livehouse.rules.text import fold, quoted

_PER_VIEWER = 12  # so that one talker cannot crowd out everyone else
_FOLLOW_UP_DAYS = 2  # the rules cannot tell that they have asked already
_PROMISES = 6
_REMINDER_CYCLES = 9
_FORMS = {
    "told": (3, "{viewer} told you {text}"),
    "said": (3, "{who} told {viewer} {text}"),
    "promised": (4, "{who} promised {viewer} {text}"),
    "named": (4, "{who} and {viewer} named {text}"),
}


class Promise(Struct, frozen=True, gc=False):
    who: str
    memory_id: int  # its words are only there, and go when the memory does


class Notes(Mechanic):
    retry = True

    class State(Struct):
        promises: list[Promise] = []

    @on(Noted)
    def keep(self, step: Step, state: State, noted: Noted) -> None:
        for note in noted.notes:
            (importance, form), comment = _FORMS[note.kind], note.comment
            who = step.show.characters[note.character].name.en
            text = form.format(who=who, viewer=quoted(comment.name), text=quoted(note.text))
            about = note.text if note.text == comment.text else f"{note.text} {comment.text}"
            step.remember(importance, text, about, note.viewer_key, comment.key)
            if note.kind == "promised":
                state.promises = [*state.promises, Promise(note.character, step.world.memories_made)]
                del state.promises[:-_PROMISES]
            for memory in step.memories.of_talk_with(note.viewer_key)[:-_PER_VIEWER]:
                step.forget(memory)

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        """Now and then, until the next day is out. In every prompt, it would be all that they talked of."""
        turn, rest = divmod(step.world.cycle, _REMINDER_CYCLES)
        if rest or not state.promises:
            return None
        today = day_number(step.house_ms)
        memories = (step.memories.get(one.memory_id) for one in state.promises if one.who == who)
        if fresh := [one for one in memories if one and today - day_number(one.house_ms) <= 1]:
            memory = fresh[turn % len(fresh)]
            when = "Today" if day_number(memory.house_ms) == today else "Yesterday"
            return f"Keep your word, if you have not yet. {when} {memory.text}"
        return None


def left_off(step: Step, viewer_keys: list[str]) -> dict[str, str]:
    """For the rules' lines: the topic, or "", of each one's last visit before today that left a note."""
    today, found = day_number(step.house_ms), {}
    for key in viewer_keys:
        visited = 0
        for memory in reversed(step.memories.of_talk_with(key)):
            day = day_number(memory.house_ms)
            if day == visited or (not visited and 0 < today - day <= _FOLLOW_UP_DAYS):
                visited, found[key] = day, step.compiled.topic(fold(memory.about))
                if found[key]:
                    break
    return found
