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
        ([37, 37 + 64, 37], ValueError, "game 1: action 101 is out of range: expected 0 to 64"),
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


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_gathered_and_scattered_games_play_as_their_originals(game):
    source = Batch(game, 20, seed=1, auto_reset=False)
    while not source.step(source.random_actions()).terminated.any():
        pass
    indices = [*range(20), 3, 3, -1]
    copies = Batch(game, len(indices), auto_reset=False)
    copies.gather(source, indices)
    assert list(copies) == [source[i] for i in indices]
    actions = source.random_actions()
    np.testing.assert_equal(copies.step(actions[indices]), [array[indices] for array in source.step(actions)])

    target = Batch(game, 200, auto_reset=False)
    start = target[0]
    source.scatter(target, np.array([*range(19), 0], np.int8)[::-1] * 2)
    assert (target[0], target[1], target[2], target[36]) == (source[19], start, source[18], source[1])


def test_a_batch_gathers_and_scatters_within_itself():
    batch = Batch("othello", 3, seed=1, random_moves=9)
    a, b, c = batch
    batch.gather(batch, [1, 2, 0])
    assert list(batch) == [b, c, a]
    batch.scatter(batch, [1, 2, 0])
    assert list(batch) == [a, b, c]


def test_copies_of_one_game_play_different_random_moves():
    copies = Batch("othello", 50, seed=1)
    copies.gather(Batch("othello", 1), [0] * 50)
    assert len(set(copies.random_actions())) == 4


def test_a_refused_copy_is_named_and_changes_nothing():
    batch, ended = Batch("othello", 2), Batch(othello.Board("e6f4e3f6g5d6e7f5"), 2, auto_reset=False)
    ended.step([ended[0].legal_actions[0], ended[0].action("c5")])
    for source, indices, error, message in [
        (ended, [0, 1], ValueError, "game 1 is over"),
        (ended, [0, 2], IndexError, "no game 2"),
        (ended, [0, -3], IndexError, "no game -3"),
        (ended, np.array([0, 2**64 - 1], np.uint64), IndexError, "no game 18446744073709551615"),
        (ended, [0], ValueError, r"shape \(1,\): expected \(2,\)"),
        (ended, [True, False], TypeError, "dtype bool"),
        (ended, [0.5, 0], TypeError, "dtype float64"),
        (Batch("gomoku", 2), [0, 1], ValueError, "and a Gomoku batch"),
        (None, [0, 1], TypeError, "expected a Batch"),
    ]:
        with pytest.raises(error, match=message):
            batch.gather(source, indices)
        if source:
            with pytest.raises(error, match=message):
                source.scatter(batch, indices)
    assert list(batch) == [othello.Board()] * 2
    with pytest.raises(ValueError, match="expected freestyle"):
        Batch("gomoku", 1).gather(Batch(gomoku.Board(size=9), 1), [0])
