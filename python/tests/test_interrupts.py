"""Each call here would run for hours. The signal comes from a Python thread, which the call must let run."""

import itertools
import multiprocessing
import signal
import threading

import numpy as np
import pytest
from dawnstone import Library, Player, gomoku, match, othello, selfplay
from dawnstone.evolution import Evolution, Fitness
from dawnstone.gymnasium import VectorEnv
from dawnstone.statespace import search

ENDLESS = "engine,depth=60"


def interrupt(call):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell starts its background jobs with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


CALLS = {
    "analysis": lambda: othello.analyze(depth=60, threads=2),
    "solve": lambda: othello.solve(""),
    "review": lambda: othello.review("f5 d6", depth=60),
    "a watched solve": lambda: othello.solve("", threads=2, progress=lambda so_far: None),
    "a function that watches a search": lambda: gomoku.analyze(
        threads=2, progress=lambda _: othello.solve("")
    ),
    "many solves": lambda: othello.solve_many([""] * 100),
    "gomoku": lambda: gomoku.analyze("h8", depth=99),
    "player": lambda: Player(ENDLESS).choose(""),
    "match": lambda: match(ENDLESS, ENDLESS),
    "a function that plays": lambda: match(lambda board: othello.solve(board).best, "swh", threads=2),
    "a function's opponent": lambda: match(ENDLESS, lambda board: board.legal_moves[0], threads=2),
    "a function that watches": lambda: match("swh", "swh", each=lambda game: othello.solve("")),
    "a function in an environment": lambda: VectorEnv(opponent=othello.solve, color="white").reset(),
    "fast fitness": lambda: Fitness(games=10**6)(np.ones((10**4, 64))),
    "slow fitness": lambda: Fitness(opponents=ENDLESS)(np.ones(64)),
    "evolution": lambda: Evolution("best", fitness={"opponents": [ENDLESS]}).run(),
    "environment": lambda: VectorEnv(4, opponent=ENDLESS, color="white").reset(),
    "search": lambda: search(0, lambda _: ((1, 1) for _ in itertools.count()), bool),
}


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_ends_a_long_call(name):
    interrupt(CALLS[name])


def test_selfplay_keeps_its_finished_games(tmp_path):
    games = []

    def stop_at_the_fifth(game):
        games.append(game)
        if len(games) == 5:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        selfplay(tmp_path, 10**12, player="swh", each=stop_at_the_fifth)
    assert list(Library(tmp_path))[:5] == games[:5]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_of_fork_does_not_wait_for_its_parents_threads():
    fitness, genomes = Fitness(games=640), np.eye(64)[:4]
    expected = fitness(genomes, 1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(fitness, (genomes, 1)).get(timeout=60) == expected).all()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_of_fork_can_use_what_has_threads_in_its_parent():
    spec = "engine,depth=2,threads=2"
    engines, player = [othello.Engine(threads=2), gomoku.Engine(threads=2)], Player(spec)
    fitness, games = Fitness(opponents=spec, games=2), iter(Library("starter-othello"))
    envs = VectorEnv(1, opponent=spec, color="white")
    envs.reset()
    fitness(np.ones(64))

    def use_them():
        assert all(engine.analyze("f5", depth=2).best for engine in engines)
        assert player.choose("f5")
        fitness(np.ones(64))
        envs.step(envs.action_masks().argmax(axis=1))
        assert len(envs.boards[0].moves) == 3
        with pytest.raises(RuntimeError, match="before the process forked"):
            list(games)

    child = multiprocessing.get_context("fork").Process(target=use_them)
    child.start()
    child.join(20)
    child.kill()
    child.join()
    assert child.exitcode == 0
