"""Evaluated books, which keep what the engine finds."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from . import _arguments, _cluster, _native, _pickling
from ._arguments import Limits, StrPath, complaint, instance, limits, read_weights, whole
from ._board import Board, Color, Start, is_white, like, start_of, wrap
from ._forking import PerProcess
from ._library import Library
from ._tree import Tree, tree_of

if TYPE_CHECKING:
    from distributed import Client

Job: TypeAlias = tuple[Board, list[int]]

DEFAULT_DEPTH = 12
SAVE_SECONDS = 2.0
JOBS_PER_THREAD = 8
"""How many jobs each thread is given at a time, on this machine."""


@dataclass(frozen=True)
class BookMove:
    """A move that a book has a score for, or that leads to one of its positions."""

    move: str
    score: float | None
    """For the side that plays it."""
    exact: bool
    at_most: bool
    """Whether the score is only an upper bound, found by a deeper search than the move's own."""
    depth: int | None
    in_book: bool
    """Whether the position after it is in the book."""


@dataclass(frozen=True)
class BookPosition:
    """What a book knows of a position, for the side to move."""

    in_book: bool
    score: float | None
    """Backed up by negamax. None until every move has been searched."""
    exact: bool
    """Whether the score is proved."""
    lower: float | None
    upper: float | None
    """The bounds that are proved, if any."""
    depth: int | None
    """The depth of the shallowest search that the score rests on."""
    moves: list[BookMove]
    """The best first."""
    leaf: str | None
    """The best move that is not yet in the book."""
    opening: str | None
    comment: str
    labels: dict[str, str]


