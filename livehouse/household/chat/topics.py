"""What a viewer's words are about, as far as the rules can tell. It picks their lines and their faces."""

from livehouse.household.chat.selection import Thread
from livehouse.rules.compiled import GRIEF, CompiledShow

CONSOLING = "consoling"  # whatever someone says for a while after telling of a grief
SOLEMN = (GRIEF, CONSOLING, "unwell", "lonely")
PARTING = ("good_night", "goodbye")


def topic_of(compiled: CompiledShow, thread: Thread) -> str:
    """The first that is solemn, or else the last."""
    topic = ""
    for one in thread:
        if (topic := one.topic or compiled.topic(one.folded) or topic) in SOLEMN:
            break
    return topic
