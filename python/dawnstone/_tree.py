"""Games with their variations and comments."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, overload

from . import _native, _pickling
from ._arguments import StrPath, instance
from ._board import Board, Move, Outcome, Start, start_of, wanted, wrap
from ._library import Game, game_of

Mark: TypeAlias = Literal["!", "?", "!!", "??", "!?", "?!"]
T = TypeVar("T")


class _Info(Generic[T]):
    """An attribute of a tree that says something about its game."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, tree: None, owner: type) -> Self: ...
    @overload
    def __get__(self, tree: Tree, owner: type) -> T | None: ...
    def __get__(self, tree: Tree | None, owner: type) -> Self | T | None:
        return self if tree is None else tree._native.info()[self._name]

    def __set__(self, tree: Tree, value: T | None) -> None:
        info = tree._native.info()
        info[self._name] = value
        tree._native.set_info(**info)


class Tree:
    """A first position, and lines of legal moves from it. Each node's first child continues the main line.

    It begins as one line: the moves of a board, or a `Game` with its players and result.

    >>> tree = Tree("othello")
    >>> first = tree.root.play("f5")
    >>> first.play("d6", "c3").comment = "The Tiger"
    >>> first.play("f6").promote()
    >>> [node.move for node in tree.walk()]
    [None, 'f5', 'f6', 'd6', 'c3']
    """

    __slots__ = ("_native", "_start")

    black = _Info[str]("Who played black.")
    white = _Info[str]("Who played white.")
    event = _Info[str]("The tournament or match.")
    date = _Info[str]("When it was played.")
    outcome = _Info[Outcome]("The result of the main line. A tree with none is a study.")

    def __init__(self, game: Game | Start = "othello") -> None:
        if not isinstance(game, Game):
            game = Game(start_of(game))
        self._hold(_native.Tree(game.board._native, game))

    def _hold(self, native: _native.Tree) -> Self:
        self._native = native
        self._start = wrap(native.board(0))
        return self

    @property
    def root(self) -> Node:
        """The node of the first position, which has no move."""
        return Node(self, 0)

    @property
    def move_count(self) -> int:
        """The number of moves in all lines."""
        return self._native.move_count()

    @property
    def game(self) -> Game:
        """The main line, with the players and the result."""
        return game_of(**self._native.game())

    def main_line(self) -> list[Node]:
        """The root, and then each node's first child."""
        line = [self.root]
        while children := line[-1].children:
            line.append(children[0])
        return line

    def walk(self) -> Iterator[Node]:
        """Every node: a parent before its children, and a whole line before the next."""
        return (Node(self, number) for number in self._native.walk())

    def __eq__(self, other: object) -> bool:
        return self._native.equals(other._native) if isinstance(other, Tree) else NotImplemented

    def __repr__(self) -> str:
        return f"<Tree of {self._start._native.kind()}, {self.move_count} moves>"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(_restore, self._start, self._native.to_json(), self._native.info())


def tree_of(native: _native.Tree) -> Tree:
    return object.__new__(Tree)._hold(native)


def _restore(start: Board, nodes: str, info: dict[str, Any]) -> Tree:
    """Every pickled tree names this function, so it must keep its name and its place."""
    native = _native.Tree.from_json(start._native, nodes)
    native.set_info(**info)
    return object.__new__(Tree)._hold(native)


