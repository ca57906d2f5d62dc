"""Players that are nothing but weights."""

from __future__ import annotations

import os
import zlib
from typing import Self

from . import _native, _pickling
from ._arguments import StrPath, instance, read_weights


class Weights:
    """A player of Othello or Gomoku that looks one move ahead with weights. It serves wherever a player does.

    It is made by `Fitness.weights`, by an `Evolution`, or from the `text` of a weights file. A notebook shows
    it as a heat map.
    """

    def __init__(self, text: str) -> None:
        self._native = _native.Weights(instance("text", text, str, "the text of a weights file"))

    @classmethod
    def _of(cls, native: _native.Weights) -> Self:
        weights = object.__new__(cls)
        weights._native = native
        return weights

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The weights in a file of Dawnstone's or of the Othello league's."""
        try:
            return cls(read_weights(path).decode("utf-8-sig"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def save(self, path: StrPath) -> None:
        """Writes a weights file, whose path is then a player's name.

        An existing weights file is overwritten. Any other file, or a file that belongs to an evolution run,
        raises FileExistsError.
        """
        self._native.save(os.fspath(path))

    def svg(self) -> str:
        """The weights as a heat map."""
        return self._native.heat_map()

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Weights {zlib.crc32(str(self).encode()):08x}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Weights) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), str(self))
