"""Objects of the engine's that survive `fork`.

A child has none of its parent's threads, so an engine that has some would wait for them for ever. It would
also share the pipes of a player that is an outside program. So the child makes such an object again.
"""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

_inherited: list[object] = []
"""Kept, since dropping one would end the parent's programs or take a lock that its threads held."""


class PerProcess(Generic[T]):
    """What `make` gives, made once in each process. ``inherit(new, old)`` carries state into a child's."""

    def __init__(self, make: Callable[[], T], inherit: Callable[[T, T], None] | None = None) -> None:
        self._make, self._inherit = make, inherit
        self._value, self._process = make(), os.getpid()

    def get(self) -> T:
        if self._process != os.getpid():
            value = self._make()
            if self._inherit:
                self._inherit(value, self._value)
            _inherited.append(self._value)
            self._value, self._process = value, os.getpid()
        return self._value
