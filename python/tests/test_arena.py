import pickle
import threading
from pathlib import Path

import pytest
from dawnstone import Library, Player, gomoku, match, othello, read_games, selfplay


def first_move(board):
    return board.legal_moves[0]


def test_a_match_is_the_same_on_any_threads():
    games = [], []
    one, two = (match("swh", "random", 51, seed=1, threads=n, each=games[n - 1].append) for n in (1, 2))
    assert (one, games[0]) == (two, games[1])
    assert one.wins == sum(getattr(game, game.outcome, None) == "swh" for game in games[0]) > one.losses
    assert [game.black for game in games[0][:3]] == ["swh", "random", "swh"]


def test_each_opening_is_played_with_both_colours():
    games = []
    match("random", first_move, 4, game=gomoku.Board(size=7), openings=["d4", "a1 b2"], each=games.append)
    assert [(game.board.moves[0], game.white) for game in games] == [
        ("d4", "first_move"),
        ("d4", "random"),
        ("a1", "first_move"),
        ("a1", "random"),
    ]


def test_openings_may_come_from_a_file(tmp_path):
    (tmp_path / "openings.txt").write_text("f5d6\nd3c3\n")
    games = []
    match("swh", "swh", 4, openings=read_games(tmp_path / "openings.txt"), each=games.append)
    assert [game.board.moves[1] for game in games] == ["d6", "d6", "c3", "c3"]


def test_mirror_images_count_as_repeated_games():
    images = ["e6f4e3f6g5d6e7f5", "f5d6c5f6e7f4g5e6", "d3c5d6c3b4e3d2c4", "c4e3f4c3d2c5b4d3"]
    with pytest.warns(UserWarning, match="only 2 of 8 games differ"):
        match("engine,depth=2", "engine,depth=2", 8, openings=images)


def test_a_program_has_the_name_that_it_gives(tmp_path, outside):
    games = []
    match(outside, Player("random"), 1, each=games.append)
    selfplay(tmp_path / "games", 1, player=outside, each=games.append)
    assert [(game.black, game.white) for game in games] == [("Quitter 2", "random"), ("Quitter 2",) * 2]
    assert b"swordfish" not in (tmp_path / "games" / "games.log").read_bytes()


def test_two_players_never_share_a_name():
    games = []
    match(lambda board: board.legal_moves[0], lambda board: board.legal_moves[-1], 1, each=games.append)
    assert (games[0].black, games[0].white) == ("<lambda> (1)", "<lambda> (2)")


def test_a_sequential_test_ends_the_match():
    result = match("situation", "random", 10**12, sprt=(0, 50), seed=1)
    assert result.sprt is True
    assert result.games < 1000


def test_what_a_function_raises_is_raised():
    with pytest.raises(ZeroDivisionError):
        match(lambda board: 1 // 0, "random", 10**9, threads=2)
    with pytest.raises(ZeroDivisionError):
        match("random", "random", 10**9, each=lambda game: 1 // 0)
    with pytest.raises(ValueError, match="a1 is illegal"):
        match(lambda board: "a1", "random")


def test_functions_are_called_on_the_callers_thread(tmp_path):
    """So they may share an engine, and they see such settings as `torch.no_grad`."""
    engine, threads = othello.Engine(), set()

    def watch(_):
        threads.add(threading.get_ident())

    def player(board):
        watch(board)
        return engine.analyze(board, depth=2).best

    match(player, "random", 4, threads=2, each=watch)
    selfplay(tmp_path, 4, player=player, threads=2, each=watch)
    assert threads == {threading.get_ident()}


def test_a_function_that_raises_adds_no_forfeit_to_a_library(tmp_path):
    with pytest.raises(ZeroDivisionError):
        selfplay(tmp_path, 10**9, player=lambda board: 1 // 0)
    assert len(Library(tmp_path)) == 0


def test_a_player_chooses_by_its_seed():
    player = pickle.loads(pickle.dumps(Player("random", "gomoku")))
    assert player.choose("h8", seed=1) == player.choose("h8", seed=1) != player.choose("h8", seed=2)
    assert match(Player("situation"), "random", seed=1) == match("situation", "random", seed=1)
    with pytest.raises(ValueError, match="the game is over"):
        Player("swh").choose("e6f4e3f6g5d6e7f5c5")
    with pytest.raises(TypeError, match="expected a board for Gomoku"):
        player.choose(othello.Board())


def test_selfplay_fills_a_library_of_its_own_game(tmp_path):
    library, games = Library.create(tmp_path / "games", gomoku.Board(size=9)), []
    assert selfplay(library, 12, player="random", seed=1, each=games.append).added == len(library) == 12
    assert games == list(library)
    assert selfplay(library.path, 15, player="random", seed=1).added == 3


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: match("swh", "nobody"), ValueError, 'player "nobody"'),
        (lambda: match("swh", Path("random")), ValueError, "no such file"),
        (lambda: match(lambda _: None, "swh"), TypeError, r"<lambda> on othello.Board\(''\): action is None"),
        (lambda: match("swh", "swh", openings=["f5", "f5 f5"]), ValueError, "^opening 1: move 2"),
        (lambda: match("swh", 3), TypeError, "player is 3"),
        (lambda: match("swh", "swh", 0), ValueError, "games is 0"),
        (lambda: match("swh", "swh", epsilon=2), ValueError, "epsilon is 2"),
        (lambda: match("swh", "swh", threads=10**9), ValueError, "threads is"),
        (lambda: match("swh", "swh", sprt=(10, 0)), ValueError, "the lower first"),
        (lambda: match("swh", "swh", openings=[]), ValueError, "openings is empty"),
        (lambda: match("swh", "swh", openings=[gomoku.Board()]), ValueError, "opening 0"),
        (lambda: match("swh", "swh", game="chess"), ValueError, "game is 'chess'"),
        (lambda: match("swh", "swh", client="localhost"), TypeError, "client is"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_match_of_repeated_games_warns(recwarn):
    match(first_move, "random", 20, seed=1)
    assert not recwarn
    with pytest.warns(UserWarning, match="only 2 of 20 games differ"):
        match(first_move, first_move, 20)
