"""What both games' engines share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _cluster, _native
from ._arguments import StrPath, complaint, instance, limits, read_weights, whole
from ._board import Board, Color, GomokuBoard, OthelloBoard
from ._book import Book, native_book
from ._forking import PerProcess
from ._library import Game, board_of, read_games
from ._tree import Mark

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
Question: TypeAlias = Literal["search", "search all moves", "solve", "solve quickly"]
Positions: TypeAlias = NDArray[Any] | Iterable[Board | str] | StrPath


@dataclass(frozen=True)
class Line:
    """One move, with its score for the side that plays it. The other fields are as in `Analysis`."""

    move: str
    score: float
    exact: bool
    mate: int | None
    pv: list[str]


@dataclass(frozen=True)
class Analysis:
    """What a search found, for the side to move."""

    best: str | None
    """The move to play; None when the game is over."""
    score: float
    """Othello: discs ahead. Gomoku: log-odds × 200 (200 is a 73% win rate), or 30,000 − plies for a win."""
    exact: bool
    """Whether the score is proved."""
    mate: int | None
    """In Gomoku, once the result is proved: the plies to the five, negative for the loser."""
    pv: list[str]
    """The line that is expected, from the best move on."""
    lines: list[Line]
    """The best moves, as many as were asked for."""
    depth: int
    nodes: int
    seconds: float


@dataclass(frozen=True)
class Reviewed:
    """How one move of a game compares with the best move. Scores are for the side that played it."""

    ply: int
    """Its number, from 1. A pass counts."""
    side: Color
    move: str
    best: str
    """The best move, which is the one that was played if nothing is better."""
    score: float
    """The best move's score."""
    loss: float
    """How much lower the move that was played scores. It is never negative."""
    exact: bool
    """Whether the score and the loss are proved."""
    line: list[str]
    """The better line, from the best move on. It is empty if nothing was lost."""
    mark: Mark | None
    """``"?!"``, ``"?"`` or ``"??"``, as the loss grows."""
    turning_point: bool
    """Whether this move decided the game."""
    win_rate: float | None = None
    """In Gomoku, the share of games that the side is expected to win after the move."""
    best_win_rate: float | None = None
    """In Gomoku, the same after the best move."""


class Scores(NamedTuple):
    """The answers for many positions, with an element of each array for each."""

    scores: NDArray[np.float64]
    """For the side to move."""
    best: NDArray[np.int64]
    """The best action, or −1 where there is none."""
    exact: NDArray[np.bool_]
    """Whether the score is proved."""
    nodes: NDArray[np.uint64]


class MoveScores(NamedTuple):
    """`Scores`, with a score for every move."""

    scores: NDArray[np.float64]
    best: NDArray[np.int64]
    exact: NDArray[np.bool_]
    nodes: NDArray[np.uint64]
    moves: NDArray[np.float64]
    """(positions, actions): each action's score for the side to move, or NaN where it is illegal."""


