"""Thousands of games that are stepped together on NumPy arrays."""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import complaint, instance, is_plain, whole
from ._board import Board, Start, like, start_of, wrap

MAX_RANDOM_MOVES = 100
MAX_RANDOM_MOVES_IN_ALL = 2**21


class Step(NamedTuple):
    """What a `Batch` shows after a step, with a row of each array for each game."""

    observations: NDArray[np.int8]
    """(games, size, size, 2): the pieces of the side to move, and then the other side's."""
    masks: NDArray[np.bool_]
    """(games, actions): whether each action is legal."""
    rewards: NDArray[np.float32]
    """For the side that just moved: 1 if that step ended the game as a win, −1 as a loss, and else 0."""
    terminated: NDArray[np.bool_]
    """Whether the game has ended."""
    turns: NDArray[np.int8]
    """The side to move: 0 for black and 1 for white."""


_INT8, _BOOL, _FLOAT32 = np.dtype(np.int8), np.dtype(np.bool_), np.dtype(np.float32)
_DTYPES = _INT8, _BOOL, _FLOAT32, _BOOL, _INT8


class Layout:
    """The sizes of an environment's arrays, once they are checked."""

    def __init__(self, start: Board, name: str, games: int, random_moves: int) -> None:
        self.games = games = whole(name, games, 1, _native.MAX_GAMES)
        most = min(MAX_RANDOM_MOVES, MAX_RANDOM_MOVES_IN_ALL // games)
        self.random_moves = whole("random_moves", random_moves, 0, most)
        self.shapes = (
            (games, start.size, start.size, 2),
            (games, start.action_count),
            (games,),
            (games,),
            (games,),
        )

    def blank(self) -> Step:
        return Step._make(map(np.empty, self.shapes, _DTYPES))

    def index(self, game: int) -> int:
        if not -self.games <= operator.index(game) < self.games:
            raise IndexError(f"there is no game {game}: the batch has {self.games}")
        return operator.index(game) % self.games

    def indices(self, games: ArrayLike, count: int) -> NDArray[np.uintp]:
        """`count` indices of games, in a new array. A negative one counts from the end."""
        array = _arguments.numeric("indices", games)
        if array.dtype.kind not in "iu":
            raise TypeError(f"indices has dtype {array.dtype}: expected integers")
        _arguments.shaped("indices", array, (count,))
        self.index(int(array.min()))
        self.index(int(array.max()))
        return (array.astype(np.int64) % self.games).astype(np.uintp)

    def fill(self, write: Callable[..., None], out: Step | None, *arguments: object) -> Step:
        """The arrays that ``write(*arguments, arrays)`` has filled: new ones, or those of `out`."""
        if out is None:
            write(*arguments, step := self.blank())
            return step
        if not isinstance(out, Step):
            raise TypeError(complaint("out", type(out), "a Step, such as the one that reset gave"))
        if all(map(is_plain, out, self.shapes, _DTYPES)):
            write(*arguments, out)
        else:
            targets = list(map(_target, Step._fields, out, self.shapes))
            write(*arguments, step := self.blank())
            for index, target in enumerate(targets):
                target[...] = step[index]
        return out


def _target(name: str, array: object, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array of `out`, if it can be filled."""
    target = _arguments.shaped(f"out.{name}", instance(f"out.{name}", array, np.ndarray, "an array"), shape)
    if target.dtype.kind not in ("if" if name == "rewards" else "biuf"):
        raise TypeError(f"out.{name} has dtype {target.dtype}: expected one that can hold {name}")
    if not target.flags.writeable:
        raise ValueError(f"out.{name} is read-only")
    return target


class Batch:
    """`games` games that all move at once. The caller moves for both sides, and a pass is a move.

    >>> batch = Batch("othello", 1024, seed=1)
    >>> step = batch.reset()
    >>> step = batch.step(batch.random_actions())
    >>> step.observations.shape, step.masks.shape
    ((1024, 8, 8, 2), (1024, 65))

    With `auto_reset`, a game that ends is restarted in the same step: the reward and `terminated` belong to
    the old game, and the other arrays to the new one. Without it, a finished game stays as it is and ignores
    its actions.

    Each game begins with `random_moves` random moves. `seed` decides those and `random_actions`; each game
    has a random stream of its own, so the first games of a large batch are those of a small one.

    ``batch[i]`` is a game's board, and can be assigned to. `gather` and `scatter` copy many games at once
    from and to another batch, as a tree search needs. A batch serves one call at a time.
    """

    def __init__(
        self,
        game: Start,
        games: int,
        *,
        seed: int | None = None,
        auto_reset: bool = True,
        random_moves: int = 0,
    ) -> None:
        self._start = start_of(game)
        self._layout = layout = Layout(self._start, "games", games, random_moves)
        self._native = _native.Batch(self._start._native, layout.games, layout.random_moves, bool(auto_reset))
        self.reset(seed=_arguments.seed(seed))

    def reset(
        self, *, seed: int | None = None, where: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        """Restarts all games, or those where the mask `where` is true, and returns the state of all."""
        chosen = _arguments.chosen("where", where, len(self))
        return self._layout.fill(
            self._native.reset, out, None if seed is None else _arguments.seed(seed), chosen
        )

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Plays one action in each game. If any is illegal, ValueError names its game and none is played.

        The arrays are new, unless `out` gives some to fill. Those may have any numeric dtype and any strides.
        """
        return self._layout.fill(self._native.step, out, _arguments.actions(actions, self._layout.games))

    def observe(self, *, out: Step | None = None) -> Step:
        """Returns the current state of the games, with rewards of 0."""
        return self.reset(where=np.zeros(len(self), bool), out=out)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as the others."""
        self._native.random_actions(actions := np.empty(self._layout.games, np.int64))
        return actions

    def gather(self, source: Batch, indices: ArrayLike) -> None:
        """Makes each game ``i`` a copy of ``source[indices[i]]``. An index may come more than once.

        >>> source, copies = Batch("othello", 2), Batch("othello", 3)
        >>> source[1] = "f5"
        >>> copies.gather(source, [1, 0, 1])
        >>> copies.observe().turns.tolist()
        [1, 0, 1]

        `source` must be of the same game, rule and size, and may be this batch. Only positions are copied.
        Random streams stay where they are, so copies of one game play different random moves. A game that is
        over can go only to a batch without `auto_reset`. After an error no game has changed.
        """
        indices = instance("source", source, Batch, "a Batch")._layout.indices(indices, len(self))
        self._native.gather(source._native.copy() if source is self else source._native, indices)

    def scatter(self, target: Batch, indices: ArrayLike) -> None:
        """Copies each game ``i`` to ``target[indices[i]]``, as `gather` copies the other way.

        Where an index comes more than once, the last copy stays.
        """
        indices = instance("target", target, Batch, "a Batch")._layout.indices(indices, len(self))
        (self._native.copy() if target is self else self._native).scatter(target._native, indices)

    def __len__(self) -> int:
        return self._layout.games

    def __getitem__(self, game: int) -> Board:
        return wrap(self._native.get(self._layout.index(game)))

    def __setitem__(self, game: int, board: Board | str) -> None:
        self._native.set(self._layout.index(game), like("board", board, self._start)._native)

    def __iter__(self) -> Iterator[Board]:
        return map(self.__getitem__, range(len(self)))

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _native=self._native.copy())
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games of {self._start._native.kind()}>"
