import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from dawnstone import Game, Library, gomoku, othello, read_games, selfplay
from dawnstone.evolution import Evolution
from dawnstone.semantic import Network

WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


def test_games_are_found_in_any_orientation_and_read_back(tmp_path):
    library = Library.create(tmp_path / "games")
    resigned = Game(othello.Board("f5 f6"), "white", black="Ann", white="Bob", date="2020")
    assert library.add([WIPE_OUT, resigned, resigned]) == 2
    assert library.query("d3 c5") == (1, [("d6", 1, 1, 0, 0)], "d6")
    assert list(pickle.loads(pickle.dumps(library))) == [Game(othello.Board(WIPE_OUT), "black"), resigned]


def test_libraries_merge(tmp_path):
    for name, games in ("a", 5), ("b", 8):
        selfplay(tmp_path / name, games, player="random", seed=1)
    merged = Library(tmp_path / "a")
    assert merged.add(Library(tmp_path / "b")) == 3
    assert list(merged) == list(Library(tmp_path / "b"))


@pytest.mark.parametrize("game", ["othello", gomoku.Board(size=6)], ids=repr)
def test_arrays_have_a_row_for_each_move(tmp_path, game):
    selfplay(tmp_path, 5, player="random", game=game, seed=1)
    library, rows = Library(tmp_path), []
    for number, played in enumerate(library):
        board = library.start
        for move in played.board.moves:
            outcome = {board.turn: 1, "draw": 0}.get(played.outcome, -1)
            rows.append(
                (
                    board.observation(),
                    board.mask(),
                    board.action(move),
                    outcome,
                    board.turn == "white",
                    number,
                )
            )
            board = board.play(move)
    expected = [np.array(column) for column in zip(*rows, strict=True)]
    np.testing.assert_equal(list(library.to_arrays()), expected)
    np.testing.assert_equal(list(map(np.concatenate, zip(*library.iter_arrays(2), strict=True))), expected)


def test_an_unknown_outcome_is_nan(tmp_path):
    library = Library.create(tmp_path)
    assert library.to_arrays().observations.shape == (0, 8, 8, 2)
    library.add(["f5"])
    assert np.isnan(library.to_arrays().outcomes).tolist() == [True]


def test_reading_goes_on_after_a_bad_line(tmp_path):
    (tmp_path / "games.txt").write_text("f5d6\nf5a1\nd3\n")
    games = read_games(tmp_path / "games.txt")
    assert next(games).board.moves == ["f5", "d6"]
    with pytest.raises(ValueError, match="line 2"):
        next(games)
    assert [game.board.moves for game in games] == [["d3"]]


def test_a_file_gives_its_own_rule_and_says_what_was_left_out(tmp_path):
    (tmp_path / "game.sgf").write_text("(;GM[4]SZ[13]RU[renju]RE[B+R];B[gg](;W[hh])(;W[ff]))")
    for game in None, "gomoku":
        with pytest.warns(UserWarning, match="left out 1 variation"):
            (read,) = read_games(tmp_path / "game.sgf", game)
        assert (read.board.rule, read.board.size) == ("renju", 13)
    with pytest.raises(ValueError, match="size is 13: expected 15"):
        next(read_games(tmp_path / "game.sgf", gomoku.Board()))


def test_bad_input_is_named_and_the_games_before_it_are_kept(tmp_path):
    with pytest.raises(FileNotFoundError, match="no such library"):
        Library(tmp_path / "none")
    library = Library.create(tmp_path / "games")
    with pytest.raises(ValueError, match="game 1: move 1"):
        library.add(["f5", "a1"])
    assert len(library) == 1
    with pytest.raises(ValueError, match="expected Othello"):
        library.query(gomoku.Board())
    with pytest.raises(ValueError, match="it holds Othello"):
        Library.create(library, "gomoku")


def test_a_game_of_another_kind_is_named_once(tmp_path):
    with pytest.raises(ValueError, match=r"^game 1 is a board of freestyle"):
        Library.create(tmp_path).add(["f5", gomoku.Board()])


def test_a_copy_completes_a_stored_game_and_numbers_tell_games_apart(tmp_path):
    board = othello.Board("f5 d6")
    twins = [Game(board, date="2005", wthor_numbers=(number, 9, None)) for number in (1, 2)]
    library = Library.create(tmp_path)
    assert library.add(twins) == 2
    assert library.add([Game(board, "white", date="2005-03-01", wthor_numbers=(2, 9, None))]) == 0
    assert list(library) == [twins[0], Game(board, "white", date="2005-03-01", wthor_numbers=(2, 9, None))]


def test_games_that_are_two_in_one_library_stay_two_in_another(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "tests/fixtures/library-v1/look-alikes", tmp_path / "old")
    assert Library.create(tmp_path / "new").add(Library(tmp_path / "old")) == 2


def test_a_selfplay_that_fails_leaves_no_library(tmp_path):
    with pytest.raises(ZeroDivisionError):
        selfplay(tmp_path / "new" / "games", 2, player=lambda board: 1 // 0)
    assert not (tmp_path / "new").exists()


def test_saving_never_destroys_a_library(tmp_path):
    selfplay(tmp_path, 2, player="random", seed=1)
    for saved in Evolution("best").best, Network(["a"], []):
        with pytest.raises((FileExistsError, ValueError), match="a part of a library"):
            saved.save(tmp_path / "games.log")
    assert len(Library(tmp_path)) == 2
