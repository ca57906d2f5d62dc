"""Boards of both games."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _pickling, _picture
from ._arguments import complaint, instance, one_of, whole
from ._native import Board as _Native

Color: TypeAlias = Literal["black", "white"]
Outcome: TypeAlias = Literal["black", "white", "draw"]
Move: TypeAlias = str | int | np.integer
Rule: TypeAlias = Literal["freestyle", "standard", "renju"]


def is_white(name: str, color: str) -> bool:
    return one_of(name, color, "black", "white") == "white"


class Board:
    """A position, with the moves that led to it. Make one with `othello.Board` or `gomoku.Board`.

    A board is immutable: `play` returns a new one. Two boards are equal if they have the same pieces and side
    to move, whatever the order of moves, so they can be keys of a dict.

    A move is a name, such as ``"f5"``, or an action: the number of its cell, counted from 0 at the top left
    along the rows. Othello's pass is ``"pass"``, or 64.
    """

    __slots__ = ("_native",)
    _native: _Native

    def __init__(self) -> None:
        raise TypeError("Board is an abstract base class: make an othello.Board or a gomoku.Board")

    @classmethod
    def _of(cls, native: _Native) -> Self:
        board = object.__new__(cls)
        board._native = native
        return board

    @property
    def size(self) -> int:
        """The width, which is also the height."""
        return self._native.size()

    @property
    def action_count(self) -> int:
        """How many actions the game has, legal or not."""
        return self._native.action_count()

    @property
    def turn(self) -> Color:
        """The side to move."""
        return "white" if self._native.white_to_move() else "black"

    @property
    def outcome(self) -> Outcome | None:
        """The winner or ``"draw"``; None while the game goes on."""
        return self._native.outcome()

    @property
    def opening(self) -> str | None:
        """The last named opening that the game has reached. A board can also be made from such a name."""
        return self._native.opening()

    @property
    def opening_names(self) -> list[str]:
        """The names of all the openings of its game, rule and size."""
        return self._native.opening_names()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended. There are legal moves exactly when it has not."""
        return self._native.outcome() is not None

    @property
    def legal_moves(self) -> list[str]:
        """The names of the legal moves, in the order of their actions."""
        return list(map(self._native.name, self._native.legal_actions()))

    @property
    def legal_actions(self) -> list[int]:
        """The legal actions, lowest first."""
        return self._native.legal_actions()

    @property
    def moves(self) -> list[str]:
        """The moves that have been played, passes included."""
        return list(map(self._native.name, self._native.history()))

    @property
    def position(self) -> str:
        """The pieces and the side to move, as text that makes an equal board."""
        return self._native.position_text()

    @property
    def record(self) -> str:
        """The whole game, as text that makes this board again."""
        return self._native.game_text()

    def action(self, move: Move) -> int:
        """The number of a move, legal or not."""
        if isinstance(move, str):
            return self._native.action(move)
        return whole("action", move, 0, self.action_count - 1)

    def name(self, move: Move) -> str:
        """The name of a move, legal or not."""
        return self._native.name(self.action(move))

    def play(self, *moves: Move) -> Self:
        """The board after these moves. An illegal one raises ValueError.

        Under Renju a forbidden point is not among the legal moves, but can be played, and loses.
        """
        native = self._native
        for move in moves:
            native = native.play(self.action(move))
        return self._of(native)

    def undo(self) -> Self:
        """The board before the last move."""
        return self._of(self._native.undo())

    def observation(self, side: Color | None = None) -> NDArray[np.int8]:
        """Ones and zeros of shape (size, size, 2): the pieces of `side`, and then the other side's.

        By default `side` is the one to move, as in a `Batch`.
        """
        flat = self._native.observation(is_white("side", self.turn if side is None else side))
        return flat.reshape(self.size, self.size, 2)

    def mask(self) -> NDArray[np.bool_]:
        """Whether each action is legal."""
        return self._native.mask()

    def svg(self) -> str:
        """The board as a picture, which is how a notebook shows it."""
        return _picture.draw(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self._native.diagram()

    def __eq__(self, other: object) -> bool:
        return self._native.has_position_of(other._native) if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._native.position_hash())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _text(text: str | Iterable[str]) -> str:
    if isinstance(text, str):
        return text
    moves = list(text) if isinstance(text, Iterable) else [text]
    if not all(isinstance(move, str) for move in moves):
        raise TypeError(complaint("text", text, "a string, or a list of moves' names"))
    return " ".join(moves)


