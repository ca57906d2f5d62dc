import copy

import numpy as np
import pytest
from dawnstone import Batch, Step, gomoku, othello

GAMES = ["othello", gomoku.Board(size=6), gomoku.Board(rule="renju", size=7)]


@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.parametrize("auto_reset", [True, False])
def test_a_batch_plays_as_its_boards_would(game, auto_reset):
    batch = Batch(game, 9, seed=1, auto_reset=auto_reset)
    boards, start, ended = list(batch), batch[0], 0
    for _ in range(70):
        actions = batch.random_actions()
        step = batch.step(actions)
        for i, before in enumerate(boards):
            board = before if before.is_over else before.play(actions[i])
            reward = (
                0
                if before.is_over or board.outcome in (None, "draw")
                else 2 * (board.outcome == before.turn) - 1
            )
            assert (step.rewards[i], step.terminated[i]) == (reward, board.is_over)
            ended += board.is_over
            boards[i] = board = start if auto_reset and board.is_over else board
            assert (step.observations[i] == board.observation()).all()
            assert (step.masks[i] == board.mask()).all()
            assert step.turns[i] == (board.turn == "white")
    assert ended >= 9


def test_a_seed_decides_each_game_whatever_the_batchs_size():
    small, large, other = (
        Batch("gomoku", n, seed=seed, random_moves=4) for n, seed in [(3, 1), (50, 1), (3, 2)]
    )
    assert list(small) == list(large)[:3] != list(other)
    assert (small.random_actions() == large.random_actions()[:3]).all()
    np.testing.assert_equal(small.reset(seed=2), other.observe())


@pytest.mark.parametrize("game", ["othello", "gomoku"])
def test_random_actions_are_even(game):
    batch = Batch(game, 50_000, seed=1)
    counts = np.bincount(batch.random_actions(), minlength=batch[0].action_count)
    expected = len(batch) / batch[0].mask().sum()
    assert (np.abs(counts - expected * batch[0].mask()) < 5 * expected**0.5).all()


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda a: a.astype(np.uint8),
        lambda a: a.astype(np.float16),
        lambda a: a.astype(">i8"),
        lambda a: np.repeat(a, 3)[::3],
        lambda a: a[::-1].copy()[::-1],
        lambda a: np.frombuffer(b"\0" + a.tobytes(), np.int64, offset=1),
    ],
)
def test_actions_may_have_any_width_and_stride(convert):
    batch = Batch("othello", 5, seed=1, random_moves=6)
    actions, twin = batch.random_actions(), copy.copy(batch)
    np.testing.assert_equal(batch.step(convert(actions)), twin.step(actions))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([37, 37, 0], ValueError, "game 2: action 0: a1 is illegal: it flips no disc"),
        ([37, 64, 37], ValueError, "game 1: action 64: pass is illegal"),
        ([37, 37 + 64, 37], ValueError, "game 1: action 101: expected 0 to 64"),
        ([-27, 37, 37], ValueError, "game 0: action -27"),
        ([37, 37.5, 37], ValueError, "game 1: action 37.5"),
        ([37, 37, np.nan], ValueError, "game 2: action nan"),
        (np.array([37, 37, 2**64 - 27], np.uint64), ValueError, "game 2: action 18446744073709551589"),
        ([37, 37], ValueError, r"actions has shape \(2,\): expected \(3,\)"),
        ([[37], [37], [37]], ValueError, r"shape \(3, 1\)"),
        ([37, [37], 37], ValueError, "actions is not an array"),
        (["f5"] * 3, TypeError, "actions has dtype"),
        ([True] * 3, TypeError, "dtype bool"),
        (None, TypeError, "dtype object"),
    ],
)
def test_bad_actions_are_named_and_change_nothing(actions, error, message):
    batch = Batch("othello", 3)
    out = batch.reset()
    with pytest.raises(error, match=message):
        batch.step(actions, out=out)
    assert list(batch) == [othello.Board()] * 3
    np.testing.assert_equal(out, batch.observe())


def test_arrays_that_were_handed_out_change_only_as_out():
    batch = Batch("othello", 4, seed=1)
    first = batch.step(batch.random_actions())
    kept = copy.deepcopy(first)
    batch.step(batch.random_actions())
    np.testing.assert_equal(first, kept)
    assert batch.step(batch.random_actions(), out=first) is first
    np.testing.assert_equal(first, batch.observe())


def test_out_may_have_any_dtype_and_strides():
    batch = Batch("othello", 4, seed=1)
    channels_first = np.zeros((4, 2, 8, 8), np.float32)
    out = batch.reset()._replace(
        observations=channels_first.transpose(0, 2, 3, 1), masks=np.zeros((4, 65), int)
    )
    batch.step(batch.random_actions(), out=out)
    np.testing.assert_equal(out, batch.observe())


def test_a_bad_out_is_named_and_changes_nothing():
    batch = Batch("othello", 4)
    good = batch.reset()
    for out, error, message in [
        (good.observations, TypeError, "a Step"),
        (good._replace(masks=good.masks[:, :64]), ValueError, "out.masks has shape"),
        (good._replace(rewards=np.zeros(4, np.uint8)), TypeError, "out.rewards has dtype"),
        (good._replace(turns=np.broadcast_to(np.int8(0), 4)), ValueError, "out.turns is read-only"),
        (good._replace(turns=good.terminated.view(np.int8)), ValueError, "shares its memory"),
        (Step(*good[:4], [0] * 4), TypeError, "out.turns"),
    ]:
        with pytest.raises(error, match=message):
            batch.step([37] * 4, out=out)
    assert list(batch) == [othello.Board()] * 4


def test_single_games_can_be_set_and_reset():
    batch = Batch("othello", 3)
    batch[0] = batch[-1] = "f5 d6"
    batch.reset(where=[True, False, False])
    assert list(batch) == [othello.Board(), othello.Board(), othello.Board("f5 d6")]
    with pytest.raises(ValueError, match="expected Othello"):
        batch[0] = gomoku.Board()
    with pytest.raises(ValueError, match="is over"):
        batch[0] = "e6f4e3f6g5d6e7f5c5"
    with pytest.raises(ValueError, match="a mask, not indices"):
        batch.reset(where=[0, 1, 2])
    with pytest.raises(IndexError, match="no game 3"):
        batch[3]


@pytest.mark.parametrize("games", [0, -1, 2**20 + 1, 10**30])
def test_a_batch_of_an_impossible_size_is_refused(games):
    with pytest.raises(ValueError, match="games is"):
        Batch("gomoku", games)
