import threading
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from dawnstone import Book, Game, gomoku, othello

ASSETS = Path(__file__).parents[2] / "assets"
FIXTURES = Path(__file__).parents[2] / "tests/fixtures"
WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"


def minimax(board):
    if board.is_over:
        black, white = board.discs
        lead = black - white if board.turn == "black" else white - black
        return lead + np.sign(lead) * (64 - black - white)
    return max(-minimax(board.play(action)) for action in board.legal_actions)


def test_a_solution_is_that_of_minimax(endings):
    for board in endings[:5]:
        while sum(board.discs) < 58 and not board.is_over:
            board = board.play(board.legal_actions[0])
        solution = othello.solve(board, all_moves=True)
        assert solution.score == minimax(board)
        assert {line.move: line.score for line in solution.lines} == {
            move: -minimax(board.play(move)) for move in board.legal_moves
        }


def test_an_analysis_has_legal_lines_and_repeats_after_clearing():
    for engine, board in (othello.Engine(), othello.Board("f5d6")), (gomoku.Engine(), gomoku.Board("h8i9")):
        first = engine.analyze(board, depth=4, lines=3, time=1e300)
        assert (len(first.lines), first.depth, first.best) == (3, 4, first.pv[0])
        assert all(board.play(*line.pv) != board for line in first.lines)
        engine.clear()
        assert engine.analyze(board, depth=4, lines=3).nodes == first.nodes


def test_a_solve_that_meets_its_limit_says_so():
    with pytest.raises(TimeoutError, match="score between"):
        othello.solve("f5", nodes=1000)
    assert othello.solve_many(["f5"], nodes=1000).exact.tolist() == [False]


def test_many_positions_are_solved_alike_in_every_form(endings, tmp_path):
    expected = othello.solve_many(endings, threads=1)
    engine = othello.Engine(hash=1)
    assert expected.scores.tolist() == [engine.solve(board).score for board in endings]
    observations = np.stack([board.observation() for board in endings])
    signs = np.asfortranarray(observations[..., 0] - observations[..., 1], dtype=np.float16)
    (tmp_path / "endings.obf").write_text("".join(f"{board.position};\n" for board in endings))
    for positions in observations, signs, [board.record for board in endings], tmp_path / "endings.obf":
        np.testing.assert_equal(othello.solve_many(positions), expected)
    assert (othello.solve_many(endings, wld=True).scores == np.sign(expected.scores)).all()
    assert othello.solve_many([]).scores.shape == othello.solve_many(observations[:0]).scores.shape == (0,)


def test_evaluating_many_is_searching_each(endings):
    expected = [othello.analyze(board, depth=3).score for board in endings[:8]]
    assert othello.evaluate(endings[:8], depth=3).scores.tolist() == expected
    assert np.corrcoef(othello.evaluate(endings).scores, othello.solve_many(endings).scores)[0, 1] > 0.5


def test_every_move_is_scored_as_the_position_after_it(endings):
    boards = [*endings[:8], othello.Board(WIPE_OUT)]
    for depth, rest in (None, othello.evaluate), (60, othello.solve_many):
        found = othello.evaluate(boards, depth=depth, all_moves=True)
        assert (np.isnan(found.moves) != [board.mask() for board in boards]).all()
        for board, moves, best, score in zip(boards[:8], found.moves, found.best, found.scores, strict=False):
            after = rest([board.play(action) for action in board.legal_actions])
            assert moves[board.legal_actions].tolist() == (-after.scores).tolist()
            assert moves[best] == score == np.nanmax(moves)
    assert othello.evaluate([], all_moves=True).moves.shape == (0, 65)


@pytest.mark.parametrize("limit", [{"depth": 2}, {"nodes": 1}], ids=str)
def test_every_move_of_gomoku_is_scored(limit):
    four = gomoku.Board("a1 a9 b1 c9 c1 e9 d1", size=9)
    forbidden = gomoku.Board("black:c5,d5,e6,e7 white:a1 turn:black", "renju", 9)
    boards = [four, forbidden, gomoku.Board("e5", size=9), gomoku.Board(size=9)]
    found = gomoku.evaluate(boards, all_moves=True, **limit)
    assert (np.isnan(found.moves) != [board.mask() for board in boards]).all()
    assert (np.nanmax(found.moves, axis=1) == found.scores).all()
    assert np.flatnonzero(found.moves[0] > -29_998).tolist() == [four.action("e1")]
    assert found.moves[2, four.action("d4")] > found.moves[2, four.action("a1")]


@pytest.mark.parametrize("game", [othello, gomoku], ids=["othello", "gomoku"])
def test_evaluating_with_weights_is_searching_with_them(game, tmp_path):
    name = game.__name__.removeprefix("dawnstone.")
    weights = tmp_path / "old.network"
    weights.write_bytes(zlib.decompress((FIXTURES / f"{name}-network-v1.zlib").read_bytes()))
    board = othello.Board("f5") if game is othello else gomoku.Board("h8", "renju")
    expected = game.Engine(weights=weights, hash=1).analyze(board, depth=1).score
    assert expected != game.evaluate([board], depth=1).scores[0]
    assert expected == game.evaluate([board], depth=1, weights=weights).scores[0]
    if game is othello:
        replies = [board.play(action) for action in board.legal_actions]
        assert expected == -game.evaluate(replies, weights=weights).scores.min()


