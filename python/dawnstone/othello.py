"""Othello: its board, its engine, and its exact solver.

>>> board = Board("e6 f4 e3 f6 g5 d6 e7 f5")
>>> solution = solve(board)
>>> solution.best, solution.score
('c5', 64)

Scores are in discs, for the side to move. Empty squares go to the winner.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _engine, _native, _split
from ._arguments import Limits, StrPath, limits
from ._board import Board as AnyBoard
from ._board import OthelloBoard as Board
from ._book import Book, native_book
from ._engine import Analysis, Line, MoveScores, Positions, Question, Reviewed, Scores
from ._library import Game

if TYPE_CHECKING:
    from distributed import Client

__all__ = [
    "PASS",
    "Board",
    "Engine",
    "Progress",
    "Solution",
    "analyze",
    "evaluate",
    "review",
    "solve",
    "solve_many",
]

PASS = 64
"""The action that passes."""


@dataclass(frozen=True)
class Solution:
    """A solved position."""

    best: str | None
    """A move that attains the score; None when the game is over."""
    score: int
    """The result of best play; with `wld`, only its sign."""
    lines: list[Line]
    """The best move's line, or with `all_moves` every move's, the best first."""
    nodes: int
    seconds: float


@dataclass(frozen=True)
class Progress:
    """How far a solve has come."""

    lower: int
    """The score is proved to be at least this."""
    upper: int
    """The score is proved to be at most this."""
    best: str | None
    """The move that seems best so far."""
    estimate: float | None
    """Its likely score, which may be wrong; with `wld`, only its sign."""
    confidence: int
    """How sure the last search to the end had to be to prune, in percent. It is 0 until there is one."""
    nodes: int
    seconds: float


class Engine(_engine.Engine):
    """An engine that keeps its transposition table of `hash` megabytes from one search to the next.

    `weights` is the path of a trained network, in place of the built-in one. It serves one call at a time.
    """

    _game = "othello"
    _board_class = Board

    def solve(
        self,
        board: AnyBoard | str,
        *,
        wld: bool = False,
        all_moves: bool = False,
        nodes: int | None = None,
        time: float | None = None,
        book: Book | StrPath | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Solution:
        """Proves the result of best play, or with `wld` only whether it is a win, which is quicker.

        Twenty empty squares take a fraction of a second, and each one more about doubles that. If a limit
        comes first, TimeoutError says between which scores the result lies. With a `book`, the solve goes on
        from there when it is asked for again.

        `progress` is called up to ten times a second, on your own thread. Its exception ends the solve.
        """
        board = self._board("board", board)
        found = self._native.get().solve_othello(
            board._native,
            limits(None, nodes, time),
            (bool(wld), bool(all_moves)),
            native_book(book, board),
            _engine.watcher(progress, _tell_progress),
        )
        found["lines"] = _engine.lines_of(found)
        return Solution(**found)


def analyze(
    board: AnyBoard | str = "",
    *,
    depth: int | None = None,
    nodes: int | None = None,
    time: float | None = None,
    lines: int = 1,
    threads: int = 1,
    book: Book | StrPath | None = None,
    progress: Callable[[Analysis], object] | None = None,
) -> Analysis:
    """`Engine.analyze`, on a new engine."""
    engine = Engine(threads=threads)
    return engine.analyze(
        board, depth=depth, nodes=nodes, time=time, lines=lines, book=book, progress=progress
    )


def review(
    game: Game | AnyBoard | str,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    time: float | None = None,
    threads: int = 1,
    book: Book | StrPath | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Reviewed]:
    """`Engine.review`, on a new engine."""
    engine = Engine(threads=threads)
    return engine.review(game, depth=depth, nodes=nodes, time=time, book=book, progress=progress)


def solve(
    board: AnyBoard | str,
    *,
    wld: bool = False,
    all_moves: bool = False,
    nodes: int | None = None,
    time: float | None = None,
    threads: int = 1,
    book: Book | StrPath | None = None,
    progress: Callable[[Progress], object] | None = None,
    client: Client | None = None,
) -> Solution:
    """`Engine.solve`, on a new engine.

    With a Dask `client`, its workers share the solve, which then takes no option but `wld`. The best move's
    line is that move alone.
    """
    if client is None:
        engine = Engine(threads=threads)
        return engine.solve(
            board, wld=wld, all_moves=all_moves, nodes=nodes, time=time, book=book, progress=progress
        )
    if all_moves or (nodes, time, threads, book, progress) != (None, None, 1, None, None):
        raise ValueError("a solve on a cluster supports only the option wld: remove the others, or client")
    started = perf_counter()
    best, score, visited = _split.solve(client, Engine._board("board", board)._native, bool(wld))
    lines = [] if best is None else [Line(best, score, not wld or score == 0, None, [best])]
    return Solution(best, score, lines, visited, perf_counter() - started)


def solve_many(
    positions: Positions,
    *,
    wld: bool = False,
    nodes: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores:
    """Solves each position, on all cores or a Dask cluster. One that needs over `nodes` is not `exact`.

    `positions` are boards, the path of a file of them, or an array: observations of shape (n, 8, 8, 2), or
    signs of shape (n, 8, 8) with 1 for the side to move.
    """
    examine = partial(_examine, "solve quickly" if wld else "solve", limits(None, nodes, None), None)
    return _engine.examine(examine, _bitboards(positions), threads, client)


@overload
def evaluate(
    positions: Positions,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    weights: StrPath | None = None,
    all_moves: Literal[False] = False,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores: ...
@overload
def evaluate(
    positions: Positions,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    weights: StrPath | None = None,
    all_moves: Literal[True],
    threads: int | None = None,
    client: Client | None = None,
) -> MoveScores: ...
@overload
def evaluate(
    positions: Positions,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    weights: StrPath | None = None,
    all_moves: bool,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores | MoveScores: ...
def evaluate(
    positions: Positions,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    weights: StrPath | None = None,
    all_moves: bool = False,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores | MoveScores:
    """Searches each of `positions`, which are as for `solve_many`.

    With no limit, or a depth of 0, there is no search and no best move: each score is the network's own.
    `weights` is the path of a trained network, in place of the built-in one.

    With `all_moves`, the result's `moves` has a score for each legal action, and the depth is at least 1.
    """
    network = _engine.network_of(weights)
    bounds = limits(depth or None, nodes, None)
    if all_moves:
        search = partial(
            _examine, "search all moves", bounds if any(bounds) else Limits(1, None, None), network
        )
        return _engine.examine_moves(search, _bitboards(positions), PASS + 1, threads, client)
    examine = partial(_examine, "search", bounds, network) if any(bounds) else partial(_evaluate, network)
    return _engine.examine(examine, _bitboards(positions), threads, client)


def _tell_progress(progress: Callable[[Progress], object], so_far: dict[str, Any]) -> bool:
    progress(Progress(**so_far))
    return True


def _bitboards(positions: Positions) -> NDArray[np.uint64]:
    """The mover's discs and its opponent's, in shape (n, 2)."""
    if isinstance(positions, np.ndarray) and positions.dtype.kind not in "OU":
        sides = _arguments.planes("positions", positions, 8).reshape(-1, 64, 2).transpose(0, 2, 1)
        packed = np.packbits(np.ascontiguousarray(sides), axis=-1, bitorder="little")
        bitboards = packed.view("<u8").reshape(-1, 2)
        for index in np.flatnonzero(bitboards[:, 0] & bitboards[:, 1])[:1]:
            raise ValueError(f"position {index} has two discs on one square")
        return bitboards
    boards = Engine._boards(positions)
    return np.array([board._native.bitboards() for board in boards], np.uint64).reshape(-1, 2)


def _examine(
    question: Question, bounds: Limits, network: bytes | None, bitboards: NDArray[np.uint64], threads: int
) -> dict[str, Any]:
    return _native.examine_bitboards(
        _arguments.plain(bitboards, np.uint64), question, bounds, network, threads
    )


def _evaluate(network: bytes | None, bitboards: NDArray[np.uint64], threads: int) -> dict[str, Any]:
    return _native.evaluate_bitboards(_arguments.plain(bitboards, np.uint64), network, threads)
