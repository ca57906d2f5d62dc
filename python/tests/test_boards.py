import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from dawnstone import gomoku, othello

MUST_PASS = "d3c3b3b2f5a3a1c1"
DOUBLE_THREE = gomoku.Board("black:f8,g8,h9,h10 white:a1 turn:black", rule="renju")
BOARDS = [othello.Board(), othello.Board(MUST_PASS), gomoku.Board("c3 d4 e1", size=7), DOUBLE_THREE]


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_a_board_survives_pickling_copying_and_its_repr(board):
    for twin in pickle.loads(pickle.dumps(board)), copy.deepcopy(board), eval(repr(board)):
        assert (twin, hash(twin), twin.moves) == (board, hash(board), board.moves)


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_a_board_is_made_again_from_its_array(board):
    rule = {"rule": board.rule} if isinstance(board, gomoku.Board) else {}
    observation = board.observation()
    for array in observation, (observation[..., 0] - observation[..., 1]).astype(float):
        assert type(board).from_array(array, board.turn, **rule) == board


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_a_picture_shows_every_piece(board):
    circles = ElementTree.fromstring(board._repr_svg_()).findall("{*}circle[@stroke]")
    shown = {(int(circle.get("cy")), int(circle.get("cx"))) for circle in circles}
    assert shown == set(map(tuple, np.argwhere(board.observation().any(axis=-1)).tolist()))


def test_a_pickle_of_the_first_version_loads_and_a_later_one_is_refused():
    stored = b"cdawnstone._pickling\nrestore\n(I%d\ncdawnstone._board\nOthelloBoard\n(Vf5d6\nttR."
    assert pickle.loads(stored % 1) == othello.Board("f5d6")
    with pytest.raises(ValueError, match="version 2"):
        pickle.loads(stored % 2)


def test_boards_are_equal_by_position_and_not_by_route():
    assert len({gomoku.Board("h8 a1 i8"), gomoku.Board("i8 a1 h8")}) == 1
    assert len({gomoku.Board(), gomoku.Board(rule="renju"), gomoku.Board(size=9), othello.Board()}) == 4


def test_playing_leaves_the_board_as_it_was():
    board = othello.Board()
    after = board.play("F5", np.uint8(43))
    assert (board.moves, after.moves, after.undo().undo()) == ([], ["f5", "d6"], board)


def test_a_pass_is_action_64():
    board = othello.Board(MUST_PASS)
    assert (board.legal_moves, board.legal_actions) == (["pass"], [othello.PASS])
    assert board.play(64).discs == board.discs


def test_arrays_lie_as_the_board_is_printed():
    board = gomoku.Board("a5 e1", size=5)
    assert board.action("a5") == 0
    assert board.observation()[0, 0, 0] == board.observation()[4, 4, 1] == 1
    assert str(board).startswith(" 5  X")


def test_a_forbidden_point_is_not_legal_and_loses():
    assert DOUBLE_THREE.forbidden == ["h8"]
    assert "h8" not in DOUBLE_THREE.legal_moves
    assert DOUBLE_THREE.play("h8").outcome == "white"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: othello.Board("f5 a1"), ValueError, "move 2: a1 is illegal"),
        (lambda: othello.Board(5), TypeError, "text is 5"),
        (lambda: othello.Board().play(65), ValueError, "action is 65"),
        (lambda: othello.Board().play(None), TypeError, "action is None"),
        (lambda: othello.Board().undo(), ValueError, "no move to take back"),
        (lambda: othello.Board.from_array(np.full((8, 8), 2)), ValueError, "holds 2"),
        (lambda: othello.Board.from_array(np.ones((8, 8, 2))), ValueError, "two pieces"),
        (lambda: gomoku.Board(size=10**30), ValueError, "size is"),
        (lambda: gomoku.Board(rule="caro"), ValueError, "unknown rule"),
        (lambda: gomoku.Board(size=5).play("a6"), ValueError, "a6 is off the board"),
        (lambda: gomoku.Board(size=5).play("f5"), ValueError, "f5 is off the board"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_wrong_shape_is_reported_as_it_was_given():
    with pytest.raises(ValueError, match=r"shape \(2, 8, 8\): expected \(8, 8, 2\)"):
        othello.Board.from_array(np.zeros((2, 8, 8)))
    with pytest.raises(ValueError, match=r"shape \(8, 8, 2\): expected \(n, 8, 8, 2\)"):
        othello.evaluate(othello.Board().observation())
