"""Books, and the library's filters."""

import pickle

import pytest
from dawnstone import Book, Game, Library, Tree, gomoku, othello


def test_a_search_is_kept_in_a_book_that_is_made_for_it(tmp_path, endings):
    path = tmp_path / "book"
    first, second = (othello.analyze("Tiger", depth=5, book=path) for _ in range(2))
    assert (second.best, second.score, second.nodes) == (first.best, first.score, 0)
    book = pickle.loads(pickle.dumps(Book(path)))
    found = book.query("c4e3f6e6f5")
    assert (found.score, found.depth, found.opening, found.leaf) == (
        first.score,
        5,
        "Tiger",
        found.moves[0].move,
    )

    first, second = (othello.solve(endings[0], book=book) for _ in range(2))
    assert (second.score, second.nodes, len(book)) == (first.score, 0, 2)
    with pytest.raises(ValueError, match="holds Othello"):
        gomoku.analyze(depth=1, book=book)
    with pytest.raises(FileNotFoundError):
        Book(tmp_path / "missing")


def test_a_book_grows_and_goes_through_trees_and_edaxs_format(tmp_path):
    book, sizes = Book.create(tmp_path / "book"), []
    assert book.build(20, depth=3, library="starter-othello", each=sizes.append) == 20 == sizes[-1]
    book.annotate("f5", "Any of four", {"d6": "A"})
    assert book.export_edax(tmp_path / "book.dat") == 20

    copy = Book.create(tmp_path / "copy")
    copy.import_edax(tmp_path / "book.dat")
    copy.add_trees(book.trees())
    found = copy.query("e6")
    assert (found.comment, found.labels) == ("Any of four", {"f4": "A"})
    assert found.score == pytest.approx(book.query("f5").score, abs=0.5)
    copy.merge(book)
    assert copy.query("f5") == book.query("f5")
    with pytest.raises(ValueError, match="holds Othello"):
        copy.add_trees(Tree("gomoku"))


def test_a_name_makes_a_board():
    board = gomoku.Board("kagetsu", "renju")
    assert (board.moves, board.play("a1").opening, len(board.opening_names)) == (
        ["h8", "h9", "i9"],
        "Kagetsu",
        26,
    )


def test_a_library_counts_one_players_games(tmp_path):
    library = Library.create(tmp_path)
    library.add(
        [
            Game(othello.Board("f5d6"), "black", "Ann Lee", "Bo", date="2001"),
            Game(othello.Board("f5f6"), "draw", "Bo", "Ann Lee", date="2005"),
        ]
    )
    assert [(player.name, player.score) for player in library.players()] == [("Ann Lee", 0.75), ("Bo", 0.25)]
    assert [reply.move for reply in library.query("f5", player="ann", color="white").replies] == ["f6"]
    assert [reply.move for reply in library.query("f5", last_year=2004).replies] == ["d6"]
