"""What both games' engines share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _cluster, _native
from ._arguments import Limits, StrPath, complaint, instance, whole

if TYPE_CHECKING:
    from distributed import Client

    from . import gomoku, othello
    from ._native import _Analysis, _Columns

Question: TypeAlias = Literal["search", "solve", "solve quickly"]

MAX_WEIGHTS_BYTES = 16 << 20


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


def settings(threads: int, hash: int, weights: StrPath | None) -> tuple[int, int, bytes | None]:
    checked = whole("threads", threads, 1, _native.MAX_THREADS), whole("hash", hash, 1, 65536)
    return *checked, None if weights is None else read_weights(weights)


def read_weights(path: StrPath) -> bytes:
    with Path(path).open("rb") as file:
        weights = file.read(MAX_WEIGHTS_BYTES + 1)
    if len(weights) > MAX_WEIGHTS_BYTES:
        raise ValueError(f"{path}: a weights file is limited to {MAX_WEIGHTS_BYTES} bytes")
    return weights


def analyze(
    engine: _native.OthelloEngine | _native.GomokuEngine, board: _native.Board, limits: Limits, lines: int
) -> Analysis:
    limits = Limits(None, None, 1.0) if limits == (None, None, None) else limits
    found: _Analysis = engine.analyze(board, limits, whole("lines", lines, 1, 1000))
    return Analysis(*found[:5], [Line(*line) for line in found[5]], *found[6:])


def examine(
    function: Callable[..., _Columns],
    positions: Sequence[Any] | NDArray[Any],
    threads: int | None,
    client: Client | None,
) -> Scores:
    """``function(positions, threads)``, here or in pieces on a cluster."""
    if client is None or len(positions) == 0:
        return Scores(*function(positions, _arguments.threads(threads, len(positions))))
    parts = _cluster.in_stretches(
        client, len(positions), lambda first, end: partial(function, positions[first:end], 1)
    )
    return Scores(*map(np.concatenate, zip(*parts, strict=True)))


def one_board(
    name: str, board: object, kind: type[othello.Board | gomoku.Board], expected: str
) -> _native.Board:
    """A board of this `kind`, given as one, as text or as an array."""
    if isinstance(board, np.ndarray):
        return kind.from_array(board)._native
    return (kind(board) if isinstance(board, str) else instance(name, board, kind, expected))._native


def each_board(positions: object, read: Callable[[str, object], _native.Board]) -> list[_native.Board]:
    """What `read` makes of each of `positions`. An error names the one at fault."""
    if not isinstance(positions, Iterable):
        raise TypeError(complaint("positions", positions, "a list of boards"))
    boards = []
    for index, board in enumerate(positions):
        try:
            boards.append(read(f"position {index}", board))
        except ValueError as error:
            raise ValueError(f"position {index}: {error}") from None
    return boards
