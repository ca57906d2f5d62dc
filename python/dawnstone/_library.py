"""Recorded games: in files, in a library, and as arrays for training."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _native, _pickling
from ._arguments import LARGEST, StrPath, complaint, instance, whole
from ._board import Board, Color, Outcome, Start, is_white, like, start_of, wanted, wrap

SAVE_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Game:
    """A game, with what is known about it."""

    board: Board
    """Its last position, which has its `moves`."""
    outcome: Outcome | None = None
    """How it ended, on the board or otherwise. None if that is not known."""
    black: str | None = None
    white: str | None = None
    event: str | None = None
    date: str | None = None
    forfeit: str | None = None
    """What the loser did, if it forfeited a game that was just played. A library does not keep this."""
    round: str | None = None
    wthor_numbers: tuple[int | None, ...] = field(default=(None, None, None), repr=False)
    """WTHOR's numbers for black, white and the event, where its files of names were missing."""

    def _key(self) -> tuple[object, ...]:
        # Equal boards may have been reached by different games.
        names = self.black, self.white, self.event, self.round, self.wthor_numbers
        return repr(self.board), self.outcome, names, self.date, self.forfeit

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())


def game_of(board: _native.Board, details: dict[str, Any]) -> Game:
    details["wthor_numbers"] = tuple(details["wthor_numbers"])
    return Game(wrap(board), **details)


def board_of(game: Game | Board | str) -> Board | str:
    return game.board if isinstance(game, Game) else game


class Reply(NamedTuple):
    """A move, and how it has fared for the side that played it."""

    move: str
    games: int
    wins: int
    draws: int
    losses: int


class Found(NamedTuple):
    """What a library knows about a position."""

    games: int
    """The games that reached it."""
    replies: list[Reply]
    """The moves that were played in it, the best first."""
    choice: str | None
    """The best move that has won, unless none has or another has clearly scored better."""


class Standing(NamedTuple):
    """A player, and how their games have ended."""

    name: str
    games: int
    score: float | None
    """Their share of the points, if any game has a result."""
    wins: int
    draws: int
    losses: int


class Examples(NamedTuple):
    """Games as arrays, with a row for each move."""

    observations: NDArray[np.int8]
    """The board before the move, as a `Batch` shows it."""
    masks: NDArray[np.bool_]
    """Whether each action was legal."""
    actions: NDArray[np.int64]
    """The move."""
    outcomes: NDArray[np.float32]
    """How the game ended for the side that moved: 1, 0 or −1, or NaN if that is not known."""
    turns: NDArray[np.int8]
    """That side: 0 for black and 1 for white."""
    games: NDArray[np.int64]
    """The game's number in the library, from 0. Split training and validation data by this."""


class _Games:
    """Not a generator, so that it can go on after a game that cannot be read."""

    def __init__(self, native: _native.Games, path: str | None = None) -> None:
        self._native = native
        self._unreported = path

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Game:
        if (fields := self._native.next()) is None:
            path, self._unreported = self._unreported, None
            if path is not None and (left_out := self._native.left_out()):
                warnings.warn(f"{path}: left out {left_out}", stacklevel=2)
            raise StopIteration
        return game_of(**fields)


def read_games(path: StrPath, game: Start | None = None) -> Iterator[Game]:
    """The games or positions of a file, in any format that the command line imports.

    The game, rule and size are as the file states them, and otherwise Othello, or freestyle on 15x15. `game`
    may name the game, or be a board that gives all three.

    A game that cannot be read raises ValueError with its line number, and you can keep iterating afterwards.
    At the end, a warning lists what was left out, such as variations, comments, or games of another rule.
    """
    os.stat(path)
    return _Games(_native.Games.read(os.fspath(path), wanted(game)), os.fspath(path))


