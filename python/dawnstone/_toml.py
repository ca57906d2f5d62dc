"""Writing TOML, which the standard library only reads. Settings and networks reach the engine in it."""

import json
import numbers
import os
import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from ._arguments import complaint

T = TypeVar("T")


def give(table: Mapping[str, object], read: Callable[[str], T]) -> T:
    """What `read` makes of the table's text, from which None is left out.

    Each key has a line, so an error that quotes its line shows the key. The line's number would mean nothing
    to the user, and is dropped.
    """
    text = "\n".join(_pairs(table))
    try:
        return read(text)
    except ValueError as error:
        raise ValueError(re.sub(r"^line \d+: ", "", str(error))) from None


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(key)} = {_value(key, value)}" for key, value in table.items() if value is not None]


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise TypeError(complaint("a key", key, "a string"))
    return key if key.isascii() and key.isidentifier() else _value(key, key)


def _value(key: str, value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str() | os.PathLike():
            return json.dumps(os.fspath(value), ensure_ascii=False)
        case numbers.Integral():
            return str(int(value))
        case numbers.Real():
            return repr(float(value))
        case Mapping():
            return "{\n" + ",\n".join(_pairs(value)) + "\n}"
        case list() | tuple():
            return "[" + ", ".join(_value(key, item) for item in value) + "]"
    raise TypeError(complaint(key, value, "a number, a string, a list or a dict"))
