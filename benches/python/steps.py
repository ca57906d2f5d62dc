"""Steps a second from Python, on one core: 1,024 games, with masks and observations filled at every step.

Each engine replays random games, so choosing moves is not timed.
"""

import time
from collections.abc import Callable

import jax
import numpy as np
import pgx
import pyspiel
from dawnstone import Batch
from numpy.typing import NDArray
from open_spiel.python.observation import make_observation
from pgx.experimental import auto_reset
from samples import report

GAMES, STEPS, ROUNDS = 1024, 128, 5

Script = NDArray[np.int64]
Run = Callable[[], object]


def script(game: str) -> Script:
    batch, actions = Batch(game, GAMES, seed=1), []
    for _ in range(STEPS):
        actions.append(batch.random_actions())
        batch.step(actions[-1])
    return np.array(actions)


def ours(game: str, actions: Script, choose: bool = False) -> Run:
    batch, rows = Batch(game, GAMES, seed=1), list(actions)

    def run() -> None:
        batch.reset()
        for row in rows:
            batch.step(batch.random_actions() if choose else row)

    return run


def openspiel(name: str, actions: Script) -> Run:
    """Its fastest way: an observer that writes to NumPy, and masks that go through bytes."""
    game, rows = pyspiel.load_game(name), actions.tolist()
    observer = make_observation(game)
    observations = np.empty((GAMES, observer.tensor.size), np.float32)

    def run() -> None:
        states = [game.new_initial_state() for _ in range(GAMES)]
        for row in rows:
            masks = []
            for i, (state, action) in enumerate(zip(states, row, strict=True)):
                state.apply_action(action)
                if state.is_terminal():
                    state.returns()
                    states[i] = state = game.new_initial_state()
                observer.set_from(state, state.current_player())
                observations[i] = observer.tensor
                masks.append(bytes(state.legal_actions_mask()))
            np.frombuffer(b"".join(masks), bool).reshape(GAMES, -1)

    return run


def with_pgx() -> Run:
    """pgx ends a game only after both sides have passed, so it replays random games of its own."""
    env = pgx.make("othello")
    step, keys = jax.jit(jax.vmap(auto_reset(env.step, env.init))), jax.random.split(jax.random.key(1), GAMES)
    state = start = jax.jit(jax.vmap(env.init))(keys)
    rng, rows = np.random.default_rng(1), []
    for _ in range(STEPS):
        rows.append(
            jax.numpy.asarray((rng.random((GAMES, 65)) * np.asarray(state.legal_action_mask)).argmax(axis=1))
        )
        state = step(state, rows[-1], keys)

    def run() -> None:
        state = start
        for row in rows:
            state = step(state, row, keys)
        jax.block_until_ready(state)

    return run


def steps_per_second(run: Run) -> float:
    """Over a fifth of a second or more, since one run of the fastest is over before the caches are warm."""
    runs, seconds = 0, 0.0
    started = time.perf_counter()
    while seconds < 0.2:
        run()
        runs, seconds = runs + 1, time.perf_counter() - started
    return runs * GAMES * STEPS / seconds


def compare(game: str) -> None:
    actions = script(game)
    peers = {"OpenSpiel": openspiel(game, actions)} | ({"pgx": with_pgx()} if game == "othello" else {})
    runs = peers | {"Dawnstone": ours(game, actions), "Dawnstone, choosing": ours(game, actions, choose=True)}
    rounds = [list(map(steps_per_second, runs.values())) for _ in range(ROUNDS)]
    for name, rates in zip(runs, zip(*rounds, strict=True), strict=True):
        report(f"{game.title()}: {name}", rates)


if __name__ == "__main__":
    compare("othello")
    compare("gomoku")
