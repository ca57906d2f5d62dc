"""Gomoku and Renju: the board, the engine, and the solver of threats.

>>> board = Board("h8 a1 i8 a2 j8 o1")
>>> analyze(board, depth=6).mate
3
>>> solve(board).result
'win'

Where a board is given as text, it is freestyle on 15×15.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _engine, _native
from ._arguments import Limits, StrPath, limits
from ._board import Board as AnyBoard
from ._board import GomokuBoard as Board
from ._book import Book, native_book
from ._engine import Analysis, MoveScores, Positions, Question, Reviewed, Scores
from ._library import Game

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Board", "Engine", "Solution", "analyze", "evaluate", "review", "solve", "solve_many"]


@dataclass(frozen=True)
class Solution:
    """Whether the side to move wins by threats."""

    result: Literal["win", "none", "unknown"]
    """``"none"`` if it does not, and ``"unknown"`` if that was not settled."""
    line: list[str]
    """For a win, both sides' moves up to the five."""
    nodes: int
    seconds: float


class Engine(_engine.Engine):
    """An engine that keeps its transposition table of `hash` megabytes from one search to the next.

    `weights` is the path of a network that ``dawnstone gomoku train`` has made. The engine then refuses
    boards of another rule. It serves one call at a time.
    """

    _game = "gomoku"
    _board_class = Board

    def solve(
        self,
        board: AnyBoard | str,
        *,
        vcf: bool = False,
        any_move: bool = False,
        nodes: int | None = None,
        time: float | None = None,
        book: Book | StrPath | None = None,
    ) -> Solution:
        """Looks for a win by threats (VCT), or with `vcf` by fours alone.

        With `any_move`, quiet moves are tried as well: for ten seconds, unless a limit is given.
        With a `book`, the verdict is kept, and a search for a VCT that was stopped goes on.
        """
        bounds = limits(None, nodes, 10 if any_move and nodes is None and time is None else time)
        board = self._board("board", board)
        found = self._native.get().solve_gomoku(
            board._native, bounds, bool(vcf), bool(any_move), native_book(book, board)
        )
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
    vcf: bool = False,
    any_move: bool = False,
    nodes: int | None = None,
    time: float | None = None,
    book: Book | StrPath | None = None,
) -> Solution:
    """`Engine.solve`, on a new engine."""
    return Engine().solve(board, vcf=vcf, any_move=any_move, nodes=nodes, time=time, book=book)


def solve_many(
    positions: Positions,
    *,
    vcf: bool = False,
    nodes: int | None = 1_000_000,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores:
    """Looks for a win by threats in each position, on all cores or on a Dask cluster.

    A win scores 1, and anything else 0. A position that needs more than `nodes` is not `exact`.

    `positions` are boards. For freestyle they may also be an array of observations or signs, as
    `Board.from_array` takes them, or on 15×15 the path of a file.
    """
    examine = partial(_examine, "solve quickly" if vcf else "solve", limits(None, nodes, None), None)
    return _engine.examine(examine, Engine._boards(positions), threads, client)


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
    """Searches each of `positions`, which are as for `solve_many`. With no limit, the depth is 1.

    `weights` is the path of a network for the boards' rule, in place of the built-in one.

    With `all_moves`, the result's `moves` has a score for each legal action. The boards must be of one size.
    """
    network = _engine.network_of(weights)
    bounds = limits(1 if depth is None and nodes is None else depth, nodes, None)
    boards = Engine._boards(positions)
    if not all_moves:
        return _engine.examine(partial(_examine, "search", bounds, network), boards, threads, client)
    first = boards[0] if boards else Board()
    for index, board in enumerate(boards):
        if board.size != first.size:
            raise ValueError(
                f"position {index} has size {board.size}: expected {first.size}, as the first has"
            )
    search = partial(_examine, "search all moves", bounds, network)
    return _engine.examine_moves(search, boards, first.action_count, threads, client)


def _examine(
    question: Question, bounds: Limits, network: bytes | None, boards: Sequence[AnyBoard], threads: int
) -> dict[str, Any]:
    return _native.examine_boards([board._native for board in boards], question, bounds, network, threads)
