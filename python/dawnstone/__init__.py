"""A fast Othello and Gomoku engine.

>>> from dawnstone import othello
>>> board = othello.Board("f5 d6")
>>> board.legal_moves
['c3', 'c4', 'c5', 'c6', 'c7']
>>> othello.analyze(board, depth=8).best in board.legal_moves
True

The modules `othello` and `gomoku` hold each game's board and engine. The classes and functions here work for
both games, and take a `game`: ``"othello"``, ``"gomoku"``, or a board that gives the rule, the size and the
starting position.

`dawnstone.gymnasium` and `dawnstone.pettingzoo` are imported on their own, and need those packages.
"""

from . import _native, evolution, gomoku, othello, semantic, statespace
from ._arena import MatchResult, SelfPlayResult, match, selfplay
from ._batch import Batch, Step
from ._board import Board
from ._book import Book, BookMove, BookPosition
from ._engine import Analysis, Line, MoveScores, Reviewed, Scores
from ._library import Examples, Found, Game, Library, Reply, Standing, read_games
from ._player import Player
from ._tree import Node, Tree, convert, read_trees, write_trees

__version__ = _native.VERSION

simd = _native.SIMD
"""The vector instructions in use: ``"portable"``, ``"avx2"``, ``"avx512"`` or ``"neon"``."""

__all__ = [
    "Analysis",
    "Batch",
    "Board",
    "Book",
    "BookMove",
    "BookPosition",
    "Examples",
    "Found",
    "Game",
    "Library",
    "Line",
    "MatchResult",
    "MoveScores",
    "Node",
    "Player",
    "Reply",
    "Reviewed",
    "Scores",
    "SelfPlayResult",
    "Standing",
    "Step",
    "Tree",
    "convert",
    "evolution",
    "gomoku",
    "match",
    "othello",
    "read_games",
    "read_trees",
    "selfplay",
    "semantic",
    "simd",
    "statespace",
    "write_trees",
]
