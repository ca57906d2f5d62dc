"""Pickles of the engine's objects: a version, and the arguments that make the object again."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Reduced: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]

VERSION = 1


def reduced(make: Callable[..., Any], *arguments: object) -> Reduced:
    return restore, (VERSION, make, arguments)


def restore(version: int, make: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """Every pickle names this function, so it must keep its name and its place."""
    if version > VERSION:
        raise ValueError(
            f"the pickle is of version {version}, and this release reads up to version {VERSION}"
        )
    return make(*arguments)
