"""Evolving players: with the built-in optimisers, or with `Fitness` and your own.

>>> evolution = Evolution("best-local", games=50_000, seed=1)
>>> history = evolution.run()
>>> history[-1].mean > history[0].mean
True
"""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import StrPath, one_of, whole
from ._fitness import GAMES_PER_THREAD, Fitness
from ._sharing import Sharing
from ._weights import Weights

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Evolution", "Fitness", "Generation", "Weights"]


class Generation(NamedTuple):
    """How a generation did."""

    generation: int
    """Its number, from 1."""
    stage: Literal["points", "games", "custom"]
    """What its fitness was: set positions, games, or what was given to `Evolution.advance`."""
    games: int
    """The games of the run so far."""
    highest: float
    """Its highest fitness, luck included."""
    mean: float
    score: float | None
    """The share of its games that it won."""


class Evolution:
    """A population that is being evolved.

    `settings` is ``"classic"``, ``"best-local"``, ``"best"``, ``"generalist"``, or the path of a settings
    file. `changes` are that file's keys, with a dict for a table:
    ``games=10**6, seed=1, fitness={"opponents": ["population"]}``.

    With ``game="gomoku"``, the preset is ``"generalist"``, and `rule` and `size` are among the keys.

    With a `folder`, the run keeps its settings, log, checkpoint and best player there, as the command line
    does.

    The same settings give the same result on any number of threads and on any Dask cluster.
    """

    def __init__(
        self,
        settings: StrPath | None = None,
        *,
        folder: StrPath | None = None,
        game: Literal["othello", "gomoku"] | None = None,
        **changes: object,
    ) -> None:
        for_gomoku = game is not None and one_of("game", game, "othello", "gomoku") == "gomoku"
        if settings is None:
            settings = "generalist" if for_gomoku else "classic"
        is_preset = (
            isinstance(settings, str) and not os.path.splitext(settings)[1] and not os.path.isfile(settings)
        )
        text = _native.settings_text(str(settings) if is_preset else None, os.fspath(settings), for_gomoku)
        if "games" in changes:
            changes["games"] = whole("games", changes["games"])
        if "seed" in changes:
            changes["seed"] = _arguments.seed(changes["seed"])
        path = None if folder is None else os.fspath(folder)
        base = tomllib.loads(text)
        changed = _changed(base, changes)
        # A file's header is no setting. Another format's or version's stays in, and is refused.
        if changed["format"] == base["format"]:
            del changed["format"]
        if changed["version"] in range(1, base["version"] + 1):
            del changed["version"]
        if game is not None and "encoding" not in changes and for_gomoku != ("lines" in base["encoding"]):
            raise ValueError(f"{settings}: these settings are not for {game}")
        self._native = _native.Evolution(_arguments.data("changes", changed), path)

    @classmethod
    def resume(cls, folder: StrPath, games: int | None = None) -> Self:
        """Resumes the run in `folder`, with a new budget of games if `games` is given."""
        evolution = object.__new__(cls)
        budget = None if games is None else whole("games", games)
        evolution._native = _native.Evolution.resume(os.fspath(folder), budget)
        return evolution

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of everything that decides the run."""
        return tomllib.loads(self._native.settings())

    @property
    def generations(self) -> int:
        """The generations that have been tested."""
        return self._native.generations()

    @property
    def games(self) -> int:
        """The games that they played."""
        return self._native.games()

    @property
    def best(self) -> Weights:
        """The result so far."""
        return Weights._of(self._native.best())

    @property
    def genomes(self) -> NDArray[np.float32]:
        """The generation that is to be tested next, with a row for each individual."""
        return self._native.genomes().reshape(self._native.population(), -1)

    def run(
        self,
        generations: int | None = None,
        *,
        each: Callable[[Generation], object] | None = None,
        threads: int | None = None,
        client: Client | None = None,
    ) -> list[Generation]:
        """Runs this many `generations`, or until the games are used up, and calls `each` after every one.

        With a `client`, each generation's individuals are shared among the cluster's threads. After Ctrl-C
        the finished generations are kept, and the run can go on.
        """
        most = _arguments.LARGEST if generations is None else whole("generations", generations)
        threads = _arguments.threads(threads, self._native.generation_games() // GAMES_PER_THREAD)
        sharing = None if client is None else Sharing(client, self._native)
        history: list[Generation] = []
        try:
            while len(history) < most:
                if self._native.needs_a_person():
                    raise ValueError("the opponent is a person: resume with `dawnstone othello evolve`")
                if sharing and self._native.plays_next():
                    row = self._native.finish(sharing.marks(most - len(history)), threads)
                else:
                    row = self._native.step(threads)
                if row is None:
                    break
                history.append(Generation(**row))
                if each:
                    each(history[-1])
        finally:
            self._native.save()
        return history

    def test(self, *, threads: int | None = None) -> dict[str, float]:
        """The score of `best` against each opponent of ``[test]``, which take no part in selection.

        A run in a folder also keeps such scores in ``tests.csv`` as it goes.
        """
        return dict(self._native.test(_arguments.threads(threads, _arguments.LARGEST)))

    def advance(self, fitness: ArrayLike) -> Generation:
        """Makes the next generation from your own fitness for each row of `genomes`. Higher is fitter."""
        population = self._native.population()
        array = _arguments.shaped("fitness", _arguments.numeric("fitness", fitness), (population,))
        return Generation(**self._native.advance(array.astype(float).tolist()))

    def save(self) -> None:
        """Saves the run to its folder, if it has one. This also happens every second, and when `run` ends."""
        self._native.save()

    def __repr__(self) -> str:
        return f"<Evolution after {self.generations} generations and {self.games} games>"


def _changed(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(table)
    for key, value in changes.items():
        old = table.get(key)
        both_tables = isinstance(old, Mapping) and isinstance(value, Mapping)
        # These two hold one kind each, so another kind takes the old one's place.
        is_other_kind = both_tables and key in ("encoding", "optimizer") and set(value) - set(table[key])
        merged[key] = _changed(table[key], value) if both_tables and not is_other_kind else value
    return merged