def _node_at(tree: Tree, place: int) -> Node:
    """Every pickled node names this function. A copy of a tree has other numbers, but the same walk."""
    return Node(tree, tree._native.walk()[place])


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A move of a `Tree`, or its root. Using one that has been removed raises ValueError."""

    tree: Tree
    _number: int

    @property
    def move(self) -> str | None:
        """The move that leads here. None for the root."""
        return self.tree._native.links(self._number)["move"]

    @property
    def parent(self) -> Node | None:
        """The node before this one. None for the root."""
        number = self.tree._native.links(self._number)["parent"]
        return None if number is None else Node(self.tree, number)

    @property
    def children(self) -> list[Node]:
        """The moves that follow: first the one that continues this line, and then its alternatives."""
        return [Node(self.tree, number) for number in self.tree._native.links(self._number)["children"]]

    @property
    def board(self) -> Board:
        """The position here, with the moves that led to it."""
        return wrap(self.tree._native.board(self._number))

    @property
    def comment(self) -> str:
        """Plain text. Empty for none."""
        return self.tree._native.notes(self._number)["comment"]

    @comment.setter
    def comment(self, text: str) -> None:
        self.tree._native.set_comment(self._number, instance("comment", text, str, "text"))

    @property
    def mark(self) -> Mark | None:
        """The judgement of the move."""
        return self.tree._native.notes(self._number)["mark"]

    @mark.setter
    def mark(self, mark: Mark | None) -> None:
        self.tree._native.set_mark(self._number, mark)

    @property
    def labels(self) -> Mapping[str, str]:
        """The text on each point of this position. `label` changes them."""
        return MappingProxyType(self.tree._native.notes(self._number)["labels"])

    @property
    def properties(self) -> Mapping[str, list[str]]:
        """Other SGF properties, such as ``BR`` or ``TR``. They are preserved, but not interpreted."""
        return MappingProxyType(self.tree._native.notes(self._number)["properties"])

    def label(self, point: Move, text: str) -> None:
        """Puts a label on a point. Empty text takes it off."""
        self.tree._native.set_label(self._number, self.tree._start.name(point), text)

    def play(self, *moves: Move) -> Node:
        """The node after these moves, which are added where the tree lacks them.

        An illegal one raises ValueError, and none is added.
        """
        if len(moves) > 1:
            self.board.play(*moves)
        number = self._number
        for move in moves:
            number = self.tree._native.play(number, self.tree._start.name(move), False)
        return Node(self.tree, number)

    def add(self, move: Move) -> Node:
        """A new last child, even if another has this move.

        To continue a game without extending its main line, add its last move again and go on from that node.
        """
        return Node(self.tree, self.tree._native.play(self._number, self.tree._start.name(move), True))

    def promote(self) -> None:
        """Makes the line through this node the main line."""
        self.tree._native.promote(self._number)

    def remove(self) -> None:
        """Removes this move and all that follow it."""
        self.tree._native.remove(self._number)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self.tree is other.tree and self._number == other._number

    def __hash__(self) -> int:
        return hash((id(self.tree), self._number))

    def __repr__(self) -> str:
        try:
            return f"<Node {self.board.record or 'root'}>"
        except ValueError:
            return "<Node, removed>"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(_node_at, self.tree, self.tree._native.walk().index(self._number))


def _warn(sentences: list[str]) -> None:
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=3)


def read_trees(path: StrPath, game: Start | None = None) -> list[Tree]:
    """The trees of a file in any format, with the variations and notes of SGF, RenLib and PGN.

    `game` is as for `read_games`. Warnings name what is left out, such as a branch with an illegal move or a
    game that cannot be read. If there is no tree at all, that raises ValueError.
    """
    os.stat(path)
    read = _native.read_trees(os.fspath(path), wanted(game))
    _warn(read["warnings"])
    return [tree_of(tree) for tree in read["trees"]]


def write_trees(path: StrPath, trees: Tree | Iterable[Tree | Game]) -> int:
    """Writes or replaces a file, in the format of its extension, and returns its number of games.

    Warnings say what the format cannot hold. A file of another kind is not replaced.
    """
    given = [trees] if isinstance(trees, Tree) else trees
    all_trees = [Tree(tree) if isinstance(tree, Game) else tree for tree in given]
    natives = [instance("tree", tree, Tree, "a Tree or a Game")._native for tree in all_trees]
    written = _native.write_trees(os.fspath(path), natives)
    _warn(written["warnings"])
    return written["games"]


def convert(source: StrPath, target: StrPath, game: Start | None = None) -> int:
    """Does `read_trees` and `write_trees` a tree at a time, and returns the number of games written."""
    os.stat(source)
    written = _native.convert(os.fspath(source), os.fspath(target), wanted(game))
    _warn(written["warnings"])
    return written["games"]
