"""Work on a Dask cluster gives what it gives on one machine."""

import os
import signal
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
from dawnstone import Library, gomoku, match, othello, selfplay
from dawnstone._rounds import Rounds
from dawnstone.evolution import Evolution, Fitness
from distributed import Client, LocalCluster

RIVALS = {
    "opponents": ["swh", "table", "population", "hall-of-fame"],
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


def test_evolution_writes_the_same_files_though_a_worker_is_killed(doomed, tmp_path):
    here, there = (
        Evolution("classic", folder=tmp_path / name, fitness=RIVALS, points={"generations": 1}, seed=1)
        for name in ("here", "there")
    )
    assert there.run(6, each=Killer(doomed, 3), client=doomed) == here.run(6)
    for file in (tmp_path / "here").iterdir():
        assert file.read_bytes() == (tmp_path / "there" / file.name).read_bytes()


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


def test_what_a_worker_raises_is_raised(client, tmp_path):
    with pytest.raises(ValueError, match='player "nobody"'):
        match("swh", "nobody", client=client)
    with pytest.raises(ValueError, match="would change under the workers"):
        selfplay(tmp_path, player=f"swh,library={tmp_path}", client=client)


def test_quick_rounds_go_past_the_scheduler_and_through_it_when_that_fails(client):
    rounds = Rounds(client)
    tasks = [partial(pow, 2, power) for power in range(3)]
    for _ in range(3):
        assert rounds.run(tasks) == [1, 2, 4]
    before = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert rounds.run(tasks) == [1, 2, 4]
    assert client.run(lambda dask_worker: dask_worker.state.executed_count) == before

    client.run(lambda dask_worker: bool(dask_worker.handlers.pop("dawnstone")))
    assert rounds.run(tasks) == [1, 2, 4]
    with pytest.raises(ZeroDivisionError):
        rounds.run([partial(divmod, 1, 0)])


def test_one_worker_gives_the_same(client):
    client.retire_workers(list(client.nthreads())[1:])
    assert Evolution("best", fitness=RIVALS).run(3, client=client) == Evolution("best", fitness=RIVALS).run(3)
    assert match("swh", "random", 99, seed=1, client=client) == match("swh", "random", 99, seed=1)
