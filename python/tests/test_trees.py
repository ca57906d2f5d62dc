import copy
import pickle

import pytest
from dawnstone import Game, Tree, convert, gomoku, othello, read_games, read_trees, write_trees


@pytest.fixture
def study():
    tree = Tree(gomoku.Board(rule="renju"))
    tree.black = "Ann"
    first = tree.root.play("h8")
    first.comment = "天元\nThe centre"
    first.label("i9", "A")
    first.play("i9", "j10").mark = "!?"
    first.play("h9")
    return tree


def moves(tree):
    return [node.move for node in tree.walk()][1:]


def test_a_tree_is_walked_and_edited(study):
    first = study.root.children[0]
    assert (first.parent, first.labels, study.root.play("H8")) == (study.root, {"i9": "A"}, first)
    direct = first.play("h9")
    direct.promote()
    assert moves(study) == ["h8", "h9", "i9", "j10"]
    assert study.game == Game(gomoku.Board("h8h9", rule="renju"), black="Ann")
    direct.remove()
    assert (study.move_count, study.main_line()[-1].mark) == (3, "!?")
    with pytest.raises(ValueError, match="not in the tree"):
        direct.play("a1")


def test_a_bad_edit_changes_nothing(study):
    before = copy.deepcopy(study)
    with pytest.raises(ValueError, match="h8 is illegal"):
        study.root.play("h8", "a1", "h8")
    with pytest.raises(ValueError, match="the mark is"):
        study.root.mark = "!!!"
    with pytest.raises(ValueError, match="root"):
        study.root.remove()
    with pytest.raises(ValueError, match="outcome"):
        study.outcome = "1-0"
    assert study == before


def test_a_variation_from_the_end_of_a_game_stays_off_its_main_line():
    game = Game(othello.Board("f5d6"), "white", "Ann", round="3", wthor_numbers=(None, 7, None))
    tree = Tree(game)
    tree.root.play("f5").add("d6").play("c3")
    assert (tree.game, moves(tree)) == (game, ["f5", "d6", "d6", "c3"])


def test_a_tree_and_its_nodes_are_pickled(study):
    node = study.root.play("h8", "h9")
    node.promote()
    tree, restored = pickle.loads(pickle.dumps((study, node)))
    assert tree == study
    assert restored == tree.main_line()[-1]


def test_a_tree_comes_back_from_a_file(study, tmp_path):
    assert write_trees(tmp_path / "a.sgf", study) == 1
    assert read_trees(tmp_path / "a.sgf") == [study]


def test_converting_warns_of_what_is_lost(study, tmp_path):
    write_trees(tmp_path / "a.sgf", study)
    with pytest.warns(UserWarning) as caught:
        assert convert(tmp_path / "a.sgf", tmp_path / "a.txt") == 2
    lost = [str(warning.message).split("cannot hold ")[1] for warning in caught]
    assert lost == ["1 comment", "1 label", "1 mark on a move"]
    assert [game.board.record for game in read_games(tmp_path / "a.txt")] == ["h8i9j10", "h8h9"]


def test_reading_warns_of_an_illegal_branch_and_refuses_a_file_with_no_tree(tmp_path):
    path = tmp_path / "a.sgf"
    path.write_text("(;GM[2];B[f5](;W[d6])(;W[a1];B[c3]))")
    with pytest.warns(UserWarning, match="2 moves that cannot be played"):
        assert moves(read_trees(path)[0]) == ["f5", "d6"]
    path.write_text("(;GM[2];B[a1])")
    with pytest.raises(ValueError, match="line 1: move 1: a1 is illegal"):
        read_trees(path)


def test_writing_spares_its_input_and_other_files(study, tmp_path):
    path, other = tmp_path / "a.sgf", tmp_path / "code.lib"
    write_trees(path, study)
    other.write_text("!<arch>")
    for target in [path, other]:
        with pytest.raises(FileExistsError):
            convert(path, target)
    with pytest.raises(ValueError, match="mix Othello and Gomoku"):
        write_trees(path, [study, Tree()])
    assert (read_trees(path), other.read_text()) == ([study], "!<arch>")
