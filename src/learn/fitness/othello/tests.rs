//! The weights' kernels against plain loops, on every tier that the machine has.

use rand::{Rng as _, RngExt};

use super::group::{Scratch, keep_best};
use super::{Kernel, Method, Quiz, play_duels, wipe_outs};
use crate::game::{Color, Game, Record, Rng, stream};
use crate::learn::evolution::Encoding;
use crate::learn::fitness::{CHANCE_BITS, Conditions, Duel};
use crate::othello::playout::{Planes, RANDOM_BITS, transpose};
use crate::othello::{
    Bitboard, Board, Centre, Engine, Evaluator, LocalPatterns, Move, PieceCounter, Position, Square, Tuple,
    Tuples, Weights,
};
use crate::search::{Limits, Settings, Stop};
use crate::simd::{Lanes, Simd, Tier, dispatch};

/// A player as its description has it: what a legal move is worth.
type Plain = Box<dyn Fn(Board, Square) -> i64>;

fn cell(board: Board, column: i64, row: i64) -> i64 {
    match Square::new((row * 8 + column) as usize).filter(|_| (0..8).contains(&column)) {
        Some(square) => {
            i64::from(board.mover().contains(square)) - i64::from(board.opponent().contains(square))
        }
        None => 0,
    }
}

fn after(board: Board, square: Square, seen: Square) -> i64 {
    -cell(board.try_play(square).unwrap(), seen.column().into(), seen.row().into())
}

/// Small weights make ties, and extreme ones would make overflows.
fn draw(rng: &mut Rng, count: usize, largest: i32) -> Vec<f64> {
    let (low, high) = [(-1, 1), (-largest, largest), (largest - 1, largest), (-largest, 1 - largest)]
        [rng.random_range(0..4)];
    (0..count).map(|_| rng.random_range(low..=high).into()).collect()
}

fn local(rng: &mut Rng, centre: Centre) -> (Weights, Plain) {
    let weights = draw(rng, 1600, 127);
    let player = Weights::Local(LocalPatterns::new(&weights, centre).unwrap());
    let plain = move |board, square: Square| {
        let weight = |i: i64| weights[25 * square.index() + i as usize] as i64;
        let seen =
            |i: i64| cell(board, i64::from(square.column()) + i % 5 - 2, i64::from(square.row()) + i / 5 - 2);
        (0..25).map(|i| weight(i) * seen(i)).sum::<i64>()
            + if centre == Centre::Worth { 4 * weight(12) } else { 0 }
    };
    (player, Box::new(plain))
}

fn counter(rng: &mut Rng) -> (Weights, Plain) {
    let weights = draw(rng, 64, 500);
    let player = Weights::Counter(PieceCounter::new(&weights).unwrap());
    let plain = move |board, square| {
        let next = Board::try_play(board, square).unwrap().pass();
        (0..64).map(|i| weights[i as usize] as i64 * cell(next, i % 8, i / 8)).sum()
    };
    (player, Box::new(plain))
}

fn network(rng: &mut Rng, count: usize, longest: u32, largest: i32) -> (Weights, Plain) {
    let tuple = |_| {
        let length = rng.random_range(1..=longest);
        let copies = (0..rng.random_range(1..=64))
            .map(|_| (0..length).map(|_| Square::from_low_bits(rng.random())).collect())
            .collect();
        Tuple { copies, weights: draw(rng, 3usize.pow(length), largest) }
    };
    with_plain((0..count).map(tuple).collect())
}

/// Touching squares, some of them more than once and either way round.
fn touching_pairs(rng: &mut Rng) -> (Weights, Plain) {
    let tuple = |_| {
        let pair = |_| {
            let first = rng.random_range(0..64);
            Some(vec![
                Square::new(first)?,
                Square::new(super::compass::next(first, rng.random_range(0..8))?)?,
            ])
        };
        Tuple { copies: (0..).filter_map(pair).take(8).collect(), weights: draw(rng, 9, 63) }
    };
    let (player, plain) = with_plain((0..32).map(tuple).collect());
    assert!(matches!(Kernel::new(&player).0, Method::Pairs(_)));
    (player, plain)
}

/// Some of its tables lie on the same squares twice.
fn symmetric(rng: &mut Rng, shapes: &[&str]) -> (Weights, Plain) {
    let shapes = shapes.iter().map(|shape| shape.to_string()).collect();
    let decoder = Encoding::Tuples { symmetric: true, shapes }.decoder().unwrap();
    let genome: Vec<f32> = draw(rng, decoder.genes(), 127).iter().map(|&gene| gene as f32).collect();
    let Ok(Weights::Tuples(tuples)) = decoder.decode(&genome) else { panic!() };
    with_plain(tuples.tuples().collect())
}

