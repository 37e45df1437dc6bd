"""Just enough of the protobuf wire format to pick fields out of a message by number."""

from livehouse.core.errors import BadInput

Fields = dict[int, int | bytes]
_FIXED_BYTES = {1: 8, 5: 4}
# What a byte is worth at each place in a varint. Looking it up is twice as quick as the arithmetic.
_WORTH = [[low << shift for low in range(128)] * 2 for shift in range(0, 70, 7)]


def read_fields(data: bytes, every: list[tuple[int, int | bytes]] | None = None) -> Fields:
    """The last value of each field. `every`, if given, collects the repeated ones too."""
    fields: Fields = {}
    at, end = 0, len(data)
    value: int | bytes
    try:
        while at < end:
            # Most tags and lengths are one byte, and a call for each would halve the speed.
            tag = data[at]
            at += 1
            if tag > 127:
                tag, at = _varint(data, at - 1)
            wire_type = tag & 7
            if wire_type == 0 or wire_type == 2:
                value = data[at]
                at += 1
                if value > 127:
                    value, at = _varint(data, at - 1)
                if wire_type:
                    start, at = at, at + value
                    value = data[start:at]
            else:
                start, at = at, at + _FIXED_BYTES[wire_type]
                value = data[start:at]
            fields[tag >> 3] = value
            if every is not None:
                every.append((tag >> 3, value))
    except (IndexError, KeyError):
        at = -1
    if at != end:
        raise BadInput("the protobuf payload is cut short or damaged")
    return fields


def read_numbers(data: bytes, number: int) -> list[int]:
    """A repeated integer field, packed or not."""
    every: list[tuple[int, int | bytes]] = []
    read_fields(data, every)
    found = []
    for value in (value for field, value in every if field == number):
        if isinstance(value, int):
            found.append(value)
            continue
        at = 0
        while at < len(value):
            try:
                one, at = _varint(value, at)
            except IndexError:
                raise BadInput("a packed protobuf field is cut short") from None
            found.append(one)
    return found


def integer(fields: Fields, number: int) -> int:
    """Zero if absent, or negative: no count, price or id that we read may be."""
    value = fields.get(number)
    return value if type(value) is int and value < 0x8000_0000_0000_0000 else 0


def text(fields: Fields, number: int) -> str:
    value = fields.get(number)
    return value.decode(errors="replace") if type(value) is bytes else ""


def nested(fields: Fields, number: int) -> Fields:
    value = fields.get(number)
    return read_fields(value) if type(value) is bytes else {}


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for worth in _WORTH:
        byte = data[at]
        at += 1
        value += worth[byte]
        if byte < 128:
            return value, at
    raise IndexError
