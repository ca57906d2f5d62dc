"""PettingZoo and Gymnasium."""

import copy
import pickle
from pathlib import Path

import dawnstone.pettingzoo
import gymnasium
import numpy as np
import pytest
from dawnstone import gomoku, othello
from dawnstone.gymnasium import VectorEnv
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import FlattenObservation, RecordEpisodeStatistics
from pettingzoo.test import api_test, render_test, seed_test

GAMES = ["othello", "gomoku", gomoku.Board(rule="renju", size=9)]


def sample(rng, masks):
    return (rng.random(masks.shape) * masks).argmax(axis=1)


# PettingZoo excuses its own board games from these warnings by name.
@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_pettingzoos_own_tests_pass(game):
    api_test(dawnstone.pettingzoo.Env(game), num_cycles=300)
    seed_test(lambda: dawnstone.pettingzoo.Env(game))
    render_test(lambda render_mode: dawnstone.pettingzoo.Env(game, render_mode))


def test_pettingzoo_rewards_the_winner_and_refuses_illegal_actions():
    env = dawnstone.pettingzoo.Env(othello.Board("e6f4e3f6g5d6e7f5"))
    with pytest.raises(ValueError, match="a1 is illegal"):
        env.step(0)
    env.step(env.board.action("c5"))
    assert env.rewards == {"player_0": 1, "player_1": -1}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Othello", "Gomoku"])
def test_gymnasiums_checker_passes(name):
    check_env(gymnasium.make(f"dawnstone/{name}-v0").unwrapped)


@pytest.mark.parametrize("name", ["Othello", "Gomoku"])
def test_the_vector_environment_behaves_as_gymnasiums_own(name):
    """The checker takes no vector environment, so ours is compared with theirs of the checked one."""
    options = {"opponent": lambda board: board.legal_actions[-1], "color": "white"}
    ours = gymnasium.make_vec(f"dawnstone/{name}-v0", 3, **options)
    theirs = gymnasium.make_vec(f"dawnstone/{name}-v0", 3, "sync", **options)
    assert isinstance(ours, VectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    rng, found, ended = np.random.default_rng(1), ours.reset(seed=1), 0
    np.testing.assert_equal(found, theirs.reset(seed=1))
    for _ in range(80):
        actions = sample(rng, found[-1]["action_mask"])
        found = ours.step(actions)
        np.testing.assert_equal(found, theirs.step(actions))
        assert found[0] in ours.observation_space
        ended += found[2].sum()
    assert ended >= 6


def test_random_play_loses_to_a_player_under_gymnasiums_wrappers():
    envs = RecordEpisodeStatistics(FlattenObservation(VectorEnv(50, opponent="situation")))
    rng, (_, infos) = np.random.default_rng(1), envs.reset(seed=1)
    assert 10 < infos["color"].sum() < 40
    for _ in range(40):
        *_, infos = envs.step(sample(rng, infos["action_mask"]))
    assert len(envs.return_queue) >= 50
    assert np.mean(envs.return_queue) < -0.5


def test_an_illegal_action_or_a_failing_opponent_changes_nothing():
    def opponent(board):
        return {"f5": "d6"}[board.moves[-1]]

    envs = VectorEnv(2, opponent=opponent, color="black")
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([37, 37])
    envs.reset()
    with pytest.raises(ValueError, match="game 1: action 0"):
        envs.step([37, 0])
    with pytest.raises(KeyError, match="d3"):
        envs.step([37, 19])
    envs.step([37, 37])
    assert [board.moves for board in envs.boards] == [["f5", "d6"]] * 2


def test_an_illegal_action_can_lose_instead():
    envs = VectorEnv(2, color="black", illegal="lose")
    envs.reset()
    _, rewards, terminated, _, _ = envs.step([37, 0])
    assert (rewards.tolist(), terminated.tolist()) == ([0, -1], [False, True])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("game", ["othello", gomoku.Board(rule="renju", size=7)], ids=repr)
def test_a_copy_of_an_environment_goes_on_as_the_first_does(game, duplicate):
    envs, rng = VectorEnv(3, game, random_moves=4), np.random.default_rng(1)
    envs.reset(seed=1)
    for _ in range(40):
        twin, actions = duplicate(envs), sample(rng, envs.action_masks())
        np.testing.assert_equal(twin.step(actions), envs.step(actions))
    np.testing.assert_equal(twin.reset(), envs.reset())

    env = gymnasium.make("dawnstone/Othello-v0", game=game)
    action = env.reset(seed=1)[1]["action_mask"].argmax()
    np.testing.assert_equal(duplicate(env).step(action), env.step(action))


def test_pickles_of_the_first_release_load_whole():
    stored = pickle.loads((Path(__file__).parents[2] / "tests/fixtures/python-v1.pickle").read_bytes())
    envs = stored["envs"]
    envs.step(envs.action_masks().argmax(axis=1))
    assert [board.record for board in envs.boards] == ["d4f3a7f7", "b6b7a7e1"]
    assert stored["network"].run()[0] == (2, "B", "fire", 1)
    corners = np.eye(10)[0]
    assert stored["fitness"](corners, seed=1) == 0.09375
    assert stored["fitness"].weights(corners) == stored["weights"]
    assert stored["player"].choose("e6 f4 e3 f6 g5 d6 e7 f5") == "c5"
    assert (stored["game"].board.record, stored["game"].black) == ("f5d6", "Ann")
    assert stored["analysis"].lines[0].pv == ["d6", "c4"]