class Book:
    """A folder that keeps the engine's scores for positions of one game, rule and size.

    ``"starter-othello"`` is built in. `Book.create` makes a new one, and an engine's `analyze` and `solve`
    take one as `book`. Any number of programs may use a book at a time.

    >>> Book("starter-othello").query("f5").moves[-1].move
    'f4'
    """

    def __init__(self, path: StrPath) -> None:
        self.path = os.path.abspath(path) if os.path.exists(path) else os.fspath(path)
        self._native = PerProcess(partial(_native.Book, self.path, None))
        self.start = wrap(self._native.get().start())
        """The usual start of its game, under its rule and size."""

    @classmethod
    def create(cls, path: StrPath, game: Start = "othello") -> Self:
        """Opens the book at `path`, making an empty one if there is none."""
        _native.Book(os.fspath(path), start_of(game)._native)
        return cls(path)

    def query(self, board: Board | str = "") -> BookPosition:
        """What the book knows of `board`, in any orientation."""
        found = self._native.get().query(like("board", board, self.start)._native)
        found["moves"] = [BookMove(**_fields(BookMove, move)) for move in found["moves"]]
        return BookPosition(**_fields(BookPosition, found))

    def annotate(
        self, board: Board | str, comment: str | None = None, labels: Mapping[str, str] | None = None
    ) -> None:
        """Sets the comment of `board`, or labels on some of its points. Empty text removes one."""
        native = like("board", board, self.start)._native
        self._native.get().annotate(native, comment, list((labels or {}).items()))

    def build(
        self,
        positions: int,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        ply_cost: float | None = None,
        color: Color | None = None,
        lines: Iterable[Board | str] = ("",),
        library: Library | StrPath | None = None,
        weights: StrPath | None = None,
        refresh: bool = False,
        each: Callable[[int], object] | None = None,
        threads: int | None = None,
        client: Client | None = None,
    ) -> int:
        """Grows the book to this many `positions` by drop-out expansion, and returns how many it added.

        Each position is searched to `depth`, or for `nodes`; the default is depth 12. The book grows from the
        last positions of `lines`, and follows the games of `library` first. With `refresh`, positions that
        another network evaluated are searched again. `each` is called with the book's size whenever results
        are saved.

        A lower `ply_cost` makes the book deeper and narrower; by default it is 0.25 discs, or 1.25 points of
        win rate. With a `color`, it grows a repertoire in which that side plays only its best move.

        The searches run on local `threads` or on the Dask cluster of `client`, with the same scores. To
        resume an interrupted build, call it again.
        """
        if isinstance(lines, str | Board):
            lines = [lines]
        ends = [like(f"line {number}", line, self.start)._native for number, line in enumerate(lines)]
        bounds = limits(DEFAULT_DEPTH if depth is None and nodes is None else depth, nodes, None)
        network = None if weights is None else read_weights(weights)
        size = whole("positions", positions)
        cost = None if ply_cost is None else _arguments.real("ply_cost", ply_cost, 0, 128)
        is_for_white = None if color is None else is_white("color", color)
        shape = {"positions": size, "ply_cost": cost, "is_for_white": is_for_white}
        growth = _native.Growth(self.start._native, ends, shape, bounds, network, bool(refresh))
        book = self._native.get()
        before = len(self)
        if library is not None:
            growth.follow_games(book, Library(library)._native)
        run = partial(_run_jobs, bounds=bounds, weights=network)
        while jobs := [(wrap(board), moves) for board, moves in growth.next_jobs(book)]:
            with closing(_results(run, jobs, threads, client)) as parts:
                self._save(parts, each)
        return len(self) - before

    def _save(self, parts: Iterator[list[bytes]], each: Callable[[int], object] | None) -> None:
        """Saves the results as they come. Those that came before an exception are saved too."""
        unsaved: list[bytes] = []
        saved = time.monotonic()
        try:
            for part in parts:
                unsaved += part
                if time.monotonic() > saved + SAVE_SECONDS:
                    self._native.get().add_results(unsaved)
                    unsaved.clear()
                    saved = time.monotonic()
                    if each is not None:
                        each(len(self))
        finally:
            self._native.get().add_results(unsaved)
        if each is not None:
            each(len(self))

    def merge(self, other: Book | StrPath) -> int:
        """Merges another book into this one. Proofs win over estimates, and deeper estimates over others.

        Returns how many labels and marks were left out because this book has others in their place.
        """
        return self._native.get().merge(os.fspath(other))

    def add_trees(self, trees: Tree | Iterable[Tree]) -> int:
        """Adds the positions of some trees, such as `read_trees`', with their comments and labels.

        Returns how many labels and marks were left out because this book has others in their place.
        """
        if isinstance(trees, Tree):
            trees = [trees]
        if isinstance(trees, str) or not isinstance(trees, Iterable):
            raise TypeError(complaint("trees", trees, "a list of trees"))
        natives = [instance("a tree", tree, Tree, "a Tree")._native for tree in trees]
        return self._native.get().add_trees(natives)

    def trees(self) -> list[Tree]:
        """The whole book as trees, for `write_trees`. Each begins at a position that no other leads to."""
        return [tree_of(tree) for tree in self._native.get().trees()]

    def import_edax(self, path: StrPath) -> None:
        """Adds the positions of Edax's ``book.dat``."""
        self._native.get().import_edax(os.fspath(path))

    def export_edax(self, path: StrPath) -> int:
        """Writes the scored positions in the format of Edax's ``book.dat``, and returns their number."""
        return self._native.get().export_edax(os.fspath(path))

    def __len__(self) -> int:
        return self._native.get().position_count()

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<Book {self.path!r}: {len(self)} positions of {self.start._native.kind()}>"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), self.path)


def native_book(book: Book | StrPath | None, board: Board) -> _native.Book | None:
    """The book for a search of `board`. One that is given as a path is made if it is missing."""
    if isinstance(book, Book):
        return book._native.get()
    return None if book is None else _native.Book(os.fspath(book), board._native)


def _fields(kind: type, found: dict[str, Any]) -> dict[str, Any]:
    return {name: found[name] for name in kind.__annotations__}


def _run_jobs(jobs: list[Job], threads: int, bounds: Limits, weights: bytes | None) -> list[bytes]:
    return _native.run_book_jobs([(board._native, moves) for board, moves in jobs], bounds, weights, threads)


def _results(
    run: Callable[[list[Job], int], list[bytes]], jobs: list[Job], threads: int | None, client: Client | None
) -> Generator[list[bytes]]:
    """The results of `jobs`, some at a time."""
    if client is not None:
        yield from _cluster.in_stretches(
            client, len(jobs), lambda first, end: partial(run, jobs[first:end], 1)
        )
        return
    count = _arguments.threads(threads, len(jobs))
    for first in range(0, len(jobs), JOBS_PER_THREAD * count):
        yield run(jobs[first : first + JOBS_PER_THREAD * count], count)