def _sides(array: ArrayLike, size: int, turn: Color) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Black's cells and white's."""
    cells = _arguments.shaped("array", _arguments.numeric("array", array), (size, size, 2), (size, size))
    mover, other = _arguments.planes("array", cells[None], size).reshape(-1, 2).T
    if (mover & other).any():
        raise ValueError(f"array has two pieces on cell {np.argmax(mover & other)}")
    return (other, mover) if is_white("turn", turn) else (mover, other)


class OthelloBoard(Board):
    """An Othello position, from moves or from 64 of ``X``, ``O`` and ``-`` and the side to move.

    >>> board = OthelloBoard("f5 d6").play("c3")
    >>> board.turn, board.discs
    ('white', (5, 2))
    """

    __slots__ = ()

    def __init__(self, text: str | Iterable[str] = "") -> None:
        self._native = _Native.othello(_text(text))

    @classmethod
    def from_array(cls, array: ArrayLike, turn: Color = "black") -> Self:
        """The board of an `observation`, or of (8, 8) signs: 1 for the side to move, −1 for the other."""
        black, white = _sides(array, 8, turn)
        return cls("".join(np.where(black, "X", np.where(white, "O", "-"))) + " " + turn)

    @property
    def discs(self) -> tuple[int, int]:
        """How many discs black has, and how many white has."""
        mover, other = (bits.bit_count() for bits in self._native.bitboards())
        return (mover, other) if self.turn == "black" else (other, mover)

    def __repr__(self) -> str:
        return f"othello.Board({self.record!r})"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), self.record)


class GomokuBoard(Board):
    """A Gomoku position, from moves or from a set-up such as ``"black:h8,h9 white:i9 turn:white"``.

    Rows are named from 1 at the bottom, so action 0, at the top left, is ``a15``. `size` is 5 to 22.

    >>> GomokuBoard("h8 a1 i8 a2 j8 a3 k8 a4").play("l8").outcome
    'black'
    """

    __slots__ = ()

    def __init__(self, text: str | Iterable[str] = "", rule: Rule = "freestyle", size: int = 15) -> None:
        instance("rule", rule, str, "freestyle, standard or renju")
        self._native = _Native.gomoku(_text(text), rule, whole("size", size, 5, 22))

    @classmethod
    def from_array(cls, array: ArrayLike, turn: Color = "black", rule: Rule = "freestyle") -> Self:
        """The board of an `observation`, or of signs: 1 for the side to move, −1 for the other."""
        empty = cls("", rule, max(np.shape(array), default=0))
        sides = _sides(array, empty.size, turn)
        black, white = (",".join(map(empty.name, np.flatnonzero(side))) for side in sides)
        return cls(f"black:{black} white:{white} turn:{turn}", rule, empty.size)

    @property
    def rule(self) -> Rule:
        """What wins, and what is forbidden."""
        return self._native.rule() or "freestyle"

    @property
    def forbidden(self) -> list[str]:
        """The points that Renju forbids to black, whichever side is to move."""
        return self._native.forbidden()

    def __repr__(self) -> str:
        return f"gomoku.Board({self.record!r}, rule={self.rule!r}, size={self.size})"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self), self.record, self.rule, self.size)


Start: TypeAlias = Literal["othello", "gomoku"] | Board
"""A game's name, or a board that gives its rule, its size and where it starts."""


def wrap(native: _Native) -> Board:
    return OthelloBoard._of(native) if native.rule() is None else GomokuBoard._of(native)


def _name_of(game: str) -> str:
    name = instance("game", game, str, "'othello', 'gomoku' or a board").lower()
    return one_of("game", name, "othello", "gomoku")


def start_of(game: Start) -> Board:
    if isinstance(game, Board):
        return game
    return OthelloBoard() if _name_of(game) == "othello" else GomokuBoard()


def wanted(game: Start | None) -> _Native | str | None:
    """The games to read from a file. Unlike a board, a name leaves the rule and size to the file."""
    if game is None:
        return None
    return game._native if isinstance(game, Board) else _name_of(game)


def like(name: str, board: Board | str, start: Board) -> Board:
    """`board`, which must be of the game, rule and size of `start`. Text is read as such a board."""
    if isinstance(board, str):
        try:
            if isinstance(start, GomokuBoard):
                return GomokuBoard(board, start.rule, start.size)
            return OthelloBoard(board)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    found = instance(name, board, Board, "a board")._native.kind()
    expected = start._native.kind()
    if found != expected:
        raise ValueError(f"{name} is a board of {found}: expected {expected}")
    return board
