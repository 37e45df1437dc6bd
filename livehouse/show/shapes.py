"""Turns tables into a `Show`. msgspec's errors leave out a table's keys, so this finds the field itself."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from livehouse.core.errors import unknown
from livehouse.core.show import ClockTime, Colour, MonthDay, Show, Text
from livehouse.show.problems import Field, Problem, require_known

_FORMS: dict[Any, str] = {
    ClockTime: 'a time in quotes, from "00:00" to "23:59"',
    Colour: 'a colour in quotes, such as "#38232e"',
    MonthDay: 'a month and day in quotes, such as "12-25"',
}
_TOML_WORDS = {
    "`object`": "a table",
    "`array`": "a list",
    "`str`": "text in quotes",
    "`int`": "a whole number",
}


def to_show(data: dict[str, Any]) -> Show:
    show: Show = convert(data, Show, ())
    return show


def convert(value: Any, shape: Any, field: Field) -> Any:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        for step, part, part_shape in _parts(value, shape, field):
            convert(part, part_shape, (*field, step))
        raise Problem(field, _cause(value, shape, str(error))) from None


def _parts(value: Any, shape: Any, field: Field) -> Iterator[tuple[str | int, Any, Any]]:
    if get_origin(shape) is Annotated or type(None) in get_args(shape):
        shape = get_args(shape)[0]
    origin, inner = get_origin(shape), get_args(shape)
    if isinstance(value, dict) and origin is dict:
        for key, part in value.items():
            if choices := get_args(inner[0]):
                require_known((*field, key), "id (these are fixed)", key, choices)
            yield key, part, inner[1]
    elif isinstance(value, dict) and isinstance(shape, type) and issubclass(shape, msgspec.Struct):
        shapes = {each.name: each.type for each in msgspec.structs.fields(shape)}
        for key, part in value.items():
            require_known((*field, key), "field", key, shapes)
            yield key, part, shapes[key]
    elif isinstance(value, list) and origin is tuple:
        if inner[-1] is ...:
            inner = inner[:1] * len(value)
        if len(inner) == len(value):
            yield from zip(range(len(value)), value, inner, strict=True)


def _cause(value: Any, shape: Any, message: str) -> object:
    if get_origin(shape) is Literal and isinstance(value, str):
        return unknown("value", value, filter(None, get_args(shape)))
    if shape in _FORMS:
        return f"must be {_FORMS[shape]}"
    if shape is Text and not isinstance(value, dict):
        return 'must have both languages, as in { ja = "かご", en = "basket" }'
    if isinstance(value, dict) and get_origin(shape) is tuple:
        return 'must be a list. A name with a dot in it needs quotes, as in "do.cook" = [...]'
    for word, plain in _TOML_WORDS.items():
        message = message.replace(word, plain)
    return message
