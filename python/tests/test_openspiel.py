"""Both games' rules against OpenSpiel's, which numbers its actions as we do."""

import numpy as np
import pytest
from dawnstone import Batch

pyspiel = pytest.importorskip("pyspiel")

GAMES = 10_000


@pytest.mark.parametrize("name", ["othello", "gomoku"])
def test_legal_moves_and_results_of_random_games_are_openspiels(name):
    game, batch = pyspiel.load_game(name), Batch(name, GAMES, seed=1, auto_reset=False)
    states, step = {i: game.new_initial_state() for i in range(GAMES)}, batch.reset()
    while states:
        actions, masks, movers = batch.random_actions(), step.masks.view(np.uint8), step.turns.tolist()
        step, actions = batch.step(actions), actions.tolist()
        rewards, terminated = step.rewards.tolist(), step.terminated.tolist()
        for i, state in list(states.items()):
            assert (state.current_player(), bytes(state.legal_actions_mask())) == (
                movers[i],
                masks[i].tobytes(),
            )
            state.apply_action(actions[i])
            assert state.is_terminal() == terminated[i]
            if terminated[i]:
                assert states.pop(i).returns()[movers[i]] == rewards[i]