class Library:
    """A folder of recorded games, which says in constant time how each move has fared in a position.

    ``"starter-othello"`` and ``"starter-gomoku"`` are built in. Iterating gives each `Game`, oldest first.
    `Library.create` makes a new one.

    >>> found = Library("starter-othello").query("f5")
    >>> sorted(reply.move for reply in found.replies)
    ['d6', 'f4', 'f6']
    """

    def __init__(self, path: StrPath) -> None:
        self.path = os.path.abspath(path) if os.path.exists(path) else os.fspath(path)
        self._native = _native.Library(self.path)
        self.start = wrap(self._native.start())
        """The usual start of its game, under its rule and size."""

    @classmethod
    def create(cls, path: StrPath, game: Start = "othello") -> Self:
        """Opens the library at `path`, making an empty one if there is none."""
        _native.Writer(os.fspath(path), start_of(game)._native, False).close()
        return cls(path)

    @property
    def positions(self) -> int:
        """The number of different positions in its games. Rotations and reflections count as one."""
        return self._native.position_count()

    def query(
        self,
        board: Board | str = "",
        *,
        match: Literal["position", "order"] = "position",
        player: str | None = None,
        color: Color | None = None,
        event: str | None = None,
        first_year: int | None = None,
        last_year: int | None = None,
    ) -> Found:
        """The moves that were played on `board`, in any orientation, and how they scored.

        `match` says which games count: all that reached the position, or only those with the same order of
        moves. The other arguments filter the games: by `player` (optionally with one `color`), by text in the
        name of the `event`, and by year. Part of a player's name is enough, if it matches only one player.
        """
        if color is not None and player is None:
            raise ValueError("color needs a player: it selects the games in which player had that colour")
        among = (
            player,
            None if color is None else is_white("color", color),
            event,
            None if first_year is None else whole("first_year", first_year, 0, 9999),
            None if last_year is None else whole("last_year", last_year, 0, 9999),
        )
        instance("match", match, str, "'position' or 'order'")
        found = self._native.query(like("board", board, self.start)._native, match, among)
        return Found(found["games"], [Reply(**reply) for reply in found["replies"]], found["choice"])

    def players(self) -> list[Standing]:
        """Every player that is named, those with the most games first."""
        return [Standing(**standing) for standing in self._native.players()]

    def add(self, games: Iterable[Game | Board | str]) -> int:
        """Adds games, such as another library's or `read_games`', and says how many were new.

        A duplicate of a stored game is not added, but fills in any result, name or date that the stored game
        lacks. If an error occurs, the games before it are kept. OSError is raised if another program is
        writing to the library.
        """
        if isinstance(games, str) or not isinstance(games, Iterable):
            raise TypeError(complaint("games", games, "a list of games"))
        if not os.path.exists(self.path):
            raise ValueError(
                f"{self.path} is built in, or has been removed: add its games to a library of your own"
            )
        added = 0
        saved = time.monotonic()
        try:
            with closing(_native.Writer(self.path, self.start._native, isinstance(games, Library))) as writer:
                for number, game in enumerate(games):
                    added += self._write(writer, number, game)
                    if time.monotonic() > saved + SAVE_SECONDS:
                        writer.save()
                        saved = time.monotonic()
        finally:
            self.refresh()
        return added

    def _write(self, writer: _native.Writer, number: int, game: Game | Board | str) -> bool:
        board = like(f"game {number}", board_of(game), self.start)
        game = game if isinstance(game, Game) else Game(board)
        try:
            return writer.add(board._native, game)
        except ValueError as error:
            raise ValueError(f"game {number}: {error}") from None

    def refresh(self) -> None:
        """Picks up the games that other programs have added since the library was opened."""
        self._native = _native.Library(self.path)

    def to_arrays(self) -> Examples:
        """Every move of every game, in up to 4 GiB. For more, see `iter_arrays`."""
        return self._examples(self._native.games(), 0, LARGEST)

    def iter_arrays(self, games: int = 10_000) -> Iterator[Examples]:
        """Like `to_arrays`, for so many games at a time."""
        games = whole("games", games, 1)
        stream = self._native.games()
        first = 0
        while len((examples := self._examples(stream, first, games)).games):
            yield examples
            first = int(examples.games[-1]) + 1

    def _examples(self, stream: _native.Games, first: int, games: int) -> Examples:
        flat = Examples(**stream.rows(first, games))
        return flat._replace(
            observations=flat.observations.reshape(-1, self.start.size, self.start.size, 2),
            masks=flat.masks.reshape(-1, self.start.action_count),
        )

    def __len__(self) -> int:
        return self._native.game_count()

    def __iter__(self) -> Iterator[Game]:
        return _Games(self._native.games())

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<Library {self.path!r}: {len(self)} games of {self.start._native.kind()}>"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), self.path)
