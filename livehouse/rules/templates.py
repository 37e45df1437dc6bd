"""Fills in a prompt's blanks as `str.format` does, without reading its prose again each time."""

from collections.abc import Callable
from functools import partial
from string import Formatter


def filler(template: str) -> Callable[..., str]:
    """Call it with the blanks, by name."""
    prose, fields = [], []
    for text, name, spec, conversion in Formatter().parse(template):
        prose.append(text)
        field = f"{name}!{conversion}" if conversion else name
        fields.append("{}" if name is None else f"{{}}{{{field}:{spec}}}")
    return partial("".join(fields).format, *prose)
