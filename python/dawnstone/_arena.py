"""Matches and self-play, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _arguments, _cluster, _native
from ._arguments import StrPath, complaint, real, whole
from ._board import Board, Outcome, Start, like, start_of, wrap
from ._library import Game, Library, board_of
from ._player import AnyPlayer, names_of, source

if TYPE_CHECKING:
    from distributed import Client


class Played(NamedTuple):
    """A game that a worker has played."""

    number: int
    board: Board | None
    """None unless it is wanted."""
    outcome: Outcome
    forfeit: str | None
    ending: int
    """A key of the last position, which mirror images share."""


class MatchResult(NamedTuple):
    """How a match went for its first player."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    """Its share of the points, from 0 to 1."""
    elo: float
    elo_error: float
    """Half the width of the 95% interval of `elo`."""
    forfeits: int
    """The games that either side forfeited, by failing or by making an illegal move."""
    sprt: bool | None
    """Whether the SPRT accepted the higher Elo hypothesis. None without `sprt`, or if it is undecided."""
    seed: int


class SelfPlayResult(NamedTuple):
    """What came of self-play."""

    games: int
    added: int
    """The games that were new to the library."""
    seed: int


@dataclass(frozen=True)
class _Series:
    """All that decides each game of a series, in a form that can be sent to a worker."""

    players: tuple[AnyPlayer, ...] = field(repr=False)
    """Dask logs a task that fails, and another program's command line may hold a secret."""
    openings: list[Board]
    random_moves: int | None
    epsilon: float
    seed: int

    def plan(self) -> dict[str, Any]:
        return {
            "players": [source("a player", player) for player in self.players],
            "openings": [board._native for board in self.openings],
            "random_moves": self.random_moves,
            "epsilon": self.epsilon,
            "seed": self.seed,
        }

    def threads(self, asked: int | None, games: int) -> int:
        """With several games at once, a function would be asked in an order that does not repeat."""
        return _arguments.threads(
            1 if asked is None and any(map(callable, self.plan()["players"])) else asked, games
        )

    def names(self, client: Client | None) -> list[str]:
        """What records call the players. With a cluster, other programs are there and may not be here."""
        if client is None or not any(
            isinstance(spec, str) and ":" in spec for spec in self.plan()["players"]
        ):
            return names_of(self.players)
        [names] = _cluster.in_stretches(client, 1, lambda first, end: partial(self.names, None))
        return names

    def stretch(self, first: int, end: int, with_boards: bool) -> list[Played]:
        """A worker's task."""
        played: list[Played] = []

        def keep(
            number: int, board: _native.Board, outcome: Outcome, forfeit: str | None, ending: int
        ) -> None:
            played.append(Played(number, wrap(board) if with_boards else None, outcome, forfeit, ending))

        _native.play_games(self.plan(), first, end, 1, keep)
        return played

    def on_cluster(self, client: Client, games: int, with_boards: bool) -> Generator[Played]:
        stretches = _cluster.in_stretches(
            client, games, lambda first, end: partial(self.stretch, first, end, with_boards)
        )
        with closing(stretches):
            for stretch in stretches:
                yield from stretch


def _game(names: list[str], number: int, board: Board, outcome: Outcome, forfeit: str | None) -> Game:
    black, white = (names[-1], names[0]) if number % 2 else (names[0], names[-1])
    return Game(board, outcome, black, white, forfeit=forfeit)


def _openings(start: Board, openings: Iterable[Game | Board | str] | None) -> list[Board]:
    if isinstance(openings, str) or not isinstance(openings, Iterable | None):
        raise TypeError(complaint("openings", openings, "a list of boards, or read_games(path)"))
    boards = [
        like(f"opening {i}", board_of(board), start)
        for i, board in enumerate([start] if openings is None else openings)
    ]
    for number, board in enumerate(boards):
        if board.is_over:
            raise ValueError(f"opening {number} is a game that is over: expected an unfinished one")
    if not boards:
        raise ValueError("openings is empty: expected at least one board")
    return boards


