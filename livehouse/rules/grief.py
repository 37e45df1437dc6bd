"""Whether a viewer's words tell of a grief, by the show's topic of that name."""

from livehouse.rules.compiled import CompiledShow
from livehouse.rules.text import fold

GRIEF = "grief"


def is_grief(compiled: CompiledShow, message: str) -> bool:
    return bool(message) and compiled.topic(fold(message)) == GRIEF
