"""Fitness by games, for any optimiser."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _pickling
from ._arguments import StrPath, complaint, one_of, plain, real, whole
from ._board import Board, Start, like, start_of
from ._forking import PerProcess
from ._library import Game, board_of
from ._player import Player, source
from ._weights import Weights

GAMES_PER_THREAD = 512
"""Fewer are played before a thread has started."""


class Fitness:
    """A function from genomes, which are vectors of weights, to their scores in games.

    >>> fitness = Fitness("counter", symmetric=True, games=6400)
    >>> corners = np.eye(fitness.genes)[0]
    >>> loves, shuns = fitness([corners, -corners], seed=1)
    >>> bool(loves > shuns)
    True

    `encoding` says what a genome stands for. It is read as 32-bit floats, and its scale does not matter.

    - ``"counter"``: a weight for each square.
    - ``"local"``: a window of 5×5 weights around each square. `centre` is ``"ignored"`` or ``"worth"``.
    - ``"tuples"``: an n-tuple network of `shapes`, by default all straight pairs.
    - ``"lines"``: Gomoku's weights for line patterns. The others are Othello's. `start` is an empty board
      with another rule or size.

    With `symmetric`, weights that are equivalent under the board's symmetries share one gene.

    Each genome plays `games` games, shared among the `opponents`, with colours alternating and a chance of
    `epsilon` that any move is random. Games against `Weights`, ``"swh"``, ``"greedy"`` and ``"random"`` are
    played 64 at a time, and are by far the fastest. A game counts in full if it is won or lost by `margin`
    discs, and a closer one in proportion.

    With the opponent ``"population"``, each genome plays every genome of the same call, itself included.

    Each pair of games starts from one of the `openings`, followed by `random_moves` random moves. Counters
    and tuples search `depth` plies. In Othello, a player that is left with fewer than `fewest_discs` discs
    loses at once, if the board has at least four times that many.
    """

    def __init__(
        self,
        encoding: Literal["counter", "local", "tuples", "lines"] = "counter",
        *,
        symmetric: bool = False,
        centre: Literal["ignored", "worth"] | None = None,
        shapes: Sequence[str] | None = None,
        opponents: StrPath | Weights | Player | Sequence[StrPath | Weights | Player] | None = None,
        games: int = 64,
        epsilon: float = 0.1,
        margin: int = 1,
        openings: Iterable[Game | Board | str] = (),
        random_moves: int = 0,
        depth: int = 1,
        fewest_discs: int = 1,
        start: Start | None = None,
    ) -> None:
        if one_of("encoding", encoding, "counter", "local", "tuples", "lines") == "tuples" and shapes is None:
            shapes = "a1 b1", "a1 b2"
        board = start_of(("gomoku" if encoding == "lines" else "othello") if start is None else start)
        if opponents is None:
            opponents = "evolved-generalist" if encoding == "lines" else "swh"
        if isinstance(openings, str):
            raise TypeError(complaint("openings", openings, "a list of boards"))
        boards = [like(f"opening {number}", board_of(game), board) for number, game in enumerate(openings)]
        players = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        # Each opponent is met with both colours.
        self._games = whole("games", games, max(1, 2 * len(players) - 1), 1_000_000)
        self._margin = whole("margin", margin, 1, 64)
        options = {"symmetric": bool(symmetric), "centre": centre, "shapes": shapes}
        # Line patterns are the same in every direction, so there is nothing to tie.
        own_options = {**options, "symmetric": None} if encoding == "lines" else options
        rules: dict[str, Any] = {
            "games": self._games,
            "epsilon": real("epsilon", epsilon, 0, 1),
            "random_moves": whole("random_moves", random_moves, 0, 40),
            "depth": whole("depth", depth, 1, 1 if encoding in ("local", "lines") else 6),
            "fewest_discs": whole("fewest_discs", fewest_discs, 1, 1 if encoding == "lines" else 10),
        }
        others = [_opponent(player) for player in players if not _is_population(player)]
        self._others = len(others)
        self._plays_itself = len(others) < len(players)
        self._native = PerProcess(
            partial(
                _native.Trial,
                board._native,
                _arguments.data("encoding", {encoding: own_options}),
                others,
                [opening._native for opening in boards],
                {**rules, "population": self._plays_itself},
            )
        )
        self._recipe = (
            encoding,
            {**options, **rules, "opponents": players, "margin": margin, "openings": boards, "start": board},
        )

    @property
    def genes(self) -> int:
        """The length of a genome."""
        return self._native.get().genes()

    def __call__(
        self, genomes: ArrayLike, seed: int | None = None, *, threads: int | None = None
    ) -> NDArray[np.float64]:
        """The score of each row of `genomes`, from 0 to 1. Higher is fitter.

        All genomes play with the same random numbers, which `seed` decides. So a score does not depend on
        `threads`, or on the other rows unless they are opponents. A single genome gives a single number.
        """
        return self._scores(genomes, seed, threads, by_opponent=False)[..., 0][()]

    def by_opponent(
        self, genomes: ArrayLike, seed: int | None = None, *, threads: int | None = None
    ) -> NDArray[np.float64]:
        """Like calling it, but with a column of scores for each opponent, and ``"population"`` last.

        >>> fitness = Fitness("counter", opponents=["swh", "population"], games=256)
        >>> fitness.by_opponent(np.eye(fitness.genes)[:3], seed=1).shape
        (3, 4)
        """
        return self._scores(genomes, seed, threads, by_opponent=True)

    def _scores(
        self, genomes: ArrayLike, seed: int | None, threads: int | None, *, by_opponent: bool
    ) -> NDArray[np.float64]:
        array = _arguments.numeric("genomes", genomes)
        _arguments.shaped("genomes", array, (*array.shape[:-1][:1], self.genes))
        rows = array.size // self.genes
        opponents = self._others + rows * self._plays_itself
        if self._games < 2 * opponents - 1:
            raise ValueError(
                f"games is {self._games}: expected at least {2 * opponents}, "
                f"two for each of {opponents} opponents"
            )
        threads = _arguments.threads(threads, rows * self._games // GAMES_PER_THREAD)
        scores = self._native.get().scores(
            _genes(array), _arguments.seed(seed), self._margin, by_opponent, threads
        )
        return scores.reshape(*array.shape[:-1], opponents if by_opponent else 1)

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


def _is_population(player: object) -> bool:
    return isinstance(player, str) and player.strip().lower() == "population"


def _opponent(player: Any) -> str | _native.Weights:
    if callable(opponent := source("an opponent", player)):
        raise TypeError(complaint("an opponent", player, "a player's spec or Weights"))
    return opponent
