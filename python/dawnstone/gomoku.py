"""Gomoku and Renju: the board, the engine, and the solver of threats.

>>> board = Board("h8 a1 i8 a2 j8 o1")
>>> analyze(board, depth=6).mate
3
>>> solve(board).result
'win'

Where a board is given as text, it is freestyle on 15×15.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from . import _engine, _native
from ._arguments import Limits, StrPath, limits
from ._board import Board as AnyBoard
from ._board import GomokuBoard as Board
from ._book import Book, native_book
from ._engine import Analysis, Positions, Question, Scores

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Board", "Engine", "Solution", "analyze", "evaluate", "solve", "solve_many"]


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
) -> Analysis:
    """`Engine.analyze`, on a new engine."""
    return Engine(threads=threads).analyze(board, depth=depth, nodes=nodes, time=time, lines=lines, book=book)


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
    examine = partial(_examine, "solve quickly" if vcf else "solve", limits(None, nodes, None))
    return _engine.examine(examine, Engine._boards(positions), threads, client)


def evaluate(
    positions: Positions,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> Scores:
    """Searches each of `positions`, which are as for `solve_many`. With no limit, the depth is 1."""
    bounds = limits(1 if depth is None and nodes is None else depth, nodes, None)
    return _engine.examine(partial(_examine, "search", bounds), Engine._boards(positions), threads, client)


def _examine(question: Question, bounds: Limits, boards: Sequence[AnyBoard], threads: int) -> dict[str, Any]:
    return _native.examine_boards([board._native for board in boards], question, bounds, threads)