fn with_plain(tuples: Vec<Tuple>) -> (Weights, Plain) {
    let player = Weights::Tuples(Tuples::new(tuples.clone()).unwrap());
    let plain = move |board, square| {
        let digits: Vec<i64> = (!Bitboard(0)).iter().map(|seen| after(board, square, seen) + 1).collect();
        let index = |copy: &Vec<Square>| copy.iter().fold(0, |index, seen| 3 * index + digits[seen.index()]);
        let sum =
            |tuple: &Tuple| tuple.copies.iter().map(|copy| tuple.weights[index(copy) as usize]).sum::<f64>();
        tuples.iter().map(sum).sum::<f64>() as i64
    };
    (player, Box::new(plain))
}

fn players(rng: &mut Rng) -> [(Weights, Plain); 11] {
    [
        local(rng, Centre::Ignored),
        local(rng, Centre::Worth),
        counter(rng),
        network(rng, 2, 2, 1),
        network(rng, 30, 4, 127),
        network(rng, 12, 4, 32767),
        network(rng, 6, 7, 32767),
        touching_pairs(rng),
        network(rng, 8, 6, 32767),
        symmetric(rng, &["a1 b1 c1 d1", "a1 b2 c3 d4", "a1 b1 a2 b2"]),
        symmetric(rng, &["a1 b1 c1 d1 e1", "a1 b1 c1 a2 b2 c2"]),
    ]
}

fn plain_best(plain: &Plain, board: Board) -> Bitboard {
    let worths: Vec<_> = board.legal_moves().iter().map(|square| (plain(board, square), square)).collect();
    let highest = worths.iter().map(|&(worth, _)| worth).max();
    worths.into_iter().filter(|&(worth, _)| Some(worth) == highest).map(|(_, square)| square).collect()
}

/// Scattered discs, from sparse to nearly full, with either side ahead.
fn scattered(rng: &mut Rng) -> Board {
    let mut dense = || (0..rng.random_range(1..5)).fold(0, |bits, _| bits | rng.random::<u64>());
    let (occupied, opponent) = (dense(), dense());
    let board = Board { mover: occupied & !opponent, opponent: occupied & opponent };
    if rng.random_bool(0.2) { board.pass() } else { board }
}

#[inline(always)]
fn picks_at_once<S: Simd>(simd: S, player: &Kernel, boards: &[Board]) -> Vec<Bitboard> {
    let (movers, opponents): (Vec<_>, Vec<_>) =
        boards.iter().map(|board| (board.mover, board.opponent)).unzip();
    let planes = Planes::new(simd, &movers, &opponents);
    let mut picks = planes.legal_squares();
    keep_best(simd, &planes, &mut picks, [player].into_iter(), &mut Scratch::new(simd));
    transpose(simd, &mut picks);
    picks.iter().map(|row| Bitboard(row.words()[0])).collect()
}

#[test]
fn every_kernel_picks_the_squares_of_the_plain_loop_ties_included() {
    let mut rng = stream(1, 0);
    for _ in 0..8 {
        let boards: Vec<Board> = (0..64).map(|_| scattered(&mut rng)).collect();
        for (player, plain) in players(&mut rng) {
            let expected: Vec<Bitboard> = boards.iter().map(|&board| plain_best(&plain, board)).collect();
            for tier in Tier::available() {
                assert_eq!(
                    dispatch!(tier, |simd| picks_at_once(simd, &Kernel::new(&player), &boards)),
                    expected,
                    "{tier}"
                );
                let alone =
                    boards.iter().map(|&board| dispatch!(tier, |simd| player.best_squares_on(simd, board)));
                assert_eq!(alone.collect::<Vec<_>>(), expected, "{tier}");
            }
        }
    }
}

fn plain_wipe_outs(board: Board) -> Bitboard {
    board.legal_moves().iter().filter(|&square| board.flips(square) == board.opponent()).collect()
}

#[test]
fn wipe_outs_are_the_moves_that_flip_every_disc() {
    let mut rng = stream(5, 0);
    let mut found = 0;
    for _ in 0..2000 {
        // Only the discs that one move flips are left, and sometimes one more.
        let full = scattered(&mut rng);
        let Some(square) = full.legal_moves().iter().last() else { continue };
        let stray = full.opponent & 1 << rng.random_range(0..64);
        let board = Board { opponent: full.flips(square).0 | stray, ..full };
        found += plain_wipe_outs(board).len();
        for tier in Tier::available() {
            assert_eq!(dispatch!(tier, |simd| wipe_outs(simd, board)), plain_wipe_outs(board), "{tier}");
        }
    }
    assert!(found > 500);
}

/// One game of a duel, with the same random numbers: its own bit of each word.
fn plain_game(
    players: [&Plain; 2],
    start: &Position,
    game: usize,
    (epsilon, wipe_outs): (f64, bool),
    mut rng: Rng,
) -> i8 {
    let mut fraction =
        |digits| (0..digits).fold(0.0, |sum, _| (sum + (rng.next_u64() >> game & 1) as f64) / 2.0);
    let is_its_turn = game.is_multiple_of(2) == (start.turn() == Color::Black);
    let mut board = if is_its_turn { start.board() } else { start.board().pass() };
    let mut ply = 0;
    while ply % 2 == 1 || !board.is_over() {
        let (luck, pick) = (fraction(CHANCE_BITS as usize), fraction(RANDOM_BITS));
        let squares = match () {
            () if ply == 0 && !is_its_turn => Bitboard(0),
            () if luck < epsilon => board.legal_moves(),
            () if wipe_outs && !plain_wipe_outs(board).is_empty() => plain_wipe_outs(board),
            () => plain_best(players[ply % 2], board),
        };
        let square = squares.iter().nth((pick * f64::from(squares.len())) as usize);
        board = square.map_or(board.pass(), |square| board.try_play(square).unwrap());
        ply += 1;
    }
    board.final_score() as i8
}

