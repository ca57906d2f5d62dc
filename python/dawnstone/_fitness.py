"""Fitness by games, for any optimiser."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _pickling
from ._arguments import StrPath, complaint, one_of, plain, real, whole
from ._forking import PerProcess
from ._player import Player, source
from ._weights import Weights

GAMES_PER_THREAD = 512
"""Fewer are played before a thread has started."""


class Fitness:
    """A function from genomes, which are vectors of weights, to their scores in games of Othello.

    >>> fitness = Fitness("counter", symmetric=True, games=6400)
    >>> corners = np.eye(fitness.genes)[0]
    >>> loves, shuns = fitness([corners, -corners], seed=1)
    >>> bool(loves > shuns)
    True

    `encoding` says what a genome stands for. It is read as 32-bit floats, and its scale does not matter.

    - ``"counter"``: a weight for each square.
    - ``"local"``: a window of 5×5 weights around each square. `centre` is ``"ignored"`` or ``"worth"``.
    - ``"tuples"``: an n-tuple network of `shapes`, by default all straight pairs.

    With `symmetric`, the weights that the board's symmetries take to each other are one gene.

    Each genome plays `games` games, shared among the `opponents`, with colours alternating and a chance of
    `epsilon` that any move is random. Games against `Weights`, ``"swh"``, ``"greedy"`` and ``"random"`` are
    played 64 at a time, and are by far the fastest. A game counts in full if it is won or lost by `margin`
    discs, and a closer one in proportion.
    """

    def __init__(
        self,
        encoding: Literal["counter", "local", "tuples"] = "counter",
        *,
        symmetric: bool = False,
        centre: Literal["ignored", "worth"] | None = None,
        shapes: Sequence[str] | None = None,
        opponents: StrPath | Weights | Player | Sequence[StrPath | Weights | Player] = "swh",
        games: int = 64,
        epsilon: float = 0.1,
        margin: int = 1,
    ) -> None:
        if one_of("encoding", encoding, "counter", "local", "tuples") == "tuples" and shapes is None:
            shapes = "a1 b1", "a1 b2"
        players = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        # Each opponent is met with both colours.
        self._games = whole("games", games, max(1, 2 * len(players) - 1), 1_000_000)
        self._margin = whole("margin", margin, 1, 64)
        options = {"symmetric": bool(symmetric), "centre": centre, "shapes": shapes}
        rules: dict[str, Any] = {"games": self._games, "epsilon": real("epsilon", epsilon, 0, 1)}
        described = _arguments.data("encoding", {encoding: options})
        self._native = PerProcess(partial(_native.Trial, described, list(map(_opponent, players)), **rules))
        self._recipe = encoding, {**options, **rules, "opponents": players, "margin": margin}

    @property
    def genes(self) -> int:
        """The length of a genome."""
        return self._native.get().genes()

    def __call__(
        self, genomes: ArrayLike, seed: int | None = None, *, threads: int | None = None
    ) -> NDArray[np.float64]:
        """The score of each row of `genomes`, from 0 to 1. Higher is fitter.

        All meet the same luck, which `seed` decides, so a score does not depend on the other rows or on
        `threads`. One genome alone gives one number.
        """
        array = _arguments.numeric("genomes", genomes)
        _arguments.shaped("genomes", array, (*array.shape[:-1][:1], self.genes))
        jobs = array.size // self.genes * self._games // GAMES_PER_THREAD
        scores = self._native.get().scores(
            _genes(array), _arguments.seed(seed), self._margin, _arguments.threads(threads, jobs)
        )
        return scores.reshape(array.shape[:-1])[()]

    def weights(self, genome: ArrayLike) -> Weights:
        """The player that a genome stands for."""
        array = _arguments.shaped("genome", _arguments.numeric("genome", genome), (self.genes,))
        return Weights._of(self._native.get().decode(_genes(array)))

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self)._from_recipe, *self._recipe)

    @classmethod
    def _from_recipe(cls, encoding: Any, options: dict[str, Any]) -> Fitness:
        return cls(encoding, **options)


def _genes(array: NDArray[Any]) -> NDArray[np.float32]:
    # What is too large for 32 bits becomes infinite, and the engine names it.
    with np.errstate(over="ignore"):
        return plain(array, np.float32)


def _opponent(player: Any) -> str | _native.Weights:
    if callable(opponent := source("an opponent", player)):
        raise TypeError(complaint("an opponent", player, "a player's spec or Weights"))
    return opponent