@pytest.mark.parametrize("game", [othello, gomoku], ids=["othello", "gomoku"])
def test_progress_is_told_each_depth_on_the_callers_thread(game):
    engine, seen = game.Engine(threads=2, hash=1), []

    def note(so_far):
        assert threading.current_thread() is threading.main_thread()
        seen.append(so_far)

    analysis = engine.analyze("f5", depth=4, lines=2, progress=note)
    assert {so_far.depth for so_far in seen} == {1, 2, 3, 4}
    assert seen[-1].lines == analysis.lines

    def stop_at_3(so_far):
        if so_far.depth == 3:
            raise StopIteration

    assert 3 <= engine.analyze("f5", depth=60, progress=stop_at_3).depth < 60
    with pytest.raises(ZeroDivisionError):
        engine.analyze("f5", depth=60, progress=lambda _: 1 / 0)
    with pytest.raises(RuntimeError, match="Already borrowed"):
        engine.analyze("f5", depth=60, progress=lambda _: engine.clear())
    assert engine.analyze("f5", depth=1).best


def test_a_solve_goes_on_between_calls_of_a_slow_progress():
    seen = []

    def note(so_far):
        seen.append(so_far)
        if len(seen) == 2:
            raise LookupError
        time.sleep(0.15)

    with pytest.raises(LookupError):
        othello.solve("f5", progress=note)
    first, second = seen
    assert first.lower <= first.estimate <= first.upper and first.best in othello.Board("f5").legal_moves
    assert second.seconds >= first.seconds + 0.19 and second.nodes > first.nodes


def test_a_review_finds_the_blunder(tmp_path):
    counts = []
    review = othello.review(WIPE_OUT, depth=4, progress=lambda *count: counts.append(count))
    assert counts == [(done, 10) for done in range(10)]
    assert [reviewed.move for reviewed in review] == WIPE_OUT.split()
    blunder = review[7]
    assert (blunder.ply, blunder.side, blunder.mark, blunder.line[0]) == (8, "white", "??", blunder.best)
    assert blunder.score - blunder.loss == pytest.approx(-64)
    assert othello.review(Game(othello.Board(WIPE_OUT)), depth=4) == review
    assert othello.review("", depth=1) == []

    assert othello.review(WIPE_OUT, depth=4, book=tmp_path / "book")[7].mark == "??"
    assert Book(tmp_path / "book").query("e6 f4 e3 f6 g5 d6 e7 f5").score == 64
    with pytest.raises(ZeroDivisionError):
        othello.review(WIPE_OUT, depth=60, progress=lambda done, total: 1 / done)


def test_a_review_of_gomoku_has_win_rates():
    review = gomoku.review("h8 g8 i8 a1 j8 a2 k8 a3 l8", depth=2)
    [turn] = [reviewed for reviewed in review if reviewed.turning_point]
    assert turn.side == "white" and turn.win_rate < turn.best_win_rate
    assert review[-1].win_rate == 1


def test_gomoku_wins_by_threats():
    two_twos = gomoku.Board("black:f8,g8,h9,h10 white:a1 turn:black")
    assert two_twos.play(*gomoku.solve(two_twos).line).outcome == "black"
    assert gomoku.solve(two_twos, vcf=True).result == "none"
    quiet = gomoku.Board("e3i6e6g7j7c1b2e7f7g8g6f6e5h7f9h5e2e4d2", "standard")
    assert gomoku.solve(quiet).result == "none"
    assert quiet.play(*gomoku.solve(quiet, any_move=True).line).outcome == "white"
    with pytest.raises(ValueError, match="both set"):
        gomoku.solve(quiet, vcf=True, any_move=True)
    assert gomoku.solve_many([two_twos, "h8"]).scores.tolist() == [1, 0]
    four = gomoku.Board("h8 g8 i8 a1 j8 a2 k8")
    assert gomoku.evaluate(four.observation()[None], depth=2).best.tolist() == [four.action("l8")]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: othello.analyze(depth=-1), ValueError, "depth is -1"),
        (lambda: othello.analyze(time=float("nan")), ValueError, "time is nan"),
        (lambda: othello.analyze(gomoku.Board()), TypeError, "an Othello board"),
        (lambda: othello.Engine(threads=10**6), ValueError, "threads is 1000000"),
        (lambda: gomoku.Engine(hash=10**9), ValueError, "hash is"),
        (lambda: othello.Engine(weights=__file__), ValueError, "network"),
        (lambda: othello.analyze(progress=True), TypeError, "progress is True"),
        (lambda: othello.review(gomoku.Board()), TypeError, "game is .* an Othello board"),
        (lambda: gomoku.review("h8", depth=0), ValueError, "depth is 0"),
        (lambda: othello.evaluate([], weights=__file__), ValueError, "network"),
        (lambda: othello.evaluate([""], weights=3), TypeError, "weights is 3"),
        (lambda: gomoku.evaluate([""], weights=ASSETS / "othello.network"), ValueError, "network"),
        (lambda: gomoku.evaluate([""], weights=ASSETS / "gomoku-renju.network"), ValueError, "position 0"),
        (
            lambda: gomoku.evaluate(["", gomoku.Board(size=9)], all_moves=True),
            ValueError,
            "position 1 has size",
        ),
        (lambda: othello.solve_many(["f5", "f5 f5"]), ValueError, "position 1: move 2"),
        (lambda: othello.solve_many(np.zeros((3, 7, 8))), ValueError, r"shape \(3, 7, 8\)"),
        (lambda: othello.evaluate(np.ones((1, 8, 8, 2))), ValueError, "position 0 has two discs"),
        (lambda: gomoku.solve_many([gomoku.Board(), 7]), TypeError, "position 1 is 7"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
