"""Writing TOML, which the standard library only reads. Settings and networks reach the engine in it."""

import json
import numbers
import os
from collections.abc import Mapping

from ._arguments import complaint


def document(table: Mapping[str, object]) -> str:
    """A line for each key, so that an error which quotes its line shows the key. None is left out."""
    return "\n".join(_pairs(table))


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
            return "{\n" + ",\n".join(_pairs(value)) + "}"
        case list() | tuple():
            return "[" + ", ".join(_value(key, item) for item in value) + "]"
    raise TypeError(complaint(key, value, "a number, a string, a list or a dict"))