class Engine:
    """What `othello.Engine` and `gomoku.Engine` share."""

    _game: ClassVar[Literal["othello", "gomoku"]]
    _board_class: ClassVar[type[OthelloBoard | GomokuBoard]]

    def __init__(self, *, threads: int = 1, hash: int = 16, weights: StrPath | None = None) -> None:
        threads = whole("threads", threads, 1, _native.MAX_THREADS)
        hash = whole("hash", hash, 1, 65536)
        network = network_of(weights)
        start = self._board_class()._native
        self._native = PerProcess(partial(_native.Engine, start, threads, hash, network))

    def analyze(
        self,
        board: Board | str = "",
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        lines: int = 1,
        book: Book | StrPath | None = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Finds the best `lines` moves, until the first limit is reached. With none, it takes a second.

        With a `book`, scores that it already has at enough depth are reused, and new results are saved to it.

        `progress` is given the analysis so far as each depth is finished, on your own thread. If it raises
        StopIteration, the search ends and returns what it has. Any other exception is passed on.
        """
        board = self._board("board", board)
        found = self._native.get().analyze(
            board._native,
            limits(depth, nodes, time),
            whole("lines", lines, 1, 1000),
            native_book(book, board),
            watcher(progress, _tell_analysis),
        )
        return _analysis(found)

    def review(
        self,
        game: Game | Board | str,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        book: Book | StrPath | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> list[Reviewed]:
        """Compares each move of a game with the best move. Given a board, it reviews the moves that led to
        it.

        The limits are for each search. With none, Othello is searched 10 plies deep and solved from 22 empty
        squares, and each search of Gomoku takes 0.2 seconds.

        ``progress(done, total)`` is called on your own thread before each position, and an exception from it
        ends the review. With a `book`, every position is saved to it, and `done` may restart from 0.
        """
        board = self._board("game", board_of(game))
        rows = self._native.get().review(
            board._native,
            limits(depth, nodes, time),
            native_book(book, board),
            watcher(progress, _tell_counts),
        )
        for row in rows:
            row.update(score=float(row["score"]), loss=float(row["loss"]))
        return [Reviewed(**row) for row in rows]

    def clear(self) -> None:
        """Empties the transposition table. On one thread, the next search then repeats node for node."""
        self._native.get().clear()

    @classmethod
    def _board(cls, name: str, board: object) -> Board:
        """A board of this game, given as one, as text or as an array."""
        if isinstance(board, np.ndarray):
            return cls._board_class.from_array(board)
        if isinstance(board, str):
            return cls._board_class(board)
        expected = "an Othello board" if cls._game == "othello" else "a Gomoku board"
        return instance(name, board, cls._board_class, expected)

    @classmethod
    def _boards(cls, positions: Positions) -> list[Board]:
        """The boards of a list or a file. An error names the one at fault."""
        if isinstance(positions, str | os.PathLike):
            return [game.board for game in read_games(positions, cls._game)]
        if not isinstance(positions, Iterable):
            raise TypeError(complaint("positions", positions, "a list of boards"))
        boards = []
        for index, board in enumerate(positions):
            try:
                boards.append(cls._board(f"position {index}", board))
            except ValueError as error:
                raise ValueError(f"position {index}: {error}") from None
        return boards


def network_of(weights: StrPath | None) -> bytes | None:
    """The bytes of the network at a path, if one is given."""
    if not isinstance(weights, str | os.PathLike | None):
        raise TypeError(complaint("weights", weights, "the path of a trained network"))
    return None if weights is None else read_weights(weights)


def watcher(progress: T | None, tell: Callable[[T, Any], bool]) -> Callable[[Any], bool] | None:
    """What the engine calls with its news: ``tell(progress, news)``, which says whether to go on."""
    if progress is None:
        return None
    if not callable(progress):
        raise TypeError(complaint("progress", progress, "a function"))
    return partial(tell, progress)


def _tell_analysis(progress: Callable[[Analysis], object], so_far: dict[str, Any]) -> bool:
    try:
        progress(_analysis(so_far))
    except StopIteration:
        return False
    return True


def _tell_counts(progress: Callable[[int, int], object], counts: list[int]) -> bool:
    progress(*counts)
    return True


def _analysis(found: dict[str, Any]) -> Analysis:
    return Analysis(
        best=found["best"],
        lines=lines_of(found),
        depth=found["depth"],
        nodes=found["nodes"],
        seconds=found["seconds"],
        **_judgement(found),
    )


def _judgement(found: dict[str, Any]) -> dict[str, Any]:
    """The fields that a line and an analysis share. The engine gives `mate` only in Gomoku."""
    return {
        "score": float(found["score"]),
        "exact": found["exact"],
        "mate": found.get("mate"),
        "pv": found["pv"],
    }


def lines_of(found: dict[str, Any]) -> list[Line]:
    return [Line(line["move"], **_judgement(line)) for line in found["lines"]]


Examiner: TypeAlias = Callable[..., dict[str, Any]]
"""From positions and a number of threads to the arrays of a `MoveScores`, each in one dimension."""


def examine(
    function: Examiner, positions: Sequence[Any] | NDArray[Any], threads: int | None, client: Client | None
) -> Scores:
    """``function(positions, threads)``, here or in pieces on a cluster."""
    *scores, _ = _arrays(function, positions, threads, client)
    return Scores(*scores)


def examine_moves(
    function: Examiner,
    positions: Sequence[Any] | NDArray[Any],
    actions: int,
    threads: int | None,
    client: Client | None,
) -> MoveScores:
    """`examine`, for a function that scores each of a position's `actions`."""
    found = MoveScores(*_arrays(function, positions, threads, client))
    return found._replace(moves=found.moves.reshape(-1, actions))


def _arrays(
    function: Examiner, positions: Sequence[Any] | NDArray[Any], threads: int | None, client: Client | None
) -> list[NDArray[Any]]:
    if client is None or len(positions) == 0:
        found = function(positions, _arguments.threads(threads, len(positions)))
        return [found[name] for name in MoveScores._fields]
    parts = list(
        _cluster.in_stretches(
            client, len(positions), lambda first, end: partial(function, positions[first:end], 1)
        )
    )
    return [np.concatenate([part[name] for part in parts]) for name in MoveScores._fields]