#[test]
fn duels_end_as_games_played_one_by_one() {
    let players = players(&mut stream(2, 0));
    let pairs = [
        (0, 1, 64),
        (1, 2, 64),
        (2, 0, 33),
        (3, 2, 64),
        (4, 1, 5),
        (2, 5, 2),
        (6, 3, 1),
        (1, 1, 0),
        (7, 2, 19),
        (9, 8, 3),
    ];
    let kernels = players.each_ref().map(|(player, _)| Kernel::new(player));
    let openings: [Record<Position>; 4] =
        ["", "f5d6c3", "d3c3b3b2f5a3a1c1", "e6f4e3f6g5d6e7f5"].map(|moves| moves.parse().unwrap());
    let duel = |&(a, b, games): &(usize, usize, usize)| Duel {
        players: [&kernels[a], &kernels[b]],
        games,
        openings: &openings,
        stream: a as u64,
    };
    let duels: Vec<_> = pairs.iter().map(duel).collect();
    for (epsilon, wipe_outs) in [(0.0, false), (0.09375, false), (0.09375, true), (1.0, true)] {
        let expected = pairs.map(|(a, b, games)| {
            let score = |game: usize| {
                plain_game(
                    [&players[a].1, &players[b].1],
                    openings[game / 2 % 4].position(),
                    game,
                    (epsilon, wipe_outs),
                    stream(3, a as u64),
                )
            };
            std::array::from_fn(|game| if game < games { score(game) } else { 0 })
        });
        for tier in Tier::available() {
            let conditions = Conditions { tier, epsilon, wipe_outs, seed: 3, stop: &Stop::default() };
            assert_eq!(play_duels(&duels, &conditions), expected, "{tier}, epsilon {epsilon}");
        }
    }
}

#[test]
fn a_quiz_gives_no_mark_for_a_tie_with_a_wrong_square() {
    let mut rng = stream(4, 0);
    let questions: Vec<_> =
        (0..150).map(|_| (scattered(&mut rng), Bitboard(rng.next_u64() | rng.next_u64()))).collect();
    let quiz = Quiz::new(questions.clone());
    for (player, plain) in players(&mut rng) {
        let picks = questions.iter().map(|&(board, right)| (plain_best(&plain, board), right));
        let expected = picks.filter(|&(best, right)| !best.is_empty() && best & right == best).count() as u32;
        assert!(Tier::available().all(|tier| quiz.mark(tier, std::slice::from_ref(&player)) == [expected]));
    }
}

/// The squares with the highest score, by the engine's alpha-beta search.
fn engines_best(evaluator: impl Evaluator, positions: &[Position], depth: u32) -> Vec<Bitboard> {
    let mut engine = Engine::with_evaluator(evaluator, Settings::default().with_hash_megabytes(1)).unwrap();
    let best = |position| {
        engine.clear();
        let analysis = engine.analyze_with(position, &Limits::default().with_depth(depth), 64, |_| {});
        let square = |mv| if let Move::Place(square) = mv { Some(square) } else { None };
        analysis
            .lines
            .iter()
            .filter(|line| line.score == analysis.score)
            .filter_map(|line| square(line.mv))
            .collect()
    };
    positions.iter().map(best).collect()
}

#[test]
fn weights_that_look_ahead_pick_the_squares_that_the_engine_does_with_them() {
    let mut rng = stream(5, 0);
    let mut position = Position::START;
    let mut positions = Vec::new();
    while positions.len() < 64 {
        let moves = position.moves();
        position.try_play(moves[rng.random_range(0..moves.len())]).unwrap();
        match position.board().empties().len() {
            5.. if position.outcome().is_none() => positions.extend(rng.random_bool(0.3).then_some(position)),
            _ => position = Position::START,
        }
    }
    let boards: Vec<Board> = positions.iter().map(Position::board).collect();
    for depth in [2, 3, 4] {
        for (player, _) in [counter(&mut rng), network(&mut rng, 3, 4, 127)] {
            let expected = match &player {
                Weights::Tuples(tuples) => engines_best(tuples.clone(), &positions, depth),
                Weights::Counter(counter) => engines_best(counter.clone(), &positions, depth),
                Weights::Local(_) => unreachable!(),
            };
            for tier in Tier::available() {
                let picks =
                    dispatch!(tier, |simd| picks_at_once(simd, &Kernel::at_depth(&player, depth), &boards));
                assert_eq!(picks, expected, "{tier}, depth {depth}");
            }
        }
    }
}
