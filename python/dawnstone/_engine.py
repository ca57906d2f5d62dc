"""What both games' engines share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _cluster, _native
from ._arguments import StrPath, complaint, instance, limits, read_weights, whole
from ._board import Board, GomokuBoard, OthelloBoard
from ._book import Book, native_book
from ._forking import PerProcess
from ._library import read_games

if TYPE_CHECKING:
    from distributed import Client

Question: TypeAlias = Literal["search", "solve", "solve quickly"]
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
    """Othello: the lead in discs. Gomoku: 200 is about e to 1 on winning; a win is 30,000 less its plies."""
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


class Scores(NamedTuple):
    """The answers for many positions, with an element of each array for each."""

    scores: NDArray[np.float64]
    """For the side to move."""
    best: NDArray[np.int64]
    """The best action, or −1 where there is none."""
    exact: NDArray[np.bool_]
    """Whether the score is proved."""
    nodes: NDArray[np.uint64]


class Engine:
    """What `othello.Engine` and `gomoku.Engine` share."""

    _game: ClassVar[Literal["othello", "gomoku"]]
    _board_class: ClassVar[type[OthelloBoard | GomokuBoard]]

    def __init__(self, *, threads: int = 1, hash: int = 16, weights: StrPath | None = None) -> None:
        threads = whole("threads", threads, 1, _native.MAX_THREADS)
        hash = whole("hash", hash, 1, 65536)
        network = None if weights is None else read_weights(weights)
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
    ) -> Analysis:
        """Finds the best `lines` moves, until the first limit is reached. With none, it takes a second.

        With a `book`, only what that does not know well enough is searched, and is then kept there.
        """
        if depth is None and nodes is None and time is None:
            time = 1.0
        board = self._board("board", board)
        found = self._native.get().analyze(
            board._native,
            limits(depth, nodes, time),
            whole("lines", lines, 1, 1000),
            native_book(book, board),
        )
        return Analysis(
            best=found["best"],
            lines=lines_of(found),
            depth=found["depth"],
            nodes=found["nodes"],
            seconds=found["seconds"],
            **_judgement(found),
        )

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


def examine(
    function: Callable[..., dict[str, Any]],
    positions: Sequence[Any] | NDArray[Any],
    threads: int | None,
    client: Client | None,
) -> Scores:
    """``function(positions, threads)``, here or in pieces on a cluster."""
    if client is None or len(positions) == 0:
        return Scores(**function(positions, _arguments.threads(threads, len(positions))))
    parts = list(
        _cluster.in_stretches(
            client, len(positions), lambda first, end: partial(function, positions[first:end], 1)
        )
    )
    return Scores(**{name: np.concatenate([part[name] for part in parts]) for name in Scores._fields})
