"""Players."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _arguments, _native, _pickling
from ._arguments import StrPath, complaint, instance
from ._board import Board, Move, Start, like, start_of, wrap
from ._forking import PerProcess
from ._weights import Weights

if TYPE_CHECKING:
    from ._native import _Source


class Player:
    """A player that is asked for one move at a time.

    `spec` is `Weights`, or text as on the command line: ``"random"``, ``"swh"``, ``"engine,depth=6"``, the
    path of a weights file, ``"gtp:COMMAND"`` and so on. Every call that takes a player takes those too, and
    also any function from a board to a move.

    >>> Player("greedy").choose("e6 f4 e3 f6 g5 d6 e7 f5")
    'c5'
    """

    def __init__(self, spec: StrPath | Weights, game: Start = "othello") -> None:
        if not isinstance(spec, str | os.PathLike | Weights):
            raise TypeError(complaint("spec", spec, "text such as 'engine,depth=6', or Weights"))
        self._spec = spec
        self._start = start_of(game)
        self._native = PerProcess(partial(_native.Player, source("spec", spec), self._start._native))

    def choose(self, board: Board | str, seed: int | None = None) -> str:
        """Returns the player's move. `seed` decides its random choices."""
        board = (
            like("board", board, self._start)
            if isinstance(board, str)
            else instance("board", board, Board, "a board")
        )
        return self._native.get().choose(board._native, _arguments.seed(seed))

    def __call__(self, board: Board) -> str:
        return self.choose(board)

    def new_game(self) -> None:
        """Forgets the last game, so that the next does not depend on it."""
        self._native.get().new_game()

    def __repr__(self) -> str:
        return f"Player({self._spec!r})"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), self._spec, self._start)


AnyPlayer: TypeAlias = StrPath | Weights | Player | Callable[[Any], Move]


def source(name: str, player: AnyPlayer) -> _Source:
    """What the engine makes its copies of `player` from."""
    if isinstance(player, Player):
        return source(name, player._spec)
    if isinstance(player, Weights):
        return player._native
    if isinstance(player, str):
        return player
    if isinstance(player, os.PathLike):
        # A path is a file, even one that has a player's name.
        return os.path.join(os.curdir, player)
    if not callable(player):
        raise TypeError(
            complaint(name, player, "a player's spec, Weights, or a function from a board to a move")
        )

    def ask(native: _native.Board) -> int:
        board = wrap(native)
        move = player(board)
        try:
            native.check_legal(action := board.action(move))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{name_of(player)} on {board!r}: {error}") from None
        return action

    return ask


def name_of(player: AnyPlayer) -> str:
    """Its spec as text, or else the name of its function or type."""
    if isinstance(player, Player):
        return name_of(player._spec)
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    return getattr(player, "__name__", type(player).__name__)


def names_of(players: Sequence[AnyPlayer]) -> list[str]:
    """What records call one player or two. Another program is started to ask it its name."""
    specs = [player._spec if isinstance(player, Player) else player for player in players]
    names = [_native.record_name(spec) if isinstance(spec, str) else name_of(spec) for spec in specs]
    return names if specs[0] == specs[-1] else _native.tell_apart(names)
