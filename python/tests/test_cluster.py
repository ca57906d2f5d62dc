"""Work on a Dask cluster gives what it gives on one machine."""

import os
import signal
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from dawnstone import Book, Library, gomoku, match, othello, selfplay
from dawnstone._team import play_stretch
from dawnstone.evolution import Evolution, Fitness
from distributed import Client, LocalCluster

RIVALS = {
    "opponents": ["swh", "greedy", "population", "hall-of-fame"],
    "games": 12,
    "sample": 2,
    "hall_interval": 1,
}


@contextmanager
def two_workers():
    with (
        LocalCluster(host="127.0.0.1", processes=True, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        cluster.scale(2)
        client.wait_for_workers(2, timeout=60)
        yield client


@pytest.fixture(scope="module")
def client():
    with two_workers() as client:
        yield client


@pytest.fixture
def doomed():
    """A cluster for one test, since Dask does not always bring a killed worker back."""
    with two_workers() as client:
        yield client


class Killer:
    """Kills a worker at its `when`th call, while others of the cluster's tasks are under way."""

    def __init__(self, client, when):
        self.victim, self.when, self.seen = min(client.run(os.getpid).values()), when, []

    def __call__(self, item):
        self.seen.append(item)
        if len(self.seen) == self.when:
            os.kill(self.victim, signal.SIGKILL)


def test_selfplay_makes_the_same_library_though_a_worker_is_killed(doomed, tmp_path):
    options, killer = {"player": "random", "game": gomoku.Board(size=9), "seed": 1}, Killer(doomed, 20)
    result = selfplay(tmp_path / "there", 3000, each=killer, client=doomed, **options)
    assert result == selfplay(tmp_path / "here", 3000, **options)
    assert killer.seen == list(Library(tmp_path / "here"))
    assert (tmp_path / "there/games.log").read_bytes() == (tmp_path / "here/games.log").read_bytes()


def test_a_book_has_the_same_scores_though_a_worker_is_killed(doomed, tmp_path):
    here, there = (Book.create(tmp_path / name) for name in ("here", "there"))
    killer = Killer(doomed, 5)
    assert here.build(40, depth=5) == there.build(40, depth=5, each=killer, client=doomed) == 40
    assert len(killer.seen) > 5
    assert (tmp_path / "there/book.log").read_bytes() == (tmp_path / "here/book.log").read_bytes()


def test_one_solve_has_the_same_score_though_a_worker_is_killed(doomed):
    board = othello.Board("d3e3f4c3e6f5f3g4g3f2e2c6h5h4f6h6f1g5d6c7c4b4c5d2b3f7c1b5a5a4a3e7g6c2b6d7c8h7h2")
    killing = threading.Timer(0.3, os.kill, [min(doomed.run(os.getpid).values()), signal.SIGKILL])
    killing.start()
    solutions = [othello.solve(board, client=doomed)]
    while killing.is_alive():
        solutions.append(othello.solve(board, client=doomed))
    score = othello.solve(board).score
    assert all(each.score == score == -othello.solve(board.play(each.best)).score for each in solutions)
    with pytest.raises(ValueError, match="only the option wld"):
        othello.solve(board, all_moves=True, client=doomed)


def test_evolution_writes_the_same_files_though_a_worker_is_killed(doomed, tmp_path):
    here, there = (
        Evolution("classic", folder=tmp_path / name, fitness=RIVALS, points={"generations": 1}, games=10**9)
        for name in ("here", "there")
    )
    # A team's stretch takes a second, so this strikes in the middle of one.
    killing = threading.Timer(0.5, os.kill, [min(doomed.run(os.getpid).values()), signal.SIGKILL])
    history = there.run(3, client=doomed)
    killing.start()

    def keep(generation):
        history.append(generation)
        if not killing.is_alive() and len(history) > 6:
            raise StopIteration

    with pytest.raises(StopIteration):
        there.run(each=keep, client=doomed)
    assert history == here.run(len(history))
    for file in (tmp_path / "here").iterdir():
        assert file.read_bytes() == (tmp_path / "there" / file.name).read_bytes()


def test_a_match_of_repeated_games_warns(client):
    def first_move(board):
        return board.legal_moves[0]

    with pytest.warns(UserWarning, match="only 2 of 20 games differ"):
        match(first_move, first_move, 20, client=client)


def test_a_match_is_the_same(client):
    weights = Fitness().weights(np.arange(64))
    options = {"epsilon": 0.1, "seed": 1, "openings": ["f5", "f5d6", "f5f6"]}
    here, there = [], []
    for a, b in (weights, "engine,depth=2"), (lambda board: board.legal_moves[0], "swh"):
        assert match(a, b, 21, each=here.append, **options) == match(
            a, b, 21, each=there.append, client=client, **options
        )
    assert here == there
    test = {"sprt": (0, 20), "seed": 1}
    assert match("swh", "random", 10**9, **test) == match("swh", "random", 10**9, client=client, **test)


def test_positions_are_solved_the_same(client, endings):
    np.testing.assert_equal(othello.solve_many(endings, client=client), othello.solve_many(endings))
    boards = [gomoku.Board(moves, "renju") for moves in ("h8", "h8 i9", "h8 a1 i8 a2 j8 o1")]
    np.testing.assert_equal(gomoku.evaluate(boards, depth=3, client=client), gomoku.evaluate(boards, depth=3))
    every_move = othello.evaluate(endings, all_moves=True)
    np.testing.assert_equal(othello.evaluate(endings, all_moves=True, client=client), every_move)


def test_what_a_worker_raises_is_raised(client, tmp_path):
    with pytest.raises(ValueError, match='player "nobody"'):
        match("swh", "nobody", client=client)
    with pytest.raises(ValueError, match='player "nobody"'):
        selfplay(tmp_path / "new", player="nobody", client=client)
    assert not (tmp_path / "new").exists()
    with pytest.raises(ValueError, match="self-play also writes to"):
        selfplay(tmp_path, player=f"swh,library={tmp_path}", client=client)


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("preset", ["classic", "best-local"])
def test_quick_generations_go_past_the_scheduler_up_to_the_budget(client, preset):
    changes = {"points": {"generations": 1}, "heats": {"count": 2, "generations": 4}, "games": 10_000}
    here, there = (Evolution(preset, fitness=RIVALS, **changes) for _ in range(2))
    before = tasks_run(client)
    assert there.run(2, client=client) + there.run(client=client) == here.run()
    assert tasks_run(client) == before
    np.testing.assert_equal(there.genomes, here.genomes)
    handlers = client.run(lambda dask_worker: [name for name in dask_worker.handlers if "dawnstone" in name])
    assert not any(handlers.values())


def test_slow_generations_go_through_the_scheduler(client, monkeypatch):
    monkeypatch.setattr("dawnstone._sharing.TASK_SECONDS", 0)
    monkeypatch.setattr("dawnstone._sharing.play_stretch", lambda *team: play_stretch(*team[:2], 1))
    here, there = (Evolution("best-local", fitness=RIVALS) for _ in range(2))
    before = tasks_run(client)
    assert there.run(3, client=client) == here.run(3)
    assert tasks_run(client) > before


def test_opponents_that_search_are_played_by_tasks(client):
    changes = {"fitness": {"opponents": ["swh,depth=2,hash=1"], "games": 2}}
    here, there = (Evolution("best-local", **changes) for _ in range(2))
    before = tasks_run(client)
    assert there.run(1, client=client) == here.run(1)
    assert tasks_run(client) > before


def test_an_opponents_weights_need_no_file_on_the_workers(client, tmp_path):
    Fitness().weights(np.arange(64)).save(tmp_path / "rival.toml")
    fitness = {"opponents": [str(tmp_path / "rival.toml"), "random", "greedy", "evolved"], "games": 16}
    here, there = (Evolution("best-local", fitness=fitness) for _ in range(2))
    (tmp_path / "rival.toml").unlink()
    assert there.run(2, client=client) == here.run(2)


def test_marks_that_were_made_ahead_are_dropped_if_the_evolution_is_changed(client):
    def run(**where):
        evolution = Evolution("best-local", fitness=RIVALS)
        return evolution.run(4, each=lambda _: evolution.advance(np.arange(64)), **where)

    assert run(client=client) == run()


def test_twins_at_gomoku_give_the_same_from_a_file_of_openings(client, tmp_path):
    openings = tmp_path / "openings.txt"
    openings.write_text("h8 i9 j8\nblack:c3 white:d4 turn:white\n")
    changes = {"fitness": {"openings": openings}, "optimizer": {"cma": {"population": 6}}}
    here, there = (Evolution(game="gomoku", **changes) for _ in range(2))
    openings.unlink()
    assert there.run(3, client=client) == here.run(3)


def test_one_worker_gives_the_same(client):
    client.retire_workers(list(client.nthreads())[1:])
    assert Evolution("best", fitness=RIVALS).run(3, client=client) == Evolution("best", fitness=RIVALS).run(3)
    assert match("swh", "random", 99, seed=1, client=client) == match("swh", "random", 99, seed=1)


def test_a_program_on_a_worker_has_the_name_that_it_gives(client, tmp_path, outside):
    games = []
    match(outside, "random", 1, each=games.append, client=client)
    selfplay(tmp_path / "games", 1, player=outside, each=games.append, client=client)
    assert [game.black for game in games] == ["Quitter 2"] * 2
    assert b"swordfish" not in (tmp_path / "games" / "games.log").read_bytes()


def test_mirror_images_from_workers_count_as_repeated_games(client):
    with pytest.warns(UserWarning, match="only 2 of 4 games differ"):
        match(
            "engine,depth=2",
            "engine,depth=2",
            4,
            openings=["e6f4e3f6g5d6e7f5", "f5d6c5f6e7f4g5e6"],
            client=client,
        )