def match(
    a: AnyPlayer,
    b: AnyPlayer,
    games: int = 100,
    *,
    game: Start = "othello",
    openings: Iterable[Game | Board | str] | None = None,
    epsilon: float = 0.0,
    sprt: tuple[float, float] | None = None,
    seed: int | None = None,
    each: Callable[[Game], object] | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> MatchResult:
    """Plays `a` against `b`: specs such as ``"engine,depth=4"``, `Weights`, or functions from board to move.

    Games are played in pairs from each of `openings` in turn, and `a` is black in the first of a pair.
    `epsilon` is the probability that a move is replaced by a random one. ``sprt=(low, high)`` runs a
    sequential probability ratio test, which ends the match once it is clear whether `a`'s Elo advantage is
    nearer `low` or `high`.

    `each` is called with every game, in order. In those games another program has the name that it reports,
    and two players with the same name get ``(1)`` and ``(2)`` after it. Your functions are called on your own
    thread, one at a time. If a player is a function, the games are played one after another unless you set
    `threads`.

    With depth or node limits, the same `seed` gives the same match on any number of `threads`, and on any
    Dask cluster (`client`). A warning is issued if many games are repeats or mirror images of others.

    >>> match("situation", "random", 100, seed=1).score > 0.8
    True
    """
    games = whole("games", games, 1)
    boards = _openings(start_of(game), openings)
    series = _Series((a, b), boards, None, real("epsilon", epsilon, 0, 1), _arguments.seed(seed))
    if sprt is not None and not (isinstance(sprt, tuple | list) and len(sprt) == 2):
        raise TypeError(complaint("sprt", sprt, "two Elo differences, such as (0, 10)"))
    tally = _native.Tally(sprt and (sprt[0], sprt[1]))
    names = series.names(client) if each else []

    def count(number: int, board: Board | None, outcome: Outcome, forfeit: str | None, ending: int) -> bool:
        if each and board:
            each(_game(names, number, board, outcome, forfeit))
        return tally.add(number, outcome, forfeit is not None, ending)

    def count_native(
        number: int, board: _native.Board, outcome: Outcome, forfeit: str | None, ending: int
    ) -> bool:
        return count(number, each and wrap(board), outcome, forfeit, ending)

    if client is None:
        seats = series.threads(threads, games)
        _native.play_games(series.plan(), 0, games, seats, count_native, watched=each is not None)
    else:
        with closing(series.on_cluster(client, games, each is not None)) as results:
            any(count(*played) for played in results)
    if warning := tally.warning():
        warnings.warn(f"{warning}: use openings or epsilon", stacklevel=2)
    return MatchResult(**tally.totals(), seed=series.seed)


def selfplay(
    library: StrPath | Library,
    games: int = 100,
    *,
    player: AnyPlayer = "engine,nodes=20000",
    game: Start | None = None,
    openings: Iterable[Game | Board | str] | None = None,
    random_moves: int | None = None,
    epsilon: float = 0.0,
    seed: int | None = None,
    each: Callable[[Game], object] | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> SelfPlayResult:
    """Has `player` play itself, and adds the games to `library`, which is made if it is missing.

    `game` is by default the library's, or Othello. A game begins with `random_moves` random moves: by default
    10 in Othello, 5 in Gomoku, and none after `openings`. The rest is as for `match`. Ctrl-C keeps the
    finished games.

    With a Dask `client`, the workers send their games back and this process writes them, in order. The player
    then cannot read from the library that is being written.
    """
    path = os.fspath(library)
    games = whole("games", games, 1)
    if game is None:
        game = Library(path).start if os.path.isdir(path) and os.listdir(path) else "othello"
    if random_moves is not None or openings is not None:
        random_moves = whole("random_moves", random_moves or 0, 0, 1000)
    boards = _openings(start_of(game), openings)
    series = _Series((player,), boards, random_moves, real("epsilon", epsilon, 0, 1), _arguments.seed(seed))
    names = series.names(client)

    def told(number: int, board: Board, outcome: Outcome, forfeit: str | None) -> Game:
        played = _game(names, number, board, outcome, forfeit)
        if each:
            each(played)
        return played

    def tell(number: int, board: _native.Board, outcome: Outcome, forfeit: str | None, _: int) -> None:
        told(number, wrap(board), outcome, forfeit)

    if client is None:
        count = series.threads(threads, games)
        added = _native.selfplay_into(series.plan(), path, names[0], games, count, each and tell)
    else:
        read = _native.library_of(source("player", player))
        if read is not None and os.path.exists(read) and os.path.samefile(read, path):
            raise ValueError(f"the player reads {path}, which self-play also writes to: give it a copy")
        with closing(series.on_cluster(client, games, True)) as results:
            # No library is made until a first game has shown that the workers can set the player up.
            ended = chain([next(results)], results)
            played = (told(one.number, one.board, one.outcome, one.forfeit) for one in ended if one.board)
            target = Library.create(path, game)
            added = target.add(game for game in played if not game.forfeit or game.board.moves)
    if isinstance(library, Library):
        library.refresh()
    return SelfPlayResult(games, added, series.seed)
